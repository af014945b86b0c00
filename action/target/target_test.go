package target

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/robothand/robothand/action"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line can still override it
	os.Exit(m.Run())
}

var icons = []string{"back", "cart", "search"}

// screen makes a row of each name: "[Pay]" is a button, "(back)" an icon, and "~more" a line that wraps from the one before.
func screen(names ...string) action.UI {
	ui, top := action.UI{SnapshotID: "snp_1"}, 0
	for i, name := range names {
		e := action.Element{Ref: i + 1, Type: action.TypeTextView, Text: new(strings.Trim(name, "[]~"))}
		switch top += 150; name[0] {
		case '[':
			e.Type, e.State = action.TypeButton, []string{action.Clickable}
		case '(':
			e.Type, e.State, e.Text, e.Desc = action.TypeImageButton, []string{action.Clickable}, nil, new(strings.Trim(name, "()"))
		case '~':
			top -= 100
		}
		e.Bounds, e.Center = [4]int{0, top, 400, top + 40}, [2]int{200, top + 20}
		ui.Elements = append(ui.Elements, e)
	}
	return ui
}

func TestTargetsFollowTheLevels(t *testing.T) {
	type T = action.Target
	for name, c := range map[string]struct {
		target     T
		screen     []string
		ref        int
		code       action.Code
		candidates []int
	}{
		"exact beats a clickable of another case": {target: T{Text: "Pay"}, screen: []string{"[PAY]", "Pay"}, ref: 2},
		"case beats contains":                     {target: T{Text: "pay"}, screen: []string{"[Pay now]", "PAY"}, ref: 2},
		"contains":                                {target: T{Text: "internet"}, screen: []string{"Network & Internet"}, ref: 1},
		"clickable wins within a level":           {target: T{Text: "Sign in"}, screen: []string{"Sign in", "[Sign in]"}, ref: 2},
		"nth counts the clickable":                {target: T{Text: "Add", Nth: 2}, screen: []string{"[Add]", "Add", "[Add]"}, ref: 3},
		"text finds a description":                {target: T{Text: "Back"}, screen: []string{"(back)"}, ref: 1},
		"spaces and punctuation":                  {target: T{Text: "Don't sign in"}, screen: []string{"Dont signin."}, ref: 1},
		"contains beats the last level":           {target: T{Text: "Wi-Fi"}, screen: []string{"[WiFi]", "Wi-Fi calling"}, ref: 2},
		"a wrapped sentence":                      {target: T{Text: "access your photos?"}, screen: []string{"Allow it to access", "~your photos?"}, ref: 1},
		"desc ignores text":                       {target: T{Desc: "Search"}, screen: []string{"[Search]", "(search)"}, ref: 2},
		"a short id":                              {target: T{ID: "cart"}, screen: []string{"(back)", "(cart)"}, ref: 2},
		"a full id":                               {target: T{ID: "com.shop:id/cart"}, screen: []string{"(cart)"}, ref: 1},

		"several":                        {target: T{Text: "Add"}, screen: []string{"[Add]", "Add", "[Add]"}, code: action.AmbiguousTarget, candidates: []int{1, 3}},
		"several icons":                  {target: T{ID: "cart"}, screen: []string{"(cart)", "(cart)"}, code: action.AmbiguousTarget, candidates: []int{1, 2}},
		"a near match is only offered":   {target: T{Text: "Pay now"}, screen: []string{"[Go]", "Not now", "[Pav now]"}, code: action.TargetNotFound, candidates: []int{3, 2}},
		"else the clickable are offered": {target: T{Text: "Checkout"}, screen: []string{"Shop", "[Go]"}, code: action.TargetNotFound, candidates: []int{2}},
		"a decimal point counts":         {target: T{Text: "Pay $1.00"}, screen: []string{"[Pay $100]"}, code: action.TargetNotFound, candidates: []int{1}},
		"a currency counts":              {target: T{Text: "Pay $5"}, screen: []string{"[Pay £5]"}, code: action.TargetNotFound, candidates: []int{1}},
		"parts of words do not join":     {target: T{Text: "Pay"}, screen: []string{"Top ayes"}, code: action.TargetNotFound},
		"separate rows do not join":      {target: T{Text: "Delete account"}, screen: []string{"Delete", "Account"}, code: action.TargetNotFound, candidates: []int{1, 2}},
		"punctuation alone":              {target: T{Text: "?"}, screen: []string{"!"}, code: action.TargetNotFound},
		"a known icon that is absent":    {target: T{Desc: "Back"}, screen: []string{"Back"}, code: action.TargetNotFound, candidates: []int{1}},
		"an unknown description":         {target: T{Desc: "Share"}, screen: []string{"[Share]"}, code: action.CapabilityUnsupported},
		"an unknown id":                  {target: T{ID: "car"}, screen: []string{"(cart)"}, code: action.CapabilityUnsupported},
		"no name":                        {screen: []string{"[Pay]"}, code: action.ValidationFailed},
	} {
		found, err := Find(c.target, screen(c.screen...), icons)
		var code action.Code
		var candidates []int
		if err != nil {
			code = err.Code
			for _, candidate := range err.Candidates() {
				candidates = append(candidates, candidate.Ref)
			}
		}
		if found.Ref != c.ref || code != c.code || !slices.Equal(candidates, c.candidates) {
			t.Errorf("%s: got ref %d, error %v, candidates %v", name, found.Ref, err, candidates)
		}
	}
}

