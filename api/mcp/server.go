// Package mcp offers the ledger as MCP tools, with places on a grid of 0 to 1000.
// It only translates: checking the API key is left to the api package, and every
// decision to the ledger.
package mcp

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/ledger"
)

var identity = &sdk.Implementation{Name: "robothand", Version: "1"}

const instructions = `A robot's stylus touches a real phone. Places are on a grid from 0 to 1000 on each axis, from the top left.
Look with screenshot or ui_snapshot, and pass the frameId as observedFrame so that you never act on a screen that has changed.
Give each action its own idempotencyKey, and reuse it to retry that action: it will not be done twice.
After action_outcome_unknown, look at the screen or call get_receipt. Never repeat the action under a new key without looking.`

// tools are the handlers, and the server that they are added to.
type tools struct {
	server   *sdk.Server
	ledger   *ledger.Ledger
	callerOf func(context.Context) ledger.Caller
}

// Handler serves streamable HTTP with no sessions. callerOf says whose request a context is.
func Handler(l *ledger.Ledger, callerOf func(context.Context) ledger.Caller, maxBodyBytes int64) http.Handler {
	t := tools{sdk.NewServer(identity, &sdk.ServerOptions{Instructions: instructions}), l, callerOf}
	t.server.AddReceivingMiddleware(shortenProse, refuseRepeats)
	t.addDeviceTools()
	t.addActionTools()
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return t.server }, &sdk.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, MaxRequestBodyBytes: maxBodyBytes,
		// It would refuse a reverse proxy's Host, and a page on a rebound name has no API key.
		DisableLocalhostProtection: true,
	})
	return http.NewCrossOriginProtection().Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// The SDK insists that a client accept a stream, though it will never be sent one.
		r.Header.Set("Accept", "application/json, text/event-stream")
		handler.ServeHTTP(w, r)
	}))
}

// refuseRepeats comes before the SDK, which keeps only the last of an argument that is given twice.
func refuseRepeats(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if call, ok := request.(*sdk.CallToolRequest); ok && call.Params != nil {
			if err := action.CheckRepeats(call.Params.Arguments); err != nil {
				return failure(err), nil
			}
		}
		return next(ctx, method, request)
	}
}

// effect says what a tool does to the world.
type effect int

const (
	reads effect = iota
	reserves
	touches
)

// illustrated is an output that has a block besides its text.
type illustrated interface{ picture() sdk.Content }

// add publishes a tool whose schemas come from its types. The SDK checks both, and words a bad input as prose.
func add[In, Out any](t tools, name string, does effect, description string, handle func(context.Context, ledger.Caller, In) (Out, *action.Error)) {
	sdk.AddTool(t.server, &sdk.Tool{
		Name: name, Description: description, InputSchema: schemaOf[In](), OutputSchema: schemaOf[Out](),
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: does == reads, DestructiveHint: new(does == touches)},
	}, func(ctx context.Context, _ *sdk.CallToolRequest, in In) (*sdk.CallToolResult, Out, error) {
		out, refusal := handle(ctx, t.callerOf(ctx), in)
		if refusal != nil {
			return nil, out, envelope{refusal}
		}
		shown, ok := any(out).(illustrated)
		if !ok {
			return nil, out, nil
		}
		text, err := json.Marshal(out)
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: string(text)}, shown.picture()}}, out, err
	})
}

func failure(err *action.Error) *sdk.CallToolResult {
	result := &sdk.CallToolResult{}
	result.SetError(envelope{err})
	return result
}

// envelope is an error whose text is JSON, with each detail both at the top and under details.
type envelope struct{ cause *action.Error }

func (e envelope) Error() string {
	fields := map[string]any{}
	if maps.Copy(fields, e.cause.Details); len(fields) > 0 {
		details := maps.Clone(fields)
		// These are too long to give a model twice.
		delete(details, "results")
		delete(details, "observation")
		fields["details"] = details
	}
	maps.Copy(fields, map[string]any{"code": e.cause.Code, "message": e.cause.Message, "retryable": e.cause.Retryable, "next": e.cause.Next})
	text, _ := json.Marshal(fields) // details are plain data
	return string(text)
}
