package kinematics

import "math"

// A path is cut into cells of equal length, and timed in units of one cell.
// Its state is u, the square of its speed, which changes linearly with distance
// under a constant acceleration.

// cell is what one stretch of a path asks of the motors.
type cell struct {
	// turn is each motor's travel over the cell, and bend the change of that from cell to cell.
	turn, bend Joints
}

// knot is a moment from which the acceleration is constant until the next.
type knot struct{ cells, speed, seconds float64 }

type profile struct {
	joints []Joint
	cells  []cell
	// ceiling is the most u at each boundary from which the path can still stop at its end.
	ceiling []float64
}

func newProfile(joints []Joint, motors []Joints) profile {
	n := len(motors) - 1
	p := profile{joints: joints, cells: make([]cell, n), ceiling: make([]float64, n+1)}
	for i := range p.cells {
		for m := range joints {
			c := &p.cells[i]
			c.turn[m] = math.Abs(motors[i+1][m] - motors[i][m])
			for _, at := range [2]int{max(i, 1), min(i+1, n-1)} {
				c.bend[m] = max(c.bend[m], math.Abs(motors[at+1][m]-2*motors[at][m]+motors[at-1][m]))
			}
		}
	}
	for i := n - 1; i > 0; i-- {
		p.ceiling[i] = min(p.top(i-1), p.top(i), p.faster(i, p.ceiling[i+1]))
	}
	return p
}

// top is the most u that a cell allows.
func (p profile) top(i int) float64 {
	u, c := math.Inf(1), p.cells[i]
	for m, j := range p.joints {
		speed := j.Speed / (c.turn[m] + c.bend[m]/2)
		u = min(u, speed*speed, j.Accel/c.bend[m])
	}
	return u
}

// faster is the most u at one end of a cell, given u at the other.
func (p profile) faster(i int, u float64) float64 {
	most, c := math.Inf(1), p.cells[i]
	for m, j := range p.joints {
		most = min(most, (j.Accel+c.turn[m]*u/2)/(c.turn[m]/2+c.bend[m]))
	}
	return most
}

// slower is the least u at one end of a cell, given u at the other. Below zero,
// the path stops within the cell.
func (p profile) slower(i int, u float64) float64 {
	least, c := math.Inf(-1), p.cells[i]
	for m, j := range p.joints {
		if c.turn[m] > 0 {
			least = max(least, u-2*(j.Accel-c.bend[m]*u)/c.turn[m])
		}
	}
	return least
}

// run goes as fast as the motors and the cruising speed allow up to the
// boundary goal, and then brakes as hard as they allow. passes is the time at the goal.
func (p profile) run(cruise float64, goal int) (knots []knot, passes float64) {
	knots = make([]knot, 1, 2*len(p.cells)+1)
	add := func(cells, u float64) {
		if last, speed := knots[len(knots)-1], math.Sqrt(u); cells > last.cells {
			knots = append(knots, knot{cells, speed, last.seconds + 2*(cells-last.cells)/(last.speed+speed)})
		}
	}
	u := 0.0
	for i := range goal {
		at, most := float64(i), p.faster(i, u)
		next := min(most, p.ceiling[i+1], cruise*cruise)
		// A ramp that needs only part of the cell takes only that part.
		if next > u {
			add(at+(next-u)/(most-u), next)
		} else if next < u {
			add(at+1-(u-next)/(p.faster(i, next)-next), u)
		}
		add(at+1, next)
		u = next
	}
	passes = knots[len(knots)-1].seconds
	for i := goal; i < len(p.cells) && u > 0; i++ {
		next := min(p.slower(i, u), p.ceiling[i+1])
		add(float64(i)+min(1, u/(u-min(next, 0))), max(next, 0))
		u = next
	}
	return knots, passes
}

// paced is run at the cruising speed that passes the goal after the given
// time, or as little later as the motors allow.
func (p profile) paced(seconds float64, goal int) (knots []knot, passes float64) {
	if knots, passes = p.run(math.Inf(1), goal); passes >= seconds {
		return knots, passes
	}
	slow, fast := float64(goal)/seconds, 0.0
	for _, k := range knots {
		fast = max(fast, k.speed)
	}
	for range 40 {
		try := math.Sqrt(slow * fast)
		if _, passes = p.run(try, goal); passes < seconds {
			fast = try
		} else {
			slow = try
		}
	}
	return p.run(slow, goal)
}
