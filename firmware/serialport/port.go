// Package serialport opens a board's serial port for one rig alone, and says what
// to do when it can't. The protocol on it is left to the drivers.
package serialport

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"github.com/gofrs/flock"
	"go.bug.st/serial"

	"github.com/robothand/robothand/configs"
)

// CheckCable is the remedy for a link that fails.
const CheckCable = "check the USB cable and the board's power, and keep the cable away from the motor and solenoid leads"

// The faults of an open link.
var (
	ErrSilent    = errors.New("it stopped answering; " + CheckCable)
	ErrUnplugged = errors.New("its serial port went away; " + CheckCable)
	ErrDamaged   = errors.New("a line to or from it was damaged; " + CheckCable)
	ErrRestarted = errors.New("it restarted, so its position is lost; " + CheckCable)
)

// ErrMissing ends the error for a port that is not there.
var ErrMissing = errors.New("does not exist; plug the board in, or set board.port to its name under /dev/serial/by-path")

// Port is a serial port that no other rig can open. The library's exclusive
// mode does not stop root, so the device itself is locked too, as picocom and
// pySerial do. The kernel frees that lock when its process dies.
type Port struct {
	serial.Port
	lock *flock.Flock
}

// Lock keeps other rigs off a port until it is closed.
func Lock(path string) (*flock.Flock, error) {
	lock := flock.New(path, flock.SetFlag(os.O_RDWR|syscall.O_NOCTTY|syscall.O_NONBLOCK))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		err = syscall.EBUSY
	}
	if err != nil {
		return nil, explainOpen(path, err)
	}
	return lock, nil
}

// Open locks the port and opens it.
func Open(board configs.Board) (Port, error) {
	lock, err := Lock(board.Port)
	if err != nil {
		return Port{}, err
	}
	opened, err := serial.Open(board.Port, &serial.Mode{BaudRate: board.Baud})
	if err != nil {
		return Port{}, errors.Join(explainOpen(board.Port, err), lock.Close())
	}
	return Port{Port: opened, lock: lock}, nil
}

// Write sends all of data. The library makes one system call, which any signal
// can cut short, and the Go runtime signals its own threads.
func (p Port) Write(data []byte) (sent int, err error) {
	for sent < len(data) && err == nil {
		var n int
		n, err = p.Port.Write(data[sent:])
		if sent += n; errors.Is(err, syscall.EINTR) {
			err = nil
		}
	}
	return sent, err
}

// Close ends any read, and frees the lock.
func (p Port) Close() error { return errors.Join(p.Port.Close(), p.lock.Close()) }

func explainOpen(path string, err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("serial port %s %w", path, ErrMissing)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("serial port %s is not open to this user; join the dialout group and log in again", path)
	case errors.Is(err, syscall.EBUSY):
		return fmt.Errorf("serial port %s is in use; stop the other rig, G-code sender or ModemManager", path)
	default:
		return fmt.Errorf("%s can't be opened as a serial port (%w); check board.port and board.baud", path, err)
	}
}
