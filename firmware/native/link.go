package native

import (
	"context"
	"io"
	"math"
	"math/rand/v2"
	"sync"
	"time"
)

const (
	// The time between pings: while an answer is owed, while the board works, and while it rests.
	urgentPing = 10 * time.Millisecond
	busyPing   = 20 * time.Millisecond
	idlePing   = 100 * time.Millisecond
	helloEvery = 50 * time.Millisecond

	// Silence is counted in the periods of unanswered pings, so a stall of the host adds nothing to it.
	doubtAfter = 350 * time.Millisecond
	deadAfter  = 2 * time.Second
	// An Uno's bootloader keeps it deaf for up to 2 s after its port opens.
	greetWithin = 4 * time.Second
)

// view is what the link knows of the board.
type view struct {
	status
	clock   clock
	greeted bool
	// settled is true when the status reflects every command sent.
	settled bool
	// fresh is true when the status was made after the last call of refresh.
	fresh  bool
	silent time.Duration
	// damaged counts the frames that failed their checksum.
	damaged int
	err     error
}

// link is one session with a board. It delivers commands once and in order,
// whatever the line does, and keeps the board sure that its host is alive.
type link struct {
	port    io.ReadWriteCloser
	session uint32
	began   time.Time
	// wake asks for a write, and changed follows each change of the view or the records.
	wake, changed chan struct{}
	ended         chan struct{}
	workers       sync.WaitGroup

	mu       sync.Mutex
	view     view
	unacked  []unacked
	sequence uint8
	// pings counts those written; the hello is ping 0.
	pings, freshFrom int
	// pingedAt holds the times of the last pings, by their counts' low bytes.
	pingedAt [1 << 8]time.Time
	halting  bool
	records  map[uint64]record
	asking   *uint64
}

type unacked struct {
	message []byte
	// ping is the first written after it, or 0 while it waits to be written.
	ping int
}

func newLink(port io.ReadWriteCloser) *link {
	l := &link{
		port: port, session: 1 + rand.Uint32N(math.MaxUint32), records: map[uint64]record{},
		wake: make(chan struct{}, 1), changed: make(chan struct{}, 1), ended: make(chan struct{}),
	}
	l.began = time.Now()
	l.pingedAt[0] = l.began
	l.workers.Go(l.write)
	l.workers.Go(l.read)
	return l
}

func nudge(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// update changes what is to be written, and has it written at once.
func (l *link) update(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change()
	nudge(l.wake)
}

func (l *link) send(commands ...command) {
	l.update(func() {
		for _, c := range commands {
			l.unacked = append(l.unacked, unacked{message: pack(c.kind, l.sequence, c.body)})
			l.sequence++
		}
		l.view.settled = len(l.unacked) == 0
	})
}

// refresh asks for a new status. With halt, every ping until it comes halts the board, ahead of any command.
func (l *link) refresh(halt bool) {
	l.update(func() { l.view.fresh, l.freshFrom, l.halting = false, l.pings+1, halt })
}

// record takes what the board has told of a stroke. With ask, it is asked for until it comes.
func (l *link) record(id uint64, ask bool) (record, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	r, told := l.records[id]
	delete(l.records, id)
	if told {
		l.asking = nil
	} else if ask && l.asking == nil {
		l.asking = &id
		nudge(l.wake)
	}
	return r, told
}

// forget drops the records that nobody took.
func (l *link) forget() {
	l.mu.Lock()
	defer l.mu.Unlock()
	clear(l.records)
	l.asking = nil
}

func (l *link) look() view {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.view
}

// await returns the first view for which the condition holds. One caller waits at a time.
func (l *link) await(ctx context.Context, holds func(view) bool) (view, error) {
	for {
		v := l.look()
		if v.err != nil || holds(v) {
			return v, v.err
		}
		select {
		case <-l.changed:
		case <-ctx.Done():
			return v, ctx.Err()
		}
	}
}

// fail ends the session, which frees the port. The lock is held.
func (l *link) fail(err error) {
	if l.view.err == nil {
		l.view.err = err
		close(l.ended)
		nudge(l.changed)
	}
}

func (l *link) close(cause error) {
	l.update(func() { l.fail(cause) })
	l.workers.Wait()
}
