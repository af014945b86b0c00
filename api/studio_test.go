package api_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge/lossytest"
)

const (
	live      = "GET /v1/phones/demo/live/screen"
	calibrate = "POST /v1/phones/demo/calibration"
)

// watch fetches frames as a viewer does, and wants each to be a later one.
func (s studio) watch(t *testing.T, frames int, headers ...string) (taken []string) {
	for seen := "0"; len(taken) < frames && !t.Failed(); taken = append(taken, seen) {
		got := s.call(t, live+"?seen="+seen, "", headers...)
		next := got.header.Get("Taken-Ms")
		if got.status != 200 || got.body != string(s.jpeg) || next <= seen {
			t.Errorf("after frame %s came %q, with the status %d", seen, next, got.status)
		}
		seen = next
	}
	return taken
}

func TestViewersShareFramesAndNoneFlowUnwatched(t *testing.T) {
	t.Parallel()
	s := newStudio(t, embedded(t))
	s.call(t, actions, tapBody).has(t, 200, `"completed":1`)
	if s.Filmed() != 0 {
		t.Errorf("%d frames were made for nobody", s.Filmed())
	}
	const viewers, frames = 20, 10
	var all sync.WaitGroup
	for range viewers {
		all.Go(func() { s.watch(t, frames) })
	}
	all.Wait()
	filmed := s.Filmed()
	if filmed > viewers*frames/2 {
		t.Errorf("the rig made %d frames, for %d viewers of %d", filmed, viewers, frames)
	}
	s.call(t, actions, `{"actions":[{"type":"wait","ms":300}]}`).has(t, 200, `"completed":1`)
	if more := s.Filmed() - filmed; more > 2 {
		t.Errorf("%d more frames were made after the last viewer had left", more)
	}
}

func TestLiveViewGoesForwardOnABadNetwork(t *testing.T) {
	t.Parallel()
	network := lossytest.Start(t, embedded(t), 3)
	s := newStudio(t, network.Broker)
	s.watch(t, 1)
	network.Set(lossytest.Faults{Drop: 0.1, Repeat: 0.4, Delay: 40 * time.Millisecond})
	s.watch(t, 12)
}

func TestWatchingSpendsNoneOfAKeysRate(t *testing.T) {
	t.Parallel()
	s := newStudio(t, embedded(t))
	key, err := s.store.Admin(home).CreateKey(action.Grant{Principal: action.Principal{Name: "slow", Kind: action.Person}, Scopes: []action.Scope{action.ScopeControl}, RatePerSecond: 1})
	must(t, err)
	s.watch(t, 6, "Authorization", "Bearer "+key.Key)
	s.call(t, actions, tapBody, "Authorization", "Bearer "+key.Key).has(t, 200, `"completed":1`)
}

func TestSecretFramesGoOnlyToTheirTypist(t *testing.T) {
	t.Parallel()
	s := newStudio(t, embedded(t))
	s.KeepFor("test")
	other := s.as(t, home, action.Person, action.ScopeControl, action.ScopeAdmin)
	s.watch(t, 1)
	if got := s.call(t, live, "", other...); got.status != 204 || got.body != "" || got.header.Get("Taken-Ms") == "" {
		t.Errorf("another key got %d with %d bytes", got.status, len(got.body))
	}
	s.call(t, actions, tapBody).has(t, 200, `"completed":1`)
	if actor := s.Strokes()[0].Actor; actor != "test" {
		t.Errorf("the rig was told that %q acted", actor)
	}
}

func TestCalibrationRequestIsObeyedOnceOnABadNetwork(t *testing.T) {
	t.Parallel()
	network := lossytest.Start(t, embedded(t), 5)
	s := newStudio(t, network.Broker)
	network.Set(lossytest.Faults{Drop: 0.15, Repeat: 0.6, Delay: 20 * time.Millisecond})
	const jogs = 8
	for i := range jogs {
		s.call(t, calibrate, fmt.Sprintf(`{"do":"jog","promptId":"p","byMm":{"x":%d,"y":0}}`, i)).has(t, 200, "inForce")
	}
	if got := s.Requests(); len(got) != jogs {
		t.Errorf("%d jogs were obeyed, of %d", len(got), jogs)
	}
}

func TestBadCalibrationRequestsNeverReachTheRig(t *testing.T) {
	t.Parallel()
	s := newStudio(t, embedded(t))
	for _, body := range []string{
		`{}`, `{"do":"dance"}`, `{"do":"guided"}`, `{"do":"guided","screen":{"width":0,"height":9}}`, `{"do":"hands_free","promptId":"p"}`,
		`{"do":"jog","promptId":"p"}`, `{"do":"jog","byMm":{"x":1,"y":1}}`, `{"do":"jog","promptId":"p","byMm":{"x":101,"y":0}}`,
		`{"do":"next","promptId":"p","corners":[{"x":1,"y":1}]}`, `{"do":"press","promptId":"p","at":{"x":1,"y":1}}`, `{"do":"cancel","now":true}`,
	} {
		s.call(t, calibrate, body).has(t, 400, "validation_failed")
	}
	const start = `{"do":"hands_free"}`
	s.call(t, calibrate, start, s.as(t, home, action.Agent, action.ScopeControl)...).has(t, 403, "person")
	s.call(t, "POST /v1/phones/demo/lease", "").has(t, 200, "leaseId")
	s.call(t, calibrate, start).has(t, 409, "device_leased")
	if got := s.Requests(); len(got) > 0 {
		t.Errorf("the rig was asked %+v", got)
	}
}

func TestRigWithNoStudioSaysSo(t *testing.T) {
	t.Parallel()
	s := newStack(t, embedded(t))
	s.call(t, live, "").has(t, 422, "no live view")
	s.call(t, calibrate, `{"do":"hands_free"}`).has(t, 422, "cannot be calibrated")
	s.call(t, "GET /v1/phones/demo/live/sideways", "").has(t, 400, "validation_failed")
}
