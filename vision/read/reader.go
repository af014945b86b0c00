// Package read turns a picture of a screen into what the screen shows. It knows
// nothing of cameras or of the arm: the caller rectifies the picture, and acts.
package read

import "sync"

// Options set a Reader up. The zero value reads English.
type Options struct {
	// Languages are Tesseract's names, such as "eng" and "deu". Each one adds to the reading time.
	Languages []string
}

// Reader reads successive pictures of one screen. Its methods take turns.
type Reader struct {
	mu      sync.Mutex
	engines engines
}

// New starts one OCR engine for each core. The caller closes the Reader.
func New(options Options) (*Reader, error) {
	engines, err := newEngines(options.Languages)
	if err != nil {
		return nil, err
	}
	return &Reader{engines: engines}, nil
}

// Close frees the engines.
func (r *Reader) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.engines.close()
	r.engines = nil
}
