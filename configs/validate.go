package configs

import (
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/robothand/robothand/action"
)

// Validate checks a Config that was built or changed in code. Load calls it itself.
func (c Config) Validate() error { return c.problems().err() }

// ValidateDriver checks the sections that a board's driver is given.
func ValidateDriver(b Board, m Machine, s Stylus) error {
	ps := mechanics(m, s)
	ps.board(b)
	return ps.err()
}

func (c Config) problems() problems {
	ps := c.versionProblems()
	if c.DataDir == "" {
		ps.add("data_dir", "has no default, as this user has no home directory", "name a directory")
	}
	ps.topicLevel("rig.org", c.Rig.Org)
	ps.topicLevel("rig.device", c.Rig.Device)
	ps = append(ps, mechanics(c.Machine, c.Stylus)...)
	ps.board(c.Board)
	ps.gpio(c.GPIO, c.Stylus)
	ps.camera(c.Camera)
	within(&ps, "phone.status_bar_mm", c.Phone.StatusBarMM, 0, 30)
	within(&ps, "phone.reaction_ms", c.Phone.ReactionMS, 100, 10_000)
	ps.calibration(c.Calibration, c.Machine)
	ps.broker(c.Broker)
	ps.address("ledger.listen", c.Ledger.Listen)
	if c.Ledger.Database != "" {
		ps.url("ledger.database", c.Ledger.Database, "a URL", "postgres", "postgresql")
	}
	if (c.TLS.Cert == "") != (c.TLS.Key == "") {
		ps.add("tls.cert", "goes together with tls.key", "set both, or neither")
	}
	within(&ps, "pictures.keep_hours", c.Pictures.KeepHours, 1, 24*366)
	within(&ps, "pictures.keep_mb", c.Pictures.KeepMB, 0, 100_000)
	return ps
}

func (c Config) versionProblems() (ps problems) {
	if c.Version == 0 {
		ps.add("version", "is missing", fmt.Sprintf("begin the file with \"version: %d\"", Version))
	} else if c.Version != Version {
		ps.add("version", fmt.Sprintf("this build can't read version %d", c.Version), fmt.Sprintf("upgrade robothand, or write the file as version %d", Version))
	}
	return ps
}

func (ps *problems) board(b Board) {
	ps.oneOf("board.kind", b.Kind, GRBL, Native)
	if b.Port == "" {
		ps.add("board.port", "is empty", "name the serial port; see ls /dev/serial/by-path")
	}
	within(ps, "board.baud", b.Baud, 57_600, 2_000_000)
}

func (ps *problems) gpio(g GPIO, s Stylus) {
	users := map[string]string{}
	for _, pin := range [][2]string{
		{"stop", g.Stop}, {"sensor", g.Sensor}, {"light", g.Light}, {"power", g.Power}, {"volume_up", g.VolumeUp}, {"volume_down", g.VolumeDown},
	} {
		path, name := "gpio."+pin[0], pin[1]
		if _, err := strconv.Atoi(name); err == nil {
			ps.add(path, "is a number, and kernels renumber their lines", "use the line's name, such as GPIO17")
		} else if other := users[name]; other != "" && name != "" {
			ps.add(path, "is the same pin as "+other, "give each its own")
		}
		users[name] = path
	}
	if g.Sensor != "" && !s.Sensor {
		ps.add("gpio.sensor", "is set while stylus.sensor is false", "set stylus.sensor to true, or leave this empty")
	}
	within(ps, "gpio.max_press_ms", g.MaxPressMS, 100, 30_000)
}

func (ps *problems) camera(c Camera) {
	if !strings.HasPrefix(c.Source, "/") {
		ps.url("camera.source", c.Source, "a device such as /dev/video0, or a URL", "http", "https", "rtsp")
	}
	within(ps, "camera.width", c.Width, 320, 8192)
	within(ps, "camera.height", c.Height, 240, 8192)
	within(ps, "camera.fps", c.FPS, 1, 240)
}

func (ps *problems) calibration(c Calibration, m Machine) {
	ps.address("calibration.listen", c.Listen)
	within(ps, "calibration.max_error_mm", c.MaxErrorMM, 0.05, 5)
	if c.StartMM != nil {
		within(ps, "calibration.start_mm", c.StartMM.X, m.MarginMM, m.TravelMM.X-m.MarginMM)
		within(ps, "calibration.start_mm", c.StartMM.Y, m.MarginMM, m.TravelMM.Y-m.MarginMM)
	}
}

func (ps *problems) broker(b Broker) {
	if b.URL != "" {
		ps.url("broker.url", b.URL, "a URL", "tcp", "mqtt", "ssl", "tls", "mqtts", "ws", "wss")
	}
	ps.address("broker.listen", b.Listen)
	if b.Password != "" && b.Username == "" {
		ps.add("broker.password", "is set with no username", "set broker.username too")
	}
	within(ps, "broker.qos", b.QoS, 0, 1)
}

func within[N ~int | float64](ps *problems, path string, value, least, most N) {
	if inside := value >= least && value <= most; !inside {
		ps.add(path, fmt.Sprintf("%v is out of range", value), fmt.Sprintf("use %v to %v", least, most))
	}
}

func (ps *problems) oneOf(path, value string, known ...string) {
	if !slices.Contains(known, value) {
		ps.add(path, fmt.Sprintf("%q is not known", value), "use "+strings.Join(known, " or "))
	}
}

func (ps *problems) topicLevel(path, name string) {
	if action.CheckID(path, name) != nil {
		ps.add(path, fmt.Sprintf("%q can't be a level of an MQTT topic", name), "use 1 to 64 of A-Z, a-z, 0-9, _ and -")
	}
}

func (ps *problems) address(path, address string) {
	_, port, err := net.SplitHostPort(address)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	if err != nil {
		ps.add(path, fmt.Sprintf("%q is not an address", address), "write host:port, such as 127.0.0.1:8000; port 0 picks a free one")
	}
}

// url never quotes the value, which may hold a password.
func (ps *problems) url(path, value, want string, schemes ...string) {
	if u, err := url.Parse(value); err != nil || u.Hostname() == "" || !slices.Contains(schemes, u.Scheme) {
		ps.add(path, "is not usable", fmt.Sprintf("give %s that has a host and begins with %s://", want, strings.Join(schemes, "://, ")))
	}
}
