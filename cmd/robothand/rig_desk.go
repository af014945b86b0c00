//go:build cgo

package main

import (
	"context"
	"log/slog"

	"github.com/robothand/robothand/calibration"
	"github.com/robothand/robothand/calibration/remote"
	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/controller"
	"github.com/robothand/robothand/sim"
)

// servedRig is all that a rig offers on the broker.
type servedRig struct {
	*controller.Controller
	*remote.Desk
}

// newDesk lets the console calibrate the robot while it runs.
func (r *calibratedRig) newDesk(config configs.Config, robot *controller.Controller) *remote.Desk {
	return remote.New(remote.Options{
		Lender: robot, Rig: r.toCalibrate(config), Phone: r.phone,
		Keep:       func(result *calibration.Result) error { return keep(config, result) },
		ReportFile: rigPath(config, reportFile), FailedReportFile: rigPath(config, failedReportFile),
	})
}

// benchPhone does on a virtual bench what a person does with a real phone.
type benchPhone struct {
	bench sim.Client
	log   *slog.Logger
}

func (p benchPhone) OpenPage(ctx context.Context, url string) error {
	return p.bench.Open(ctx, sim.Open{URL: url})
}

func (p benchPhone) LeavePage(ctx context.Context) {
	warn(p.log, "leaving the calibration page", p.bench.Open(ctx, sim.Open{App: "launcher"}))
}
