package configs

import (
	"errors"
	"fmt"
	"strings"
)

// Problem is one fault in a config. File, Line and Path are set where known.
type Problem struct {
	File string
	Line int
	// Path is the key with its section, such as "stylus.hold_ms".
	Path   string
	Fault  string
	Remedy string
}

// Error reads "file:line: path: fault; remedy".
func (p Problem) Error() string {
	var parts []string
	if p.Line > 0 {
		parts = append(parts, fmt.Sprintf("%s:%d", p.File, p.Line))
	} else if p.File != "" {
		parts = append(parts, p.File)
	}
	if p.Path != "" {
		parts = append(parts, p.Path)
	}
	return strings.Join(append(parts, p.Fault+"; "+p.Remedy), ": ")
}

// maxProblems keeps a file that is no config at all from filling the terminal.
const maxProblems = 12

type problems []Problem

func (ps *problems) add(path, fault, remedy string) {
	*ps = append(*ps, Problem{Path: path, Fault: fault, Remedy: remedy})
}

func (ps problems) err() error {
	var errs []error
	for _, p := range ps[:min(len(ps), maxProblems)] {
		errs = append(errs, p)
	}
	return errors.Join(errs...)
}
