// Package kinematics is the pure maths of a machine: where it reaches, how its
// motors map to the stylus, and how long a move takes. It does no I/O.
package kinematics

import (
	"time"

	"github.com/robothand/robothand/space"
)

// Machine is one geometry with its limits.
type Machine interface {
	// Bounds is a box around all that the machine reaches.
	Bounds() (least, most space.ArmMM)
	// Reaches reports whether the stylus can stand at p.
	Reaches(p space.ArmMM) bool
	// MoveTime is the least time from rest at one point to rest at the other.
	MoveTime(from, to space.ArmMM) time.Duration
}
