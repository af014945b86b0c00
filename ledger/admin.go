package ledger

import (
	"cmp"
	"encoding/json"
	"errors"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge/login"
)

// Admin manages one organisation's credentials. An organisation exists from its first one.
type Admin struct {
	store *Store
	by    Caller
}

// Admin is for the operator, who has the database and so needs no key.
func (s *Store) Admin(org string) Admin {
	return Admin{s, Caller{Org: org, Grant: action.Grant{Principal: action.Principal{Kind: action.Person}}}}
}

const (
	grantColumns = `name, kind, scopes, rate`
	insertKey    = `INSERT INTO api_keys (` + grantColumns + `, org_id, hash, created_ms, revoked) VALUES ($1, $2, $3, $4, $5, $6, $7, 0) ON CONFLICT (org_id, name) `
)

func grantFields(g *action.Grant) []any {
	return []any{&g.Name, &g.Kind, (*storedScopes)(&g.Scopes), &g.RatePerSecond}
}

type storedScopes []action.Scope

func (s *storedScopes) Scan(column any) error {
	text, _ := column.(string) // anything else fails as empty JSON
	return json.Unmarshal([]byte(text), (*[]action.Scope)(s))
}

type storedTime time.Time

func (t *storedTime) Scan(column any) error {
	ms, _ := column.(int64)
	*t = storedTime(time.UnixMilli(ms).UTC())
	return nil
}

func (a Admin) putKey(key action.APIKey, onConflict string) error {
	if err := cmp.Or(action.CheckID("organisation id", a.by.Org), key.Validate()); err != nil {
		return err
	}
	if err := a.by.mustBePerson("make a person's key"); err != nil && key.Kind == action.Person {
		return err
	}
	scopes, err := json.Marshal(key.Scopes)
	if err != nil {
		return err
	}
	return a.store.writeOne(insertKey+onConflict, key.Name, key.Kind, string(scopes), key.RatePerSecond, a.by.Org, hashSecret(key.Key), key.CreatedAt.UnixMilli())
}

// CreateKey makes an API key. A name is never used twice, so a receipt's actor is one key.
func (a Admin) CreateKey(grant action.Grant) (action.APIKey, error) {
	key := action.APIKey{Grant: grant, CreatedAt: now(), Key: newSecret("rh_")}
	return key, unchanged(a.putKey(key, `DO NOTHING`), action.ValidationFailed, "There is or was a key named %q; choose another name.", grant.Name)
}

// SetOwnerKey gives a person every scope under a key made elsewhere. It replaces
// another key of that name, and leaves this one revoked if it has been.
func (a Admin) SetOwnerKey(name, key string) error {
	grant := action.Grant{Principal: action.Principal{Name: name, Kind: action.Person}, Scopes: []action.Scope{action.ScopeRead, action.ScopeControl, action.ScopeAdmin}}
	// The key follows its data directory to another organisation or name.
	err := a.store.writeOne(`DELETE FROM api_keys WHERE hash = $1 AND (org_id <> $2 OR name <> $3) AND revoked = 0`, hashSecret(key), a.by.Org, name)
	if err == nil || errors.Is(err, errChanged) {
		err = a.putKey(action.APIKey{Grant: grant, CreatedAt: now(), Key: key}, `DO UPDATE SET hash = excluded.hash, kind = excluded.kind,
			scopes = excluded.scopes, rate = excluded.rate, created_ms = excluded.created_ms, revoked = 0 WHERE api_keys.hash <> excluded.hash`)
	}
	if errors.Is(err, errChanged) {
		return nil
	}
	return err
}

// Keys lists the API keys by name, revoked ones included.
func (a Admin) Keys() (action.KeyList, error) {
	keys, err := all(a.store.read, func(k *action.APIKey) []any {
		return append(grantFields(&k.Grant), (*storedTime)(&k.CreatedAt), &k.Revoked)
	},
		`SELECT `+grantColumns+`, created_ms, revoked FROM api_keys WHERE org_id = $1 ORDER BY name`, a.by.Org)
	return action.KeyList{Keys: append([]action.APIKey{}, keys...)}, err
}

// RevokeKey ends a key for good.
func (a Admin) RevokeKey(name string) error {
	if err := action.CheckID("key name", name); err != nil {
		return err
	}
	err := a.store.writeOne(`UPDATE api_keys SET revoked = 1 WHERE org_id = $1 AND name = $2`, a.by.Org, name)
	return unchanged(err, action.NotFound, "There is no key named %q.", name)
}

// CreateRigLogin gives a phone's rig a new broker login, in place of any that it had.
func (a Admin) CreateRigLogin(phone string) (action.RigLogin, error) {
	device := action.Device{Org: a.by.Org, ID: phone}
	if err := device.Validate(); err != nil {
		return action.RigLogin{}, err
	}
	made := action.RigLogin{Username: login.Username(device), Password: newSecret("rig_")}
	return made, a.store.writeOne(`INSERT INTO rig_logins (org_id, device_id, hash) VALUES ($1, $2, $3)
		ON CONFLICT (org_id, device_id) DO UPDATE SET hash = excluded.hash`, device.Org, device.ID, login.NewHash(made.Password))
}

// RevokeRigLogin ends a rig's broker login.
func (a Admin) RevokeRigLogin(phone string) error {
	if err := action.CheckID("phone id", phone); err != nil {
		return err
	}
	return unchanged(a.store.writeOne(`DELETE FROM rig_logins WHERE `+ofDevice, a.by.Org, phone), action.NotFound, "The rig %q has no login.", phone)
}

// RigLogins lists every organisation's, for a broker.
func (s *Store) RigLogins() ([]login.Rig, error) {
	return all(s.reports, func(r *login.Rig) []any { return append(deviceFields(&r.Device), &r.Hash) }, `SELECT org_id, device_id, hash FROM rig_logins ORDER BY org_id, device_id`)
}

// RigLogin is the hash of one rig's password, or empty.
func (s *Store) RigLogin(device action.Device) (string, error) {
	hash, err := first(all(s.read, itself[string], `SELECT hash FROM rig_logins WHERE `+ofDevice, device.Org, device.ID))
	return *cmp.Or(hash, new(string)), err
}

// unchanged words a write that found no row to change.
func unchanged(err error, code action.Code, format string, args ...any) error {
	if errors.Is(err, errChanged) {
		return action.Errorf(code, format, args...)
	}
	return err
}
