// Package metrics counts and times what passes between a ledger and its rigs,
// for Prometheus. Each organisation has its own series, and none of them holds
// a key, a position or a text. Serving them is left to the API.
package metrics

import (
	"context"
	"runtime/pprof"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/ledger"
)

// The stages that the ledger times. Link is the part of a dispatch that the rig does not account for.
const (
	stageStore   = "store"
	stageLink    = "link"
	stageObserve = "observe"
)

// matProfile exists in a build with -tags matprofile.
const matProfile = "gocv.io/x/gocv.Mat"

// Link is a ledger's way to its rigs.
type Link interface {
	ledger.Rigs
	Connected() bool
	Reconnects() uint64
}

// Metrics is a Link that keeps count.
type Metrics struct {
	Link
	process *prometheus.Registry
	orgs    sync.Map
}

// org is one organisation's series.
type org struct {
	*prometheus.Registry
	outcomes          *prometheus.CounterVec
	durations, stages *prometheus.HistogramVec
}

// New watches a link. The ledger must use the result in its place.
func New(link Link) *Metrics {
	m := &Metrics{Link: link, process: prometheus.NewRegistry()}
	m.process.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(m.process)
	add.NewCounterFunc(prometheus.CounterOpts{Name: "robothand_ledger_reconnects_total", Help: "Times that the ledger has connected to its broker again."},
		func() float64 { return float64(link.Reconnects()) })
	if mats := pprof.Lookup(matProfile); mats != nil {
		add.NewGaugeFunc(prometheus.GaugeOpts{Name: "robothand_mats", Help: "OpenCV matrices that have not been freed."},
			func() float64 { return float64(mats.Count()) })
	}
	return m
}

func (m *Metrics) org(name string) *org {
	if known, ok := m.orgs.Load(name); ok {
		return known.(*org)
	}
	o := &org{Registry: prometheus.NewRegistry()}
	add, buckets := promauto.With(o), prometheus.ExponentialBuckets(0.0005, 2, 18)
	o.outcomes = add.NewCounterVec(prometheus.CounterOpts{Name: "robothand_actions_total", Help: "Actions sent to a rig, by their first outcome and its error code."},
		[]string{"phone", "action", "outcome", "code"})
	o.durations = add.NewHistogramVec(prometheus.HistogramOpts{Name: "robothand_action_seconds", Help: "Time from sending an action to hearing its outcome.", Buckets: buckets},
		[]string{"action"})
	o.stages = add.NewHistogramVec(prometheus.HistogramOpts{Name: "robothand_stage_seconds", Help: "Time in each stage of an action, and in observations.", Buckets: buckets},
		[]string{"stage"})
	known, _ := m.orgs.LoadOrStore(name, o)
	return known.(*org)
}

// rigStages are the only ones taken from a rig, which could otherwise make series without end.
var rigStages = []string{action.StageQueue, action.StageLook, action.StageTravel, action.StageTouch, action.StageEvidence, action.StageJournal}

// Dispatch counts the outcome, and times its stages.
func (m *Metrics) Dispatch(ctx context.Context, device action.Device, cmd action.Command, window time.Duration) (action.Outcome, bool) {
	began := time.Now()
	outcome, answered := m.Link.Dispatch(ctx, device, cmd, window)
	o, seconds := m.org(device.Org), time.Since(began).Seconds()

	status, code := action.Unknown, action.OutcomeUnknown
	switch {
	case answered && outcome.Status == action.Committed:
		status, code = action.Committed, ""
	case answered && outcome.Status == action.Failed && outcome.Error != nil:
		status, code = action.Failed, known(outcome.Error.Code)
	}
	o.outcomes.WithLabelValues(device.ID, string(cmd.Action.Type), string(status), string(code)).Inc()
	if !answered || cmd.Action.Sensitive {
		return outcome, answered
	}
	o.durations.WithLabelValues(string(cmd.Action.Type)).Observe(seconds)
	if len(outcome.StagesMs) > 0 {
		for _, stage := range rigStages {
			if ms := outcome.StagesMs[stage]; ms > 0 {
				o.stages.WithLabelValues(stage).Observe(ms / 1000)
				seconds -= ms / 1000
			}
		}
		o.stages.WithLabelValues(stageLink).Observe(max(seconds, 0))
	}
	return outcome, answered
}

func known(code action.Code) action.Code {
	if code.Kind().Code != code {
		return action.ProviderError
	}
	return code
}

// Observe times the look.
func (m *Metrics) Observe(ctx context.Context, device action.Device, request action.ObserveRequest) (action.Observation, *action.Error) {
	began := time.Now()
	seen, err := m.Link.Observe(ctx, device, request)
	if err == nil {
		m.org(device.Org).stages.WithLabelValues(stageObserve).Observe(time.Since(began).Seconds())
	}
	return seen, err
}

// Stored is for ledger.Options.
func (m *Metrics) Stored(device action.Device, took time.Duration) {
	m.org(device.Org).stages.WithLabelValues(stageStore).Observe(took.Seconds())
}

// Of gives the series of the process, of an organisation, and of its phones as they now are.
func (m *Metrics) Of(org string, phones []action.Phone) prometheus.Gatherer {
	return prometheus.Gatherers{m.process, m.org(org), describeRigs(org, phones, m.Rigs())}
}
