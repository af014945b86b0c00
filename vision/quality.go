package vision

import (
	"image"
	"math"
	"slices"

	"gocv.io/x/gocv"

	"github.com/robothand/robothand/space"
)

const (
	// blownLevel is where a sensor has no more to give.
	blownLevel = 253
	// An edge is a rise of edgeRise levels within edgeReach pixels on each side. leastSharpEdges are enough to judge focus by.
	edgeRise, edgeReach = 50, 8
	leastSharpEdges     = 60
	// A phone or a tablet is this many times longer than wide, and fills this share of the picture.
	leastOblong, mostOblong = 1.25, 2.5
	leastPhoneShare         = 0.04
)

// Quality is how well a shot shows a part of the picture.
type Quality struct {
	// Darkest and Brightest are grey levels, leaving out the outermost hundredth.
	Darkest, Brightest int
	// Blown is the share that is pure white.
	Blown float64
	// BlurPx is the σ of its sharpest edges, or zero when it has too few.
	BlurPx float64
}

// Corners are those of the whole picture, clockwise from the top left.
func (s Shot) Corners() [4]space.CameraPx {
	w, h := float64(s.Size.X), float64(s.Size.Y)
	return [4]space.CameraPx{{}, {X: w}, {X: w, Y: h}, {Y: h}}
}

// Quality measures the part of the shot within four corners.
func (s Shot) Quality(corners [4]space.CameraPx) (Quality, error) {
	const samples = 250
	grey, err := s.Grey(FullSize)
	if err != nil {
		return Quality{}, err
	}
	var levels []uint8
	var blurs []float64
	for i := range samples * samples {
		at := quad(corners).at(markerCells*(float64(i%samples)+0.5)/samples, markerCells*(float64(i/samples)+0.5)/samples)
		p := image.Pt(int(at.X), int(at.Y))
		if !p.In(grey.Rect.Inset(edgeReach)) {
			continue
		}
		offset := grey.PixOffset(p.X, p.Y)
		levels = append(levels, grey.Pix[offset])
		for _, stride := range [...]int{1, grey.Stride} {
			if blur, ok := blurAcross(grey.Pix, offset, stride); ok {
				blurs = append(blurs, blur)
			}
		}
	}
	if len(levels) == 0 {
		return Quality{}, nil
	}
	slices.Sort(levels)
	unblown, _ := slices.BinarySearch(levels, blownLevel)
	q := Quality{Darkest: int(levels[len(levels)/100]), Brightest: int(levels[len(levels)*99/100]), Blown: 1 - float64(unblown)/float64(len(levels))}
	if slices.Sort(blurs); len(blurs) >= leastSharpEdges {
		q.BlurPx = blurs[len(blurs)/4]
	}
	return q, nil
}

// blurAcross takes the pixels about one for a blurred step, whose steepest slope is its rise over σ√2π.
func blurAcross(pix []byte, middle, stride int) (sigma float64, isEdge bool) {
	low, high, steepest := 255, 0, 0
	for i := -edgeReach + 1; i < edgeReach; i++ {
		at := middle + i*stride
		slope := int(pix[at+stride]) - int(pix[at-stride])
		low, high, steepest = min(low, int(pix[at])), max(high, int(pix[at])), max(steepest, slope, -slope)
	}
	return 2 * float64(high-low) / float64(steepest) / math.Sqrt(2*math.Pi), high-low >= edgeRise
}

// FindPhone looks for the largest thing of a phone's shape, lit or dark, that
// is wholly in the picture. Its corners are rough, clockwise, and begin with a short side.
func FindPhone(shot Shot) (corners [4]space.CameraPx, found bool) {
	grey, err := shot.decode(gocv.IMReadReducedGrayscale2)
	if err != nil {
		return corners, false
	}
	defer grey.Close()
	lit := gocv.NewMat()
	defer lit.Close()
	picture := image.Rect(0, 0, grey.Cols(), grey.Rows())
	largest := leastPhoneShare * float64(picture.Dx()*picture.Dy())
	for _, threshold := range []float32{35, 50, 70, 100, 140, 180} {
		gocv.Threshold(grey, &lit, threshold, 255, gocv.ThresholdBinary)
		contours := gocv.FindContours(lit, gocv.RetrievalList, gocv.ChainApproxSimple)
		for i := range contours.Size() {
			contour := contours.At(i)
			if bounds := gocv.BoundingRect(contour); float64(bounds.Dx()*bounds.Dy()) < largest || !bounds.In(picture.Inset(2)) {
				continue
			}
			area := hullArea(contour)
			var box quad
			for corner, p := range gocv.MinAreaRect(contour).Points {
				box[corner] = doubled(space.XY{X: float64(p.X), Y: float64(p.Y)})
			}
			box = upright(box, image.Pt(1, 2))
			across, down := space.Distance(box[0], box[1]), space.Distance(box[1], box[2])
			if area > 1.03*largest && 4*area > leastFill*across*down && down > leastOblong*across && down < mostOblong*across {
				largest, corners, found = area, box, true
			}
		}
		contours.Close()
	}
	return corners, found
}

// hullArea counts a dark rim whole, though glare or the arm has cut it.
func hullArea(contour gocv.PointVector) float64 {
	points := gocv.NewMat()
	defer points.Close()
	gocv.ConvexHull(contour, &points, false, true)
	hull := gocv.NewPointVectorFromMat(points)
	defer hull.Close()
	return gocv.ContourArea(hull)
}

// GlanceOf is a glance at a shot that the caller has kept.
func (e *Eye) GlanceOf(shot Shot) (Glance, error) { return e.GlanceAt(shot) }
