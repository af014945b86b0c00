package main

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/robothand/robothand/bounded"
	"github.com/robothand/robothand/bridge"
	"github.com/robothand/robothand/configs"
)

// What the ledger keeps in the data directory.
const (
	databaseFile       = "ledger.db"
	hashSecretFile     = "ledger-secret"
	apiKeyFile         = "api-key"
	brokerPasswordFile = "broker-password"
	brokerDir          = "broker"
	lockFile           = "ledger.lock"
	endpointsFile      = "endpoints.json"
)

const defaultBrokerUser = "robothand"

// lockDataDir keeps the ledger's files to one process.
func lockDataDir(dataDir string) (unlock func() error, err error) {
	lock := flock.New(filepath.Join(dataDir, lockFile))
	if locked, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("data directory: %w; choose another with --data", err)
	} else if !locked {
		return nil, fmt.Errorf("another process is using %s; stop it, or use another data directory", dataDir)
	}
	return lock.Unlock, nil
}

func storeLocation(config configs.Config) string {
	return cmp.Or(config.Ledger.Database, filepath.Join(config.DataDir, databaseFile))
}

func readSecret(dataDir, name string) (string, error) {
	path := filepath.Join(dataDir, name)
	text, err := bounded.ReadFile(path, bounded.SmallFile)
	secret := strings.TrimSpace(string(text))
	if err == nil && secret == "" {
		return "", fmt.Errorf("%s is empty; remove it, and the ledger makes a new one when it starts", path)
	}
	return secret, err
}

// ensureSecret reads a secret, or makes it. Only the holder of the directory's lock may call it.
func ensureSecret(dataDir, name string) (string, error) {
	secret, err := readSecret(dataDir, name)
	if !errors.Is(err, fs.ErrNotExist) {
		return secret, err
	}
	secret = rand.Text()
	if err := renameio.WriteFile(filepath.Join(dataDir, name), []byte(secret+"\n"), 0o600); err != nil {
		return "", err
	}
	dir, err := os.Open(dataDir)
	if err != nil {
		return "", err
	}
	return secret, errors.Join(dir.Sync(), dir.Close())
}

// endpoints say where a running ledger listens, so that commands on the same
// data directory find it even on a port that it picked itself.
type endpoints struct {
	API    string `json:"api"`
	Broker string `json:"broker"`
	Phone  string `json:"phone"`
	// Cert is the file of the ledger's certificate, when it has one.
	Cert string `json:"cert,omitempty"`
}

func (e endpoints) save(dataDir string) error {
	text, err := json.Marshal(e)
	if err != nil {
		return err
	}
	return renameio.WriteFile(filepath.Join(dataDir, endpointsFile), append(text, '\n'), 0o600)
}

// localEndpoints are those of the ledger on this data directory, or else the config's.
func localEndpoints(config configs.Config) (endpoints, error) {
	found := endpoints{
		API: "http://" + dialAddress(config.Ledger.Listen), Broker: "tcp://" + dialAddress(config.Broker.Listen), Phone: config.Rig.Device,
	}
	path := filepath.Join(config.DataDir, endpointsFile)
	text, err := bounded.ReadFile(path, bounded.SmallFile)
	if errors.Is(err, fs.ErrNotExist) {
		return found, nil
	}
	if err == nil {
		err = json.Unmarshal(text, &found)
	}
	if err != nil {
		return found, fmt.Errorf("%s: %w; restart the ledger to write it again", path, err)
	}
	return found, nil
}

// dialAddress is where a client on this machine reaches a listener.
func dialAddress(listen string) string {
	if host, port, err := net.SplitHostPort(listen); err == nil && (host == "" || net.ParseIP(host).IsUnspecified()) {
		return net.JoinHostPort("127.0.0.1", port)
	}
	return listen
}

// brokerLogin is the config's way into its broker. For the embedded one with no
// password set, secret gets the data directory's.
func brokerLogin(config configs.Config, secret func(dataDir, name string) (string, error)) (login bridge.Broker, err error) {
	login = bridge.Broker{URL: config.Broker.URL, Username: config.Broker.Username, Password: config.Broker.Password, QoS: byte(config.Broker.QoS)}
	if login.TLS, err = trustAuthority(config.TLS); err == nil && login.URL == "" && login.Password == "" {
		login.Username = cmp.Or(login.Username, defaultBrokerUser)
		login.Password, err = secret(config.DataDir, brokerPasswordFile)
	}
	return login, err
}

// rigBroker says how a rig in a process of its own reaches the broker: the
// config's outside one, or that of the ledger on the same data directory.
func rigBroker(config configs.Config) (bridge.Broker, error) {
	login, err := brokerLogin(config, readSecret)
	if err != nil {
		return login, fmt.Errorf("broker: %w; start 'robothand ledger' on this data directory first, or set broker.url", err)
	}
	if login.URL != "" {
		return login, nil
	}
	local, err := localEndpoints(config)
	if login.URL = local.Broker; err == nil {
		login.TLS, err = trustOwn(local.Cert)
	}
	return login, err
}
