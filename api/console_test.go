package api_test

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/api/console"
	"github.com/robothand/robothand/api/console/consoletest"
	"github.com/robothand/robothand/bridge"
	"github.com/robothand/robothand/bridge/rigtest"
	"github.com/robothand/robothand/ledger"
)

// markup would run a script if any page took it for HTML.
const markup = `<img src=x onerror="faults.push('markup ran')"><b>Pay</b>`

// studio is a stack whose rig has a live view and a calibration.
type studio struct {
	*stack
	*rigtest.Studio
	jpeg []byte
}

func newStudio(t testing.TB, b bridge.Broker) studio {
	picture := image.NewRGBA(image.Rect(0, 0, 270, 600))
	for i := range len(picture.Pix) / 4 {
		picture.Set(i%270, i/270, color.RGBA{uint8(i / 270 / 3), 150, 220, 255})
	}
	var file bytes.Buffer
	must(t, jpeg.Encode(&file, picture, nil))
	store := open(t, sqlite(t))
	s := studio{stack: &stack{url: serve(t, store, b, ledger.Options{}), store: store}, Studio: rigtest.ServeStudio(t, b, rigtest.Device, file.Bytes()), jpeg: file.Bytes()}
	s.rig, s.client = s.Rig, clientOf(t, s.url, rigtest.Device.ID)
	return s
}

// stroke waits for the rig's nth stroke, from 1, and for the page to hear how it ended.
func (s studio) stroke(b *consoletest.Browser, n int) action.Command {
	b.Eventually("a stroke", func() bool { return len(s.Strokes()) >= n })
	b.Await(`document.querySelector(".handset .notice").dataset.tone`)
	return s.Strokes()[n-1]
}

// touch makes a gesture. The page refuses one while a busy machine has frozen its picture, so it is then made again.
func touch(b *consoletest.Browser, gesture func()) {
	const said = `document.querySelector(".handset .notice").textContent`
	for refused := true; refused; refused = strings.Contains(consoletest.Eval[string](b, said), "can’t be seen") {
		b.Plays("screen")
		gesture()
	}
}

func click(b *consoletest.Browser, x, y float64) { touch(b, func() { b.Click(".touchpad", x, y) }) }

func near(points []action.Point, want ...action.Point) bool {
	for i, p := range points {
		if len(points) != len(want) || math.Hypot(p.X-want[i].X, p.Y-want[i].Y) > 8 {
			return false
		}
	}
	return len(points) > 0
}

// The steps share one Chromium, which takes longer to start than they do to run.
func TestConsoleInChromium(t *testing.T) {
	t.Parallel()
	s := newStudio(t, embedded(t))
	ticket, err := s.client.Ticket(t.Context())
	must(t, err)
	b := consoletest.Open(t, console.Link(s.url, ticket.Token))
	for _, step := range []func(*testing.T, *consoletest.Browser){
		s.linkOpensTheFleet, s.pointerTapsAndSwipes, s.keyboardAimsAndTypes, s.overlayIsTextAndNamesItsFrame,
		s.stopOvertakesAnAction, s.reviewResolvesAnUnknownTap, s.guidedCalibrationAnswersItsPrompts, s.pagesFitAPhone, s.watcherSignsInWithAKey,
	} {
		step(t, b)
	}
}

func (s studio) linkOpensTheFleet(t *testing.T, b *consoletest.Browser) {
	b.Reads("1 of 1")
	b.Plays("screen")
	b.Photograph("fleet")
	if kept := consoletest.Eval[string](b, "location.href + JSON.stringify(localStorage) + document.cookie"); strings.Contains(kept, apiKey) || strings.Contains(kept, "ticket") {
		t.Errorf("the browser keeps %s", kept)
	}
	b.Click(".fleet a", 0.5, 0.5)
	b.Shows(".touchpad")
	b.Plays("screen")
}

func (s studio) pointerTapsAndSwipes(t *testing.T, b *consoletest.Browser) {
	click(b, 0.25, 0.5)
	tap := s.stroke(b, 1)
	if tap.Action.Type != action.Tap || !near(tap.Action.Points(), action.Point{X: 270, Y: 1200}) || tap.ObservedFrame != "" || !strings.HasPrefix(tap.IdempotencyKey, "console-") {
		t.Errorf("a click sent %+v", tap)
	}
	lookup, err := s.client.Receipt(t.Context(), tap.IdempotencyKey)
	if must(t, err); lookup.Receipt.Actor != (action.Principal{Name: "test", Kind: action.Person}) {
		t.Errorf("the click is by %+v", lookup.Receipt.Actor)
	}
	// A drag that leaves by a corner ends on the screen's rounded edge.
	touch(b, func() { b.Drag(".touchpad", 0.5, 0.75, 1.05, -0.0225) })
	if swipe := s.stroke(b, 2).Action; !near(swipe.Points(), action.Point{X: 540, Y: 1800}, action.Point{X: 1056, Y: 24}) {
		t.Errorf("a drag sent %v", swipe.Points())
	}
	b.Await(`document.querySelectorAll(".timeline li").length === 2`)
}

