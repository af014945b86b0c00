// Package album keeps a rig's pictures from before and after each action, and
// decides when none may be taken. It develops them in the background, and leaves
// the camera to the controller.
package album

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/robothand/robothand/action"
)

const (
	// backlog bounds the actions whose pictures are still to be developed.
	backlog    = 32
	pruneEvery = time.Minute
)

// Options set an album up.
type Options struct {
	Dir       string
	KeepFor   time.Duration
	KeepBytes int64
	// Settle is the time from an action's end to its second picture.
	Settle time.Duration
	// AfterSecrets allows pictures while typed text may still be on the screen.
	AfterSecrets bool
	Log          *slog.Logger
}

// Film develops one action's JPEGs. after is the last moment that the second may show.
type Film func(after time.Time) (map[action.Moment][]byte, error)

// Album is safe for concurrent use.
type Album struct {
	Options
	queue  chan *exposure
	stop   context.CancelFunc
	worker sync.WaitGroup
	shelf  *shelf

	mu      sync.Mutex
	waiting map[string]*exposure
	secrecy
}

type exposure struct {
	commandID string
	film      Film
	after     time.Time
	done      chan struct{}
}

// Open takes over the pictures in a directory, and removes those that have expired.
func Open(o Options) (*Album, error) {
	kept, err := openShelf(o.Dir, o.KeepFor, o.KeepBytes)
	if err != nil {
		return nil, fmt.Errorf("pictures: %w; check the data directory's permissions", err)
	}
	a := &Album{Options: o, shelf: kept, queue: make(chan *exposure, backlog), waiting: map[string]*exposure{}, secrecy: loadSecrecy(o.Dir)}
	running, stop := context.WithCancel(context.Background())
	a.stop = stop
	a.worker.Go(func() { a.work(running) })
	return a, nil
}

// Close develops what is waiting, without letting the screen settle.
func (a *Album) Close() {
	a.stop()
	a.worker.Wait()
}

// Begin is called before an action moves. A secret one brings forward the pictures that would have shown it.
func (a *Album) Begin(next action.Action, actor string) {
	if !next.IsSecret() {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, e := range a.waiting {
		if now := time.Now(); e.after.After(now) {
			e.after = now
		}
	}
	a.hush(actor)
}

// End reports whether an action gets pictures, and queues them. After a secret there
// are none until the phone has left that screen, because a field shows what was typed.
func (a *Album) End(done action.Action, outcome action.Outcome, film Film) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	hushed := a.withholds()
	a.unhush(done, outcome)
	untouched := !done.Type.Touches() || outcome.Status == action.Failed && !outcome.Error.IsPartial()
	if hushed || untouched || done.IsSecret() || a.KeepBytes == 0 || len(a.waiting) == backlog {
		return false
	}
	e := &exposure{outcome.CommandID, film, time.Now().Add(a.Settle), make(chan struct{})}
	a.waiting[e.commandID] = e
	a.queue <- e
	return true
}

func (a *Album) work(running context.Context) {
	for running.Err() == nil || len(a.queue) > 0 {
		select {
		case e := <-a.queue:
			a.develop(running, e)
		case <-time.After(pruneEvery):
			a.warn(a.shelf.prune())
		case <-running.Done():
		}
	}
}

func (a *Album) develop(running context.Context, e *exposure) {
	after := func() time.Time {
		a.mu.Lock()
		defer a.mu.Unlock()
		return e.after
	}
	select {
	case <-time.After(time.Until(after())):
	case <-running.Done():
	}
	pictures, err := e.film(after())
	for _, moment := range []action.Moment{action.Before, action.After} {
		if jpeg := pictures[moment]; len(jpeg) > 0 {
			err = errors.Join(err, a.shelf.put(fileName(e.commandID, moment), jpeg))
		}
	}
	a.warn(err)
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.waiting, e.commandID)
	close(e.done)
}

// Picture gives a JPEG, waiting for one that is still to be developed.
func (a *Album) Picture(ctx context.Context, commandID string, moment action.Moment) ([]byte, *action.Error) {
	a.mu.Lock()
	e := a.waiting[commandID]
	a.mu.Unlock()
	if e != nil {
		select {
		case <-e.done:
		case <-ctx.Done():
			return nil, action.Errorf(action.CapacityUnavailable, "The picture is not ready yet.")
		}
	}
	jpeg, err := os.ReadFile(filepath.Join(a.Dir, fileName(commandID, moment)))
	if err != nil {
		return nil, action.Errorf(action.NotFound, "The picture has expired, or the camera gave none.")
	}
	return jpeg, nil
}

func fileName(commandID string, moment action.Moment) string {
	return filepath.Base(commandID + "." + string(moment) + extension)
}

func (a *Album) warn(err error) {
	if err != nil {
		a.Log.Warn("cannot keep a receipt's pictures; check the camera and the disk", "error", err)
	}
}
