package robot

import (
	"errors"
	"fmt"

	"github.com/robothand/robothand/sim/desk"
)

// ErrUnknownFault is the answer to a kind of fault that is not the robot's.
var ErrUnknownFault = errors.New("unknown fault")

// corruptOneIn is how rare a dropped or damaged byte is on a corrupt link.
const corruptOneIn = 200

// Fault breaks something: unplug_serial, corrupt_serial, reset_board,
// lose_ground, stuck_sensor, lose_steps or press_stop.
func (r *Robot) Fault(kind string) error {
	cause, known := map[string]func(){
		"unplug_serial":  r.unplug,
		"corrupt_serial": func() { r.corrupt = true },
		"reset_board":    func() { r.err = r.resetBoard() },
		"lose_ground":    r.gantry.LoseGround,
		"stuck_sensor":   r.gantry.StickSensor,
		"lose_steps":     r.gantry.LoseSteps,
		"press_stop":     r.gantry.PressStop,
	}[kind]
	if !known {
		return fmt.Errorf("%w %q", ErrUnknownFault, kind)
	}
	return r.change(cause)
}

// Shove moves the head over the bed, as a hand would. The board does not know.
func (r *Robot) Shove(by desk.MM) error {
	return r.change(func() {
		r.gantry.Shove(by)
		r.publishPose()
	})
}

// Mend ends every fault. Lost steps stay lost until the machine homes.
func (r *Robot) Mend() {
	// A robot that can't be mended stops, and Close says why.
	_ = r.change(func() {
		r.corrupt = false
		r.gantry.Mend()
		if r.port == nil {
			r.port, r.err = plugIn(r.link)
		}
	})
}

// change alters the running robot at the present moment.
func (r *Robot) change(alter func()) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed || r.err != nil {
		return errors.Join(errors.New("the robot has stopped; start a new one"), r.err)
	}
	if r.err = r.catchUp(); r.err == nil {
		alter()
	}
	return r.err
}

// unplug pulls the cable. The board has its own supply, and runs on.
func (r *Robot) unplug() {
	if r.port != nil {
		r.port.close()
		r.port = nil
		r.cable.ToBoard.Cut(r.clock)
	}
}

// garble drops a byte now and then, or flips one of its bits, while the link is corrupt.
func (r *Robot) garble(data []byte) []byte {
	if !r.corrupt {
		return data
	}
	var kept []byte
	for _, b := range data {
		switch r.random.IntN(2 * corruptOneIn) {
		case 0:
		case 1:
			kept = append(kept, b^1<<r.random.IntN(8))
		default:
			kept = append(kept, b)
		}
	}
	return kept
}
