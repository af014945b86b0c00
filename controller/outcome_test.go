package controller

import (
	"testing"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/controller/journal"
	"github.com/robothand/robothand/firmware"
)

func TestLongPressThatLostItsGroundLateIsNotCommitted(t *testing.T) {
	const ms = time.Millisecond
	press := firmware.Stroke{Presses: 1, Hold: 450 * ms}
	for contact, want := range map[time.Duration]action.Status{462 * ms: action.Committed, 440 * ms: action.Committed, 380 * ms: action.Unknown} {
		report := firmware.Report{Sent: true, Finished: true, Timed: true, Duration: 468 * ms, Lingers: 18 * ms, Contacts: []time.Duration{contact}}
		if got := judgeBySensor(press, report).Status; got != want {
			t.Errorf("a press of 450 ms with %v of contact is %s", contact, got)
		}
	}
}

func TestRecalledStrokeThatWasCutShortIsPartialOnlyIfItWasFelt(t *testing.T) {
	c, noted := &Controller{Options: Options{Sensor: true}}, journal.Stroke{Presses: 1, HoldMs: 800}
	felt := c.judgeRecalled(t.Context(), noted, firmware.Report{Sent: true, Contacts: []time.Duration{200 * time.Millisecond}})
	if felt.Status != action.Failed || !felt.Error.IsPartial() || felt.Error.Retryable {
		t.Errorf("a press that was cut after 200 ms is %+v", felt)
	}
	for _, contacts := range [][]time.Duration{nil, {10 * time.Millisecond}} {
		if got := c.judgeRecalled(t.Context(), noted, firmware.Report{Sent: true, Contacts: contacts}); got.Status != action.Unknown {
			t.Errorf("a cut press with the contacts %v is %s", contacts, got.Status)
		}
	}
}
