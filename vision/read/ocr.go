package read

import (
	"errors"
	"image"
	"runtime"
	"sync"
)

// maxEngines bounds memory: an engine holds its own copy of each language.
const maxEngines = 8

// word is a run of characters that Tesseract read.
type word struct {
	text string
	// confidence runs from 0 to 100.
	confidence float64
	// from and to are its ends, as shares of the strip's width.
	from, to float64
}

// engines is one Tesseract for each core.
type engines []engine

// starting serialises start-up, in which Tesseract sets variables that all engines share.
var starting sync.Mutex

func newEngines(languages []string) (all engines, _ error) {
	starting.Lock()
	defer starting.Unlock()
	for range min(runtime.GOMAXPROCS(0), maxEngines) {
		one, err := newEngine(languages)
		if err != nil {
			all.close()
			return nil, err
		}
		all = append(all, one)
	}
	return all, nil
}

func (e engines) close() {
	for _, engine := range e {
		engine.close()
	}
}

// read reads each strip as one line, on all cores.
func (e engines) read(count int, strip func(i int) *image.Gray) ([][]word, error) {
	if len(e) == 0 {
		return nil, errors.New("the reader is closed")
	}
	queue := make(chan int, count)
	for i := range count {
		queue <- i
	}
	close(queue)
	lines, errs := make([][]word, count), make([]error, count)
	var workers sync.WaitGroup
	for _, engine := range e[:min(len(e), count)] {
		workers.Go(func() {
			for i := range queue {
				lines[i], errs[i] = engine.recognise(strip(i))
			}
		})
	}
	workers.Wait()
	return lines, errors.Join(errs...)
}
