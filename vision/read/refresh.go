package read

import (
	"os"
	"time"
)

// Forget makes the next Read take nothing from earlier pictures, for a second opinion on their text.
func (r *Reader) Forget() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.last = nil
}

// Refresh takes up the icons that another process has taught or deleted since the last call.
func (r *Reader) Refresh() error {
	var changed time.Time
	if dir, err := os.Stat(r.iconDir); err == nil {
		changed = dir.ModTime()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if changed.Equal(r.iconsChanged) {
		return nil
	}
	r.iconsChanged = changed
	icons, err := loadTaught(r.iconDir)
	if err == nil {
		r.taught, r.last = icons, nil
	}
	return err
}
