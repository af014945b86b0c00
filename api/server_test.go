package api_test

import (
	"io"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/robothand/robothand/api"
	"github.com/robothand/robothand/bridge/rigtest"
)

// oneCall is a listener that has a single connection. The server goes on with that after Accept has failed.
type oneCall struct{ net.Conn }

func (l *oneCall) Accept() (conn net.Conn, err error) {
	if conn, l.Conn = l.Conn, nil; conn == nil {
		return nil, net.ErrClosed
	}
	return conn, nil
}

func (*oneCall) Close() error   { return nil }
func (*oneCall) Addr() net.Addr { return nil }

// The clock here is synctest's, which moves only while every goroutine waits.
func TestRequestThatStallsIsEndedAtItsLimit(t *testing.T) {
	t.Parallel()
	s, book := monitoredStack(t, embedded(t))
	s.frame(t)
	handler := api.Handler(book)
	const headers = " HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer " + apiKey + "\r\nContent-Type: application/json\r\nContent-Length: 999\r\n"
	for _, c := range []struct {
		sent, answer string
		limit        time.Duration
	}{
		{actions + headers, "", 10 * time.Second},
		{actions + headers + "\r\n" + tapBody, "validation_failed", 5 * time.Second},
		{"POST /mcp" + headers + "\r\n" + toolCall("wake", `{"deviceId":"demo"}`), "400 Bad Request", 30 * time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			caller, served := net.Pipe()
			defer caller.Close()
			_ = api.NewServer(handler, rigtest.Quiet).Serve(&oneCall{served})
			began := time.Now()
			_, err := io.WriteString(caller, c.sent)
			must(t, err)
			answer, err := io.ReadAll(caller)
			if took := time.Since(began); err != nil || took != c.limit || !strings.Contains(string(answer), c.answer) {
				t.Errorf("%.30q ended after %v, want %v: %q, %v", c.sent, took, c.limit, answer, err)
			}
		})
	}
	if strokes := s.rig.Strokes(); len(strokes) != 0 {
		t.Errorf("strokes: %+v", strokes)
	}
}
