package bounded

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/gif"
	"image/jpeg"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
)

func TestReadingStopsJustPastTheLimit(t *testing.T) {
	if data, err := Read(strings.NewReader("four"), 4); string(data) != "four" || err != nil {
		t.Errorf("%q, %v", data, err)
	}
	if _, err := Read(strings.NewReader("five!"), 4); !errors.Is(err, TooLargeError(4)) {
		t.Error(err)
	}
	if _, err := ReadFile("/dev/zero", 64<<10); err == nil || err.Error() != "/dev/zero: it is larger than the limit of 64 KiB" {
		t.Error(err)
	}
	if _, err := ReadFile("absent", 1); !errors.Is(err, fs.ErrNotExist) {
		t.Error(err)
	}
}

func aliasBomb(levels int) string {
	text := "a0: &a0 [x, x]\n"
	for i := range levels {
		text += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i+1, i+1, i, i)
	}
	return text
}

func indented(levels int) (text string) {
	for i := range levels {
		text += strings.Repeat(" ", i) + "key:\n"
	}
	return text
}

func TestCostlyYAMLIsRefusedAndOrdinaryYAMLIsNot(t *testing.T) {
	for text, want := range map[string]string{
		strings.Repeat("[", 10_000):               "nested",
		strings.Repeat("{a: ", 33):                "nested",
		strings.Repeat("- ", 33) + "x":            "nested",
		strings.Repeat("? ", 33) + "x":            "nested",
		indented(33):                              "nested",
		strings.Repeat("- x\n", 10_001):           "punctuation",
		aliasBomb(100):                            "aliases",
		indented(32):                              "",
		aliasBomb(5):                              "",
		strings.Repeat("- a: {b: [c]}\n", 1000):   "",
		"text: '" + strings.Repeat("[", 99) + "'": "",
		"":                  "",
		"not: yaml: at all": "",
	} {
		if err := CheckYAML(text); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzCheckedYAMLStaysSmall(f *testing.F) {
	f.Add(aliasBomb(8))
	f.Add(aliasBomb(40))
	f.Add("a: &a {b: c}\nd: {<<: *a}\ne: !!str |\n  text\n---\n- &x\n- *x")
	f.Fuzz(func(t *testing.T, text string) {
		var value any
		if CheckYAML(text) != nil || yaml.Unmarshal([]byte(text), &value) != nil {
			return
		}
		// JSON spends up to six bytes on one.
		if written, _ := json.Marshal(value); len(written) > 6*maxYAMLExpanded {
			t.Errorf("it grew to %d bytes", len(written))
		}
	})
}

func TestOnlyPNGAndJPEGHaveASize(t *testing.T) {
	var other, sound bytes.Buffer
	picture := image.NewGray(image.Rect(0, 0, 3, 2))
	if err := errors.Join(gif.Encode(&other, picture, nil), jpeg.Encode(&sound, picture, nil)); err != nil {
		t.Fatal(err)
	}
	if size, err := ImageSize(sound.Bytes()); size != picture.Rect.Max || err != nil {
		t.Errorf("%v, %v", size, err)
	}
	// Go's decoder skips the stray byte, and OpenCV would try its other formats.
	stray := slices.Insert(sound.Bytes(), 2, 0)
	for _, file := range [][]byte{nil, other.Bytes(), stray, []byte("\x89PNG")} {
		if size, err := ImageSize(file); err == nil {
			t.Errorf("%.8q is %v", file, size)
		}
	}
}
