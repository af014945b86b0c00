package grbl

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/space"
)

const (
	// tick is GRBL's dwell step. It answers a query only between two ticks.
	tick = 50 * time.Millisecond
	// releaseLine zeroes S too, since one damaged bit turns M5 into M4.
	releaseLine = "M5S0"

	// Android takes two taps for a double tap when the gap is within these.
	leastGap = 40 * time.Millisecond
	mostGap  = 300 * time.Millisecond
	// mostHold is half of what can burn a solenoid out.
	mostHold = 15 * time.Second
)

// step is one line of a script, which earns one ok.
type step struct {
	line string
	// takes is how long the board should spend between the last ok and this one.
	takes time.Duration
	// proven is a time that the board certainly spends on it.
	proven time.Duration
	// presses marks the line that sends the stylus down.
	presses bool
	// sampled marks a dwell at whose end the sensor has to be read.
	sampled bool
}

// script is a whole stroke from press to release. It fits the board's 128-byte
// buffer, so the stylus lifts even if the host dies.
type script struct {
	steps    []step
	from, to space.ArmMM
	// contact is the time on the glass of each press.
	contact time.Duration
}

// plan refuses what the stylus can't do, before anything moves.
func (b *Board) plan(s firmware.Stroke) (script, error) {
	sc := script{from: s.At, to: s.At}
	if s.To != nil {
		sc.to = *s.To
	}
	switch {
	case !b.gantry.Reaches(sc.from) || !b.gantry.Reaches(sc.to):
		return sc, firmware.ErrUnreachable
	case s.Presses < 0 || s.Presses > 2 || s.Presses == 2 && s.To != nil:
		return sc, fmt.Errorf("%w: it takes one press, or two in one place", firmware.ErrUnsupported)
	}
	hold := max(s.Hold, b.options.Stylus.HoldMS.Duration())
	if space.Distance(sc.from, sc.to) >= 1/b.options.Machine.StepsPerMM {
		b.planDrag(&sc, hold)
	} else {
		sc.to = sc.from
		b.planHold(&sc, hold)
	}
	if max(hold, sc.contact) > mostHold+2*tick {
		return sc, fmt.Errorf("%w: a contact of more than %v can overheat the stylus; ask for a shorter one", firmware.ErrUnsupported, mostHold)
	}
	if s.Presses == 2 {
		return sc, b.planSecondPress(&sc, s.Gap)
	}
	return sc, nil
}

// planPress sends the stylus down and waits until it has landed. The empty line
// puts an ok after the sensor's first reading, which orders that reading before
// whatever follows.
func (b *Board) planPress(sc *script) {
	const bounce = 10 * time.Millisecond
	stylus := b.options.Stylus
	landing := dwell(stylus.PressMS.Duration() + bounce)
	landing.sampled = true
	sc.contact = landing.takes - stylus.PressMS.Duration()
	sc.steps = append(sc.steps, step{line: fmt.Sprintf("M3S%d", stylus.Power), presses: true}, landing, step{})
}

func (b *Board) planHold(sc *script, hold time.Duration) {
	b.planPress(sc)
	proof := dwell(tick)
	proof.sampled = true
	sc.steps = append(sc.steps, proof)
	sc.contact += proof.takes
	if hold > sc.contact {
		rest := dwell(hold - sc.contact)
		b.planHoldPower(sc)
		sc.steps = append(sc.steps, rest)
		sc.contact += rest.takes
	}
	sc.release(0)
}

func (b *Board) planDrag(sc *script, hold time.Duration) {
	b.planPress(sc)
	b.planHoldPower(sc)
	line, _ := b.gantry.Line(kinematics.Tip{At: sc.from}, kinematics.Tip{At: sc.to}, hold-sc.contact, false)
	speed, takes := line.TopSpeed()*space.Distance(sc.from, sc.to), line.Duration()
	if b.identity.dialect == stock {
		// Stock GRBL measures a feed along the motors; the others, along the glass.
		from, to := b.gantry.Motors(line.At(0)), b.gantry.Motors(line.End())
		speed *= math.Hypot(to[0]-from[0], to[1]-from[1]) / space.Distance(sc.from, sc.to)
	}
	sc.steps = append(sc.steps, step{line: fmt.Sprintf("G53G1%sF%.1f", b.axisWords(sc.to), max(speed*60, 1))})
	sc.contact += takes
	sc.release(takes)
}

func (b *Board) planHoldPower(sc *script) {
	if power := b.options.Stylus.HoldPower; power > 0 {
		sc.steps = append(sc.steps, step{line: fmt.Sprintf("S%d", power)})
	}
}

// planSecondPress keeps the gap in range wherever in its lift the tip leaves the glass.
func (b *Board) planSecondPress(sc *script, gap time.Duration) error {
	press, lift := b.options.Stylus.PressMS.Duration(), b.options.Stylus.LiftMS.Duration()
	longest := (mostGap - press).Truncate(tick)
	off := dwell(max(min(gap-press+lift, longest), leastGap-press+lift, lift+time.Millisecond))
	if off.takes > longest {
		return fmt.Errorf("%w: the stylus is too slow for a double tap; fit a faster one, or correct stylus.press_ms and stylus.lift_ms", firmware.ErrUnsupported)
	}
	off.sampled = true
	sc.steps = append(append(sc.steps, off), sc.steps...)
	return nil
}

// release is said twice, in case one is damaged. The empty line keeps a lost
// newline from spoiling both, and clears an error, which sticks on grblHAL.
func (sc *script) release(afterMotion time.Duration) {
	sc.steps = append(sc.steps, step{line: releaseLine, takes: afterMotion}, step{}, step{line: releaseLine})
}

// dwell lasts the whole ticks that cover d. It asks for a millisecond less, so
// that the board's rounding can't add a tick.
func dwell(d time.Duration) step {
	takes := (d + tick - 1).Truncate(tick)
	seconds := fmt.Sprintf("%.3f", (takes - time.Millisecond).Seconds())
	// The proof allows for a fast clock, and for FluidNC, which rounds down.
	proven := takes - takes/50 - 4*time.Millisecond
	return step{line: "G4P" + strings.TrimPrefix(seconds, "0"), takes: takes, proven: proven}
}

func (sc script) text() string {
	var text strings.Builder
	for _, s := range sc.steps {
		text.WriteString(s.line + "\n")
	}
	return text.String()
}

func (sc script) takes() (total time.Duration) {
	for _, s := range sc.steps {
		total += s.takes
	}
	return total
}
