package controller

import (
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/firmware"
)

// stopwatch shares a command's time out among its stages, with nothing left over or counted twice.
type stopwatch struct {
	last  time.Time
	spent map[string]time.Duration
}

func newStopwatch() *stopwatch {
	return &stopwatch{last: time.Now(), spent: map[string]time.Duration{}}
}

// lap gives a stage the time since the last lap.
func (s *stopwatch) lap(stage string) { s.lapUntil(stage, time.Now()) }

// lapUntil is for a stage that has ended already. Whatever of it came before the last lap is not this command's.
func (s *stopwatch) lapUntil(stage string, end time.Time) {
	if now := time.Now(); end.After(now) {
		end = now
	}
	if end.After(s.last) {
		s.spent[stage] += end.Sub(s.last)
		s.last = end
	}
}

// strokes takes the laps of strokes that have just been made, or tried.
func (s *stopwatch) strokes(reports ...firmware.Report) {
	for _, report := range reports {
		if !report.Sent {
			s.lap(action.StageTravel)
			return
		}
		s.lapUntil(action.StageTravel, report.Down)
		s.lapUntil(action.StageTouch, report.Up)
	}
}

// finish ends the stage in which the command ended.
func (s *stopwatch) finish() {
	if s.spent[action.StageTouch] > 0 {
		s.lap(action.StageEvidence)
	} else {
		s.lap(action.StageLook)
	}
}

func (s *stopwatch) milliseconds() map[string]float64 {
	stages := make(map[string]float64, len(s.spent))
	for stage, spent := range s.spent {
		stages[stage] = float64(spent.Microseconds()) / 1000
	}
	return stages
}
