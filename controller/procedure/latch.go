package procedure

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"

	"github.com/google/renameio/v2"
)

// Latch refuses unlock after a PIN that did not work, so that a loop cannot lock
// a phone out. It is a file, and so outlasts a restart. It is safe for concurrent use.
type Latch struct {
	path string
	mu   sync.Mutex
	id   string
}

// OpenLatch is set if the file exists.
func OpenLatch(path string) (*Latch, error) {
	l := &Latch{path: path}
	switch _, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, fmt.Errorf("looking for the record of a rejected PIN: %w", err)
	default:
		l.id = newLatchID()
	}
	return l, nil
}

func newLatchID() string { return "pin_" + strings.ToLower(rand.Text()) }

// ID is new each time that the latch is set, and empty while it is not.
func (l *Latch) ID() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.id
}

// Set returns once the latch is on disk.
func (l *Latch) Set() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.id = newLatchID()
	if err := renameio.WriteFile(l.path, []byte("A PIN was not seen to unlock the phone. `robothand clear` allows another.\n"), 0o600); err != nil {
		return fmt.Errorf("recording the attempt at the PIN: %w", err)
	}
	return nil
}

// Clear releases the latch if it still has this id.
func (l *Latch) Clear(id string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if id != l.id {
		return nil
	}
	if err := os.Remove(l.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("removing the record of a rejected PIN: %w", err)
	}
	l.id = ""
	return nil
}
