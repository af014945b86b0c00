// Package watchdog tells systemd that a service is ready, and then that it
// still answers. What counts as an answer is left to the caller. Outside
// systemd it does nothing.
package watchdog

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coreos/go-systemd/v22/daemon"
)

// beatsPerPeriod leaves room for some late beats on a busy host.
const beatsPerPeriod = 6

// Vital is a part that must go on answering.
type Vital struct {
	Name string
	// Ask returns nil for an answer, whether its news is good or bad. It may block.
	Ask func(context.Context) error
	// Slack is for a part that may rightly be busy for longer than the watchdog's period.
	Slack time.Duration
}

// Start says that the service is ready, and feeds the watchdog while every vital answers.
// Call stop before closing any of them.
func Start(vitals []Vital, log *slog.Logger) (stop func(), err error) {
	period, err := daemon.SdWatchdogEnabled(false)
	if err == nil {
		_, err = daemon.SdNotify(false, daemon.SdNotifyReady)
	}
	if err != nil {
		return nil, fmt.Errorf("telling systemd that the service is ready: %w", err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	k := &keeper{period: period, log: log, began: time.Now(), vitals: vitals, answered: make([]atomic.Int64, len(vitals))}
	var loops sync.WaitGroup
	if period > 0 {
		for i := range vitals {
			loops.Go(func() { k.repeat(ctx, func() { k.ask(ctx, i) }) })
		}
		loops.Go(func() { k.repeat(ctx, k.feed) })
	}
	return func() {
		cancel()
		k.notify(daemon.SdNotifyStopping)
		loops.Wait()
	}, nil
}

type keeper struct {
	period time.Duration
	log    *slog.Logger
	began  time.Time
	vitals []Vital
	// answered holds the time of each vital's last answer, since began.
	answered []atomic.Int64
}

func (k *keeper) repeat(ctx context.Context, work func()) {
	for ctx.Err() == nil {
		work()
		select {
		case <-ctx.Done():
		case <-time.After(k.period / beatsPerPeriod):
		}
	}
}

func (k *keeper) ask(ctx context.Context, i int) {
	if err := k.vitals[i].Ask(ctx); err == nil {
		k.answered[i].Store(int64(time.Since(k.began)))
	} else if ctx.Err() == nil {
		k.log.Warn("no answer for the watchdog", "from", k.vitals[i].Name, "error", err)
	}
}

func (k *keeper) feed() {
	for i, vital := range k.vitals {
		if silent := time.Since(k.began) - time.Duration(k.answered[i].Load()); silent > k.period/2+vital.Slack {
			k.log.Error("not feeding the watchdog, so that systemd restarts the service", "silent", vital.Name, "for", silent.Round(time.Millisecond).String())
			return
		}
	}
	k.notify(daemon.SdNotifyWatchdog)
}

func (k *keeper) notify(state string) {
	if _, err := daemon.SdNotify(false, state); err != nil {
		k.log.Warn("cannot reach systemd", "error", err)
	}
}
