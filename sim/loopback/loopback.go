// Package loopback keeps the virtual bench's HTTP on this machine: it checks
// addresses, and makes JSON calls that follow no proxy and no redirect.
package loopback

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
)

const (
	mostReplyBytes = 64 << 20
	mostErrorBytes = 1 << 10
)

var client = &http.Client{
	// Without idle connections, nothing outlives a call.
	Transport:     &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

// CheckAddress refuses a host:port that is not on loopback.
func CheckAddress(address string) error {
	if host, _, err := net.SplitHostPort(address); err != nil || !isLoopback(host) {
		return fmt.Errorf("%q is not a loopback address; use one like 127.0.0.1:0", address)
	}
	return nil
}

// CheckURL refuses anything but an http URL on loopback.
func CheckURL(raw string) error {
	if u, err := url.Parse(raw); err != nil || u.Scheme != "http" || !isLoopback(u.Hostname()) {
		return fmt.Errorf("%q is not a loopback URL; use one like http://127.0.0.1:8080/", raw)
	}
	return nil
}

// Call sends request, as it is if it is a []byte and otherwise as JSON, and
// decodes any reply into reply. Either may be nil. A status other than 2xx is
// an error that quotes the reply.
func Call(ctx context.Context, method, target string, request, reply any) error {
	req, err := newRequest(ctx, method, target, request)
	if err != nil {
		return err
	}
	resp, err := client.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode/100 != 2 {
		reason, _ := io.ReadAll(io.LimitReader(resp.Body, mostErrorBytes))
		return fmt.Errorf("%s %s: %s: %s", method, target, resp.Status, bytes.TrimSpace(reason))
	}
	if reply == nil || resp.StatusCode == http.StatusNoContent {
		return nil
	}
	if err := json.NewDecoder(io.LimitReader(resp.Body, mostReplyBytes)).Decode(reply); err != nil {
		return fmt.Errorf("%s %s: the reply is not the JSON expected: %w", method, target, err)
	}
	return nil
}

func newRequest(ctx context.Context, method, target string, request any) (*http.Request, error) {
	if err := CheckURL(target); err != nil {
		return nil, err
	}
	if raw, isRaw := request.([]byte); isRaw || request == nil {
		return http.NewRequestWithContext(ctx, method, target, bytes.NewReader(raw))
	}
	encoded, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	req, err := newRequest(ctx, method, target, encoded)
	if err == nil {
		req.Header.Set("Content-Type", "application/json")
	}
	return req, err
}
