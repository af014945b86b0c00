package measure

import (
	"time"

	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/space"
)

// Floor is the least time that a rig's mechanics allow, with no board, camera or computer to wait for.
type Floor struct {
	mechanics firmware.Mechanics
	fitted    *model.Model
}

// NewFloor takes the speeds and the stylus's times from the config, as the tuning amends them.
func NewFloor(config configs.Config, tuning kinematics.Tuning, fitted *model.Model) Floor {
	return Floor{firmware.NewMechanics(config.Machine, config.Stylus, tuning), fitted}
}

// Travel is the quickest move from a place to rest over a point.
func (f Floor) Travel(from space.ArmMM, to space.ScreenPx) time.Duration {
	return f.mechanics.MoveTime(from, f.fitted.ScreenToArm(to))
}

// Press is the way down, the contact and the way up. No contact is shorter than the stylus's hold.
func (f Floor) Press(at space.ScreenPx, contact time.Duration) time.Duration {
	m, place := f.mechanics, f.fitted.ScreenToArm(at)
	up, _ := m.Inverse(m.Hover(place))
	down, _ := m.Inverse(m.Pressed(place))
	plunge, _ := m.Travel(up, down) // no move at all, unless the stylus is a Z axis
	return m.Press + max(contact, m.Stylus.HoldMS.Duration()) + m.Lift + 2*plunge.Duration()
}

// Again is what the second press of a double tap adds, with the shortest gap that a phone allows.
func (f Floor) Again(at space.ScreenPx) time.Duration {
	return max(f.Press(at, 0), firmware.LeastGap+f.mechanics.Stylus.HoldMS.Duration())
}
