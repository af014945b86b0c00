package model

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/robothand/robothand/space"
)

const (
	mostBendDegree = 4
	// A bend is kept only if it cuts the error on left-out touches to this share.
	bendGain = 0.7
	// bendReach is how far a bend is carried on, in multiples of the touched area.
	bendReach = 1.4
)

// Touch is where the arm pressed, coming from where, and where the phone felt it.
type Touch struct {
	Screen space.ScreenPx
	Arm    space.ArmMM
	// From may be left zero in every touch, and no backlash is then fitted.
	From space.ArmMM
}

// Bend is how far a machine's millimetres stray from a straight grid, as a
// delta's or a SCARA's do when its links are not quite as drawn. It is a
// function of the place on the bed, so it still holds when the phone has moved.
type Bend struct {
	// About and Half are the middle and the half size of the touched area, which scale x and y to ±1.
	About  space.ArmMM `json:"about"`
	Half   space.ArmMM `json:"half"`
	Degree int         `json:"degree"`
	// X and Y are in mm, as multiples of 1, x, y, x², xy, y², x³ and so on.
	X []float64 `json:"x"`
	Y []float64 `json:"y"`
}

func (b *Bend) terms(p space.ArmMM) (terms []float64) {
	x := min(max((p.X-b.About.X)/b.Half.X, -bendReach), bendReach)
	y := min(max((p.Y-b.About.Y)/b.Half.Y, -bendReach), bendReach)
	for degree := range b.Degree + 1 {
		for ofY := range degree + 1 {
			terms = append(terms, math.Pow(x, float64(degree-ofY))*math.Pow(y, float64(ofY)))
		}
	}
	return terms
}

func (b *Bend) sound() bool {
	n := (b.Degree + 1) * (b.Degree + 2) / 2
	return b.Degree >= 1 && b.Degree <= mostBendDegree && len(b.X) == n && len(b.Y) == n && b.Half.X > 0 && b.Half.Y > 0
}

// Aim is the place to send the head to, from where it stands, to touch a point of the screen.
func (m *Model) Aim(from space.ArmMM, to space.ScreenPx) space.ArmMM {
	aim := m.ScreenToArm(to)
	if bend := m.Arm.Bend; bend != nil {
		for i, term := range bend.terms(aim) {
			aim.X, aim.Y = aim.X+bend.X[i]*term, aim.Y+bend.Y[i]*term
		}
	}
	lag := m.lag(from, aim)
	return space.ArmMM{X: aim.X + lag.X, Y: aim.Y + lag.Y}
}

// lag is how far the head stops short of its motors after a move.
func (m *Model) lag(from, to space.ArmMM) space.ArmMM {
	return space.ArmMM{X: math.Copysign(m.Arm.BacklashMM.X/2, to.X-from.X), Y: math.Copysign(m.Arm.BacklashMM.Y/2, to.Y-from.Y)}
}

// FitArm fits IdealToArm, the backlash and any bend, after FitCamera. Three
// touches are enough. Screen and bed are parallel planes, so the map between
// them is affine. A bend is fitted only where it predicts better, which keeps
// the scatter of single taps from warping the edges.
func (m *Model) FitArm(touches []Touch) error {
	m.Arm.BacklashMM, m.Arm.Bend = space.ArmMM{}, nil
	if err := m.fitAffine(touches); err != nil {
		return err
	}
	best := residual{leftOutMM: math.Inf(1)}
	for degree := 1; degree <= mostBendDegree; degree++ {
		if r, ok := m.fitResidual(touches, degree); ok && r.leftOutMM < bendGain*best.leftOutMM {
			best = r
		}
	}
	if best.bend == nil {
		return nil
	}
	m.Arm.BacklashMM, m.Accuracy.FitMM = best.backlashMM, best.leftOutMM
	if best.bend.Degree > 1 {
		m.Arm.Bend = best.bend
		return nil
	}
	return m.fitAffine(touches)
}

