package vision

import (
	"image"
	"math"
	"runtime"

	"gocv.io/x/gocv"

	"github.com/robothand/robothand/space"
)

// MarkerBits is the marker on the head, with true for white: number 0 of
// ArUco's 4 × 4 dictionaries. A black border one cell wide surrounds it, and white paper that.
var MarkerBits = [4][4]bool{
	{true, false, true, true},
	{false, true, false, true},
	{false, false, true, true},
	{false, false, true, false},
}

const (
	markerCells = 6
	// leastMarkerPx is the shortest side, in a glance, on which the cells can be read.
	leastMarkerPx = 18
	// markerContrast must separate its darkest white cell from its lightest black one.
	markerContrast = 25
	// searchMM is how far from its expected place the marker is looked for first.
	searchMM = 16
)

// FindMarker looks for the head's marker anywhere in a shot, and gives its middle.
func FindMarker(shot Shot) (space.CameraPx, bool) {
	g, err := glanceAt(shot)
	if err != nil {
		return space.CameraPx{}, false
	}
	return g.Marker()
}

// Marker looks for the head's marker anywhere in the picture.
func (g Glance) Marker() (space.CameraPx, bool) { return g.markerIn(g.grey.Rect) }

// MarkerNear looks for the marker, first where it appears for a tip at this place.
func (e *Eye) MarkerNear(g Glance, tip space.ArmMM) (space.CameraPx, bool) {
	at := halved(e.model.MarkerOver(tip))
	edge := halved(e.model.MarkerOver(space.ArmMM{X: tip.X + searchMM, Y: tip.Y}))
	reach := int(math.Hypot(edge.X-at.X, edge.Y-at.Y))
	if seen, ok := g.markerIn(image.Rect(-reach, -reach, reach, reach).Add(image.Pt(int(at.X), int(at.Y)))); ok {
		return seen, true
	}
	return g.Marker()
}

func (g Glance) markerIn(box image.Rectangle) (space.CameraPx, bool) {
	if box = box.Intersect(g.grey.Rect); box.Dx() < leastMarkerPx || box.Dy() < leastMarkerPx {
		return space.CameraPx{}, false
	}
	whole, err := gocv.NewMatFromBytes(g.grey.Rect.Dy(), g.grey.Rect.Dx(), gocv.MatTypeCV8U, g.grey.Pix)
	if err != nil {
		return space.CameraPx{}, false
	}
	defer runtime.KeepAlive(g.grey)
	defer whole.Close()
	part, dark := whole.Region(box), gocv.NewMat()
	defer part.Close()
	defer dark.Close()
	gocv.AdaptiveThreshold(part, &dark, 255, gocv.AdaptiveThresholdMean, gocv.ThresholdBinaryInv, 31, 12)
	contours := gocv.FindContours(dark, gocv.RetrievalList, gocv.ChainApproxSimple)
	defer contours.Close()
	for i := range contours.Size() {
		contour := contours.At(i)
		if gocv.ContourArea(contour) < leastMarkerPx*leastMarkerPx {
			continue
		}
		polygon := gocv.ApproxPolyDP(contour, 0.04*gocv.ArcLength(contour, true), true)
		points := polygon.ToPoints()
		polygon.Close()
		if len(points) != 4 {
			continue
		}
		var q quad
		for corner, p := range points {
			q[corner] = doubled(space.XY{X: float64(p.X + box.Min.X), Y: float64(p.Y + box.Min.Y)})
		}
		if g.showsMarker(q) {
			return g.middle(q), true
		}
	}
	return space.CameraPx{}, false
}

// quad is four corners, in order round a square that may be seen askew.
type quad [4]space.CameraPx

// at is a place in the quad, measured in the marker's cells from its first corner.
func (q quad) at(x, y float64) space.CameraPx {
	return space.Between(space.Between(q[0], q[1], x/markerCells), space.Between(q[3], q[2], x/markerCells), y/markerCells)
}

func (q quad) turned() quad { return quad{q[1], q[2], q[3], q[0]} }

// showsMarker tries the quad each way up, and mirrored, as some cameras deliver it.
func (g Glance) showsMarker(q quad) bool {
	for way := range 8 {
		if q = q.turned(); way == 4 {
			q[1], q[3] = q[3], q[1]
		}
		whitest, blackest := math.Inf(-1), math.Inf(1) // of the black cells, and of the white
		for cell := range markerCells * markerCells {
			x, y := cell%markerCells, cell/markerCells
			level := g.level(q.at(float64(x)+0.5, float64(y)+0.5))
			if x > 0 && x <= 4 && y > 0 && y <= 4 && MarkerBits[y-1][x-1] {
				blackest = min(blackest, level)
			} else {
				whitest = max(whitest, level)
			}
		}
		if blackest-whitest >= markerContrast {
			return true
		}
	}
	return false
}

// middle refines the quad's middle to a fraction of a pixel, from where each side turns from ink to paper.
func (g Glance) middle(q quad) space.CameraPx {
	const along, across = 9, 11
	middle := q.at(markerCells/2, markerCells/2)
	refined := middle
	for range 4 {
		q = q.turned()
		var profile [across]float64
		for i := range along * across {
			profile[i%across] += g.level(q.at(1+float64(i/across)/2, float64(i%across)/(across-1)-0.5))
		}
		// The share of the profile that is paper says how far in the side lies.
		in := -0.5 - 0.5/(across-1)
		for _, level := range profile {
			in += min(max((level-profile[across-1])/(profile[0]-profile[across-1]+1e-9), 0), 1) / (across - 1)
		}
		shifted := q.at(markerCells/2, markerCells/2+in/2)
		refined.X, refined.Y = refined.X+shifted.X-middle.X, refined.Y+shifted.Y-middle.Y
	}
	return refined
}
