package grbl

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/firmware/serialport"
)

const (
	idlePoll = 150 * time.Millisecond
	// doubtTime is the silence after which Check stops vouching for the board.
	// An Uno is silent for about a second while it restarts.
	doubtTime = 350 * time.Millisecond
)

// watchIdle keeps Check true between calls, until the link closes.
func (b *Board) watchIdle(l *link) {
	ticker := time.NewTicker(idlePoll)
	defer ticker.Stop()
	for {
		select {
		case <-l.closing:
			return
		case <-ticker.C:
		}
		if b.turn.TryLock() {
			if b.link == l {
				_ = b.inspect() // Check has the result
			}
			b.turn.Unlock()
		}
	}
}

// inspect verifies that the board still rests where it was left.
func (b *Board) inspect() error {
	s, err := b.link.query(context.Background(), doubtTime)
	if errors.Is(err, serialport.ErrSilent) {
		b.setFault(fmt.Errorf("%w: %w", firmware.ErrNotReady, err))
		s, err = b.link.awaitStatus(context.Background(), time.Now().Add(answerTime))
	}
	if err != nil {
		return b.drop(atRest{err})
	}
	return b.acceptRest(s, b.pose, b.Position())
}

// confirm is the quickest proof that the board answers: an empty line earns an
// ok in a tenth of the time of a status report.
func (b *Board) confirm() error {
	if b.Check() != nil {
		return b.inspect()
	}
	if _, err := b.link.command(context.Background(), ""); err != nil {
		return b.drop(atRest{err})
	}
	return nil
}
