package doctor

import (
	"errors"

	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/firmware/serialport"
	"github.com/robothand/robothand/vision"
)

// Cause names what is wrong, for scripts.
type Cause string

// The causes. The table below says what each means.
const (
	NoConfig        Cause = "no_config"
	BadConfig       Cause = "bad_config"
	UnstableName    Cause = "unstable_name"
	NoAccess        Cause = "no_access"
	ExposedPassword Cause = "exposed_password"

	SerialUnplugged Cause = "serial_unplugged"
	SerialCorrupt   Cause = "serial_corrupt"
	BoardSilent     Cause = "board_silent"
	BoardReset      Cause = "board_reset"
	WrongFirmware   Cause = "wrong_firmware"
	BoardFault      Cause = "board_fault"
	Stopped         Cause = "stopped"

	HomingFailed Cause = "homing_failed"
	LostSteps    Cause = "lost_steps"
	MarkerUnseen Cause = "marker_unseen"

	SensorStuck Cause = "sensor_stuck"
	LostGround  Cause = "lost_ground"
	PressFailed Cause = "press_failed"

	CameraUnavailable Cause = "camera_unavailable"
	CameraFrozen      Cause = "camera_frozen"
	CameraSlow        Cause = "camera_slow"
	CameraCovered     Cause = "camera_covered"
	OutOfFocus        Cause = "out_of_focus"
	Underexposed      Cause = "underexposed"
	Overexposed       Cause = "overexposed"
	Glare             Cause = "glare"
	PhoneUnseen       Cause = "phone_unseen"
	ScreenSmall       Cause = "screen_small"
	ScreenOff         Cause = "screen_off"
	Notification      Cause = "notification"

	CalibrationLost    Cause = "calibration_lost"
	PhoneMoved         Cause = "phone_moved"
	CameraMoved        Cause = "camera_moved"
	PhoneOrCameraMoved Cause = "phone_or_camera_moved"

	BrokerFault Cause = "broker_fault"
	BrokerSlow  Cause = "broker_slow"
	LedgerFault Cause = "ledger_fault"
	RigOffline  Cause = "rig_offline"
	NeedsReview Cause = "needs_review"
)

const followsNudges = "the rig follows a nudge by itself, and a tap that meets one may be unknown; "

