package firmware_test

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/firmware/grbl"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/sim/desk"
	"github.com/robothand/robothand/sim/phone"
	"github.com/robothand/robothand/sim/robot"
	"github.com/robothand/robothand/space"
)

const imageVariable = "ROBOTHAND_GRBL_IMAGE"

// The tests wait on real time, so many more of them run at once than there are cores.
func TestMain(m *testing.M) {
	if err := flag.Set("test.parallel", "48"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// emulators bounds how many run at once, as each needs a share of a core.
var emulators = make(chan struct{}, 2)

// kind is a driver with a board for it to drive. A new driver joins
// everyKind and drivers, from an init function in its own file.
type kind struct {
	name  string
	robot robot.Options
	drive func(configs.Config) firmware.Board
	// image is true for real firmware under the emulator.
	image bool
	// timesItself is true when the proof of a tap needs nothing of the host's timing.
	timesItself bool
	// laser is true for GRBL in laser mode.
	laser bool
}

func driveGRBL(c configs.Config) firmware.Board {
	return grbl.New(grbl.Options{Board: c.Board, Machine: c.Machine, Stylus: c.Stylus})
}

var (
	model     = kind{name: "grbl", drive: driveGRBL, timesItself: true}
	image     = kind{name: "image", drive: driveGRBL, timesItself: true, image: true}
	coreXY    = kind{name: "corexy", drive: driveGRBL, timesItself: true, robot: robot.Options{Machine: configs.CoreXY}}
	hal       = kind{name: "grblhal", drive: driveGRBL, robot: robot.Options{Dialect: "grblhal"}}
	fluid     = kind{name: "fluidnc", drive: driveGRBL, robot: robot.Options{Dialect: "fluidnc"}}
	laser     = kind{name: "laser", drive: driveGRBL, timesItself: true, laser: true}
	stockGRBL = []kind{model, image}
	everyGRBL = []kind{model, image, coreXY, hal, fluid}
	everyKind = slices.Clone(everyGRBL)
	// drivers are tried with each machine and stylus.
	drivers = []kind{model, laser}
)

// on is the same driver and board with other mechanics.
func (k kind) on(machine, stylus string) kind {
	k.name, k.robot.Machine, k.robot.Stylus = k.name+"/"+machine+"/"+stylus, machine, stylus
	return k
}

// fitted is each of the drivers with each of the machines and styluses.
func fitted(machines, styluses []string) (kinds []kind) {
	for _, k := range drivers {
		for _, machine := range machines {
			for _, stylus := range styluses {
				if !k.laser || stylus != configs.ZStylus {
					kinds = append(kinds, k.on(machine, stylus))
				}
			}
		}
	}
	return kinds
}

func onEach(t *testing.T, kinds []kind, test func(*testing.T, kind)) {
	t.Parallel()
	for _, k := range kinds {
		t.Run(k.name, func(t *testing.T) {
			t.Parallel()
			test(t, k)
		})
	}
}

// touch is one contact as the glass felt it.
type touch struct {
	path     []desk.MM
	down, up time.Duration
}

func (c touch) lasted() time.Duration { return c.up - c.down }

// strayMM is the furthest that the tip went from a point.
func (c touch) strayMM(from desk.MM) (most float64) {
	for _, p := range c.path {
		most = max(most, apart(p, from))
	}
	return most
}

// bowMM is the furthest that the tip went from the line through two points.
func (c touch) bowMM(from, to desk.MM) (most float64) {
	for _, p := range c.path {
		most = max(most, math.Abs((p.X-from.X)*(to.Y-from.Y)-(p.Y-from.Y)*(to.X-from.X))/apart(from, to))
	}
	return most
}

func apart(a, b desk.MM) float64 { return math.Hypot(a.X-b.X, a.Y-b.Y) }

type glass struct {
	mu      sync.Mutex
	touches []touch
	// phone feels all that the glass does.
	phone *phone.Phone
}

func (g *glass) Feel(c desk.Contact) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.phone != nil {
		g.phone.Feel(c)
	}
	if c.Phase == desk.Down {
		g.touches = append(g.touches, touch{down: c.Time})
	}
	last := &g.touches[len(g.touches)-1]
	last.path, last.up = append(last.path, c.At), c.Time
}

func (g *glass) felt() []touch {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.touches)
}

// rig is a robot and, once connected, its driver.
type rig struct {
	firmware.Board
	t      testing.TB
	kind   kind
	config configs.Config
	robot  *robot.Robot
	glass  glass
}

// Points near home keep the tests' travel short.
var (
	here  = space.ArmMM{X: 190.4, Y: 120.7}
	there = space.ArmMM{X: 150.25, Y: 100.5}
)

