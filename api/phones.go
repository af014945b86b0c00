package api

import (
	"context"
	"time"

	"github.com/robothand/robothand/action"
)

const stopPath = "/stop"

func (r routes) phones(ctx context.Context, _ *struct{}) (*output[action.PhoneList], error) {
	list, err := r.ledger.Phones(callerOf(ctx))
	return respond(ctx, list, err)
}

type idInput struct {
	ID string `path:"id"`
}

func (r routes) phone(ctx context.Context, in *idInput) (*output[action.Phone], error) {
	phone, err := r.ledger.Phone(ctx, callerOf(ctx), in.ID)
	return respond(ctx, phone, err)
}

type stopInput struct {
	ID     string `path:"id"`
	Reason string `query:"reason" doc:"Shown to whoever finds the rig stopped."`
}

func (r routes) stop(ctx context.Context, in *stopInput) (*output[action.Phone], error) {
	phone, err := r.ledger.Stop(callerOf(ctx), in.ID, in.Reason)
	return respond(ctx, phone, err)
}

type clearInput struct {
	ID     string `path:"id"`
	StopID string `query:"stopId" doc:"The phone's stopId, so that a late request cannot undo a later stop."`
}

func (r routes) clear(ctx context.Context, in *clearInput) (*output[action.Phone], error) {
	phone, err := r.ledger.Clear(ctx, callerOf(ctx), in.ID, in.StopID)
	return respond(ctx, phone, err)
}

type leaseInput struct {
	ID      string `path:"id"`
	LeaseID string `header:"Lease-Id" doc:"The lease to renew or end."`
	Seconds int32  `query:"ttlSeconds" doc:"How long the lease lasts unused: 1 to 3600, default 300."`
}

func (r routes) acquire(ctx context.Context, in *leaseInput) (*output[action.Lease], error) {
	lease, err := r.ledger.Acquire(ctx, callerOf(ctx), in.ID, in.LeaseID, time.Duration(in.Seconds)*time.Second)
	return respond(ctx, lease, err)
}

func (r routes) release(ctx context.Context, in *leaseInput) (*output[action.Release], error) {
	ended, err := r.ledger.Release(callerOf(ctx), in.ID, in.LeaseID)
	return respond(ctx, ended, err)
}
