// Package remote calibrates a running rig for a person who is elsewhere. It turns
// the procedures' calls into a state that can be polled, and requests that answer
// it. Carrying those is left to the bridge, and lending the arm to the controller.
package remote

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"sync"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/calibration"
	"github.com/robothand/robothand/calibration/model"
)

// abandonedAfter ends a run that nobody has asked anything of, so that the rig goes back to work.
const abandonedAfter = 10 * time.Minute

var (
	errCancelled = errors.New("it was cancelled")
	errAbandoned = fmt.Errorf("nobody answered for %.0f minutes", abandonedAfter.Minutes())
)

// Lender is the running rig.
type Lender interface {
	InForce() *model.Model
	// Recalibrate runs fit with the arm in the background, and goes on with the model that it gives.
	Recalibrate(ctx context.Context, fit func(context.Context, *model.Model) (*model.Model, error)) (ended <-chan error, refusal *action.Error)
}

// Options set a desk up.
type Options struct {
	Lender Lender
	Rig    calibration.Rig
	// Keep stores the report of any run, and the model of one that passed.
	Keep func(*calibration.Result) error
	// ReportFile and FailedReportFile are where Keep leaves the reports.
	ReportFile, FailedReportFile string
	// Phone, when set, opens and leaves the page in a person's place.
	Phone Phone
}

// Desk runs one calibration at a time. It is safe for concurrent use.
type Desk struct {
	options Options
	runs    sync.WaitGroup

	mu sync.Mutex
	// run is the latest, and has no state before the first. reported says that it has left a report.
	run      action.CalibrationRun
	reported bool
	cancel   context.CancelCauseFunc
	idle     *time.Timer
	question *question
}

// New makes a desk with no run.
func New(options Options) *Desk { return &Desk{options: options, cancel: func(error) {}} }

// Close cancels any run, and waits for it. No request may follow.
func (d *Desk) Close() {
	d.locked(func() { d.cancel(errCancelled) })
	d.runs.Wait()
}

func (d *Desk) locked(change func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	change()
}

// Calibration is how things stand.
func (d *Desk) Calibration() (now action.Calibration) {
	d.locked(func() {
		if d.run.State != "" {
			now.Run = new(d.run)
		}
		if d.question != nil {
			now.Run.Prompt = new(d.question.Prompt)
		}
	})
	m := d.options.Lender.InForce()
	now.InForce = action.Fit{CreatedAt: m.CreatedAt, Screen: m.Screen, MeanMM: m.Accuracy.MeanMM, WorstMM: m.Accuracy.WorstMM, CameraDelayMs: m.Camera.DelayMs}
	return now
}

// Calibrate takes a valid request, and waits for nothing that it starts.
func (d *Desk) Calibrate(request action.CalibrationRequest) *action.Error {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case request.Starts():
		return d.start(request)
	case request.Do == action.CancelCalibration:
		d.cancel(errCancelled)
		return nil
	}
	err := d.question.take(request)
	if err == nil {
		d.idle.Reset(abandonedAfter)
	}
	return err
}

func (d *Desk) start(request action.CalibrationRequest) *action.Error {
	if d.run.State == action.Running {
		return action.Errorf(action.DeviceBusy, "The rig is being calibrated already.")
	}
	var result *calibration.Result
	ctx, cancel := context.WithCancelCause(context.Background())
	ended, refusal := d.options.Lender.Recalibrate(ctx, func(ctx context.Context, earlier *model.Model) (_ *model.Model, err error) {
		if result, err = d.perform(ctx, request, earlier); err != nil {
			return nil, err
		}
		if err := d.options.Keep(result); err != nil && result.Err == nil {
			result.Notes = append(result.Notes, fmt.Sprintf("It is in force, but may not outlast a restart: %v.", err))
		}
		return result.Model, result.Err
	})
	if refusal != nil {
		cancel(nil)
		return refusal
	}
	d.run, d.reported, d.cancel = action.CalibrationRun{State: action.Running, Guided: request.Do == action.StartGuided}, false, cancel
	d.idle = time.AfterFunc(abandonedAfter, func() { cancel(errAbandoned) })
	d.runs.Go(func() {
		defer cancel(nil)
		err := <-ended
		if err != nil && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		d.locked(func() { d.conclude(result, err) })
	})
	return nil
}

func (d *Desk) perform(ctx context.Context, request action.CalibrationRequest, earlier *model.Model) (*calibration.Result, error) {
	rig := d.options.Rig
	if rig.Earlier = earlier; request.Screen != nil {
		rig.Screen = image.Pt(request.Screen.Width, request.Screen.Height)
	}
	rig.Progress = func(stage string, done float64) {
		d.locked(func() {
			if stage != d.run.Stage {
				d.question = nil
			}
			d.run.Stage, d.run.Done = stage, done
		})
	}
	if request.Do == action.StartGuided {
		return calibration.RunGuided(ctx, rig, guide{d}), nil
	}
	return d.handsFree(ctx, rig)
}

func (d *Desk) conclude(result *calibration.Result, err error) {
	d.idle.Stop()
	d.run.State, d.question, d.reported = action.Passed, nil, result != nil
	if result != nil {
		result.Summarise(&d.run)
	}
	if err != nil {
		d.run.State, d.run.Error = action.NotPassed, err.Error()
	}
	if worded, ok := errors.AsType[*action.Error](err); ok {
		d.run.Error = worded.Message
	}
}

// CalibrationFile gives the prompt's picture, or the report of the latest run that has one.
func (d *Desk) CalibrationFile(file action.CalibrationFile) ([]byte, *action.Error) {
	var picture []byte
	report := d.options.ReportFile
	d.locked(func() {
		if d.question != nil {
			picture = d.question.picture
		}
		if d.reported && d.run.State == action.NotPassed {
			report = d.options.FailedReportFile
		}
	})
	if file == action.PromptPicture {
		if picture == nil {
			return nil, action.Errorf(action.NotFound, "The calibration has no picture to show now.")
		}
		return picture, nil
	}
	text, err := os.ReadFile(report)
	if err != nil {
		return nil, action.Errorf(action.NotFound, "The rig has no report of its calibration.")
	}
	return text, nil
}
