package vision

import (
	"image"
	"math"

	"gocv.io/x/gocv"

	"github.com/robothand/robothand/space"
)

const (
	// A lit screen fills at least leastScreenShare of the picture and leastFill
	// of the box around it, and has its own shape to within shapeSlack.
	leastScreenShare = 0.02
	leastFill        = 0.88
	shapeSlack       = 0.06
	rimPoints        = 300
)

// ProposeScreen looks for a lit screen of this size in pixels. It gives rough
// corners, clockwise from what may be the top left, and points along the edge.
// Where it finds none, the corners are a box in the middle, with no points.
func ProposeScreen(shot Shot, screen image.Point) (corners [4]space.CameraPx, rim []space.CameraPx) {
	w, h := float64(shot.Size.X)/4, float64(shot.Size.Y)/4
	corners = upright([4]space.CameraPx{{X: w, Y: h}, {X: 3 * w, Y: h}, {X: 3 * w, Y: 3 * h}, {X: w, Y: 3 * h}}, screen)
	grey, err := shot.decode(gocv.IMReadGrayScale)
	if err != nil {
		return corners, nil
	}
	defer grey.Close()
	lit := gocv.NewMat()
	defer lit.Close()
	gocv.GaussianBlur(grey, &grey, image.Pt(3, 3), 0, 0, gocv.BorderReplicate)
	largest := leastScreenShare * float64(shot.Size.X*shot.Size.Y)
	// From the bright down: a darker threshold that adds only the blur of the same edge does not replace a find.
	for _, threshold := range []float32{180, 140, 110, 85, 65, 50, 40, 32} {
		gocv.Threshold(grey, &lit, threshold, 255, gocv.ThresholdBinary)
		contours := gocv.FindContours(lit, gocv.RetrievalList, gocv.ChainApproxNone)
		for i := range contours.Size() {
			contour := contours.At(i)
			if area := gocv.ContourArea(contour); area > 1.03*largest {
				if box, ok := screenShaped(contour, area, screen, shot.Size); ok {
					largest, corners, rim = area, box, thinned(contour.ToPoints())
				}
			}
		}
		contours.Close()
	}
	return corners, rim
}

func screenShaped(contour gocv.PointVector, area float64, screen, picture image.Point) (box [4]space.CameraPx, ok bool) {
	for i, p := range gocv.MinAreaRect(contour).Points {
		box[i] = space.CameraPx{X: float64(p.X), Y: float64(p.Y)}
	}
	box = upright(box, screen)
	across, down := space.Distance(box[0], box[1]), space.Distance(box[1], box[2])
	// OpenCV walks clockwise round a hole, such as the device's dark body on a light bed.
	isHole := clockwise(thinned(contour.ToPoints()))
	return box, !isHole && area > leastFill*across*down && gocv.BoundingRect(contour).In(image.Rectangle{Max: picture}.Inset(2)) &&
		math.Abs(math.Log(across/down*float64(screen.Y)/float64(screen.X))) < shapeSlack
}

// upright orders a box's corners clockwise, so that its first side is the screen's top or bottom: the higher in the picture.
func upright(box quad, screen image.Point) quad {
	if !clockwise(box[:]) {
		box[1], box[3] = box[3], box[1]
	}
	if space.Distance(box[0], box[1]) > space.Distance(box[1], box[2]) != (screen.X > screen.Y) {
		box = box.turned()
	}
	if box[0].Y+box[1].Y > box[2].Y+box[3].Y {
		box = box.turned().turned()
	}
	return box
}

func clockwise(points []space.CameraPx) bool {
	area := 0.0
	for i, p := range points {
		next := points[(i+1)%len(points)]
		area += p.X*next.Y - p.Y*next.X
	}
	return area > 0
}

func thinned(points []image.Point) (few []space.CameraPx) {
	for i := 0; i < len(points); i += 1 + len(points)/rimPoints {
		few = append(few, space.CameraPx{X: float64(points[i].X), Y: float64(points[i].Y)})
	}
	return few
}
