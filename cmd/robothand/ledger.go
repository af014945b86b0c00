package main

import (
	"context"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/ledger"
)

func ledgerCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "ledger", Short: "Serve REST and MCP and keep the receipts, for rigs that run elsewhere"}
	cmd.AddCommand(backupCommand())
	return apiCommand(cmd, &configFlags{}, func(ctx context.Context, s *server, config configs.Config, log *slog.Logger) (err error) {
		ledger.TuneCollector()
		if s.ledger, err = startLedger(ctx, config, log); err == nil {
			s.onClose(s.ledger.Close)
		}
		return err
	})
}
