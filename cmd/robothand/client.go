package main

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/robothand/robothand/api/client"
)

const clientHelp = `
It finds the ledger, its API key and the phone in the data directory.
ROBOTHAND_URL, ROBOTHAND_API_KEY and ROBOTHAND_PHONE override them.`

// clientFlags are shared by the commands that call the REST API.
type clientFlags struct {
	configFlags
	asJSON bool
}

// command completes cmd, so that run gets a client.
func (f *clientFlags) command(cmd *cobra.Command, run func(*client.Client, []string) error) *cobra.Command {
	f.register(cmd)
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print the answer as one line of JSON")
	cmd.Long = cmd.Short + ".\n" + clientHelp
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		phone, err := f.connect()
		if err != nil {
			return err
		}
		return run(phone, args)
	}
	return cmd
}

func (f *clientFlags) connect() (*client.Client, error) {
	address, key, phone := os.Getenv("ROBOTHAND_URL"), os.Getenv("ROBOTHAND_API_KEY"), os.Getenv("ROBOTHAND_PHONE")
	mayNameAuthority := strings.HasPrefix(address, "https:") && f.file() != ""
	if address != "" && key != "" && phone != "" && f.path == "" && !mayNameAuthority {
		return client.New(address, key, phone)
	}
	config, err := f.load()
	if err != nil {
		return nil, err
	}
	local, err := localEndpoints(config)
	if err != nil {
		return nil, err
	}
	if f.path != "" {
		local.Phone = config.Rig.Device // one ledger can serve several rigs, each with its own file
	}
	address = cmp.Or(address, local.API)
	if key == "" {
		if address != local.API && !onThisMachine(address) {
			return nil, errors.New("ROBOTHAND_URL is not an address on this machine, so the local API key is not sent there; set ROBOTHAND_API_KEY too")
		}
		if key, err = readSecret(config.DataDir, apiKeyFile); err != nil {
			return nil, fmt.Errorf("no API key: %w; start a ledger, name its directory with --data, or set ROBOTHAND_API_KEY", err)
		}
	}
	trust, err := trustAuthority(config.TLS)
	if address == local.API {
		trust, err = trustOwn(local.Cert)
	}
	if err != nil {
		return nil, err
	}
	return newClient(address, key, cmp.Or(phone, local.Phone), trust)
}

func newClient(address, key, phone string, trust *tls.Config) (*client.Client, error) {
	api, err := client.New(address, key, phone)
	if err == nil && trust != nil {
		api.Trust(trust)
	}
	return api, err
}

func onThisMachine(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && (parsed.Hostname() == "localhost" || net.ParseIP(parsed.Hostname()).IsLoopback())
}

// report prints value as JSON, or else the sentence.
func (f *clientFlags) report(cmd *cobra.Command, value any, sentence string) error {
	if f.asJSON {
		return printJSON(cmd, value)
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), sentence)
	return err
}