var causes = map[Cause]struct {
	stage         Stage
	severity      Severity
	found, remedy string
}{
	NoConfig:        {Config, Fault, "there is no config", "run `robothand init`, or give --config FILE"},
	BadConfig:       {Config, Fault, "the config can't be used", "correct the file, or write a new one with `robothand init`"},
	UnstableName:    {Config, Warning, "a device is named in a way that can change when it is plugged in again", "use its stable name in the config"},
	NoAccess:        {Permissions, Fault, "this user can't use a file of the rig", "check its owner and its mode"},
	ExposedPassword: {Permissions, Warning, "the config holds a password, and every user can read it", "run `chmod o-r` on it"},

	SerialUnplugged: {Board, Fault, "the board's serial port is gone: its USB cable is unplugged", "plug it into the same socket again, or set board.port to a name from `robothand init --list`"},
	SerialCorrupt:   {Board, Fault, "the serial link corrupts bytes", "use a short, shielded USB cable, away from the motor and solenoid leads, and check the solenoid's diode"},
	BoardSilent:     {Board, Fault, "the board stopped answering", serialport.CheckCable},
	BoardReset:      {Board, Fault, "the board reset itself, and lost its position", "the rig homes again by itself; if it recurs, check the board's power and the solenoid's diode"},
	WrongFirmware:   {Board, Fault, "the board runs another firmware than board.kind says", "correct board.kind, or flash the board"},
	BoardFault:      {Board, Fault, "the board is not ready", serialport.CheckCable},
	Stopped:         {Board, Fault, "an emergency stop is in force", "when the desk is safe, release the stop switch, start the rig, and run `robothand clear`"},

	HomingFailed: {Homing, Fault, "the machine did not home", "check the switches and the motors' power"},
	LostSteps:    {Homing, Fault, "the motors lost steps: the camera saw the head away from where the board had it", "check the belts, the drivers' current and the marker, and that nothing catches the head; or lower the config's speed and acceleration"},
	MarkerUnseen: {Homing, Fault, "the camera can't see the head's marker over the bed", "stick the marker from `robothand calibrate marker` on the head; if it is there, check that the motors turn, and at a lower speed"},

	SensorStuck: {Stylus, Fault, "the contact sensor is stuck: it reads closed while the stylus is up", "check that the stylus springs back, and look for a short in the sensor's lead; on GRBL, check $6"},
	LostGround:  {Stylus, Fault, "the stylus went down and its sensor never closed, as when the tip has lost its ground", "check the tip's ground lead and the sensor's wire, and that the tip reaches the glass"},
	PressFailed: {Stylus, Fault, "the test presses failed", "run `robothand calibrate`"},

	CameraUnavailable: {Camera, Fault, "the camera is unplugged, or gives no picture", "check its cable, and camera.source"},
	CameraFrozen:      {Camera, Fault, "the camera is frozen: it repeats one frame", "unplug it and plug it in again; if it recurs, give it a powered hub"},
	CameraSlow:        {Camera, Warning, "the camera gives fewer frames than camera.fps, which slows each tap", "light the bed, so that exposures are shorter; give it a USB 3 port of its own; or lighten this computer's load"},
	CameraCovered:     {Camera, Fault, "the camera sees nothing at all", "take the cap off its lens, and light the bed"},
	OutOfFocus:        {Camera, Warning, "the screen is out of focus, so small text will be misread", "focus the camera on the glass, and calibrate again"},
	Underexposed:      {Camera, Warning, "the picture is underexposed", "turn the phone's brightness up, light the bed, and calibrate again"},
	Overexposed:       {Camera, Warning, "the screen is overexposed", "turn the phone's brightness down, and calibrate again"},
	Glare:             {Camera, Warning, "glare blots out part of the screen", "move or shade the lamp that the glass reflects; if there is none, turn the phone's brightness down"},
	PhoneUnseen:       {Camera, Warning, "the camera can't make out a whole phone", "lay it face up in the middle of the picture, on a mat of another shade"},
	ScreenSmall:       {Camera, Warning, "the screen is too small in the picture for small text to be read", "lower the camera, or raise camera.width and camera.height, until it is 600 pixels across"},
	ScreenOff:         {Camera, Fault, "the phone's screen is off", "wake it by hand or with `robothand wake`, and set it to stay awake while charging"},
	Notification:      {Camera, Warning, "a notification's banner came or went at the top of the screen, where it takes taps", "turn on the phone's Do Not Disturb"},

	CalibrationLost:    {Calibration, Fault, "the phone is not where it was calibrated", "put the phone and the camera back, or run `robothand calibrate`"},
	PhoneMoved:         {Calibration, Warning, "the phone has moved", followsNudges + "clamp the phone"},
	CameraMoved:        {Calibration, Warning, "the camera has moved", followsNudges + "tighten the camera's mount"},
	PhoneOrCameraMoved: {Calibration, Warning, "the phone or the camera has moved, and only a sight of the head can tell which", "fix both firmly; with no marker on the head, run `robothand calibrate`"},

	BrokerFault: {Broker, Fault, "the broker can't be used", "check broker.url, or set broker.listen to a free port"},
	BrokerSlow:  {Broker, Warning, "the broker answers slowly, which adds to each tap", "for Mosquitto, set `set_tcp_nodelay true`; or use a nearer broker"},
	LedgerFault: {Ledger, Fault, "the ledger can't be used", "see what `robothand up` says, or set ledger.listen to a free port"},
	RigOffline:  {Ledger, Fault, "the ledger does not hear this rig", "check that both use the same broker and rig.org; a calibration in progress also holds the hardware"},
	NeedsReview: {Ledger, Warning, "nobody knows whether the phone felt some actions", "run `robothand review list`, look at the phone, and resolve each"},
}

func (c Cause) finding() Finding {
	known := causes[c]
	return Finding{Stage: known.stage, Severity: known.severity, Cause: c, Found: known.found, Remedy: known.remedy}
}

// signs are the errors that prove a cause, the most telling first.
var signs = []struct {
	err   error
	cause Cause
}{
	{firmware.ErrStopped, Stopped},
	{firmware.ErrSensorBroken, SensorStuck},
	{serialport.ErrMissing, SerialUnplugged},
	{serialport.ErrUnplugged, SerialUnplugged},
	{serialport.ErrRestarted, BoardReset},
	{serialport.ErrDamaged, SerialCorrupt},
	{serialport.ErrSilent, BoardSilent},
	{vision.ErrFrozen, CameraFrozen},
	{model.ErrUnexplained, LostSteps},
}

// movements are the causes for what a calibration finds to have moved.
var movements = map[model.Cause]Cause{model.PhoneMoved: PhoneMoved, model.CameraMoved: CameraMoved}

func causeOf(err error) Cause {
	for _, sign := range signs {
		if errors.Is(err, sign.err) {
			return sign.cause
		}
	}
	return ""
}
