//go:build cgo

package main

import (
	"context"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/controller"
	"github.com/robothand/robothand/packaging/watchdog"
)

func rigCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "rig", Short: "Run one calibrated robot on an MQTT broker, for a ledger that runs elsewhere"}
	return servingCommand(cmd, &hardwareFlags{}, func(ctx context.Context, s *server, config configs.Config, log *slog.Logger) error {
		broker, err := rigBroker(config)
		if err != nil {
			return err
		}
		rig, err := s.openRig(ctx, config, log)
		if err != nil {
			return err
		}
		if err := rig.serve(ctx, config, broker, log); err != nil {
			return err
		}
		// With no ledger here to wait for the action in flight, the rig does.
		s.onClose(within(drainWithin, func(ctx context.Context) { warn(log, "cutting an action short", rig.robot.AwaitArm(ctx)) }))
		return nil
	})
}

func upCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "up", Short: "Run a calibrated robot, the broker and the ledger in one process"}
	return apiCommand(cmd, &hardwareFlags{}, func(ctx context.Context, s *server, config configs.Config, log *slog.Logger) error {
		rig, err := s.openRig(ctx, config, log)
		if err == nil {
			s.ledger, err = rig.serveWithLedger(ctx, config, log)
		}
		return err
	})
}

// openRig makes the config's robot a part of the server. It has still to be served.
func (s *server) openRig(ctx context.Context, config configs.Config, log *slog.Logger) (*calibratedRig, error) {
	rig, err := openCalibrated(ctx, config, log)
	if err != nil {
		return nil, err
	}
	s.onClose(rig.Close)
	s.names["org"], s.names["phone"] = config.Rig.Org, config.Rig.Device
	s.vitals = append(s.vitals,
		// A rig with a cable out still gives its status, and mends itself.
		watchdog.Vital{Name: "the rig", Ask: func(context.Context) error { rig.robot.Status(); return nil }},
		watchdog.Vital{Name: "the arm", Slack: controller.LongestTurn, Ask: func(ctx context.Context) error { return rig.robot.AwaitArm(ctx) }},
	)
	return &rig, nil
}
