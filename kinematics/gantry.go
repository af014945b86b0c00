package kinematics

import "github.com/robothand/robothand/space"

// Cartesian has one motor for X and one for Y.
func Cartesian(s Spec) *Arm { return &Arm{Spec: s, linkage: rails{}} }

// CoreXY has one motor for X+Y and one for X-Y. Its joints, with their ranges
// and switches, are still X and Y.
func CoreXY(s Spec) *Arm { return &Arm{Spec: s, linkage: rails{}, coreXY: true} }

// rails are joints that are the tip's own coordinates.
type rails struct{}

func (rails) inverse(tip Tip) Joints { return Joints{tip.At.X, tip.At.Y, tip.HeightMM} }

func (rails) forward(pose Joints) Tip {
	return Tip{At: space.ArmMM{X: pose[0], Y: pose[1]}, HeightMM: pose[2]}
}