func (s studio) keyboardAimsAndTypes(t *testing.T, b *consoletest.Browser) {
	b.Type(kb.ArrowRight + kb.ArrowDown + kb.ArrowDown)
	touch(b, func() { b.Type(kb.Enter) })
	if tap := s.stroke(b, 3).Action; !near(tap.Points(), action.Point{X: 560, Y: 1240}) {
		t.Errorf("Enter sent %v", tap.Points())
	}
	touch(b, func() { b.Type(" " + kb.ArrowUp + kb.ArrowUp + kb.Enter + kb.ArrowDown + kb.ArrowDown) })
	if swipe := s.stroke(b, 4).Action; !near(swipe.Points(), action.Point{X: 560, Y: 1240}, action.Point{X: 560, Y: 1200}) {
		t.Errorf("Space and Enter sent %v", swipe.Points())
	}
	b.Choose("Keep my taps private")
	b.Click("#text", 0.5, 0.5)
	b.Type("a<b> 2" + kb.Enter)
	if typed := s.stroke(b, 5).Action; typed.Text != "a<b> 2" || !typed.Sensitive {
		t.Errorf("typing sent %q, sensitive: %v", string(typed.Text), typed.Sensitive)
	}
	b.Reads("private · 6 characters")
	b.Choose("Keep my taps private")
}

func (s studio) overlayIsTextAndNamesItsFrame(t *testing.T, b *consoletest.Browser) {
	hostile := button(1, 500)
	hostile.Text = new(markup)
	s.ShowElements("snp_1", hostile, button(2, 900))
	b.Choose("Elements")
	b.Reads(markup)
	b.Await(`document.querySelectorAll(".box").length === 2`)
	touch(b, func() { b.Choose("Add to cart") })
	if tap := s.stroke(b, 6); tap.ObservedFrame != "frm_1" || !near(tap.Action.Points(), action.Point{X: 860, Y: 960}) {
		t.Errorf("an element sent %+v", tap)
	}
	b.Reads("2 elements")
	s.Show("frm_2", nil)
	click(b, 0.8, 0.4)
	b.Reads("The screen has changed.")
	b.Reads("2 elements")
	b.Photograph("phone")
	if got := len(s.Strokes()); got != 6 {
		t.Errorf("a click on a stale overlay made stroke %d", got)
	}
	b.Choose("Elements")
}

func (s studio) stopOvertakesAnAction(t *testing.T, b *consoletest.Browser) {
	_, release := s.Hold()
	defer release()
	click(b, 0.5, 0.5)
	b.Eventually("the stroke", func() bool { return len(s.Strokes()) == 7 })
	click(b, 0.5, 0.6)
	b.Reads("that one was not sent")
	b.Type(kb.Escape)
	b.Reads("Stopped from the console.")
	b.Photograph("stopped")
	release()
	b.Choose("Clear, the desk is safe")
	b.Eventually("the clear", func() bool { return s.Status().State == action.Ready })
	if s.stroke(b, 7); len(s.Strokes()) != 7 {
		t.Error("a click waited behind another")
	}
}

func (s studio) reviewResolvesAnUnknownTap(t *testing.T, b *consoletest.Browser) {
	s.Script(func(context.Context, action.Command) action.Outcome {
		return action.Outcome{Status: action.Unknown, Pictured: true, Error: action.Errorf(action.OutcomeUnknown, "%s", markup)}
	})
	_, err := s.client.Act(t.Context(), "doubt", oneTap)
	must(t, err)
	b.Choose("Review")
	b.Reads(markup)
	// The picture is a quarter of the screen's size.
	b.Await(`((c) => c?.cx.baseVal.value === 135 && c.cy.baseVal.value === 237.5)(document.querySelector(".review .touch circle"))`)
	b.Choose("Note")
	b.Type("It shows.")
	b.Photograph("review")
	b.Choose("It happened")
	b.Reads("Nothing is waiting.")
	lookup, err := s.client.Receipt(t.Context(), "doubt/0")
	must(t, err)
	if r := lookup.Receipt.Resolution; r.Outcome != action.Committed || r.By != "person:test" || r.Note != "It shows." {
		t.Errorf("the resolution is %+v", r)
	}
	b.Choose("Receipts")
	b.Reads("Resolved: committed")
	b.Choose("Tap")
	b.Reads("It shows.")
	b.Photograph("receipt")
	b.Type(kb.Escape)
}

