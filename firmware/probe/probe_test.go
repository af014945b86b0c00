package probe

import (
	"bytes"
	"errors"
	"testing"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware/native"
	"github.com/robothand/robothand/firmware/serialport"
)

func TestOurKnockHasNoByteThatGRBLActsOn(t *testing.T) {
	for _, b := range native.Knock() {
		// grblHAL and FluidNC have more real-time commands than GRBL, in these ranges.
		if bytes.IndexByte([]byte("\r\n?!~$\x18\x19\x14\x05\x0c"), b) >= 0 || b >= 0x80 && b <= 0xb3 {
			t.Errorf("% x has %#x", native.Knock(), b)
		}
	}
}

// device answers each write with the next of its replies, and then with the last again.
type device struct {
	replies []string
	unread  bytes.Buffer
}

func (d *device) Write(p []byte) (int, error) {
	d.unread.WriteString(d.replies[0])
	d.replies = d.replies[min(1, len(d.replies)-1):]
	return len(p), nil
}

func (d *device) Read(p []byte) (int, error) {
	n, _ := d.unread.Read(p[:min(len(p), 7)])
	return n, nil
}

func TestAProbeNamesTheFirmwareAndADamagedLink(t *testing.T) {
	const status = "<Alarm|MPos:1.000,2.000,0.000|FS:0,0>\r\n"
	frame := string(native.Knock())
	for name, c := range map[string]struct {
		replies []string
		kind    string
		err     error
	}{
		"GRBL after a boot log": {[]string{"ets Jul 29\r\n\xff\x00", "\r\nGrbl 1.1h ['$' for help]\r\n" + status, "[MSG:x]\r\n" + status, status}, configs.GRBL, nil},
		"GRBL drops a digit":    {[]string{status, status, "<Alarm|MPos:1.00,2.000,0.000|FS:0,0>\r\n"}, configs.GRBL, serialport.ErrDamaged},
		"GRBL flips a digit":    {[]string{status, status, "<Alarm|MPos:3.000,2.000,0.000|FS:0,0>\r\n"}, configs.GRBL, serialport.ErrDamaged},
		"a port that echoes":    {[]string{frame + "?" + string(make([]byte, 9000))}, "", ErrUnknown},
		"a GPS receiver":        {[]string{string(bytes.Repeat([]byte("$GPGGA,1,2*47\r\n"), 5000))}, "", ErrUnknown},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			found, err := (&line{port: &device{replies: c.replies}}).probe(t.Context())
			if found.Kind != c.kind || !errors.Is(err, c.err) {
				t.Errorf("found %+v, %v", found, err)
			}
		})
	}
}
