package serialport

import (
	"errors"
	"syscall"
	"testing"

	"go.bug.st/serial"
)

// fitful takes three bytes at a time, or gives the next of its errors.
type fitful struct {
	serial.Port
	errs []error
	got  string
}

func (f *fitful) Write(data []byte) (n int, err error) {
	if len(f.errs) > 0 {
		err, f.errs = f.errs[0], f.errs[1:]
	}
	if err == nil {
		n = min(3, len(data))
	}
	f.got += string(data[:n])
	return n, err
}

func TestASignalDoesNotPartAPressFromItsRelease(t *testing.T) {
	const stroke = "M3S1000\nG4P.049\nM5S0\n"
	wire := &fitful{errs: []error{nil, syscall.EINTR}}
	if n, err := (Port{Port: wire}).Write([]byte(stroke)); n != len(stroke) || err != nil || wire.got != stroke {
		t.Errorf("%q left, reported as %d bytes and %v", wire.got, n, err)
	}
	wire = &fitful{errs: []error{nil, syscall.EIO}}
	if n, err := (Port{Port: wire}).Write([]byte(stroke)); n != 3 || !errors.Is(err, syscall.EIO) {
		t.Errorf("a port that went away after 3 bytes gave %d and %v", n, err)
	}
}
