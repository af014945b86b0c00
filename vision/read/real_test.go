package read

import (
	"encoding/json"
	"image"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const sharedData = "../../../shared/data"

// realPictures lists the pictures of other people's screens, which are not part of the project.
func realPictures(t testing.TB, folders string) []string {
	paths, _ := filepath.Glob(filepath.Join(sharedData, folders, "*.[jp][pn]g"))
	if len(paths) == 0 {
		t.Skip("no real screenshots in ../shared/data beside the checkout")
	}
	return paths
}

func loadPicture(t testing.TB, path string) Picture {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	picture, err := Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

// A label is found when the elements in its bounds spell it, apart from case, spaces and punctuation.
func TestLabelsOfRealScreensAreFound(t *testing.T) {
	paths, r := realPictures(t, "screens-*"), newReader(t, Options{})
	notLetters := regexp.MustCompile(`[^\pL\pN]`)
	bare := func(text string) string { return notLetters.ReplaceAllString(strings.ToLower(text), "") }
	found, all := 0, 0
	for _, path := range paths {
		var truth struct {
			Elements []struct {
				Text   string
				Bounds [4]int
			}
		}
		data, err := os.ReadFile(strings.TrimSuffix(path, filepath.Ext(path)) + ".json")
		if err != nil || json.Unmarshal(data, &truth) != nil {
			t.Fatalf("%s has no truth: %v", path, err)
		}
		ui := mustRead(t, r, loadPicture(t, path))
		for _, label := range truth.Elements {
			box, text := image.Rect(label.Bounds[0], label.Bounds[1], label.Bounds[2], label.Bounds[3]), ""
			for _, e := range ui.Elements {
				if e.Text != nil && (point(e.Center).In(box) || middle(box).In(image.Rect(e.Bounds[0], e.Bounds[1], e.Bounds[2], e.Bounds[3]))) {
					text += *e.Text
				}
			}
			if all++; strings.Contains(bare(text), bare(label.Text)) {
				found++
			} else {
				t.Logf("%s: %q was read as %q", filepath.Base(path), label.Text, text)
			}
		}
	}
	if t.Logf("found %d of %d labels", found, all); 100*found < 95*all {
		t.Error("that is under 95 %")
	}
}

func TestRealKeyboardsHaveTheirVisibleLettersInOrder(t *testing.T) {
	paths, r := realPictures(t, "keyboards-*"), newReader(t, Options{})
	for _, path := range paths {
		rows := qwerty[:]
		if filepath.Base(path) == "kb16.png" { // a pop-up covers the rest
			rows = []string{qwerty[0], "a"}
		}
		keys, above := mustRead(t, r, loadPicture(t, path)).Keyboard.Keys, 0
		for _, row := range rows {
			left := 0
			for _, letter := range strings.Split(row, "") {
				if keys[letter][0] <= left || keys[letter][1] <= above {
					t.Errorf("%s: %s is at %v", filepath.Base(path), letter, keys[letter])
				}
				left = keys[letter][0]
			}
			above = keys[row[:1]][1]
		}
	}
}

// BenchmarkRead times each real screen: new to the reader, unchanged, and its orientation.
func BenchmarkRead(b *testing.B) {
	paths, r := realPictures(b, "screens-*"), newReader(b, Options{})
	for _, path := range paths {
		picture, name := loadPicture(b, path), filepath.Base(path)[:3]
		b.Run("new/"+name, func(b *testing.B) {
			for b.Loop() {
				r.last = nil
				mustRead(b, r, picture)
			}
		})
		b.Run("unchanged/"+name, func(b *testing.B) {
			mustRead(b, r, picture)
			for b.Loop() {
				mustRead(b, r, picture)
			}
		})
		b.Run("orientation/"+name, func(b *testing.B) {
			for b.Loop() {
				r.Orientation(picture, 0)
			}
		})
	}
}
