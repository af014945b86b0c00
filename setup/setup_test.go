package setup

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware/probe"
	"github.com/robothand/robothand/space"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// plugIn makes a device directory as udev would, with two boards and a webcam.
func plugIn(t *testing.T) (dev string) {
	dev = t.TempDir()
	for _, node := range []string{"ttyACM0", "ttyUSB0", "ttyS0", "video0", "video1"} {
		check(t, os.WriteFile(filepath.Join(dev, node), nil, 0o600))
	}
	for link, node := range map[string]string{
		"serial/by-path/pci-usb-0:1:1.0": "ttyACM0", "serial/by-path/pci-usbv2-0:1:1.0": "ttyACM0", "serial/by-path/pci-usb-0:2:1.0-port0": "ttyUSB0",
		"serial/by-path/pci-usb-0:9:1.0": "ttyACM9", "serial/by-id/usb-1a86_USB_Serial-if00-port0": "ttyUSB0",
		"v4l/by-path/pci-usb-0:3:1.0-video-index0": "video0", "v4l/by-path/pci-usb-0:3:1.0-video-index1": "video1", "v4l/by-id/usb-Caméra_HD-video-index0": "video0",
	} {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(dev, link)), 0o700))
		check(t, os.Symlink("../../"+node, filepath.Join(dev, link)))
	}
	return dev
}

func TestEachDeviceIsListedOnceUnderItsSocketsName(t *testing.T) {
	dev := plugIn(t)
	want := Devices{
		Serial: []Device{
			{dev + "/serial/by-path/pci-usb-0:1:1.0", dev + "/ttyACM0", ""}, {dev + "/serial/by-path/pci-usb-0:2:1.0-port0", dev + "/ttyUSB0", "1a86 USB Serial"},
		},
		Cameras: []Device{{dev + "/v4l/by-path/pci-usb-0:3:1.0-video-index0", dev + "/video0", "Caméra HD"}},
	}
	if got := List(dev); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
	check(t, os.RemoveAll(dev+"/serial"))
	if got := List(dev).Serial; len(got) != 2 || got[1].Path != dev+"/ttyUSB0" {
		t.Errorf("with no udev, got %v", got)
	}
}

type desk struct {
	Setup
	dev    string
	opened []string
}

// newDesk has a person only if there are answers.
func newDesk(t *testing.T, answers string) *desk {
	d := &desk{dev: plugIn(t)}
	d.Setup = Setup{Path: filepath.Join(t.TempDir(), "robothand", "rig.yaml"), Devices: List(d.dev), Out: io.Discard}
	d.Probe = func(_ context.Context, board configs.Board) (probe.Board, error) {
		if d.opened = append(d.opened, board.Port); strings.Contains(board.Port, "port0") {
			return probe.Board{Kind: configs.Native}, nil
		}
		return probe.Board{}, probe.ErrUnknown
	}
	if answers != "" {
		d.Person = NewPerson(strings.NewReader(answers), io.Discard)
	}
	return d
}

func TestAnswersBecomeAConfigAndOnlyThePickedPortIsOpened(t *testing.T) {
	// Some are wrong at first, and are asked again.
	d := newDesk(t, strings.Join([]string{"", "7", "2", "1", "gantry", "CoreXY", "300,5x180", "300.5 × 180", "", "N", "servo", "", "ios", ""}, "\r\n"))
	_, err := d.Run(t.Context(), Choices{})
	check(t, err)
	got, err := configs.Load(d.Path)
	check(t, err)
	m := got.Machine
	if !slices.Equal(d.opened, []string{d.Devices.Serial[1].Path}) || got.Board.Port != d.opened[0] || got.Board.Kind != configs.Native ||
		got.Camera.Source != d.Devices.Cameras[0].Path || m.Kind != configs.CoreXY || m.TravelMM != (space.ArmMM{X: 300.5, Y: 180}) ||
		m.Homing != configs.NoHoming || got.Stylus.Kind != configs.Servo || !got.Stylus.Sensor || got.Phone.Profile != "ios" {
		t.Errorf("opened %v, and wrote %+v", d.opened, got)
	}
}

func TestFlagsAloneGiveStableNames(t *testing.T) {
	d := newDesk(t, "")
	got, err := d.Run(t.Context(), Choices{Serial: d.dev + "/ttyACM0", Camera: d.dev + "/video0", Board: configs.GRBL})
	if err != nil || len(d.opened) > 0 || got.Board.Port != d.Devices.Serial[0].Path || got.Camera.Source != d.Devices.Cameras[0].Path {
		t.Errorf("opened %v, and got %+v, %v", d.opened, got, err)
	}
}

func TestBadChoicesWriteNothing(t *testing.T) {
	for says, spoil := range map[string]func(*desk, *Choices){
		"--camera":         func(_ *desk, c *Choices) { c.Camera = "" },
		"220x140":          func(_ *desk, c *Choices) { c.Travel = "300" },
		"out of range":     func(_ *desk, c *Choices) { c.StepsPerMM = "NaN" },
		"rig.device":       func(_ *desk, c *Choices) { c.Name = "a/#" },
		"no profile":       func(_ *desk, c *Choices) { c.Machine = "lathe" },
		"not shipped":      func(_ *desk, c *Choices) { c.Phone = "android" },
		"robothand flash":  func(d *desk, c *Choices) { c.Serial = d.dev + "/ttyACM0" },
		"not all answered": func(d *desk, c *Choices) { c.Serial, d.Person = "", NewPerson(strings.NewReader("2\n"), io.Discard) },
	} {
		d := newDesk(t, "")
		c := Choices{Serial: d.dev + "/ttyUSB0", Camera: d.dev + "/video0"}
		spoil(d, &c)
		_, err := d.Run(t.Context(), c)
		if _, missing := os.Stat(d.Path); err == nil || !strings.Contains(err.Error(), says) || missing == nil || len(d.opened) > 0 != (says == "robothand flash") {
			t.Errorf("%s: opened %v, and got %v", says, d.opened, err)
		}
	}
}

func TestAConfigIsReplacedOnlyWhenAsked(t *testing.T) {
	for _, c := range []struct {
		answers         string
		force, replaced bool
	}{{"", false, false}, {"\n", false, false}, {"", true, true}, {"y" + strings.Repeat("\n", 9), false, true}} {
		d := newDesk(t, c.answers)
		check(t, os.MkdirAll(filepath.Dir(d.Path), 0o700))
		check(t, os.WriteFile(d.Path, []byte("mine"), 0o600))
		_, err := d.Run(t.Context(), Choices{Serial: d.dev + "/ttyUSB0", Camera: d.dev + "/video0", Replace: c.force})
		if text, _ := os.ReadFile(d.Path); (string(text) != "mine") != c.replaced || (err == nil) != c.replaced || len(d.opened) > 0 != c.replaced {
			t.Errorf("%+v: opened %v, and got %v", c, d.opened, err)
		}
	}
}
