package e2e

import (
	"bytes"
	"encoding/json"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/api/client"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/space"
)

const calibrationRoute = "v1/phones/demo/calibration"

// fetch gets a route, or posts a body that is not nil, and wants it to succeed.
func (l *lab) fetch(as *client.Client, route string, body any) []byte {
	l.t.Helper()
	method, sent := http.MethodGet, new(bytes.Buffer)
	if body != nil {
		method = http.MethodPost
		must(l.t, json.NewEncoder(sent).Encode(body))
	}
	request, err := http.NewRequestWithContext(l.t.Context(), method, as.URL(route, nil), sent)
	must(l.t, err)
	response, err := as.Send(request)
	must(l.t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if must(l.t, err); response.StatusCode >= 300 {
		l.t.Fatalf("%s: %s", route, answer)
	}
	return answer
}

// pictureSize is zero for a route that gives no picture.
func (l *lab) pictureSize(as *client.Client, route string) image.Point {
	picture, _, _ := image.DecodeConfig(bytes.NewReader(l.fetch(as, route, nil)))
	return image.Pt(picture.Width, picture.Height)
}

// steer sends a request, and waits until the run has ended or waits for a person.
func (l *lab) steer(request action.CalibrationRequest) action.CalibrationRun {
	l.t.Helper()
	l.fetch(l.phone, calibrationRoute, request)
	return l.awaitRun(func(run action.CalibrationRun) bool {
		return run.Prompt != nil && !run.Prompt.Busy && request.Do != action.CancelCalibration
	})
}

// awaitRun waits until the run has ended, or else is as wanted. Each stage gets the usual patience.
func (l *lab) awaitRun(wanted func(action.CalibrationRun) bool) (run action.CalibrationRun) {
	l.t.Helper()
	for over := false; !over; {
		stage := run.Stage
		eventually(l.t, "the calibration to get past "+stage, func() bool {
			time.Sleep(30 * time.Millisecond) // to leave the bench its share of the machine
			var now action.Calibration
			must(l.t, json.Unmarshal(l.fetch(l.phone, calibrationRoute, nil), &now))
			run = *now.Run
			over = run.State != action.Running || wanted(run)
			return over || run.Stage != stage
		})
	}
	return run
}

func (l *lab) awaitEnd() action.CalibrationRun {
	l.t.Helper()
	return l.awaitRun(func(action.CalibrationRun) bool { return false })
}

func TestDemoThatHasLostItsCalibrationIsCalibratedWhileItRuns(t *testing.T) {
	long(t)
	l := runningLab(t)
	earlier := l.file("calibration.json")
	l.bump("bump_phone", 4, 0, 0)
	l.bump("bump_camera", 0, 4, 0)
	l.expect(action.CalibrationLost, tapAt(540, 1200), "")

	l.fetch(l.phone, calibrationRoute, action.CalibrationRequest{Do: action.StartHandsFree})
	l.expect(action.PhoneUnavailable, tapAt(540, 1200), "")
	run := l.awaitEnd()
	if run.State != action.Passed || len(run.Misses) < 16 || bytes.Equal(earlier, l.file("calibration.json")) {
		t.Fatalf("the run ended as %+v", run)
	}
	if report := l.fetch(l.phone, calibrationRoute+"/report", nil); !bytes.Contains(report, []byte("Calibration passed")) || l.state().Screen != "launcher" {
		t.Errorf("the phone shows %s, and the report is %.300s", l.state().Screen, report)
	}
	l.showBlank()
	l.startHistory()
	l.commit(tapAt(100, 200))
	l.commit(tapAt(980, 2200))
	l.checkInvariants()
}

// The steps share one bench, with its rig and its ledger in processes of their own.
func TestLiveViewAndCalibrationReachARigThatRunsApart(t *testing.T) {
	t.Parallel()
	l, ledger, _ := servicesLab(t)
	l.secretsAreShownToTheirTypistAlone(ledger.names["api"])
	l.showBlank()
	l.runsThatEndEarlyChangeNothing()
	l.guidedRunPasses()
}

func (l *lab) secretsAreShownToTheirTypistAlone(address string) {
	var key action.APIKey
	grant := action.Grant{Principal: action.Principal{Name: "other", Kind: action.Person}, Scopes: []action.Scope{action.ScopeControl}}
	must(l.t, json.Unmarshal(l.fetch(l.phone, "v1/keys", grant), &key))
	other, err := client.New(address, key.Key, "demo")
	must(l.t, err)
	sees := func(as *client.Client) bool {
		screen, camera := l.pictureSize(as, "v1/phones/demo/live/screen"), l.pictureSize(as, "v1/phones/demo/live/camera")
		return screen == image.Pt(540, 1200) && camera == image.Pt(960, 540)
	}
	if tip := l.state().Tip; !sees(other) || l.state().Tip != tip {
		l.t.Error("a viewer sees no pictures, or has moved the arm")
	}
	private := tapAt(540, 2000)
	private.Sensitive = true
	l.commit(private)
	for _, view := range action.Views() {
		if got := l.fetch(other, "v1/phones/demo/live/"+string(view), nil); len(got) > 0 {
			l.t.Errorf("another key sees the %s, with the stylus over a secret", view)
		}
	}
	if !sees(l.phone) {
		l.t.Error("the typist sees nothing")
	}
	l.commit(action.Action{Type: action.Home})
	eventually(l.t, "the view to return", func() bool { return sees(other) })
}

func (l *lab) runsThatEndEarlyChangeNothing() {
	earlier := l.file("calibration.json")
	run := l.steer(action.CalibrationRequest{Do: action.StartHandsFree})
	if code := l.pictureSize(l.phone, calibrationRoute+"/picture"); run.Prompt.Kind != action.OpenPage || len(run.Prompt.URLs) == 0 || code.X == 0 {
		l.t.Fatalf("it asks for %+v, with a picture of %v", run.Prompt, code)
	}
	if phone, err := l.phone.Phone(l.t.Context()); err != nil || phone.State != action.Calibrating {
		l.t.Errorf("the phone is %s: %v", phone.State, err)
	}
	if run = l.steer(action.CalibrationRequest{Do: action.CancelCalibration}); run.State != action.NotPassed || run.Error != "it was cancelled" {
		l.t.Errorf("a cancelled run is %+v", run)
	}

	run = l.steer(action.CalibrationRequest{Do: action.StartGuided, Screen: &action.Screen{Width: 1080, Height: 2400}})
	for run.Prompt.Problem == "" {
		run = l.steer(action.CalibrationRequest{Do: action.JogHead, PromptID: run.Prompt.ID, ByMM: &action.Point{X: -action.LongestJogMM}})
	}
	stopped, err := l.phone.Stop(l.t.Context(), "Mind the cat.")
	must(l.t, err)
	if run = l.awaitEnd(); !strings.Contains(run.Error, "Mind the cat.") || !bytes.Equal(earlier, l.file("calibration.json")) {
		l.t.Errorf("a stopped run is %+v", run)
	}
	_, err = l.phone.Clear(l.t.Context(), stopped.StopID)
	must(l.t, err)
	l.awaitReady()
	l.attempts = nil
	l.startHistory()
	l.commit(tapAt(200, 400))
	l.checkInvariants()
}

// guidedRunPasses takes the earlier calibration for the person's eyes.
func (l *lab) guidedRunPasses() {
	eyes, err := model.Load(l.rigFile("calibration.json"))
	must(l.t, err)
	run := l.steer(action.CalibrationRequest{Do: action.StartGuided, Screen: &eyes.Screen})
	for run.State == action.Running {
		prompt := *run.Prompt
		answer := action.CalibrationRequest{Do: action.AnswerPrompt, PromptID: prompt.ID, At: prompt.At}
		switch prompt.Kind {
		case action.CheckOutline:
			for _, corner := range eyes.SeenCorners() {
				answer.Corners = append(answer.Corners, action.Point(corner))
			}
		case action.PlaceTip:
			to := eyes.ScreenToArm(space.ScreenPx(*prompt.At))
			l.steer(action.CalibrationRequest{Do: action.JogHead, PromptID: prompt.ID, ByMM: &action.Point{X: to.X - prompt.HeadMM.X, Y: to.Y - prompt.HeadMM.Y}})
			if prompt.Number == prompt.Of {
				l.steer(action.CalibrationRequest{Do: action.PressStylus, PromptID: prompt.ID})
			}
		}
		run = l.steer(answer)
	}
	if touches := len(l.felt().Touches); run.State != action.Passed || touches != 2 {
		l.t.Fatalf("after one tap and one press the phone has felt %d touches, and the run is %+v", touches, run)
	}
	l.awaitReady()
	l.attempts = nil
	l.startHistory()
	l.commit(tapAt(900, 2000))
	l.checkInvariants()
}
