package ledger

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // the database/sql driver
)

//go:embed migrations/*.sql
var migrations embed.FS

const readers = 4

// Store is the ledger's SQLite database. One process at a time may have it open.
type Store struct {
	lock *flock.Flock
	// durable syncs each commit. quick serves reads, and writes that may be lost
	// to a power cut, though not to a crash.
	durable, quick *sql.DB
	// writing keeps the two pools out of SQLite's busy handler, which sleeps.
	writing sync.Mutex

	putEntry, putSeq, entryByKey, entryByCommand, keyOwner *sql.Stmt
}

// OpenStore opens the database at path, creating or upgrading it as needed.
func OpenStore(ctx context.Context, path string) (*Store, error) {
	s := &Store{lock: flock.New(path + ".lock")}
	locked, err := s.lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("ledger: %w; check that the data directory exists and is writable", err)
	}
	if !locked {
		return nil, fmt.Errorf("ledger: another process is using %s; stop it, or use another data directory", path)
	}
	if err := s.open(ctx, path); err != nil {
		return nil, errors.Join(fmt.Errorf("ledger: %s: %w", path, err), s.Close())
	}
	return s, nil
}

func (s *Store) open(ctx context.Context, path string) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	// SQLite would make the file readable by all, and gives its WAL the same mode.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}
	if s.durable, err = openPool(path, "FULL", 1); err != nil {
		return err
	}
	if s.quick, err = openPool(path, "NORMAL", readers); err != nil {
		return err
	}
	if err := migrate(ctx, s.durable); err != nil {
		return err
	}
	for _, statement := range []struct {
		into **sql.Stmt
		db   *sql.DB
		text string
	}{
		{&s.putEntry, s.durable, putEntrySQL},
		{&s.putSeq, s.durable, putSeqSQL},
		{&s.entryByKey, s.quick, entryByKeySQL},
		{&s.entryByCommand, s.quick, entryByCommandSQL},
		{&s.keyOwner, s.quick, keyOwnerSQL},
	} {
		if *statement.into, err = statement.db.PrepareContext(ctx, statement.text); err != nil {
			return err
		}
	}
	return nil
}

func openPool(path, synchronous string, size int) (*sql.DB, error) {
	settings := url.Values{
		"_pragma": {"busy_timeout(5000)", "journal_mode(WAL)", "synchronous(" + synchronous + ")"},
		"_txlock": {"immediate"},
	}
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: settings.Encode()}).String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(size)
	return db, nil
}

func migrate(ctx context.Context, db *sql.DB) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, files, goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	current, latest, err := provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("%w; if the file is damaged restore it from a backup, because a new one would let used keys run again", err)
	}
	if current > latest {
		return fmt.Errorf("its schema is version %d, and this robothand knows up to %d; upgrade robothand", current, latest)
	}
	_, err = provider.Up(ctx)
	return err
}

// Close closes the database and frees it for another process.
func (s *Store) Close() error {
	var err error
	for _, db := range []*sql.DB{s.quick, s.durable} {
		if db != nil {
			err = errors.Join(err, db.Close())
		}
	}
	return errors.Join(err, s.lock.Unlock())
}

// write runs change in one transaction. It takes no context: a write that has
// been decided on is finished, whoever has stopped waiting for it.
func (s *Store) write(db *sql.DB, change func(*sql.Tx) error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	if err := change(tx); err != nil {
		return errors.Join(err, tx.Rollback())
	}
	return tx.Commit()
}
