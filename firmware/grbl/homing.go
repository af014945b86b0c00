package grbl

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/firmware/serialport"
	"github.com/robothand/robothand/kinematics"
)

const (
	// homingTime allows for GRBL's default seek rate of 8 mm/s on a large bed.
	homingTime = 5 * time.Minute
	homingPoll = 100 * time.Millisecond
	// homingTries bounds how often a dead switch drives the head into its stop.
	homingTries = 2
	// modesLine undoes what a startup line may have set. Laser mode presses
	// only under G1, which needs some feed.
	modesLine = "G21G90G94G80F60" + releaseLine
)

func (b *Board) homes() bool { return b.options.Machine.Homing != configs.NoHoming }

// home finds the switches, and takes the place where the board then stands as
// the pull-off pose. That holds at either end, and wherever the firmware puts
// its machine zero. With no switches, it carries on from the last position.
func (b *Board) home(ctx context.Context) error {
	pose, err := b.homePose()
	if err != nil {
		return err
	}
	if err := b.awaitLift(ctx); err != nil {
		return err
	}
	if b.homes() {
		err = b.runHoming(ctx)
	} else {
		// No position is trusted, so none is lost with the alarm.
		_, err = b.link.command(ctx, unlockLine)
	}
	if err != nil {
		return fmt.Errorf("homing: %w", err)
	}
	if _, err := b.link.command(ctx, modesLine); err != nil {
		return err
	}
	return b.adopt(ctx, pose, b.homes())
}

func (b *Board) homePose() (kinematics.Joints, error) {
	m := b.mechanics
	if !b.homes() {
		pose, _ := m.Inverse(m.Hover(b.Position())) // a hand may have left it in the margin
		return pose, nil
	}
	var pose kinematics.Joints
	for axis, j := range m.Joints {
		pose[axis] = j.Most - j.PullOff
		if int(b.settings[settingHomeEnds])>>axis&1 == 0 {
			continue
		}
		if axis == len(pose)-1 || b.options.Machine.Kind == configs.Delta {
			return pose, errors.New("it would home the stylus down into the glass; put that switch at the top, and correct $23")
		}
		pose[axis] = j.Least + j.PullOff
	}
	return pose, nil
}

// adopt takes the place where the board stands for a pose.
func (b *Board) adopt(ctx context.Context, pose kinematics.Joints, placed bool) error {
	s, err := b.link.query(ctx, answerTime)
	if err != nil {
		return err
	}
	for axis := range pose {
		b.origin[axis] = s.at[axis] - pose[axis]
	}
	// Every later position rests on that report, so a second one must agree.
	if s, err = b.link.query(ctx, answerTime); err != nil {
		return err
	}
	if err := b.standsAt(s, pose); err != nil {
		return err
	}
	b.rest(pose, b.mechanics.Forward(pose).At)
	b.setPlaced(placed)
	return nil
}

// awaitLift keeps homing from dragging a stylus that was down until the reset.
func (b *Board) awaitLift(ctx context.Context) error {
	if b.mechanics.PressesByZ() {
		return nil // homing is what lifts it
	}
	time.Sleep(b.mechanics.Lift)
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
		case errors.Is(err, serialport.ErrSilent):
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
			err = serialport.ErrDamaged
		case h.kind == replyStatus:
			resting++
		}
		if err != nil {
			return err
		}
	}
	return serialport.ErrSilent
}
