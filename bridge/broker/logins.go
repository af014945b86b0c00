package broker

import (
	"context"
	"crypto/subtle"
	"log/slog"
	"math"
	"strings"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge/login"
	"github.com/robothand/robothand/bridge/topics"
)

// recheckEvery is how long a revoked login may stay connected.
const recheckEvery = 2 * time.Second

// Logins is where the rigs' own logins are kept.
type Logins interface {
	// RigLogin is the hash of a rig's password, or empty.
	RigLogin(action.Device) (string, error)
	RigLogins() ([]login.Rig, error)
}

// doorkeeper lets the broker's own login reach everything, and a rig's its own topics.
type doorkeeper struct {
	Options
	log *slog.Logger
}

// Check implements server.Authentication.
func (d doorkeeper) Check(c server.ClientAuthentication) bool {
	given := c.GetOpts()
	if given.Username == d.Username {
		c.RegisterUser(&server.User{})
		return subtle.ConstantTimeCompare([]byte(given.Password), []byte(d.Password)) == 1
	}
	device, ok := login.Device(given.Username)
	if !ok {
		return false
	}
	hash, err := d.Logins.RigLogin(device)
	if err != nil {
		d.log.Warn("broker: cannot read a rig's login", "error", err)
	}
	if !login.Matches(hash, given.Password) {
		return false
	}
	c.RegisterUser(&server.User{Username: badge(login.Rig{Device: device, Hash: hash}), Permissions: &server.Permissions{
		Publish: &server.SubjectPermission{Allow: subjects(topics.FromRig(device))}, Subscribe: &server.SubjectPermission{Allow: subjects(topics.ToRig(device))},
	}})
	return true
}

func subjects(allowed []string) (names []string) {
	for _, topic := range allowed {
		names = append(names, strings.ReplaceAll(topic, "/", "."))
	}
	return names
}

// badge names a connection by its login, so that it changes with the password.
func badge(rig login.Rig) string { return login.Username(rig.Device) + rig.Hash[:len(rig.Hash)/4] }

// evict disconnects the rigs whose logins have been revoked or replaced.
func (d doorkeeper) evict(ctx context.Context, nats *server.Server) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(recheckEvery):
		}
		// Listed first, so that a login made in between cannot seem unknown.
		connected, err := nats.Connz(&server.ConnzOptions{Username: true, Limit: math.MaxInt32})
		if err != nil {
			continue // the server is closing
		}
		rigs, err := d.Logins.RigLogins()
		if err != nil {
			d.log.Warn("broker: cannot read the rigs' logins", "error", err)
			continue
		}
		good := map[string]bool{d.Username: true, "": true} // a client has no name until it has logged in
		for _, rig := range rigs {
			good[badge(rig)], good[login.Username(rig.Device)] = true, true
		}
		for _, client := range connected.Conns {
			if !good[client.AuthorizedUser] {
				_ = nats.DisconnectClientByID(client.Cid) // it may have left already
			}
		}
	}
}
