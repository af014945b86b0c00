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
	huma.Register(api, huma.Operation{
		OperationID: "act", Method: http.MethodPost, Path: "/v1/phones/{id}/actions", MaxBodyBytes: maxBodyBytes,
		// ParseBatch tells an unsupported action from a malformed one, which a schema cannot.
		SkipValidateBody: true,
	}, r.act)
	huma.Register(api, huma.Operation{OperationID: "observe", Method: http.MethodGet, Path: "/v1/phones/{id}/observe"}, r.observe)
	huma.Register(api, huma.Operation{OperationID: "receipt", Method: http.MethodGet, Path: "/v1/phones/{id}/receipt"}, r.receipt)
	huma.Register(api, huma.Operation{OperationID: "phones", Method: http.MethodGet, Path: "/v1/phones"}, r.phones)
	huma.Register(api, huma.Operation{OperationID: "phone", Method: http.MethodGet, Path: "/v1/phones/{id}"}, r.phone)
	huma.Register(api, huma.Operation{OperationID: "stop", Method: http.MethodPost, Path: "/v1/phones/{id}" + stopPath}, r.stop)
	huma.Register(api, huma.Operation{OperationID: "clear", Method: http.MethodPost, Path: "/v1/phones/{id}/clear"}, r.clear)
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
	Key     string `header:"Idempotency-Key"`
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
	Screenshot bool   `query:"screenshot"`
}

func (r routes) observe(ctx context.Context, in *observeInput) (*output[action.Observation], error) {
	seen, err := r.ledger.Observe(ctx, device(ctx, in.ID), action.ObserveRequest{Screenshot: in.Screenshot})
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
