package e2e

import (
	"bytes"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge"
)

// question is some actions, a look, or the actions and then the look.
type question struct {
	actions []action.Action
	look    action.Observe
	// screen and note, when set, are what the phone must then show and hold.
	screen, note string
}

func (q question) batch() action.Batch {
	batch := action.Batch{Observe: action.ObserveNone}
	if q.look != "" {
		batch.Observe = q.look
	}
	for _, a := range q.actions {
		batch.Actions = append(batch.Actions, action.Step{Action: a})
	}
	return batch
}

// way puts a question, and fails unless all of it is done. It gives the stages only if they pass the ledger by.
type way func(question) (stagesMs map[string]float64)

// fullWays is how many of the ways take every drill.
const fullWays = 5

var ways = []struct {
	name string
	open func(*stopwatch) way
	// brief keeps a way to the drills that are quick enough to repeat.
	brief bool
}{
	{name: "REST", open: (*stopwatch).overREST},
	{name: "MCP", open: (*stopwatch).overMCP},
	{name: "CLI", open: func(s *stopwatch) way { return s.overCLI(binary) }},
	{name: "Go", open: (*stopwatch).overClient},
	{name: "MQTT", open: (*stopwatch).overMQTT},
	{name: "lean-CLI", open: (*stopwatch).overLeanCLI, brief: true},
}

func (s *stopwatch) encode(value any) []byte {
	text, err := json.Marshal(value)
	must(s.t, err)
	return text
}

func (s *stopwatch) wantWhole(q question, result action.BatchResult) {
	if result.Completed != len(q.actions) || q.look != "" && result.Observation == nil {
		s.t.Fatalf("%d of %d actions completed, and then %v", result.Completed, len(q.actions), result.Failure())
	}
}

func (s *stopwatch) overREST() way {
	return func(q question) map[string]float64 {
		if len(q.actions) > 0 {
			got := s.post(s.newKey(), string(s.encode(q.batch())))
			s.wantWhole(q, got.BatchResult)
			return nil
		}
		address := s.api["api"] + "/v1/phones/demo/observe"
		if q.look == action.ObserveScreenshot {
			address += "?screenshot=true&elements=false"
		}
		request, err := http.NewRequestWithContext(s.t.Context(), http.MethodGet, address, nil)
		must(s.t, err)
		response, err := s.phone.Send(request)
		must(s.t, err)
		defer response.Body.Close()
		if body, err := io.ReadAll(response.Body); err != nil || response.StatusCode != http.StatusOK {
			s.t.Fatalf("%v: %s", err, body)
		}
		return nil
	}
}

func (s *stopwatch) overClient() way {
	return func(q question) map[string]float64 {
		if len(q.actions) == 0 {
			_, err := s.phone.Observe(s.t.Context(), q.look == action.ObserveScreenshot)
			must(s.t, err)
			return nil
		}
		result, err := s.phone.Act(s.t.Context(), s.newKey(), q.batch())
		must(s.t, err)
		s.wantWhole(q, result)
		return nil
	}
}

// sender signs the requests of another HTTP client.
type sender func(*http.Request) (*http.Response, error)

func (send sender) RoundTrip(r *http.Request) (*http.Response, error) {
	return send(r.Clone(r.Context()))
}

func (s *stopwatch) overMCP() way {
	transport := &sdk.StreamableClientTransport{Endpoint: s.api["api"] + "/mcp", HTTPClient: &http.Client{Transport: sender(s.phone.Send)}}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "stopwatch"}, nil).Connect(s.t.Context(), transport, nil)
	must(s.t, err)
	s.t.Cleanup(func() { _ = session.Close() })
	onGrid := func(p action.Point) *action.Point {
		return &action.Point{X: p.X * action.GridSize / float64(s.fitted.Screen.Width), Y: p.Y * action.GridSize / float64(s.fitted.Screen.Height)}
	}
	return func(q question) map[string]float64 {
		tool, arguments, batch := "act", map[string]any{"deviceId": "demo"}, q.batch()
		for i, step := range batch.Actions {
			if p, ok := step.Target.Point(); ok {
				batch.Actions[i].Target = action.At(onGrid(p).X, onGrid(p).Y)
			} else if step.Type == action.Swipe {
				batch.Actions[i].From, batch.Actions[i].To = onGrid(*step.From), onGrid(*step.To)
			}
		}
		switch {
		case len(q.actions) > 0:
			arguments["actions"], arguments["observe"], arguments["idempotencyKey"] = batch.Actions, batch.Observe, s.newKey()
		case q.look == action.ObserveScreenshot:
			tool = "screenshot"
		default:
			tool = "ui_snapshot"
		}
		result, err := session.CallTool(s.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
		if must(s.t, err); result.IsError {
			s.t.Fatalf("%s", s.encode(result.Content))
		}
		return nil
	}
}

