package grbl

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/space"
)

const (
	// homingTime allows for GRBL's default seek rate of 8 mm/s on a large bed.
	homingTime = 5 * time.Minute
	homingPoll = 100 * time.Millisecond
	// homingTries bounds how often a dead switch drives the head into its stop.
	homingTries = 2
	// modesLine undoes what a startup line may have set.
	modesLine = "G21G90G94G80" + releaseLine
)

// home finds the switches, and takes the place where the board then stands as
// the pull-off corner. That holds at either end, and wherever the firmware puts
// its machine zero.
func (b *Board) home(ctx context.Context, have settings) error {
	if err := b.awaitLift(ctx); err != nil {
		return err
	}
	if err := b.runHoming(ctx); err != nil {
		return fmt.Errorf("homing: %w", err)
	}
	if _, err := b.link.command(ctx, modesLine); err != nil {
		return err
	}
	s, err := b.link.query(ctx, answerTime)
	if err != nil {
		return err
	}
	least, corner := b.gantry.Bounds()
	ends := int(have[settingHomeEnds])
	if ends&1 != 0 {
		corner.X = least.X
	}
	if ends&2 != 0 {
		corner.Y = least.Y
	}
	b.origin = space.XY{X: s.at.X - corner.X, Y: s.at.Y - corner.Y}
	b.setPosition(corner)

	// Every later position rests on that report, so a second one must agree.
	if s, err = b.link.query(ctx, answerTime); err != nil {
		return err
	}
	return b.standsAt(s, corner)
}

// awaitLift keeps homing from dragging a stylus that was down until the reset.
func (b *Board) awaitLift(ctx context.Context) error {
	time.Sleep(b.options.Stylus.LiftMS.Duration())
	for until := time.Now().Add(stuckTime); ; {
		late := time.Now().After(until)
		s, err := b.link.query(ctx, answerTime)
		if err != nil || !b.touching(s) {
			return err
		}
		if late {
			return fmt.Errorf("%w; if it reads closed whenever the tip is in the air, flip $6", firmware.ErrSensorBroken)
		}
	}
}

// runHoming wants a report of the Home state as well as an ok. One damaged bit
// turns $H into $X, which earns its ok without moving.
func (b *Board) runHoming(ctx context.Context) error {
	if _, err := b.link.send("$H\n"); err != nil {
		return err
	}
	started, homing := time.Now(), false
	// resting counts reports from a board that is not homing and owes an ok.
	for resting := 0; time.Since(started) < homingTime; {
		h, err := b.link.next(ctx, time.Now().Add(homingPoll))
		switch {
		case errors.Is(err, errSilent):
			// Stock GRBL keeps its answer until the cycle ends.
			_, err = b.link.send(queryByte)
		case h.kind == replyAlarm && (h.code == alarmOnSwitch || h.code == alarmNoSwitch):
			b.switchFaults = append(b.switchFaults, err)
		case err != nil:
		case h.kind == replyOK && homing:
			b.switchFaults = nil
			return nil
		case h.kind == replyStatus && h.status.state == "Home":
			homing, resting = true, 0
		case h.kind == replyOK || resting > int(answerTime/homingPoll):
			err = errGarbled
		case h.kind == replyStatus:
			resting++
		}
		if err != nil {
			return err
		}
	}
	return errSilent
}