func (m *Model) fitAffine(touches []Touch) error {
	var screen, arm []space.XY
	for _, t := range touches {
		lag := m.lag(t.From, t.Arm)
		screen, arm = append(screen, space.XY(t.Screen)), append(arm, space.XY{X: t.Arm.X - lag.X, Y: t.Arm.Y - lag.Y})
	}
	screenToArm, err := fitPlane(screen, arm, affine)
	if err != nil {
		return err
	}
	idealToScreen, err := m.ScreenToIdeal.inverse()
	if err != nil {
		return err
	}
	m.IdealToArm = idealToScreen.then(screenToArm)
	return nil
}

// residual explains what the affine map leaves over.
type residual struct {
	bend       *Bend
	backlashMM space.ArmMM
	// leftOutMM is the RMS error on each touch, of a fit to all the others.
	leftOutMM float64
}

func (m *Model) fitResidual(touches []Touch, degree int) (r residual, ok bool) {
	least, most := touches[0].Arm, touches[0].Arm
	for _, t := range touches {
		least = space.ArmMM{X: min(least.X, t.Arm.X), Y: min(least.Y, t.Arm.Y)}
		most = space.ArmMM{X: max(most.X, t.Arm.X), Y: max(most.Y, t.Arm.Y)}
	}
	r.bend = &Bend{About: space.Between(least, most, 0.5), Half: space.ArmMM{X: (most.X - least.X) / 2, Y: (most.Y - least.Y) / 2}, Degree: degree}
	n := len(r.bend.terms(least))
	if len(touches) < 2*n+2 {
		return r, false
	}
	solve := func(axis func(space.ArmMM) float64) ([]float64, float64) {
		rows, misses := mat.NewDense(len(touches), n+1, nil), mat.NewVecDense(len(touches), nil)
		for i, t := range touches {
			straight := m.ScreenToArm(t.Screen)
			rows.SetRow(i, append(r.bend.terms(straight), math.Copysign(0.5, axis(t.Arm)-axis(t.From))))
			misses.SetVec(i, axis(t.Arm)-axis(straight))
		}
		x, leftOut := regress(rows, misses)
		r.leftOutMM = math.Hypot(r.leftOutMM, leftOut)
		return x[:n], max(x[n], 0)
	}
	r.bend.X, r.backlashMM.X = solve(func(p space.ArmMM) float64 { return p.X })
	r.bend.Y, r.backlashMM.Y = solve(func(p space.ArmMM) float64 { return p.Y })
	return r, true
}

// regress is linear least squares with its leave-one-out RMS error. Every
// unknown after the three affine ones is drawn weakly to zero, so that one
// which the rows do not fix stays there.
func regress(rows *mat.Dense, want *mat.VecDense) (solution []float64, leftOut float64) {
	const pull = 0.005
	n, unknowns := rows.Dims()
	var normal, gain mat.Dense
	normal.Mul(rows.T(), rows)
	for i := 3; i < unknowns; i++ {
		normal.Set(i, i, normal.At(i, i)+pull)
	}
	x := mat.NewVecDense(unknowns, nil)
	if gain.Solve(&normal, rows.T()) != nil {
		return x.RawVector().Data, math.Inf(1)
	}
	x.MulVec(&gain, want)
	for i := range n {
		leverage := mat.Dot(rows.RowView(i), gain.ColView(i))
		leftOut = math.Hypot(leftOut, (want.AtVec(i)-mat.Dot(rows.RowView(i), x))/(1-leverage))
	}
	return x.RawVector().Data, leftOut / math.Sqrt(float64(n))
}

// Miss is the step from where a touch was felt to where the model expects it.
func (m *Model) Miss(t Touch) space.ArmMM {
	aim := m.Aim(t.From, t.Screen)
	return space.ArmMM{X: t.Arm.X - aim.X, Y: t.Arm.Y - aim.Y}
}

// Score sets Accuracy from touches that were not fitted.
func (m *Model) Score(heldOut []Touch) {
	m.Accuracy.HeldOut, m.Accuracy.MeanMM, m.Accuracy.WorstMM = len(heldOut), 0, 0
	for _, t := range heldOut {
		miss := space.Distance(m.Miss(t), space.ArmMM{})
		m.Accuracy.MeanMM += miss / float64(len(heldOut))
		m.Accuracy.WorstMM = math.Max(m.Accuracy.WorstMM, miss)
	}
}
