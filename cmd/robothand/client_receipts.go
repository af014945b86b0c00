package main

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/api/client"
)

// filterFlags are shared by the commands that go through receipts.
type filterFlags struct {
	clientFlags
	action.Filter
}

func (f *filterFlags) command(use, short string, run func(*cobra.Command, *client.Client) error) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs}
	flags, formats := cmd.Flags(), []string{time.RFC3339, time.DateOnly}
	flags.StringVar(&f.Phone, "phone", "", "only this phone's")
	flags.StringVar((*string)(&f.Action), "action", "", "only this type of action")
	flags.StringVar((*string)(&f.Status), "status", "", "only pending, committed or failed")
	flags.StringVar(&f.Actor, "actor", "", "only those of the API key with this name")
	flags.TimeVar(&f.Since, "since", time.Time{}, formats, "from this UTC date, or RFC 3339 time")
	flags.TimeVar(&f.Until, "until", time.Time{}, formats, "before this UTC date, or RFC 3339 time")
	return f.clientFlags.command(cmd, func(api *client.Client, _ []string) error { return run(cmd, api) })
}

func listCommand(short string, review bool) *cobra.Command {
	var limit uint
	flags := filterFlags{Filter: action.Filter{Review: review}}
	cmd := flags.command("list", short, func(cmd *cobra.Command, api *client.Client) error {
		page, rows := action.ReceiptPage{Receipts: []action.Receipt{}}, [][]any{{"REQUESTED", "PHONE", "ACTION", "STATUS", "ACTOR", "KEY"}}
		for r, err := range api.Receipts(cmd.Context(), flags.Filter) {
			if err != nil {
				return err
			}
			page.Receipts = append(page.Receipts, r)
			rows = append(rows, []any{r.RequestedAt.Format(time.RFC3339), r.DeviceID, r.Action, cmp.Or(r.Reason, string(r.Status)), r.Actor.Name, r.IdempotencyKey})
			if uint(len(page.Receipts)) == limit {
				break
			}
		}
		return flags.report(cmd, page, table(rows))
	})
	cmd.Flags().UintVar(&limit, "limit", 50, "the most to list; 0 for all")
	return cmd
}

func receiptsCommand() *cobra.Command {
	var flags filterFlags
	return group("receipts", "List, export and count the receipts of actions",
		listCommand("List the latest receipts", false), flags.command("export", "Print every receipt as CSV, or with --json one object a line", flags.export),
		flags.command("usage", "Count the receipts, by phone", func(cmd *cobra.Command, api *client.Client) error {
			usage, err := api.Usage(cmd.Context(), flags.Filter)
			if err != nil {
				return err
			}
			row := func(name string, t action.Tally) []any {
				return []any{name, t.Actions, t.Committed, t.Failed, t.Pending, t.NeedsReview}
			}
			rows := [][]any{{"PHONE", "ACTIONS", "COMMITTED", "FAILED", "PENDING", "IN REVIEW"}}
			for _, phone := range slices.Sorted(maps.Keys(usage.ByDevice)) {
				rows = append(rows, row(phone, usage.ByDevice[phone]))
			}
			return flags.report(cmd, usage, table(append(rows, row("(all)", usage.Tally))))
		}))
}

func (f *filterFlags) export(cmd *cobra.Command, api *client.Client) error {
	sheet := csv.NewWriter(cmd.OutOrStdout())
	write := func(r action.Receipt) error { return printJSON(cmd, r) }
	if !f.asJSON {
		// Write only fills a buffer here, and Error reports whatever fails later.
		_ = sheet.Write(strings.Fields("requestedAt committedAt orgId deviceId idempotencyKey actor actorKind action argsSummary status reason requiresManualReview resolution resolvedBy"))
		write = func(r action.Receipt) error { return sheet.Write(cells(r)) }
	}
	for r, err := range api.Receipts(cmd.Context(), f.Filter) {
		if err == nil {
			err = write(r)
		}
		if err != nil {
			return err
		}
	}
	sheet.Flush()
	return sheet.Error()
}

func cells(r action.Receipt) []string {
	args, _ := json.Marshal(r.ArgsSummary) // it came from JSON
	resolution, committed := cmp.Or(r.Resolution, &action.Resolution{}), ""
	if !r.CommittedAt.IsZero() {
		committed = r.CommittedAt.Format(time.RFC3339Nano)
	}
	row := []string{
		r.RequestedAt.Format(time.RFC3339Nano), committed, r.OrgID, r.DeviceID, r.IdempotencyKey, r.Actor.Name, r.Actor.Kind, string(r.Action), string(args),
		string(r.Status), r.Reason, strconv.FormatBool(r.RequiresManualReview), string(resolution.Outcome), resolution.By,
	}
	for i, cell := range row {
		// A spreadsheet would run these as formulas.
		if strings.IndexAny(cell, "=+-@'\t\r") == 0 {
			row[i] = "'" + cell
		}
	}
	return row
}

func reviewCommand() *cobra.Command {
	var (
		flags       clientFlags
		phone, note string
	)
	resolve := &cobra.Command{
		Use: "resolve KEY committed|failed|partial", Short: "Record what you found on the phone; failed means that nothing happened", Args: cobra.ExactArgs(2),
	}
	resolve.Flags().StringVar(&phone, "phone", "", "the receipt's phone, if it is not the usual one")
	resolve.Flags().StringVar(&note, "note", "", "how you know")
	flags.command(resolve, func(api *client.Client, args []string) (err error) {
		if phone != "" {
			if api, err = api.On(phone); err != nil {
				return err
			}
		}
		r, err := api.Resolve(resolve.Context(), action.Verdict{Key: args[0], Outcome: action.Status(args[1]), Note: note})
		if err != nil {
			return err
		}
		if r.Resolution == nil {
			return errors.New("what came back is not a resolved receipt")
		}
		return flags.report(resolve, r, fmt.Sprintf("%s is resolved as %s.", r.IdempotencyKey, r.Resolution.Outcome))
	})
	return group("review", "Work through the actions whose outcome nobody knows", listCommand("List the receipts that require review", true), resolve)
}

// table aligns rows in columns.
func table(rows [][]any) string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintf(columns, strings.Repeat("%v\t", len(row)-1)+"%v\n", row...)
	}
	_ = columns.Flush() // a Builder takes everything
	return strings.TrimSuffix(text.String(), "\n")
}
