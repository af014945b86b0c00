package configs_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/space"
)

func TestAWrittenConfigLoadsAsItWas(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rig.yaml")
	text := rapid.OneOf(rapid.StringN(1, 30, -1), rapid.SampledFrom([]string{"null", "true", "~", "a # b", "x\nboard: {}", `"\`, "é: [", "0123", " a "}))
	rapid.Check(t, func(t *rapid.T) {
		want, err := configs.Default().Fitted(rapid.SampledFrom(configs.Machines()).Draw(t, "machine"), rapid.SampledFrom([]string{"", configs.Servo}).Draw(t, "stylus"))
		if err != nil {
			t.Fatal(err)
		}
		want.Board.Kind = rapid.SampledFrom([]string{configs.GRBL, configs.Native}).Draw(t, "board")
		want.Board.Port, want.Camera.Source = text.Draw(t, "port"), "/"+text.Draw(t, "camera")
		want.Machine.StepsPerMM, want.Stylus.Sensor = rapid.Float64Range(5, 6400).Draw(t, "steps"), rapid.Bool().Draw(t, "sensor")
		if rapid.Bool().Draw(t, "start") {
			want.Calibration.StartMM = &space.ArmMM{X: 100.5, Y: 70}
		}
		if err := os.WriteFile(path, []byte(want.Text()), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := configs.Load(path); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s\nloads as %+v, %v", want.Text(), got, err)
		}
	})
}

func TestAWrittenConfigExplainsOnlyWhatThisRigHas(t *testing.T) {
	delta, err := configs.Default().Fitted(configs.Delta, "")
	if err != nil {
		t.Fatal(err)
	}
	text := delta.Text()
	for part, wanted := range map[string]bool{"    base_mm: 110 # from the middle": true, "glass_mm: 8": true, "upper_mm": false, "gpio:": false, "data_dir": false} {
		if strings.Contains(text, part) != wanted {
			t.Errorf("has %q: want %v, in\n%s", part, wanted, text)
		}
	}
}

func TestTheConfigIsFoundByVariableThenByUserAndNeverInTheWorkingDirectory(t *testing.T) {
	home := t.TempDir()
	t.Chdir(home)
	t.Setenv("XDG_CONFIG_HOME", home)
	t.Setenv(configs.PathVariable, "")
	usual := filepath.Join(home, "robothand", "rig.yaml")
	for _, step := range []struct{ create, variable, want string }{
		{"rig.yaml", "", ""}, {usual, "", usual}, {usual, "missing.yaml", "missing.yaml"},
	} {
		t.Setenv(configs.PathVariable, step.variable)
		if err := os.MkdirAll(filepath.Dir(step.create), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(step.create, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		if got := configs.Find(); got != step.want {
			t.Errorf("%+v: found %q", step, got)
		}
	}
}
