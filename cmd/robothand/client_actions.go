package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/robothand/robothand/action"
)

// clientCommands are all the clients of the REST API.
func clientCommands() []*cobra.Command {
	return []*cobra.Command{
		tapCommand(), swipeCommand(), scrollCommand(), typeCommand(), keyCommand(), openCommand(), closeCommand(), waitCommand(),
		plainCommand(action.Back, "Go back"),
		plainCommand(action.Home, "Go to the home screen"),
		plainCommand(action.Recents, "Show the recent apps"),
		plainCommand(action.Notifications, "Pull the notifications down"),
		plainCommand(action.Wake, "Light a dark screen"),
		unlockCommand(), actCommand(), observeCommand(), screenshotCommand(), receiptCommand(),
		phonesCommand(), stopCommand(), clearCommand(), consoleCommand(),
	}
}

func plainCommand(t action.Type, short string) *cobra.Command {
	return actionCommand(&cobra.Command{Use: string(t), Short: short, Args: cobra.NoArgs},
		func([]string) (action.Action, error) { return action.Action{Type: t}, nil })
}

// elementFlags adds the flags that name an element. The function gives the
// target from those and the text argument, if any, or nil when there is none.
func elementFlags(cmd *cobra.Command) func(text []string) *action.Target {
	var t action.Target
	cmd.Flags().IntVar(&t.Nth, "nth", 0, "take the `N`th match of the text, from 1, in reading order")
	cmd.Flags().StringVar(&t.Desc, "desc", "", "name an icon by its `DESCRIPTION`, such as Back")
	cmd.Flags().StringVar(&t.ID, "id", "", "name an icon by its `ID`")
	cmd.Flags().IntVar(&t.Ref, "ref", 0, "name element `N` of the observation given by --snapshot")
	cmd.Flags().StringVar(&t.SnapshotID, "snapshot", "", "the snapshot `ID` that --ref belongs to")
	return func(text []string) *action.Target {
		if t.Text = strings.Join(text, ""); t == (action.Target{}) && len(text) == 0 {
			return nil
		}
		return &t
	}
}

func tapCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "tap {X Y | TEXT}",
		Short:   "Tap a point in device pixels, or an element by its text",
		Example: "  robothand tap 540 950 --key pay-order-17\n  robothand tap 'Add to cart' --nth 2\n  robothand tap --desc Back",
		Args:    cobra.MaximumNArgs(2),
	}
	double := cmd.Flags().Bool("double", false, "tap twice")
	holdMs := cmd.Flags().Int("hold", 0, "make it a long press of this many `MS`, from 300 to 5000")
	cmd.MarkFlagsMutuallyExclusive("double", "hold")
	text := cmd.Flags().String("text", "", "the element's `TEXT`, for one that is a number")
	element := elementFlags(cmd)
	return actionCommand(cmd, func(args []string) (a action.Action, err error) {
		switch a.Type = action.Tap; {
		case *double:
			a.Type = action.DoubleTap
		case cmd.Flags().Changed("hold"):
			a.Type, a.DurationMs = action.LongPress, holdMs
		}
		a.Target, err = tapTarget(args, *text, element)
		return a, err
	})
}

func tapTarget(args []string, text string, element func([]string) *action.Target) (*action.Target, error) {
	switch numbers, err := parsePixels(args); {
	case text != "" && len(args) == 0:
		return element([]string{text}), nil
	case text != "" || len(args) == 2 && element(nil) != nil:
		return nil, errors.New("give one target: a point, or an element")
	case len(args) == 2 && err != nil:
		return nil, fmt.Errorf("%w; put a text of several words in quotes", err)
	case len(args) == 2:
		return action.At(numbers[0], numbers[1]), nil
	case len(args) == 1 && err == nil:
		// An unset $Y must not turn a point into a search for its X.
		return nil, errors.New("a point needs X and Y; to tap a number on the screen, use --text")
	case element(args) == nil:
		return nil, errors.New("give a point, a text, --desc, --id or --ref")
	}
	return element(args), nil
}

