package read

import (
	"image"
	"image/draw"
	"math"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// keyRow is glyphs at even steps along a line.
type keyRow struct {
	// Place n is at x = origin + n × pitch.
	origin, pitch float64
	y             int
	// height is that of a tall glyph.
	height int
	caps   []keyCap // from left to right
	// text is the glyphs as they were read, folded.
	text string
}

// keyCap is the ink at one place of a row.
type keyCap struct {
	group
	place int
}

func (r keyRow) x(place int) int { return int(r.origin + float64(place)*r.pitch) }

// at is the middle of the key at a place: under its glyph, if that was seen.
func (r keyRow) at(place int) image.Point {
	if i := slices.IndexFunc(r.caps, func(c keyCap) bool { return c.place == place }); i >= 0 {
		return image.Pt(middle(r.caps[i].box).X, r.y)
	}
	return image.Pt(r.x(place), r.y)
}

// loners are the blobs that may be the glyph of a key: no letter stands next to them.
func loners(blobs []blob) (alone []blob) {
	glyphs := where(blobs, func(b blob) bool { return b.box.Dy() >= 9 && b.box.Dy() <= 80 && b.contrast >= 2*faintest })
	for _, word := range groups(glyphs, 20, func(a, b blob) bool { return inRow(a, b) && 3*gapX(a.box, b.box) < max(a.box.Dy(), b.box.Dy()) }) {
		if 2*word.box.Dx() <= 4*word.box.Dy() && len(word.blobs) <= 2 {
			alone = append(alone, slices.MaxFunc(word.blobs, func(a, b blob) int { return a.area - b.area }))
		}
	}
	slices.SortStableFunc(alone, func(a, b blob) int { return middle(a.box).X - middle(b.box).X })
	return alone
}

func inRow(a, b blob) bool {
	short, tall := min(a.box.Dy(), b.box.Dy()), max(a.box.Dy(), b.box.Dy())
	return a.shade == b.shade && 5*-gapY(a.box, b.box) >= 3*short && tall <= 2*short+4 && alike(a.contrast, b.contrast)
}

// evenRows finds the rows of at least seven evenly spaced glyphs, from the top down.
func (p *page) evenRows(alone []blob) (rows []keyRow) {
	used := map[blob]bool{}
	for i, first := range alone {
		if used[first] {
			continue
		}
		mates := where(alone[i+1:], func(b blob) bool { return inRow(first, b) })
		var best []keyCap
		for _, second := range mates[:min(len(mates), 3)] {
			if run := evenRun(first, second, mates); len(run) > len(best) {
				best = run
			}
		}
		if len(best) < 4 {
			continue
		}
		last := best[len(best)-1]
		row := keyRow{origin: float64(middle(first.box).X), y: median(best, func(c keyCap) int { return middle(c.box).Y })}
		row.pitch = (float64(middle(last.box).X) - row.origin) / float64(last.place)
		row.height = tallest(best).box.Dy()
		if row = row.gather(p.keyInk(tallest(best)), -6, max(last.place+1, 10)); len(row.caps) >= 7 {
			rows = append(rows, row)
			for _, c := range row.caps {
				for _, b := range c.blobs {
					used[b] = true
				}
			}
		}
	}
	slices.SortStableFunc(rows, func(a, b keyRow) int { return a.y - b.y })
	return rows
}

// evenRun goes on from two glyphs at their spacing, across gaps of up to two.
func evenRun(first, second blob, mates []blob) []keyCap {
	origin := middle(first.box).X
	pitch := float64(middle(second.box).X - origin)
	if pitch < 1.3*float64(first.box.Dy()) || pitch < pageWidth/20 {
		return nil
	}
	run := []keyCap{{groupOf(first), 0}}
	for _, b := range mates {
		steps := float64(middle(b.box).X-origin) / pitch
		place, last := int(math.Round(steps)), run[len(run)-1].place
		if place > last && place <= last+3 && math.Abs(steps-float64(place)) < 0.17 {
			run, pitch = append(run, keyCap{groupOf(b), place}), float64(middle(b.box).X-origin)/float64(place)
		}
	}
	return run
}

func tallest(caps []keyCap) group {
	return slices.MaxFunc(caps, func(a, b keyCap) int { return a.box.Dy() - b.box.Dy() }).group
}

// keyInk lists the blobs that are drawn like a key's glyph.
func (p *page) keyInk(like group) []blob {
	contrast := like.contrast()
	return where(p.blobs, func(b blob) bool {
		return b.shade == like.shade() && 3*b.contrast >= contrast && max(b.box.Dx(), b.box.Dy()) <= 2*like.box.Dy()+12
	})
}

// gather gives a row the ink at each of its places. The small hints in the
// corners of keys are too far from the middle to be taken.
func (r keyRow) gather(ink []blob, from, to int) keyRow {
	band := where(ink, func(b blob) bool { return 4*abs(middle(b.box).Y-r.y) <= 3*r.height })
	reach := min(int(r.pitch/5), r.height)
	r.caps = nil
	for place := from; place <= to; place++ {
		if here := where(band, func(b blob) bool { return abs(middle(b.box).X-r.x(place)) <= reach }); len(here) > 0 {
			r.caps = append(r.caps, keyCap{groupOf(here...), place})
		}
	}
	return r
}

// under lists the ink where the row of keys below r could be.
func (r keyRow) under(ink []blob) []blob {
	return where(ink, func(b blob) bool {
		drop := middle(b.box).Y - r.y
		return 2*drop >= 3*r.height && drop <= min(int(2.1*r.pitch), 6*r.height)
	})
}

// rowBelow finds the grid, at a pitch, that the most ink under r fits.
func (r keyRow) rowBelow(ink []blob, pitch float64, left, right int) (best keyRow) {
	near := where(ink, func(b blob) bool { return b.box.Min.Y > r.y && b.box.Min.Y < r.y+8*r.height })
	most := 0
	for _, seed := range r.under(near) {
		at := middle(seed.box)
		row := keyRow{origin: float64(at.X), pitch: pitch, y: at.Y, height: r.height}
		row = row.gather(near, -int(float64(at.X-left)/pitch), int(float64(right-at.X)/pitch))
		weight := -abs(row.y-r.y) / 4
		for _, c := range row.caps {
			weight += r.height + min(c.box.Dy(), r.height) - abs(middle(c.box).X-row.x(c.place)) - abs(middle(c.box).Y-row.y)/2
		}
		if weight > most {
			best, most = row, weight
		}
	}
	return best
}

// keyStrip sets glyphs side by side like a word, which reads faster and better than each alone.
func (p *page) keyStrip(caps []keyCap) *image.Gray {
	// Glyphs of one row keep their heights, and those of a number pad's rows are brought level.
	tops := make([]int, len(caps))
	var all image.Rectangle
	width := 0
	for i, c := range caps {
		if tops[i] = c.box.Min.Y; gapY(c.box, caps[0].box) > 0 && c.place == caps[0].place {
			tops[i] = caps[0].box.Min.Y
		}
		all, width = all.Union(image.Rect(0, tops[i], 1, tops[i]+c.box.Dy())), width+c.box.Dx()
	}
	gap := all.Dy()/4 + 2
	ink, x := image.NewGray(image.Rect(0, 0, width+gap*(len(caps)-1)+4, all.Dy()+4)), 0
	for i, c := range caps {
		glyph := p.inkOf(c.group, c.box.Inset(-2))
		draw.Draw(ink, glyph.Rect.Add(image.Pt(x, tops[i]-all.Min.Y)), glyph, image.Point{}, draw.Src)
		x += c.box.Dx() + gap
	}
	return asStrip(ink, stripInk+2)
}

// lookAlikes are the characters that cannot be told apart without a word around them.
var lookAlikes = strings.NewReplacer(" ", "", "l", "i", "1", "i", "|", "i", "0", "o")

func fold(text string) string { return lookAlikes.Replace(strings.ToLower(text)) }

// expect gives each glyph its label when the first key is at a place, or 0 if it lies beyond the keys.
func (r keyRow) expect(labels []rune, first int) []rune {
	expected := make([]rune, len(r.caps))
	for i, c := range r.caps {
		if n := c.place - first; n >= 0 && n < len(labels) {
			expected[i] = labels[n]
		}
	}
	return expected
}

// align slides a layout's row along the glyphs that were read. It gives the
// place of the first key and how many keys agree there, which is none on a tie.
func (r keyRow) align(keys string) (first, agree int) {
	if len(r.caps) == 0 {
		return 0, 0
	}
	labels, best, tied := []rune(keys), 0, false
	for start := r.caps[0].place - 4; start <= r.caps[len(r.caps)-1].place-len(labels)+4; start++ {
		expected := r.expect(labels, start)
		covered, same := len(where(expected, func(label rune) bool { return label != 0 })), len(r.wellShaped(expected))
		if isAlphanumeric(labels[0]) {
			same = max(len(expected), len([]rune(r.text))) - levenshtein.ComputeDistance(fold(string(expected)), r.text)
		}
		if merit := same + covered; 3*covered >= 2*len(labels) && merit >= best {
			first, agree, tied, best = start, same, merit == best, merit
		}
	}
	if tied {
		return 0, 0
	}
	return first, agree
}
