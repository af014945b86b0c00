package api

import (
	"context"
	"net/http"

	"github.com/robothand/robothand/action"
)

type liveInput struct {
	ID     string      `path:"id"`
	View   action.View `path:"view" enum:"screen,camera"`
	SeenMs int64       `query:"seen" doc:"The Taken-Ms of the last frame that the caller had. The answer waits for another."`
}

type liveOutput struct {
	Status      int
	ContentType string `header:"Content-Type"`
	TakenMs     int64  `header:"Taken-Ms" doc:"When the camera delivered the frame, in Unix milliseconds on the rig's clock."`
	Body        []byte
}

func (r routes) live(ctx context.Context, in *liveInput) (*liveOutput, error) {
	frame, err := r.ledger.Live(ctx, callerOf(ctx), in.ID, in.View, in.SeenMs)
	switch {
	case err != nil:
		return nil, refuse(ctx, err)
	case len(frame.JPEG) == 0:
		return &liveOutput{Status: http.StatusNoContent, TakenMs: frame.TakenMs}, nil
	}
	return &liveOutput{http.StatusOK, "image/jpeg", frame.TakenMs, frame.JPEG}, nil
}
