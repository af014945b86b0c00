package api

import (
	"context"
	"net/http"

	"github.com/robothand/robothand/action"
)

func (r routes) calibration(ctx context.Context, in *idInput) (*output[action.Calibration], error) {
	calibration, err := r.ledger.Calibrate(ctx, callerOf(ctx), in.ID, nil)
	return respond(ctx, calibration, err)
}

type calibrateInput struct {
	ID   string `path:"id"`
	Body action.CalibrationRequest
}

func (r routes) calibrate(ctx context.Context, in *calibrateInput) (*output[action.Calibration], error) {
	calibration, err := r.ledger.Calibrate(ctx, callerOf(ctx), in.ID, &in.Body)
	return respond(ctx, calibration, err)
}

type calibrationFileInput struct {
	ID   string                 `path:"id"`
	File action.CalibrationFile `path:"file" enum:"picture,report"`
}

func (r routes) calibrationFile(ctx context.Context, in *calibrationFileInput) (*pictureOutput, error) {
	data, err := r.ledger.CalibrationFile(ctx, callerOf(ctx), in.ID, in.File)
	if err != nil {
		return nil, refuse(ctx, err)
	}
	return &pictureOutput{http.DetectContentType(data), data}, nil
}
