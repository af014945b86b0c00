package calibration

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/space"
)

const (
	// A bar that is lit is brighter than the bezel by leastEdge grey levels, and leastEdgeGain times.
	leastEdge, leastEdgeGain = 12, 1.5
	// An edge is read across edgeReach of the camera's pixels on each side, and
	// the screen's length between two may be off by lengthSlack of them.
	edgeReach, lengthSlack = 4, 3
)

// placePage finds where the page lies on the screen, and makes the model one of the whole screen.
func (s *session) placePage() error {
	screen, size := s.Screen, s.page.Size()
	if screen == (image.Point{}) {
		screen = s.visit.Screen()
	}
	if err := checkSides("screen", screen); err != nil {
		return err
	}
	m := s.model
	unit := space.Distance(space.ScreenPx{}, m.Centre()) / space.Distance(m.ScreenToCamera(space.ScreenPx{}), m.ScreenToCamera(m.Centre()))
	across := func(at func(share float64) space.ScreenPx) float64 {
		var levels []float64
		for share := 0.12; share < 0.88; share += 0.02 {
			levels = append(levels, level(s.pattern.white, m.ScreenToCamera(at(share))))
		}
		return quantile(levels, 0.85) // a notch can take most of an edge
	}
	left, foundLeft := offset(size.X, screen.X, unit, func(x float64) float64 {
		return across(func(share float64) space.ScreenPx { return space.ScreenPx{X: x, Y: share * float64(size.Y)} })
	})
	top, foundTop := offset(size.Y, screen.Y, unit, func(y float64) float64 {
		return across(func(share float64) space.ScreenPx { return space.ScreenPx{X: share * float64(size.X), Y: y} })
	})
	around := func(origin, whole image.Point) *model.Model {
		moved := m.Moved(model.Homography{1, 0, -float64(origin.X), 0, 1, -float64(origin.Y), 0, 0, 1})
		moved.Screen = action.Screen{Width: whole.X, Height: whole.Y}
		return moved
	}
	if !foundLeft || !foundTop {
		advice := "switch the phone and its browser to a light theme, and set the page zoom to 100 %"
		if slack := screen.Sub(size); !around(slack, screen.Add(slack)).InView() {
			advice = "leave room around the phone in the camera's picture, " + advice
		}
		return fmt.Errorf("the camera can't see where the screen of %d × %d ends, behind the browser's bars; %s. If that size is wrong, give the true one with --screen",
			screen.X, screen.Y, advice)
	}
	whole := around(image.Pt(left, top), screen)
	if !whole.InView() {
		return errOutOfView
	}
	s.model, s.page = *whole, s.page.Add(image.Pt(left, top))
	return nil
}

// offset finds how far into the screen the page begins, along one axis.
// brightness is that of a line across the axis, in the page's pixels, with the
// page white; unit is a pixel of the camera in those. One edge alone could be
// the edge of a bar, so it takes two that are the screen's length apart, with
// nothing dark between them.
func offset(pagePx, screenPx int, unit float64, brightness func(at float64) float64) (offset int, found bool) {
	reach, slack := int(math.Ceil(edgeReach*unit)), screenPx-pagePx
	if float64(slack) < -lengthSlack*unit {
		return 0, false
	}
	// Each end is read from outside inwards, so that its edge lies at margin + slack - (what the bars take there).
	margin, slack := 3*reach, max(slack, 0)
	var near, far []float64
	for i := range slack + 2*margin {
		out := float64(slack + margin - i)
		near, far = append(near, brightness(-out)), append(far, brightness(float64(min(pagePx, screenPx))+out))
	}
	isEdge := func(profile []float64, i int) bool {
		return profile[i+reach] >= max(profile[i-reach]+leastEdge, profile[i-reach]*leastEdgeGain)
	}
	var matches []float64
	for top := 0; top <= slack; top++ {
		i, j := margin+slack-top, margin+top
		if !isEdge(near, i) || !isEdge(far, j) {
			continue
		}
		// How far inside its supposed place each edge lies. Light bleeds outwards at both alike.
		a, b := crossing(near[i-reach:i+reach+1])-float64(reach), crossing(far[j-reach:j+reach+1])-float64(reach)
		bezel := min(near[i-reach], far[j-reach])
		lit := min(slices.Min(near[i+reach:]), slices.Min(far[j+reach:])) > bezel+leastEdge/2
		if lit && math.Abs(a+b) <= lengthSlack*unit && math.Abs(a-b) <= 2 {
			matches = append(matches, float64(top)-(a-b)/2)
		}
	}
	if len(matches) == 0 || slices.Max(matches)-slices.Min(matches) > float64(2*reach) {
		return 0, false
	}
	return min(max(int(math.Round(quantile(matches, 0.5))), 0), slack), true
}

// crossing is where a rising profile passes halfway from its first level to its last.
func crossing(profile []float64) float64 {
	half := (profile[0] + profile[len(profile)-1]) / 2
	for i := 1; i < len(profile); i++ {
		if profile[i] > half && profile[i-1] <= half {
			return float64(i) - (profile[i]-half)/(profile[i]-profile[i-1])
		}
	}
	return 0
}

// cornerRadius reads the screen's corners in a picture of it lit.
func cornerRadius(m *model.Model, lit *image.Gray) int {
	w, h := float64(m.Screen.Width), float64(m.Screen.Height)
	const outside = 6
	var radii []float64
	for _, c := range [][4]float64{{0, 0, 1, 1}, {w, 0, -1, 1}, {0, h, 1, -1}, {w, h, -1, -1}} {
		var diagonal []float64
		for in := -float64(outside); in < min(w, h)/16; in++ {
			diagonal = append(diagonal, level(lit, m.ScreenToCamera(space.ScreenPx{X: c[0] + in*c[2], Y: c[1] + in*c[3]})))
		}
		// A corner of radius r begins r(1 - 1/√2) in from each side, along its diagonal.
		radii = append(radii, (crossing(append(diagonal, slices.Max(diagonal)))-outside)/(1-math.Sqrt2/2))
	}
	// Blur rounds even a square corner a little.
	if radius := quantile(radii, 0.5); radius > min(w, h)/60 {
		return int(math.Ceil(radius))
	}
	return 0
}

// level is the brightness between a picture's pixels, and zero outside it.
func level(picture *image.Gray, at space.CameraPx) (sum float64) {
	left, top := math.Floor(at.X), math.Floor(at.Y)
	for _, p := range [...][2]float64{{left, top}, {left + 1, top}, {left, top + 1}, {left + 1, top + 1}} {
		sum += float64(picture.GrayAt(int(p[0]), int(p[1])).Y) * (1 - math.Abs(at.X-p[0])) * (1 - math.Abs(at.Y-p[1]))
	}
	return sum
}
