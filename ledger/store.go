package ledger

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/pressly/goose/v3"
)

//go:embed migrations
var migrations embed.FS

// errChanged means that a row was not as its writer had read it, and that nothing was written.
var errChanged = errors.New("another writer came first")

// Store is the ledger's database, in SQLite or PostgreSQL. The same statements run on both.
type Store struct {
	// read serves actions, and reports the slow queries that must not hold them up.
	read, reports session
	// write runs change in a transaction, and returns once that is durable. It takes no
	// context: a write that has been decided on is finished, whoever has stopped waiting.
	// change may run twice, and returns errChanged only before it has written anything.
	write   func(change func(session) error) error
	shared  bool
	closers []func() error
}

// session runs statements.
type session interface {
	ExecContext(ctx context.Context, text string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, text string, args ...any) (*sql.Rows, error)
}

// OpenStore opens a ledger's database, creating or upgrading it as needed. location is
// a PostgreSQL URL, or the path of an SQLite file, which takes one ledger at a time.
func OpenStore(ctx context.Context, location string) (*Store, error) {
	return openStore(ctx, location, true)
}

// AttachStore opens the database to administer it, whether or not a ledger is running.
func AttachStore(ctx context.Context, location string) (*Store, error) {
	return openStore(ctx, location, false)
}

func openStore(ctx context.Context, location string, alone bool) (*Store, error) {
	var err error
	s := &Store{shared: strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")}
	if s.shared {
		err = s.openPostgres(ctx, location)
	} else if err = s.openSQLite(ctx, location, alone); err != nil {
		err = fmt.Errorf("%s: %w", location, err)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("ledger: %w", err), s.Close())
	}
	return s, nil
}

func migrate(ctx context.Context, db *sql.DB, dialect goose.Dialect, dir string, options ...goose.ProviderOption) error {
	files, err := fs.Sub(migrations, "migrations/"+dir)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(dialect, db, files, append(options, goose.WithDisableGlobalRegistry(true))...)
	if err != nil {
		return err
	}
	current, latest, err := provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("%w; if the database is damaged restore it from a backup, because a new one would let used keys run again", err)
	}
	if current > latest {
		return fmt.Errorf("its schema is version %d, and this robothand knows up to %d; upgrade robothand", current, latest)
	}
	_, err = provider.Up(ctx)
	return err
}

// Close closes the database and frees it for another process.
func (s *Store) Close() (err error) {
	for _, closer := range slices.Backward(s.closers) {
		err = errors.Join(err, closer())
	}
	s.closers = nil
	return err
}

func exec(db session, text string, args ...any) error {
	_, err := db.ExecContext(context.Background(), text, args...)
	return err
}

// swap runs a conditional write, and gives errChanged if it touched no row.
func swap(db session, text string, args ...any) error {
	result, err := db.ExecContext(context.Background(), text, args...)
	if err != nil {
		return err
	}
	n, err := result.RowsAffected()
	if err == nil && n == 0 {
		return errChanged
	}
	return err
}

// writeOne is a transaction of one statement, which gives errChanged if it touched no row.
func (s *Store) writeOne(text string, args ...any) error {
	return s.write(func(tx session) error { return swap(tx, text, args...) })
}

// all reads each row into a T, through the pointers that fields gives.
func all[T any](db session, fields func(*T) []any, text string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(context.Background(), text, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var found []T
	for rows.Next() {
		found = append(found, *new(T))
		if err := rows.Scan(fields(&found[len(found)-1])...); err != nil {
			return nil, err
		}
	}
	return found, rows.Err()
}

// first gives nil when there is no row.
func first[T any](found []T, err error) (*T, error) {
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}

// itself is the fields of a row that has one column.
func itself[T any](value *T) []any { return []any{value} }

// bit is a truth value as both databases store it.
func bit(set bool) int64 {
	if set {
		return 1
	}
	return 0
}
