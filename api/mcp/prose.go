package mcp

import (
	"context"
	"encoding/json"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// keptBytes is how much of each end of a long refusal is kept. The fault is named at both.
const keptBytes = 300

// shortenProse cuts the SDK's wording of a bad input, which quotes the value whole, and could fill a model's context.
func shortenProse(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		if called, ok := result.(*sdk.CallToolResult); ok && called != nil && called.IsError && len(called.Content) == 1 {
			if said, ok := called.Content[0].(*sdk.TextContent); ok && len(said.Text) > 3*keptBytes && !json.Valid([]byte(said.Text)) {
				said.Text = strings.ToValidUTF8(said.Text[:keptBytes]+" … "+said.Text[len(said.Text)-keptBytes:], "")
			}
		}
		return result, err
	}
}
