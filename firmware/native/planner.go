package native

import (
	"fmt"
	"math"
	"time"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/space"
)

const (
	// servoLag is how long the board may take to finish a pulse of a new width.
	servoLag = 7 * time.Millisecond
	// A path is followed to within a step or so, and more loosely only if the board could not hold it otherwise.
	tightestSteps, loosestSteps = 1.25, 10
	// dragMM is the most travel that may be left when a stylus lands as early as it could: a solenoid in half its stated time.
	dragMM = 0.15
)

// planner turns moves and strokes into what the board runs. It does no I/O.
type planner struct {
	firmware.Mechanics
	// sharesMotors is true where the motors that carry the tip also lift it.
	sharesMotors bool
	// press and lift are the times of any kind of stylus, as the board drives it.
	press, lift time.Duration
}

func newPlanner(machine configs.Machine, stylus configs.Stylus, tuning kinematics.Tuning) planner {
	m := firmware.NewMechanics(machine, stylus, tuning)
	p := planner{Mechanics: m, sharesMotors: machine.Kind == configs.Delta, press: m.Press, lift: m.Lift}
	switch stylus.Kind {
	case configs.Servo:
		p.press, p.lift = p.press+servoLag, p.lift+servoLag
	case configs.ZStylus:
		p.lift = p.rise(machine.Middle()).Duration()
		p.press = p.lift
	}
	return p
}

// exactSteps is linear in the pose.
func (p planner) exactSteps(pose kinematics.Joints) (exact [joints]float64) {
	motors := p.Motors(pose)
	for i, j := range p.Joints {
		exact[i] = motors[i] * stepsPerUnit(j)
	}
	return exact
}

func stepsPerUnit(j kinematics.Joint) float64 {
	if j.Reversed {
		return -j.StepsPerUnit
	}
	return j.StepsPerUnit
}

func (p planner) steps(pose kinematics.Joints) steps { return path{p.exactSteps(pose)}.end() }

// pose keeps a joint within its range where only the rounding to steps has put it outside.
func (p planner) pose(at steps) kinematics.Joints {
	var motors kinematics.Joints
	for i, j := range p.Joints {
		motors[i] = float64(at[i]) / stepsPerUnit(j)
	}
	pose := p.Pose(motors)
	for i, j := range p.Joints {
		if inside := max(j.Least+j.PullOff, min(j.Most-j.PullOff, pose[i])); math.Abs(inside-pose[i])*j.StepsPerUnit <= 1 {
			pose[i] = inside
		}
	}
	return pose
}

func (p planner) place(at steps) space.ArmMM { return p.Forward(p.pose(at)).At }

// motion is a run of pieces from rest to rest.
type motion struct {
	pieces []piece
	ms     int
	end    steps
}

// follow adds the poses of a duration, in about half of the board's queue at most.
func (m *motion) follow(p planner, takes time.Duration, at func(time.Duration) kinematics.Joints) {
	way := make(path, 1+int(wholeMS(takes)))
	for ms := range way {
		way[ms] = p.exactSteps(at(time.Duration(ms) * time.Millisecond))
	}
	for j, from := range m.end {
		way[0][j] = float64(from)
	}
	pieces := way.fit(tightestSteps)
	for tolerance := 2 * tightestSteps; len(pieces) > queuePieces/2 && tolerance <= loosestSteps; tolerance *= 2 {
		pieces = way.fit(tolerance)
	}
	m.pieces, m.ms, m.end = append(m.pieces, pieces...), m.ms+len(way)-1, way.end()
}

func (m *motion) rest(d time.Duration) {
	for left := int(wholeMS(d)); left > 0; left -= longestRestMS {
		m.pieces = append(m.pieces, piece{ms: min(left, longestRestMS)})
	}
	m.ms += int(wholeMS(d))
}

func (m motion) check() error {
	if len(m.pieces) > queuePieces || m.ms > longestTouchMS {
		return fmt.Errorf("%w: the move is too long for the board to hold; make it shorter or quicker", firmware.ErrUnsupported)
	}
	return nil
}

// commands are the job that runs the motion. A touch has its timing as extra.
func (m motion) commands(k kind, id uint64, extra ...any) []command {
	head := jobHead{ID: id}
	for j, at := range m.end {
		head.EndsAt[j] = uint16(at)
	}
	return jobCommands(k, append(pack(head), pack(extra...)...), m.pieces)
}

// approach plans the travel to a point. The stylus may start down `lead` before its end.
func (p planner) approach(from steps, to space.ArmMM) (move motion, lead time.Duration, err error) {
	t, err := p.Approach(p.pose(from), to)
	if err != nil {
		return move, 0, err
	}
	move.end = from
	move.follow(p, t.Duration(), t.At)
	// A servo that has not swung all the way back can land almost at once.
	if p.Stylus.Kind == configs.Solenoid {
		lead = p.Press / 2
	}
	for early := time.Millisecond; lead < p.Press && space.Distance(p.Forward(t.At(t.Duration()-early)).At, to) <= dragMM; early += time.Millisecond {
		lead += time.Millisecond
	}
	return move, min(lead, p.Press, math.MaxUint8*time.Millisecond).Truncate(time.Millisecond), move.check()
}

// pullOff leaves the switches, which lie outside the ranges that other moves keep to.
func (p planner) pullOff(from kinematics.Joints) (motion, error) {
	t, _ := kinematics.Cartesian(p.Spec).Travel(p.Motors(from), p.Motors(p.Home())) // finite poses always have one
	move := motion{end: p.steps(from)}
	move.follow(p, t.Duration(), func(elapsed time.Duration) kinematics.Joints { return p.Pose(t.At(elapsed)) })
	return move, move.check()
}

// report is what a record proves by itself.
func (p planner) report(r record) firmware.Report {
	report := firmware.Report{Sent: r.Fate >= fateStarted, Finished: r.Fate == fateFinished, Timed: p.Stylus.Sensor}
	if on := time.Duration(r.OnMS) * time.Millisecond; p.PressesByZ() {
		report.Duration = max(0, on-p.press)
	} else if on > p.Press {
		report.Duration, report.Lingers = on-p.Press+p.Lift, p.Lift
	}
	for _, ms := range r.ContactMS {
		// The board's clock may run fast.
		if proven := time.Duration(ms) * time.Millisecond; ms > 0 {
			report.Contacts = append(report.Contacts, proven-(proven/(2*driftDivisor)).Truncate(time.Millisecond))
		}
	}
	return report
}
