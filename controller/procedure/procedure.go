// Package procedure does what a person would for each action that takes more
// than a touch at given coordinates: it looks, finds, types and navigates. It
// decides where to touch. Making each touch, judging it and recording the
// outcome are left to the Hand.
package procedure

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/configs"
)

// Sight is the upright screen, clear of the arm. A dark one has no elements.
type Sight struct {
	action.UI
	Screen action.Screen
	Lit    bool
}

// Eyes read the screen.
type Eyes interface {
	// Look waits for the screen to settle.
	Look(context.Context) (Sight, error)
	// Glimpse takes the next picture, settled or not.
	Glimpse(context.Context) (Sight, error)
}

// Hand is the rig, for the length of one command.
type Hand interface {
	Eyes
	// Reread looks, and takes nothing from earlier readings.
	Reread(context.Context) (Sight, error)
	// Screen gives the upright screen's size, once any reaction to an earlier touch has ended.
	Screen(context.Context) (action.Screen, error)
	// Touch makes a tap, double tap, long press or swipe by coordinates. It returns nil only with evidence.
	Touch(context.Context, action.Action) error
	// TouchUnlooked and PressKnown are Touch for a gesture on the upright screen, and for a key of the
	// keyboard that was last read. They check the screen on the way. Unless they have tried, nothing was touched.
	TouchUnlooked(context.Context, func(action.Screen) action.Action) (tried bool, err error)
	PressKnown(ctx context.Context, label string) (tried bool, err error)
	// Rouse is Touch for a dark screen, on which only Vouch can follow as evidence.
	Rouse(context.Context, action.Action) error
	// Strike taps keys in order, as fast as the arm goes, and stops if the screen
	// changes under it. With no sensor, they have no evidence until Vouch.
	Strike(ctx context.Context, keys []action.Point) error
	// Press works a wired button. Its evidence is a change on the screen.
	Press(ctx context.Context, button string) error
	// Vouch says that the screen shows the effect of all that has been touched.
	Vouch()
	// Sensed reports whether each touch is proven by a sensor.
	Sensed() bool
}

// ErrUnseen is wrapped by the error of a touch that ran whole, with no sensor, and was not seen to have an effect.
var ErrUnseen = errors.New("the screen was not seen to react")

// Options describe a phone and its rig.
type Options struct {
	Profile configs.PhoneProfile
	// Icons lists the names that the reader can give to icons.
	Icons func() []string
	// Buttons are the phone's buttons that have actuators.
	Buttons []string
	Latch   *Latch
	// KeyTime is about how long one key takes, with the travel to it.
	KeyTime time.Duration
	PxPerMM float64
}

// Phone performs actions on one phone, one at a time.
type Phone struct {
	Options
	snapshots *snapshots
	keyboard  keyboard
}

// New starts with nothing known of the screen.
func New(o Options) *Phone { return &Phone{Options: o, snapshots: newSnapshots()} }

const powerButton = "power"

// Describe adds what procedures make possible to a rig's capabilities.
func (p *Phone) Describe(c *action.Capabilities) {
	c.Actions = append(c.Actions, action.Scroll, action.TypeText, action.PressKey, action.WaitFor)
	for _, t := range []action.Type{action.Back, action.Home, action.Recents, action.Notifications, action.OpenApp, action.CloseApp, action.OpenURL} {
		if len(p.Profile.Steps[string(t)]) > 0 {
			c.Actions = append(c.Actions, t)
		}
	}
	if len(p.Profile.Steps[wakeSteps]) > 0 || slices.Contains(p.Buttons, powerButton) {
		c.Actions = append(c.Actions, action.Wake)
	}
	if len(p.Profile.Steps[pinPadSteps]) > 0 {
		c.Actions = append(c.Actions, action.Unlock)
	}
	keys := slices.Concat(slices.Collect(maps.Keys(keyboardKeys)), slices.Collect(maps.Keys(p.Profile.Keys)), p.Buttons)
	c.Keys = slices.Compact(slices.DeleteFunc(slices.Sorted(slices.Values(keys)), func(key string) bool { return key == powerButton }))
	c.MaxTextLength = min(p.keysThatFit(), action.MaxTextLen)
}

// Perform does a valid action that is neither a single touch nor a wait. It
// gives the name of what the screen was then read to show, if anything.
func (p *Phone) Perform(ctx context.Context, h Hand, a action.Action) (seen string, err error) {
	if meant, ok := a.Key.Action(); ok {
		a = action.Action{Type: meant}
	}
	switch a.Type {
	case action.TypeText:
		return p.typeText(ctx, h, a)
	case action.PressKey:
		return p.pressKey(ctx, h, a.Key.Name())
	case action.Wake:
		return action.SeenLit, p.wake(ctx, h)
	case action.Unlock:
		return action.SeenUnlocked, p.unlock(ctx, h, a.PIN)
	case action.OpenURL:
		return p.openURL(ctx, h, a)
	case action.OpenApp, action.CloseApp:
		return "", p.workApp(ctx, h, a)
	default:
		return "", p.errand(h, "").follow(ctx, p.Profile.Steps[string(a.Type)])
	}
}

// lookLit refuses a dark screen.
func lookLit(ctx context.Context, e Eyes) (Sight, error) {
	sight, err := e.Look(ctx)
	if err == nil && !sight.Lit {
		err = ErrScreenOff()
	}
	return sight, err
}

// ErrScreenOff is the refusal of a dark screen.
func ErrScreenOff() *action.Error {
	return action.Errorf(action.ScreenOff, "The camera sees nothing lit on the screen.")
}

// await looks until the screen passes a test, or the time is up. It gives the
// last sight. A slow look is always followed by one that began after the time.
func await(ctx context.Context, look func(context.Context) (Sight, error), within time.Duration, passes func(Sight) bool) (sight Sight, passed bool, err error) {
	for until := time.Now().Add(within); ; {
		last := !time.Now().Before(until)
		if sight, err = look(ctx); err != nil {
			return sight, false, err
		}
		if passed = passes(sight); passed || last {
			return sight, passed, nil
		}
	}
}

func textOf(e action.Element) string {
	if e.Text == nil {
		return ""
	}
	return *e.Text
}

func pointAt(xy [2]int) action.Point { return action.Point{X: float64(xy[0]), Y: float64(xy[1])} }

func tapAt(p action.Point) action.Action {
	return action.Action{Type: action.Tap, Target: action.At(p.X, p.Y)}
}

// unlessUnseen lets pass a touch that may rightly have had no effect.
func unlessUnseen(err error) error {
	if errors.Is(err, ErrUnseen) {
		return nil
	}
	return err
}
