package bridge

import "context"

// Each kind of work has its own lane, so that a running stroke or a restless
// screen never delays a question about the clock.
const (
	workersPerLane = 4
	laneDepth      = 64
)

// lane starts jobs in order, a few at a time. An idle one has no goroutine.
type lane struct {
	ctx  context.Context
	jobs chan func()
	// working holds a token for each job that runs.
	working chan struct{}
}

func newLane(ctx context.Context) lane {
	return lane{ctx, make(chan func(), laneDepth), make(chan struct{}, workersPerLane)}
}

// offer drops the job when the lane is full.
func (l lane) offer(job func()) bool {
	if !offer(l.jobs, job) {
		return false
	}
	go func() {
		select {
		case l.working <- struct{}{}:
			defer func() { <-l.working }()
			if first := <-l.jobs; l.ctx.Err() == nil {
				first()
			}
		case <-l.ctx.Done():
		}
	}()
	return true
}

// wait returns, once the lane's context has ended, when no job runs or can start.
func (l lane) wait() {
	for range workersPerLane {
		l.working <- struct{}{}
	}
	for range workersPerLane {
		<-l.working
	}
}
