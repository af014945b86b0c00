package sim_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/robothand/robothand/sim"
)

func TestMain(m *testing.M) {
	// After refusing a large body, net/http sleeps for longer than goleak waits.
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("net/http.(*conn).closeWriteAndWait"))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, o sim.Options) sim.Client {
	t.Helper()
	bench, err := sim.Start(o)
	check(t, err)
	t.Cleanup(func() { check(t, bench.Close()) })
	return bench.Client()
}

func state(t *testing.T, c sim.Client) sim.State {
	t.Helper()
	s, err := c.State(t.Context())
	check(t, err)
	return s
}

// ask uses the control API as an outside program would.
func ask(t *testing.T, c sim.Client, route, body string) (status int, reply string) {
	t.Helper()
	method, path, _ := strings.Cut(route, " ")
	req, err := http.NewRequestWithContext(t.Context(), method, c.URL+path, strings.NewReader(body))
	check(t, err)
	req.Close = true
	resp, err := http.DefaultClient.Do(req)
	check(t, err)
	defer resp.Body.Close()
	read, err := io.ReadAll(resp.Body)
	check(t, err)
	return resp.StatusCode, string(read)
}

func TestTapOverTheSerialPortIsFeltOnlyWhenGrounded(t *testing.T) {
	t.Parallel()
	c := start(t, sim.Options{Seed: 3, Machine: "corexy"})
	parts, err := c.Endpoints(t.Context())
	check(t, err)
	if parts.Sim != c.URL || parts.Machine != "corexy" || !parts.Sensor {
		t.Errorf("parts: %+v", parts)
	}
	port, err := os.OpenFile(parts.Serial, os.O_RDWR|syscall.O_NOCTTY, 0)
	check(t, err)
	defer port.Close()
	check(t, port.SetReadDeadline(time.Now().Add(time.Minute)))
	lines := bufio.NewScanner(port)
	say := func(text, until string, times int) {
		_, err := fmt.Fprint(port, text)
		check(t, err)
		for times > 0 && lines.Scan() {
			times -= strings.Count(lines.Text(), until)
		}
		check(t, lines.Err())
	}
	const tap = "M3 S1000\nG4 P0.05\nM5\nG4 P0.05\n"
	say("", "to unlock", 1)
	say("$H\nG0 X-110 Y-70\n"+tap, "ok", 6)
	check(t, c.Fault(t.Context(), sim.Fault{Kind: "lose_ground"}))
	say(tap, "ok", 4)
	check(t, c.Mend(t.Context()))
	check(t, c.Fault(t.Context(), sim.Fault{Kind: "bump_phone", DxMM: 10}))
	say(tap, "ok", 4)

	record, err := c.Record(t.Context())
	check(t, err)
	if len(record.Touches) != 2 || record.Stylus.Presses != 3 || record.Stylus.Down {
		t.Fatalf("record: %+v", record)
	}
	if dy := record.Touches[1].Y - record.Touches[0].Y; max(dy, -dy) < 152 || max(dy, -dy) > 165 {
		t.Errorf("a bump of 10 mm moved the touch by %.1f px", dy)
	}
	var outside []map[string]any
	_, reply := ask(t, c, "GET /touches", "")
	check(t, json.Unmarshal([]byte(reply), &outside))
	for _, field := range []string{"x", "y", "endX", "endY", "durationMs"} {
		if n, _ := outside[0][field].(float64); n < 45 {
			t.Errorf("%s is %v", field, outside[0][field])
		}
	}
}

func TestFreshBenchAnswersInTheContractsShapes(t *testing.T) {
	t.Parallel()
	c := start(t, sim.Options{NoSensor: true})
	for route, want := range map[string]string{
		"GET /touches": "[]",
		"GET /state":   `{"screen":"launcher","fields":{},"stylusDown":false,`,
		"GET /":        `.mjpg","machine":"cartesian","stylus":"solenoid","board":"grbl","switches":true,"sensor":false}`,
	} {
		if status, reply := ask(t, c, route, ""); status != http.StatusOK || !strings.Contains(reply, want) {
			t.Errorf("%s: %d %s", route, status, reply)
		}
	}
}

func TestControlChangesWhatTheCameraSees(t *testing.T) {
	t.Parallel()
	c := start(t, sim.Options{Seed: 1})
	expect := func(screen string, bright bool) {
		t.Helper()
		_, reply := ask(t, c, "GET /camera.jpg", "")
		frame, err := jpeg.Decode(strings.NewReader(reply))
		check(t, err)
		luma, sum := frame.(*image.YCbCr), 0
		for x := 460; x < 1460; x++ {
			sum += int(luma.YCbCrAt(x, 540).Y)
		}
		if got := state(t, c).Screen; got != screen || (sum/1000 > 110) != bright {
			t.Errorf("want %s, got %s at level %d", screen, got, sum/1000)
		}
	}
	check(t, c.Open(t.Context(), sim.Open{App: "settings"}))
	expect("settings", true)

	var black bytes.Buffer
	check(t, jpeg.Encode(&black, image.NewGray(image.Rect(0, 0, 100, 10)), nil))
	check(t, c.ShowPicture(t.Context(), black.Bytes()))
	expect("picture", false)
	check(t, c.ShowApps(t.Context()))
	expect("settings", true)

	check(t, c.Fault(t.Context(), sim.Fault{Kind: "screen_off"}))
	expect("off", false)
	check(t, c.Fault(t.Context(), sim.Fault{Kind: "freeze_camera"}))
	check(t, c.Open(t.Context(), sim.Open{App: "shop"}))
	expect("shop", false)
	check(t, c.Fault(t.Context(), sim.Fault{Kind: "unplug_camera"}))
	if status, _ := ask(t, c, "GET /camera.mjpg", ""); status != http.StatusServiceUnavailable {
		t.Errorf("unplugged: status %d", status)
	}
	check(t, c.Mend(t.Context()))
	expect("shop", true)
}

func TestBadRequestsSayWhatToDoAndChangeNothing(t *testing.T) {
	t.Parallel()
	c := start(t, sim.Options{})
	for _, bad := range []struct{ route, body, want string }{
		{"POST /open", `{"app":"camera"}`, "open launcher, settings, shop"},
		{"POST /open", `{}`, "either an app or a url"},
		{"POST /open", `{"app":`, "send JSON like"},
		{"POST /open", `{"name":"shop"}`, "unknown field"},
		{"POST /open", `{"url":"about:blank"}`, "not a loopback URL"},
		{"POST /faults", `{"kind":"flood"}`, "use unplug_serial,"},
		{"POST /faults", `{"kind":"screen_off","dxMm":1}`, "takes no dxMm"},
		{"POST /faults", `{"kind":"bump_camera","dyMm":1e9}`, "too large"},
		{"PUT /screen", ``, "give a PNG or JPEG"},
		{"PUT /screen", strings.Repeat("x", 32<<20+1), "at most 32 MiB"},
	} {
		if status, reply := ask(t, c, bad.route, bad.body); status != http.StatusBadRequest || !strings.Contains(reply, bad.want) {
			t.Errorf("%s %.40s: %d %s", bad.route, bad.body, status, reply)
		}
	}
	if got := state(t, c).Screen; got != "launcher" {
		t.Errorf("the screen is %s", got)
	}
}

func TestBadOptionsStartNothing(t *testing.T) {
	for want, o := range map[string]sim.Options{"127.0.0.1:0": {Listen: "no port"}, "cartesian": {Machine: "crane"}} {
		if _, err := sim.Start(o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v", o, err)
		}
	}
}
