package mcp

import (
	"context"
	"fmt"
	"net/http"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/api/client"
)

// Relay offers a running ledger's tools on another transport, such as standard input and output, until that ends.
func Relay(ctx context.Context, to *client.Client, transport sdk.Transport) error {
	r := relay{to}
	session, err := r.connect(ctx)
	if err != nil {
		return fmt.Errorf("%w; check that the ledger is running, and the API key", err)
	}
	listed, err := session.ListTools(ctx, nil)
	_ = session.Close() // there is nothing on the server to end
	if err != nil {
		return err
	}
	server := sdk.NewServer(identity, &sdk.ServerOptions{Instructions: instructions})
	for _, tool := range listed.Tools {
		server.AddTool(tool, r.call)
	}
	return server.Run(ctx, transport)
}

type relay struct{ to *client.Client }

// RoundTrip implements http.RoundTripper, with the client's key and trust.
func (r relay) RoundTrip(request *http.Request) (*http.Response, error) {
	return r.to.Send(request.Clone(request.Context()))
}

func (r relay) connect(ctx context.Context) (*sdk.ClientSession, error) {
	return sdk.NewClient(identity, nil).Connect(ctx, &sdk.StreamableClientTransport{
		Endpoint: r.to.URL("mcp", nil), HTTPClient: &http.Client{Transport: r}, MaxRetries: -1, DisableStandaloneSSE: true,
	}, nil)
}

// call connects afresh, so that the relay outlives a restart of the ledger.
func (r relay) call(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	session, err := r.connect(ctx)
	if err != nil {
		return failure(action.Errorf(action.PhoneUnavailable, "The ledger is out of reach, or refuses the API key: %v.", err)), nil
	}
	defer session.Close()
	params := &sdk.CallToolParams{Name: request.Params.Name}
	if len(request.Params.Arguments) > 0 {
		params.Arguments = request.Params.Arguments
	}
	result, err := session.CallTool(ctx, params)
	if err != nil {
		return failure(action.Errorf(action.OutcomeUnknown, "The ledger's answer was lost, and get_receipt will have it: %v.", err)), nil
	}
	return &sdk.CallToolResult{Content: result.Content, StructuredContent: result.StructuredContent, IsError: result.IsError}, nil
}
