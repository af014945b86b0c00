package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/api/client"
)

func phonesCommand() *cobra.Command {
	var flags clientFlags
	cmd := &cobra.Command{Use: "phones", Short: "List the phones, and the state of their rigs", Args: cobra.NoArgs}
	return flags.command(cmd, func(phone *client.Client, _ []string) error {
		list, err := phone.Phones(cmd.Context())
		if err != nil {
			return err
		}
		if len(list.Phones) == 0 {
			return flags.report(cmd, list, "No rig has announced itself; start one with `robothand rig`.")
		}
		var lines []string
		for _, one := range list.Phones {
			lines = append(lines, describePhone(one))
		}
		return flags.report(cmd, list, strings.Join(lines, "\n"))
	})
}

func stopCommand() *cobra.Command {
	var flags clientFlags
	cmd := &cobra.Command{Use: "stop [REASON]", Short: "Emergency stop: lift the stylus and halt the rig until a person clears it"}
	return flags.command(cmd, func(phone *client.Client, args []string) error {
		stopped, err := phone.Stop(cmd.Context(), strings.Join(args, " "))
		if err != nil {
			return err
		}
		return flags.report(cmd, stopped, describePhone(stopped))
	})
}

func clearCommand() *cobra.Command {
	var flags clientFlags
	cmd := &cobra.Command{Use: "clear", Short: "End an emergency stop, or allow unlock again after a rejected PIN", Args: cobra.NoArgs}
	return flags.command(cmd, func(phone *client.Client, _ []string) error {
		state, err := phone.Phone(cmd.Context())
		if err == nil && state.StopID != "" {
			state, err = phone.Clear(cmd.Context(), state.StopID)
		}
		if err != nil {
			return err
		}
		return flags.report(cmd, state, describePhone(state))
	})
}

func describePhone(phone action.Phone) string {
	if phone.Reason == "" {
		return fmt.Sprintf("%s: %s", phone.ID, phone.State)
	}
	return fmt.Sprintf("%s: %s %q", phone.ID, phone.State, phone.Reason)
}
