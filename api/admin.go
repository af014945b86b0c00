package api

import (
	"context"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/ledger"
)

func administer[T any](ctx context.Context, l *ledger.Ledger, work func(ledger.Admin) (T, error)) (*output[T], error) {
	var body T
	err := l.Administer(callerOf(ctx), func(admin ledger.Admin) (err error) {
		body, err = work(admin)
		return err
	})
	return respond(ctx, body, err)
}

type revocation struct {
	Revoked string `json:"revoked"`
}

type grantInput struct{ Body action.Grant }

func (r routes) keys(ctx context.Context, _ *struct{}) (*output[action.KeyList], error) {
	return administer(ctx, r.ledger, ledger.Admin.Keys)
}

func (r routes) createKey(ctx context.Context, in *grantInput) (*output[action.APIKey], error) {
	return administer(ctx, r.ledger, func(a ledger.Admin) (action.APIKey, error) { return a.CreateKey(in.Body) })
}

func (r routes) revokeKey(ctx context.Context, in *idInput) (*output[revocation], error) {
	return administer(ctx, r.ledger, func(a ledger.Admin) (revocation, error) { return revocation{in.ID}, a.RevokeKey(in.ID) })
}

func (r routes) createLogin(ctx context.Context, in *idInput) (*output[action.RigLogin], error) {
	return administer(ctx, r.ledger, func(a ledger.Admin) (action.RigLogin, error) { return a.CreateRigLogin(in.ID) })
}

func (r routes) revokeLogin(ctx context.Context, in *idInput) (*output[revocation], error) {
	return administer(ctx, r.ledger, func(a ledger.Admin) (revocation, error) { return revocation{in.ID}, a.RevokeRigLogin(in.ID) })
}