func parsePixels(args []string) (numbers []float64, err error) {
	for _, arg := range args {
		n, err := strconv.ParseFloat(arg, 64)
		if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
			return nil, fmt.Errorf("%q is not a number of pixels", arg)
		}
		numbers = append(numbers, n)
	}
	return numbers, nil
}

func swipeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "swipe FROM_X FROM_Y TO_X TO_Y",
		Short:   "Swipe from one point to another, in device pixels",
		Example: "  robothand swipe 540 1800 540 600 --duration 400",
		Args:    cobra.ExactArgs(4),
	}
	usualMs := int(action.Action{Type: action.Swipe}.Duration().Milliseconds())
	durationMs := cmd.Flags().Int("duration", usualMs, "how many `MS` it takes, from 50 to 5000")
	return actionCommand(cmd, func(args []string) (action.Action, error) {
		n, err := parsePixels(args)
		if err != nil {
			return action.Action{}, err
		}
		return action.Action{Type: action.Swipe, From: &action.Point{X: n[0], Y: n[1]}, To: &action.Point{X: n[2], Y: n[3]}, DurationMs: durationMs}, nil
	})
}

func scrollCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:       "scroll DIRECTION [TEXT]",
		Short:     "Scroll the screen, or inside an element; down shows what lies below",
		Example:   "  robothand scroll down --amount 0.5",
		Args:      cobra.RangeArgs(1, 2),
		ValidArgs: []string{string(action.Up), string(action.Down), string(action.Left), string(action.Right)},
	}
	amount := cmd.Flags().Float64("amount", action.Action{}.ScrollAmount(), "the `SHARE` of the middle 60 % to cover, from 0.1 to 1")
	element := elementFlags(cmd)
	return actionCommand(cmd, func(args []string) (action.Action, error) {
		return action.Action{Type: action.Scroll, Direction: action.Direction(args[0]), Amount: amount, Target: element(args[1:])}, nil
	})
}

func openCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "open {PACKAGE | URL}",
		Short:   "Open an app from the launcher, or an address in the browser",
		Example: "  robothand open com.android.settings\n  robothand open https://example.com",
		Args:    cobra.ExactArgs(1),
	}
	browser := cmd.Flags().String("package", "", "open the URL in the browser with this `PACKAGE`")
	return actionCommand(cmd, func(args []string) (action.Action, error) {
		if strings.ContainsAny(args[0], ":/") || *browser != "" {
			return action.Action{Type: action.OpenURL, URL: action.Secret(args[0]), Package: *browser}, nil
		}
		return action.Action{Type: action.OpenApp, Package: args[0]}, nil
	})
}

func closeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "close PACKAGE", Short: "Stop an app", Args: cobra.ExactArgs(1)}
	clearData := cmd.Flags().Bool("clear-data", false, "also erase its data, and so sign its accounts out")
	return actionCommand(cmd, func(args []string) (action.Action, error) {
		return action.Action{Type: action.CloseApp, Package: args[0], ClearData: *clearData}, nil
	})
}

func waitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "wait [TEXT]",
		Short:   "Wait for an element to appear or go; exit with 3 if the time runs out",
		Example: "  robothand wait 'Order placed'\n  robothand wait Loading --gone --timeout 20000\n  robothand wait --ms 500",
		Args:    cobra.MaximumNArgs(1),
	}
	gone := cmd.Flags().Bool("gone", false, "wait until it disappears")
	timeoutMs := cmd.Flags().Int("timeout", int(action.Action{Type: action.WaitFor}.Timeout().Milliseconds()), "give up after this many `MS`, from 100 to 30000")
	ms := cmd.Flags().Int("ms", 0, "only pause, for this many `MS`")
	element := elementFlags(cmd)
	return stepCommand(cmd, func(args []string) (action.Step, error) {
		switch target := element(args); {
		case (target != nil) == cmd.Flags().Changed("ms"):
			return action.Step{}, errors.New("give either an element to wait for, or --ms")
		case target == nil:
			return action.Step{Action: action.Action{Type: action.Wait}, Ms: *ms}, nil
		default:
			return action.Step{Action: action.Action{Type: action.WaitFor, Target: target, Gone: *gone, TimeoutMs: timeoutMs}}, nil
		}
	})
}