func (s studio) guidedCalibrationAnswersItsPrompts(t *testing.T, b *consoletest.Browser) {
	asked := func(n int) action.CalibrationRequest {
		b.Eventually("a request", func() bool { return len(s.Requests()) >= n })
		return s.Requests()[n-1]
	}
	ask := func(prompt action.Prompt) {
		s.Stage(action.CalibrationRun{State: action.Running, Stage: "outlining the screen", Done: 0.3, Prompt: &prompt}, s.jpeg)
		b.Shows("[data-kind=" + prompt.Kind + "] .pin")
	}
	b.Go("#/phones/demo/calibration")
	b.Shows(".choices")
	b.Photograph("calibration")
	b.Choose("Start guided")
	if got := asked(1); got.Do != action.StartGuided || got.Screen.Width != 1080 || got.Screen.Height != 2400 {
		t.Errorf("the start is %+v", got)
	}
	ask(action.Prompt{ID: "a", Kind: action.CheckOutline, Corners: []action.Point{{X: 50, Y: 50}, {X: 200, Y: 50}, {X: 200, Y: 500}, {X: 50, Y: 500}}})
	b.Drag(".prompt canvas", 50.0/270, 50.0/600, 80.0/270, 90.0/600)
	b.Photograph("outline")
	b.Choose("Turn the numbers")
	b.Choose("Next")
	if got := asked(2); got.PromptID != "a" || !near(got.Corners, action.Point{X: 200, Y: 50}, action.Point{X: 200, Y: 500}, action.Point{X: 50, Y: 500}, action.Point{X: 80, Y: 90}) {
		t.Errorf("the outline is %+v", got)
	}
	ask(action.Prompt{ID: "b", Kind: action.PlaceTip, At: &action.Point{X: 40, Y: 60}, Number: 1, Of: 5, HeadMM: &action.Point{}})
	b.Choose("Y −")
	jog := asked(3)
	b.Click(".pin circle", 0.5, 0.5)
	b.Type(kb.ArrowRight)
	b.Photograph("point")
	b.Choose("Next")
	if next := asked(4); *jog.ByMM != (action.Point{Y: -5}) || *next.At != (action.Point{X: 41, Y: 60}) {
		t.Errorf("the jog is %v, and the point %v", jog.ByMM, next.At)
	}
	s.Stage(action.CalibrationRun{State: action.NotPassed, Error: markup, Screen: rigtest.Screen, Misses: []action.Miss{{MM: 0.9, Fresh: true}}, BoundMM: 0.5}, nil)
	b.Reads(markup + ". The earlier calibration stays in force.")
	b.Reads("0.90 mm, of 0.50 mm allowed")
}

func (s studio) pagesFitAPhone(t *testing.T, b *consoletest.Browser) {
	b.Resize(360, 740)
	b.Prefer("dark")
	for _, page := range [][3]string{
		{"fleet", "#/", ".tally"}, {"receipts", "#/receipts", ".timeline canvas"},
		{"calibration", "#/phones/demo/calibration", ".error-map"}, {"phone", "#/phones/demo", ".touchpad"},
	} {
		b.Go(page[1])
		b.Shows(page[2])
		b.Photograph("narrow-" + page[0])
		if width := consoletest.Eval[int](b, "document.documentElement.scrollWidth"); width > 360 {
			t.Errorf("%s is %d px wide", page[0], width)
		}
	}
}

func (s studio) watcherSignsInWithAKey(t *testing.T, b *consoletest.Browser) {
	signIn := func(header []string) {
		b.Shows("#key")
		consoletest.Eval[string](b, `document.querySelector("#key").value = %s`, strings.TrimPrefix(header[1], "Bearer "))
		b.Type(kb.Enter)
	}
	s.KeepFor("test")
	b.Plays("screen")
	b.Choose("Sign out")
	signIn(s.as(t, home, action.Agent, action.ScopeControl))
	b.Reads("Only a person's key")
	b.Photograph("signin")
	signIn(s.as(t, home, action.Person, action.ScopeRead))
	b.Reads("may watch, and not act")
	b.Reads("what someone else has typed")
	if consoletest.Eval[bool](b, `!!document.querySelector(".touchpad, .stop, #text")`) {
		t.Error("a key that can only read has controls")
	}
}
