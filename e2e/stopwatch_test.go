package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/prometheus/common/expfmt"
	promodel "github.com/prometheus/common/model"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/measure"
	"github.com/robothand/robothand/sim"
	"github.com/robothand/robothand/sim/phone"
	"github.com/robothand/robothand/space"
)

// What the reference bench's phone and camera take, whatever drives them.
const (
	screenChange = 250 * time.Millisecond
	cameraDelay  = 60 * time.Millisecond
)

// lap is one timed request.
type lap struct {
	ms, floorMs float64
	stagesMs    map[string]float64
	// from is where the head stood, and touches what the phone then felt.
	from    space.ArmMM
	touches []sim.Touch
	looks   bool
}

// cell names the laps of one drill, through one way in, on one board.
type cell struct{ board, way, drill string }

// stopwatch is a lab in which requests are timed.
type stopwatch struct {
	*lab
	board  string
	seed   uint64
	laps   map[cell][]lap
	fitted *model.Model
	floor  measure.Floor
	// bedToArm is added to the head's true place to give it in the machine's coordinates.
	bedToArm space.ArmMM
	way      way
	random   *rand.Rand
}

// BenchmarkStopwatch is `make bench`. Its parts are named board/way/drill, and an iteration is a round.
func BenchmarkStopwatch(b *testing.B) {
	seed, laps := 1+rand.Uint64N(1e6), map[cell][]lap{}
	if given := os.Getenv("ROBOTHAND_SEED"); given != "" {
		var err error
		seed, err = strconv.ParseUint(given, 10, 64)
		must(b, err)
	}
	fmt.Println("seed", seed)
	boards := []string{"native", "grbl"}
	if os.Getenv("ROBOTHAND_GRBL_IMAGE") != "" {
		boards = append(boards, "stock")
	}
	for _, board := range boards {
		b.Run(board, func(b *testing.B) {
			s := newStopwatch(b, board, seed, laps)
			for turn, w := range ways {
				s.part(w.name, func() {
					s.way = w.open(s)
					for i, t := range drills {
						if !w.brief || t.count > 1 {
							s.part(t.name, func() { s.rounds(w.name, i, turn) })
						}
					}
				})
			}
			if board != "native" {
				s.part(peerName, s.timePeer)
			}
		})
	}
	fmt.Print(tables(seed, boards, laps))
}

func newStopwatch(b *testing.B, board string, seed uint64, laps map[cell][]lap) *stopwatch {
	flags := []string{"--board", board}
	if board == "stock" {
		flags = stockGRBL(b)
	}
	s := &stopwatch{lab: newLab(b, append(flags, "--seed", fmt.Sprint(seed))...), board: board, seed: seed, laps: laps}
	s.demo()
	var err error
	s.fitted, err = model.Load(s.rigFile("calibration.json"))
	must(b, err)
	// With no tuning, the floor has the reference stylus's true times, not the calibration's cautious ones.
	s.floor = measure.NewFloor(configs.Default(), kinematics.Tuning{}, s.fitted)
	s.showBlank()
	middle := s.fitted.Centre()
	s.commit(tapAt(middle.X, middle.Y))
	arm, bed := s.fitted.ScreenToArm(middle), s.state().Tip
	s.bedToArm = space.ArmMM{X: arm.X - bed.X, Y: arm.Y - bed.Y}
	return s
}

// part runs a sub-benchmark, to which the lab reports meanwhile.
func (s *stopwatch) part(name string, run func()) {
	whole := s.t.(*testing.B)
	whole.Run(name, func(b *testing.B) {
		s.t = b
		run()
	})
	s.t = whole
}

// rounds gives each way and board the same inputs.
func (s *stopwatch) rounds(way string, index, turn int) {
	t, b := drills[index], s.t.(*testing.B)
	at := cell{s.board, way, t.name}
	s.random = rand.New(rand.NewPCG(s.seed, uint64(index)))
	if s.board != "native" {
		turn++ // a way that sits a drill out on one board takes it on the other
	}
	for round := 0; b.Loop(); round++ {
		if t.every > 0 && (int(s.seed%10)+turn+round)%t.every != 0 {
			continue
		}
		for range max(t.count, 1) {
			s.laps[at] = append(s.laps[at], s.time(t, t.draw(s)))
		}
	}
	s.report(at)
}

func (s *stopwatch) report(at cell) {
	b := s.t.(*testing.B)
	if len(s.laps[at]) == 0 {
		b.SkipNow()
	}
	m := meanLap(s.laps[at])
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(m.ms, "ms")
	b.ReportMetric(m.floorMs, "ms-floor")
	for stage, ms := range m.stagesMs {
		b.ReportMetric(ms, stage)
	}
}

