package configs

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/robothand/robothand/space"
)

func write(t testing.TB, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "rig.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func reference(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile("reference.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestReferenceHoldsTheDefaultsHoweverItIsSaved(t *testing.T) {
	text := reference(t) + "# café\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	for name, saved := range map[string]string{
		"plain": text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "BOM": "\ufeff" + text,
		"UTF-16": utf16, "document marks": "%YAML 1.2\n---\n" + text + "...\n", "version alone": "version: 1",
	} {
		if got, err := Load(write(t, saved)); err != nil || !reflect.DeepEqual(got, Default()) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestReferenceNamesEveryKey(t *testing.T) {
	root, err := parse("reference.yaml", reference(t))
	if err != nil {
		t.Fatal(err)
	}
	d := decoder{lines: map[string]int{}}
	d.section("", root, reflect.ValueOf(new(Config)).Elem())
	var check func(prefix string, section reflect.Type)
	check = func(prefix string, section reflect.Type) {
		for field := range section.Fields() {
			path := prefix + field.Tag.Get("yaml")
			if d.lines[path] == 0 {
				t.Errorf("%s is not in the reference", path)
			}
			if field.Type.Kind() == reflect.Struct && field.Type != reflect.TypeFor[space.ArmMM]() {
				check(path+".", field.Type)
			}
		}
	}
	check("", reflect.TypeFor[Config]())
}

func TestEachProfileLoadsAsAFileAndTakesEachStylus(t *testing.T) {
	for _, machine := range Machines() {
		loaded, err := Load(machine + ".yaml")
		if err != nil || loaded.Machine.Kind != machine {
			t.Errorf("%s: got %+v, %v", machine, loaded.Machine, err)
		}
		for _, stylus := range Styluses() {
			got, err := Default().Fitted(machine, stylus)
			if hasHeight := machine == Delta || stylus == ZStylus; err != nil || got.Machine != loaded.Machine || (len(got.Arm().Joints) == 3) != hasHeight {
				t.Errorf("%s with %s: got %+v, %v", machine, stylus, got.Machine, err)
			}
		}
	}
	if _, err := Default().Fitted("polar", ""); err == nil || !strings.Contains(err.Error(), "use cartesian, corexy, delta, scara") {
		t.Errorf("got %v", err)
	}
}

func TestValuesAreTakenAsWritten(t *testing.T) {
	path := write(t, "version: 1\ndata_dir: données\nstylus: {hold_ms: 050, sensor: False}\nphone:\n"+
		"broker:\n  username: 1.50\n  password: 0123\ncalibration:\n  start_mm:\n    - 100.5\n    - 60\n")
	want := Default()
	want.DataDir = filepath.Join(filepath.Dir(path), "données")
	want.Stylus.HoldMS, want.Stylus.Sensor = 50, false
	want.Broker.Username, want.Broker.Password = "1.50", "0123"
	want.Calibration.StartMM = &space.ArmMM{X: 100.5, Y: 60}
	if got, err := Load(path); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if got := Default().CalibrationStart(); got != (space.ArmMM{X: 110, Y: 70}) || want.CalibrationStart().X != 100.5 {
		t.Errorf("calibration starts at %v and %v", got, want.CalibrationStart())
	}
}

func TestDataDirFollowsTheUser(t *testing.T) {
	for _, c := range []struct{ home, state, line, want string }{
		{"/home/u", "", "", "/home/u/.local/state/robothand"},
		{"/home/u", "/state", "", "/state/robothand"},
		{"/home/u", "", "data_dir: ~/rig", "/home/u/rig"},
		{"", "", "", ""},
	} {
		t.Setenv("HOME", c.home)
		t.Setenv("XDG_STATE_HOME", c.state)
		if got, err := Load(write(t, "version: 1\n"+c.line)); got.DataDir != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%+v: got %q, %v", c, got.DataDir, err)
		}
	}
}

func TestFaultsNameFileLineKeyAndRemedy(t *testing.T) {
	const v = "version: 1\n"
	for text, want := range map[string]string{
		v + "stylus:\n  hold_ms: 8":                        `:3: stylus.hold_ms: 8 is shorter than a touch screen can feel; use 30 or more`,
		v + "# a\r\n# b\r\nstylus: # c\r\n  hodl_ms: 40":   `:5: stylus.hodl_ms: unknown key; did you mean "hold_ms"?`,
		v + "machine:\n  speed: 40":                        `:3: machine.speed: unknown key; did you mean "speed_mm_s"?`,
		v + "board:\nwrite_settings: true":                 `:3: write_settings: unknown key; indent it under board`,
		v + "rig:\n  nickname: a":                          `:3: rig.nickname: unknown key; the keys here are org, device`,
		`{"version": 1, "rig": {}, "rig": {}}`:             `:1: rig: is already set on line 1`,
		v + "board:\n  baud: 115200\n  baud: 57600":        `:4: board.baud: is already set on line 3`,
		v + "board:\n\tbaud: 115200":                       `:3: has a tab in its indent`,
		v + "board:\n  baud:\u00a0115200":                  `:3: has a tab in its indent, or a no-break space`,
		v + "board:\n  baud:115200":                        `:3: board: is not a set of keys`,
		v + "board:\n  baud:":                              `:3: board.baud: has no value`,
		v + "board:\n  port: [a":                           `:3: is not valid YAML`,
		v + "calibration:\n  max_error_mm: 0,5":            `:3: calibration.max_error_mm: "0,5" has a comma`,
		v + "calibration:\n  start_mm: [110,5, 70]":        `:3: calibration.start_mm: is not a pair`,
		v + "calibration:\n  start_mm: [300, 70]":          `:3: calibration.start_mm: 300 is out of range; use 1 to 219`,
		v + "machine:\n  speed_mm_s: 300 mm/s":             `:3: machine.speed_mm_s: "300 mm/s" is not a usable number`,
		v + "machine:\n  speed_mm_s: NaN":                  `:3: machine.speed_mm_s: "NaN" is not a usable number`,
		v + "machine:\n  kind: polar":                      `:3: machine.kind: "polar" is not known; use cartesian or corexy`,
		v + "machine: {kind: scara, homing: none}":         `:2: machine.homing: can be none only on a cartesian or corexy`,
		v + "machine: {homing: none}\nstylus: {kind: z}":   `:2: machine.homing: can be none only`,
		v + "machine: {home_low: z}":                       `:2: machine.home_low: "z" is not a list of pins`,
		v + "machine: {kind: delta, delta: {rod_mm: 120}}": `:2: machine.delta: does not home above the glass`,
		v + "machine: {kind: scara, scara: {fore_mm: 20}}": `:2: machine.scara: does not reach`,
		v + "machine:\n  scara:\n    elbow_deg: [-90, 90]": `:4: machine.scara.elbow_deg: comes within 5° of straight`,
		v + "stylus: {kind: z, glass_mm: 19}":              `:2: stylus.glass_mm: is out of the Z axis's reach`,
		v + "gpio: {stop: 17}":                             `:2: gpio.stop: is a number`,
		v + "gpio: {stop: GPIO4, light: GPIO4}":            `:2: gpio.light: is the same pin as gpio.stop`,
		v + "broker:\n  qos: 0.5":                          `:3: broker.qos: 0.5 is not a whole number`,
		v + "broker:\n  url: u:hunter2@localhost":          `:3: broker.url: is not usable`,
		v + "broker:\n  password: hunter2":                 `:3: broker.password: is set with no username`,
		v + "broker:\n  username: u\n  password: *hunter":  `:4: broker.password: is not a plain value`,
		v + "stylus:\n  sensor: no":                        `:3: stylus.sensor: "no" is neither true nor false`,
		v + "rig:\n  device: a/b":                          `:3: rig.device: "a/b" can't be a level of an MQTT topic`,
		v + "ledger:\n  listen: 8000":                      `:3: ledger.listen: "8000" is not an address`,
		v + "---\n" + v:                                    `:3: starts a second YAML document`,
		v + "data_dir: caf\xe9":                            `: is not UTF-8 text`,
		v + strings.Repeat("#\n", maxFileBytes):            `: is larger than 64 KiB`,
		"version: 2\nnovelty: 1":                           `:1: version: this build can't read version 2`,
		"rig:\n  org: a":                                   `:1: version: is missing`,
		"# nothing\n":                                      `: is empty`,
	} {
		path := write(t, text)
		_, err := Load(path)
		if err == nil || !strings.HasPrefix(err.Error(), path+want) || strings.Contains(err.Error(), "hunter") {
			t.Errorf("%.60q:\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestMissingFileIsNamed(t *testing.T) {
	if _, err := Load("absent.yaml"); !errors.Is(err, os.ErrNotExist) || !strings.Contains(err.Error(), "absent.yaml") {
		t.Errorf("got %v", err)
	}
}

func TestAnyEditLoadsAValidConfigOrGivesAProblem(t *testing.T) {
	original, path := reference(t), write(t, "")
	rapid.Check(t, func(t *rapid.T) {
		text := original
		for range rapid.IntRange(1, 4).Draw(t, "edits") {
			at := rapid.IntRange(0, len(text)-9).Draw(t, "at")
			typed := rapid.StringMatching(`[-:#&*!|>?'"\[\]{},%@ \n\t0-9a-c.]{0,4}`).Draw(t, "typed")
			text = text[:at] + typed + text[at+rapid.IntRange(0, 8).Draw(t, "cut"):]
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		config, err := Load(path)
		if err == nil {
			if err := config.Validate(); err != nil {
				t.Fatalf("loaded a config with %v", err)
			}
		} else if p, ok := errors.AsType[Problem](err); !ok || p.File != path || p.Remedy == "" {
			t.Fatalf("unhelpful error: %v", err)
		}
	})
}

func TestCertificatesAreFoundFromTheFileWhereverACommandRuns(t *testing.T) {
	t.Setenv("HOME", "/home/lab")
	path := write(t, "version: 1\ntls: {cert: cert.pem, key: /keys/key.pem, ca: ~/ca.pem}")
	got, err := Load(path)
	if want := (TLS{filepath.Join(filepath.Dir(path), "cert.pem"), "/keys/key.pem", "/home/lab/ca.pem"}); got.TLS != want || err != nil {
		t.Errorf("%+v, %v", got.TLS, err)
	}
	t.Setenv("HOME", "")
	if _, err := Load(path); err == nil || !strings.Contains(err.Error(), "no home directory") {
		t.Errorf("with no home: %v", err)
	}
}
