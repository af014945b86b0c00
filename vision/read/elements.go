package read

import (
	"image"
	"slices"
	"strings"

	"github.com/robothand/robothand/action"
)

// item is an element that has no ref yet, with its box on the page.
type item struct {
	action.Element
	box image.Rectangle
}

func newItem(kind string, box image.Rectangle, state ...string) item {
	return item{action.Element{Type: kind, State: append([]string{}, state...)}, box}
}

func (i item) saying(text string) item {
	i.Text = &text
	return i
}

// items turns what was found into elements, in reading order.
func (s *scene) items() (items []item) {
	labels := where(s.labels, func(l label) bool { return l.text != "" })
	icons := where(s.icons, func(i icon) bool {
		// With no name, a cluster is an icon only if it was not read as text, and has an icon's proportions.
		return i.name != "" || min(i.box.Dx(), i.box.Dy()) >= 26 && max(i.box.Dx(), i.box.Dy()) < 3*min(i.box.Dx(), i.box.Dy())/2 &&
			!slices.ContainsFunc(labels, func(l label) bool { return l.box.Overlaps(i.box) })
	})
	// The smallest first, so that a button in a bar takes its label before the bar does.
	slices.SortStableFunc(s.slots, func(a, b slot) int { return area(a.box) - area(b.box) })
	for _, slot := range s.slots {
		holds := func(l label) bool { return l.box.In(slot.box) }
		if slices.ContainsFunc(items, func(i item) bool { return mostlyIn(i.box, slot.box) }) {
			continue
		}
		if control, ok := s.control(slot, where(labels, holds)); ok {
			items, labels = append(items, control), slices.DeleteFunc(labels, holds)
		}
	}
	for _, l := range labels {
		items = append(items, newItem(action.TypeTextView, l.box).saying(l.text))
	}
	for _, t := range s.switches {
		control := newItem(action.TypeSwitch, t.box, action.Clickable, action.Checkable)
		if t.on {
			control.State = append(control.State, action.Checked)
		}
		items = append(items, control)
	}
	for _, i := range icons {
		picture := newItem(action.TypeImageView, i.box)
		if i.name != "" {
			picture = newItem(action.TypeImageButton, i.box, action.Clickable)
			picture.Desc = &i.name
		}
		items = append(items, picture)
	}
	if k := s.keyboard; k != nil && k.page == action.NumberPad {
		reach := (k.keys["4"].Y - k.keys["1"].Y) / 3
		for _, digit := range strings.Split(digitRow, "") {
			items = append(items, newItem(action.TypeButton, image.Rectangle{k.keys[digit], k.keys[digit]}.Inset(-reach), action.Clickable).saying(digit))
		}
	}
	return inReadingOrder(items)
}

// control decides whether a slot is a field, a button or neither, by how its labels lie in it.
func (s *scene) control(at slot, labels []label) (item, bool) {
	slices.SortStableFunc(labels, func(a, b label) int {
		if gapY(a.box, b.box) < 0 {
			return a.box.Min.X - b.box.Min.X
		}
		return a.box.Min.Y - b.box.Min.Y
	})
	if at.caret || at.dots > 0 {
		return field(at, labels), true
	}
	box, mid := at.box, middle(at.box)
	wide := box.Dx() >= 2*box.Dy() && box.Dx() >= pageWidth/5 && box.Dy() <= 130 && !s.inList(box) &&
		!slices.ContainsFunc(s.switches, func(t toggle) bool { return t.box.Overlaps(box) })
	if len(labels) == 0 {
		return field(at, nil), wide && !at.underlined && !at.inked && box.Dy() >= 56 && box.Dx() >= 3*box.Dy() && s.isDrawn(box)
	}
	text := labels[0].box
	if len(labels) > 1 {
		return item{}, false
	}
	before, after := text.Min.X-box.Min.X, box.Max.X-text.Max.X
	if at.underlined {
		return field(at, labels), before <= 28 && after >= 40 && box.Max.Y-text.Max.Y <= 30
	}
	if 6*abs(middle(text).Y-mid.Y) > box.Dy() {
		return item{}, false
	}
	// An icon before a label pushes it to the right.
	if before-after >= -12 && before-after <= 20+box.Dy() {
		return newItem(action.TypeButton, box, action.Clickable).saying(labels[0].text), true
	}
	return field(at, labels), wide && before < after && before <= 3*box.Dy()/2
}

// isDrawn tells an empty box from the space between two others.
func (s *scene) isDrawn(box image.Rectangle) bool {
	return !slices.ContainsFunc(s.frames, func(other image.Rectangle) bool { return other != box && other.Overlaps(box.Inset(-4)) })
}

// field shows its last line of text, unless it has room for many: a line above
// is its caption. A hint cannot be told from typed text, and counts as text.
func field(at slot, labels []label) item {
	f := newItem(action.TypeEditText, at.box, action.Clickable, action.Editable)
	if at.caret {
		f.State = append(f.State, action.Focused)
	}
	if at.dots > 0 {
		f.State, f.PasswordLength = append(f.State, action.Password), at.dots
		return f
	}
	if len(labels) == 0 && at.inked {
		return f
	}
	var texts []string
	for _, l := range labels {
		if at.multiline || gapY(l.box, labels[len(labels)-1].box) < 0 {
			texts = append(texts, l.text)
		}
	}
	return f.saying(strings.Join(texts, " "))
}

// inReadingOrder sorts into rows from the top, and each row from the left. An
// item is in the row of the first one whose height it shares.
func inReadingOrder(items []item) []item {
	slices.SortStableFunc(items, func(a, b item) int { return middle(a.box).Y - middle(b.box).Y })
	for start, end := 0, 0; start < len(items); start = end {
		first := items[start].box
		for end = start + 1; end < len(items) && 2*-gapY(first, items[end].box) > min(first.Dy(), items[end].box.Dy()); end++ {
			// A line that is under another of this row starts the next.
			if slices.ContainsFunc(items[start:end], func(i item) bool { return gapY(i.box, items[end].box) >= 0 && gapX(i.box, items[end].box) < 0 }) {
				break
			}
		}
		slices.SortStableFunc(items[start:end], func(a, b item) int { return a.box.Min.X - b.box.Min.X })
	}
	return items
}
