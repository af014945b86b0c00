package ledger

import (
	"crypto/sha256"
	"encoding/hex"

	"golang.org/x/time/rate"

	"github.com/robothand/robothand/action"
)

// burstSeconds is how much of its rate a key can save up.
const burstSeconds = 2

// Caller is whoever presented an API key. It reaches only its own organisation.
type Caller struct {
	Org string
	action.Grant
}

// hashSecret is for what is long and random, which a plain hash keeps safe.
func hashSecret(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// Authenticate says whose API key, session or ticket this is. It asks the store each time, so a revoked key stops at once.
func (l *Ledger) Authenticate(key string) (Caller, *action.Error) {
	if isPass(key) {
		return l.authenticatePass(key)
	}
	caller, err := l.store.caller(`$1`, hashSecret(key))
	switch {
	case err != nil:
		return Caller{}, l.storeFailed(err)
	case caller == nil:
		return Caller{}, action.Errorf(action.Unauthorized, "The API key is missing, revoked, or not one of this ledger's.")
	}
	return *caller, nil
}

// caller finds the live key whose hash an expression gives, or nil.
func (s *Store) caller(hash string, args ...any) (*Caller, error) {
	return first(all(s.read, func(c *Caller) []any { return append(grantFields(&c.Grant), &c.Org) },
		`SELECT `+grantColumns+`, org_id FROM api_keys WHERE hash = `+hash+` AND revoked = 0`, args...))
}

// permit opens each of a caller's requests.
func (l *Ledger) permit(caller Caller, scope action.Scope) *action.Error {
	if caller.RatePerSecond > 0 && !l.limiter(caller).Allow() {
		return action.Errorf(action.RateLimited, "The key %q may make %d requests a second.", caller.Name, caller.RatePerSecond)
	}
	if !caller.Allows(scope) {
		return action.Errorf(action.Forbidden, "The key %q lacks the scope %s.", caller.Name, scope).With("scope", scope)
	}
	return nil
}

func (l *Ledger) limiter(caller Caller) *rate.Limiter {
	limiter, _ := l.limiters.LoadOrStore([2]string{caller.Org, caller.Name}, rate.NewLimiter(rate.Limit(caller.RatePerSecond), burstSeconds*caller.RatePerSecond))
	return limiter.(*rate.Limiter)
}

// reach permits a request about one phone, and names that within the caller's organisation.
func (l *Ledger) reach(caller Caller, scope action.Scope, phone string) (action.Device, *action.Error) {
	device := action.Device{Org: caller.Org, ID: phone}
	if err := l.permit(caller, scope); err != nil {
		return device, err
	}
	return device, device.Validate()
}

func (c Caller) mustBePerson(to string) *action.Error {
	if c.Kind != action.Person {
		return action.Errorf(action.Forbidden, "Only a person's key may %s, and %q is an agent's.", to, c.Name)
	}
	return nil
}

// Administer runs one piece of work on the caller's own organisation's credentials.
func (l *Ledger) Administer(caller Caller, work func(Admin) error) *action.Error {
	if err := l.permit(caller, action.ScopeAdmin); err != nil {
		return err
	}
	return l.storeFailed(work(Admin{l.store, caller}))
}
