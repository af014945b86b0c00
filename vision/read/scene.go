package read

import (
	"image"
	"slices"
	"sync"

	"github.com/robothand/robothand/action"
)

// scene is all that was found in one picture.
type scene struct {
	shapes
	slots     []slot
	icons     []icon
	labels    []label
	keyboard  *keyboard
	truncated bool
}

// survey finds what a picture shows. It takes from the scene before it the
// keyboard and the lines that the change left alone.
func (r *Reader) survey(grey *image.Gray, before *scene, changed change) (*scene, error) {
	s := &scene{}
	var geometry sync.WaitGroup
	geometry.Go(func() { s.shapes = findShapes(grey) })
	geometry.Go(func() { s.icons = r.taught.find(grey) })
	p := newPage(grey)
	geometry.Wait()

	var err error
	if k := before.keyboard; k != nil && !changed.touches(k.box) {
		s.keyboard = k
	} else if s.keyboard, err = p.findKeyboard(r.engines); err != nil {
		return nil, err
	}
	if k := s.keyboard; k != nil {
		p.erase(k.box)
		s.frames = slices.DeleteFunc(s.frames, func(frame image.Rectangle) bool { return mostlyIn(frame, k.box) })
		s.switches = slices.DeleteFunc(s.switches, func(t toggle) bool { return mostlyIn(t.box, k.box) })
	}
	for _, t := range s.switches {
		p.erase(t.box)
		s.frames = slices.DeleteFunc(s.frames, func(frame image.Rectangle) bool { return mostlyIn(frame, t.box) })
	}
	for _, known := range s.icons {
		p.erase(known.box)
	}
	if s.slots = p.findSlots(s.frames); s.keyboard != nil {
		s.slots = append(s.slots, p.findBareSlots(s.slots, s.panels)...)
	}
	for _, found := range p.findIcons(p.blobs, builtInIcons()) {
		if s.icons = append(s.icons, found); found.name != "" {
			p.erase(found.box)
		}
	}
	s.labels, s.truncated, err = p.readLines(r.engines, findLines(p.blobs), func(line image.Rectangle) (label, bool) {
		i := slices.IndexFunc(before.labels, func(l label) bool { return l.line.In(line.Inset(-2)) && line.In(l.line.Inset(-2)) })
		if i < 0 || changed.touches(line) {
			return label{}, false
		}
		return before.labels[i], true
	})
	return s, err
}

// erase drops the blobs in a box that is accounted for.
func (p *page) erase(box image.Rectangle) {
	p.blobs = slices.DeleteFunc(p.blobs, func(b blob) bool { return mostlyIn(b.box, box) })
}

// ui gives the scene in the pixels of its picture. It shares no memory with the scene.
func (s *scene) ui(screen action.Screen) action.UI {
	bounds, short := image.Rect(0, 0, screen.Width, screen.Height), min(screen.Width, screen.Height)
	ui := action.UI{Elements: []action.Element{}, Truncated: s.truncated}
	for _, it := range s.items() {
		box, e := scaled(it.box, short, pageWidth).Intersect(bounds), it.Element
		if box.Empty() {
			continue
		}
		e.Ref, e.Bounds, e.Center = len(ui.Elements)+1, [4]int{box.Min.X, box.Min.Y, box.Max.X, box.Max.Y}, [2]int{middle(box).X, middle(box).Y}
		ui.Elements = append(ui.Elements, e)
		ui.Keyboard.FocusedEditable = ui.Keyboard.FocusedEditable || e.Is(action.Focused)
	}
	if k := s.keyboard; k != nil {
		// A caret is dark half of the time, but a keyboard is only up for a field.
		ui.Keyboard = action.Keyboard{Visible: true, FocusedEditable: true, Page: k.page, Layout: k.layout, Keys: map[string][2]int{}}
		if k.shifted != nil {
			ui.Keyboard.Shifted = new(*k.shifted)
		}
		for label, at := range k.keys {
			if at = at.Mul(short).Div(pageWidth); at.In(bounds) {
				ui.Keyboard.Keys[label] = [2]int{at.X, at.Y}
			}
		}
	}
	ui.Text = ui.Compact(screen)
	return ui
}
