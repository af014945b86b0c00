package main

import (
	"errors"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/api/client"
	"github.com/robothand/robothand/report"
)

// errUnreadable stands in for a parser's own words, which may quote typed text.
var errUnreadable = errors.New("the flow could not be read; the command's standard error says why")

// reporter leaves a report of `act`, however that ends.
type reporter struct {
	run report.Run
	// phone is nil until a batch has been sent.
	phone *client.Client
}

// attach adds --report to a completed command. key is that of its --key.
func (r *reporter) attach(cmd *cobra.Command, key *string) *cobra.Command {
	dir := cmd.Flags().String("report", "", "write "+report.JUnitFile+" and "+report.TraceFile+" to this `DIR`")
	act := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !cmd.Flags().Changed("report") {
			return act(cmd, args)
		}
		if *key == "" {
			*key = action.NewKey()
		}
		r.run = report.Run{Name: flowName(args), Key: *key, Began: time.Now()}
		// This proves the directory before anything moves, and leaves no earlier run's report for a killed one's.
		unfinished := r.run
		unfinished.Err = &client.LostAnswerError{Key: *key, Err: errors.New("the command did not finish")}
		if err := report.New(unfinished).Write(*dir); err != nil {
			return err
		}
		err := act(cmd, args)
		if r.run.Took = time.Since(r.run.Began); r.phone == nil && r.run.Err == nil {
			r.run.Err = err
		}
		made := report.New(r.run)
		made.Illustrate(cmd.Context(), r.phone)
		return errors.Join(err, made.Write(*dir))
	}
	return cmd
}

func (r *reporter) unread(err error) {
	if _, worded := errors.AsType[*action.Error](err); !worded {
		r.run.Err = errUnreadable
	}
}

func (r *reporter) sent(phone *client.Client, batch action.Batch, result action.BatchResult, err error) {
	r.phone, r.run.Batch, r.run.Result, r.run.Err = phone, batch, result, err
}

func flowName(args []string) string {
	if len(args) == 0 || args[0] == "-" {
		return "flow"
	}
	return strings.TrimSuffix(filepath.Base(args[0]), filepath.Ext(args[0]))
}