func TestErrorsCarryTheirDetails(t *testing.T) {
	wanted := action.Target{Text: "Add", Nth: 13}
	_, err := Find(wanted, screen(slices.Repeat([]string{"[Add]"}, 12)...), icons)
	if err == nil || err.Details["matches"] != 12 || err.Details["target"] != wanted || err.Details["snapshot_id"] != "snp_1" || len(err.Candidates()) != 10 {
		t.Errorf("got %+v", err)
	}
	if _, err := Find(action.Target{Desc: "Share"}, screen(), icons); err == nil || !strings.Contains(err.Next, "robothand teach") {
		t.Errorf("got %v", err)
	}
}

func TestWhatIsFoundHoldsEveryLetterOfTheTargetInOrder(t *testing.T) {
	name := rapid.StringMatching(`[abAB][abAB .-]{0,5}`)
	letters := strings.NewReplacer(" ", "", ".", "", "-", "")
	rapid.Check(t, func(t *rapid.T) {
		ui, text := screen(rapid.SliceOfN(name, 0, 6).Draw(t, "screen")...), name.Draw(t, "text")
		_, unnumbered := Find(action.Target{Text: text}, ui, nil)
		last, count := 0, 0
		for nth := 1; ; nth++ {
			found, err := Find(action.Target{Text: text, Nth: nth}, ui, nil)
			if err != nil {
				break
			}
			if found.Ref <= last || !strings.Contains(letters.Replace(strings.ToLower(*found.Text)), letters.Replace(strings.ToLower(text))) {
				t.Fatalf("match %d is [%d] %q", nth, found.Ref, *found.Text)
			}
			last, count = found.Ref, nth
		}
		if (unnumbered == nil) != (count == 1) {
			t.Fatalf("%d matches gave %v", count, unnumbered)
		}
	})
}

func TestARefIsFoundAgainWhileItCoversHalfOfItsPlace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		earlier, now := screen("Total", "[Pay]"), screen("Total", "[Pay]")
		moved, dy := &now.Elements[1], rapid.IntRange(-60, 60).Draw(t, "dy")
		moved.Ref, moved.Bounds[1], moved.Bounds[3] = 7, moved.Bounds[1]+dy, moved.Bounds[3]+dy
		found, err := FindRef(2, earlier, now)
		if max(dy, -dy) <= 20 != (err == nil) || err == nil && found.Ref != 7 {
			t.Fatalf("got %+v, %v", found, err)
		}
	})
}

func TestARefToSomethingElseIsStale(t *testing.T) {
	for _, now := range []action.UI{screen("[Buy again]"), screen("Pay"), screen()} {
		if _, err := FindRef(1, screen("[Pay]"), now); err == nil || err.Code != action.StaleSnapshot {
			t.Errorf("%+v: got %v", now, err)
		}
	}
	if _, err := FindRef(2, screen("[Pay]"), screen("[Pay]")); err == nil || err.Code != action.StaleSnapshot {
		t.Errorf("a ref that was never issued: got %v", err)
	}
}
