package phone

import (
	"image"
	"testing"

	"github.com/robothand/robothand/bounded/imagetest"
)

func FuzzAnyFileIsShownOrChangesNothing(f *testing.F) {
	for _, file := range imagetest.Files() {
		f.Add(file)
	}
	f.Add(imagetest.PNG(image.NewGray(image.Rect(0, 0, 50_000, 1))))
	f.Fuzz(func(t *testing.T, file []byte) {
		h, want := newHand(1), pictureScreen
		if h.ShowPicture(file) != nil {
			want = "launcher"
		}
		h.expect(t, want)
	})
}
