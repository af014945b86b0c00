package sim

import (
	"errors"
	"fmt"
	"maps"
	"math"

	"github.com/robothand/robothand/sim/desk"
	"github.com/robothand/robothand/sim/robot"
)

const (
	mostBumpMM      = 100
	mostBumpDegrees = 180

	faultKinds = "unplug_serial, corrupt_serial, reset_board, lose_ground, stuck_sensor, lose_steps, press_stop, shove_carriage, " +
		"freeze_camera, unplug_camera, cover_lens, heavy_glare, peel_marker, screen_off, dim_screen, dark_bars, close_page, " +
		"notification, tick_clock, animation, flip_switch, change_price, dialog, nudge_list, bump_phone or bump_camera"
)

// Fault is the body of POST /faults. Only a bump or a shove takes more than its kind.
type Fault struct {
	Kind string `json:"kind"`
	// DxMM and DyMM are along the bed's axes.
	DxMM float64 `json:"dxMm,omitempty"`
	DyMM float64 `json:"dyMm,omitempty"`
	// Degrees is anticlockwise, seen from above.
	Degrees float64 `json:"degrees,omitempty"`
}

func (b *Bench) inject(f Fault) error {
	if f.Kind == "shove_carriage" && f.Degrees != 0 {
		return errors.New("a head can't be turned by hand; leave degrees out")
	}
	var shoving error
	bumps := map[string]func(desk.MM, float64){
		"bump_phone": b.phone.Bump, "bump_camera": b.camera.Bump,
		"shove_carriage": func(by desk.MM, _ float64) { shoving = b.robot.Shove(by) },
	}
	if bump, ok := bumps[f.Kind]; ok {
		if max(math.Abs(f.DxMM), math.Abs(f.DyMM)) > mostBumpMM || math.Abs(f.Degrees) > mostBumpDegrees {
			return fmt.Errorf("that bump is too large; keep dxMm and dyMm within ±%d, and degrees within ±%d", mostBumpMM, mostBumpDegrees)
		}
		bump(desk.MM{X: f.DxMM, Y: f.DyMM}, f.Degrees)
		return shoving
	}
	if f != (Fault{Kind: f.Kind}) {
		return fmt.Errorf("%q takes no dxMm, dyMm or degrees; leave them out, or use bump_phone, bump_camera or shove_carriage", f.Kind)
	}
	plain := map[string]func(){
		"freeze_camera": b.camera.Freeze, "unplug_camera": b.camera.Unplug,
		"screen_off": b.phone.SwitchOff, "notification": b.phone.Notify,
		"cover_lens": b.camera.Cover, "heavy_glare": b.camera.Dazzle, "peel_marker": b.camera.PeelMarker,
		"dim_screen": b.phone.Dim, "dark_bars": b.phone.DarkenBars, "close_page": b.phone.ShowApps,
	}
	maps.Copy(plain, b.phone.Events())
	if start, ok := plain[f.Kind]; ok {
		start()
		return nil
	}
	err := b.robot.Fault(f.Kind)
	if errors.Is(err, robot.ErrUnknownFault) {
		return fmt.Errorf("%q is not a kind of fault; use %s", f.Kind, faultKinds)
	}
	return err
}

func (b *Bench) mend() {
	b.robot.Mend()
	b.camera.Mend()
	b.phone.Mend()
}
