package robot

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"

	"github.com/creack/pty"
	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// port is a pty that stands in for a USB serial adapter. A pty has no DTR, so
// inotify tells when a host opens it. No method blocks.
type port struct {
	link          string
	master, slave *os.File
	masterFD      int
	events        int // inotify
	watch         int
	hosts         int
	buffer        [4096]byte
}

func plugIn(link string) (*port, error) {
	master, slave, err := pty.Open()
	if err != nil {
		return nil, fmt.Errorf("open a pty for the robot: %w", err)
	}
	p := &port{link: link, master: master, slave: slave, masterFD: int(master.Fd()), events: -1}
	if err := p.setUp(); err != nil {
		p.close()
		return nil, fmt.Errorf("set the robot's serial port up at %s: %w", link, err)
	}
	return p, nil
}

func (p *port) setUp() (err error) {
	if _, err = term.MakeRaw(int(p.slave.Fd())); err != nil {
		return err
	}
	if err = unix.SetNonblock(p.masterFD, true); err != nil {
		return err
	}
	if p.events, err = unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC); err != nil {
		return err
	}
	// inotify merges equal events in a row. Those of the directory keep ours apart.
	for _, path := range []string{filepath.Dir(p.slave.Name()), p.slave.Name()} {
		if p.watch, err = unix.InotifyAddWatch(p.events, path, unix.IN_OPEN|unix.IN_CLOSE); err != nil {
			return err
		}
	}
	return renameio.Symlink(p.slave.Name(), p.link)
}

// newlyOpened reports whether a host has opened the port while no other held it.
func (p *port) newlyOpened() bool {
	opened := false
	for events := p.drain(p.events); len(events) > 0; {
		var event unix.InotifyEvent
		size, err := binary.Decode(events, binary.NativeEndian, &event)
		if err != nil {
			break
		}
		events = events[size+int(event.Len):]
		switch {
		case int(event.Wd) != p.watch:
		case event.Mask&unix.IN_OPEN != 0:
			opened = opened || p.hosts == 0
			p.hosts++
		case event.Mask&unix.IN_CLOSE != 0:
			if p.hosts = max(0, p.hosts-1); p.hosts == 0 {
				p.forgetHost()
			}
		}
	}
	return opened
}

// forgetHost does what a real port does on its last close, and a pty does not:
// it drops unread bytes, and the exclusive mode that a killed host leaves on.
func (p *port) forgetHost() {
	// Neither can fail on a pty that we hold open.
	_ = unix.IoctlSetInt(int(p.slave.Fd()), unix.TCFLSH, unix.TCIFLUSH)
	_ = unix.IoctlSetInt(int(p.slave.Fd()), unix.TIOCNXCL, 0)
}

// read returns what hosts have sent.
func (p *port) read() []byte { return p.drain(p.masterFD) }

func (p *port) drain(fd int) []byte {
	n, _ := unix.Read(fd, p.buffer[:]) // an error means that nothing is waiting
	return append([]byte(nil), p.buffer[:max(n, 0)]...)
}

// write loses the bytes when no host listens, or when the host's buffer is full.
func (p *port) write(data []byte) {
	if p.hosts > 0 && len(data) > 0 {
		_, _ = unix.Write(p.masterFD, data)
	}
}

// wakers become readable when a host does something.
func (p *port) wakers() []unix.PollFd {
	return []unix.PollFd{{Fd: int32(p.masterFD), Events: unix.POLLIN}, {Fd: int32(p.events), Events: unix.POLLIN}}
}

func (p *port) close() {
	os.Remove(p.link)
	p.master.Close()
	p.slave.Close()
	unix.Close(p.events)
}
