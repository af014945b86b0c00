package torture

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/sim/invariants"
)

const clientsPerBench = 3

// request is one batch under one key, however often it is sent.
type request struct {
	key   string
	batch action.Batch
	// looked is when its frame was asked for, if it names one.
	looked time.Time
	// results are the first answer's, and ran is when each of those actions was under way.
	results []action.Result
	ran     []span
}

// clients keep a phone busy for one round, and note all that they are told.
type clients struct {
	run     *run
	working sync.WaitGroup

	mu       sync.Mutex
	stopping bool
	requests []*request
	attempts []invariants.Attempt
	actions  int
	// unavailable holds the times of refusals for any cause but another client's batch.
	unavailable []time.Time
}

func (c *clients) locked(use func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	use()
}

func (c *clients) start(ctx context.Context) {
	for range clientsPerBench {
		c.working.Go(func() {
			for ctx.Err() == nil && !c.stopped() {
				c.next(ctx)
			}
		})
	}
}

func (c *clients) stopped() (stopping bool) {
	c.locked(func() { stopping = c.stopping })
	return stopping
}

func (c *clients) done() (actions int) {
	c.locked(func() { actions = c.actions })
	return actions
}

// finish waits for every answer, and then sends the first request that committed once more.
func (c *clients) finish(ctx context.Context) {
	c.locked(func() { c.stopping = true })
	c.working.Wait()
	if i := slices.IndexFunc(c.requests, func(q *request) bool { return len(q.results) > 0 && q.results[0].OK }); i >= 0 {
		c.insist(ctx, c.requests[i], patience)
	}
}

// next sends a new request in one of the ways in which careless callers do.
func (c *clients) next(ctx context.Context) {
	var (
		q, old       *request
		habit, hurry int
	)
	c.locked(func() {
		w := &c.run.workload
		q = &request{key: fmt.Sprintf("r%d-%d", c.run.rounds, len(c.requests)), batch: w.batch()}
		c.requests = append(c.requests, q)
		habit, hurry, old = w.random.IntN(100), w.between(5, 300), c.requests[w.random.IntN(len(c.requests))]
		if old.results == nil {
			old = q
		}
	})
	switch {
	case habit < 10: // twice at once
		c.working.Go(func() { c.insist(ctx, q, patience) })
	case habit < 20: // hangs up, and tries again
		c.insist(ctx, q, time.Duration(hurry)*time.Millisecond)
	case habit < 30: // repeats a request that has been answered
		defer c.insist(ctx, old, patience)
	case habit < 32: // names a frame
		looked := time.Now()
		if seen, err := c.run.phone.Load().Observe(ctx, false); err == nil {
			c.locked(func() {
				q.looked, q.batch.ObservedFrame, q.batch.RefuseIfOthersActed = looked, seen.FrameID, new(false)
			})
		}
	}
	c.insist(ctx, q, patience)
}

// refusalOf is nil unless the error proves that the request did nothing.
func refusalOf(err error) *action.Error {
	if refusal, ok := errors.AsType[*action.Error](err); ok && refusal.Code != action.InternalError {
		return refusal
	}
	return nil
}

// insist sends a request until it has an answer, or its frame is refused. It waits longer each time.
func (c *clients) insist(ctx context.Context, q *request, wait time.Duration) {
	const pause = 80 * time.Millisecond
	for ; ctx.Err() == nil; wait = min(2*wait, patience) {
		asking, hangUp := context.WithTimeout(ctx, wait)
		sent := time.Now()
		result, err := c.run.phone.Load().Act(asking, q.key, q.batch)
		hangUp()
		c.note(q, span{sent, time.Now()}, result, err)
		if err == nil || refusalOf(err) != nil && q.batch.ObservedFrame != "" && !refusalOf(err).Retryable {
			return
		}
		time.Sleep(pause)
	}
}

func (c *clients) note(q *request, asked span, result action.BatchResult, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if refusal := refusalOf(err); refusal != nil {
		// It left no receipt, so the checker takes any touch that it made for a stray one.
		if refusal.Code != action.DeviceBusy {
			c.unavailable = append(c.unavailable, asked.to)
		}
		return
	}
	for i, step := range q.batch.Actions {
		attempt := invariants.Attempt{Key: action.StepKey(q.key, i), Batch: q.key, Action: step.Action, Sent: asked.from, Answered: asked.to}
		switch {
		case err != nil:
		case i < len(result.Results) && result.Results[i].Receipt != "":
			attempt.Told = heard(result.Results[i].Error, result.Results[i].Resolution)
		default:
			attempt.Told.Outcome = invariants.Refused
		}
		c.attempts = append(c.attempts, attempt)
	}
	if err != nil {
		return
	}
	c.run.log.Printf("answer to %s: %d of %d done, replayed %v, %v", q.key, result.Completed, len(q.batch.Actions), result.Deduplicated, result.Failure())
	if q.results == nil {
		q.results, c.actions = result.Results, c.actions+len(result.Results)
		c.run.events.with(func(o *observed) { q.time(o, asked) })
	}
}

// time reckons each action from its dispatch, since its answer may have waited for the rest of a batch.
func (q *request) time(o *observed, asked span) {
	ran := asked
	for i, result := range q.results {
		if sent, ok := o.dispatched[result.Receipt]; ok {
			ran.from = sent
		}
		// A refused or interrupted action has no length on record.
		if ran.to = asked.to; result.Ms > 0 {
			ran.to = ran.from.Add(time.Duration(result.Ms) * time.Millisecond)
		}
		if result.OK {
			o.commits = append(o.commits, ran)
		}
		if i == 0 && !q.looked.IsZero() {
			ran.from = q.looked
		}
		q.ran, ran.from = append(q.ran, ran), ran.to
	}
}

// heard dates a resolution by the campaign's clock, since the ledger's may have jumped.
func heard(failure *action.Error, resolution *action.Resolution) invariants.Receipt {
	receipt := invariants.Told(failure, resolution)
	if resolution != nil {
		receipt.ResolvedAt = time.Now()
	}
	return receipt
}
