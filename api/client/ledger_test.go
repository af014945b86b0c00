package client_test

import (
	"context"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/robothand/robothand/api"
	"github.com/robothand/robothand/bridge"
	"github.com/robothand/robothand/bridge/broker"
	"github.com/robothand/robothand/bridge/rigtest"
	"github.com/robothand/robothand/ledger"
)

func sure[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// startLedger stands in for `robothand demo`: the real API, in front of a scripted rig.
func startLedger() (url, apiKey string, stop func()) {
	dir, apiKey := sure(os.MkdirTemp("", "robothand-example")), "example-key"
	mqtt := sure(broker.Start(broker.Options{Listen: "127.0.0.1:0", Dir: dir}, rigtest.Quiet))
	store := sure(ledger.OpenStore(context.Background(), filepath.Join(dir, "ledger.db")))
	sure("", store.Admin(rigtest.Device.Org).SetOwnerKey("example", apiKey))
	rigs := sure(bridge.ConnectLedger(mqtt.Access(), rigtest.Device.Org, rigtest.Patience, rigtest.Quiet))
	book := sure(ledger.New(store, rigs, ledger.Options{Secret: []byte("example"), Log: rigtest.Quiet}))
	rig := sure(bridge.ServeRig(mqtt.Access(), rigtest.Device, rigtest.New(), rigtest.Quiet))
	server := httptest.NewServer(api.Handler(book))
	return server.URL, apiKey, func() {
		server.Close()
		book.Close(context.Background())
		rig.Close()
		rigs.Close()
		mqtt.Close()
		sure("", store.Close())
		sure("", os.RemoveAll(dir))
	}
}
