//go:build cgo

package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/robothand/robothand/calibration"
	"github.com/robothand/robothand/space"
	"github.com/robothand/robothand/vision"
)

const previewFile = "calibration-guide.html"

// errMistyped marks an answer that changed nothing, after which the question stands.
var errMistyped = errors.New("that did nothing")

// terminalGuide asks a person through lines of text, and shows pictures in a file that a browser follows.
type terminalGuide struct {
	lines   <-chan string
	out     io.Writer
	preview string
}

// reply is one thing that a person may type: a word, then as many numbers as its usage names.
type reply struct {
	usage, help string
	do          func(numbers []float64) error
}

func guideInTerminal(ctx context.Context, rig calibration.Rig, in io.Reader, out io.Writer) *calibration.Result {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	lines := make(chan string)
	go func() {
		defer close(lines)
		for scanner := bufio.NewScanner(in); scanner.Scan(); {
			select {
			case lines <- scanner.Text():
			case <-ctx.Done():
				return
			}
		}
	}()
	g := terminalGuide{lines: lines, out: out, preview: rigPath(rig.Config, previewFile)}
	defer os.Remove(g.preview)
	rig.Progress = (&meter{out: out}).show
	return calibration.RunGuided(ctx, rig, g)
}

// ask takes replies until "ok". Before each, it calls state to refresh any picture and give the prompt.
func (g terminalGuide) ask(ctx context.Context, question string, state func() (string, error), replies ...reply) error {
	menu := ""
	for _, r := range append(replies, reply{usage: "ok", help: "go on"}, reply{usage: "quit", help: "stop, and change nothing"}) {
		menu += fmt.Sprintf("  %-16s%s\n", r.usage, r.help)
	}
	fmt.Fprintf(g.out, "\n%s\n%s", question, menu)
	for {
		prompt, err := state()
		if err != nil {
			return err
		}
		fmt.Fprintf(g.out, "%s> ", prompt)
		var words []string
		select {
		case line, more := <-g.lines:
			if !more {
				return errors.New("the input ended; answer each question with ok")
			}
			words = strings.Fields(strings.ToLower(strings.TrimPrefix(line, "\ufeff")))
		case <-ctx.Done():
			return ctx.Err()
		}
		switch strings.Join(words, " ") {
		case "":
			continue
		case "ok":
			return nil
		case "quit":
			return errors.New("you quit")
		}
		if err := obey(words, replies); errors.Is(err, errMistyped) || errors.Is(err, calibration.ErrOutOfTravel) {
			fmt.Fprintf(g.out, "%v. You can type:\n%s", err, menu)
		} else if err != nil {
			return err
		}
	}
}

func obey(words []string, replies []reply) error {
	var numbers []float64
	for _, word := range words[1:] {
		n, err := strconv.ParseFloat(strings.Replace(word, ",", ".", 1), 64)
		if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
			return fmt.Errorf("%w: %q is not a number", errMistyped, word)
		}
		numbers = append(numbers, n)
	}
	for _, r := range replies {
		if usage := strings.Fields(r.usage); usage[0] == words[0] && len(usage) == len(words) {
			return r.do(numbers)
		}
	}
	return errMistyped
}

func jogs(ctx context.Context, head calibration.Head) []reply {
	return []reply{
		{"x MM", "move along X, as in x -2.5", func(n []float64) error { return head.Jog(ctx, space.ArmMM{X: n[0]}) }},
		{"y MM", "move along Y", func(n []float64) error { return head.Jog(ctx, space.ArmMM{Y: n[0]}) }},
	}
}

func standing(head calibration.Head) string {
	return fmt.Sprintf("X %.2f Y %.2f", head.Position().X, head.Position().Y)
}

func (g terminalGuide) show(figure calibration.Figure) error {
	text, err := figure.Page()
	if err != nil {
		return err
	}
	return renameio.WriteFile(g.preview, text, 0o600)
}

func (g terminalGuide) Clear(ctx context.Context, head calibration.Head) error {
	return g.ask(ctx, "Have the device show something bright and still. Move the arm until neither it nor its shadow is on the screen.",
		func() (string, error) { return standing(head), nil }, jogs(ctx, head)...)
}

func (g terminalGuide) Outline(ctx context.Context, picture vision.Shot, corners calibration.Corners) (calibration.Corners, error) {
	state := func() (prompt string, err error) {
		figure := calibration.Figure{JPEG: picture.JPEG(), Size: picture.Size}
		for i, label := range []string{"1 top left", "2", "3", "4"} {
			figure.Outline, figure.Marks = append(figure.Outline, space.XY(corners[i])), append(figure.Marks, calibration.Mark{At: space.XY(corners[i]), Label: label})
			prompt += fmt.Sprintf("%d (%.0f, %.0f) ", i+1, corners[i].X, corners[i].Y)
		}
		return strings.TrimSpace(prompt), g.show(figure)
	}
	err := g.ask(ctx, "Open "+g.preview+" in a browser. Corner 1 must be the screen's top left, and 2 its top right.", state,
		reply{"turn", "pass the numbers on by one corner", func([]float64) error {
			corners = calibration.Corners{corners[1], corners[2], corners[3], corners[0]}
			return nil
		}},
		reply{"move N DX DY", "move corner N right and down, in the camera's pixels", func(n []float64) error {
			if n[0] != math.Trunc(n[0]) || n[0] < 1 || n[0] > 4 {
				return fmt.Errorf("%w: the corners are 1 to 4", errMistyped)
			}
			corner := &corners[int(n[0])-1]
			corner.X, corner.Y = corner.X+n[1], corner.Y+n[2]
			return nil
		}})
	return corners, err
}

func (g terminalGuide) Point(ctx context.Context, head calibration.Head, ask calibration.Point) (space.ScreenPx, error) {
	at, size := ask.At, image.Pt(ask.Screen.Width, ask.Screen.Height)
	state := func() (string, error) {
		cross := calibration.Mark{At: space.XY(at), Label: strconv.Itoa(ask.Number)}
		return fmt.Sprintf("cross (%.0f, %.0f) %s", at.X, at.Y, standing(head)), g.show(calibration.Figure{JPEG: ask.Screen.Data, Size: size, Marks: []calibration.Mark{cross}})
	}
	err := g.ask(ctx, fmt.Sprintf("Point %d of %d. Put the tip over the place that the cross marks in the browser.", ask.Number, ask.Of), state,
		append(jogs(ctx, head),
			reply{"cross DX DY", "move the cross onto something that you can recognise, in the screen's pixels", func(n []float64) error {
				moved := space.ScreenPx{X: at.X + n[0], Y: at.Y + n[1]}
				if moved.X < 0 || moved.Y < 0 || moved.X > float64(size.X) || moved.Y > float64(size.Y) {
					return fmt.Errorf("%w: the cross would leave the screen", errMistyped)
				}
				at = moved
				return nil
			}},
			reply{"press", "tap there, to see where the tip lands; the device will react", func([]float64) error { return head.Press(ctx) }})...)
	return at, err
}
