package main

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"maps"
	"net/http"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/robothand/robothand/api/client"
	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/packaging/watchdog"
)

// configSource is a command's flags for its config.
type configSource interface {
	register(*cobra.Command)
	load() (configs.Config, error)
}

// server is what a serving command has started.
type server struct {
	// ledger is nil for a rig alone.
	ledger *ledgerService
	vitals []watchdog.Vital
	// names are logged once it is ready, and printed for --json.
	names map[string]string
	closers
}

// starter fills in a server, which is closed whether or not it succeeds.
type starter func(ctx context.Context, s *server, config configs.Config, log *slog.Logger) error

// servingCommand completes a command that serves until a signal ends it.
func servingCommand(cmd *cobra.Command, source configSource, start starter) *cobra.Command {
	source.register(cmd)
	asJSON := cmd.Flags().Bool("json", false, "once ready, print its names, addresses and any API key as one line of JSON")
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		config, err := source.load()
		if err != nil {
			return err
		}
		s := server{names: map[string]string{}}
		defer s.Close()
		log := newLogger(cmd)
		if err := start(cmd.Context(), &s, config, log); err != nil {
			if cmd.Context().Err() != nil && errors.Is(err, context.Canceled) {
				return nil // told to stop while it was starting
			}
			return err
		}
		if err := s.announce(cmd, config, log, *asJSON); err != nil {
			return err
		}
		return s.wait(cmd.Context(), log)
	}
	return cmd
}

// apiCommand is servingCommand for a command that has the API.
func apiCommand(cmd *cobra.Command, source configSource, start starter) *cobra.Command {
	listen := cmd.Flags().String("listen", "", "the API's `HOST:PORT`, in place of the config's ledger.listen; port 0 picks a free one")
	return servingCommand(cmd, source, func(ctx context.Context, s *server, config configs.Config, log *slog.Logger) error {
		config.Ledger.Listen = cmp.Or(*listen, config.Ledger.Listen)
		if err := start(ctx, s, config, log); err != nil {
			return err
		}
		s.names["api"], s.names["broker"] = s.ledger.APIURL, s.ledger.Broker.URL
		api, err := s.ledger.Client(config.Rig.Device)
		s.vitals = append(s.vitals, apiVital(api, config))
		return err
	})
}

// apiVital calls the API as a client would. It goes through a store of its own, and
// stops short of a shared one, for a restart would not mend the way to that.
func apiVital(api *client.Client, config configs.Config) watchdog.Vital {
	route := "v1/phones"
	if config.Ledger.Database != "" {
		route = "healthz"
	}
	return watchdog.Vital{Name: "the API", Ask: func(ctx context.Context) error {
		request, err := http.NewRequestWithContext(ctx, http.MethodHead, api.URL(route, nil), nil)
		if err != nil {
			return err
		}
		response, err := api.Send(request)
		if err != nil {
			return err
		}
		return response.Body.Close()
	}}
}

func (s *server) announce(cmd *cobra.Command, config configs.Config, log *slog.Logger, asJSON bool) error {
	said := []any{"version", thisBuild().Version}
	for _, name := range slices.Sorted(maps.Keys(s.names)) {
		said = append(said, name, s.names[name])
	}
	if s.ledger != nil {
		said = append(said, "apiKeyFile", filepath.Join(config.DataDir, apiKeyFile))
		s.names["apiKey"] = s.ledger.APIKey
	}
	log.Info("ready", said...)
	if asJSON {
		return printJSON(cmd, s.names)
	}
	if s.ledger != nil {
		s.ledger.invite(cmd.Context(), config.Rig.Device, cmd.OutOrStdout())
	}
	return nil
}

func (s *server) wait(ctx context.Context, log *slog.Logger) error {
	stop, err := watchdog.Start(s.vitals, log)
	if err != nil {
		return err
	}
	defer stop()
	defer log.Info("stopping")
	if s.ledger != nil {
		return s.ledger.Wait(ctx)
	}
	<-ctx.Done()
	return nil
}
