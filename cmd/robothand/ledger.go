package main

import (
	"cmp"
	"path/filepath"

	"github.com/spf13/cobra"
)

func ledgerCommand() *cobra.Command {
	var (
		flags  configFlags
		listen string
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "ledger",
		Short: "Serve REST and MCP and keep the receipts, for rigs that run elsewhere",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			config, err := flags.load()
			if err != nil {
				return err
			}
			config.Ledger.Listen = cmp.Or(listen, config.Ledger.Listen)
			log := newLogger(cmd)
			service, err := startLedger(cmd.Context(), config, log)
			if err != nil {
				return err
			}
			defer service.Close()
			log.Info("the ledger is ready", "api", service.APIURL, "broker", service.Broker.URL, "apiKeyFile", filepath.Join(config.DataDir, apiKeyFile))
			if asJSON {
				if err := printJSON(cmd, map[string]string{"api": service.APIURL, "apiKey": service.APIKey, "broker": service.Broker.URL}); err != nil {
					return err
				}
			}
			return service.Wait(cmd.Context())
		},
	}
	flags.register(cmd)
	cmd.AddCommand(backupCommand())
	cmd.Flags().StringVar(&listen, "listen", "", "the API's `HOST:PORT`, in place of the config's ledger.listen; port 0 picks a free one")
	cmd.Flags().BoolVar(&asJSON, "json", false, "once ready, print the API's address, its key and the broker's address as one line of JSON")
	return cmd
}
