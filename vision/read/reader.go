// Package read turns a picture of a screen into what the screen shows: text,
// buttons, fields, switches, icons and the keyboard. It knows nothing of cameras
// or of the arm: the caller rectifies the picture, and acts on the answer.
package read

import (
	"crypto/rand"
	"image"
	"strings"
	"sync"
	"time"

	"github.com/robothand/robothand/action"
)

// Options set a Reader up. The zero value reads English, and knows the built-in icons.
type Options struct {
	// Languages are Tesseract's names, such as "eng" and "deu". Each one adds to the reading time.
	Languages []string
	// IconDir holds the taught icons. It is made when the first is taught.
	IconDir string
}

// Reader reads successive pictures of one screen. Its methods take turns.
type Reader struct {
	iconDir string

	mu      sync.Mutex
	engines engines
	taught  taught
	// iconsChanged is the time on iconDir when Refresh last saw it.
	iconsChanged time.Time
	last         *memory
}

// memory is the last picture that was read.
type memory struct {
	screen action.Screen
	// small is the picture at half a page's size.
	small      *image.Gray
	scene      *scene
	snapshotID string
}

// New starts one OCR engine for each core. The caller closes the Reader.
func New(options Options) (*Reader, error) {
	icons, err := loadTaught(options.IconDir)
	if err != nil {
		return nil, err
	}
	engines, err := newEngines(options.Languages)
	if err != nil {
		return nil, err
	}
	return &Reader{iconDir: options.IconDir, engines: engines, taught: icons}, nil
}

// Close frees the engines.
func (r *Reader) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.engines.close()
	r.engines, r.last = nil, nil
}

// Read gives what an upright picture shows, in that picture's pixels. Only text
// that has changed since the last picture is read again, and a picture with no
// change keeps its snapshot id.
func (r *Reader) Read(picture Picture) (action.UI, error) {
	grey, err := picture.grey()
	if err != nil {
		return action.UI{}, err
	}
	now := &memory{screen: action.Screen{Width: picture.Width, Height: picture.Height}, small: resized(grey, grey.Rect.Size().Div(2))}
	r.mu.Lock()
	defer r.mu.Unlock()

	before, changed := &scene{}, change{}
	if last := r.last; last != nil && last.screen == now.screen {
		if changed = compare(last.small, now.small); len(changed.tiles) == 0 {
			return last.ui(), nil
		}
		before, now.small = last.scene, last.small
	}
	r.last = nil
	if now.scene, err = r.survey(grey, before, changed); err != nil {
		return action.UI{}, err
	}
	now.snapshotID = "snp_" + strings.ToLower(rand.Text()[:12])
	r.last = now
	return now.ui(), nil
}

func (m *memory) ui() action.UI {
	ui := m.scene.ui(m.screen)
	ui.SnapshotID = m.snapshotID
	return ui
}
