package read

// #cgo LDFLAGS: -ltesseract
// #include <stdlib.h>
// #include <tesseract/capi.h>
import "C"

import (
	"errors"
	"fmt"
	"image"
	"os"
	"slices"
	"strings"
	"unsafe"
)

// leastPPI is the lowest resolution that Tesseract believes.
const leastPPI = 70

// engine is one Tesseract, through its own C interface. The Go binding,
// gosseract 2.4.1, leaks an iterator and each word of every line that it reads.
type engine struct{ api *C.TessBaseAPI }

func newEngine(languages []string) (engine, error) {
	if len(languages) == 0 {
		languages = []string{"eng"}
	}
	e := engine{C.TessBaseAPICreate()}
	e.set("debug_file", os.DevNull)
	joined := C.CString(strings.Join(languages, "+"))
	defer C.free(unsafe.Pointer(joined))
	failed := C.TessBaseAPIInit3(e.api, nil, joined) != 0
	// Tesseract skips a missing language in silence, if it has another.
	installed := e.installed()
	for _, language := range languages {
		if !slices.Contains(installed, language) {
			e.close()
			return e, fmt.Errorf("the OCR language %.40q is not installed; use one of [%s], install it (English is Debian's tesseract-ocr-eng), or set TESSDATA_PREFIX",
				language, strings.Join(installed, " "))
		}
	}
	if failed {
		e.close()
		return e, errors.New("the OCR engine, Tesseract, cannot load its language data; install that again")
	}
	e.set("tessedit_do_invert", "0")
	C.TessBaseAPISetPageSegMode(e.api, C.PSM_RAW_LINE)
	return e, nil
}

func (e engine) set(name, value string) {
	cName, cValue := C.CString(name), C.CString(value)
	defer C.free(unsafe.Pointer(cName))
	defer C.free(unsafe.Pointer(cValue))
	C.TessBaseAPISetVariable(e.api, cName, cValue)
}

func (e engine) installed() (languages []string) {
	list := C.TessBaseAPIGetAvailableLanguagesAsVector(e.api)
	defer C.TessDeleteTextArray(list)
	for name := list; *name != nil; name = (**C.char)(unsafe.Add(unsafe.Pointer(name), unsafe.Sizeof(*name))) {
		languages = append(languages, C.GoString(*name))
	}
	return languages
}

func (e engine) close() { C.TessBaseAPIDelete(e.api) }

// recognise reads a strip as one line.
func (e engine) recognise(strip *image.Gray) (words []word, err error) {
	if strip.Rect.Empty() {
		return nil, nil
	}
	C.TessBaseAPISetImage(e.api, (*C.uchar)(&strip.Pix[0]), C.int(strip.Rect.Dx()), C.int(strip.Rect.Dy()), 1, C.int(strip.Stride))
	C.TessBaseAPISetSourceResolution(e.api, leastPPI)
	singleThreaded(func() {
		if C.TessBaseAPIRecognize(e.api, nil) != 0 {
			err = fmt.Errorf("the OCR engine cannot read a line of %d × %d px", strip.Rect.Dx(), strip.Rect.Dy())
		}
	})
	if err != nil {
		return nil, err
	}
	at := C.TessBaseAPIGetIterator(e.api)
	defer C.TessResultIteratorDelete(at)
	for more := at != nil; more; more = C.TessResultIteratorNext(at, C.RIL_WORD) != 0 {
		raw := C.TessResultIteratorGetUTF8Text(at, C.RIL_WORD)
		text := strings.TrimSpace(C.GoString(raw))
		if C.TessDeleteText(raw); text == "" {
			continue
		}
		var left, top, right, bottom C.int
		C.TessPageIteratorBoundingBox(C.TessResultIteratorGetPageIterator(at), C.RIL_WORD, &left, &top, &right, &bottom)
		width := float64(strip.Rect.Dx())
		words = append(words, word{text, float64(C.TessResultIteratorConfidence(at, C.RIL_WORD)), float64(left) / width, float64(right) / width})
	}
	return words, nil
}
