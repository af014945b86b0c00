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
		return huma.Operation{OperationID: id, Method: method, Path: "/v1" + path, Summary: summary}
	}
	act := route("act", http.MethodPost, "/phones/{id}/actions", "Run a batch of actions")
	// ParseBatch names the action at fault and quotes no secret, which a schema's errors would.
	act.MaxBodyBytes, act.SkipValidateBody = maxBodyBytes, true
	huma.Register(api, act, r.act)
	huma.Register(api, route("observe", http.MethodGet, "/phones/{id}/observe", "Read the screen"), r.observe)
	huma.Register(api, route("receipt", http.MethodGet, "/phones/{id}/receipt", "Say what happened under an idempotency key"), r.receipt)
	huma.Register(api, route("phones", http.MethodGet, "/phones", "List the phones"), r.phones)
	huma.Register(api, route("phone", http.MethodGet, "/phones/{id}", "Give a phone's state and capabilities"), r.phone)
	huma.Register(api, route("stop", http.MethodPost, "/phones/{id}"+stopPath, "Lift the stylus and halt the rig"), r.stop)
	huma.Register(api, route("clear", http.MethodPost, "/phones/{id}/clear", "End a stop"), r.clear)
	huma.Register(api, route("acquire", http.MethodPost, "/phones/{id}/lease", "Lease a phone, or renew its lease"), r.acquire)
	huma.Register(api, route("release", http.MethodDelete, "/phones/{id}/lease", "End a lease"), r.release)
	huma.Register(api, route("resolve", http.MethodPost, "/phones/{id}/resolution", "Record what a person found of an unknown outcome"), r.resolve)
	huma.Register(api, route("picture", http.MethodGet, "/phones/{id}/pictures/{moment}", "Give the screen before or after an action"), r.picture)
	huma.Register(api, route("live", http.MethodGet, "/phones/{id}/live/{view}", "Give the newest frame of a live view"), r.live)
	huma.Register(api, route("calibration", http.MethodGet, "/phones/{id}/calibration", "Say how a rig's calibration stands"), r.calibration)
	huma.Register(api, route("calibrate", http.MethodPost, "/phones/{id}/calibration", "Start, steer or cancel a calibration"), r.calibrate)
	huma.Register(api, route("calibrationFile", http.MethodGet, "/phones/{id}/calibration/{file}", "Give a calibration's picture or report"), r.calibrationFile)
	huma.Register(api, route("receipts", http.MethodGet, "/receipts", "List the receipts of actions, newest first"), r.receipts)
	huma.Register(api, route("usage", http.MethodGet, "/usage", "Count the receipts of actions"), r.usage)
	huma.Register(api, route("issueTicket", http.MethodPost, "/tickets", "Make a ticket that opens one session"), r.issueTicket)
	huma.Register(api, route("openSession", http.MethodPost, "/session", "Trade a person's key, or a ticket, for a session"), r.openSession)
	huma.Register(api, route("identity", http.MethodGet, "/session", "Say who is calling"), r.identity)
	huma.Register(api, route("endSession", http.MethodDelete, "/session", "End a session"), r.endSession)
	huma.Register(api, route("keys", http.MethodGet, "/keys", "List the API keys"), r.keys)
	huma.Register(api, route("createKey", http.MethodPost, "/keys", "Make an API key"), r.createKey)
	huma.Register(api, route("revokeKey", http.MethodDelete, "/keys/{id}", "Revoke an API key"), r.revokeKey)
	huma.Register(api, route("createLogin", http.MethodPost, "/phones/{id}/login", "Make or replace a rig's broker login"), r.createLogin)
	huma.Register(api, route("revokeLogin", http.MethodDelete, "/phones/{id}/login", "Revoke a rig's broker login"), r.revokeLogin)
}

type output[T any] struct{ Body T }

func respond[T any](ctx context.Context, body T, err *action.Error) (*output[T], error) {
	if err != nil {
		return nil, refuse(ctx, err)
	}
	return &output[T]{body}, nil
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
	result, err := r.ledger.Act(ctx, ledger.Request{Caller: callerOf(ctx), Phone: in.ID, Key: in.Key, Batch: batch})
	return respond(ctx, result, err)
}

type observeInput struct {
	ID         string `path:"id"`
	Screenshot bool   `query:"screenshot" doc:"Add the picture, as a JPEG in device pixels."`
	Elements   bool   `query:"elements" default:"true" doc:"False leaves the elements out, which is quicker."`
	LeaseID    string `header:"Lease-Id" doc:"Renews that lease."`
}

func (r routes) observe(ctx context.Context, in *observeInput) (*output[action.Observation], error) {
	seen, err := r.ledger.Observe(ctx, callerOf(ctx), in.ID, in.LeaseID, action.ObserveRequest{Screenshot: in.Screenshot, SkipElements: !in.Elements})
	return respond(ctx, seen, err)
}

type receiptInput struct {
	ID  string `path:"id"`
	Key string `query:"key" required:"true"`
}

func (r routes) receipt(ctx context.Context, in *receiptInput) (*output[action.Lookup], error) {
	lookup, err := r.ledger.Receipt(callerOf(ctx), in.ID, "", in.Key)
	return respond(ctx, lookup, err)
}
