// Package postgrestest runs Debian's PostgreSQL for tests, on a loopback port.
package postgrestest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/robothand/robothand/bridge/mosquittotest"
)

// Server is a PostgreSQL with its files in a temporary directory. Its zero value
// starts at the first call of Database.
type Server struct {
	dir, url string
	process  *exec.Cmd
	exited   chan error
}

// Start gives the URL of an empty database, on a server that runs until the test ends.
func Start(t testing.TB) string {
	t.Helper()
	s := &Server{}
	t.Cleanup(s.Stop)
	return s.Database(t)
}

// Database makes an empty database, and gives its URL. It is not safe for concurrent use.
func (s *Server) Database(t testing.TB) string {
	t.Helper()
	if s.process == nil {
		if err := s.launch(mosquittotest.FreePort(t)); err != nil {
			s.Stop()
			t.Fatalf("%v; the tests need Debian's postgresql package", err)
		}
	}
	name := "db_" + strings.ToLower(rand.Text())
	if err := s.run("CREATE DATABASE " + name); err != nil {
		t.Fatal(err)
	}
	return s.url + name
}

func (s *Server) run(statement string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, s.url+"postgres")
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, statement)
	return errors.Join(err, conn.Close(ctx))
}

func (s *Server) launch(port int) (err error) {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // the pattern is sound
	if len(found) == 0 {
		return errors.New("there is no initdb under /usr/lib/postgresql")
	}
	if s.dir, err = os.MkdirTemp("", "robothand-postgres"); err != nil {
		return err
	}
	password := rand.Text()
	passwordFile := filepath.Join(s.dir, "password")
	if err := os.WriteFile(passwordFile, []byte(password), 0o600); err != nil {
		return err
	}
	owner, err := unprivileged(s.dir, passwordFile)
	if err != nil {
		return err
	}
	command := func(name string, args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(filepath.Dir(found[len(found)-1]), name), append([]string{"-D", "data"}, args...)...)
		cmd.Dir, cmd.SysProcAttr = s.dir, &syscall.SysProcAttr{Credential: owner, Pdeathsig: syscall.SIGQUIT}
		return cmd
	}
	if said, err := command("initdb", "-U", "robothand", "-A", "password", "--pwfile", passwordFile, "--no-sync", "--no-locale", "-E", "UTF8").CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w: %s", err, said)
	}
	var said strings.Builder
	server := command("postgres", "-h", "127.0.0.1", "-p", strconv.Itoa(port), "-k", "")
	server.Stderr = &said
	if err := server.Start(); err != nil {
		return err
	}
	s.process, s.exited, s.url = server, make(chan error, 1), fmt.Sprintf("postgres://robothand:%s@127.0.0.1:%d/", password, port)
	go func() { s.exited <- server.Wait() }()
	for giveUp := time.After(time.Minute); s.run("SELECT 1") != nil; {
		select {
		case err := <-s.exited:
			s.process = nil
			return fmt.Errorf("postgres: %w: %s", err, &said)
		case <-giveUp:
			return errors.New("postgres did not start within a minute")
		case <-time.After(20 * time.Millisecond):
		}
	}
	return nil
}

// unprivileged hands paths over to the user that the server must run as, because it refuses root.
func unprivileged(paths ...string) (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return nil, err
	}
	uid, uidErr := strconv.Atoi(nobody.Uid)
	gid, err := strconv.Atoi(nobody.Gid)
	for _, path := range paths {
		err = errors.Join(err, os.Chown(path, uid, gid))
	}
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, errors.Join(err, uidErr)
}

// Stop ends the server at once, and removes its files.
func (s *Server) Stop() {
	if s.process != nil {
		_ = s.process.Process.Signal(syscall.SIGQUIT) // it may have exited already
		<-s.exited                                    //nolint:errcheck // it reports the signal
	}
	_ = os.RemoveAll(s.dir) // they are temporary in any case
	*s = Server{}
}
