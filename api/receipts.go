package api

import (
	"context"

	"github.com/robothand/robothand/action"
)

type usageInput struct{ action.Filter }

func (r routes) usage(ctx context.Context, in *usageInput) (*output[action.Usage], error) {
	usage, err := r.ledger.Usage(callerOf(ctx), in.Filter)
	return respond(ctx, usage, err)
}

type receiptsInput struct {
	action.Filter
	Cursor int64 `query:"cursor" doc:"The next of the page before."`
	Limit  int   `query:"limit" doc:"1 to 1000, default 100."`
}

func (r routes) receipts(ctx context.Context, in *receiptsInput) (*output[action.ReceiptPage], error) {
	page, err := r.ledger.Receipts(callerOf(ctx), in.Filter, in.Cursor, in.Limit)
	return respond(ctx, page, err)
}

type resolveInput struct {
	ID   string `path:"id"`
	Body action.Verdict
}

func (r routes) resolve(ctx context.Context, in *resolveInput) (*output[action.Receipt], error) {
	receipt, err := r.ledger.Resolve(ctx, callerOf(ctx), in.ID, in.Body)
	return respond(ctx, receipt, err)
}

type pictureInput struct {
	ID     string        `path:"id"`
	Moment action.Moment `path:"moment" enum:"before,after"`
	Key    string        `query:"key" required:"true"`
}

type pictureOutput struct {
	ContentType string `header:"Content-Type"`
	Body        []byte
}

func (r routes) picture(ctx context.Context, in *pictureInput) (*pictureOutput, error) {
	jpeg, err := r.ledger.Picture(ctx, callerOf(ctx), in.ID, in.Key, in.Moment)
	if err != nil {
		return nil, refuse(ctx, err)
	}
	return &pictureOutput{"image/jpeg", jpeg}, nil
}
