package page

import (
	"context"
	"crypto/rand"
	"embed"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

//go:embed index.html page.js
var files embed.FS

const (
	pollFor     = 20 * time.Second
	showWithin  = 5 * time.Second
	maxBodySize = 1 << 10
)

// Server serves the page at an unguessable address, for one calibration.
type Server struct {
	http *http.Server
	addr *net.TCPAddr
	path string

	shown chan Shown
	felt  chan Felt

	mu      sync.Mutex
	scene   Scene
	hello   *Hello        // nil while no page is open
	changed chan struct{} // closed and replaced when either of those changes
}

// Listen starts serving on a host:port.
func Listen(address string) (*Server, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("serving the calibration page: %w; change calibration.listen", err)
	}
	s := &Server{
		addr: listener.Addr().(*net.TCPAddr),
		// Someone may have to type it: 60 bits are plenty for a minute's life.
		path:  "/" + strings.ToLower(rand.Text()[:12]) + "/",
		shown: make(chan Shown, 8), felt: make(chan Felt, 8), changed: make(chan struct{}),
	}
	routes := http.NewServeMux()
	routes.Handle("GET "+s.path, http.StripPrefix(s.path, http.FileServerFS(files)))
	routes.HandleFunc("GET "+s.path+"scene", s.serveScene)
	routes.HandleFunc("POST "+s.path+"hello", receive(func(h Hello) { s.change(func() { s.hello = &h }) }))
	routes.HandleFunc("POST "+s.path+"bye", func(http.ResponseWriter, *http.Request) { s.change(func() { s.hello = nil }) })
	routes.HandleFunc("POST "+s.path+"shown", receive(func(shown Shown) { offer(s.shown, shown) }))
	routes.HandleFunc("POST "+s.path+"touch", receive(func(t Touch) { offer(s.felt, Felt{t, time.Now().Add(-duration(t.AgeMs))}) }))
	s.http = &http.Server{Handler: routes, ReadTimeout: pollFor + showWithin}
	go func() { _ = s.http.Serve(listener) }()
	return s, nil
}

// URLs lists the addresses at which a phone may find the page, the likeliest first.
func (s *Server) URLs() []string {
	at := func(ip net.IP) string {
		return "http://" + net.JoinHostPort(ip.String(), strconv.Itoa(s.addr.Port)) + s.path
	}
	if !s.addr.IP.IsUnspecified() {
		return []string{at(s.addr.IP)}
	}
	var urls []string
	addresses, _ := net.InterfaceAddrs() // with none, loopback is all that there is to offer
	for _, a := range addresses {
		if network, ok := a.(*net.IPNet); ok && network.IP.To4() != nil && network.IP.IsGlobalUnicast() {
			urls = append(urls, at(network.IP))
		}
	}
	return append(urls, at(net.IPv4(127, 0, 0, 1)))
}

func receive[T any](take func(T)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var message T
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBodySize)).Decode(&message); err != nil {
			http.Error(w, "the body is not a message of the calibration page", http.StatusBadRequest)
			return
		}
		take(message)
		w.WriteHeader(http.StatusNoContent)
	}
}

// offer makes room by dropping the oldest. Nobody asks while a person handles the
// phone, and their touches must not crowd out the robot's first.
func offer[T any](into chan T, message T) {
	for {
		select {
		case into <- message:
			return
		default:
		}
		select {
		case <-into:
		default:
		}
	}
}

func duration(ms float64) time.Duration { return time.Duration(ms * float64(time.Millisecond)) }

func (s *Server) change(edit func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	edit()
	close(s.changed)
	s.changed = make(chan struct{})
}

func (s *Server) state() (Scene, *Hello, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.scene, s.hello, s.changed
}

func (s *Server) serveScene(w http.ResponseWriter, r *http.Request) {
	after, err := strconv.Atoi(r.URL.Query().Get("after"))
	if err != nil {
		http.Error(w, "after must be a scene's number", http.StatusBadRequest)
		return
	}
	w.Header().Set("Cache-Control", "no-store")
	for timeout := time.After(pollFor); ; {
		scene, _, changed := s.state()
		if scene.Seq > after {
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(scene)
			return
		}
		select {
		case <-changed:
		case <-timeout:
			w.WriteHeader(http.StatusNoContent)
			return
		case <-r.Context().Done():
			return
		}
	}
}

// Close leaves a last message on the phone, and stops serving.
func (s *Server) Close(message string) {
	ctx, cancel := context.WithTimeout(context.Background(), 500*time.Millisecond)
	defer cancel()
	if _, hello, _ := s.state(); hello != nil {
		_, _ = (&Visit{Hello: *hello, server: s, greeting: hello}).Show(ctx, Scene{Grey: 255, Done: true, Message: message}) // the phone may leave
	}
	_ = s.http.Close()
}
