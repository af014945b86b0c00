package album

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const extension = ".jpg"

// shelf is a directory of pictures that expire by age and size. It is not safe for concurrent use.
type shelf struct {
	dir       string
	keepFor   time.Duration
	keepBytes int64
	files     []file // oldest first
	bytes     int64
}

type file struct {
	name    string
	bytes   int64
	written time.Time
}

func openShelf(dir string, keepFor time.Duration, keepBytes int64) (*shelf, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	s := &shelf{dir: dir, keepFor: keepFor, keepBytes: keepBytes}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && filepath.Ext(entry.Name()) == extension {
			s.note(file{entry.Name(), info.Size(), info.ModTime()})
		}
	}
	slices.SortFunc(s.files, func(a, b file) int { return a.written.Compare(b.written) })
	return s, errors.Join(err, s.prune())
}

func (s *shelf) note(f file) { s.files, s.bytes = append(s.files, f), s.bytes+f.bytes }

// put does not sync, which would hold up the journal on the same disk.
func (s *shelf) put(name string, jpeg []byte) error {
	s.note(file{name, int64(len(jpeg)), time.Now()})
	return errors.Join(os.WriteFile(filepath.Join(s.dir, name), jpeg, 0o600), s.prune())
}

func (s *shelf) prune() error {
	for len(s.files) > 0 && (s.bytes > s.keepBytes || time.Since(s.files[0].written) > s.keepFor) {
		if err := os.Remove(filepath.Join(s.dir, s.files[0].name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		s.files, s.bytes = s.files[1:], s.bytes-s.files[0].bytes
	}
	return nil
}