// time sends one request, and checks it against the phone.
func (s *stopwatch) time(t drill, q question) lap {
	before, stages, tip := s.felt(), s.stageTotals(), s.state().Tip
	l := lap{from: space.ArmMM{X: tip.X + s.bedToArm.X, Y: tip.Y + s.bedToArm.Y}, looks: q.look != ""}
	began := time.Now()
	l.stagesMs = s.way(q)
	l.ms = inMs(time.Since(began))
	if l.stagesMs == nil {
		l.stagesMs = s.stageTotals()
		for stage, ms := range stages {
			l.stagesMs[stage] -= ms
		}
	}
	l.touches = s.felt().Since(before).Touches
	s.check(q, l.touches)
	l.floorMs = inMs(s.floorOf(t, q, l))
	return l
}

func (s *stopwatch) check(q question, touches []sim.Touch) {
	if q.screen != "" {
		s.wantScreen(q.screen)
	}
	if q.note != "" {
		s.wantField("note", q.note)
	}
	for i, a := range q.actions {
		if aim := a.Points(); len(aim) > 0 && (i >= len(touches) || phone.DistanceMM(touches[i].Start(), space.ScreenPx(aim[0])) > toleranceMM) {
			s.t.Fatalf("a %s at %v was felt as %+v", a.Type, aim[0], touches)
		}
	}
}

// floorOf is the least time for the touches that the phone felt. It allows nothing for software.
func (s *stopwatch) floorOf(t drill, q question, l lap) (floor time.Duration) {
	at := l.from
	for i, touch := range l.touches {
		var contact time.Duration
		if !touch.Brief() {
			contact = time.Duration(touch.DurationMs * float64(time.Millisecond))
			if asked := q.actions[0].Duration(); asked > 0 {
				contact = asked
			}
		}
		travel := s.floor.Travel(at, touch.Start())
		if i > 0 && i <= t.changes {
			travel = max(travel, screenChange)
		}
		if i > 0 && q.actions[0].Type == action.DoubleTap {
			floor += s.floor.Again(touch.Start())
		} else {
			floor += travel + s.floor.Press(touch.Start(), contact)
		}
		at = s.fitted.ScreenToArm(touch.End())
	}
	switch mustSee := q.look != "" || t.sees; {
	case len(l.touches) == 0:
		floor += cameraDelay
	case mustSee:
		floor += screenChange + cameraDelay
	}
	return floor
}

// stageTotals reads how long the ledger has seen spent in each stage so far.
func (s *stopwatch) stageTotals() map[string]float64 {
	request, err := http.NewRequestWithContext(s.t.Context(), http.MethodGet, s.api["api"]+"/metrics", nil)
	must(s.t, err)
	response, err := s.phone.Send(request)
	must(s.t, err)
	defer response.Body.Close()
	parser := expfmt.NewTextParser(promodel.UTF8Validation)
	families, err := parser.TextToMetricFamilies(response.Body)
	must(s.t, err)
	totals := map[string]float64{}
	for _, series := range families["robothand_stage_seconds"].GetMetric() {
		totals[series.GetLabel()[0].GetValue()] = 1000 * series.GetHistogram().GetSampleSum()
	}
	return totals
}

// timePeer has the baseline make the touches that robothand made, from the same places, once the rig has let go of the board.
func (s *stopwatch) timePeer() {
	must(s.t, s.server.end(syscall.SIGTERM))
	s.showBlank()
	driver := openPeer(s.t, s.parts.Serial)
	for _, t := range drills {
		if ours := reference(s.laps, s.board, t.name); t.peer && len(ours) > 0 {
			s.part(t.name, func() {
				at := cell{s.board, peerName, t.name}
				// The laps of all the rounds are made in the first.
				for s.t.(*testing.B).Loop() {
					for _, l := range ours[len(s.laps[at]):] {
						s.laps[at] = append(s.laps[at], s.replay(driver, l))
					}
				}
				s.report(at)
			})
		}
	}
}

func (s *stopwatch) replay(driver peer, ours lap) lap {
	driver.t = s.t
	driver.goTo(ours.from)
	before, began := s.felt(), time.Now()
	for _, touch := range ours.touches {
		driver.tap(s.fitted.ScreenToArm(touch.Start()))
	}
	if ours.looks {
		driver.look(ours.from)
	}
	took := time.Since(began)
	near := func(a, b sim.Touch) bool { return phone.DistanceMM(a.Start(), b.Start()) <= toleranceMM }
	if felt := s.felt().Since(before).Touches; !slices.EqualFunc(felt, ours.touches, near) {
		s.t.Fatalf("the baseline's taps were felt as %+v, not as %+v", felt, ours.touches)
	}
	return lap{ms: inMs(took), floorMs: ours.floorMs}
}

func inMs(d time.Duration) float64 { return d.Seconds() * 1000 }
