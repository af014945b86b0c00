package e2e

import (
	"fmt"
	"syscall"
	"testing"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge"
	"github.com/robothand/robothand/bridge/rigtest"
)

func TestRigRefusesAnEarlierLeaseAfterItIsKilled(t *testing.T) {
	t.Parallel()
	l, broker, config, rig := onMosquitto(t)
	l.showBlank()
	send := func(fence uint64) action.Outcome {
		// A new driver each time, which has to ask for the rig's clock.
		driver, err := bridge.ConnectLedger(broker.Broker, rigtest.Device.Org, rigtest.Patience, rigtest.Quiet)
		must(t, err)
		defer driver.Close()
		status, refusal := driver.Status(t.Context(), rigtest.Device)
		if refusal != nil {
			t.Fatal(refusal)
		}
		status.Clock.Ms += rigtest.Patience.Milliseconds()
		cmd := action.Command{ID: fmt.Sprint("fence-", fence), Seq: status.LastSeq + 1, Action: tapAt(540, 950), Deadline: status.Clock, Fence: fence}
		outcome, _ := driver.Dispatch(t.Context(), rigtest.Device, cmd, rigtest.Patience)
		return outcome
	}
	first := send(5)
	_ = rig.end(syscall.SIGKILL)
	start(t, "rig", "--json", "--config", config).ready()
	if late := send(4); late.Status != action.Failed || late.Error.Code != action.LeaseExpired {
		t.Errorf("the earlier lease's command gave %+v", late)
	}
	if later, felt := send(6), len(l.felt().Touches); first.Status != action.Committed || later.Status != action.Committed || felt != 2 {
		t.Errorf("the phone felt %d touches, of %+v and %+v", felt, first, later)
	}
}
