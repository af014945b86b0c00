package remote

import (
	"context"
	"errors"
	"image"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/calibration"
	"github.com/robothand/robothand/space"
	"github.com/robothand/robothand/vision"
)

// guide plays the person's part in a guided calibration, from the desk's requests.
type guide struct{ *Desk }

// ask obeys jogs and presses until the question is answered. With no head there are none.
func (g guide) ask(ctx context.Context, q *question, head *calibration.Head) (request action.CalibrationRequest, err error) {
	defer g.locked(func() { g.question = nil })
	for problem := ""; ; {
		g.locked(func() {
			if g.question, q.Busy, q.Problem = q, false, problem; head != nil {
				q.HeadMM = new(action.Point(head.Position()))
			}
		})
		select {
		case request = <-q.requests:
		case <-ctx.Done():
			return request, ctx.Err()
		}
		switch request.Do {
		case action.JogHead:
			err = head.Jog(ctx, space.ArmMM(*request.ByMM))
		case action.PressStylus:
			err = head.Press(ctx)
		default:
			return request, nil
		}
		if problem = ""; errors.Is(err, calibration.ErrOutOfTravel) {
			problem = "That is beyond the machine's travel."
		} else if err != nil {
			return request, err
		}
	}
}

func (g guide) Clear(ctx context.Context, head calibration.Head) error {
	_, err := g.ask(ctx, newQuestion(action.Prompt{Kind: action.ClearArm}, nil), &head)
	return err
}

func (g guide) Outline(ctx context.Context, picture vision.Shot, corners calibration.Corners) (calibration.Corners, error) {
	prompt := action.Prompt{Kind: action.CheckOutline}
	for _, corner := range corners {
		prompt.Corners = append(prompt.Corners, action.Point(corner))
	}
	answer, err := g.ask(ctx, newQuestion(prompt, picture.JPEG()), nil)
	for i, corner := range answer.Corners {
		corners[i] = space.CameraPx(corner)
	}
	return corners, err
}

func (g guide) Point(ctx context.Context, head calibration.Head, ask calibration.Point) (space.ScreenPx, error) {
	q := newQuestion(action.Prompt{Kind: action.PlaceTip, At: new(action.Point(ask.At)), Number: ask.Number, Of: ask.Of}, ask.Screen.Data)
	q.screen = image.Pt(ask.Screen.Width, ask.Screen.Height)
	answer, err := g.ask(ctx, q, &head)
	if err != nil {
		return space.ScreenPx{}, err
	}
	return space.ScreenPx(*answer.At), nil
}
