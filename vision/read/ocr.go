package read

import (
	"errors"
	"fmt"
	"image"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/otiai10/gosseract/v2"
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
type engines []*gosseract.Client

// starting serialises gosseract's start-up, which swaps the process's standard error.
var starting sync.Mutex

func newEngines(languages []string) (engines, error) {
	starting.Lock()
	defer starting.Unlock()
	if err := checkLanguages(languages); err != nil {
		return nil, err
	}
	var all engines
	for range min(runtime.GOMAXPROCS(0), maxEngines) {
		engine := gosseract.NewClient()
		all = append(all, engine)
		if len(languages) > 0 {
			engine.Languages = languages
		}
		engine.Variables = map[gosseract.SettableVariable]string{
			"tessedit_pageseg_mode": fmt.Sprint(int(gosseract.PSM_RAW_LINE)),
			"tessedit_do_invert":    "0",
			gosseract.DEBUG_FILE:    os.DevNull,
		}
		// An engine loads its languages with its first strip.
		if _, err := recognise(engine, image.NewGray(image.Rect(0, 0, stripHeight, stripHeight))); err != nil {
			all.close()
			return nil, fmt.Errorf("starting Tesseract: %w; install its data, such as Debian's tesseract-ocr-eng, or set TESSDATA_PREFIX", err)
		}
	}
	return all, nil
}

// checkLanguages is needed because Tesseract skips a missing language in silence.
func checkLanguages(languages []string) error {
	if len(languages) == 0 {
		return nil
	}
	installed, err := gosseract.GetAvailableLanguages()
	if err != nil {
		return fmt.Errorf("listing Tesseract's languages: %w", err)
	}
	for _, language := range languages {
		if !slices.Contains(installed, language) {
			return fmt.Errorf("the OCR language %.40q is not installed; use one of [%s], or install it (German is Debian's tesseract-ocr-deu)",
				language, strings.Join(installed, " "))
		}
	}
	return nil
}

func (e engines) close() {
	for _, engine := range e {
		_ = engine.Close() // never fails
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
				lines[i], errs[i] = recognise(engine, strip(i))
			}
		})
	}
	workers.Wait()
	return lines, errors.Join(errs...)
}

func recognise(engine *gosseract.Client, strip *image.Gray) (words []word, err error) {
	pgm := append(fmt.Appendf(nil, "P5 %d %d 255\n", strip.Rect.Dx(), strip.Rect.Dy()), strip.Pix...)
	if err := engine.SetImageFromBytes(pgm); err != nil {
		return nil, err
	}
	var boxes []gosseract.BoundingBox
	singleThreaded(func() { boxes, err = engine.GetBoundingBoxes(gosseract.RIL_WORD) })
	width := float64(strip.Rect.Dx())
	for _, b := range boxes {
		if text := strings.TrimSpace(b.Word); text != "" {
			words = append(words, word{text, b.Confidence, float64(b.Box.Min.X) / width, float64(b.Box.Max.X) / width})
		}
	}
	return words, err
}
