package remote

import (
	"image"
	"testing"

	"github.com/robothand/robothand/action"
)

func TestPromptTakesOnlyItsOwnAnswersAndOneAtATime(t *testing.T) {
	corners, head := make([]action.Point, 4), &action.Point{}
	requests := map[string]action.CalibrationRequest{
		"jog": {Do: action.JogHead, ByMM: &action.Point{X: 1}}, "press": {Do: action.PressStylus}, "next": {Do: action.AnswerPrompt},
		"corners": {Do: action.AnswerPrompt, Corners: corners}, "at": {Do: action.AnswerPrompt, At: &action.Point{X: 5, Y: 5}},
		"off": {Do: action.AnswerPrompt, At: &action.Point{X: 5, Y: 20}},
	}
	for _, c := range []struct {
		prompt action.Prompt
		takes  map[string]bool
	}{
		{action.Prompt{Kind: action.OpenPage}, nil},
		{action.Prompt{Kind: action.ClearArm, HeadMM: head}, map[string]bool{"jog": true, "next": true}},
		{action.Prompt{Kind: action.CheckOutline, Corners: corners}, map[string]bool{"corners": true}},
		{action.Prompt{Kind: action.PlaceTip, HeadMM: head}, map[string]bool{"jog": true, "press": true, "at": true}},
	} {
		for name, request := range requests {
			q := newQuestion(c.prompt, nil)
			q.screen = image.Pt(10, 20)
			if request.PromptID = "an earlier one"; q.take(request) == nil {
				t.Errorf("%s took a %s for another prompt", q.Kind, name)
			}
			request.PromptID = q.ID
			first, second := q.take(request), q.take(request)
			if (first == nil) != c.takes[name] || second == nil || (len(q.requests) == 1) != c.takes[name] {
				t.Errorf("%s answered a %s with %v, and its repeat with %v", q.Kind, name, first, second)
			}
		}
	}
}
