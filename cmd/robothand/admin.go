package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge/login"
	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/ledger"
)

// operator is a command's way straight into the database, whether or not a ledger is running.
type operator struct {
	clientFlags
	org    string
	config configs.Config
	store  *ledger.Store
}

// command completes cmd, so that run finds the store open.
func (o *operator) command(cmd *cobra.Command, run func(cmd *cobra.Command, args []string) error) *cobra.Command {
	o.register(cmd)
	cmd.Flags().BoolVar(&o.asJSON, "json", false, "print the answer as one line of JSON")
	cmd.RunE = func(_ *cobra.Command, args []string) (err error) {
		if o.config, err = o.load(); err != nil {
			return err
		}
		if _, err := os.Stat(storeLocation(o.config)); err != nil && o.config.Ledger.Database == "" {
			return fmt.Errorf("%w; start a ledger once, or name its directory with --data", err)
		}
		if o.store, err = ledger.AttachStore(cmd.Context(), storeLocation(o.config)); err != nil {
			return err
		}
		return errors.Join(run(cmd, args), o.store.Close())
	}
	return cmd
}

func (o *operator) admin() ledger.Admin { return o.store.Admin(cmp.Or(o.org, o.config.Rig.Org)) }

func (o *operator) group(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := group(use, short, commands...)
	cmd.PersistentFlags().StringVar(&o.org, "org", "", "the organisation, in place of the config's rig.org")
	return cmd
}

func (o *operator) revoker(use, short string, revoke func(ledger.Admin, string) error) *cobra.Command {
	return o.command(&cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(1)}, func(cmd *cobra.Command, args []string) error {
		if err := revoke(o.admin(), args[0]); err != nil {
			return err
		}
		return o.report(cmd, map[string]string{"revoked": args[0]}, "Revoked "+args[0]+".")
	})
}

func keysCommand() *cobra.Command {
	var (
		o      operator
		grant  action.Grant
		scopes []string
	)
	create := o.command(&cobra.Command{Use: "create NAME", Short: "Make an API key, and print it once", Args: cobra.ExactArgs(1)},
		func(cmd *cobra.Command, args []string) error {
			grant.Name = args[0]
			for _, scope := range scopes {
				grant.Scopes = append(grant.Scopes, action.Scope(scope))
			}
			key, err := o.admin().CreateKey(grant)
			if err != nil {
				return err
			}
			return o.report(cmd, key, key.Key)
		})
	create.Flags().StringVar(&grant.Kind, "kind", action.Agent, "agent or person")
	create.Flags().StringSliceVar(&scopes, "scopes", []string{string(action.ScopeControl)}, "any of phones:read, phones:control and admin")
	create.Flags().IntVar(&grant.RatePerSecond, "rate", 50, "requests a second; 0 for no limit")
	list := o.command(&cobra.Command{Use: "list", Short: "List the API keys", Args: cobra.NoArgs}, func(cmd *cobra.Command, _ []string) error {
		list, err := o.admin().Keys()
		if err != nil {
			return err
		}
		rows := [][]any{{"NAME", "KIND", "SCOPES", "RATE", "REVOKED"}}
		for _, key := range list.Keys {
			rows = append(rows, []any{key.Name, key.Kind, key.Scopes, key.RatePerSecond, key.Revoked})
		}
		return o.report(cmd, list, table(rows))
	})
	return o.group("keys", "Manage an organisation's API keys", create, list, o.revoker("revoke NAME", "End an API key at once", ledger.Admin.RevokeKey))
}

func loginsCommand() *cobra.Command {
	var o operator
	create := o.command(&cobra.Command{Use: "create PHONE", Short: "Make or replace a rig's broker login, and print it once, as lines for its config", Args: cobra.ExactArgs(1)},
		func(cmd *cobra.Command, args []string) error {
			made, err := o.admin().CreateRigLogin(args[0])
			if err != nil {
				return err
			}
			return o.report(cmd, made, fmt.Sprintf("broker:\n  username: %s\n  password: %s", made.Username, made.Password))
		})
	export := o.command(&cobra.Command{Use: "mosquitto DIR", Short: "Write every login as Mosquitto's password file and access list", Args: cobra.ExactArgs(1)},
		func(cmd *cobra.Command, args []string) error { return o.writeMosquittoFiles(cmd, args[0]) })
	return o.group("logins", "Manage the rigs' broker logins", create, export, o.revoker("revoke PHONE", "End a rig's broker login", ledger.Admin.RevokeRigLogin))
}

func (o *operator) writeMosquittoFiles(cmd *cobra.Command, dir string) error {
	own := o.config.Broker
	if own.Password == "" || strings.ContainsAny(own.Username, ":.\r\n") {
		return errors.New("the ledgers need a login too: set broker.password, and a broker.username with no colon or dot")
	}
	rigs, err := o.store.RigLogins()
	if err != nil {
		return err
	}
	passwords, access := login.MosquittoFiles(own.Username, own.Password, rigs)
	files := map[string]string{"password_file": filepath.Join(dir, "robothand.passwords"), "acl_file": filepath.Join(dir, "robothand.acl")}
	err = errors.Join(renameio.WriteFile(files["password_file"], []byte(passwords), 0o640), renameio.WriteFile(files["acl_file"], []byte(access), 0o640))
	if err != nil {
		return fmt.Errorf("%w; name a directory that can be written", err)
	}
	return o.report(cmd, files, fmt.Sprintf("password_file %s\nacl_file %s", files["password_file"], files["acl_file"]))
}

func backupCommand() *cobra.Command {
	var o operator
	return o.command(&cobra.Command{Use: "backup FILE", Short: "Copy the SQLite store to a new file, even while the ledger runs", Args: cobra.ExactArgs(1)},
		func(cmd *cobra.Command, args []string) error {
			if err := o.store.Backup(cmd.Context(), args[0]); err != nil {
				return err
			}
			secret := filepath.Join(o.config.DataDir, hashSecretFile)
			return o.report(cmd, map[string]string{"file": args[0], "secretFile": secret}, fmt.Sprintf("Saved %s. Keep a copy of %s too, apart from it.", args[0], secret))
		})
}
