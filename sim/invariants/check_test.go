package invariants

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/sim/phone"
)

var (
	here  = action.Point{X: 500, Y: 1000}
	there = action.Point{X: 200, Y: 1800}
	swipe = action.Action{Type: action.Swipe, From: &here, To: &there}
)

func ms(n int) time.Time { return time.Unix(1e9, 0).Add(time.Duration(n) * time.Millisecond) }

func at(kind action.Type, p action.Point) action.Action {
	return action.Action{Type: kind, Target: action.At(p.X, p.Y)}
}

func try(key string, a action.Action, sent, answered int, told Outcome) Attempt {
	return Attempt{Key: key, Action: a, Sent: ms(sent), Answered: ms(answered), Told: Receipt{Outcome: told}}
}

func tap(key string, p action.Point, sent, answered int, told Outcome) Attempt {
	return try(key, at(action.Tap, p), sent, answered, told)
}

func (a Attempt) with(change func(*Attempt)) Attempt { change(&a); return a }

func stroke(g phone.Gesture, from, to action.Point, when int, lastsMs float64) phone.Touch {
	return phone.Touch{X: from.X, Y: from.Y, EndX: to.X, EndY: to.Y, Gesture: g, DurationMs: lastsMs, BoardMs: float64(when), At: ms(when)}
}

func felt(p action.Point, when int) phone.Touch { return stroke(phone.Tap, p, p, when, 40) }

func run(attempts ...Attempt) History { return History{Attempts: attempts, ToleranceMM: 0.5} }

func (h History) felt(touches ...phone.Touch) History { h.Record.Touches = touches; return h }

func (h History) saw(s phone.Stylus) History { h.Record.Stylus = s; return h }

func (h History) ends(receipts map[string]Receipt) History { h.Receipts = receipts; return h }

func (h History) dead(key string, from time.Time) History {
	h.Dead = map[string]time.Time{key: from}
	return h
}

