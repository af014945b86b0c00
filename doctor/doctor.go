// Package doctor checks a rig stage by stage, and gives each fault its remedy.
// It presses only the calibration page, and only when asked to. A running rig
// keeps its hardware, and is judged by what its Recorder has noted. Mending is
// left to a person.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/robothand/robothand/api/client"
	"github.com/robothand/robothand/bridge"
	"github.com/robothand/robothand/calibration"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/controller/journal"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/firmware/gpio"
	"github.com/robothand/robothand/firmware/probe"
	"github.com/robothand/robothand/setup"
)

const reportVersion = 1

// Desk is a rig, and the ways to reach its parts.
type Desk struct {
	Config configs.Config
	// ConfigFile is empty when there is none, and ConfigErr is why it can't be used.
	ConfigFile string
	ConfigErr  error
	Files      Files
	Devices    setup.Devices

	Probe func(context.Context, configs.Board) (probe.Board, error)
	Board func(*gpio.Pins) firmware.Board
	// Broker is the way into an outside broker, or a running ledger's own.
	Broker func() (bridge.Broker, error)
	// Ledger gives a client of the running ledger, or nil when none runs here.
	Ledger func() (*client.Client, error)
}

// Files are the paths of what a rig keeps. Store may be a database's URL.
type Files struct{ Journal, Calibration, Stop, Health, Store string }

// Options say how far a check may go.
type Options struct {
	// Still forbids every movement.
	Still bool
	// Press, when set, has the calibration page opened and tapped. The rig is calibrated if it has an Earlier.
	Press func(context.Context, calibration.Rig) error
	// Watch is the least time for which the screen is watched for a banner.
	Watch time.Duration
	// Tell, when set, is given each finding at once.
	Tell func(Finding)
}

// exam is one run of the checks.
type exam struct {
	Desk
	Options
	report Report
	// model is nil, with modelErr, on a rig that has no usable calibration.
	model    *model.Model
	modelErr error
	// phone is nil unless a ledger answers, and ledgerErr is why one that runs does not.
	phone     *client.Client
	ledgerErr error
	running   bool
}

// Check examines the desk. After ctx has ended, it reports nothing more.
func Check(ctx context.Context, desk Desk, options Options) Report {
	e := &exam{Desk: desk, Options: options, report: Report{Version: reportVersion, OK: true}}
	e.Tell = func(f Finding) {
		if ctx.Err() != nil {
			return
		}
		if e.report.add(f); options.Tell != nil {
			options.Tell(f)
		}
	}
	if !e.checkConfig() || !e.checkPermissions() {
		return e.report
	}
	e.model, e.modelErr = model.Load(e.Files.Calibration)
	e.phone, e.ledgerErr = e.Ledger()
	e.checkRig(ctx)
	e.checkBroker()
	e.checkLedger(ctx)
	return e.report
}

// checkRig holds the journal, whose lock keeps a rig from starting meanwhile.
func (e *exam) checkRig(ctx context.Context) {
	var book *journal.Journal
	err := os.MkdirAll(filepath.Dir(e.Files.Journal), 0o700)
	if err == nil {
		book, err = journal.Open(e.Files.Journal)
	}
	switch e.running = errors.Is(err, journal.ErrInUse); {
	case e.running:
		e.checkRunning(ctx)
	case err != nil:
		e.Tell(explain(err, NoAccess))
	default:
		defer book.Close()
		e.checkHardware(ctx, len(book.Doubtful()) > 0)
		e.tellPast(readHealth(e.Files.Health))
	}
}

func (e *exam) ok(stage Stage, format string, args ...any) {
	e.Tell(Finding{Stage: stage, Severity: OK, Found: fmt.Sprintf(format, args...)})
}

func (e *exam) skip(stage Stage, why string) {
	e.Tell(Finding{Stage: stage, Severity: Skipped, Found: why})
}

// passes reports an error, if there is one.
func (e *exam) passes(err error, otherwise Cause) bool {
	if err != nil {
		e.Tell(explain(err, otherwise))
	}
	return err == nil
}
