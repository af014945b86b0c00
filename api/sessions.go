package api

import (
	"context"

	"github.com/robothand/robothand/action"
)

func (r routes) issueTicket(ctx context.Context, _ *struct{}) (*output[action.Pass], error) {
	pass, err := r.ledger.IssueTicket(callerOf(ctx), visitOf(ctx).token)
	return respond(ctx, pass, err)
}

func (r routes) openSession(ctx context.Context, _ *struct{}) (*output[action.Pass], error) {
	pass, err := r.ledger.OpenSession(callerOf(ctx), visitOf(ctx).token)
	return respond(ctx, pass, err)
}

func (r routes) identity(ctx context.Context, _ *struct{}) (*output[action.Identity], error) {
	caller := callerOf(ctx)
	return respond(ctx, action.Identity{OrgID: caller.Org, Grant: caller.Grant}, nil)
}

func (r routes) endSession(ctx context.Context, _ *struct{}) (*output[revocation], error) {
	return respond(ctx, revocation{"session"}, r.ledger.EndSession(visitOf(ctx).token))
}
