// Package calibration fits a rig's model from patterns that the phone shows and
// touches that it reports. The maths is in calibration/model, and the phone's
// end in calibration/page.
package calibration

import (
	"context"
	"fmt"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/calibration/page"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/space"
	"github.com/robothand/robothand/vision"
)

// Rig is the hardware to calibrate. Its board has been prepared.
type Rig struct {
	Board   firmware.Board
	Machine kinematics.Machine
	Camera  vision.Shots
	Page    *page.Server
	// Start is a place over the screen, where the first tap goes.
	Start space.ArmMM
	// Hold is a tap's time in contact, and Sensor says that the stylus senses it.
	Hold   time.Duration
	Sensor bool
	// MaxErrorMM is the worst miss allowed on the held-out points.
	MaxErrorMM float64
	// Progress is told of each stage as it begins.
	Progress func(stage string)
}

// session is one run of the procedure.
type session struct {
	Rig
	model model.Model
	// delays are the times that each scene took to reach the camera.
	delays []time.Duration
	// eye and bare, its view of the white screen with no arm, exist once the camera is fitted.
	eye  *vision.Eye
	bare *vision.View
}

// Run waits for a phone to open the page, and calibrates the rig against it.
func Run(ctx context.Context, rig Rig) (*model.Model, error) {
	hello, err := rig.Page.Opened(ctx)
	if err != nil {
		return nil, err
	}
	if min(hello.Width, hello.Height) < 64 || max(hello.Width, hello.Height) > model.MaxSidePx {
		return nil, fmt.Errorf("the page reports a screen of %d × %d pixels; each side must be from 64 to %d", hello.Width, hello.Height, model.MaxSidePx)
	}
	s := &session{Rig: rig}
	s.model.Screen = action.Screen{Width: hello.Width, Height: hello.Height}
	s.model.Arm.Least, s.model.Arm.Most = rig.Machine.Bounds()
	defer func() {
		if s.eye != nil {
			s.eye.Close()
		}
	}()
	for _, stage := range []struct {
		name string
		run  func(context.Context) error
	}{
		{"finding the screen in the camera's picture", s.fitCamera},
		{"checking that the head is over the screen", s.findHead},
		{"tapping known places", s.fitArm},
		{"checking on fresh places", s.verify},
	} {
		rig.Progress(stage.name)
		if err := stage.run(ctx); err != nil {
			return nil, fmt.Errorf("calibration stopped while %s: %w", stage.name, err)
		}
	}
	s.model.CreatedAt = time.Now().UTC().Truncate(time.Second)
	return &s.model, nil
}
