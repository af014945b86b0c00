package firmware

import "errors"

// A board's errors wrap these where they apply. None names a position, since a
// stroke may spell a secret.
var (
	// ErrNotReady means that the board must be prepared again: it was never
	// connected, or its link or its position was lost.
	ErrNotReady = errors.New("the board is not ready")
	// ErrStopped means that the board's stop input is active, or was since the last Prepare.
	ErrStopped = errors.New("the board's stop input was pressed; release it")
	// ErrUnplaced means that a machine with no switches has not been told where its head is.
	ErrUnplaced = errors.New("the head has not been found since the board was reset")
	// ErrUnreachable means that a point lies outside the machine's reach.
	ErrUnreachable = errors.New("the point is out of the machine's reach; move the phone further onto the bed and calibrate again")
	// ErrUnsupported means that this board or stylus can't make the stroke.
	ErrUnsupported = errors.New("the rig can't make this stroke")
	// ErrExpired means that the stroke's deadline passed before the press.
	ErrExpired = errors.New("the deadline passed before the stylus could start down")
	// ErrSensorBroken means that the sensor reads closed while the stylus should be up.
	ErrSensorBroken = errors.New("the contact sensor is broken, or the stylus is stuck down: it reads closed while the stylus is off; " +
		"check that the stylus springs back, and look for a short in the sensor's lead")
)
