package main

import (
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/robothand/robothand/api/client"
	"github.com/robothand/robothand/api/mcp"
)

func mcpCommand() *cobra.Command {
	var flags clientFlags
	cmd := &cobra.Command{Use: "mcp", Short: "Offer a running ledger's MCP tools on standard input and output", Args: cobra.NoArgs}
	return flags.command(cmd, func(api *client.Client, _ []string) error {
		if err := mcp.Relay(cmd.Context(), api, &sdk.StdioTransport{}); cmd.Context().Err() == nil {
			return err
		}
		return nil
	})
}
