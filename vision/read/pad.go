package read

import (
	"image"
	"slices"

	"github.com/agnivade/levenshtein"

	"github.com/robothand/robothand/action"
)

// maxPadTries bounds the grids that are read in search of a number pad.
const maxPadTries = 4

// findPad looks for 1 to 9 in three rows of three, with 0 under them.
func (f *keyFinder) findPad(alone []blob) *keyboard {
	digits := where(alone, func(b blob) bool { return b.box.Dy() >= 18 && b.box.Dx() < b.box.Dy() })
	tries := 0
	for _, one := range digits {
		mates := where(digits, func(b blob) bool {
			return b.shade == one.shade && 6*abs(b.box.Dy()-one.box.Dy()) <= one.box.Dy() && alike(b.contrast, one.contrast)
		})
		for _, five := range mates {
			caps := padGrid(mates, one, five)
			if caps == nil {
				continue
			}
			if tries++; tries > maxPadTries {
				return nil
			}
			row := []keyRow{{caps: caps}}
			f.read(row)
			if levenshtein.ComputeDistance(row[0].text, fold(digitRow)) <= 2 {
				return f.assemblePad(caps)
			}
		}
	}
	return nil
}

// padGrid gives the glyphs in the order of digitRow, if there is one at each place that 1 and 5 imply.
func padGrid(glyphs []blob, one, five blob) (caps []keyCap) {
	origin, h := middle(one.box), one.box.Dy()
	step := middle(five.box).Sub(origin)
	if step.X < pageWidth/8 || 2*step.Y < 3*h || step.Y > 8*h {
		return nil
	}
	for _, n := range [...]int{0, 1, 2, 3, 4, 5, 6, 7, 8, 10} {
		want := origin.Add(image.Pt(n%3*step.X, n/3*step.Y))
		i := slices.IndexFunc(glyphs, func(b blob) bool {
			off := middle(b.box).Sub(want)
			return 4*abs(off.X) <= step.X && 4*abs(off.Y) <= step.Y
		})
		if i < 0 {
			return nil
		}
		caps = append(caps, keyCap{group: groupOf(glyphs[i])})
	}
	return caps
}

func (f *keyFinder) assemblePad(caps []keyCap) *keyboard {
	k := &keyboard{page: action.NumberPad, keys: map[string]image.Point{}}
	for i, c := range caps {
		k.keys[digitRow[i:i+1]] = middle(c.box)
	}
	half := k.keys["5"].Sub(k.keys["1"]).Div(2)
	k.box = image.Rectangle{k.keys["1"].Sub(half), image.Pt(k.keys["3"].X, k.keys["0"].Y).Add(half)}
	zero := caps[9].box
	for _, side := range [...]int{-2, 2} {
		cell := zero.Add(image.Pt(side*half.X, 0)).Inset(-zero.Dy() / 2)
		if ink := where(f.keyInk(caps[9].group), func(b blob) bool { return b.box.In(cell) }); len(ink) == 1 {
			if label := f.punctuation(groupOf(ink...), zero.Dy(), middle(zero).Y); label != "" {
				k.keys[label] = middle(cell)
			}
		}
	}
	// Android puts delete and enter in a fourth column.
	around := k.box
	around.Max.X += 2 * half.X
	for _, found := range f.findIcons(f.within(around), keyIcons()) {
		if found.name != "" {
			k.keys[found.name], k.box = middle(found.box), k.box.Union(found.box)
		}
	}
	return k
}
