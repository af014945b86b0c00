package bridge_test

import (
	"context"
	"sync"
	"testing"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge"
	"github.com/robothand/robothand/bridge/broker"
	"github.com/robothand/robothand/bridge/login"
	"github.com/robothand/robothand/bridge/mosquittotest"
	"github.com/robothand/robothand/bridge/rigtest"
	"github.com/robothand/robothand/bridge/topics"
)

var neighbour = action.Device{Org: device.Org, ID: "neighbour"}

// logins gives each rig its id for a password.
type logins struct{ hashes sync.Map }

func newLogins() *logins {
	l := &logins{}
	for _, d := range []action.Device{device, neighbour} {
		l.hashes.Store(d, login.NewHash(d.ID))
	}
	return l
}

func (l *logins) RigLogin(d action.Device) (string, error) {
	hash, _ := l.hashes.Load(d)
	text, _ := hash.(string)
	return text, nil
}

func (l *logins) RigLogins() (rigs []login.Rig, err error) {
	for d, hash := range l.hashes.Range {
		rigs = append(rigs, login.Rig{Device: d.(action.Device), Hash: hash.(string)})
	}
	return rigs, nil
}

func (l *logins) embedded(t *testing.T) bridge.Broker {
	b, err := broker.Start(broker.Options{Listen: "127.0.0.1:0", Dir: t.TempDir(), Username: "u", Password: "p", Logins: l}, rigtest.Quiet)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Close)
	return b.Access()
}

func (l *logins) mosquitto(t *testing.T) bridge.Broker {
	rigs, _ := l.RigLogins()
	passwords, access := login.MosquittoFiles("u", "p", rigs)
	return bridge.Broker{URL: mosquittotest.StartGuarded(t, passwords, access).Broker.URL, Username: "u", Password: "p"}
}

func as(d action.Device, b bridge.Broker) bridge.Broker {
	return bridge.Broker{URL: b.URL, Username: login.Username(d), Password: d.ID}
}

func plainClient(t *testing.T, b bridge.Broker) mqtt.Client {
	c := mqtt.NewClient(mqtt.NewClientOptions().AddBroker(b.URL).SetUsername(b.Username).SetPassword(b.Password).SetProtocolVersion(4).SetAutoReconnect(false))
	if token := c.Connect(); token.Wait() && token.Error() != nil {
		t.Fatal(token.Error())
	}
	t.Cleanup(func() { c.Disconnect(0) })
	return c
}

func TestRigCannotHearOrConfirmAnotherRigsCommand(t *testing.T) {
	for name, start := range map[string]func(*logins, *testing.T) bridge.Broker{"embedded": (*logins).embedded, "mosquitto": (*logins).mosquitto} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b, rig := start(newLogins(), t), rigtest.New()
			if _, err := bridge.ServeRig(bridge.Broker{URL: b.URL, Username: login.Username(device), Password: neighbour.ID}, device, rig, rigtest.Quiet); err == nil {
				t.Fatal("one rig's password opened another's login")
			}
			rig.Serve(t, as(device, b))
			end, other := connect(t, b, rigtest.Patience), plainClient(t, as(neighbour, b))
			for _, filter := range []string{topics.Of(device, "command"), "#"} {
				other.Subscribe(filter, 0, func(_ mqtt.Client, m mqtt.Message) { t.Errorf("the neighbour read %s", m.Topic()) }).Wait()
			}
			confirmed := make(chan struct{})
			rig.Script(func(context.Context, action.Command) action.Outcome {
				const commit = `{"v":1,"commandId":"c1","status":"committed","evidence":{"touch":"contact_sensor","place":"camera"}}`
				other.Publish(topics.Of(device, "commit"), 0, false, commit)
				other.Publish(topics.Of(neighbour, "commit"), 0, false, commit)
				<-confirmed
				return action.Outcome{Status: action.Failed, Error: action.Errorf(action.ScreenOff, "It is dark.")}
			})
			go func() {
				defer close(confirmed)
				// One connection keeps its order, so by the time the second is here the first has been dropped.
				for giveUp := time.After(rigtest.Patience); ; {
					select {
					case news := <-end.News():
						if news.Outcome != nil && news.Device == neighbour {
							return
						}
					case <-giveUp:
						return
					}
				}
			}()
			if got, _ := end.Dispatch(t.Context(), device, tap(t, end, 1), rigtest.Patience); got.Status != action.Failed {
				t.Errorf("the outcome is %+v", got)
			}
			<-confirmed
		})
	}
}

func TestEmbeddedBrokerDropsARigWhoseLoginIsReplaced(t *testing.T) {
	t.Parallel()
	l := newLogins()
	b := l.embedded(t)
	kept, replaced := plainClient(t, as(device, b)), plainClient(t, as(neighbour, b))
	l.hashes.Store(neighbour, login.NewHash("new"))
	rigtest.Eventually(t, "the old login to be dropped", func() bool { return !replaced.IsConnectionOpen() })
	if !kept.IsConnectionOpen() {
		t.Error("a good login was dropped too")
	}
}
