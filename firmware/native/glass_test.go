package native

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/sim/desk"
	"github.com/robothand/robothand/space"
)

// touch is one contact as the glass felt it.
type touch struct {
	path     []desk.MM
	down, up time.Time
}

func (c touch) lasted() time.Duration { return c.up.Sub(c.down) }

func apart(a, b desk.MM) float64 { return math.Hypot(a.X-b.X, a.Y-b.Y) }

func (b *bench) Feel(c desk.Contact) {
	if c.Phase == desk.Down {
		b.touches = append(b.touches, touch{down: b.epoch.Add(c.Time)})
	}
	last := &b.touches[len(b.touches)-1]
	last.path, last.up = append(last.path, c.At), b.epoch.Add(c.Time)
}

func (b *bench) felt() (touches []touch) {
	b.with(func() { touches = slices.Clone(b.touches) })
	return touches
}

func (b *bench) pose() (pose desk.Pose) {
	b.with(func() { pose = b.gantry.Pose() })
	return pose
}

// onBed is where an arm position truly lies.
func (b *bench) onBed(p space.ArmMM) desk.MM {
	pose, _ := b.planner.Inverse(b.planner.Pressed(p))
	return b.gantry.BedAtJoints(pose)
}

// onScreen is a point at shares of the reference phone's sides, from its middle.
func (b *bench) onScreen(along, across float64) space.ArmMM {
	middle := b.config.Machine.Middle()
	return space.ArmMM{X: middle.X + 151*along, Y: middle.Y + 68*across}
}

func (b *bench) anywhere(random *rand.Rand) space.ArmMM {
	return b.onScreen(random.Float64()-0.5, random.Float64()-0.5)
}

func tapAt(p space.ArmMM) firmware.Stroke { return firmware.Stroke{At: p, Hold: 40 * ms, Presses: 1} }

// checkTap fails unless the glass felt a touch at the point and nowhere else, as the report says.
func (b *bench) checkTap(c touch, at space.ArmMM, report firmware.Report) {
	b.t.Helper()
	// This covers the bench's backlash and scatter, and the slant of a delta's descent.
	placeMM := map[bool]float64{false: 0.15, true: 0.25}[b.planner.sharesMotors || b.config.Machine.Kind == configs.SCARA]
	for _, p := range c.path {
		if off := apart(p, b.onBed(at)); off > placeMM {
			b.t.Fatalf("the touch was %.2f mm off", off)
		}
	}
	if !report.Finished || report.Down.After(c.down) || report.Up.Before(c.up) || c.lasted() < report.Duration-report.Lingers ||
		b.config.Stylus.Sensor && (len(report.Contacts) != 1 || report.Contacts[0] > c.lasted() || report.Contacts[0] < c.lasted()*99/100-2*ms) {
		b.t.Fatalf("got %+v for a touch of %v from %v", report, c.lasted(), c.down)
	}
}

// tap makes a tap that has to land.
func (b *bench) tap(at space.ArmMM) firmware.Report {
	b.t.Helper()
	before := len(b.felt())
	report, err := b.Stroke(b.t.Context(), tapAt(at))
	b.must(err)
	felt := b.felt()[before:]
	if len(felt) != 1 || b.pose().StylusDown {
		b.t.Fatalf("the glass felt %d touches, or feels one still", len(felt))
	}
	b.checkTap(felt[0], at, report)
	return report
}

// onceDown acts a while after the stylus next lands, and the result tells when.
func (b *bench) onceDown(after time.Duration, act func()) (when func() time.Time) {
	acted := make(chan time.Time, 1)
	b.background.Go(func() {
		for b.running.Err() == nil && !b.pose().StylusDown {
			time.Sleep(ms)
		}
		time.Sleep(after)
		b.with(act)
		acted <- time.Now()
	})
	return func() time.Time { return <-acted }
}
