package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/robothand/robothand/api/client"
	"github.com/robothand/robothand/api/console"
)

func consoleCommand() *cobra.Command {
	var flags clientFlags
	cmd := &cobra.Command{Use: "console", Short: "Print a link that signs one browser in to the web console", Args: cobra.NoArgs}
	return flags.command(cmd, func(api *client.Client, _ []string) error {
		link, err := consoleLink(cmd.Context(), api)
		if err != nil {
			return err
		}
		return flags.report(cmd, map[string]string{"console": link}, link)
	})
}

// consoleLink works once, within 15 minutes.
func consoleLink(ctx context.Context, api *client.Client) (string, error) {
	ticket, err := api.Ticket(ctx)
	return console.Link(api.URL("", nil), ticket.Token), err
}

// invite tells a person at a terminal how to open the console. Anything else may be a log, and gets no link.
func (s *ledgerService) invite(ctx context.Context, phone string, out io.Writer) {
	if !isTerminal(out) {
		return
	}
	link, err := s.consoleLink(ctx, phone)
	if warn(s.log, "making a link to the console", err); err == nil {
		fmt.Fprintf(out, "Open the console: %s\n", link)
	}
}

func (s *ledgerService) consoleLink(ctx context.Context, phone string) (string, error) {
	api, err := s.Client(phone)
	if err != nil {
		return "", err
	}
	return consoleLink(ctx, api)
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
