package api

import (
	"context"

	"github.com/robothand/robothand/action"
)

const stopPath = "/stop"

func (r routes) phones(ctx context.Context, _ *struct{}) (*output[action.PhoneList], error) {
	return respond(ctx, r.ledger.Phones(visitOf(ctx).caller.Org), nil)
}

type phoneInput struct {
	ID string `path:"id"`
}

func (r routes) phone(ctx context.Context, in *phoneInput) (*output[action.Phone], error) {
	phone, err := r.ledger.Phone(ctx, device(ctx, in.ID))
	return respond(ctx, phone, err)
}

type stopInput struct {
	ID     string `path:"id"`
	Reason string `query:"reason" doc:"Shown to whoever finds the rig stopped."`
}

func (r routes) stop(ctx context.Context, in *stopInput) (*output[action.Phone], error) {
	phone, err := r.ledger.Stop(device(ctx, in.ID), in.Reason)
	return respond(ctx, phone, err)
}

type clearInput struct {
	ID     string `path:"id"`
	StopID string `query:"stopId" doc:"The phone's stopId, so that a late request cannot undo a later stop."`
}

func (r routes) clear(ctx context.Context, in *clearInput) (*output[action.Phone], error) {
	phone, err := r.ledger.Clear(ctx, device(ctx, in.ID), in.StopID)
	return respond(ctx, phone, err)
}
