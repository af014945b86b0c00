package read

import (
	"image"
	"math"
)

// drawing is an icon as strokes, on a grid of about 16 units.
type drawing struct {
	// name is empty for a decoy, which keeps a look-alike from taking a name.
	name string
	// pen is the width of the strokes.
	pen float64
	// stretch is how far the proportions may differ, as a logarithm.
	stretch float64
	// Each stroke is x, y, x, y and so on.
	strokes [][]float64
}

func ring(x, y, radius float64) (stroke []float64) {
	for i := range 25 {
		sin, cos := math.Sincos(float64(i) * math.Pi / 12)
		stroke = append(stroke, x+radius*cos, y+radius*sin)
	}
	return stroke
}

func dot(x, y float64) []float64 { return []float64{x, y, x, y} }

var builtInDrawings = []drawing{
	{"back", 2, 0.2, [][]float64{{7, 0, 0, 7, 7, 14}, {0, 7, 15, 7}}},
	{"back", 2, 0.25, [][]float64{{6, 0, 0, 6, 6, 12}, {0, 6, 17, 6}}},
	{"back", 2.4, 0.18, [][]float64{{8, 0, 0, 8, 8, 16}}},
	{"close", 2, 0.09, [][]float64{{0, 0, 13, 13}, {13, 0, 0, 13}}},
	{"search", 2, 0.12, [][]float64{ring(5.5, 5.5, 5.5), {9.6, 9.6, 15.5, 15.5}}},
	{"search", 1.8, 0.12, [][]float64{ring(6.5, 6.5, 6.5), {11.2, 11.2, 16, 16}}},
	{"menu", 2, 0.45, [][]float64{{0, 0, 16, 0}, {0, 5.5, 16, 5.5}, {0, 11, 16, 11}}},
	{"more", 4, 0.3, [][]float64{dot(0, 0), dot(0, 6), dot(0, 12)}},
	{"more", 4, 0.3, [][]float64{dot(0, 0), dot(6, 0), dot(12, 0)}},
	{"more", 3.5, 0.3, [][]float64{dot(0, 0), dot(0, 7.5), dot(0, 15)}},
	{"more", 3.5, 0.3, [][]float64{dot(0, 0), dot(7.5, 0), dot(15, 0)}},
	{"", 2, 0.3, [][]float64{ring(7, 7, 7), {9, 10, 14, 15}}},                                                  // Q
	{"", 2, 0.3, [][]float64{{5, 0, 2, 3, 0, 8, 2, 13, 5, 16}}},                                                // (
	{"", 2, 0.5, [][]float64{{0, 0, 16, 0}, {3, 5, 13, 5}, {7, 10, 9, 10}}},                                    // filter
	{"", 2, 0.5, [][]float64{{0, 0, 16, 0}, {0, 5, 10, 5}, {0, 10, 4, 10}}},                                    // sort
	{"", 2, 0.5, [][]float64{dot(0, 0), {4, 0, 16, 0}, dot(0, 5), {4, 5, 16, 5}, dot(0, 10), {4, 10, 16, 10}}}, // list
	{"", 2, 0.2, [][]float64{ring(5.5, 5.5, 5.5), {9.6, 9.6, 15.5, 15.5}, {3.5, 5.5, 7.5, 5.5}}},               // zoom
	{"", 2, 0.5, [][]float64{{0, 0, 11, 0}, {0, 0, 0, 14, 11, 14}, {0, 7, 10, 7}}},                             // E
}

// keyDrawings are the keys of a number pad that are not digits.
var keyDrawings = []drawing{
	{"delete", 1.6, 0.25, [][]float64{{0, 8, 6, 0, 21, 0, 21, 16, 6, 16, 0, 8}, {9.5, 4.5, 16.5, 11.5}, {16.5, 4.5, 9.5, 11.5}}},
	{"delete", 1.6, 0.25, [][]float64{{0, 7, 8, 0, 24, 0, 24, 14, 8, 14, 0, 7}, {9, 1, 21, 13}, {21, 1, 9, 13}}},
	{"delete", 4, 0.25, [][]float64{{0, 7, 5, 0, 19, 0, 19, 14, 5, 14, 0, 7}, {6, 2, 3, 7, 6, 12}, {5, 7, 6, 7}, {11, 1.5, 12, 1.5}, {11, 12.5, 12, 12.5}}},
	{"enter", 2, 0.3, [][]float64{{5, 0, 0, 5, 5, 10}, {0, 5, 17, 5, 17, 1}}},
	{"enter", 2, 0.25, [][]float64{{0, 6, 5, 11, 16, 0}}},
	{"enter", 2, 0.3, [][]float64{{10, 0, 15, 5, 10, 10}, {0, 5, 15, 5}, {19, 0, 19, 10}}},
	{"enter", 2, 0.2, [][]float64{{8, 0, 15, 7, 8, 14}, {0, 7, 15, 7}}},
}

var (
	builtInIcons, keyIcons = imprints(builtInDrawings), imprints(keyDrawings)
	// Tesseract does not read these two alone.
	angleBrackets = imprints([]drawing{
		{"<", 2, 0.35, [][]float64{{12, 0, 0, 6, 12, 12}}},
		{">", 2, 0.35, [][]float64{{0, 0, 12, 6, 0, 12}}},
	})
)

// render draws white strokes on black, cropped to the ink.
func (d drawing) render(pen float64) *image.Gray {
	const pixelsPerUnit, origin = 4, 16
	sheet := image.NewGray(image.Rect(0, 0, 128, 128))
	var inked image.Rectangle
	radius := pen * pixelsPerUnit / 2
	for _, s := range d.strokes {
		for i := 2; i < len(s); i += 2 {
			from, to := complex(s[i-2], s[i-1])*pixelsPerUnit, complex(s[i], s[i+1])*pixelsPerUnit
			steps := math.Ceil(math.Hypot(real(to-from), imag(to-from))) + 1
			for step := 0.0; step <= steps; step++ {
				at := from + (to-from)*complex(step/steps, 0) + complex(origin, origin)
				for y := int(imag(at) - radius); y <= int(imag(at)+radius); y++ {
					for x := int(real(at) - radius); x <= int(real(at)+radius); x++ {
						if dx, dy := float64(x)+0.5-real(at), float64(y)+0.5-imag(at); dx*dx+dy*dy <= radius*radius {
							sheet.Pix[y*sheet.Stride+x] = 255
							inked = inked.Union(image.Rect(x, y, x+1, y+1))
						}
					}
				}
			}
		}
	}
	return cropped(sheet, inked)
}
