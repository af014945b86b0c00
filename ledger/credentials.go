package ledger

import (
	"crypto/sha256"
	"database/sql"
	"errors"

	"github.com/robothand/robothand/action"
)

const keyOwnerSQL = `SELECT org_id FROM api_keys WHERE sha256 = ?`

// Caller is whoever presented an API key.
type Caller struct {
	Org string
}

// An API key is long and random, so a plain hash keeps it safe.
func hashKey(key string) []byte {
	sum := sha256.Sum256([]byte(key))
	return sum[:]
}

// SetAPIKey stores the hash of key under name, and so revokes the key that had that name.
func (s *Store) SetAPIKey(name, org, key string) error {
	return s.write(s.durable, func(tx *sql.Tx) error {
		_, err := tx.Exec(`INSERT INTO api_keys (name, org_id, sha256) VALUES (?, ?, ?)
			ON CONFLICT (name) DO UPDATE SET org_id = excluded.org_id, sha256 = excluded.sha256`, name, org, hashKey(key))
		return err
	})
}

// Authenticate says whose API key this is.
func (l *Ledger) Authenticate(key string) (Caller, *action.Error) {
	var caller Caller
	switch err := l.store.keyOwner.QueryRow(hashKey(key)).Scan(&caller.Org); {
	case errors.Is(err, sql.ErrNoRows):
		return Caller{}, action.Errorf(action.Unauthorized, "The API key is missing, or not one of this ledger's.")
	case err != nil:
		return Caller{}, l.storeFailed(err)
	}
	return caller, nil
}
