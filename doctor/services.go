package doctor

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge"
	"github.com/robothand/robothand/bridge/broker"
	"github.com/robothand/robothand/ledger"
)

const (
	// A broker that holds small packets back takes 40 ms.
	slowTrip     = 25 * time.Millisecond
	answerWithin = 10 * time.Second
)

func (e *exam) ledgerRuns() bool { return e.phone != nil || e.ledgerErr != nil }

func (e *exam) checkBroker() {
	reach, name := e.Broker, "the embedded broker"
	if e.Config.Broker.URL != "" {
		name = "the outside broker"
	} else if !e.ledgerRuns() {
		trial, stop, err := startTrialBroker(e.Config.Broker.Listen)
		if !e.passes(err, BrokerFault) {
			return
		}
		defer stop()
		reach, name = func() (bridge.Broker, error) { return trial, nil }, "the embedded broker can start, and"
	}
	login, err := reach()
	if !e.passes(err, BrokerFault) {
		return
	}
	trip, err := bridge.RoundTrip(login, action.Device{Org: e.Config.Rig.Org, ID: e.Config.Rig.Device})
	if !e.passes(err, BrokerFault) {
		return
	}
	if ms := trip.Seconds() * 1000; trip > slowTrip {
		e.Tell(BrokerSlow.finding().saying("a round trip of %.0f ms", ms))
	} else {
		e.ok(Broker, "%s has a round trip of %.2f ms", name, ms)
	}
}

// startTrialBroker takes the embedded broker's address for a moment, under a password that no rig has.
func startTrialBroker(listen string) (login bridge.Broker, stop func(), err error) {
	if err := canListen("broker.listen", listen); err != nil {
		return login, nil, err
	}
	dir, err := os.MkdirTemp("", "robothand-doctor")
	if err != nil {
		return login, nil, err
	}
	trial, err := broker.Start(broker.Options{Listen: listen, Dir: dir, Username: "doctor", Password: rand.Text()}, slog.New(slog.DiscardHandler))
	if err != nil {
		return login, nil, errors.Join(err, os.RemoveAll(dir))
	}
	return trial.Access(), func() { trial.Close(); _ = os.RemoveAll(dir) }, nil
}

func canListen(key, address string) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("%w; stop the program that has this port, or set %s to another", err, key)
	}
	return listener.Close()
}

func (e *exam) checkLedger(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, answerWithin)
	defer cancel()
	_, noStore := os.Stat(e.Files.Store)
	fresh := e.Config.Ledger.Database == "" && errors.Is(noStore, fs.ErrNotExist)
	switch {
	case e.ledgerRuns():
		if e.passes(e.ledgerErr, LedgerFault) {
			e.askLedger(ctx)
		}
	case fresh && e.Config.Broker.URL != "":
		e.skip(Ledger, "none has run here; to check one elsewhere, set ROBOTHAND_URL and ROBOTHAND_API_KEY")
	case e.passes(canListen("ledger.listen", e.Config.Ledger.Listen), LedgerFault) && (fresh || e.passes(openStore(ctx, e.Files.Store), LedgerFault)):
		e.ok(Ledger, "it is not running, and `robothand up` can start it on %s", e.Config.Ledger.Listen)
	}
}

func openStore(ctx context.Context, location string) error {
	store, err := ledger.AttachStore(ctx, location)
	if err != nil {
		return err
	}
	return store.Close()
}

func (e *exam) askLedger(ctx context.Context) {
	usage, err := e.phone.Usage(ctx, action.Filter{Phone: e.Config.Rig.Device, Review: true})
	if !e.passes(err, LedgerFault) {
		return
	}
	e.ok(Ledger, "it answers, and takes the API key")
	if usage.NeedsReview > 0 {
		e.Tell(NeedsReview.finding().saying("%d of them", usage.NeedsReview))
	}
	if !e.running {
		return
	}
	switch phone, err := e.phone.Phone(ctx); {
	case err != nil || phone.State == action.Offline:
		e.Tell(RigOffline.finding())
	case phone.State != action.Ready && e.report.Faults == 0:
		e.passes(errors.New(phone.Reason), BoardFault)
	}
}
