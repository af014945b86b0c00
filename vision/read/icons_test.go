package read

import (
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestBuiltInIconsAreNamedAndOthersAreNot(t *testing.T) {
	s := newScreen(portrait, themes[1])
	s.strokes(100, 300, []int{24, -24, 0, 0, 24, 24})
	s.strokes(250, 300, []int{-20, -20, 20, 20}, []int{20, -20, -20, 20})
	s.Disc(xy(400, 294), 20, s.ink)
	s.Disc(xy(400, 294), 14, s.paper)
	s.strokes(400, 294, []int{13, 13, 29, 29})
	s.strokes(550, 300, []int{-24, -16, 24, -16}, []int{-24, 0, 24, 0}, []int{-24, 16, 24, 16})
	s.strokes(700, 300, []int{-22, 0, 22, 0}, []int{0, -22, 0, 22})
	s.strokes(850, 300, []int{0, -22, 22, 0, 0, 22}, []int{-24, 0, 22, 0})
	expect(t, mustRead(t, newReader(t, Options{}), s.picture()),
		`ImageButton desc="back" clickable`, `ImageButton desc="close" clickable`, `ImageButton desc="search" clickable`,
		`ImageButton desc="menu" clickable`, "ImageView", "ImageView")
}

// plate draws a round plate with a flag on it, or else a zigzag.
func (s screen) plate(x, y int, flag bool) image.Rectangle {
	s.Disc(xy(x, y), 60, s.raised)
	if flag {
		s.strokes(x, y, []int{-16, 28, -16, -28, 24, -12, -16, 2})
	} else {
		s.strokes(x, y, []int{-24, 20, -8, -20, 8, 20, 24, -20})
	}
	return image.Rect(x-64, y-64, x+64, y+64)
}

func TestATaughtIconIsKeptAndFoundInAnotherPlaceAndTheme(t *testing.T) {
	options := Options{IconDir: filepath.Join(t.TempDir(), "icons")}
	lesson := newScreen(portrait, themes[0])
	box := lesson.plate(300, 500, true)
	if err := newReader(t, options).Teach("flag", lesson.picture(), box); err != nil {
		t.Fatal(err)
	}
	r, s := newReader(t, options), newScreen(portrait, themes[1])
	s.plate(200, 1303, false)
	box = s.plate(811, 1303, true)
	ui := mustRead(t, r, filmed(s.picture(), 0.9, 1))
	expect(t, ui, "ImageView", `ImageButton desc="flag" clickable`)
	if at := point(ui.Elements[len(ui.Elements)-1].Center); !at.In(box.Inset(58)) {
		t.Errorf("it is at %v", at)
	}
	if got := r.Icons(); !slices.Equal(got, []string{"back", "close", "flag", "menu", "more", "search"}) {
		t.Errorf("the icons are %v", got)
	}
}

func TestBadLessonsAndIconFilesAreRefused(t *testing.T) {
	options, s := Options{IconDir: t.TempDir()}, newScreen(portrait, themes[0])
	box, r := s.plate(300, 500, true), newReader(t, options)
	picture := s.picture()
	for advice, err := range map[string]error{
		"cannot name":    r.Teach("../flag", picture, box),
		"not within":     r.Teach("flag", picture, box.Add(portrait)),
		"blank":          r.Teach("flag", picture, box.Add(image.Pt(400, 400))),
		"screen's width": r.Teach("flag", picture, box.Inset(60)),
	} {
		if err == nil || !strings.Contains(err.Error(), advice) {
			t.Errorf("want %q, got %v", advice, err)
		}
	}
	for advice, content := range map[string]string{"version 2": `{"version": 2}`, "teach the icon again": `{"version": 1, "png": "AAAA"}`, "flag.json": "{"} {
		if err := os.WriteFile(filepath.Join(options.IconDir, "flag.json"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := New(options); err == nil || !strings.Contains(err.Error(), advice) {
			t.Errorf("want %q, got %v", advice, err)
		}
	}
}
