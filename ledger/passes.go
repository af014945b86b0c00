package ledger

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/robothand/robothand/action"
)

// passKind is a kind of stand-in for a person's API key, so that no browser and no link holds the key itself.
type passKind struct {
	prefix string
	lasts  time.Duration
}

var (
	// A ticket opens one session, and does nothing else.
	ticketPass = passKind{"rhticket_", 15 * time.Minute}
	// A session has its key's scopes but admin, and so cannot outlast itself.
	sessionPass = passKind{"rhsession_", 12 * time.Hour}
)

func (k passKind) is(token string) bool { return strings.HasPrefix(token, k.prefix) }

func isPass(token string) bool { return ticketPass.is(token) || sessionPass.is(token) }

// keyOfPass finds the hash of the key that the pass $1 stands for at the time $2.
const keyOfPass = `(SELECT key_hash FROM passes WHERE hash = $1 AND expires_ms > $2)`

func (l *Ledger) authenticatePass(token string) (Caller, *action.Error) {
	caller, err := l.store.caller(keyOfPass, hashSecret(token), now().UnixMilli())
	if caller == nil {
		return Caller{}, cmp.Or(l.storeFailed(err), passIsSpent())
	}
	caller.Scopes = slices.DeleteFunc(caller.Scopes, func(s action.Scope) bool { return s == action.ScopeAdmin || ticketPass.is(token) })
	return *caller, nil
}

func passIsSpent() *action.Error {
	err := action.Errorf(action.Unauthorized, "The session or link has expired or been used, or its key is revoked.")
	err.Next = "Sign in again with an API key, or run `robothand console` for a new link."
	return err
}

// IssueTicket gives a ticket to the caller who presented this API key.
func (l *Ledger) IssueTicket(caller Caller, key string) (action.Pass, *action.Error) {
	return l.issueForKey(ticketPass, caller, key)
}

// OpenSession gives a session to the caller who presented this API key or ticket.
func (l *Ledger) OpenSession(caller Caller, token string) (action.Pass, *action.Error) {
	if !ticketPass.is(token) {
		return l.issueForKey(sessionPass, caller, token)
	}
	// The ticket's row becomes the session's, so of two who race for it one wins.
	pass := sessionPass.next()
	err := l.store.writeOne(`UPDATE passes SET hash = $1, expires_ms = $2 WHERE hash = $3`, hashSecret(pass.Token), pass.ExpiresAt.UnixMilli(), hashSecret(token))
	return pass, l.storeFailed(unchanged(err, action.Unauthorized, "The link has been used."))
}

// EndSession makes a session's token useless.
func (l *Ledger) EndSession(token string) *action.Error {
	err := l.store.writeOne(`DELETE FROM passes WHERE hash = $1`, hashSecret(token))
	return l.storeFailed(unchanged(err, action.NotFound, "An API key is not a session."))
}

func (k passKind) next() action.Pass {
	return action.Pass{Token: newSecret(k.prefix), ExpiresAt: now().Add(k.lasts)}
}

func (l *Ledger) issueForKey(kind passKind, caller Caller, key string) (action.Pass, *action.Error) {
	if isPass(key) {
		return action.Pass{}, action.Errorf(action.Forbidden, "This takes the API key itself, and not a session or a link.")
	}
	if err := cmp.Or(l.permit(caller, action.ScopeRead), caller.mustBePerson("sign in to the console")); err != nil {
		return action.Pass{}, err
	}
	pass := kind.next()
	return pass, l.storeFailed(l.store.write(func(tx session) error {
		if err := exec(tx, `DELETE FROM passes WHERE expires_ms <= $1`, now().UnixMilli()); err != nil {
			return err
		}
		return exec(tx, `INSERT INTO passes (hash, key_hash, expires_ms) VALUES ($1, $2, $3)`, hashSecret(pass.Token), hashSecret(key), pass.ExpiresAt.UnixMilli())
	}))
}
