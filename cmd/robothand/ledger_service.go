package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/robothand/robothand/api"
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
)

// ledgerService is the ledger's half of robothand, running.
type ledgerService struct {
	APIURL string
	APIKey string
	// Broker is how a rig connects.
	Broker bridge.Broker
	// Drain takes no more actions, and waits for those in flight. Close begins with it.
	Drain func()

	log    *slog.Logger
	failed chan error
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
	// The store comes first, because its lock covers the rest of the ledger's files.
	store, err := ledger.OpenStore(ctx, filepath.Join(config.DataDir, databaseFile))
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
	if err := store.SetAPIKey("local", config.Rig.Org, s.APIKey); err != nil {
		return fmt.Errorf("ledger: storing its API key: %w", err)
	}
	if err := s.startBroker(config); err != nil {
		return err
	}
	rigs, err := bridge.ConnectLedger(s.Broker, config.Rig.Org, bridge.DefaultPatience, s.log)
	if err != nil {
		return err
	}
	s.onClose(rigs.Close)
	book, err := ledger.New(store, rigs, ledger.Options{Secret: []byte(secret), Log: s.log})
	if err != nil {
		return err
	}
	err = s.serve(config.Ledger.Listen, api.Handler(book))
	// The ledger closes before the API, so that callers get the outcomes that it waited for.
	s.Drain = sync.OnceFunc(within(drainWithin, book.Close))
	s.onClose(s.Drain)
	if err != nil {
		return err
	}
	s.onClose(func() { _ = os.Remove(filepath.Join(config.DataDir, endpointsFile)) }) // the next start replaces it
	return endpoints{API: s.APIURL, Broker: s.Broker.URL, Phone: config.Rig.Device}.save(config.DataDir)
}

func (s *ledgerService) startBroker(config configs.Config) (err error) {
	if s.Broker, err = brokerLogin(config, ensureSecret); err != nil || s.Broker.URL != "" {
		return err
	}
	embedded, err := broker.Start(broker.Options{
		Listen: config.Broker.Listen, Dir: filepath.Join(config.DataDir, brokerDir),
		Username: s.Broker.Username, Password: s.Broker.Password,
	}, s.log)
	if err != nil {
		return err
	}
	s.onClose(embedded.Close)
	s.Broker.URL = embedded.Access().URL
	return nil
}

func (s *ledgerService) serve(listen string, handler http.Handler) error {
	listener, err := net.Listen("tcp", listen)
	if err != nil {
		return fmt.Errorf("api: %w; stop what is using the port, or choose another with --listen", err)
	}
	s.APIURL = "http://" + dialAddress(listener.Addr().String())
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, WriteTimeout: 300 * time.Second, IdleTimeout: 2 * time.Minute,
		MaxHeaderBytes: 16 << 10, ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}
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
