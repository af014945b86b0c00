package read

import (
	"image"
	"testing"

	"github.com/robothand/robothand/bounded/imagetest"
)

func FuzzAnyFileIsRefusedOrDecodedWhole(f *testing.F) {
	for _, file := range imagetest.Files() {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		picture, err := Decode(file)
		if err != nil {
			return
		}
		if grey, err := picture.grey(); err != nil || min(grey.Rect.Dx(), grey.Rect.Dy()) != pageWidth {
			t.Errorf("a picture of %d × %d was decoded, and cannot be read: %v", picture.Width, picture.Height, err)
		}
	})
}

// A failed assertion in OpenCV or Tesseract would end the process.
func FuzzAnyPatternIsTaughtAndReadWithinItsBounds(f *testing.F) {
	f.Add(uint8(0), uint8(0), uint8(0), []byte{0, 255, 255}, uint8(0), uint8(0), uint8(9), uint8(9))
	f.Add(uint8(0), uint8(224), uint8(3), []byte{250, 250, 10, 250, 250, 250, 90}, uint8(20), uint8(245), uint8(12), uint8(11))
	f.Add(uint8(200), uint8(20), uint8(40), []byte{30, 200}, uint8(220), uint8(40), uint8(90), uint8(0))
	r := newReader(f, Options{IconDir: f.TempDir()})
	f.Fuzz(func(t *testing.T, width, height, side uint8, levels []byte, left, top, across, down uint8) {
		picture := FromImage(imagetest.Tiles(minSidePx+int(width), minSidePx+int(height), 1+int(side), levels))
		whole, box := image.Rect(0, 0, picture.Width, picture.Height), image.Rect(0, 0, int(across), int(down)).Add(image.Pt(int(left), int(top)))
		clear(r.taught)
		if r.Teach("icon", picture, box) == nil && (box.Empty() || !box.In(whole)) {
			t.Errorf("%v of %v was taught", box, whole)
		}
		ui, err := r.Read(picture)
		if (err == nil) != (checkSize(picture.Width, picture.Height) == nil) {
			t.Fatal(err)
		}
		for _, e := range ui.Elements {
			if !image.Rect(e.Bounds[0], e.Bounds[1], e.Bounds[2], e.Bounds[3]).In(whole) || !image.Pt(e.Center[0], e.Center[1]).In(whole) {
				t.Errorf("%+v is outside %v", e, whole)
			}
		}
		if err == nil && Draw(picture, ui).Bounds() != whole {
			t.Error("the drawing is of another size")
		}
	})
}
