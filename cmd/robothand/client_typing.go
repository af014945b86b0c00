package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/configs"
)

// maxInputBytes is as much as the API takes.
const maxInputBytes = 1 << 20

func typeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "type [TEXT]",
		Short:   "Type into the focused field, and read it back",
		Example: "  robothand type 'desk lamp' --clear --submit\n  robothand type --stdin < password.txt",
		Args:    cobra.MaximumNArgs(1),
	}
	empty := cmd.Flags().Bool("clear", false, "empty the field first")
	submit := cmd.Flags().Bool("submit", false, "press Enter afterwards")
	stdin := cmd.Flags().Bool("stdin", false, "read the text from standard input, which keeps it out of the shell's history")
	return actionCommand(cmd, func(args []string) (a action.Action, err error) {
		a = action.Action{Type: action.TypeText, Text: action.Secret(strings.Join(args, "")), Clear: *empty, Submit: *submit}
		if *stdin {
			if err = cobra.NoArgs(cmd, args); err == nil {
				a.Text, err = readHidden(cmd, "Text: ")
			}
		}
		return a, err
	})
}

func keyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:       "key {NAME | CODE}",
		Short:     "Press one key, by its name or its Android key code",
		Example:   "  robothand key enter",
		Args:      cobra.ExactArgs(1),
		ValidArgs: action.ButtonNames(),
	}
	return actionCommand(cmd, func(args []string) (action.Action, error) {
		return action.Action{Type: action.PressKey, Key: action.Button(args[0])}, nil
	})
}

func unlockCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "unlock", Short: "Wake the phone and enter its PIN, which is read from standard input", Args: cobra.NoArgs}
	return actionCommand(cmd, func([]string) (action.Action, error) {
		pin, err := readHidden(cmd, "PIN: ")
		return action.Action{Type: action.Unlock, PIN: pin}, err
	})
}

// readHidden reads standard input without its last line break, and does not echo on a terminal.
func readHidden(cmd *cobra.Command, prompt string) (action.Secret, error) {
	if in, ok := cmd.InOrStdin().(*os.File); ok && term.IsTerminal(int(in.Fd())) {
		fmt.Fprint(cmd.ErrOrStderr(), prompt)
		defer fmt.Fprintln(cmd.ErrOrStderr())
		line, err := term.ReadPassword(int(in.Fd()))
		return action.Secret(line), err
	}
	text, err := configs.ReadText("standard input", cmd.InOrStdin(), maxInputBytes)
	return action.Secret(strings.TrimSuffix(text, "\n")), err
}
