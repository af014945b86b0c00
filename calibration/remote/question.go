package remote

import (
	"crypto/rand"
	"image"

	"github.com/robothand/robothand/action"
)

// question is a prompt that is open. The desk's lock guards it.
type question struct {
	action.Prompt
	picture []byte
	// screen bounds the answer to a point prompt.
	screen image.Point
	// requests has room whenever the prompt is not busy.
	requests chan action.CalibrationRequest
}

func newQuestion(prompt action.Prompt, picture []byte) *question {
	prompt.ID = rand.Text()
	return &question{Prompt: prompt, picture: picture, requests: make(chan action.CalibrationRequest, 1)}
}

// take hands a request on if it suits the question, which may be nil.
func (q *question) take(request action.CalibrationRequest) *action.Error {
	if q == nil || q.ID != request.PromptID {
		err := action.Errorf(action.NotFound, "The calibration is not waiting at that prompt.")
		err.Next = "Nothing moved. Read the calibration, and answer the prompt that it has now."
		return err
	}
	if q.Busy {
		return action.Errorf(action.DeviceBusy, "The rig is still doing what it was last asked.")
	}
	if !q.suits(request) {
		return action.Errorf(action.ValidationFailed,
			"That does not answer this %s prompt. clear takes jog and next; outline, next with corners; and point, jog, press, and next with a place on the screen.", q.Kind)
	}
	q.Busy, q.Problem = true, ""
	q.requests <- request
	return nil
}

func (q *question) suits(r action.CalibrationRequest) bool {
	switch {
	case r.Do == action.JogHead:
		return q.HeadMM != nil
	case r.Do == action.PressStylus:
		return q.Kind == action.PlaceTip
	case q.Kind == action.CheckOutline:
		return len(r.Corners) == len(q.Corners) && r.At == nil
	case q.Kind == action.PlaceTip:
		return r.At != nil && r.Corners == nil && action.Screen{Width: q.screen.X, Height: q.screen.Y}.Contains(*r.At)
	}
	return q.Kind == action.ClearArm && r.Corners == nil && r.At == nil
}
