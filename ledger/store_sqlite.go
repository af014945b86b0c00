package ledger

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // the database/sql driver
)

const (
	readers   = 4
	reporters = 2
)

var sqliteSettings = url.Values{"_pragma": {"busy_timeout(5000)", "journal_mode(WAL)", "synchronous(FULL)"}, "_txlock": {"immediate"}}

func (s *Store) openSQLite(ctx context.Context, path string, alone bool) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	if alone {
		lock := flock.New(path + ".lock")
		if locked, err := lock.TryLock(); err != nil {
			return fmt.Errorf("%w; check that the data directory exists and is writable", err)
		} else if !locked {
			return errors.New("another process is using it; stop that, or use another data directory")
		}
		s.closers = append(s.closers, lock.Unlock)
	}
	// SQLite would make the file readable by all, and gives its WAL the same mode.
	if err := createPrivate(path); err != nil && !errors.Is(err, os.ErrExist) {
		return err
	}
	var pools []*sql.DB
	for _, size := range []int{1, readers, reporters} {
		db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: sqliteSettings.Encode()}).String())
		if err != nil {
			return err
		}
		pools = append(pools, s.pool(db, size))
	}
	if err := migrate(ctx, pools[0], goose.DialectSQLite3, "sqlite"); err != nil {
		return err
	}
	conn, err := pools[0].Conn(ctx)
	if err != nil {
		return err
	}
	// Each busy phone has index pages of its own, which 32 MB holds for a thousand.
	// A long log makes checkpoints rare, and lets one copy stand for many writes of a page.
	if err := exec(conn, `PRAGMA cache_size = -32000; PRAGMA wal_autocheckpoint = 8000`); err != nil {
		return errors.Join(err, conn.Close())
	}
	writes := &prepared{on: conn}
	writer := startGroupWriter(writes)
	s.closers = append(s.closers, conn.Close, writes.close, writer.close)
	s.write, s.read, s.reports = writer.write, &prepared{on: pools[1]}, pools[2]
	return nil
}

func createPrivate(path string) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

// Backup copies an SQLite store, as it is at one moment, to a new file. A ledger may go on using it.
func (s *Store) Backup(ctx context.Context, path string) error {
	if s.shared {
		return errors.New("the store is PostgreSQL; back it up with pg_dump")
	}
	path, err := filepath.Abs(path)
	if err == nil {
		err = createPrivate(path)
	}
	if err != nil {
		return fmt.Errorf("%w; name a new file in a directory that can be written", err)
	}
	if _, err := s.reports.ExecContext(ctx, `VACUUM INTO $1`, path); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// prepared parses each statement once, which database/sql and this driver do not do unasked.
type prepared struct {
	on interface {
		PrepareContext(context.Context, string) (*sql.Stmt, error)
	}
	statements sync.Map
}

func (p *prepared) statement(ctx context.Context, text string) (*sql.Stmt, error) {
	if known, ok := p.statements.Load(text); ok {
		return known.(*sql.Stmt), nil
	}
	statement, err := p.on.PrepareContext(ctx, text)
	if err == nil {
		p.statements.Store(text, statement)
	}
	return statement, err
}

// close is needed on a single connection, which SQLite keeps open for as long as it has statements.
func (p *prepared) close() (err error) {
	for _, statement := range p.statements.Range {
		err = errors.Join(err, statement.(*sql.Stmt).Close())
	}
	return err
}

func (p *prepared) ExecContext(ctx context.Context, text string, args ...any) (sql.Result, error) {
	statement, err := p.statement(ctx, text)
	if err != nil {
		return nil, err
	}
	return statement.ExecContext(ctx, args...)
}

func (p *prepared) QueryContext(ctx context.Context, text string, args ...any) (*sql.Rows, error) {
	statement, err := p.statement(ctx, text)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, args...)
}
