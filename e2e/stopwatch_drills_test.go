package e2e

import (
	"math"
	"strings"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/sim/phone"
	"github.com/robothand/robothand/space"
)

// drill is one row of the table: an action or a look, on inputs of one size.
type drill struct {
	// name is the action, and after a comma its input.
	name string
	// draw readies the phone, off the clock, and gives a new question.
	draw func(*stopwatch) question
	// count is how often it is timed in a round, if that is more than once.
	count int
	// every gives a long one to only every so many ways in a round, in turn.
	every int
	// changes is how many of its first touches change the screen that the next one needs.
	changes int
	// sees says that it can't end before its effect has been seen.
	sees bool
	// peer says that it is made of taps, which the baseline can make too.
	peer bool
}

const everyTouch = math.MaxInt

var drills = []drill{
	{name: "tap, anywhere", count: 8, peer: true, draw: func(s *stopwatch) question { return s.taps(1) }},
	{name: "tap, 5 mm on", count: 3, peer: true, draw: func(s *stopwatch) question { return s.press(action.Tap, s.nextTo(5), 0) }},
	{name: "tap, batch of 3", peer: true, draw: func(s *stopwatch) question { return s.taps(3) }},
	{name: "tap, batch of 20", every: fullWays, peer: true, draw: func(s *stopwatch) question { return s.taps(action.MaxActions) }},
	{name: "double_tap, anywhere", draw: func(s *stopwatch) question { return s.press(action.DoubleTap, s.anywhere(), 0) }},
	{name: "long_press, 0.5 s", draw: func(s *stopwatch) question { return s.press(action.LongPress, s.anywhere(), 500) }},
	{name: "long_press, 3 s", every: fullWays, draw: func(s *stopwatch) question { return s.press(action.LongPress, s.anywhere(), 3000) }},
	{name: "swipe, 20 mm in 0.15 s", draw: func(s *stopwatch) question { return s.swipe(20, 150) }},
	{name: "swipe, 70 mm in 1.5 s", every: fullWays, draw: func(s *stopwatch) question { return s.swipe(70, 1500) }},
	{name: "scroll, a fifth", draw: func(s *stopwatch) question { return s.scroll(0.2) }},
	{name: "scroll, in full", every: fullWays, draw: func(s *stopwatch) question { return s.scroll(1) }},

	{name: "observe, a new sparse screen", draw: func(s *stopwatch) question { return s.lookAt(pick(s, "signin", "notes", "messages")) }},
	{name: "observe, a new dense screen", draw: func(s *stopwatch) question { return s.lookAt(pick(s, "settings", "shop", "launcher")) }},
	{name: "observe, unchanged", count: 2, draw: func(*stopwatch) question { return question{look: action.ObserveUI} }},
	{name: "screenshot, unchanged", count: 2, draw: func(*stopwatch) question { return question{look: action.ObserveScreenshot} }},
	{name: "wait_for, text that shows", draw: func(s *stopwatch) question {
		s.lookAt("settings")
		return ask(action.Action{Type: action.WaitFor, Target: &action.Target{Text: pick(s, "Bluetooth", "Location", "Mobile data")}}, "")
	}},
	{name: "tap by text and observe, an app", count: 2, peer: true, draw: func(s *stopwatch) question {
		app := pick(s, "Mail", "Photos", "Music", "Maps", "Notes", "Shop", "Settings", "Calendar", "Files", "Messages", "Browser")
		s.show("launcher")
		s.way(question{look: action.ObserveUI})
		return question{actions: []action.Action{{Type: action.Tap, Target: &action.Target{Text: app}}}, look: action.ObserveUI, screen: strings.ToLower(app)}
	}},

	{name: "type, 40 characters", every: fullWays, sees: true, draw: func(s *stopwatch) question { return s.typing(40) }},
	{name: "type, 5 characters", every: 2, sees: true, peer: true, draw: func(s *stopwatch) question { return s.typing(5) }},
	{name: "key, delete", every: 2, peer: true, draw: func(s *stopwatch) question {
		if !s.state().Keyboard {
			s.typing(0)
		}
		return ask(action.Action{Type: action.PressKey, Key: action.Button("delete")}, "notes")
	}},
	{name: "back", every: 2, draw: func(s *stopwatch) question { return s.leave(action.Back, "launcher") }},
	{name: "home", every: 2, draw: func(s *stopwatch) question { return s.leave(action.Home, "launcher") }},
	{name: "recents", every: 2, draw: func(s *stopwatch) question { return s.leave(action.Recents, "recents") }},
	{name: "notifications", every: 2, draw: func(s *stopwatch) question { return s.leave(action.Notifications, "notifications") }},
	{name: "open_app, on the first page", every: 2, changes: everyTouch, draw: func(s *stopwatch) question {
		app := pick(s, "shop", "notes", "browser")
		return ask(action.Action{Type: action.OpenApp, Package: "com.example." + app}, app)
	}},
	{name: "open_app, on the second page", every: fullWays, changes: everyTouch, draw: func(*stopwatch) question {
		return ask(action.Action{Type: action.OpenApp, Package: "com.example.weather"}, "weather")
	}},
	{name: "close_app, force stop", every: 2, changes: everyTouch, draw: (*stopwatch).closing},
	{name: "open_url, 11 characters", every: 2, changes: 3, draw: func(s *stopwatch) question { return s.browse(1) }},
	{name: "open_url, 30 characters", every: fullWays, changes: 3, draw: func(s *stopwatch) question { return s.browse(20) }},
	{name: "wake", sees: true, draw: func(s *stopwatch) question {
		s.open("lock")
		s.fault("screen_off")
		time.Sleep(screenChange + cameraDelay)
		return ask(action.Action{Type: action.Wake}, "lock")
	}},
	{name: "unlock", every: 2, changes: 1, sees: true, draw: func(s *stopwatch) question {
		s.show("lock")
		return ask(action.Action{Type: action.Unlock, PIN: phone.PIN}, "")
	}},
}

