package read

import (
	"image"
	"runtime"

	"gocv.io/x/gocv"
)

// Every grey image in this package starts at (0, 0), has no padding and is not
// empty. That keeps OpenCV's assertions, which abort the process, out of reach.

// withMat lends src to OpenCV, with an empty Mat for the result.
func withMat(src *image.Gray, use func(in gocv.Mat, out *gocv.Mat)) {
	in, _ := gocv.NewMatFromBytes(src.Rect.Dy(), src.Rect.Dx(), gocv.MatTypeCV8UC1, src.Pix) // fails only on no bytes
	defer runtime.KeepAlive(src)
	defer in.Close()
	out := gocv.NewMat()
	defer out.Close()
	use(in, &out)
}

func fromMat(m gocv.Mat) *image.Gray {
	return &image.Gray{Pix: m.ToBytes(), Stride: m.Cols(), Rect: image.Rect(0, 0, m.Cols(), m.Rows())}
}

func filtered(src *image.Gray, filter func(in gocv.Mat, out *gocv.Mat)) (result *image.Gray) {
	withMat(src, func(in gocv.Mat, out *gocv.Mat) {
		filter(in, out)
		result = fromMat(*out)
	})
	return result
}

func resized(src *image.Gray, size image.Point) *image.Gray {
	size = image.Pt(max(size.X, 1), max(size.Y, 1))
	method := gocv.InterpolationLinear
	switch {
	case size.Y > src.Rect.Dy():
		method = gocv.InterpolationCubic
	case 2*size.Y <= src.Rect.Dy():
		method = gocv.InterpolationArea
	}
	return filtered(src, func(in gocv.Mat, out *gocv.Mat) { gocv.Resize(in, out, size, 0, 0, method) })
}

func blurred(src *image.Gray, sigma float64) *image.Gray {
	return filtered(src, func(in gocv.Mat, out *gocv.Mat) {
		gocv.GaussianBlur(in, out, image.Point{}, sigma, sigma, gocv.BorderReplicate)
	})
}

func morphed(src *image.Gray, op gocv.MorphType, width, height int) *image.Gray {
	kernel := gocv.GetStructuringElement(gocv.MorphRect, image.Pt(width, height))
	defer kernel.Close()
	return filtered(src, func(in gocv.Mat, out *gocv.Mat) { gocv.MorphologyEx(in, out, op, kernel) })
}

// turned rotates src clockwise.
func turned(src *image.Gray, quarterTurns int) *image.Gray {
	if quarterTurns&3 == 0 {
		return src
	}
	flag := [...]gocv.RotateFlag{1: gocv.Rotate90Clockwise, 2: gocv.Rotate180Clockwise, 3: gocv.Rotate90CounterClockwise}[quarterTurns&3]
	return filtered(src, func(in gocv.Mat, out *gocv.Mat) { gocv.Rotate(in, out, flag) })
}

// region is a connected set of pixels.
type region struct {
	box  image.Rectangle
	area int
}

// maxRegions bounds the work on a picture of noise. A dense screen has 3,000.
const maxRegions = 12_000

// regions lists the connected sets of non-zero pixels, from the top down.
func regions(mask *image.Gray, connectivity int) (found []region) {
	stats, centroids := gocv.NewMat(), gocv.NewMat()
	defer stats.Close()
	defer centroids.Close()
	withMat(mask, func(in gocv.Mat, labels *gocv.Mat) {
		count := gocv.ConnectedComponentsWithStatsWithParams(in, labels, &stats, &centroids, connectivity, gocv.MatTypeCV32S, gocv.CCL_DEFAULT)
		for i := 1; i < count && len(found) < maxRegions; i++ {
			at := func(column int) int { return int(stats.GetIntAt(i, column)) }
			if area := at(4); area >= 4 {
				corner := image.Pt(at(0), at(1))
				found = append(found, region{image.Rectangle{corner, corner.Add(image.Pt(at(2), at(3)))}, area})
			}
		}
	})
	return found
}

// level is the pixel at (x, y), or the nearest one to it.
func level(g *image.Gray, x, y int) int {
	return int(g.Pix[min(max(y, 0), g.Rect.Max.Y-1)*g.Stride+min(max(x, 0), g.Rect.Max.X-1)])
}

// cropped copies a box that is not empty, repeating the border where it sticks out.
func cropped(g *image.Gray, box image.Rectangle) *image.Gray {
	crop := image.NewGray(image.Rectangle{Max: box.Size()})
	for y := range box.Dy() {
		for x := range box.Dx() {
			crop.Pix[y*crop.Stride+x] = uint8(level(g, box.Min.X+x, box.Min.Y+y))
		}
	}
	return crop
}

// span is the pixels of row y that lie in a box, which is within the image.
func span(g *image.Gray, box image.Rectangle, y int) []uint8 {
	return g.Pix[y*g.Stride+box.Min.X : y*g.Stride+box.Max.X]
}

// levelRange is the darkest and the lightest pixel in a box.
func levelRange(g *image.Gray, box image.Rectangle) (darkest, lightest int) {
	box, darkest = box.Intersect(g.Rect), 255
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for _, v := range span(g, box, y) {
			darkest, lightest = min(darkest, int(v)), max(lightest, int(v))
		}
	}
	return darkest, lightest
}
