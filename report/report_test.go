package report

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/robothand/robothand/action"
)

// indiscreetPhone gives a picture of anything, and shows the same text whatever was typed.
type indiscreetPhone struct {
	text   string
	secret bool
	asked  []string
}

func blankJPEG() []byte {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, image.NewGray(image.Rect(0, 0, 18, 40)), nil)
	return file.Bytes()
}

func (*indiscreetPhone) Phone(context.Context) (action.Phone, error) {
	return action.Phone{ID: "demo", Capabilities: action.Capabilities{Screen: action.Screen{Width: 1080, Height: 2400}}}, nil
}

func (p *indiscreetPhone) Picture(_ context.Context, key string, _ action.Moment) ([]byte, error) {
	p.asked = append(p.asked, key)
	return blankJPEG(), nil
}

func (p *indiscreetPhone) Observe(context.Context, bool) (action.Observation, error) {
	return action.Observation{Text: p.text, MayShowSecrets: p.secret, Screenshot: &action.Screenshot{Data: blankJPEG()}}, nil
}

// failing runs the actions, and fails the last with the screen's text as its candidate.
func (p *indiscreetPhone) failing(name string, actions ...action.Action) *Report {
	run := Run{Name: name, Key: name}
	for i, a := range actions {
		run.Batch.Actions = append(run.Batch.Actions, action.Step{Action: a})
		run.Result.Results = append(run.Result.Results, action.Result{Index: i, Receipt: fmt.Sprint(i)})
	}
	run.Result.Results[len(actions)-1].Error = action.Errorf(action.TargetNotFound, "No match.").With("candidates", []action.Candidate{{Text: &p.text}})
	r := New(run)
	r.Illustrate(context.Background(), p)
	return r
}

func written(t interface{ Fatal(...any) }, r *Report) (junit, page string) {
	var x, h strings.Builder
	if err := errors.Join(r.writeJUnit(&x), trace.Execute(&h, r)); err != nil {
		t.Fatal(err)
	}
	return x.String(), h.String()
}

var (
	plainTap = action.Action{Type: action.Tap, Target: action.At(540, 1200)}
	home     = action.Action{Type: action.Home}
	secrets  = []action.Action{
		{Type: action.TypeText, Text: "hunter2"},
		{Type: action.OpenURL, URL: "https://shop.example/?token=hunter2"},
		{Type: action.Unlock, PIN: "7777"},
		{Type: action.Tap, Target: action.At(777, 777), Sensitive: true},
		{Type: action.Tap, Target: &action.Target{Text: "hunter2"}, Sensitive: true},
		{Type: action.Swipe, From: &action.Point{X: 777}, To: &action.Point{Y: 777}, Sensitive: true},
		{Type: action.OpenApp, Package: "hunter2", Sensitive: true},
	}
)

func TestSecretsStayOutUntilThePhoneHasLeftTheirScreen(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		actions := rapid.SliceOfN(rapid.OneOf(rapid.Just(plainTap), rapid.Just(home), rapid.SampledFrom(secrets)), 1, 8).Draw(t, "actions")
		phone := &indiscreetPhone{text: "on the screen", secret: rapid.Bool().Draw(t, "typed before this batch")}
		junit, page := written(t, phone.failing("flow", actions...))
		// exposed says whether a secret came before this action's end, with no trip home between them.
		exposed := func(index int) bool {
			for i := index; i >= 0 && (i == index || actions[i] != home); i-- {
				if slices.Contains(secrets, actions[i]) {
					return true
				}
			}
			return false
		}
		for i := range actions {
			if pictured := slices.Contains(phone.asked, fmt.Sprint(i)); pictured == exposed(i) {
				t.Errorf("action %d is pictured: %v", i, pictured)
			}
		}
		hidden := phone.secret || exposed(len(actions)-1)
		if shown := strings.Count(page, "data:image") - len(phone.asked); hidden && shown != 0 || !hidden && shown != 1 {
			t.Errorf("there are %d pictures of the last screen", shown)
		}
		for _, text := range []string{junit, pictureData.ReplaceAllString(page, "")} {
			if strings.Contains(text, "hunter2") || strings.Contains(text, "777") || strings.Contains(text, phone.text) == hidden {
				t.Errorf("with the screen hidden: %v\n%s", hidden, text)
			}
		}
	})
}

var pictureData = regexp.MustCompile(`data:image[^"]*`)

// shape lists the elements and attributes of both files.
func shape(t *rapid.T, junit, page string) (names []string) {
	for decoder := xml.NewDecoder(strings.NewReader(junit)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatalf("%v in\n%s", err, junit)
		}
		if element, ok := token.(xml.StartElement); ok {
			names = append(names, fmt.Sprint(element.Name.Local, len(element.Attr)))
		}
	}
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	for node := range root.Descendants() {
		if node.Type != html.TextNode {
			names = append(names, fmt.Sprint(node.Data, len(node.Attr)))
		}
	}
	return names
}

func TestAnyTextStaysText(t *testing.T) {
	hostile := rapid.SampledFrom([]string{"<script>", "</pre>", "</title>", `" onload="`, "]]>", "<!--", "&lt;", "\x00", "\x1b", "\xff", "\uffff", "{{.}}"})
	rapid.Check(t, func(t *rapid.T) {
		of := func(text string) []string {
			junit, page := written(t, (&indiscreetPhone{text: text}).failing(text, action.Action{Type: action.Tap, Target: &action.Target{Text: text}}))
			return shape(t, junit, page)
		}
		text := strings.Join(rapid.SliceOfN(rapid.OneOf(hostile, rapid.StringN(1, 9, -1)), 1, 6).Draw(t, "text"), "")
		if got, want := of(text), of("plain"); !slices.Equal(got, want) {
			t.Errorf("the text changed the files' shape:\n%v\n%v", got, want)
		}
	})
}

func TestUnknownOutcomeIsAnErrorAndAPartialOneAFailure(t *testing.T) {
	for want, cause := range map[string]*action.Error{
		`failures="0" errors="1"`: action.Errorf(action.OutcomeUnknown, "Lost."),
		`failures="1" errors="0"`: action.Errorf(action.TextMismatch, "Wrong.").Partial(),
	} {
		junit, _ := written(t, New(Run{Batch: action.Batch{Actions: []action.Step{{Action: home}}}, Result: action.BatchResult{Results: []action.Result{{Error: cause}}}}))
		if !strings.Contains(junit, want) || !strings.Contains(junit, cause.Next) {
			t.Errorf("want %s in\n%s", want, junit)
		}
	}
}

func TestTouchIsMarkedInItsPlace(t *testing.T) {
	if _, page := written(t, (&indiscreetPhone{}).failing("flow", plainTap)); strings.Count(page, `<circle cx="9.0" cy="20.0"`) != 1 {
		t.Errorf("the middle of the screen is not marked once:\n%s", page)
	}
}
