// Command robothand runs a stylus robot's rig and ledger, and is their client.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/robothand/robothand/action"
)

const (
	exitFailed = 1
	exitUsage  = 2
	// exitTimeout is for a wait that ran out of time.
	exitTimeout = 3
)

func main() {
	// Signals stay caught until the end, so that a second Ctrl-C cannot cut short the lifting of the stylus.
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	code := execute(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}

// execute runs one command line, and returns its exit code.
func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	understood := false
	root := &cobra.Command{
		Use:           "robothand",
		Short:         "Tap a real phone with a stylus robot, and keep a true receipt",
		SilenceUsage:  true,
		SilenceErrors: true,
		Version:       thisBuild().String(),
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			slog.SetDefault(newLogger(cmd))
			// cobra would check flags that exclude each other only after this.
			err := cmd.ValidateFlagGroups()
			understood = err == nil
			return err
		},
	}
	registerLogFlags(root)
	root.AddCommand(ledgerCommand(), flashCommand(), versionCommand())
	root.AddCommand(keysCommand(), loginsCommand(), receiptsCommand(), reviewCommand(), mcpCommand())
	root.AddCommand(clientCommands()...)
	root.AddCommand(rigCommands()...)
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)

	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case !understood:
		fmt.Fprintf(stderr, "robothand: %v\nSee '%s --help'.\n", err, cmd.CommandPath())
		return exitUsage
	case logsJSON(cmd):
		newLogger(cmd).Error(err.Error())
	default:
		fmt.Fprintf(stderr, "robothand: %v\n", err)
	}
	if failure, ok := errors.AsType[*action.Error](err); ok && failure.Code == action.WaitTimeout {
		return exitTimeout
	}
	return exitFailed
}

// group is a command that only holds others. Unless it can run, cobra answers a misspelt one with help and success.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	cmd.AddCommand(commands...)
	return cmd
}

// printJSON writes value as one line of standard output.
func printJSON(cmd *cobra.Command, value any) error {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
