package report

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"html/template"
	"io"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// The files of a report.
const (
	JUnitFile = "junit.xml"
	TraceFile = "trace.html"
)

//go:embed trace.html
var traceSource string

var trace = template.Must(template.New(TraceFile).Parse(traceSource))

// Write replaces the report in a directory, which it makes if need be.
func (r *Report) Write(dir string) error {
	err := os.MkdirAll(dir, 0o755)
	if err == nil {
		err = errors.Join(
			writeFile(filepath.Join(dir, JUnitFile), r.writeJUnit),
			writeFile(filepath.Join(dir, TraceFile), func(w io.Writer) error { return trace.Execute(w, r) }),
		)
	}
	if err != nil {
		return fmt.Errorf("writing the report: %w", err)
	}
	return nil
}

func writeFile(path string, write func(io.Writer) error) error {
	var text bytes.Buffer
	if err := write(&text); err != nil {
		return err
	}
	return renameio.WriteFile(path, text.Bytes(), 0o644)
}
