package read

import (
	"image"
	"testing"
)

func turnedPicture(t *testing.T, p Picture, quarterTurns int) Picture {
	t.Helper()
	grey, err := p.grey()
	if err != nil {
		t.Fatal(err)
	}
	return FromImage(turned(grey, quarterTurns))
}

func TestOrientationIsFoundWhateverTheHint(t *testing.T) {
	r := newReader(t, Options{})
	for turn := range 4 {
		size := []image.Point{portrait, landscape}[turn%2]
		s := newScreen(size, themes[turn/2])
		for i, label := range []string{"Network and internet", "Connected devices", "Battery saver", "Storage"} {
			s.text(label, 60, 200+150*i)
		}
		panel := turnedPicture(t, s.picture(), turn)
		for _, hint := range []int{turn, turn + 2, -1} {
			if got, sure := r.Orientation(panel, hint); got != turn || !sure {
				t.Errorf("turned by %d, with the hint %d: got %d, sure %v", turn, hint, got, sure)
			}
		}
	}
}

func TestOrientationKeepsTheHintWhenThereIsTooLittleText(t *testing.T) {
	r := newReader(t, Options{})
	digits := newScreen(portrait, themes[0])
	digits.text("6890 8096", 60, 400)
	for name, picture := range map[string]Picture{"blank": newScreen(portrait, themes[1]).picture(), "digits": digits.picture(), "invalid": {}} {
		if got, sure := r.Orientation(picture, 3); got != 3 || sure {
			t.Errorf("%s: got %d, sure %v", name, got, sure)
		}
	}
}
