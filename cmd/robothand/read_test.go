//go:build cgo

package main

import (
	"bytes"
	"encoding/json"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/sim/canvas"
	"github.com/robothand/robothand/space"
)

func TestReadPrintsAnObservationAndDrawsIt(t *testing.T) {
	screen := canvas.New(540, 1200, color.White)
	screen.Text("Welcome back", space.XY{X: 40, Y: 300}, canvas.Style{SizePx: 26, Ink: color.Black})
	var file, stdout, stderr bytes.Buffer
	in, out := filepath.Join(t.TempDir(), "in.png"), filepath.Join(t.TempDir(), "out.png")
	if err := png.Encode(&file, screen); err != nil || os.WriteFile(in, file.Bytes(), 0o600) != nil {
		t.Fatal("writing the picture: ", err)
	}
	if code := execute(t.Context(), []string{"read", in, "--json", "--draw", out}, &stdout, &stderr); code != 0 {
		t.Fatal(stderr.String())
	}
	var seen action.Observation
	if err := json.Unmarshal(stdout.Bytes(), &seen); err != nil || seen.Screen.Width != 540 || len(seen.Elements) != 1 || *seen.Elements[0].Text != "Welcome back" {
		t.Fatalf("got %s, %v", &stdout, err)
	}
	data, _ := os.ReadFile(out)
	drawn, err := png.Decode(bytes.NewReader(data))
	if err != nil || drawn.At(seen.Elements[0].Center[0], seen.Elements[0].Bounds[3]) == screen.At(0, 0) {
		t.Errorf("no box was drawn: %v", err)
	}
}

func TestReadSaysWhatIsWrongWithAFile(t *testing.T) {
	for _, path := range []string{filepath.Join(t.TempDir(), "absent.png"), t.TempDir(), os.DevNull, "read.go"} {
		var stdout, stderr bytes.Buffer
		if code := execute(t.Context(), []string{"read", path}, &stdout, &stderr); code != exitFailed || stdout.Len() > 0 || !strings.Contains(stderr.String(), "PNG or JPEG") {
			t.Errorf("%s: exit code %d, %s", path, code, &stderr)
		}
	}
}
