//go:build cgo

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/sim"
)

const (
	demoPhone = "demo"
	// benchFile names the bench that the demo's calibration was made on.
	benchFile = "bench"
)

type demoFlags struct {
	configFlags
	bench          benchFlags
	listen, simURL string
	asJSON         bool
}

func demoCommand() *cobra.Command {
	var flags demoFlags
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Calibrate a virtual bench, buy something on its phone, print the receipts, and keep serving",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return runDemo(cmd, flags) },
	}
	flags.register(cmd)
	flags.bench.register(cmd)
	cmd.Flags().StringVar(&flags.listen, "listen", "", "the API's `HOST:PORT` (default: the config's, or a free port with --json)")
	cmd.Flags().StringVar(&flags.simURL, "sim", "", "attach to the running bench at this control `URL`, which the bench flags then do not change")
	cmd.Flags().BoolVar(&flags.asJSON, "json", false, "skip the purchase and, once ready, print the addresses and the API key as one line of JSON")
	return cmd
}

func runDemo(cmd *cobra.Command, flags demoFlags) error {
	ctx, out := cmd.Context(), cmd.OutOrStdout()
	log := loggerFrom(cmd, slog.LevelWarn)
	// A real rig's config is not looked for: the demo must not join its broker, or open a store that it names.
	config, err := flags.loadFrom(flags.path)
	if err != nil {
		return err
	}
	if flags.asJSON && flags.path == "" {
		config.Ledger.Listen = anyLoopbackPort
	}
	if config.Phone.Profile == configs.Default().Phone.Profile {
		config.Phone.Profile = "bench"
	}
	config.Rig.Device, config.Broker.Listen = demoPhone, anyLoopbackPort
	config.Ledger.Listen = cmp.Or(flags.listen, config.Ledger.Listen)

	bench, benchName := sim.Client{URL: flags.simURL}, ""
	if flags.simURL == "" {
		own, err := flags.bench.start()
		if err != nil {
			return err
		}
		defer func() { warn(log, "closing the bench", own.Close()) }()
		bench, benchName = own.Client(), fmt.Sprintf("%+v", flags.bench)
	}
	if config, err = pluggedInto(ctx, config, bench); err != nil {
		return err
	}
	rig, err := demoRig(ctx, config, bench, cmp.Or(benchName, config.Board.Port), log, cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	defer rig.Close()
	rig.phone = benchPhone{bench, log}
	service, err := rig.serveWithLedger(ctx, config, log)
	if err != nil {
		return err
	}

	if flags.asJSON {
		err = printJSON(cmd, map[string]string{"api": service.APIURL, "apiKey": service.APIKey, "phone": demoPhone, "sim": bench.URL})
		if err != nil {
			return err
		}
		return service.Wait(ctx)
	}
	phone, err := service.Client(demoPhone)
	if err != nil {
		return err
	}
	link, err := consoleLink(ctx, phone)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "\nWatch it in the console: %s\n", link)
	if err := goShopping(ctx, phone, bench, config.DataDir, out); err != nil {
		return err
	}
	fmt.Fprintf(out, "\nServing at %s until Ctrl-C. Open the console: %s\nThat link works once, within 15 minutes. For another: %s console --data %q\n",
		service.APIURL, link, os.Args[0], config.DataDir)
	return service.Wait(ctx)
}

// demoRig keeps the stored calibration unless it was made on another bench.
func demoRig(ctx context.Context, config configs.Config, bench sim.Client, benchName string, log *slog.Logger, progress io.Writer) (calibratedRig, error) {
	rig, err := openCalibrated(ctx, config, log)
	if err != nil && !errors.Is(err, model.ErrMissing) {
		return rig, err
	}
	if madeOn, _ := os.ReadFile(rigPath(config, benchFile)); err == nil && string(madeOn) == benchName {
		return rig, nil
	}
	if err != nil {
		if rig.hardware, err = openHardware(ctx, config, log); err != nil {
			return rig, err
		}
	}
	defer rig.closeIf(&err)
	// Gone first, so that a crash cannot leave a new calibration under the old name.
	if err = os.Remove(rigPath(config, benchFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return rig, err
	}
	if rig.model, err = calibrate(ctx, config, rig.hardware, openOn(bench), progress); err != nil {
		return rig, err
	}
	fmt.Fprintln(progress, describe(rig.model))
	err = errors.Join(os.WriteFile(rigPath(config, benchFile), []byte(benchName), 0o600), bench.Open(ctx, sim.Open{App: "launcher"}))
	return rig, err
}
