package bridge_test

import (
	"context"
	"testing"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge"
	"github.com/robothand/robothand/bridge/rigtest"
)

// restless is a rig whose screen never settles.
type restless struct{ *rigtest.Rig }

func (restless) Observe(ctx context.Context, _ action.ObserveRequest) (action.Observation, *action.Error) {
	<-ctx.Done()
	return action.Observation{}, action.Errorf(action.PhoneUnavailable, "It never settled.")
}

func TestRigRefusesObservationsPastItsQueueAndStillTaps(t *testing.T) {
	t.Parallel()
	b := embedded(t)
	rig, err := bridge.ServeRig(b, device, restless{rigtest.New()}, rigtest.Quiet)
	if err != nil {
		t.Fatal(err)
	}
	defer rig.Close()
	const callers = 80
	end, answers := connect(t, b, rigtest.Patience), make(chan *action.Error, callers)
	for range callers {
		go func() {
			_, err := end.Observe(t.Context(), device, action.ObserveRequest{})
			answers <- err
		}()
	}
	if first := <-answers; first == nil || first.Code != action.CapacityUnavailable {
		t.Errorf("the first answer is %v", first)
	}
	mustCommit(t, end, tap(t, end, 1))
}