// overCLI times a whole process, from its start to its exit.
func (s *stopwatch) overCLI(path string) way {
	return func(q question) map[string]float64 {
		args := []string{"observe"}
		if len(q.actions) > 0 {
			args = []string{"act", "--fail", "--key", s.newKey()}
		} else if q.look == action.ObserveScreenshot {
			args = []string{"screenshot", filepath.Join(s.data, "screen.jpg")}
		}
		cmd := command(s.t.Context(), append(args, "--json", "--data", s.data)...)
		cmd.Path, cmd.Stdin = path, bytes.NewReader(s.encode(q.batch()))
		if said, err := cmd.CombinedOutput(); err != nil {
			s.t.Fatalf("%v: %s", err, said)
		}
		return nil
	}
}

// overLeanCLI uses the binary that is built without the rig's commands, and so loads no OpenCV.
func (s *stopwatch) overLeanCLI() way {
	path := filepath.Join(scratch, "robothand-lean")
	build := exec.CommandContext(s.t.Context(), "go", "build", "-o", path, "../cmd/robothand")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if said, err := build.CombinedOutput(); err != nil {
		s.t.Fatalf("%v: %s", err, said)
	}
	s.observe() // the ledger hears of the commands that passed it by
	return s.overCLI(path)
}

// overMQTT drives the rig as another service would: by the contract alone, with no ledger.
func (s *stopwatch) overMQTT() way {
	const startWithin = 10 * time.Second
	read := func(name string) []byte {
		text, err := os.ReadFile(filepath.Join(s.data, name))
		must(s.t, err)
		return text
	}
	var listens struct{ Broker string }
	must(s.t, json.Unmarshal(read("endpoints.json"), &listens))
	device := action.Device{Org: "org_local", ID: "demo"}
	login := bridge.Broker{URL: listens.Broker, Username: "robothand", Password: strings.TrimSpace(string(read("broker-password")))}
	end, err := bridge.ConnectLedger(login, device.Org, bridge.DefaultPatience, slog.New(slog.DiscardHandler))
	must(s.t, err)
	s.t.Cleanup(end.Close)
	var seq uint64
	return func(q question) map[string]float64 {
		ctx, stages, batch := s.t.Context(), map[string]float64{}, q.batch()
		for i, a := range q.actions {
			status, refusal := end.Status(ctx, device)
			if refusal != nil {
				s.t.Fatal(refusal)
			}
			seq = max(seq, status.LastSeq) + 1
			key := s.newKey()
			cmd := action.Command{ID: key, IdempotencyKey: key, Seq: seq, Action: a, Deadline: status.Clock, Next: batch.NextTap(i)}
			cmd.Deadline.Ms += startWithin.Milliseconds()
			outcome, _ := end.Dispatch(ctx, device, cmd, startWithin)
			if end.Acknowledge(device, outcome); outcome.Status != action.Committed {
				s.t.Fatalf("the %s was %q: %v", a.Type, outcome.Status, outcome.Error)
			}
			for stage, ms := range outcome.StagesMs {
				stages[stage] += ms
			}
		}
		if began, picture := time.Now(), q.look == action.ObserveScreenshot; q.look != "" {
			if _, refusal := end.Observe(ctx, device, action.ObserveRequest{Screenshot: picture, SkipElements: picture}); refusal != nil {
				s.t.Fatal(refusal)
			}
			stages["observe"] = inMs(time.Since(began))
		}
		return stages
	}
}
