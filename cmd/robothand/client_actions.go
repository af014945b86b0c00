package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/api/client"
)

func tapCommand() *cobra.Command {
	var (
		double bool
		holdMs int
	)
	cmd := &cobra.Command{
		Use:     "tap X Y",
		Short:   "Tap the screen at a point, in device pixels",
		Example: "  robothand tap 540 950 --key pay-order-17",
	}
	cmd.Flags().BoolVar(&double, "double", false, "tap twice")
	cmd.Flags().IntVar(&holdMs, "hold", 0, "make it a long press of this many `MS`, from 300 to 5000")
	cmd.MarkFlagsMutuallyExclusive("double", "hold")
	return actionCommand(cmd, 1, func(points []action.Point) action.Action {
		switch {
		case double:
			return action.Action{Type: action.DoubleTap, Target: action.At(points[0].X, points[0].Y)}
		case cmd.Flags().Changed("hold"):
			return action.Action{Type: action.LongPress, Target: action.At(points[0].X, points[0].Y), DurationMs: &holdMs}
		default:
			return action.Action{Type: action.Tap, Target: action.At(points[0].X, points[0].Y)}
		}
	})
}

func swipeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "swipe FROM_X FROM_Y TO_X TO_Y",
		Short:   "Swipe from one point to another, in device pixels",
		Example: "  robothand swipe 540 1800 540 600 --duration 400",
	}
	usualMs := int(action.Action{Type: action.Swipe}.Duration().Milliseconds())
	durationMs := cmd.Flags().Int("duration", usualMs, "how many `MS` it takes, from 50 to 5000")
	return actionCommand(cmd, 2, func(points []action.Point) action.Action {
		return action.Action{Type: action.Swipe, From: &points[0], To: &points[1], DurationMs: durationMs}
	})
}

// actionCommand completes a command whose arguments are points, and which sends
// one action, once.
func actionCommand(cmd *cobra.Command, pointCount int, build func([]action.Point) action.Action) *cobra.Command {
	var (
		flags      clientFlags
		key, frame string
		sensitive  bool
		points     []action.Point
	)
	cmd.Flags().StringVar(&key, "key", "", "idempotency `KEY`: the same command under it replays the outcome, and moves nothing (default: a new one)")
	cmd.Flags().StringVar(&frame, "frame", "", "refuse unless the screen still shows this frame `ID`, as printed by screenshot")
	cmd.Flags().BoolVar(&sensitive, "sensitive", false, "keep the position out of receipts and logs")
	cmd.Args = cobra.MatchAll(cobra.ExactArgs(2*pointCount), func(_ *cobra.Command, args []string) (err error) {
		// An unset shell variable must not quietly switch a safeguard off.
		if cmd.Flags().Changed("key") && key == "" || cmd.Flags().Changed("frame") && frame == "" {
			return errors.New("--key and --frame cannot be empty; give a value, or leave the flag out")
		}
		points, err = parsePoints(args)
		return err
	})
	return flags.command(cmd, func(phone *client.Client, _ []string) error {
		step := action.Step{Action: build(points)}
		step.Sensitive = sensitive
		result, err := phone.Act(cmd.Context(), key, action.Batch{Actions: []action.Step{step}, Observe: action.ObserveNone, ObservedFrame: frame})
		if err != nil {
			return err
		}
		return flags.reportAction(cmd, result)
	})
}

func parsePoints(args []string) ([]action.Point, error) {
	var numbers []float64
	for _, arg := range args {
		n, err := strconv.ParseFloat(arg, 64)
		if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
			return nil, fmt.Errorf("%q is not a number of pixels", arg)
		}
		numbers = append(numbers, n)
	}
	var points []action.Point
	for i := 0; i < len(numbers); i += 2 {
		points = append(points, action.Point{X: numbers[i], Y: numbers[i+1]})
	}
	return points, nil
}

func (f *clientFlags) reportAction(cmd *cobra.Command, result action.BatchResult) error {
	only, about := result.Results[0], fmt.Sprintf("key %s", result.IdempotencyKey)
	if result.Deduplicated {
		about += "; replayed, nothing moved this time"
	}
	failure := result.Failure()
	if failure == nil {
		return f.report(cmd, result, fmt.Sprintf("%s committed in %d ms (%s)", only.Type, only.Ms, about))
	}
	if f.asJSON {
		if err := printJSON(cmd, result); err != nil {
			return err
		}
	}
	return fmt.Errorf("%w (%s)", failure, about)
}
