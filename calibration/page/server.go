package page

import (
	"context"
	"crypto/rand"
	"embed"
	"encoding/json"
	"errors"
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

	hello   chan Hello
	shown   chan Shown
	touches chan Touch

	mu       sync.Mutex
	scene    Scene
	replaced chan struct{} // closed when scene is replaced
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
		hello: make(chan Hello, 1), shown: make(chan Shown, 8), touches: make(chan Touch, 8),
		replaced: make(chan struct{}),
	}
	routes := http.NewServeMux()
	routes.Handle("GET "+s.path, http.StripPrefix(s.path, http.FileServerFS(files)))
	routes.HandleFunc("GET "+s.path+"scene", s.serveScene)
	routes.HandleFunc("POST "+s.path+"hello", receive(s.hello))
	routes.HandleFunc("POST "+s.path+"shown", receive(s.shown))
	routes.HandleFunc("POST "+s.path+"touch", receive(s.touches))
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

func receive[T any](into chan<- T) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var message T
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBodySize)).Decode(&message); err != nil {
			http.Error(w, "the body is not a message of the calibration page", http.StatusBadRequest)
			return
		}
		select {
		case into <- message:
		default: // nobody is asking, as when a person touches the screen
		}
		w.WriteHeader(http.StatusNoContent)
	}
}

func (s *Server) serveScene(w http.ResponseWriter, r *http.Request) {
	after, err := strconv.Atoi(r.URL.Query().Get("after"))
	if err != nil {
		http.Error(w, "after must be a scene's number", http.StatusBadRequest)
		return
	}
	w.Header().Set("Cache-Control", "no-store")
	for timeout := time.After(pollFor); ; {
		s.mu.Lock()
		scene, replaced := s.scene, s.replaced
		s.mu.Unlock()
		if scene.Seq > after {
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(scene)
			return
		}
		select {
		case <-replaced:
		case <-timeout:
			w.WriteHeader(http.StatusNoContent)
			return
		case <-r.Context().Done():
			return
		}
	}
}

// Opened waits for a phone to open the page.
func (s *Server) Opened(ctx context.Context) (Hello, error) {
	select {
	case hello := <-s.hello:
		if hello.Version != Version {
			return hello, fmt.Errorf("the phone speaks version %d of the calibration page, not %d; reload the page", hello.Version, Version)
		}
		return hello, nil
	case <-ctx.Done():
		return Hello{}, fmt.Errorf("no phone opened the calibration page: %w", ctx.Err())
	}
}

func (s *Server) publish(scene Scene) (seq int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	scene.Seq = s.scene.Seq + 1
	s.scene = scene
	close(s.replaced)
	s.replaced = make(chan struct{})
	return scene.Seq
}

// Show returns when the phone has drawn the scene.
func (s *Server) Show(ctx context.Context, scene Scene) error {
	seq := s.publish(scene)
	for timeout := time.After(showWithin); ; {
		select {
		case shown := <-s.shown:
			if shown.Seq == seq {
				return nil
			}
		case <-timeout:
			return errors.New("the calibration page stopped answering; keep it open, with the phone awake, and calibrate again")
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Touches delivers what the phone feels.
func (s *Server) Touches() <-chan Touch { return s.touches }

// Close leaves a last message on the phone, and stops serving.
func (s *Server) Close(message string) {
	ctx, cancel := context.WithTimeout(context.Background(), 500*time.Millisecond)
	defer cancel()
	_ = s.Show(ctx, Scene{Grey: 255, Done: true, Message: message}) // the phone may have left
	_ = s.http.Close()
}
