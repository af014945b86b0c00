package main

import (
	"errors"
	"log/slog"

	"github.com/spf13/cobra"
)

const (
	logFormatFlag = "log-format"
	logLevelFlag  = "log-level"
)

func registerLogFlags(root *cobra.Command) {
	format := textLogs
	root.PersistentFlags().Var(&format, logFormatFlag, "logs as text, or as json with one object a line")
	root.PersistentFlags().TextVar(new(slog.Level), logLevelFlag, slog.LevelInfo, "the least `LEVEL` to log: debug, info, warn or error")
}

type logFormat string

const (
	textLogs logFormat = "text"
	jsonLogs logFormat = "json"
)

func (f *logFormat) String() string { return string(*f) }
func (*logFormat) Type() string     { return "FORMAT" }

func (f *logFormat) Set(name string) error {
	if name != string(textLogs) && name != string(jsonLogs) {
		return errors.New("use text or json")
	}
	*f = logFormat(name)
	return nil
}

func logsJSON(cmd *cobra.Command) bool {
	return cmd.Flag(logFormatFlag).Value.String() == string(jsonLogs)
}

// newLogger logs to the command's standard error.
func newLogger(cmd *cobra.Command) *slog.Logger { return loggerFrom(cmd, slog.LevelInfo) }

// loggerFrom logs from a level upwards, unless the command line names another.
func loggerFrom(cmd *cobra.Command, level slog.Level) *slog.Logger {
	if named := cmd.Flag(logLevelFlag); named.Changed {
		_ = level.UnmarshalText([]byte(named.Value.String())) // it was parsed as a level
	}
	options := &slog.HandlerOptions{Level: level}
	if logsJSON(cmd) {
		return slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), options))
	}
	return slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), options))
}
