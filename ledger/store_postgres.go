package ledger

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

const postgresConnections = 16

var postgresSettings = map[string]string{
	"synchronous_commit": "on",
	// A ledger that freezes inside a transaction must not keep its phones' rows locked.
	"idle_in_transaction_session_timeout": "3s",
	"lock_timeout":                        "10s",
}

func (s *Store) openPostgres(ctx context.Context, url string) error {
	config, err := pgx.ParseConfig(url)
	if err != nil { // its text may quote the password
		return errors.New("ledger.database is not a usable PostgreSQL URL; write it as postgres://USER@HOST/NAME")
	}
	maps.Copy(config.RuntimeParams, postgresSettings)
	db := s.pool(stdlib.OpenDB(*config), postgresConnections)
	if err := db.PingContext(ctx); err != nil {
		return fmt.Errorf("%w; check that PostgreSQL is running, and ledger.database", err)
	}
	s.read, s.reports = db, s.pool(stdlib.OpenDB(*config), reporters)
	s.write = func(change func(session) error) error {
		tx, err := db.Begin()
		if err != nil {
			return err
		}
		if err := change(tx); err != nil {
			_ = tx.Rollback() // a connection that fails here is dropped, which rolls back too
			return err
		}
		return tx.Commit()
	}
	// Ledgers that start together take turns, asking each second for a minute.
	turns, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 60))
	if err != nil {
		return err
	}
	return migrate(ctx, db, goose.DialectPostgres, "postgres", goose.WithSessionLocker(turns))
}

func (s *Store) pool(db *sql.DB, size int) *sql.DB {
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(size)
	s.closers = append(s.closers, db.Close)
	return db
}
