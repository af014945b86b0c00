package vision

import (
	"image"
	"slices"
)

// Mask is a set of the screen's cells, which are about a millimetre square. The
// zero Mask is empty, and combines with a mask of any size.
type Mask struct {
	cols int
	set  []bool
}

// Has reports whether the cell with this index is in the mask.
func (m Mask) Has(cell int) bool { return cell < len(m.set) && m.set[cell] }

// Cells lists the indices of the mask's cells.
func (m Mask) Cells() []int {
	var cells []int
	for cell, in := range m.set {
		if in {
			cells = append(cells, cell)
		}
	}
	return cells
}

// Empty reports whether the mask has no cell.
func (m Mask) Empty() bool { return !slices.Contains(m.set, true) }

// where is the mask of the same size whose cells pass the test.
func (m Mask) where(test func(cell int) bool) Mask {
	out := Mask{cols: m.cols, set: make([]bool, len(m.set))}
	for cell := range out.set {
		out.set[cell] = test(cell)
	}
	return out
}

func (m Mask) with(other Mask) Mask {
	if m.set == nil {
		return other
	}
	return m.where(func(cell int) bool { return m.set[cell] || other.Has(cell) })
}

func (m Mask) without(other Mask) Mask {
	return m.where(func(cell int) bool { return m.set[cell] && !other.Has(cell) })
}

func (m Mask) within(other Mask) Mask {
	return m.where(func(cell int) bool { return m.set[cell] && other.Has(cell) })
}

// grown adds every cell within reach cells of the mask.
func (m Mask) grown(reach int) Mask {
	out := Mask{cols: m.cols, set: make([]bool, len(m.set))}
	for _, cell := range m.Cells() {
		x, y := cell%m.cols, cell/m.cols
		for row := max(y-reach, 0); row <= min(y+reach, len(m.set)/m.cols-1); row++ {
			for col := max(x-reach, 0); col <= min(x+reach, m.cols-1); col++ {
				out.set[row*m.cols+col] = true
			}
		}
	}
	return out
}

// bounds is the box around the mask, in cells.
func (m Mask) bounds() (box image.Rectangle) {
	for _, cell := range m.Cells() {
		x, y := cell%m.cols, cell/m.cols
		box = box.Union(image.Rect(x, y, x+1, y+1))
	}
	return box
}
