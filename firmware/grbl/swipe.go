package grbl

import (
	"fmt"
	"math"
	"time"

	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/space"
)

const (
	// bowMM is how far the tip may leave a swipe's line between two lines of G-code.
	bowMM = 0.08
	// takeOffMM is the run over which a Z stylus rises from a fling. A steeper
	// corner would make the board brake for it.
	takeOffMM = 12
)

// flings reports whether the stylus can lift in motion. Out of laser mode the
// board stops to switch its output.
func (p planner) flings() bool { return p.laser || p.PressesByZ() }

// swipe drags a stylus that has landed.
func (p planner) swipe(sc *script, s firmware.Stroke) error {
	p.ease(sc)
	flings, rest := s.Flings() && p.flings(), dwell(firmware.DragRest)
	takes := s.Hold - sc.contact
	if flings {
		takes = max(takes, p.Lift) // or it would have to lift before it starts
	} else if !s.Flings() {
		takes -= rest.takes
	}
	way, err := p.Swipe(s, takes, flings)
	if err != nil {
		return err
	}
	d := dragger{planner: p, script: sc, way: way, at: way.At(0), starts: sc.takes()}
	sc.to, sc.moving = *s.To, way.Duration()
	sc.contact += way.Passes()
	switch {
	case flings && p.PressesByZ():
		d.takeOff(s)
	case flings:
		end := way.Share(way.Duration())
		d.follow(way.Share(way.Passes()-p.Lift+p.Margin), 0, "")
		d.follow(end, 0, "S0")
		sc.lingers, sc.liftsEarly = 0, true
		sc.to = space.Between(s.At, *s.To, end)
	default:
		d.follow(1, 0, "")
	}
	if !s.Flings() {
		sc.stay(rest)
	}
	return nil
}

// dragger writes the moves of one swipe.
type dragger struct {
	planner
	script *script
	way    kinematics.Trajectory
	starts time.Duration
	// at is the pose that the lines so far end at, and share its place on the way.
	at    kinematics.Joints
	share float64
}

// follow goes on along the way, up to a share. A Z stylus rises evenly by riseMM
// meanwhile, and words go with the first line.
func (d *dragger) follow(to, riseMM float64, words string) {
	from := d.share
	if to <= from {
		return
	}
	chords := d.way.Chords(from, to, bowMM)
	for _, share := range chords {
		tip := d.Forward(d.way.Along(share))
		rise := riseMM * (share - from) / (to - from)
		if d.PressesByZ() && d.Sags() {
			// It sags between the ends of a line, and must not pass its overtravel.
			rise = max(rise, min(bowMM, d.Stylus.OvertravelMM/2))
		}
		tip.HeightMM += rise
		d.feed(d.pose(tip), share, words)
		words = ""
	}
}

// takeOff ramps a Z stylus up so that it leaves the glass at the swipe's end.
func (d *dragger) takeOff(s firmware.Stroke) {
	end := d.way.Share(d.way.Duration())
	if further := 1 + takeOffMM/space.Distance(s.At, *s.To); further > end && d.clears(s, further) {
		end = further
	} else if !d.clears(s, end) {
		end = 1
	}
	d.follow(1-(end-1)*d.Stylus.OvertravelMM/d.Stylus.HoverMM, 0, "")
	d.follow(end, d.Stylus.OvertravelMM+d.Stylus.HoverMM, "")
	d.script.to = space.Between(s.At, *s.To, end)
}

func (d *dragger) clears(s firmware.Stroke, share float64) bool {
	_, err := d.Admit(firmware.Stroke{At: space.Between(s.At, *s.To, share)})
	return err == nil
}

// feed adds a move at the way's cruising speed. The board makes the ramps.
func (d *dragger) feed(to kinematics.Joints, share float64, words string) {
	from, end := d.at, to
	if d.feedsMotors {
		from, end = d.Motors(from), d.Motors(end)
	}
	length := math.Hypot(math.Hypot(end[0]-from[0], end[1]-from[1]), end[2]-from[2])
	perMinute := 60 * length * d.way.TopSpeed() / (share - d.share)
	d.script.steps = append(d.script.steps, step{
		line:  fmt.Sprintf("G53G1%sF%.1f%s", d.axisWords(to), max(perMinute, 1), words),
		slack: d.way.Duration(), due: d.starts + d.way.When(d.share),
	})
	d.at, d.share = to, share
}
