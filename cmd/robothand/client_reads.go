package main

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/api/client"
)

func observeCommand() *cobra.Command {
	var flags clientFlags
	cmd := &cobra.Command{Use: "observe", Short: "List the elements on the screen, with its frame and snapshot ids", Args: cobra.NoArgs}
	return flags.command(cmd, func(phone *client.Client, _ []string) error {
		seen, err := phone.Observe(cmd.Context(), false)
		if err != nil {
			return err
		}
		return flags.report(cmd, seen, fmt.Sprintf("frame %s\nsnapshot %s\n%s", seen.FrameID, seen.SnapshotID, seen.Text))
	})
}

func screenshotCommand() *cobra.Command {
	var flags clientFlags
	cmd := &cobra.Command{
		Use:   "screenshot [FILE]",
		Short: "Save the screen as a JPEG in device pixels (default screenshot.jpg), and print its frame id",
		Args:  cobra.MaximumNArgs(1),
	}
	return flags.command(cmd, func(phone *client.Client, args []string) error {
		path := "screenshot.jpg"
		if len(args) > 0 {
			path = args[0]
		}
		seen, err := phone.Observe(cmd.Context(), true)
		if err != nil {
			return err
		}
		shot := seen.Screenshot
		if err := os.WriteFile(path, shot.Data, 0o600); err != nil {
			return fmt.Errorf("%w; name a file that can be written", err)
		}
		shot.Data = nil
		saved := struct {
			action.Observation
			File string `json:"file"`
		}{seen, path}
		return flags.report(cmd, saved, fmt.Sprintf("%s: %d × %d, frame %s", path, shot.Width, shot.Height, seen.FrameID))
	})
}

func receiptCommand() *cobra.Command {
	var flags clientFlags
	cmd := &cobra.Command{
		Use:   "receipt KEY",
		Short: "Show what happened under an idempotency key",
		Args:  cobra.ExactArgs(1),
	}
	return flags.command(cmd, func(phone *client.Client, args []string) error {
		lookup, err := phone.Receipt(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		if !lookup.Found {
			return flags.report(cmd, lookup, fmt.Sprintf("No receipt: nothing has begun on this phone under %q, and that key is safe to use.", args[0]))
		}
		text, err := json.MarshalIndent(lookup.Receipt, "", "  ")
		if err != nil {
			return err
		}
		return flags.report(cmd, lookup, string(text))
	})
}