func TestVerdicts(t *testing.T) {
	committed, unknown := tap("a", here, 0, 500, Committed), tap("a", here, 0, 500, Unknown)
	resolved := func(as Outcome) map[string]Receipt { return map[string]Receipt{"a": {Unknown, as, ms(2000)}} }
	inBatch, astray := func(a *Attempt) { a.Batch = "k" }, func(a *Attempt) { a.Astray = true }
	batch := run(tap("k/0", here, 0, 900, Committed).with(inBatch), tap("k/1", there, 0, 900, Committed).with(inBatch))
	slid, dragged := func(a *Attempt) { a.Slid = true }, stroke(phone.Drag, here, there, 10, 300)
	double, long := at(action.DoubleTap, here), at(action.LongPress, here)
	near, off := action.Point{X: 507, Y: 1000}, action.Point{X: 509, Y: 1000}

	// Each wanted violation is "invariant key touch".
	for name, c := range map[string]struct {
		history History
		want    []string
	}{
		"a replay":                     {run(committed, tap("a", here, 600, 610, Committed)).felt(felt(near, 300)), nil},
		"a replay that taps again":     {run(committed, tap("a", here, 600, 990, Committed)).felt(felt(here, 300), felt(here, 900)), []string{"1 a 1"}},
		"an unknown that taps twice":   {run(unknown).felt(felt(here, 300), felt(here, 900)), []string{"1 a 1"}},
		"two actions under a key":      {run(committed, tap("a", there, 600, 610, Committed)).felt(felt(here, 300)), []string{"1 a -1"}},
		"a conflict":                   {run(committed, tap("a", there, 600, 610, Refused)).felt(felt(here, 300)), nil},
		"a touch from nowhere":         {run(committed).felt(felt(here, 300), felt(there, 400)), []string{"1  1"}},
		"a touch before its request":   {run(unknown).felt(felt(here, -10)), []string{"1  0"}},
		"requests with no key":         {run(tap("", here, 0, 500, Committed), tap("", here, 600, 990, Committed)).felt(felt(here, 300), felt(here, 900)).ends(map[string]Receipt{}), nil},
		"a commit never felt":          {run(committed), []string{"2 a -1"}},
		"a commit off its target":      {run(committed.with(astray)).felt(felt(off, 300)), []string{"2 a 0"}},
		"a commit before its touch":    {run(committed).felt(felt(here, 501)), []string{"2 a -1", "2 a 0"}},
		"a tap felt as a long press":   {run(committed).felt(stroke(phone.LongPress, here, here, 10, 450)), []string{"2 a 0"}},
		"a long press cut short":       {run(try("a", long, 0, 900, Committed)).felt(stroke(phone.LongPress, here, here, 10, 450)), []string{"2 a 0"}},
		"half a double tap":            {run(try("a", double, 0, 900, Committed)).felt(felt(here, 10)), []string{"2 a 0"}},
		"a slow double tap":            {run(try("a", double, 0, 900, Committed)).felt(felt(here, 10), felt(here, 400)), []string{"2 a 0", "2 a 1"}},
		"a partial double tap":         {run(try("a", double, 0, 900, Partial)).felt(felt(here, 10)), nil},
		"a swipe that ends short":      {run(try("a", swipe, 0, 900, Committed)).felt(stroke(phone.Drag, here, off, 10, 300)), []string{"2 a 0"}},
		"one touch for two commits":    {run(committed, tap("b", here, 100, 600, Committed)).felt(felt(here, 300)), []string{"2 b -1"}},
		"a false resolution":           {run(unknown).ends(resolved(Committed)), []string{"2 a -1"}},
		"a batch in order":             {batch.felt(felt(here, 300), felt(there, 600)), nil},
		"a batch out of order":         {batch.felt(felt(there, 300), felt(here, 600)), []string{"2 k/0 1"}},
		"a failure that was felt":      {run(tap("a", here, 0, 500, Failed)).felt(felt(here, 9000)), []string{"3 a 0"}},
		"a refusal that was felt":      {run(tap("a", here, 0, 500, Refused)).felt(felt(here, 300)), []string{"3 a 0"}},
		"a refusal, then a commit":     {run(tap("a", here, -90, -80, Refused), committed).felt(felt(here, 300)), nil},
		"felt but resolved as failed":  {run(unknown).felt(felt(here, 300)).ends(resolved(Failed)), []string{"3 a 0"}},
		"felt with no receipt at all":  {run(tap("a", here, 0, 0, NoAnswer)).felt(felt(here, 300)).ends(map[string]Receipt{}), []string{"3 a 0"}},
		"a lost receipt":               {run(committed).felt(felt(here, 300)).ends(map[string]Receipt{}), []string{"4 a -1"}},
		"a changed receipt":            {run(committed).felt(felt(here, 300)).ends(resolved(NoAnswer)), []string{"4 a -1"}},
		"a changed replay":             {run(unknown, tap("a", here, 600, 610, Failed)), []string{"4 a -1"}},
		"a lost resolution":            {run(unknown.with(func(a *Attempt) { a.Told.Resolution = Failed })).ends(resolved(NoAnswer)), []string{"4 a -1"}},
		"down at the end":              {run().saw(phone.Stylus{Down: true}), []string{"5  -1"}},
		"down too long, unfelt":        {run(unknown).saw(phone.Stylus{LongestDownMs: 1500}), []string{"5  -1"}},
		"down too long for its action": {run(unknown).felt(stroke(phone.LongPress, here, here, 10, 1500)), []string{"5 a 0"}},
		"a press outside":              {run(unknown).saw(phone.Stylus{PressesOutside: 1}), []string{"5  -1"}},
		"a drag, unfelt":               {run(unknown).saw(phone.Stylus{Drags: 1}), []string{"5  -1"}},
		"a tap that drags":             {run(unknown).felt(stroke(phone.Drag, here, there, 10, 90)), []string{"5 a 0"}},
		"written off, and felt":        {run(unknown).felt(felt(here, 300)).dead("a", time.Time{}), []string{"6 a 0"}},
		"committed after its deadline": {run(committed).felt(felt(here, 300)).dead("a", ms(200)), []string{"6 a 0"}},
		"felt before its deadline":     {run(unknown).felt(felt(here, 300)).dead("a", ms(400)), nil},
		"felt after a later action":    {run(unknown, tap("b", there, 600, 990, Committed)).felt(felt(there, 900), felt(here, 1200)), []string{"6 a 1"}},
		"an unknown that went astray":  {run(unknown.with(astray)).felt(felt(there, 300)), nil},
		"an unknown that was slid":     {run(unknown.with(slid)).felt(dragged), nil},
		"astray, which is not slid":    {run(unknown.with(astray)).felt(dragged), []string{"5 a 0"}},
		"a commit that was slid":       {run(committed.with(slid)).felt(dragged), []string{"2 a 0"}},
		"an unknown, then a commit":    {run(unknown, tap("b", here, 600, 990, Committed)).felt(felt(here, 900)), nil},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			violations := Check(c.history)
			for _, v := range violations {
				got = append(got, fmt.Sprintf("%d %s %d", v.Invariant, v.Key, v.Touch))
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q: %v", got, c.want, violations)
			}
		})
	}
}

func TestViolationNamesInvariantKeyAndTouch(t *testing.T) {
	got := Check(run(tap("pay", here, 0, 500, Failed)).felt(felt(here, 300)))[0].String()
	want := `invariant 3 (a plain failure means nothing was felt), key "pay", touch 0: ` +
		"the phone felt a tap of 40 ms from (500.0, 1000.0) to (500.0, 1000.0) although nothing was said to be done"
	if got != want {
		t.Errorf("got %s", got)
	}
}

// onOneSpot is the matcher's hard case: a tenth of the requests get no answer, and half of those touch.
func onOneSpot(actions int) History {
	h := run()
	for i := range actions {
		told := Committed
		if i%10 == 0 {
			told = NoAnswer
		}
		h.Attempts = append(h.Attempts, tap(fmt.Sprint(i), here, i*500, i*500+900, told))
		if i%20 != 0 {
			h.Record.Touches = append(h.Record.Touches, felt(here, i*500+300))
		}
	}
	return h
}

func TestManyUnansweredTapsOnOneSpotPass(t *testing.T) {
	if violations := Check(onOneSpot(1000)); violations != nil {
		t.Error(violations[0])
	}
}

func BenchmarkTenThousandTapsOnOneSpot(b *testing.B) {
	h := onOneSpot(10_000)
	for b.Loop() {
		Check(h)
	}
}
