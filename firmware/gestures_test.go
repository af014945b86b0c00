package firmware_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/sim/phone"
	"github.com/robothand/robothand/space"
)

// lay puts the bench's phone under the stylus.
func (r *rig) lay() *phone.Phone {
	p := phone.New(7)
	r.t.Cleanup(p.Close)
	r.glass.mu.Lock()
	defer r.glass.mu.Unlock()
	r.glass.phone = p
	return p
}

func TestPhoneRecognisesEveryGestureThatARigClaims(t *testing.T) {
	laserImage := image
	laserImage.laser = true
	images := []kind{laserImage.on(configs.SCARA, configs.Solenoid), image.on(configs.Cartesian, configs.ZStylus), image.on(configs.Delta, configs.ZStylus)}
	onEach(t, append(fitted(configs.Machines(), configs.Styluses()), images...), func(t *testing.T, k kind) {
		r := ready(t, k)
		screen, can := r.lay(), r.Abilities()
		to := func(x, y float64) *space.ArmMM { return new(r.near(x, y)) }
		for _, c := range []struct {
			stroke firmware.Stroke
			want   []phone.Gesture
		}{
			{firmware.Stroke{At: r.near(60, 20), Hold: 40 * ms, Presses: 1}, []phone.Gesture{phone.Tap}},
			{firmware.Stroke{At: r.near(-60, -20), Hold: 40 * ms, Presses: 2, Gap: 80 * ms}, []phone.Gesture{phone.Tap, phone.DoubleTap}},
			{firmware.Stroke{At: r.near(-60, 20), Hold: 600 * ms, Presses: 1}, []phone.Gesture{phone.LongPress}},
			{firmware.Stroke{At: r.near(-55, 18), To: to(45, -18), Hold: 1300 * ms, Presses: 1}, []phone.Gesture{phone.Drag}},
			{firmware.Stroke{At: r.near(40, -10), To: to(-30, 10), Hold: 150 * ms, Presses: 1}, []phone.Gesture{phone.Fling}},
		} {
			err := r.gesture(screen, c.stroke, c.want)
			// GRBL is fed these strokes while they run, so a stalled host can spoil one.
			streamed := k.robot.Board == "" && (r.linked() || k.robot.Stylus == configs.ZStylus)
			for try := 0; err != nil && streamed && try < 3; try++ {
				t.Logf("again, after: %v", err)
				r.must(r.Prepare(t.Context()))
				time.Sleep(firmware.MostGap)
				err = r.gesture(screen, c.stroke, c.want)
			}
			if err != nil {
				t.Error(err)
			}
		}
		// Sag between two moves must never reach the glass either.
		if wear := r.robot.Wear(); len(r.glass.felt()) != len(screen.Touches()) || wear.TooDeep > 0 {
			t.Errorf("the glass felt %d touches and the phone %d; %+v", len(r.glass.felt()), len(screen.Touches()), wear)
		}
		if !can.Fling && (k.laser || k.robot.Stylus == configs.ZStylus) || !can.DoubleTap && k.robot.Stylus != configs.Servo {
			t.Errorf("claims only %+v", can)
		}
	})
}

// gesture is nil when the phone felt what is wanted, or the rig did as its abilities say.
func (r *rig) gesture(screen *phone.Phone, s firmware.Stroke, want []phone.Gesture) error {
	can, before := r.Abilities(), len(screen.Touches())
	report, touches, err := r.tryStroke(s)
	if s.Presses == 2 && !can.DoubleTap {
		if report.Sent || !errors.Is(err, firmware.ErrUnsupported) {
			return errors.Join(errors.New("a double tap that the rig disclaims was not refused"), err)
		}
		return nil
	}
	if err != nil {
		return err
	}
	var got []phone.Gesture
	for _, touch := range screen.Touches()[before:] {
		got = append(got, touch.Gesture)
	}
	stoppedFirst := s.Flings() && !can.Fling && slices.Equal(got, []phone.Gesture{phone.Drag})
	if !stoppedFirst && !slices.Equal(got, want) {
		return fmt.Errorf("the phone felt %v, want %v", got, want)
	}
	if s.To == nil {
		return nil
	}
	return r.checkSwipe(s, report, touches[0])
}

func (r *rig) checkSwipe(s firmware.Stroke, report firmware.Report, swipe touch) error {
	const bowMM = 0.25
	from, to, can := r.onBed(s.At), r.onBed(*s.To), r.Abilities()
	endMM, unsure, liftsWithin := bowMM, 50*ms, 10*ms
	if r.config.Stylus.Kind == configs.Servo {
		// It waits for its next pulse, and lands early if its horn has not come all the way back.
		unsure, liftsWithin = unsure+r.config.Stylus.PressMS.Duration()/2, liftsWithin+20*ms
	}
	if s.Flings() && can.Fling {
		endMM = can.FastestSwipeMMS * liftsWithin.Seconds()
	}
	if start, end, bow := apart(swipe.path[0], from), apart(swipe.path[len(swipe.path)-1], to), swipe.bowMM(from, to); start > bowMM || end > endMM || bow > bowMM {
		return fmt.Errorf("a swipe of %v started %.2f mm off, bowed %.2f mm and ended %.2f mm off", s.Hold, start, bow, end)
	}
	fastest := time.Duration(apart(from, to) / can.FastestSwipeMMS * float64(time.Second))
	if (swipe.lasted()-report.Duration).Abs() > unsure || report.Duration < s.Hold-ms || swipe.lasted() > max(s.Hold, 2*fastest)+4*unsure {
		return fmt.Errorf("a swipe of %v was reported as %v, and lasted %v", s.Hold, report.Duration, swipe.lasted())
	}
	return nil
}

func TestStylusTooSlowForADoubleTapSaysSoAndRefuses(t *testing.T) {
	onEach(t, fitted([]string{configs.Cartesian}, []string{configs.Servo}), func(t *testing.T, k kind) {
		r := ready(t, k)
		r.Tune(kinematics.Tuning{Press: 320 * ms, Lift: 300 * ms})
		report, err := r.Stroke(t.Context(), firmware.Stroke{At: here, Presses: 2})
		if r.Abilities().DoubleTap || report.Sent || !errors.Is(err, firmware.ErrUnsupported) || len(r.glass.felt()) > 0 {
			t.Errorf("claims %+v, and got %+v, %v", r.Abilities(), report, err)
		}
	})
}
