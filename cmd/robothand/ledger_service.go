package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"hash/crc32"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/robothand/robothand/api"
	"github.com/robothand/robothand/api/client"
	"github.com/robothand/robothand/api/metrics"
	"github.com/robothand/robothand/bridge"
	"github.com/robothand/robothand/bridge/broker"
	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/ledger"
)

const (
	// drainWithin lets the longest action finish at shutdown.
	drainWithin = 8 * time.Second
	// answerWithin lets the last answers reach their callers.
	answerWithin = 2 * time.Second
	localKeyName = "local"
)

// ledgerService is the ledger's half of robothand, running.
type ledgerService struct {
	APIURL string
	APIKey string
	// Broker is how a rig connects.
	Broker bridge.Broker
	// Drain takes no more actions, and waits for those in flight. Close begins with it.
	Drain func()

	// serving is the TLS of the API and the embedded broker, and trust that of their clients here. Both are nil without it.
	serving, trust *tls.Config
	log            *slog.Logger
	failed         chan error
	closers
}

// startLedger starts the store, the embedded broker unless the config names an
// outside one, the bridge, the ledger and the API. ctx covers only the start.
func startLedger(ctx context.Context, config configs.Config, log *slog.Logger) (*ledgerService, error) {
	s := &ledgerService{log: log, failed: make(chan error, 1)}
	if err := s.start(ctx, config); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *ledgerService) start(ctx context.Context, config configs.Config) error {
	if err := config.Validate(); err != nil {
		return err
	}
	if err := os.MkdirAll(config.DataDir, 0o700); err != nil {
		return fmt.Errorf("data directory: %w; choose another with --data", err)
	}
	unlock, err := lockDataDir(config.DataDir)
	if err != nil {
		return err
	}
	s.onClose(func() { warn(s.log, "unlocking the data directory", unlock()) })
	if s.serving, err = serverTLS(config.TLS); err != nil {
		return err
	}
	if s.trust, err = trustOwn(config.TLS.Cert); err != nil {
		return err
	}
	name, keyName, err := ledgerNames(config)
	if err != nil {
		return err
	}
	store, err := ledger.OpenStore(ctx, storeLocation(config))
	if err != nil {
		return err
	}
	s.onClose(func() { warn(s.log, "closing the database", store.Close()) })
	secret, err := ensureSecret(config.DataDir, hashSecretFile)
	if err != nil {
		return err
	}
	if s.APIKey, err = ensureSecret(config.DataDir, apiKeyFile); err != nil {
		return err
	}
	if err := store.Admin(config.Rig.Org).SetOwnerKey(keyName, s.APIKey); err != nil {
		return fmt.Errorf("ledger: storing its API key: %w", err)
	}
	if err := s.startBroker(config, store); err != nil {
		return err
	}
	rigs, err := bridge.ConnectLedger(s.Broker, bridge.EveryOrg, bridge.DefaultPatience, s.log)
	if err != nil {
		return err
	}
	s.onClose(rigs.Close)
	counted := metrics.New(rigs)
	book, err := ledger.New(store, counted, ledger.Options{Secret: []byte(secret), Name: name, Log: s.log, Stored: counted.Stored})
	if err != nil {
		return err
	}
	err = s.serve(config.Ledger.Listen, api.Monitored(api.Handler(book), book, counted))
	// The ledger closes before the API, so that callers get the outcomes that it waited for.
	s.Drain = sync.OnceFunc(within(drainWithin, book.Close))
	s.onClose(s.Drain)
	if err != nil {
		return err
	}
	s.onClose(func() { _ = os.Remove(filepath.Join(config.DataDir, endpointsFile)) }) // the next start replaces it
	local := endpoints{API: s.APIURL, Broker: s.Broker.URL, Phone: config.Rig.Device}
	if s.serving != nil {
		if local.Cert, err = filepath.Abs(config.TLS.Cert); err != nil {
			return err
		}
	}
	return local.save(config.DataDir)
}

// ledgerNames gives the ledger's name, and that of its data directory's API key.
// Ledgers that share a database differ in both.
func ledgerNames(config configs.Config) (name, keyName string, err error) {
	if config.Ledger.Database == "" {
		return "", localKeyName, nil
	}
	host, hostErr := os.Hostname()
	dir, err := filepath.Abs(config.DataDir)
	name = host + ":" + dir
	return name, fmt.Sprintf("%s-%08x", localKeyName, crc32.ChecksumIEEE([]byte(name))), errors.Join(hostErr, err)
}

// Client calls the service's own API.
func (s *ledgerService) Client(phone string) (*client.Client, error) {
	return newClient(s.APIURL, s.APIKey, phone, s.trust)
}

func (s *ledgerService) startBroker(config configs.Config, logins broker.Logins) (err error) {
	if s.Broker, err = brokerLogin(config, ensureSecret); err != nil || s.Broker.URL != "" {
		return err
	}
	embedded, err := broker.Start(broker.Options{
		Listen: config.Broker.Listen, Dir: filepath.Join(config.DataDir, brokerDir),
		Username: s.Broker.Username, Password: s.Broker.Password, Logins: logins, TLS: s.serving,
	}, s.log)
	if err != nil {
		return err
	}
	s.onClose(embedded.Close)
	s.warnIfExposed("broker.listen", config.Broker.Listen)
	s.Broker.URL, s.Broker.TLS = embedded.Access().URL, s.trust
	return nil
}

func (s *ledgerService) serve(listen string, handler http.Handler) error {
	listener, err := net.Listen("tcp", listen)
	if err != nil {
		return fmt.Errorf("api: %w; stop what is using the port, or choose another with --listen", err)
	}
	s.warnIfExposed("ledger.listen", listen)
	scheme := "http://"
	if s.serving != nil {
		scheme, listener = "https://", tls.NewListener(listener, s.serving)
	}
	s.APIURL = scheme + dialAddress(listener.Addr().String())
	server := api.NewServer(handler, s.log)
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			s.failed <- fmt.Errorf("api: %w", err)
		}
	}()
	s.onClose(within(answerWithin, func(ctx context.Context) {
		if server.Shutdown(ctx) != nil {
			warn(s.log, "closing the API", server.Close())
		}
	}))
	return nil
}

func (s *ledgerService) warnIfExposed(setting, listen string) {
	if s.serving == nil && !onThisMachine("//"+listen) {
		s.log.Warn("keys and typed text cross the network unencrypted; set tls.cert and tls.key", setting, listen)
	}
}

// Wait blocks until ctx ends, or returns the error that stopped the API.
func (s *ledgerService) Wait(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return nil
	case err := <-s.failed:
		return err
	}
}

func within(limit time.Duration, stop func(context.Context)) func() {
	return func() {
		ctx, cancel := context.WithTimeout(context.Background(), limit)
		defer cancel()
		stop(ctx)
	}
}
