//go:build cgo

package main

import (
	"cmp"
	"path/filepath"

	"github.com/spf13/cobra"
)

func rigCommand() *cobra.Command {
	var (
		flags  hardwareFlags
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "rig",
		Short: "Run one calibrated robot on an MQTT broker, for a ledger that runs elsewhere",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			config, err := flags.load()
			if err != nil {
				return err
			}
			broker, err := rigBroker(config)
			if err != nil {
				return err
			}
			log := newLogger(cmd)
			rig, err := openCalibrated(cmd.Context(), config, log)
			if err != nil {
				return err
			}
			defer rig.Close()
			if err := rig.serve(cmd.Context(), config, broker, log); err != nil {
				return err
			}
			log.Info("the rig is ready", "phone", config.Rig.Device)
			if asJSON {
				if err := printJSON(cmd, map[string]string{"org": config.Rig.Org, "phone": config.Rig.Device}); err != nil {
					return err
				}
			}
			<-cmd.Context().Done()
			return nil
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "once ready, print the rig's names as one line of JSON")
	return cmd
}

func upCommand() *cobra.Command {
	var (
		flags  hardwareFlags
		listen string
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "up",
		Short: "Run a calibrated robot, the broker and the ledger in one process",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			config, err := flags.load()
			if err != nil {
				return err
			}
			config.Ledger.Listen = cmp.Or(listen, config.Ledger.Listen)
			log := newLogger(cmd)
			rig, err := openCalibrated(cmd.Context(), config, log)
			if err != nil {
				return err
			}
			defer rig.Close()
			service, err := rig.serveWithLedger(cmd.Context(), config, log)
			if err != nil {
				return err
			}
			log.Info("ready", "api", service.APIURL, "phone", config.Rig.Device, "apiKeyFile", filepath.Join(config.DataDir, apiKeyFile))
			if asJSON {
				if err := printJSON(cmd, map[string]string{"api": service.APIURL, "apiKey": service.APIKey, "phone": config.Rig.Device}); err != nil {
					return err
				}
			}
			return service.Wait(cmd.Context())
		},
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&listen, "listen", "", "the API's `HOST:PORT`, in place of the config's ledger.listen; port 0 picks a free one")
	cmd.Flags().BoolVar(&asJSON, "json", false, "once ready, print the API's address, its key and the phone's id as one line of JSON")
	return cmd
}
