package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/api/client"
)

// sendFlags are shared by the commands that act on the phone.
type sendFlags struct {
	clientFlags
	key, frame string
}

// command completes cmd. prepare reads the arguments, so its error is a mistake on the command line.
func (f *sendFlags) command(cmd *cobra.Command, prepare func(args []string) error, run func(*client.Client, []string) error) *cobra.Command {
	cmd.Flags().StringVar(&f.key, "key", "", "idempotency `KEY`: the same command under it replays the outcome, and moves nothing (default: a new one)")
	cmd.Flags().StringVar(&f.frame, "frame", "", "refuse unless the screen still shows this frame `ID`, as printed by observe")
	cmd.Args = cobra.MatchAll(cmd.Args, func(_ *cobra.Command, args []string) error {
		// An unset shell variable must not quietly switch a safeguard off.
		if cmd.Flags().Changed("key") && f.key == "" || cmd.Flags().Changed("frame") && f.frame == "" {
			return errors.New("--key and --frame cannot be empty; give a value, or leave the flag out")
		}
		return prepare(args)
	})
	return f.clientFlags.command(cmd, run)
}

// actionCommand completes a command that sends one action, once.
func actionCommand(cmd *cobra.Command, build func(args []string) (action.Action, error)) *cobra.Command {
	return stepCommand(cmd, func(args []string) (action.Step, error) {
		a, err := build(args)
		return action.Step{Action: a}, err
	})
}

func stepCommand(cmd *cobra.Command, build func(args []string) (action.Step, error)) *cobra.Command {
	var (
		flags sendFlags
		batch = action.Batch{Actions: make([]action.Step, 1), Observe: action.ObserveNone}
	)
	if cmd.ValidArgs == nil {
		cmd.ValidArgsFunction = cobra.NoFileCompletions
	}
	sensitive := cmd.Flags().Bool("sensitive", false, "keep the arguments out of receipts and logs")
	prepare := func(args []string) (err error) {
		batch.Actions[0], err = build(args)
		batch.Actions[0].Sensitive, batch.ObservedFrame = *sensitive, flags.frame
		return err
	}
	return flags.command(cmd, prepare, func(phone *client.Client, _ []string) error {
		result, err := phone.Act(cmd.Context(), flags.key, batch)
		if err != nil {
			return err
		}
		if result.Failure() == nil {
			return flags.report(cmd, result, fmt.Sprintf("%s (%s)", describeResult(result.Results[0]), describeKey(result)))
		}
		if flags.asJSON {
			if err := printJSON(cmd, result); err != nil {
				return err
			}
		}
		return batchFailure(result)
	})
}

func describeResult(r action.Result) string {
	if !r.OK {
		return fmt.Sprintf("%s failed as %s", r.Type, r.Error.Code)
	}
	return fmt.Sprintf("%s committed in %d ms", r.Type, r.Ms)
}

func describeKey(result action.BatchResult) string {
	if result.Deduplicated {
		return "key " + result.IdempotencyKey + "; replayed, nothing moved this time"
	}
	return "key " + result.IdempotencyKey
}

// batchFailure is the error that stopped a batch, with its key and any candidates.
func batchFailure(result action.BatchResult) error {
	failure, choices := result.Failure(), ""
	for _, c := range failure.Candidates() {
		choices += "\n  " + c.String()
	}
	if snapshot, ok := failure.Details["snapshot_id"].(string); ok {
		choices += fmt.Sprintf("\n  in snapshot %q", snapshot)
	}
	return fmt.Errorf("%w (%s)%s", failure, describeKey(result), choices)
}
