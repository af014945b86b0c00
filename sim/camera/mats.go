package camera

import (
	"image"
	"image/color"

	"gocv.io/x/gocv"

	"github.com/robothand/robothand/space"
)

var wholePicture = image.Rect(0, 0, WidthPx, HeightPx)

// mats owns OpenCV matrices, which are freed by hand, so that one call frees them all.
type mats []gocv.Mat

func (m *mats) keep(mat gocv.Mat) *gocv.Mat {
	*m = append(*m, mat)
	return &mat
}

func (m *mats) empty() *gocv.Mat { return m.keep(gocv.NewMat()) }

func (m *mats) free() {
	for _, mat := range *m {
		mat.Close()
	}
	*m = nil
}

// must is for calls on matrices that this package has just sized, which cannot fail.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// wrap shares the pixels of a picture, which must outlive the result.
func (m *mats) wrap(picture *image.RGBA) *gocv.Mat {
	return m.keep(must(gocv.NewMatFromBytes(picture.Rect.Dy(), picture.Rect.Dx(), gocv.MatTypeCV8UC4, picture.Pix)))
}

// cellPx is the pitch at which smooth functions of the pixel are sampled.
// Interpolating the lens between samples is wrong by under 0.01 px.
const cellPx = 8

// sampled evaluates a smooth function over a box, with a cell to spare on each side.
func (m *mats) sampled(box image.Rectangle, kind gocv.MatType, value func(px space.CameraPx, out []float32)) *gocv.Mat {
	columns, rows := box.Dx()/cellPx+3, box.Dy()/cellPx+3
	coarse := m.keep(gocv.NewMatWithSize(rows, columns, kind))
	values, channels := must(coarse.DataPtrFloat32()), coarse.Channels()
	for i := range columns * rows {
		value(space.CameraPx{
			X: float64(box.Min.X+i%columns*cellPx) - (cellPx+1)/2.0,
			Y: float64(box.Min.Y+i/columns*cellPx) - (cellPx+1)/2.0,
		}, values[i*channels:][:channels])
	}
	return coarse
}

// enlarged interpolates what sampled gave, to one value for each pixel of the box.
func (m *mats) enlarged(coarse *gocv.Mat, box image.Rectangle) *gocv.Mat {
	fine := m.empty()
	gocv.Resize(*coarse, fine, image.Point{}, cellPx, cellPx, gocv.InterpolationLinear)
	return m.keep(fine.Region(box.Sub(box.Min).Add(image.Pt(cellPx, cellPx))))
}

// lookup maps each pixel of a box to a place in a texture, whose pixel (i, j)
// covers [i, i+1) × [j, j+1).
func (m *mats) lookup(box image.Rectangle, place func(space.CameraPx) space.XY) *gocv.Mat {
	return m.enlarged(m.sampled(box, gocv.MatTypeCV32FC2, func(px space.CameraPx, out []float32) {
		p := place(px)
		out[0], out[1] = float32(p.X-0.5), float32(p.Y-0.5)
	}), box)
}

// shade is a smooth grey picture over a box, from shares of white.
func (m *mats) shade(box image.Rectangle, share func(space.CameraPx) float64) *gocv.Mat {
	levels := m.empty()
	m.sampled(box, gocv.MatTypeCV32FC1, func(px space.CameraPx, out []float32) {
		out[0] = float32(255 * share(px))
	}).ConvertTo(levels, gocv.MatTypeCV8U)
	return m.converted(m.enlarged(levels, box), gocv.ColorGrayToBGR)
}

func (m *mats) converted(src *gocv.Mat, code gocv.ColorConversionCode) *gocv.Mat {
	dst := m.empty()
	gocv.CvtColor(*src, dst, code)
	return dst
}

// warped is a texture as a lookup sees it. The texture's edges run on for ever.
func (m *mats) warped(texture, lookup *gocv.Mat) *gocv.Mat {
	dst := m.empty()
	gocv.Remap(*texture, dst, lookup, m.empty(), gocv.InterpolationLinear, gocv.BorderReplicate, color.RGBA{})
	return dst
}

// dim multiplies a picture by a shade of the same size.
func dim(picture, shade *gocv.Mat) {
	gocv.MultiplyWithParams(*picture, *shade, picture, 1.0/255, -1)
}

// blur softens a picture in place.
func blur(picture *gocv.Mat, sigmaPx float64) {
	gocv.GaussianBlur(*picture, picture, image.Pt(5, 5), sigmaPx, sigmaPx, gocv.BorderReplicate)
}
