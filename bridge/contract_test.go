package bridge_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge"
	"github.com/robothand/robothand/bridge/mosquittotest"
	"github.com/robothand/robothand/bridge/rigtest"
)

func TestManualDrivesARigWithMosquittosClientsAlone(t *testing.T) {
	t.Parallel()
	server, rig := mosquittotest.Start(t), rigtest.New()
	rig.Serve(t, server.Broker)
	output, dir := server.RunManual("../docs/mqtt.md", device)

	if strokes := rig.Strokes(); len(strokes) != 1 || strokes[0].Action.Points()[0] != (action.Point{X: 540, Y: 950}) {
		t.Errorf("strokes: %+v", strokes)
	}
	if first, _, _ := strings.Cut(output, "\n"); !strings.Contains(first, `"status":"committed"`) {
		t.Errorf("printed:\n%s", output)
	}
	if picture, err := os.ReadFile(filepath.Join(dir, "screen.jpg")); string(picture) != "picture" {
		t.Errorf("screen.jpg: %q, %v", picture, err)
	}
	rigtest.Eventually(t, "the ack", func() bool { return len(rig.Unacknowledged()) == 0 })
}

// needsDeadline stands for a journal, which keeps even a refusal until its command's deadline.
type needsDeadline struct {
	*rigtest.Rig
	t *testing.T
}

func (r needsDeadline) Perform(ctx context.Context, cmd action.Command) action.Outcome {
	if cmd.Deadline.Ms == 0 {
		r.t.Errorf("%s lost its deadline", cmd.ID)
	}
	return r.Rig.Perform(ctx, cmd)
}

func TestMalformedMessagesAreRefusedAndMoveNothing(t *testing.T) {
	t.Parallel()
	const prefix = "robothand/v1/org_local/demo/"
	server, rig := mosquittotest.Start(t), rigtest.New()
	heard := make(chan mqtt.Message, 1000)
	driver := mqtt.NewClient(mqtt.NewClientOptions().AddBroker(server.Broker.URL))
	driver.Connect().Wait()
	defer driver.Disconnect(0)
	driver.Subscribe(prefix+"#", 0, func(_ mqtt.Client, m mqtt.Message) { heard <- m }).Wait()

	command := func(id, rest string) string {
		return fmt.Sprintf(`{%s,"id":%q,"seq":1,"deadline":{"bootId":%q,"ms":600000}}`, rest, id, rig.Status().Clock.BootID)
	}
	const tap = `"action":{"type":"tap","target":{"x":500,"y":500}}`
	driver.Publish(prefix+"command", 1, true, command("retained", `"v":1,`+tap)).Wait()
	end, err := bridge.ServeRig(server.Broker, device, needsDeadline{rig, t}, rigtest.Quiet)
	if err != nil {
		t.Fatal(err)
	}
	defer end.Close()

	for _, c := range []struct{ topic, payload, answerOn, says string }{
		{"command", `{"v":1,"id":`, "reply", "malformed"},
		{"command", command("", `"v":1,`+tap), "reply", "command id"},
		{"command", strings.Repeat(" ", 70_000) + command("big", `"v":1,`+tap), "reply", "body_too_large"},
		{"command", command("a", tap), "commit", `needs \"v\": 1`},
		{"command", command("b", `"v":1,"action":{"type":"tap","target":{"x":500,"y":500},"force":3}`), "commit", `\"force\" is unknown`},
		{"command", command("c", `"v":1,"observed_frame":"f",`+tap), "commit", `\"observed_frame\" is unknown`},
		{"command", command("d", `"v":1,"action":{"type":"tap","target":{"x":500}}`), "commit", "both x and y"},
		// A refusal is final for its id, even when the command is mended.
		{"command", command("d", `"v":1,`+tap), "commit", "both x and y"},
		{"query", `{"v":1,"id":"q","kind":"dance"}`, "reply", "not a kind of query"},
		{"query", `{"v":1,"id":"q","kind":"outcome","commandId":"x"}`, "reply", "deadline"},
		{"ack", `{"v":1,"command":"x"}`, "reply", `\"command\" is unknown`},
	} {
		driver.Publish(prefix+c.topic, 0, false, c.payload)
		giveUp := time.After(rigtest.Patience)
		for answered := false; !answered; {
			select {
			case m := <-heard:
				answered = m.Topic() == prefix+c.answerOn && strings.Contains(string(m.Payload()), c.says)
			case <-giveUp:
				t.Fatalf("%.100s: no %s saying %q", c.payload, c.answerOn, c.says)
			}
		}
	}
	if strokes := rig.Strokes(); len(strokes) != 0 {
		t.Errorf("strokes: %+v", strokes)
	}
}

func TestBadConnectionSettingsSayWhatToDo(t *testing.T) {
	t.Parallel()
	good := embedded(t)
	for says, b := range map[string]bridge.Broker{
		"username and password": {URL: good.URL, Username: good.Username, Password: "wrong"},
		"tcp://HOST:PORT":       {URL: strings.TrimPrefix(good.URL, "tcp://")},
		"use 0 or 1":            {URL: good.URL, QoS: 2},
	} {
		if _, err := bridge.ServeRig(b, device, rigtest.New(), rigtest.Quiet); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
	if _, err := bridge.ServeRig(good, action.Device{Org: "org", ID: "a/b"}, rigtest.New(), rigtest.Quiet); err == nil {
		t.Error("an id of two topic levels passed")
	}
}
