package e2e

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/robothand/robothand/space"
)

// person answers the guided calibration. Their eyes are where the phone feels a press.
type person struct {
	*lab
	keyboard io.Writer
	terminal transcript
}

// say types a line, and gives what was printed up to the next prompt.
func (p *person) say(format string, args ...any) (answer string) {
	p.t.Helper()
	before := len(p.terminal.String())
	_, err := fmt.Fprintf(p.keyboard, format+"\r\n", args...)
	must(p.t, err)
	eventually(p.t, "the next prompt", func() bool {
		answer = p.terminal.String()[before:]
		return strings.HasSuffix(answer, "> ") || strings.Contains(answer, "robothand:")
	})
	if strings.Contains(answer, "robothand:") {
		p.t.Fatal(answer)
	}
	return answer
}

func (p *person) press() space.ScreenPx {
	p.t.Helper()
	before := len(p.felt().Touches)
	p.say("press")
	eventually(p.t, "the press", func() bool { return len(p.felt().Touches) > before })
	return p.felt().Touches[before].Start()
}

// place jogs the tip onto the cross in the prompt. x and y are what a millimetre along each axis does on the screen.
func (p *person) place(prompt string, x, y space.XY) {
	p.t.Helper()
	found := regexp.MustCompile(`cross \((\d+), (\d+)\)`).FindStringSubmatch(prompt)
	crossX, _ := strconv.ParseFloat(found[1], 64)
	crossY, _ := strconv.ParseFloat(found[2], 64)
	for range 2 {
		at := p.press()
		dx, dy, area := crossX-at.X, crossY-at.Y, x.X*y.Y-x.Y*y.X
		p.say("x %.2f", (dx*y.Y-dy*y.X)/area)
		p.say("Y  %s", strings.Replace(fmt.Sprintf("%.2f", (dy*x.X-dx*x.Y)/area), ".", ",", 1))
	}
}

func TestGuidedCalibrationNeedsNoPage(t *testing.T) {
	long(t)
	l := newLab(t, "--seed", "9")
	l.showBlank()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cmd, p := command(ctx, "calibrate", "--guided", "--screen", "1080x2400", "--config", l.config()), &person{lab: l}
	var err error
	p.keyboard, err = cmd.StdinPipe()
	must(t, err)
	cmd.Stderr = &p.terminal
	must(t, cmd.Start())
	eventually(t, "the first question", func() bool { return strings.HasSuffix(p.terminal.String(), "> ") })

	for line, want := range map[string]string{"x 5000": "beyond the machine's travel", "x far": "not a number", "press": "did nothing"} {
		if answer := p.say("%s", line); !strings.Contains(answer, want) {
			t.Errorf("%q got %q", line, answer)
		}
	}
	p.say("ok")
	if preview := string(l.file("calibration-guide.html")); !strings.Contains(preview, "1 top left") {
		t.Error("the preview does not show the corners")
	}
	// This seed's phone lies the other way up from the camera's first guess.
	p.say("turn")
	p.say("turn")
	p.say("move 2 30 0")
	p.say("move 2 -30 0")
	p.say("ok")
	if presses := l.state().Stylus.Presses; presses > 0 {
		t.Errorf("it pressed %d times unasked", presses)
	}

	var perMM []space.XY
	from := p.press()
	for _, axis := range []string{"x", "y"} {
		p.say("%s 4", axis)
		to := p.press()
		perMM, from = append(perMM, space.XY{X: (to.X - from.X) / 4, Y: (to.Y - from.Y) / 4}), to
	}
	prompt := p.say("cross 20 -10")
	for range 4 {
		p.place(prompt, perMM[0], perMM[1])
		prompt = p.say("ok")
	}
	p.place(prompt, perMM[0], perMM[1])
	_, err = io.WriteString(p.keyboard, "ok\n")
	must(t, err)
	if err := cmd.Wait(); err != nil {
		t.Fatalf("%v\n%s", err, &p.terminal)
	}
	l.expectTapsWithin(0.5, 9)
}
