package api_test

import (
	"errors"
	"testing"

	"github.com/robothand/robothand/action"
)

func wantCode(t *testing.T, err error, code action.Code) {
	t.Helper()
	if refusal, ok := errors.AsType[*action.Error](err); !ok || refusal.Code != code {
		t.Fatalf("got %v, want %s", err, code)
	}
}

func TestStopOvertakesABatchAndOnlyItsOwnClearEndsIt(t *testing.T) {
	t.Parallel()
	s := newStack(t, embedded(t))
	begun, release := s.rig.Hold()
	defer release()
	ended := make(chan action.BatchResult, 1)
	go func() {
		result, _ := s.client.Act(t.Context(), "two", action.Batch{Actions: []action.Step{oneTap.Actions[0], oneTap.Actions[0]}})
		ended <- result
	}()
	<-begun
	first, err := s.client.Stop(t.Context(), "a hand is in the way")
	must(t, err)
	release()
	if result := <-ended; result.Completed != 1 || result.Failure().Code != action.RigStopped || result.Failure().Retryable {
		t.Errorf("%+v", result)
	}
	second, err := s.client.Stop(t.Context(), "")
	must(t, err)
	_, err = s.client.Clear(t.Context(), first.StopID)
	wantCode(t, err, action.RigStopped)
	_, err = s.client.Clear(t.Context(), "")
	wantCode(t, err, action.ValidationFailed)
	_, err = s.client.Act(t.Context(), "one", oneTap)
	wantCode(t, err, action.RigStopped)
	list, err := s.client.Phones(t.Context())
	must(t, err)
	if len(list.Phones) != 1 || list.Phones[0].ID != "demo" {
		t.Errorf("%+v", list)
	}

	_, err = s.client.Clear(t.Context(), second.StopID)
	must(t, err)
	result, err := s.client.Act(t.Context(), "one", oneTap)
	must(t, err)
	strokes := s.rig.Strokes()
	if result.Completed != 1 || len(strokes) != 2 || strokes[0].Next == nil || strokes[1].Next != nil {
		t.Errorf("%+v after %+v", result, strokes)
	}
}
