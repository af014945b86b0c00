package read

import (
	"image"
	"slices"

	"github.com/robothand/robothand/action"
)

// marks lists what is drawn on the keys of the row at y, from left to right. It
// takes either shade, because function keys have colours of their own.
func (f *keyFinder) marks(k *keyboard, like keyRow, y, step int) []group {
	contrast := median(like.caps, keyCap.contrast)
	band := image.Rect(k.box.Min.X, y-2*step/5, k.box.Max.X, y+2*step/5)
	ink := where(f.blobs, func(b blob) bool {
		return b.box.In(band) && 3*b.contrast >= contrast && 3*b.box.Dy() < 2*step && b.box.Dx() < 3*int(like.pitch)
	})
	return clusters(ink, int(like.pitch/6))
}

// addFunctionKeys adds the keys beside the third row and below it. step is the distance between rows.
func (f *keyFinder) addFunctionKeys(k *keyboard, t fit, step int) {
	top, third := t.seen[0], t.seen[2]
	pitch := int(top.pitch)
	ends := func(marks []group, y, within int, left, right string) {
		large := where(marks, func(g group) bool { return 2*max(g.box.Dx(), g.box.Dy()) >= top.height })
		if len(large) == 0 {
			return
		}
		if x := middle(large[0].box).X; x < k.box.Min.X+within {
			k.keys[left] = image.Pt(x, y)
		}
		if x := middle(large[len(large)-1].box).X; x > k.box.Max.X-within {
			k.keys[right] = image.Pt(x, y)
		}
	}
	ends(f.marks(k, top, third.y, step), third.y, 6*pitch/5, besideLastRow[k.page], action.DeleteKey)

	y, turnTo := third.y+step, action.LettersPage
	if k.page == action.LettersPage {
		turnTo = action.SymbolsPage
	}
	bottom := f.marks(k, top, y, step)
	ends(bottom, y, 8*pitch/5, string(turnTo), action.EnterKey)
	if len(bottom) < 2 {
		return
	}
	space := spaceBar(bottom, pitch)
	k.keys[action.SpaceKey] = image.Pt(space, y)
	// Android's second page of symbols has < and > where the others have the comma and the full stop.
	if n := len(bottom); k.page == action.MoreSymbolsPage && t.wideLastRow == 0 && n >= 4 && 3*min(bottom[1].box.Dx(), bottom[n-2].box.Dx()) > top.height {
		k.keys["<"], k.keys[">"] = image.Pt(middle(bottom[1].box).X, y), image.Pt(middle(bottom[n-2].box).X, y)
		return
	}
	for _, mark := range bottom[1 : len(bottom)-1] {
		label := f.punctuation(mark, top.height, y)
		if _, taken := k.keys[label]; label != "" && !taken && abs(middle(mark.box).X-space) > pitch {
			k.keys[label] = image.Pt(middle(mark.box).X, y)
		}
	}
}

// spaceBar is the x of the word on the space bar, or else of the widest gap between keys.
func spaceBar(marks []group, pitch int) (x int) {
	widest := -pitch
	for i, mark := range marks[1:] {
		if i+2 < len(marks) && mark.box.Dx() > 2*mark.box.Dy() && mark.box.Dy() >= shortestGlyph && gapX(marks[i].box, mark.box) > pitch && gapX(mark.box, marks[i+2].box) > pitch/2 {
			return middle(mark.box).X
		}
		if gap := gapX(marks[i].box, mark.box); gap > widest {
			widest, x = gap, marks[i].box.Max.X+gap/2
		}
	}
	return x
}

// punctuation names a key beside the space bar, or gives "".
func (f *keyFinder) punctuation(mark group, glyphHeight, y int) string {
	w, h := mark.box.Dx(), mark.box.Dy()
	switch {
	case 3*w > glyphHeight || 2*h > glyphHeight:
		if label := f.nameOf(mark, angleBrackets()); label != "" {
			return label
		}
		glyph := []keyRow{{caps: slices.Repeat([]keyCap{{group: mark}}, 3)}}
		f.read(glyph)
		return map[string]string{"@@@": "@", "///": "/"}[glyph[0].text]
	case mark.box.Min.Y < y-glyphHeight/4 || 2*w > 3*h:
		return ""
	case h >= w+2:
		return ","
	default:
		return "."
	}
}

// shiftState is off for small letters. Capitals alone prove nothing, since some
// keyboards always show them: the shift key's arrow must be solid too.
func (f *keyFinder) shiftState(k *keyboard, top keyRow) *bool {
	// Most small letters of the top row stop short of the height of t, y and p.
	baseline := median(top.caps, func(c keyCap) int { return c.box.Max.Y })
	capTop := median(top.caps, func(c keyCap) int { return c.box.Min.Y })
	uneven := where(top.caps, func(c keyCap) bool { return 6*max(c.box.Max.Y-baseline, capTop-c.box.Min.Y) > baseline-capTop })
	if len(uneven) >= 3 {
		return new(false)
	}
	shift, found := k.keys[action.ShiftKey]
	if !found {
		return nil
	}
	around := image.Rectangle{shift, shift}.Inset(-int(top.pitch / 2))
	arrows := where(f.blobs, func(b blob) bool { return b.box.In(around) })
	if len(arrows) == 0 {
		return nil
	}
	// An outline has the key's own colour in its middle.
	arrow := slices.MaxFunc(arrows, func(a, b blob) int { return a.area*a.contrast - b.area*b.contrast })
	centre := middle(arrow.box)
	if 2*abs(level(f.grey, centre.X, centre.Y)-level(f.grey, arrow.box.Min.X-1, arrow.box.Min.Y-1)) > arrow.contrast {
		return new(true)
	}
	return nil
}
