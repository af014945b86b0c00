package grbl

import (
	"bufio"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware/serialport"
)

// Bytes that the board acts on at once, ahead of its line buffer.
const (
	queryByte = "?"
	resetByte = "\x18"
)

const (
	// answerTime is how long a board may be late before it counts as gone.
	answerTime = 1500 * time.Millisecond
	// bannerTime is how long a board may take to greet after a soft reset.
	bannerTime = 300 * time.Millisecond
	// maxLines bounds the answer to one command; grblHAL has hundreds of settings.
	maxLines = 1024
)

// heard is a reply with a time that is no earlier than its arrival.
type heard struct {
	reply
	at time.Time
}

// link carries lines to and from one open port, for one goroutine at a time.
type link struct {
	port    serialport.Port
	replies chan heard
	closing chan struct{}
}

func dial(board configs.Board) (*link, error) {
	port, err := serialport.Open(board)
	if err != nil {
		return nil, err
	}
	l := &link{port: port, replies: make(chan heard, maxLines), closing: make(chan struct{})}
	go l.read()
	return l, nil
}

// read sets no timeout on the port: closing it ends the read.
func (l *link) read() {
	defer close(l.replies)
	lines := bufio.NewReader(l.port)
	for overlong := false; ; {
		raw, err := lines.ReadSlice('\n')
		full := errors.Is(err, bufio.ErrBufferFull)
		if err != nil && !full {
			return
		}
		// An endless line comes in pieces, each of them garbled, whatever it looks like.
		line := strings.TrimSpace(string(raw))
		r := reply{text: line}
		if !full && !overlong {
			r = parseReply(line)
		}
		if overlong = full; line != "" {
			select {
			case l.replies <- heard{r, time.Now()}:
			case <-l.closing:
				return
			}
		}
	}
}

func (l *link) close() error {
	close(l.closing)
	return l.port.Close()
}

// send makes one write, and reports whether any of it left.
func (l *link) send(text string) (left bool, err error) {
	n, err := l.port.Write([]byte(text))
	if err != nil || n < len(text) {
		return n > 0, serialport.ErrUnplugged
	}
	return true, nil
}

// receive returns the next reply, whatever it is, or serialport.ErrSilent.
func (l *link) receive(ctx context.Context, until time.Time) (heard, error) {
	timer := time.NewTimer(time.Until(until))
	defer timer.Stop()
	var h heard
	var open bool
	select {
	case h, open = <-l.replies:
	case <-ctx.Done():
		return h, ctx.Err()
	case <-timer.C:
		if len(l.replies) == 0 {
			return h, serialport.ErrSilent
		}
		h, open = <-l.replies
	}
	if !open {
		return h, serialport.ErrUnplugged
	}
	return h, nil
}

// next is receive on a link that should be sound.
func (l *link) next(ctx context.Context, until time.Time) (heard, error) {
	h, err := l.receive(ctx, until)
	if err != nil {
		return h, err
	}
	return h, h.fault()
}

// command sends a line and returns the text that came before its ok.
func (l *link) command(ctx context.Context, line string) ([]string, error) {
	if _, err := l.send(line + "\n"); err != nil {
		return nil, err
	}
	return l.awaitOK(ctx, time.Now().Add(answerTime))
}

func (l *link) awaitOK(ctx context.Context, until time.Time) (text []string, err error) {
	for range maxLines {
		h, err := l.next(ctx, until)
		if err != nil || h.kind == replyOK {
			return text, err
		}
		if h.kind == replyText {
			text = append(text, h.text)
		}
	}
	return nil, serialport.ErrDamaged
}

// query asks for a status report while no line is waiting for its ok.
func (l *link) query(ctx context.Context, wait time.Duration) (status, error) {
	if _, err := l.send(queryByte); err != nil {
		return status{}, err
	}
	return l.awaitStatus(ctx, time.Now().Add(wait))
}

func (l *link) awaitStatus(ctx context.Context, until time.Time) (status, error) {
	for range maxLines {
		h, err := l.next(ctx, until)
		if err != nil || h.kind == replyStatus {
			return h.status, err
		}
		if h.kind == replyOK {
			break
		}
	}
	return status{}, serialport.ErrDamaged
}

// reset restarts the firmware, which cuts the stylus output and empties its
// buffers. It discards replies up to the banner, and returns that.
func (l *link) reset(ctx context.Context) (banner string, err error) {
	// The reset must not queue behind the rest of a stroke. A port that can't
	// be flushed fails the write as well.
	_ = l.port.ResetOutputBuffer()
	if _, err := l.send(resetByte); err != nil {
		return "", err
	}
	for until := time.Now().Add(bannerTime); time.Now().Before(until); {
		h, err := l.receive(ctx, until)
		if err != nil || h.kind == replyBanner {
			return h.text, err
		}
	}
	return "", serialport.ErrSilent
}

// discard drops replies until the board falls quiet.
func (l *link) discard(ctx context.Context, until time.Time) {
	for err := error(nil); err == nil && time.Now().Before(until); {
		_, err = l.receive(ctx, time.Now().Add(bannerTime))
	}
}

// halt resets until a banner shows that the byte got through, or three times.
// It is false when the port has gone.
func (l *link) halt() bool {
	for range 3 {
		_, err := l.reset(context.Background())
		if err == nil {
			// A startup line may press again. A locked board runs none, and rejects this.
			_, _ = l.command(context.Background(), releaseLine)
		}
		if !errors.Is(err, serialport.ErrSilent) {
			return err == nil
		}
	}
	return true
}
