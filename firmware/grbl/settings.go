package grbl

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/kinematics"
)

// The numbers of the settings that the driver relies on. Those of an axis are
// for X; Y and Z are the next two.
const (
	settingIdleDelay  = 1
	settingReport     = 10
	settingInches     = 13
	settingSoftLimits = 20
	settingHoming     = 22
	settingHomeEnds   = 23
	settingPullOff    = 27
	settingMaxPower   = 30
	settingMinPower   = 31
	settingLaser      = 32
	settingSteps      = 100
	settingSpeed      = 110
	settingAccel      = 120
	settingTravel     = 130
	// settingAutoReport is grblHAL's. Unasked reports would spoil the timing of contacts.
	settingAutoReport = 481
)

// Bits of settingReport. Only grblHAL can leave the pins out.
const (
	reportMachinePosition = 1 << 0
	reportPins            = 1 << 4
)

// settings are a board's numeric settings by number.
type settings map[int]float64

type setting struct {
	number int
	value  float64
}

func (s setting) String() string {
	return fmt.Sprintf("$%d=%s", s.number, strconv.FormatFloat(math.Round(s.value*1000)/1000, 'f', -1, 64))
}

// required lists what the config needs, in an order that the board accepts:
// soft limits can only follow homing.
func (b *Board) required(have settings) []setting {
	d, joints := b.identity.dialect, b.mechanics.Joints
	report, laser := reportMachinePosition, 0.0
	if d == grblHAL {
		report |= reportPins
	}
	if b.options.Board.LaserMode {
		laser = 1
	}
	want := []setting{{settingIdleDelay, 255}, {settingReport, float64(int(have[settingReport]) | report)}, {settingInches, 0}}
	each := func(number int, value func(kinematics.Joint) float64) {
		for axis, j := range joints {
			want = append(want, setting{number + axis, value(j)})
		}
	}
	if b.homes() {
		want = append(want, setting{settingHoming, float64(int(have[settingHoming]) | 1)}, setting{settingSoftLimits, 1}, setting{settingPullOff, joints[0].PullOff})
	} else {
		want = append(want, setting{settingSoftLimits, 0}, setting{settingHoming, 0})
	}
	want = append(want, setting{settingMaxPower, configs.FullPower}, setting{settingMinPower, 0}, setting{settingLaser, laser})
	each(settingSteps, func(j kinematics.Joint) float64 { return j.StepsPerUnit })
	each(settingSpeed, func(j kinematics.Joint) float64 { return j.Speed * 60 })
	each(settingAccel, func(j kinematics.Joint) float64 { return j.Accel })
	if b.homes() {
		each(settingTravel, func(j kinematics.Joint) float64 { return j.Most - j.Least })
	}
	if _, listed := have[settingAutoReport]; listed && d == grblHAL {
		want = append(want, setting{settingAutoReport, 0})
	}
	return want
}

// lacking returns the settings that differ. FluidNC lists only some of them.
func (have settings) lacking(want []setting, d dialect) []setting {
	return slices.DeleteFunc(slices.Clone(want), func(s setting) bool {
		value, listed := have[s.number]
		if !listed {
			return d == fluidNC
		}
		// The board keeps 32-bit floats and prints three decimals.
		return math.Abs(value-s.value) <= 0.0011+s.value*1e-6
	})
}

func (b *Board) checkSettings(ctx context.Context) (settings, error) {
	have, err := b.readSettings(ctx)
	if err != nil {
		return nil, err
	}
	d := b.identity.dialect
	wrong := have.lacking(b.required(have), d)
	switch {
	case len(wrong) == 0:
		return have, nil
	case d == fluidNC:
		return nil, mismatch("its settings differ from the config; change FluidNC's config.yaml until $$ shows", wrong)
	case !b.options.Board.WriteSettings:
		return nil, mismatch("its settings differ from the config; correct the config, set board.write_settings to true, or send these lines one at a time", wrong)
	default:
		return b.writeSettings(ctx, have, wrong)
	}
}

// writeSettings waits for each ok, as the board is deaf while it stores a setting.
func (b *Board) writeSettings(ctx context.Context, before settings, changes []setting) (settings, error) {
	expected := maps.Clone(before)
	for _, s := range changes {
		b.options.Log.Info("writing a board setting", "from", setting{s.number, before[s.number]}.String(), "to", s.String())
		if _, err := b.link.command(ctx, s.String()); err != nil {
			return nil, fmt.Errorf("writing %s: %w", s, err)
		}
		expected[s.number] = s.value
	}
	after, err := b.readSettings(ctx)
	if err != nil {
		return nil, err
	}
	// All are compared, since a damaged number writes some other setting.
	var all []setting
	for _, number := range slices.Sorted(maps.Keys(expected)) {
		all = append(all, setting{number, expected[number]})
	}
	if wrong := after.lacking(all, b.identity.dialect); len(wrong) > 0 {
		return nil, mismatch("its settings read back wrong after writing; check the cable, then send these lines one at a time", wrong)
	}
	return after, nil
}

var settingLine = regexp.MustCompile(`^\$(\d{1,4})=(-?\d+(?:\.\d+)?)$`)

func (b *Board) readSettings(ctx context.Context) (settings, error) {
	lines, err := b.link.command(ctx, "$$")
	have := settings{}
	for _, line := range lines {
		if m := settingLine.FindStringSubmatch(line); m != nil {
			have[int(decimal(m[1]))] = decimal(m[2])
		}
	}
	if _, listed := have[settingHomeEnds]; err == nil && !listed {
		return nil, errors.New("it does not list $23, the ends that it homes to; check the cable, or update its firmware")
	}
	return have, err
}

var (
	startupLine = regexp.MustCompile(`^(\$N\d+=)(.*)$`)
	// modesOnly matches words that neither move nor press. The driver sets the
	// modes that it needs after homing, and uses no work offset.
	modesOnly = regexp.MustCompile(`^(G(1[789]|2[01]|40|49|5[4-9]|80|9[0134])|M[59]|F[\d.]+| )*$`)
)

// checkStartupLines refuses lines that would run by themselves after homing.
// The driver can't clear them: a locked board refuses that until it has homed.
func (b *Board) checkStartupLines(ctx context.Context) error {
	if b.identity.dialect == fluidNC {
		return nil // keeps its macros in config.yaml
	}
	lines, err := b.link.command(ctx, "$N")
	var clearing []string
	for _, line := range lines {
		if m := startupLine.FindStringSubmatch(line); m != nil && !modesOnly.MatchString(m[2]) {
			clearing = append(clearing, m[1])
		}
	}
	if len(clearing) > 0 {
		return mismatch("it has startup lines that may move or press; take the phone away, home the board from a terminal, and clear them with", clearing)
	}
	return err
}

func mismatch[T any](advice string, lines []T) error {
	var text strings.Builder
	for _, line := range lines {
		fmt.Fprintf(&text, "\n%v", line)
	}
	return fmt.Errorf("%s:%s", advice, text.String())
}
