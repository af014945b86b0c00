package e2e

import (
	"encoding/json"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/coreos/go-systemd/v22/daemon"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/api/client"
	"github.com/robothand/robothand/packaging/watchdog/watchdogtest"
	"github.com/robothand/robothand/sim/invariants"
)

// service is a command under a stand-in for systemd.
type service struct {
	*process
	names   map[string]string
	systemd *watchdogtest.Socket
}

func startService(t *testing.T, name, config string) service {
	s := service{systemd: watchdogtest.Listen(t, 600*time.Millisecond)}
	s.process = startWith(t, s.systemd.Env, name, "--config", config, "--json", "--log-format", "json", "--log-level", "debug")
	s.names = s.ready()
	s.systemd.Await(daemon.SdNotifyReady)
	return s
}

// awaitFeeding waits for more beats than one old answer could earn.
func (s service) awaitFeeding() {
	s.systemd.Drain()
	for range 6 {
		s.systemd.Await(daemon.SdNotifyWatchdog)
	}
}

// terminate wants a clean exit, and a log of JSON lines that holds none of the secrets.
func (s service) terminate(secrets ...string) {
	must(s.t, s.end(syscall.SIGTERM))
	s.systemd.Await(daemon.SdNotifyStopping)
	log := s.stderr.String()
	for line := range strings.Lines(log) {
		if !json.Valid([]byte(line)) {
			s.t.Errorf("not JSON: %s", line)
		}
	}
	for _, secret := range secrets {
		if strings.Contains(log, secret) {
			s.t.Errorf("the log holds %q", secret)
		}
	}
	if !strings.Contains(log, `"msg":"ready","version":"`) {
		s.t.Error("the log does not name the build")
	}
}

const brokerPassword = "open-sesame"

// servicesLab runs the rig and the ledger apart.
func servicesLab(t *testing.T, flags ...string) (l *lab, ledger, rig service) {
	l = newLab(t, flags...)
	l.calibrate()
	config := l.config(`broker: {listen: "127.0.0.1:0", username: lab, password: ` + brokerPassword + `}`)
	ledger = startService(t, "ledger", config)
	rig = startService(t, "rig", config)
	l.api = ledger.names
	var err error
	l.phone, err = client.New(l.api["api"], l.api["apiKey"], "demo")
	must(t, err)
	l.awaitReady()
	return l, ledger, rig
}

// terminateInMidPress ends the rig while its stylus is down, and wants the whole press even so.
func (l *lab) terminateInMidPress(rig service) answer {
	l.showBlank()
	press := longPressAt(540, 600)
	got := l.interrupt("last", press, l.stylusDown, func() { rig.terminate(brokerPassword) })
	if felt := l.felt().Touches; len(felt) != 1 || felt[0].DurationMs < 0.9*float64(*press.DurationMs) || l.stylusDown() {
		l.t.Errorf("the press was %q (%v); the phone felt %+v, and the stylus is down: %v", got.outcome, got.err, felt, l.stylusDown())
	}
	l.checkInvariants()
	return got
}

func TestServicesFeedTheWatchdogWithCablesOutAndFinishAStrokeOnSIGTERM(t *testing.T) {
	t.Parallel()
	l, ledger, rig := servicesLab(t)
	l.fault("unplug_serial")
	l.fault("unplug_camera")
	eventually(t, "the rig to notice", func() bool { return strings.Contains(rig.stderr.String(), "the rig is not ready") })
	rig.awaitFeeding()
	l.mend()
	if got := l.terminateInMidPress(rig); got.outcome != invariants.Committed {
		t.Errorf("the press was %q: %v", got.outcome, got.err)
	}
	ledger.awaitFeeding()
	ledger.terminate(brokerPassword, ledger.names["apiKey"])
}

// Another test has calibrated this bench. With no sensor, a blank screen can give no evidence of the press.
func TestGRBLRigFinishesAStrokeOnSIGTERM(t *testing.T) {
	t.Parallel()
	l, _, rig := servicesLab(t, "--board", "grbl", "--no-sensor")
	l.terminateInMidPress(rig)
}

func TestSIGTERMCutsLongTypingShortAndSaysSo(t *testing.T) {
	long(t)
	l, _, rig := servicesLab(t)
	l.open("signin")
	l.do("", tapText("Email"))
	text := strings.Repeat("quartz", 30)
	typing := action.Action{Type: action.TypeText, Text: action.Secret(text)}
	got := l.interrupt("typing", typing, func() bool { return l.state().Fields["email"] != "" }, func() { rig.terminate("quartz") })
	if typed := l.state().Fields["email"]; typed == text || l.stylusDown() || got.outcome != invariants.Partial && got.outcome != invariants.Unknown {
		t.Errorf("typing was %q (%v), having typed %q, and the stylus down: %v", got.outcome, got.err, typed, l.stylusDown())
	}
}
