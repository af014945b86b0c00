package doctor

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// Stage is a part of the rig. They are checked in this order.
type Stage string

// The stages.
const (
	Config      Stage = "config"
	Permissions Stage = "permissions"
	Board       Stage = "board"
	Homing      Stage = "homing"
	Stylus      Stage = "stylus"
	Camera      Stage = "camera"
	Calibration Stage = "calibration"
	Broker      Stage = "broker"
	Ledger      Stage = "ledger"
)

// Severity says what a finding means for the next tap.
type Severity string

// A Fault stops taps, or sends them astray. The rig can work in spite of a Warning.
const (
	OK      Severity = "ok"
	Skipped Severity = "skipped"
	Warning Severity = "warning"
	Fault   Severity = "fault"
)

// Finding is the result of one check. Only a warning or a fault has a cause, and then always a remedy.
type Finding struct {
	Stage    Stage    `json:"stage"`
	Severity Severity `json:"severity"`
	Cause    Cause    `json:"cause,omitempty"`
	Found    string   `json:"found"`
	Remedy   string   `json:"remedy,omitempty"`
	// At is when the rig last met a fault that has since passed.
	At time.Time `json:"at,omitzero"`
}

// String is the finding as lines of a table.
func (f Finding) String() string {
	const under = "\n                      "
	severity, text := string(f.Severity), f.Found
	if f.Severity == Fault {
		severity = "FAULT"
	}
	if !f.At.IsZero() {
		text = "earlier, at " + f.At.Local().Format(time.TimeOnly) + ": " + text
	}
	if f.Remedy != "" {
		text += "\n→ " + f.Remedy
	}
	return fmt.Sprintf("%-8s %-12s %s", severity, f.Stage, strings.ReplaceAll(text, "\n", under))
}

// Report is all that was found.
type Report struct {
	Version int `json:"version"`
	// OK means that there is no fault.
	OK       bool      `json:"ok"`
	Faults   int       `json:"faults"`
	Warnings int       `json:"warnings"`
	Findings []Finding `json:"findings"`
}

func (r *Report) add(f Finding) {
	switch r.Findings = append(r.Findings, f); f.Severity {
	case Fault:
		r.Faults++
	case Warning:
		r.Warnings++
	default:
	}
	r.OK = r.Faults == 0
}

// explain makes a fault of an error. One whose cause is not known keeps its own
// words, which by this program's custom give the remedy after a semicolon.
func explain(err error, otherwise Cause) Finding {
	if cause := causeOf(err); cause != "" {
		return cause.finding()
	}
	f := otherwise.finding()
	found, remedy, _ := strings.Cut(err.Error(), "; ")
	f.Found, f.Remedy = strings.TrimPrefix(found, string(f.Stage)+": "), cmp.Or(remedy, f.Remedy)
	return f
}

// saying adds particulars.
func (f Finding) saying(format string, args ...any) Finding {
	f.Found += " (" + fmt.Sprintf(format, args...) + ")"
	return f
}

func (f Finding) as(severity Severity) Finding {
	f.Severity = severity
	return f
}
