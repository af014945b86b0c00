package vision

import (
	"maps"
	"testing"

	"gocv.io/x/gocv"

	"github.com/robothand/robothand/calibration/model"
)

// driver has only the controls that it starts with, and ignores a value while it chooses that itself.
type driver struct {
	values map[gocv.VideoCaptureProperties]float64
	// stubborn accepts the manual mode but not a value.
	stubborn bool
}

func (d driver) Get(p gocv.VideoCaptureProperties) float64 {
	if value, has := d.values[p]; has {
		return value
	}
	return -1
}

func (d driver) Set(p gocv.VideoCaptureProperties, value float64) {
	for _, c := range []control{focus, exposure} {
		if p == c.value && d.Get(c.mode) != c.manual {
			return
		}
	}
	if _, has := d.values[p]; has {
		if d.values[p] = value; d.stubborn && p == exposure.value {
			d.values[p] = 156
		}
	}
}

func TestLockedControlsAreRestoredOnAReplugAndOthersStayAutomatic(t *testing.T) {
	plugged := func(at, lasting float64) driver {
		return driver{values: map[gocv.VideoCaptureProperties]float64{focus.mode: 1, focus.value: at, exposure.mode: 3, exposure.value: lasting}}
	}
	first, again := plugged(40, 166), plugged(0, 300)
	restore(again, model.Controls{Focus: focus.hold(first), Exposure: exposure.hold(first)})
	if !maps.Equal(first.values, again.values) || again.Get(focus.mode) != 0 || again.Get(exposure.mode) != 1 || again.Get(focus.value) != 40 {
		t.Errorf("locked %v, and restored %v", first.values, again.values)
	}

	fixedFocus := driver{values: map[gocv.VideoCaptureProperties]float64{exposure.mode: 3, exposure.value: 166}, stubborn: true}
	if focus.hold(fixedFocus) != nil || exposure.hold(fixedFocus) != nil || fixedFocus.Get(exposure.mode) != 3 {
		t.Errorf("a camera that holds nothing was left as %v", fixedFocus.values)
	}
}