func pick(s *stopwatch, choices ...string) string { return choices[s.random.IntN(len(choices))] }

func ask(a action.Action, screen string) question {
	return question{actions: []action.Action{a}, screen: screen}
}

// show opens an app, or with none a screen that never reacts, and lets its transition pass.
func (s *stopwatch) show(app string) {
	switch {
	case app != "":
		s.open(app)
	case s.state().Screen != "picture":
		s.showBlank()
	default:
		return
	}
	time.Sleep(screenChange + cameraDelay)
}

func (s *stopwatch) anywhere() action.Point {
	s.show("")
	return randomPoints(s.random.Uint64(), s.fitted.Screen, 1)[0]
}

// nextTo is a point at a distance from the last touch.
func (s *stopwatch) nextTo(mm float64) action.Point {
	s.show("")
	touches := s.felt().Touches
	return s.towards(touches[len(touches)-1].End(), mm)
}

func (s *stopwatch) towards(from space.ScreenPx, mm float64) action.Point {
	for px := mm * s.fitted.PxPerMM(); ; {
		sin, cos := math.Sincos(2 * math.Pi * s.random.Float64())
		if p := (action.Point{X: math.Round(from.X + px*cos), Y: math.Round(from.Y + px*sin)}); s.fitted.Screen.Contains(p) {
			return p
		}
	}
}

func (s *stopwatch) taps(n int) (q question) {
	for range n {
		p := s.anywhere()
		q.actions = append(q.actions, tapAt(p.X, p.Y))
	}
	return q
}

func (s *stopwatch) press(kind action.Type, at action.Point, ms int) question {
	a := action.Action{Type: kind, Target: action.At(at.X, at.Y)}
	if ms > 0 {
		a.DurationMs = &ms
	}
	return ask(a, "")
}

func (s *stopwatch) swipe(mm float64, ms int) question {
	from := s.anywhere()
	return ask(action.Action{Type: action.Swipe, From: &from, To: new(s.towards(space.ScreenPx(from), mm)), DurationMs: &ms}, "")
}

func (s *stopwatch) scroll(amount float64) question {
	s.show("settings")
	return ask(action.Action{Type: action.Scroll, Direction: action.Down, Amount: &amount}, "settings")
}

// lookAt parks the arm at another screen, and then shows the app.
func (s *stopwatch) lookAt(app string) question {
	s.showBlank()
	s.way(question{look: action.ObserveUI})
	s.show(app)
	return question{look: action.ObserveUI}
}

// typing draws lower-case words for an empty note.
func (s *stopwatch) typing(length int) question {
	s.show("notes")
	s.way(ask(action.Action{Type: action.Tap, Target: &action.Target{Text: "Write here"}}, ""))
	time.Sleep(screenChange)
	text := ""
	for len(text) <= length {
		text += pick(s, strings.Fields(prose)...) + " "
	}
	q := ask(action.Action{Type: action.TypeText, Text: action.Secret(text[:length])}, "notes")
	q.note = text[:length]
	return q
}

func (s *stopwatch) leave(kind action.Type, screen string) question {
	s.show(pick(s, "settings", "shop"))
	return ask(action.Action{Type: kind}, screen)
}

func (s *stopwatch) closing() question {
	app := pick(s, "shop", "notes", "browser")
	s.show(app)
	return ask(action.Action{Type: action.CloseApp, Package: "com.example." + app}, "launcher")
}

func (s *stopwatch) browse(letters int) question {
	s.open("browser") // afresh, with no address to delete
	s.show("settings")
	host := make([]byte, letters)
	for i := range host {
		host[i] = byte('a' + s.random.IntN(26))
	}
	return ask(action.Action{Type: action.OpenURL, URL: action.Secret("http://" + string(host) + ".io")}, "browser")
}
