package read

import (
	"image"
	"math"
	"slices"
)

// toggle is a switch: a track with a round knob at one end.
type toggle struct {
	box image.Rectangle
	on  bool
}

// asToggle judges an outline by its knob, which is at the right when the switch
// is on. Colour says nothing, since every theme has its own.
func asToggle(grey *image.Gray, box image.Rectangle) (toggle, bool) {
	if w, h := box.Dx(), box.Dy(); h < 30 || h > 90 || 10*w < 14*h || 10*w > 23*h {
		return toggle{}, false
	}
	left, right := knobContrast(grey, box, box.Min.X, 1), knobContrast(grey, box, box.Max.X, -1)
	return toggle{box, right > left}, max(left, right) >= 8 && 2*max(left, right) > 3*min(left, right)
}

// knobContrast is how clearly a plain disc shows at one end of a box, with a
// plain track from there to the other end. inward is 1 from the left, -1 from the right.
func knobContrast(grey *image.Gray, box image.Rectangle, end, inward int) (best int) {
	h, mid := box.Dy(), middle(box)
	for reach := h/2 - 6; reach <= h/2+4; reach += 2 {
		for y := mid.Y - 4; y <= mid.Y+2; y += 2 { // a shadow falls below
			for radius := h / 4; radius <= reach+1; radius++ {
				centre := image.Pt(end+inward*reach, y)
				contrast := discContrast(grey, centre, radius, inward)
				if contrast <= best {
					continue
				}
				from, to := centre.X+inward*(radius+6), end+inward*(box.Dx()-h/3)
				darkest, lightest := levelRange(grey, image.Rect(from, y-h/8, to, y+h/8))
				if inward*(to-from) >= 4 && lightest-darkest <= 14+contrast/3 {
					best = contrast
				}
			}
		}
	}
	return best
}

// compass holds twelve directions, the first along +X.
var compass = func() (directions [12][2]float64) {
	for i := range directions {
		directions[i][1], directions[i][0] = math.Sincos(float64(i) * math.Pi / 6)
	}
	return directions
}()

// discContrast is the weakest step across the part of a circle that faces the
// track, or zero when the inside of the circle is not of one colour.
func discContrast(grey *image.Gray, centre image.Point, radius, inward int) int {
	at := func(direction, distance int) int {
		d := compass[direction]
		return level(grey, centre.X+inward*int(math.Round(d[0]*float64(distance))), centre.Y+int(math.Round(d[1]*float64(distance))))
	}
	weakest := 255
	for _, direction := range [...]int{0, 1, 2, 10, 11} {
		weakest = min(weakest, abs(at(direction, radius-2)-at(direction, radius+2)))
	}
	if weakest < 8 {
		return 0
	}
	var inside [2 * len(compass)]int
	for direction := range compass {
		inside[2*direction], inside[2*direction+1] = at(direction, radius-4), at(direction, 2*radius/3-1)
	}
	if slices.Max(inside[:])-slices.Min(inside[:]) > 10+weakest/3 {
		return 0
	}
	return weakest
}