func tapAt(p space.ArmMM) firmware.Stroke {
	return firmware.Stroke{At: p, Hold: 40 * time.Millisecond, Presses: 1}
}

func powerUp(t testing.TB, k kind) *rig {
	t.Helper()
	r := &rig{t: t, kind: k}
	options := k.robot
	options.Seed, options.Dir, options.Glass = cmp.Or(options.Seed, 7), t.TempDir(), &r.glass
	if k.image {
		if options.Firmware = os.Getenv(imageVariable); options.Firmware == "" {
			t.Skipf("set %s to the path of a stock GRBL 1.1 image", imageVariable)
		}
	}
	if options.Firmware != "" {
		emulators <- struct{}{}
		t.Cleanup(func() { <-emulators })
	}
	var err error
	if r.robot, err = robot.Start(options); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.must(r.robot.Close()) })
	r.config, err = configs.Default().Fitted(cmp.Or(options.Machine, configs.Cartesian), cmp.Or(options.Stylus, configs.Solenoid))
	r.must(err)
	r.config.Board.Kind, r.config.Board.Port = cmp.Or(options.Board, configs.GRBL), r.robot.Serial()
	r.config.Board.LaserMode, r.config.Board.WriteSettings = k.laser, k.laser
	r.config.Stylus.Sensor = !options.NoSensor
	if options.NoSwitches {
		r.config.Machine.Homing = configs.NoHoming
	}
	return r
}

// connect starts a driver on the rig's config as it now stands.
func (r *rig) connect() error {
	if r.Board != nil {
		r.must(r.Close())
	}
	board := r.kind.drive(r.config)
	r.t.Cleanup(func() { r.must(board.Close()) })
	r.Board = board
	return r.Prepare(r.t.Context())
}

func ready(t testing.TB, k kind) *rig {
	t.Helper()
	r := powerUp(t, k)
	r.must(r.connect())
	return r
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) eventually(what string, holds func() bool) {
	r.t.Helper()
	for until := time.Now().Add(20 * time.Second); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(until) {
			r.t.Fatalf("never saw that %s", what)
		}
	}
}

func (r *rig) awaitLift() {
	r.t.Helper()
	r.eventually("the stylus is up", func() bool { return !r.robot.Pose().StylusDown })
}

// onBed is where an arm position truly lies.
func (r *rig) onBed(p space.ArmMM) desk.MM {
	m := firmware.NewMechanics(r.config.Machine, r.config.Stylus, kinematics.Tuning{})
	pose, _ := m.Inverse(m.Pressed(p))
	return r.robot.BedAtJoints(pose)
}

// near is a place by its offset from the middle of the bed, where the phone lies.
func (r *rig) near(x, y float64) space.ArmMM {
	middle := r.config.Machine.Middle()
	return space.ArmMM{X: middle.X + x, Y: middle.Y + y}
}

// placeMM covers a gantry's backlash and scatter. Links multiply the backlash
// and the steps of turning joints, to linkedPlaceMM.
const placeMM, linkedPlaceMM = 0.15, 0.2

// stroke makes a stroke that has to finish, and returns what the glass felt of it.
func (r *rig) stroke(s firmware.Stroke) (firmware.Report, []touch) {
	r.t.Helper()
	report, touches, err := r.tryStroke(s)
	r.must(err)
	return report, touches
}

func (r *rig) tryStroke(s firmware.Stroke) (report firmware.Report, touches []touch, err error) {
	before, withinMM := len(r.glass.felt()), placeMM
	if r.linked() {
		withinMM = linkedPlaceMM
	}
	report, err = r.Stroke(r.t.Context(), s)
	if err != nil || !report.Sent || !report.Finished {
		return report, nil, errors.Join(fmt.Errorf("got %+v", report), err)
	}
	r.awaitLift()
	if touches = r.glass.felt()[before:]; len(touches) != s.Presses {
		return report, nil, fmt.Errorf("the glass felt %d touches, want %d", len(touches), s.Presses)
	}
	for i, c := range touches {
		if s.To == nil && (c.strayMM(r.onBed(s.At)) > withinMM || c.lasted() < s.Hold) {
			r.t.Errorf("the touch was %.2f mm off, and lasted %v", c.strayMM(r.onBed(s.At)), c.lasted())
		}
		if i < len(report.Contacts) && report.Contacts[i] > c.lasted() {
			r.t.Errorf("%v was proven of a contact of %v", report.Contacts[i], c.lasted())
		}
	}
	return report, touches, nil
}

func (r *rig) linked() bool {
	return r.config.Machine.Kind == configs.Delta || r.config.Machine.Kind == configs.SCARA
}

// outcome is what a stroke returned.
type outcome struct {
	firmware.Report
	err error
}
