package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/api/client"
	"github.com/robothand/robothand/configs"
)

func actCommand() *cobra.Command {
	var (
		flags sendFlags
		trace reporter
	)
	cmd := &cobra.Command{
		Use:     "act [FILE]",
		Short:   "Run a batch, or a bare list of actions, from a JSON or YAML file or standard input",
		Example: "  robothand act checkout.yaml --key order-17 --fail\n  echo '[{\"type\": \"home\"}]' | robothand act",
		Args:    cobra.MaximumNArgs(1),
	}
	fail := cmd.Flags().Bool("fail", false, "exit with 1, or 3 for a wait that ran out, when an action fails (default: 0 for any batch that ran)")
	flags.command(cmd, func([]string) error { return nil }, func(phone *client.Client, args []string) error {
		batch, err := loadBatch(cmd.InOrStdin(), args)
		if err != nil {
			trace.unread(err)
			return err
		}
		batch.ObservedFrame = cmp.Or(flags.frame, batch.ObservedFrame)
		result, err := phone.Act(cmd.Context(), flags.key, batch)
		trace.sent(phone, batch, result, err)
		if err != nil {
			return err
		}
		var lines []string
		for _, r := range result.Results {
			lines = append(lines, fmt.Sprintf("%d: %s", r.Index, describeResult(r)))
		}
		lines = append(lines, fmt.Sprintf("%d of %d completed (%s)", result.Completed, len(batch.Actions), describeKey(result)))
		switch err := flags.report(cmd, result, strings.Join(lines, "\n")); {
		case err != nil || result.Failure() == nil:
			return err
		case *fail:
			return batchFailure(result)
		}
		cmd.PrintErrln("robothand:", batchFailure(result))
		return nil
	})
	return trace.attach(cmd, &flags.key)
}

func loadBatch(in io.Reader, args []string) (action.Batch, error) {
	name := "standard input"
	if len(args) == 1 && args[0] != "-" {
		file, err := os.Open(args[0])
		if err != nil {
			return action.Batch{}, err
		}
		defer file.Close()
		name, in = args[0], file
	}
	text, err := configs.ReadText(name, in, maxInputBytes)
	if err != nil {
		return action.Batch{}, err
	}
	body, err := configs.AsJSON(name, text)
	if err != nil {
		return action.Batch{}, err
	}
	if bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")) {
		body = fmt.Appendf(nil, `{"actions":%s}`, body)
	}
	batch, refusal := action.ParseBatch(body)
	if refusal != nil {
		return batch, fmt.Errorf("%s: %w", name, refusal)
	}
	return batch, nil
}
