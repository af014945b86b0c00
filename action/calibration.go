package action

import (
	"math"
	"time"
)

// What a CalibrationRequest can do.
const (
	StartHandsFree    = "hands_free"
	StartGuided       = "guided"
	CancelCalibration = "cancel"
	JogHead           = "jog"
	PressStylus       = "press"
	AnswerPrompt      = "next"
)

const (
	// LongestJogMM bounds one jog along each axis.
	LongestJogMM = 100
	// maxSidePx bounds a screen's side, and a coordinate in any picture.
	maxSidePx = 8192
)

// CalibrationRequest starts, steers or ends the calibration of a running rig.
type CalibrationRequest struct {
	Do       string  `json:"do" enum:"hands_free,guided,cancel,jog,press,next"`
	Screen   *Screen `json:"screen,omitempty" doc:"The screen's size in pixels. guided needs it, and hands_free may have it."`
	PromptID string  `json:"promptId,omitempty" doc:"For jog, press and next: the prompt that is being answered."`
	ByMM     *Point  `json:"byMm,omitempty" doc:"For jog: up to 100 mm along each of the machine's axes."`
	Corners  []Point `json:"corners,omitempty" doc:"For next, at an outline prompt: its four corners, corrected."`
	At       *Point  `json:"at,omitempty" doc:"For next, at a point prompt: the place on the screen that the tip is over."`
}

// Starts reports whether the request begins a run.
func (r CalibrationRequest) Starts() bool { return r.Do == StartHandsFree || r.Do == StartGuided }

// Validate refuses a request that is malformed at any moment.
func (r CalibrationRequest) Validate() *Error {
	answers := r.Do == JogHead || r.Do == PressStylus || r.Do == AnswerPrompt
	switch {
	case !answers && !r.Starts() && r.Do != CancelCalibration:
		return Errorf(ValidationFailed, "A calibration can do hands_free, guided, cancel, jog, press or next, and not %.80q.", r.Do)
	case r.Do == StartGuided && r.Screen == nil || r.Screen != nil && !r.Starts():
		return Errorf(ValidationFailed, "guided needs the screen's size, and only a start takes one.")
	case r.Screen != nil && (min(r.Screen.Width, r.Screen.Height) < 1 || max(r.Screen.Width, r.Screen.Height) > maxSidePx):
		return Errorf(ValidationFailed, "A screen's sides are from 1 to %d pixels.", maxSidePx)
	case answers != (r.PromptID != ""):
		return Errorf(ValidationFailed, "jog, press and next need a promptId, and nothing else takes one.")
	case (r.Do == JogHead) != (r.ByMM != nil) || r.ByMM != nil && !r.ByMM.within(LongestJogMM):
		return Errorf(ValidationFailed, "A jog needs byMm, of up to %d mm along each axis, and nothing else takes it.", LongestJogMM)
	case r.Do != AnswerPrompt && (r.Corners != nil || r.At != nil):
		return Errorf(ValidationFailed, "Only next takes corners or at.")
	}
	if err := CheckID("promptId", r.PromptID); answers && err != nil {
		return err
	}
	for _, corner := range r.Corners {
		if len(r.Corners) != 4 || !corner.within(maxSidePx) {
			return Errorf(ValidationFailed, "An outline has four corners, in the picture's pixels.")
		}
	}
	return nil
}

func (p Point) within(limit float64) bool { return math.Abs(p.X) <= limit && math.Abs(p.Y) <= limit }

// Running is the state of a calibration that has begun and not ended. It ends as Passed or NotPassed.
const (
	Running   = "running"
	Passed    = "passed"
	NotPassed = "failed"
)

// Calibration is the calibration that a rig works by, and its latest run since it started.
type Calibration struct {
	InForce Fit             `json:"inForce"`
	Run     *CalibrationRun `json:"run,omitempty"`
}

// Fit says how good a calibration is.
type Fit struct {
	CreatedAt     time.Time `json:"createdAt,omitzero"`
	Screen        Screen    `json:"screen"`
	MeanMM        float64   `json:"meanMm" doc:"The error on fresh places."`
	WorstMM       float64   `json:"worstMm"`
	CameraDelayMs int       `json:"cameraDelayMs"`
}

// CalibrationRun is one attempt to calibrate.
type CalibrationRun struct {
	State  string  `json:"state" enum:"running,passed,failed"`
	Guided bool    `json:"guided"`
	Stage  string  `json:"stage,omitempty"`
	Done   float64 `json:"done" doc:"From 0 to 1."`
	Prompt *Prompt `json:"prompt,omitempty"`
	// The rest is known once it has ended.
	Error   string   `json:"error,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	Seconds float64  `json:"seconds,omitempty"`
	BoundMM float64  `json:"boundMm,omitempty" doc:"The worst error that passes."`
	Screen  Screen   `json:"screen,omitzero"`
	Misses  []Miss   `json:"misses,omitempty"`
}

// Miss is one of a calibration's taps.
type Miss struct {
	Aim    Point   `json:"aim"`
	Landed Point   `json:"landed"`
	MM     float64 `json:"mm"`
	Fresh  bool    `json:"fresh" doc:"It checked the fit, and was no part of it."`
}

// The kinds of prompt.
const (
	// OpenPage waits for the phone to open one of URLs. Its picture is a QR code of the first.
	OpenPage = "open_page"
	// ClearArm asks for jogs that take the arm off the screen.
	ClearArm = "clear"
	// CheckOutline asks for Corners to be corrected. Its picture is the camera's.
	CheckOutline = "outline"
	// PlaceTip asks for jogs that put the tip over At. Its picture is the screen.
	PlaceTip = "point"
)

// Prompt is what a calibration is waiting for a person to do.
type Prompt struct {
	ID      string   `json:"id"`
	Kind    string   `json:"kind" enum:"open_page,clear,outline,point"`
	URLs    []string `json:"urls,omitempty"`
	Corners []Point  `json:"corners,omitempty" doc:"The screen's top left, top right, bottom right and bottom left."`
	At      *Point   `json:"at,omitempty"`
	Number  int      `json:"number,omitempty"`
	Of      int      `json:"of,omitempty"`
	HeadMM  *Point   `json:"headMm,omitempty" doc:"Where the head stands, if it may be jogged."`
	Busy    bool     `json:"busy,omitempty" doc:"A jog or a press is under way."`
	Problem string   `json:"problem,omitempty" doc:"Why the last jog moved nothing."`
}

// CalibrationFile is something that a calibration has to show.
type CalibrationFile string

// The files.
const (
	// PromptPicture is a PNG or a JPEG.
	PromptPicture CalibrationFile = "picture"
	// CalibrationReport is the HTML report of the latest run.
	CalibrationReport CalibrationFile = "report"
)
