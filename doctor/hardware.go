package doctor

import (
	"context"
	"os"
	"strings"

	"github.com/robothand/robothand/calibration"
	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/firmware/gpio"
)

// checkHardware is for a rig that no other process holds. doubts are strokes that only the head's present place can settle.
func (e *exam) checkHardware(ctx context.Context, doubts bool) {
	// The camera comes first, so that it watches the screen for as long as the rest takes.
	eye := e.openCamera(ctx)
	defer eye.close()
	pins, err := gpio.Open(e.Config.GPIO)
	if !e.passes(err, BadConfig) {
		return
	}
	defer pins.Close()
	moving, stop := context.WithCancel(ctx)
	defer stop()
	defer pins.OnStop(stop)()

	var (
		board firmware.Board
		head  headSights
	)
	if why := e.checkLink(ctx, pins, doubts); why != "" {
		e.skip(Homing, why)
		e.skip(Stylus, why)
	} else {
		board = e.Board(pins)
		defer board.Close()
		if head, err = e.checkMachine(moving, board, eye); err != nil && moving.Err() != nil {
			err = firmware.ErrStopped
		}
		if e.passes(err, machineCause(err)) {
			e.tellSensor()
		}
	}
	e.checkSight(ctx, eye, head)
	if e.Press == nil {
		return
	}
	if board == nil || e.report.Faults > 0 {
		e.skip(Stylus, "nothing is pressed until the rest is sound")
		return
	}
	e.checkPress(moving, board, eye)
}

// checkLink gives the reason why the machine must not move, if there is one.
func (e *exam) checkLink(ctx context.Context, pins *gpio.Pins, doubts bool) (why string) {
	const untilMended = "not checked until the board is sound"
	found, err := e.Probe(ctx, e.Config.Board)
	if !e.passes(err, BoardFault) {
		return untilMended
	}
	if found.Kind != e.Config.Board.Kind {
		e.Tell(WrongFirmware.finding().saying("it answers as %s", found.Kind))
		return untilMended
	}
	e.ok(Board, "%s on %s, with %d answers in a row undamaged", found.Firmware(), e.Config.Board.Port, found.Exchanges)
	_, noStop := os.Stat(e.Files.Stop)
	switch {
	case noStop == nil || pins.Stopped():
		e.Tell(Stopped.finding())
		return "nothing moves during a stop"
	case doubts:
		return "not moved, as the head's place is the evidence for an interrupted tap; start the rig once, which settles it"
	case e.Still:
		return "not checked with --still"
	}
	return ""
}

// machineCause is for an error that proves no cause. Each driver speaks of homing when that is what failed.
func machineCause(err error) Cause {
	if err != nil && strings.Contains(err.Error(), "homing") {
		return HomingFailed
	}
	return BoardFault
}

func (e *exam) checkMachine(ctx context.Context, board firmware.Board, eye *lens) (headSights, error) {
	if e.model != nil {
		board.Tune(e.model.Stylus.Tuning())
	}
	if err := board.Prepare(ctx); err != nil {
		return headSights{}, err
	}
	e.ok(Board, "its settings agree with the config")
	if e.Config.Machine.Homing == configs.NoHoming {
		e.skip(Homing, "the machine has no switches, so its place is not known and it is not moved")
		return headSights{}, nil
	}
	e.ok(Homing, "it found its switches")
	return e.checkSteps(ctx, board, eye)
}

func (e *exam) tellSensor() {
	if e.Config.Stylus.Sensor {
		e.ok(Stylus, "the sensor is open while the stylus is up")
	}
	if e.Press == nil {
		e.skip(Stylus, "only a press shows that the tip is grounded; --press makes some, on the calibration page alone")
	}
}

func (e *exam) checkPress(ctx context.Context, board firmware.Board, eye *lens) {
	sensed := true
	watched := contactWatch{board, func(closed bool) { sensed = closed }}
	err := e.Press(ctx, calibration.Rig{Config: e.Config, Board: watched, Camera: eye.camera, Earlier: e.model})
	switch {
	case err == nil:
		e.ok(Stylus, "the phone felt each press in its place")
	case e.Config.Stylus.Sensor && !sensed:
		e.Tell(LostGround.finding().saying("%s", explain(err, PressFailed).Found))
	default:
		e.Tell(explain(err, PressFailed))
	}
}
