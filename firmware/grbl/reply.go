package grbl

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/robothand/robothand/kinematics"
)

type replyKind int

const (
	replyGarbled replyKind = iota
	replyOK
	replyError
	replyAlarm
	replyBanner
	replyStatus
	// replyText is a setting or a message in brackets.
	replyText
)

// reply is one line from the board.
type reply struct {
	kind replyKind
	// code numbers an error or an alarm.
	code   int
	status status
	text   string
}

// status is a report such as <Idle|MPos:-1.000,-1.000,0.000|FS:0,0|Pn:P>.
type status struct {
	state string
	// machine is true when at is in machine coordinates, not work coordinates.
	machine bool
	at      kinematics.Joints
	// touching is the probe input, which carries the contact sensor.
	touching bool
	// stop is the reset input, or grblHAL's emergency stop.
	stop bool
	// powered is true when the report gives the stylus output a speed.
	powered bool
	// overridden is true when a feed, rapid or spindle override is not 100 %.
	overridden bool
}

var (
	codeLine     = regexp.MustCompile(`^(error|ALARM):(\d{1,3})$`)
	textLine     = regexp.MustCompile(`^(\[.*\]|\$\w+=.*|>.*:(ok|error:\d+))$`)
	statusLine   = regexp.MustCompile(`^<([A-Z][a-z]+)(?::\d+)?\|([MW])Pos:(-?\d{1,5}\.\d{3,5}),(-?\d{1,5}\.\d{3,5})(?:,(-?\d{1,5}\.\d{3,5}))?(?:,-?\d+\.\d+)*((?:\|[^|<>]+)*)>$`)
	bannerPrefix = regexp.MustCompile(`Grbl(HAL)? \d`)
)

func parseReply(line string) reply {
	r := reply{text: line}
	if line == "ok" {
		r.kind = replyOK
	} else if m := statusLine.FindStringSubmatch(line); m != nil {
		r.kind, r.status = replyStatus, parseStatus(m)
	} else if m := codeLine.FindStringSubmatch(line); m != nil {
		r.kind, r.code = replyError, int(decimal(m[2]))
		if m[1] == "ALARM" {
			r.kind = replyAlarm
		}
	} else if textLine.MatchString(line) {
		r.kind = replyText
	} else if bannerPrefix.MatchString(line) {
		r.kind = replyBanner
	}
	return r
}

func parseStatus(match []string) status {
	s := status{state: match[1], machine: match[2] == "M", at: kinematics.Joints{decimal(match[3]), decimal(match[4]), decimal(match[5])}}
	for field := range strings.SplitSeq(match[6], "|") {
		switch name, value, _ := strings.Cut(field, ":"); name {
		case "Pn":
			s.touching, s.stop = strings.Contains(value, "P"), strings.ContainsAny(value, "RE")
		case "FS":
			speeds := strings.Split(value, ",")
			s.powered = len(speeds) > 1 && speeds[1] != "0"
		case "Ov":
			s.overridden = value != "100,100,100"
		}
	}
	return s
}

// decimal reads digits that a pattern has already matched.
func decimal(digits string) float64 {
	n, _ := strconv.ParseFloat(digits, 64)
	return n
}
