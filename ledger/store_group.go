package ledger

import (
	"errors"
	"time"
)

const (
	// groupSize bounds the changes that share one commit.
	groupSize = 256
	// A commit costs as much CPU as seven changes. So when changes come together, the
	// writer rests for restFactor times its last commit, up to longestRest, and more join them.
	restFactor  = 3
	longestRest = 12 * time.Millisecond
)

// groupWriter is SQLite's one writer. Changes that arrive while it syncs share
// the next sync, and a lone change waits for nothing.
type groupWriter struct {
	conn          session
	queue         chan *queuedChange
	stop, stopped chan struct{}
}

type queuedChange struct {
	run  func(session) error
	err  error
	done chan struct{}
}

func startGroupWriter(conn session) *groupWriter {
	w := &groupWriter{conn: conn, queue: make(chan *queuedChange), stop: make(chan struct{}), stopped: make(chan struct{})}
	go w.serve()
	return w
}

func (w *groupWriter) close() error {
	close(w.stop)
	<-w.stopped
	return nil
}

func (w *groupWriter) write(change func(session) error) error {
	queued := &queuedChange{run: change, done: make(chan struct{})}
	select {
	case w.queue <- queued:
		<-queued.done
		return queued.err
	case <-w.stop:
		return errors.New("the database is closed")
	}
}

func (w *groupWriter) serve() {
	defer close(w.stopped)
	var rested time.Time
	for {
		select {
		case <-w.stop:
			return
		case leader := <-w.queue:
			group := w.gather(leader)
			if len(group) > 1 && len(group) < groupSize {
				time.Sleep(time.Until(rested))
				group = w.gather(group...)
			}
			began := time.Now()
			w.commit(group)
			rested = time.Now().Add(min(restFactor*time.Since(began), longestRest))
			for _, change := range group {
				close(change.done)
			}
		}
	}
}

func (w *groupWriter) gather(group ...*queuedChange) []*queuedChange {
	for len(group) < groupSize {
		select {
		case next := <-w.queue:
			group = append(group, next)
		default:
			return group
		}
	}
	return group
}

// commit lets no change fail for another's fault: it runs the rest again without the culprit.
func (w *groupWriter) commit(group []*queuedChange) {
	err := exec(w.conn, `BEGIN IMMEDIATE`)
	for i := 0; i < len(group) && err == nil; i++ {
		if group[i].err = group[i].run(w.conn); group[i].err != nil && !errors.Is(group[i].err, errChanged) {
			w.rollBack()
			w.commit(append(group[:i:i], group[i+1:]...))
			return
		}
	}
	if err == nil {
		err = exec(w.conn, `COMMIT`)
	}
	if err != nil {
		w.rollBack()
		for _, change := range group {
			change.err = err
		}
	}
}

func (w *groupWriter) rollBack() {
	_ = exec(w.conn, `ROLLBACK`) // fails when SQLite has rolled back by itself
}
