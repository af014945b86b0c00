package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/ledger"
)

type routes struct{ ledger *ledger.Ledger }

func (r routes) register(api huma.API) {
	route := func(id, method, path, summary string) huma.Operation {
		return huma.Operation{OperationID: id, Method: method, Path: "/v1/phones" + path, Summary: summary}
	}
	act := route("act", http.MethodPost, "/{id}/actions", "Run a batch of actions")
	// ParseBatch names the action at fault and quotes no secret, which a schema's errors would.
	act.MaxBodyBytes, act.SkipValidateBody = maxBodyBytes, true
	huma.Register(api, act, r.act)
	huma.Register(api, route("observe", http.MethodGet, "/{id}/observe", "Read the screen"), r.observe)
	huma.Register(api, route("receipt", http.MethodGet, "/{id}/receipt", "Say what happened under an idempotency key"), r.receipt)
	huma.Register(api, route("phones", http.MethodGet, "", "List the phones"), r.phones)
	huma.Register(api, route("phone", http.MethodGet, "/{id}", "Give a phone's state and capabilities"), r.phone)
	huma.Register(api, route("stop", http.MethodPost, "/{id}"+stopPath, "Lift the stylus and halt the rig"), r.stop)
	huma.Register(api, route("clear", http.MethodPost, "/{id}/clear", "End a stop"), r.clear)
}

type output[T any] struct{ Body T }

func respond[T any](ctx context.Context, body T, err *action.Error) (*output[T], error) {
	if err != nil {
		return nil, refuse(ctx, err)
	}
	return &output[T]{body}, nil
}

func device(ctx context.Context, id string) action.Device {
	return action.Device{Org: visitOf(ctx).caller.Org, ID: id}
}

type actInput struct {
	ID      string `path:"id"`
	Key     string `header:"Idempotency-Key" doc:"The same request under this key replays its results, and moves nothing."`
	RawBody []byte `contentType:"application/json"`
}

// Resolve refuses a key that is blank or given twice. A blank one is usually an
// unset variable, and taking it for no key would leave a retry unprotected.
func (in *actInput) Resolve(ctx huma.Context) []error {
	request, _ := humago.Unwrap(ctx)
	if keys := request.Header.Values("Idempotency-Key"); len(keys) > 1 || len(keys) == 1 && in.Key == "" {
		return []error{&huma.ErrorDetail{Location: "header.Idempotency-Key", Message: "give it once, and not empty"}}
	}
	return nil
}

func (r routes) act(ctx context.Context, in *actInput) (*output[action.BatchResult], error) {
	batch, err := action.ParseBatch(in.RawBody)
	if err != nil {
		return nil, refuse(ctx, err)
	}
	result, err := r.ledger.Act(ctx, ledger.Request{Device: device(ctx, in.ID), Key: in.Key, Batch: batch})
	return respond(ctx, result, err)
}

type observeInput struct {
	ID         string `path:"id"`
	Screenshot bool   `query:"screenshot" doc:"Add the picture, as a JPEG in device pixels."`
	Elements   bool   `query:"elements" default:"true" doc:"False leaves the elements out, which is quicker."`
}

func (r routes) observe(ctx context.Context, in *observeInput) (*output[action.Observation], error) {
	seen, err := r.ledger.Observe(ctx, device(ctx, in.ID), action.ObserveRequest{Screenshot: in.Screenshot, SkipElements: !in.Elements})
	return respond(ctx, seen, err)
}

type receiptInput struct {
	ID  string `path:"id"`
	Key string `query:"key" required:"true"`
}

func (r routes) receipt(ctx context.Context, in *receiptInput) (*output[action.Lookup], error) {
	lookup, err := r.ledger.Receipt(device(ctx, in.ID), in.Key)
	return respond(ctx, lookup, err)
}
