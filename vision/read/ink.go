package read

import (
	"image"
	"slices"
	"sync"

	"gocv.io/x/gocv"
)

// Lengths in this package are in the pixels of a page, unless they say otherwise.
const (
	// pageWidth is the short side of a page: a little more than a 1080p camera
	// resolves, and about two pixels to an Android dp or an iOS point.
	pageWidth = 720
	// maxStroke is wider than the strokes of a bold headline.
	maxStroke = 17
	// faintest is the least contrast that counts as ink. A camera's noise stays below it.
	faintest = 18
	// tallestGlyph allows for a lock screen's clock.
	tallestGlyph = 150
)

// shade says whether ink is darker or lighter than what it is drawn on.
type shade int

const (
	dark shade = iota
	light
)

// blob is a connected piece of ink: a glyph, part of one, or several that touch.
type blob struct {
	region
	shade    shade
	contrast int
}

// page is a picture with its ink found.
type page struct {
	grey *image.Gray
	// ink holds, for each shade, how far a pixel stands out from its
	// surroundings. Gradients, glare and most of a wallpaper are zero in it.
	ink [2]*image.Gray
	// blobs run from left to right.
	blobs []blob
	// carets are those that have been taken out of the ink.
	carets []image.Rectangle
}

func newPage(grey *image.Gray) *page {
	p := &page{grey: grey}
	var found [2][]blob
	var both sync.WaitGroup
	for s, op := range [...]gocv.MorphType{dark: gocv.MorphBlackhat, light: gocv.MorphTophat} {
		both.Go(func() {
			p.ink[s] = morphed(grey, op, maxStroke, maxStroke)
			found[s] = p.findBlobs(shade(s))
		})
	}
	both.Wait()
	p.blobs = p.withoutCounters(slices.Concat(found[:]...))
	return p
}

func (p *page) findBlobs(s shade) (blobs []blob) {
	// Cutting at half of the nearby peak keeps blurred letters apart, whatever their contrast.
	mask := morphed(p.ink[s], gocv.MorphDilate, 7, 7)
	for i, v := range p.ink[s].Pix {
		peak := mask.Pix[i]
		mask.Pix[i] = 0
		if peak >= faintest && v > peak/2 {
			mask.Pix[i] = 1
		}
	}
	for _, r := range regions(mask, 8) {
		if r.box.Dy() > tallestGlyph {
			continue
		}
		b := blob{region: r, shade: s}
		_, b.contrast = levelRange(p.ink[s], r.box)
		if p.standsOut(b) {
			blobs = append(blobs, b)
		}
	}
	return blobs
}

// standsOut tells ink from the gaps between letters of the other shade, which
// have the colour of what lies above and below them.
func (p *page) standsOut(b blob) bool {
	darkest, lightest := levelRange(p.grey, b.box)
	paper, samples := 0, 0
	for _, away := range [...]int{2, max(3, b.box.Dy()/5)} {
		for x := b.box.Min.X; x < b.box.Max.X; x++ {
			for _, y := range [...]int{b.box.Min.Y - 1 - away, b.box.Max.Y + away} {
				step := level(p.grey, x, y) - darkest
				if b.shade == light {
					step = lightest - level(p.grey, x, y)
				}
				if samples++; 2*step > b.contrast {
					paper++
				}
			}
		}
	}
	return 10*paper > 6*samples
}

// withoutCounters sorts blobs from left to right, and drops the holes of letters
// such as o, and the halo that sharpening and JPEG leave around strong ink.
func (p *page) withoutCounters(blobs []blob) []blob {
	slices.SortStableFunc(blobs, func(a, b blob) int { return a.box.Min.X - b.box.Min.X })
	dropped := make([]bool, len(blobs))
	hides := func(a, b blob) bool {
		if a.box.Dy() < 6 || a.area < area(a.box)/6 {
			return false // a rule or an outline
		}
		if a.shade == b.shade || !b.box.In(a.box) || a.area <= b.area/2 || a.box.Dy() >= 4*maxStroke {
			return a.contrast > 4*b.contrast && b.box.Overlaps(a.box.Inset(-5))
		}
		// A hole shows the paper, whereas a letter on a small key stands out further than that.
		darkest, lightest := levelRange(p.grey, b.box)
		paper := level(p.grey, middle(a.box).X, a.box.Min.Y-3)
		return 3*[...]int{dark: paper - darkest, light: lightest - paper}[b.shade] < b.contrast
	}
	for i, a := range blobs {
		for j := i + 1; j < len(blobs) && blobs[j].box.Min.X < a.box.Max.X+5; j++ {
			if gapY(a.box, blobs[j].box) < 5 {
				dropped[j] = dropped[j] || hides(a, blobs[j])
				dropped[i] = dropped[i] || hides(blobs[j], a)
			}
		}
	}
	var kept []blob
	for i, b := range blobs {
		if !dropped[i] {
			kept = append(kept, b)
		}
	}
	return kept
}

// group is blobs of one shade that belong together, from left to right.
type group struct {
	box   image.Rectangle
	blobs []blob
}

func groupOf(blobs ...blob) (g group) {
	for _, b := range blobs {
		g.add(b)
	}
	return g
}

func (g *group) add(b blob) {
	g.box, g.blobs = g.box.Union(b.box), append(g.blobs, b)
}

func (g group) shade() shade { return g.blobs[0].shade }

func (g group) contrast() int { return median(g.blobs, func(b blob) int { return b.contrast }) }

// groups joins blobs that are linked, directly or through others. Blobs that
// are further apart than reach are never linked.
func groups(blobs []blob, reach int, linked func(a, b blob) bool) []group {
	parent := make([]int, len(blobs))
	for i := range parent {
		parent[i] = i
	}
	root := func(i int) int {
		for ; parent[i] != i; i = parent[i] {
			parent[i] = parent[parent[i]]
		}
		return i
	}
	for i, a := range blobs {
		for j := i + 1; j < len(blobs) && blobs[j].box.Min.X <= a.box.Max.X+reach; j++ {
			if b := blobs[j]; a.shade == b.shade && gapY(a.box, b.box) <= reach && linked(a, b) {
				parent[root(j)] = root(i)
			}
		}
	}
	all := make([]group, len(blobs))
	for i, b := range blobs {
		all[root(i)].add(b)
	}
	return where(all, func(g group) bool { return len(g.blobs) > 0 })
}
