package watchdog

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coreos/go-systemd/v22/daemon"

	"github.com/robothand/robothand/packaging/watchdog/watchdogtest"
)

// complaints passes on each logged refusal to feed.
type complaints chan string

func (c complaints) Write(line []byte) (int, error) {
	if strings.Contains(string(line), "silent=patient") {
		select {
		case c <- string(line):
		default:
		}
	}
	return len(line), nil
}

func watch(t *testing.T, vitals ...Vital) (*watchdogtest.Socket, complaints) {
	socket, logged := watchdogtest.Listen(t, 120*time.Millisecond), make(complaints)
	for name, value := range socket.Env {
		t.Setenv(name, value)
	}
	stop, err := Start(vitals, slog.New(slog.NewTextHandler(logged, nil)))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		stop()
		socket.Await(daemon.SdNotifyStopping)
	})
	socket.Await(daemon.SdNotifyReady)
	return socket, logged
}

func TestWatchdogIsFedOnlyWhileEveryPartAnswers(t *testing.T) {
	var sick sync.Mutex
	for name, ask := range map[string]func(context.Context) error{
		"deadlocked": func(context.Context) error {
			sick.Lock()
			defer sick.Unlock()
			return nil
		},
		"failing": func(context.Context) error {
			if !sick.TryLock() {
				return errors.New("no answer")
			}
			sick.Unlock()
			return nil
		},
	} {
		t.Run(name, func(t *testing.T) {
			socket, logged := watch(t, Vital{Name: "patient", Ask: ask}, Vital{Name: "well", Ask: func(context.Context) error { return nil }})
			socket.Await(daemon.SdNotifyWatchdog)
			sick.Lock()
			awaitBeats := func() {
				for range beatsPerPeriod {
					<-logged
				}
			}
			awaitBeats()
			socket.Drain()
			awaitBeats()
			if fed := socket.Drain(); fed > 0 {
				t.Errorf("it was fed %d times while a part was silent", fed)
			}
			sick.Unlock()
			socket.Await(daemon.SdNotifyWatchdog)
		})
	}
}

func TestPartMayBeBusyForItsSlack(t *testing.T) {
	socket, _ := watch(t, Vital{Name: "patient", Slack: time.Hour, Ask: func(ctx context.Context) error {
		<-ctx.Done()
		return ctx.Err()
	}})
	for range 2 * beatsPerPeriod {
		socket.Await(daemon.SdNotifyWatchdog)
	}
}
