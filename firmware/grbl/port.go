package grbl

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

// port is a serial port that no other rig can open. The library's exclusive
// mode does not stop root, so the device itself is locked too, as picocom and
// pySerial do. The kernel frees that lock when its process dies.
type port struct {
	serial.Port
	lock *flock.Flock
}

func openPort(board configs.Board) (port, error) {
	lock := flock.New(board.Port, flock.SetFlag(os.O_RDWR|syscall.O_NOCTTY|syscall.O_NONBLOCK))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		err = syscall.EBUSY
	}
	if err != nil {
		return port{}, explainOpen(board.Port, err)
	}
	opened, err := serial.Open(board.Port, &serial.Mode{BaudRate: board.Baud})
	if err != nil {
		return port{}, errors.Join(explainOpen(board.Port, err), lock.Close())
	}
	return port{Port: opened, lock: lock}, nil
}

func (p port) Close() error { return errors.Join(p.Port.Close(), p.lock.Close()) }

func explainOpen(path string, err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("serial port %s does not exist; plug the board in, or set board.port to its name under /dev/serial/by-path", path)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("serial port %s is not open to this user; join the dialout group and log in again", path)
	case errors.Is(err, syscall.EBUSY):
		return fmt.Errorf("serial port %s is in use; stop the other rig, G-code sender or ModemManager", path)
	default:
		return fmt.Errorf("%s can't be opened as a serial port (%w); check board.port and board.baud", path, err)
	}
}
