package camera

import (
	"image/color"
	"math"
	"testing"
	"time"

	"gocv.io/x/gocv"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/sim/canvas"
	"github.com/robothand/robothand/sim/desk"
	"github.com/robothand/robothand/sim/gantry"
	"github.com/robothand/robothand/sim/phone"
	"github.com/robothand/robothand/space"
)

// driven homes a machine step by step, and takes it to a place of its profile.
func driven(t *testing.T, machine string, place func(*kinematics.Arm) space.ArmMM) desk.Pose {
	config, err := configs.Default().Fitted(machine, configs.Solenoid)
	if err != nil {
		t.Fatal(err)
	}
	arm, g, now := config.Arm(), gantry.New(gantry.Options{Machine: machine}), time.Duration(0)
	pose, _ := arm.Inverse(kinematics.Tip{At: place(arm), HeightMM: arm.RideMM})
	step := func(motor, direction int) {
		now += 200 * time.Microsecond
		g.Advance(now)
		g.Step(motor, direction)
	}
	g.Enable(true)
	for motor, j := range arm.Joints {
		for g.Inputs()>>motor&1 == 0 {
			step(motor, 1)
		}
		g.Advance(now + time.Second)
		now += time.Second
		for range int((j.Most - pose[motor]) * j.StepsPerUnit) {
			step(motor, -1)
		}
	}
	return g.Pose()
}

func TestParkedMachinesHideNoneOfTheScreen(t *testing.T) {
	for _, machine := range []string{configs.Cartesian, configs.Delta, configs.SCARA} {
		pose := driven(t, machine, func(a *kinematics.Arm) space.ArmMM { return a.Park(a.Home()) })
		for seed := range uint64(30) {
			var m mats
			placement := phone.New(seed).Placement()
			o, f, _ := setUp(seed, placement)
			picture, h := m.keep(gocv.NewMatWithSizeFromScalar(gocv.NewScalar(255, 255, 255, 0), HeightPx, WidthPx, gocv.MatTypeCV8UC3)), head{pose.Tip, pose.Figure}
			for _, part := range m.arm(m.sprite(drawArm(f, pose.Figure), f.blurPx), o, f, h) {
				part.cover(picture, 1)
			}
			for _, strut := range pose.Figure.Struts {
				drawStrut(picture, o, strut, 1)
			}
			hidden := 0
			for i := range 28 * 61 {
				px := o.project(placement.ToBed(space.ScreenPx{X: float64(i % 28 * 40), Y: float64(i / 28 * 40)}), 0)
				if picture.GetUCharAt(int(px.Y), 3*int(px.X)) < 250 {
					hidden++
				}
			}
			if m.free(); hidden > 0 {
				t.Errorf("%s, seed %d: %d places are hidden", machine, seed, hidden)
			}
		}
	}
}

func TestMarkerTurnsWithAForearmAndLinksHideTheScreen(t *testing.T) {
	for _, machine := range []string{configs.Delta, configs.SCARA} {
		s := newStudio(t, 2)
		s.show(t, canvas.New(phone.WidthPx, phone.HeightPx, color.White))
		pose := driven(t, machine, func(a *kinematics.Arm) space.ArmMM { return space.Between(a.Least, a.Most, 0.45) })
		s.now.tip, s.now.figure = pose.Tip, pose.Figure
		frame, o := s.shoot(), s.now.optics
		onHead := func(x, y float64) float64 {
			by := turned(x, y, pose.Figure.Degrees)
			return level(frame, o.project(desk.MM{X: pose.Tip.X + by.X, Y: pose.Tip.Y + by.Y}, 15), 4)
		}
		for row, bits := range marker {
			for column, bit := range bits {
				if got := onHead(s.flaws.markerShift.X+2.3*(float64(column)-1.5), s.flaws.markerShift.Y-2.3*(float64(row)-1.5)); bit == '1' && got < 150 || bit == '0' && got > 50 {
					t.Errorf("%s: cell %d, %d of the marker is at level %.0f", machine, row, column, got)
				}
			}
		}
		link := onHead(0, 25)
		if rod := pose.Figure.Struts[2]; pose.Figure.Hangs {
			const share = 0.1
			at := desk.MM{X: rod.From.X + share*(rod.To.X-rod.From.X), Y: rod.From.Y + share*(rod.To.Y-rod.From.Y)}
			link = level(frame, o.project(at, 15+share*rod.ToRiseMM), 3)
		}
		if turns := math.Abs(pose.Figure.Degrees) > 20; link > 110 || turns == pose.Figure.Hangs {
			t.Errorf("%s: a link is at level %.0f, and the head is turned by %.0f°", machine, link, pose.Figure.Degrees)
		}
	}
}
