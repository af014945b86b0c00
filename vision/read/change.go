package read

import "image"

const (
	// tile is the side of the squares that are compared, at half a page's size.
	tile = 12
	// leastChange is the difference in a pixel that a camera's noise does not reach.
	leastChange = 17
)

// change says which tiles of a picture differ from the last one read.
type change struct {
	tiles []image.Rectangle // on the page
}

// compare brings known up to date with now, a picture of the same size. Tiles
// that are the same keep their old pixels, so that a slow fade adds up.
func compare(known, now *image.Gray) (c change) {
	for y := 0; y < now.Rect.Max.Y; y += tile {
		for x := 0; x < now.Rect.Max.X; x += tile {
			box := image.Rect(x, y, x+tile, y+tile).Intersect(now.Rect)
			if !differs(known, now, box) {
				continue
			}
			c.tiles = append(c.tiles, scaled(box, 2, 1))
			for row := box.Min.Y; row < box.Max.Y; row++ {
				copy(span(known, box, row), span(now, box, row))
			}
		}
	}
	return c
}

// differs allows for the gain by which exposure and flicker move a whole tile.
func differs(a, b *image.Gray, box image.Rectangle) bool {
	sumA, sumB, darkest, lightest := 1, 1, uint8(255), uint8(0)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		rowB := span(b, box, y)
		for x, v := range span(a, box, y) {
			sumA, sumB = sumA+int(v), sumB+int(rowB[x])
			darkest, lightest = min(darkest, v), max(lightest, v)
		}
	}
	const one = 256
	gain := min(max(one*sumB/sumA, one*85/100), one*118/100)
	least := leastChange + int(lightest-darkest)/16 // JPEG is noisier at strong edges
	for y := box.Min.Y; y < box.Max.Y; y++ {
		rowB := span(b, box, y)
		for x, v := range span(a, box, y) {
			if abs(int(v)*gain-int(rowB[x])*one) >= least*one {
				return true
			}
		}
	}
	return false
}

func (c change) touches(box image.Rectangle) bool {
	for _, t := range c.tiles {
		if t.Overlaps(box) {
			return true
		}
	}
	return false
}
