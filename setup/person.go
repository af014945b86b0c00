package setup

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/robothand/robothand/configs"
)

// Person is someone at a terminal.
type Person struct {
	lines *bufio.Scanner
	out   io.Writer
	// gone is why no more answers will come, or nil.
	gone error
}

// NewPerson asks on out, and reads an answer from each line of in.
func NewPerson(in io.Reader, out io.Writer) *Person {
	return &Person{lines: bufio.NewScanner(in), out: out}
}

var errUnanswered = errors.New("the questions were not all answered, so no config was written")

// interview asks for each choice that is still open.
func (p *Person) interview(ctx context.Context, devices Devices, c *Choices) error {
	p.pick(ctx, &c.Serial, "Which serial port is the robot's board on? Opening it restarts the board", "a path", devices.Serial)
	p.pick(ctx, &c.Camera, "Which camera looks at the phone?", "a path or a stream's URL", devices.Cameras)
	p.choose(ctx, &c.Machine, "Machine", configs.Machines(), configs.Cartesian)
	usual, err := configs.Default().Fitted(c.Machine, "")
	if err != nil {
		return cmp.Or(p.gone, err)
	}
	m := usual.Machine
	p.fill(ctx, &c.Travel, "Travel along X and Y, in mm", fmt.Sprintf("%gx%g", m.TravelMM.X, m.TravelMM.Y), func(text string) error {
		_, err := parseTravel(text)
		return err
	})
	if m.Kind == configs.Cartesian || m.Kind == configs.CoreXY {
		p.fill(ctx, &c.StepsPerMM, "Steps per mm", fmt.Sprint(m.StepsPerMM), func(text string) error {
			_, err := parseNumber(text)
			return err
		})
		c.NoSwitches = c.NoSwitches || !p.agrees(ctx, "Has it homing switches?", true)
	}
	p.choose(ctx, &c.Stylus, "Stylus", configs.Styluses(), usual.Stylus.Kind)
	c.NoSensor = c.NoSensor || !p.agrees(ctx, "Has the stylus a contact sensor?", true)
	p.choose(ctx, &c.Phone, "Phone", configs.PhoneProfiles(), usual.Phone.Profile)
	return p.gone
}

// pick has no default, even for a list of one, which may be some other instrument.
func (p *Person) pick(ctx context.Context, choice *string, question, other string, devices []Device) {
	if *choice != "" || p.gone != nil {
		return
	}
	fmt.Fprintln(p.out, question)
	prompt := "None is plugged in. Type " + other
	for i, d := range devices {
		fmt.Fprintf(p.out, "  %d  %s\n", i+1, d)
		prompt = "Its number, or " + other
	}
	p.fill(ctx, choice, prompt, "", func(text string) error {
		if n, err := strconv.Atoi(text); err == nil && n >= 1 && n <= len(devices) || strings.Contains(text, "/") {
			return nil
		}
		return errors.New("type a number from the list, or " + other)
	})
	if n, err := strconv.Atoi(*choice); err == nil {
		*choice = devices[n-1].Path
	}
}

func (p *Person) choose(ctx context.Context, choice *string, question string, options []string, usual string) {
	listed := strings.Join(options, ", ")
	p.fill(ctx, choice, question+" ("+listed+")", usual, func(text string) error {
		if slices.Contains(options, strings.ToLower(text)) {
			return nil
		}
		return errors.New("type one of " + listed)
	})
	if lower := strings.ToLower(*choice); slices.Contains(options, lower) {
		*choice = lower
	}
}

func (p *Person) agrees(ctx context.Context, question string, usually bool) bool {
	var answer string
	p.choose(ctx, &answer, question, []string{"y", "n"}, map[bool]string{true: "y", false: "n"}[usually])
	return answer == "y"
}

// fill asks until an answer passes the check, unless the choice is already made.
func (p *Person) fill(ctx context.Context, choice *string, question, usual string, check func(string) error) {
	if usual != "" {
		question += " [" + usual + "]"
	}
	for *choice == "" && p.gone == nil {
		fmt.Fprint(p.out, question, ": ")
		answer := cmp.Or(p.listen(ctx), usual)
		if p.gone != nil {
			fmt.Fprintln(p.out)
		} else if err := check(answer); err != nil {
			fmt.Fprintln(p.out, " ", err)
		} else {
			*choice = answer
		}
	}
}

// listen lets Ctrl-C end a wait that the terminal's read does not.
func (p *Person) listen(ctx context.Context) string {
	scanned := make(chan bool, 1)
	go func() { scanned <- p.lines.Scan() }()
	select {
	case ok := <-scanned:
		if ok {
			return strings.TrimSpace(p.lines.Text())
		}
	case <-ctx.Done():
	}
	p.gone = errUnanswered
	return ""
}
