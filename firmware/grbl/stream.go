package grbl

import (
	"context"
	"slices"
	"strings"
	"time"
)

// bufferBytes is what stock GRBL holds before it drops bytes in silence.
const bufferBytes = 127

// step is one line, which earns one ok.
type step struct {
	line string
	// takes is how long the board should spend between the last ok and this one,
	// and slack how much longer it may wait for room among its planned moves.
	takes, slack time.Duration
	// proven is a time that the board certainly spends on it.
	proven time.Duration
	// due, when set, is the time into the script at which the board needs the line.
	due time.Duration
	// presses marks a line that sends the stylus down, and releases the first that lifts it.
	presses, releases bool
	// sampled marks a dwell at whose end the sensor has to be read.
	sampled bool
}

func text(steps []step) string {
	var lines strings.Builder
	for _, s := range steps {
		lines.WriteString(s.line + "\n")
	}
	return lines.String()
}

// stream hands lines out no faster than the board's buffer frees.
type stream struct {
	steps       []step
	sent, acked int
}

// next is the text that fits now. A press waits until its release fits with it,
// so that the stylus lifts even if the host dies; only a swipe of many lines
// can't have that.
func (s *stream) next() string {
	from := s.sent
	for s.sent < len(s.steps) {
		through := s.sent
		if s.steps[s.sent].presses && s.sent > s.acked {
			through += slices.IndexFunc(s.steps[s.sent:], func(later step) bool { return later.releases })
		}
		if len(text(s.steps[s.acked:through+1])) > bufferBytes {
			break
		}
		s.sent++
	}
	return text(s.steps[from:s.sent])
}

// write returns when the last line has left.
func (s *stream) write(ctx context.Context, l *link, until time.Time) error {
	for {
		if lines := s.next(); lines != "" {
			if _, err := l.send(lines); err != nil {
				return err
			}
		}
		if s.sent == len(s.steps) {
			return nil
		}
		if err := s.awaitOK(ctx, l, until); err != nil {
			return err
		}
		// However late the host was, the board gets its time for what is new.
		until = latest(until, time.Now().Add(answerTime))
	}
}

// finish waits for the oks that are still owed.
func (s *stream) finish(ctx context.Context, l *link, until time.Time) (err error) {
	for err == nil && s.acked < s.sent {
		err = s.awaitOK(ctx, l, until)
	}
	return err
}

func (s *stream) awaitOK(ctx context.Context, l *link, until time.Time) error {
	_, err := l.awaitOK(ctx, until)
	s.acked++
	return err
}

func latest(a, b time.Time) time.Time { return slices.MaxFunc([]time.Time{a, b}, time.Time.Compare) }
