package vision

import (
	"encoding/binary"
	"image"
	"slices"
)

// What counts as a change. Levels are out of 255, on a lightly blurred picture.
const (
	// A pixel has changed when a channel moves by more than noiseLevels, plus
	// gainShare of its brightness, plus what a tremor of tremorPx would explain.
	noiseLevels = 16
	gainShare   = 0.06
	tremorPx    = 0.4
	// highlight is where a sensor begins to clip.
	highlight = 235
	// leastPixels must change for their cell to count.
	leastPixels = 3
	// maxExposure and maxFlicker bound the gain that is put down to the light
	// rather than the content, for the whole picture and for one band of it.
	maxExposure = 1.5
	maxFlicker  = 1.3
	// bandRows is the height, in the camera's rows, of a band with one gain.
	bandRows = 8
	// A caret is at most caretRows cells tall, and so reaches into at most caretCells.
	caretRows  = 10
	caretCells = 2 * (caretRows + 1)
)

// Change is how one view of the screen differs from another.
type Change struct {
	Mask
	// box holds every changed pixel of the mask's cells, in the views' pixels.
	box image.Rectangle
}

// Compare finds where the content differs between two views, outside ignore.
// Noise, exposure, flicker and a slight tremor are not differences.
func (e *Eye) Compare(a, b *View, ignore Mask) Change { return e.compare(a, b, ignore, len(e.cells)) }

// sample is Compare for one who asks only whether the change is more than a caret.
func (e *Eye) sample(a, b *View, ignore Mask) Change { return e.compare(a, b, ignore, caretCells+1) }

// compare stops when it has found the most changed cells that are wanted.
func (e *Eye) compare(a, b *View, ignore Mask, most int) Change {
	gains := e.gains(a, b, ignore)
	var box image.Rectangle
	changed := e.grid.where(func(cell int) bool {
		if most == 0 || ignore.Has(cell) {
			return false
		}
		count, where := e.changedPixels(a, b, cell, gains[e.cells[cell].band])
		if count >= leastPixels {
			box, most = box.Union(where), most-1
		}
		return count >= leastPixels
	})
	return Change{Mask: changed, box: box}
}

// gains gives, for each band of the camera's rows, the factor that makes b as
// bright as a. A rolling shutter draws a screen's flicker along those rows.
func (e *Eye) gains(a, b *View, ignore Mask) []float32 {
	bands := make([][]float32, e.model.Camera.Height/bandRows+1)
	var all []float32
	for cell, c := range e.cells {
		// Near black a ratio is all noise, and a highlight does not follow the gain.
		if !ignore.Has(cell) && min(a.means[cell], b.means[cell]) > 24 && max(a.means[cell], b.means[cell]) < highlight {
			ratio := a.means[cell] / b.means[cell]
			bands[c.band], all = append(bands[c.band], ratio), append(all, ratio)
		}
	}
	exposure := gainNear(1, maxExposure, all)
	gains := make([]float32, len(bands))
	for band, ratios := range bands {
		gains[band] = gainNear(exposure, maxFlicker, ratios)
	}
	return gains
}

// gainNear is the median of the ratios that lie within a factor of usual.
func gainNear(usual, factor float32, ratios []float32) float32 {
	ratios = slices.DeleteFunc(ratios, func(r float32) bool { return r > usual*factor || r < usual/factor })
	if len(ratios) < 8 {
		return usual
	}
	slices.Sort(ratios)
	return ratios[len(ratios)/2]
}

func (e *Eye) changedPixels(a, b *View, cell int, gain float32) (count int, box image.Rectangle) {
	stride := 3 * e.work.size.X
	// Scale the brighter view down; scaling the other up would magnify its noise.
	bright, dim, scale := b.pix, a.pix, int32(gain*256)
	if gain > 1 {
		bright, dim, scale = a.pix, b.pix, int32(256/gain)
	}
	left, top := cell%e.grid.cols*cellPx, cell/e.grid.cols*cellPx
	for y := top; y < top+cellPx; y++ {
		start := y*stride + 3*left
		brightRow, dimRow := (*[3 * cellPx]byte)(bright[start:]), (*[3 * cellPx]byte)(dim[start:])
		if withinNoise(brightRow, dimRow, uint64(scale)) {
			continue
		}
		for i := 0; i < 3*cellPx; i++ {
			gap := int32(brightRow[i])*scale>>8 - int32(dimRow[i])
			if uint32(gap+noiseLevels) <= 2*noiseLevels {
				continue
			}
			// A highlight says only that it was at least this bright.
			if gap < 0 && brightRow[i] >= highlight {
				continue
			}
			edge := min(slope(bright, start+i, stride), slope(dim, start+i, stride))
			if float32(max(gap, -gap)) > noiseLevels+gainShare*float32(dimRow[i])+tremorPx*edge {
				count++
				box = box.Union(image.Rect(left+i/3, y, left+i/3+1, y+1))
				i += 2 - i%3 // on to the next pixel
			}
		}
	}
	return count, box
}

// withinNoise reports whether every sample of bright, times scale/256, is within noiseLevels
// of dim's. Nearly all rows are, so it takes four samples at a time, in 16-bit lanes.
func withinNoise(bright, dim *[3 * cellPx]byte, scale uint64) bool {
	const (
		lanes = 0x0001_0001_0001_0001
		low   = 0xff * lanes
		// A lane borrows from its top bit only when it goes below zero.
		top    = 0x8000 * lanes
		margin = top + noiseLevels*lanes
	)
	within := uint64(top)
	for i := 0; i < len(dim); i += 8 {
		b, d := binary.LittleEndian.Uint64(bright[i:]), binary.LittleEndian.Uint64(dim[i:])
		even, odd := (b&low)*scale>>8&low-d&low, (b>>8&low)*scale>>8&low-d>>8&low
		within &= (margin + even) & (margin - even) & (margin + odd) & (margin - odd)
	}
	return within == top
}

// slope is the steepest step from one sample to a neighbouring pixel's.
func slope(pix []byte, i, stride int) float32 {
	steepest := 0
	for _, j := range [...]int{i - 3, i + 3, i - stride, i + stride} {
		if j >= 0 && j < len(pix) {
			step := int(pix[i]) - int(pix[j])
			steepest = max(steepest, step, -step)
		}
	}
	return float32(steepest)
}

// mayBeCaret reports whether the whole change is one thin upright stroke. So is
// a typed "l": only a caret goes back.
func (c Change) mayBeCaret() bool {
	return !c.box.Empty() && c.box.Dx() <= cellPx*3/4 && c.box.Dy() >= 2*c.box.Dx() && c.box.Dy() <= caretRows*cellPx
}
