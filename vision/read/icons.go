package read

import (
	"image"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat"
)

const (
	smallestIcon, largestIcon = 18, 76
	// iconGap is the widest gap between the parts of one icon.
	iconGap = 11
	// printSide is the side of the square to which icons are stretched for comparing.
	printSide = 20
	// leastLikeness is the correlation from which ink is taken for a drawing.
	leastLikeness = 0.84
)

// icon is a small drawing that stands alone. Its name is empty when it is not known.
type icon struct {
	box  image.Rectangle
	name string
}

// clusters joins the blobs that lie close together in any direction.
func clusters(blobs []blob, gap int) []group {
	return groups(blobs, gap, func(a, b blob) bool { return alike(a.contrast, b.contrast) })
}

// findIcons lists the clusters of an icon's size, named where they match a drawing.
func (p *page) findIcons(blobs []blob, drawings []imprint) (icons []icon) {
	compact := where(blobs, func(b blob) bool { return b.box.Dy() <= largestIcon && b.box.Dx() <= 12*max(b.box.Dy(), 8) })
	for _, cluster := range clusters(compact, iconGap) {
		// The chevron of "‹ Back" stands as close to its label as an icon's parts do.
		if first, label := groupOf(cluster.blobs[0]), groupOf(cluster.blobs[1:]...); label.box.Dx() > label.box.Dy() &&
			first.box.Min.Y < label.box.Min.Y-2 && first.box.Max.Y > label.box.Max.Y+2 && gapX(first.box, label.box) > 4 {
			cluster = first
		}
		if side := max(cluster.box.Dx(), cluster.box.Dy()); side >= smallestIcon && side <= largestIcon && cluster.contrast() >= 2*faintest {
			// With no name to vouch for it, faint ink is more likely a fleck of wallpaper.
			if name := p.nameOf(cluster, drawings); name != "" || cluster.contrast() >= 3*faintest {
				icons = append(icons, icon{cluster.box, name})
			}
		}
	}
	return icons
}

func (p *page) nameOf(cluster group, drawings []imprint) (name string) {
	// A pager's dots differ from the dots of "more" in that one of them stands out.
	strongest := slices.MaxFunc(cluster.blobs, func(a, b blob) int { return a.contrast - b.contrast }).contrast
	if 10*cluster.contrast() < 7*strongest {
		return ""
	}
	seen, best := imprintOf(p.inkOf(cluster, cluster.box)), leastLikeness
	for _, known := range drawings {
		if stretch := math.Abs(math.Log(seen.aspect / known.aspect)); stretch <= known.stretch {
			if likeness := stat.Correlation(seen.pixels, known.pixels, nil); likeness > best {
				name, best = known.name, likeness
			}
		}
	}
	return name
}

// imprint is ink in the form in which it is compared.
type imprint struct {
	name   string
	pixels []float64
	// aspect is width over height, and stretch the most by which its logarithm may differ.
	aspect, stretch float64
}

func imprintOf(ink *image.Gray) imprint {
	small := blurred(resized(ink, image.Pt(printSide, printSide)), 1)
	m := imprint{aspect: float64(ink.Rect.Dx()) / float64(ink.Rect.Dy())}
	for _, v := range small.Pix {
		m.pixels = append(m.pixels, float64(v))
	}
	return m
}

// imprints renders drawings with thin, medium and thick strokes.
func imprints(drawings []drawing) func() []imprint {
	return sync.OnceValue(func() (all []imprint) {
		for _, d := range drawings {
			for _, weight := range [...]float64{0.75, 1, 1.35} {
				m := imprintOf(d.render(weight * d.pen))
				m.name, m.stretch = d.name, d.stretch
				all = append(all, m)
			}
		}
		return all
	})
}
