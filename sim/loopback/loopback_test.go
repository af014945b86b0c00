package loopback

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// These checks only parse; nothing is dialled.
func TestOnlyLoopbackPasses(t *testing.T) {
	for address, want := range map[string]bool{
		"127.0.0.1:0": true, "localhost:80": true, "[::1]:80": true,
		":80": false, "0.0.0.0:80": false, "192.0.2.1:80": false, "127.0.0.1.invalid:80": false,
	} {
		if got := CheckAddress(address) == nil; got != want {
			t.Errorf("address %s passes: %v", address, got)
		}
		if got := CheckURL("http://"+address+"/x/") == nil; got != want {
			t.Errorf("URL with %s passes: %v", address, got)
		}
	}
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	server := httptest.NewServer(http.RedirectHandler("/elsewhere", http.StatusFound))
	defer server.Close()
	if err := Call(t.Context(), http.MethodGet, server.URL, nil, nil); err == nil || !strings.Contains(err.Error(), "302") {
		t.Errorf("got %v", err)
	}
}
