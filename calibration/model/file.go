package model

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"

	"github.com/google/renameio/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/robothand/robothand/bounded"
	"github.com/robothand/robothand/space"
)

const fileVersion = 1

// The bounds on the sides of a screen and of a camera's picture.
const (
	MinSidePx = 64
	MaxSidePx = 8192
)

// file is a calibration on disk. One changed digit would send taps astray and
// still parse, so the model carries a checksum, which ignores white space.
type file struct {
	Version int             `json:"version"`
	SHA256  string          `json:"sha256"`
	Model   json.RawMessage `json:"model"`
}

// Save replaces the file whole or not at all.
func (m *Model) Save(path string) error {
	body, err := json.Marshal(m)
	if err != nil {
		return fmt.Errorf("saving the calibration: %w", err)
	}
	text, err := json.MarshalIndent(file{Version: fileVersion, SHA256: checksum(body), Model: body}, "", "  ")
	if err == nil {
		err = renameio.WriteFile(path, append(text, '\n'), 0o644)
	}
	if err != nil {
		return fmt.Errorf("saving the calibration: %w", err)
	}
	return nil
}

// ErrMissing means that the rig has never been calibrated.
var ErrMissing = errors.New("this rig has no calibration; run `robothand calibrate`")

// Load reads a calibration.
func Load(path string) (*Model, error) {
	in, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", path, ErrMissing)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the calibration: %w", err)
	}
	defer in.Close()
	var f file
	text, err := readSaved(in)
	if err == nil {
		err = json.NewDecoder(bytes.NewReader(text)).Decode(&f)
	}
	if err == nil && f.Version > fileVersion {
		return nil, fmt.Errorf("%s: this calibration has version %d, and this robothand reads up to %d; upgrade robothand, or run `robothand calibrate`",
			path, f.Version, fileVersion)
	}
	var m Model
	if err == nil {
		err = f.unpack(&m)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: the calibration is damaged (%w); restore it, or run `robothand calibrate`", path, err)
	}
	return &m, nil
}

// readSaved reads a bounded text as UTF-8, whatever byte-order mark an editor gave it.
func readSaved(r io.Reader) ([]byte, error) {
	return bounded.Read(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), bounded.SmallFile)
}

func (f file) unpack(m *Model) error {
	var body bytes.Buffer
	if f.Version < 1 || json.Compact(&body, f.Model) != nil {
		return errors.New("it has no version or no model")
	}
	if checksum(body.Bytes()) != f.SHA256 {
		return errors.New("its checksum does not match")
	}
	if err := json.Unmarshal(body.Bytes(), m); err != nil {
		return err
	}
	return m.check()
}

func checksum(body []byte) string { return fmt.Sprintf("%x", sha256.Sum256(body)) }

// check refuses a model that the rest of the rig could not safely compute with.
func (m *Model) check() error {
	for _, side := range []int{m.Screen.Width, m.Screen.Height, m.Camera.Width, m.Camera.Height} {
		if side < MinSidePx || side > MaxSidePx {
			return fmt.Errorf("a screen or picture cannot have a side of %d pixels", side)
		}
	}
	hides := m.Arm.Hides
	if hides.CellMM <= 0 || len(hides.Rows) == 0 || slices.Contains(hides.Rows, "") {
		return errors.New("the arm's silhouette is empty")
	}
	if m.Arm.Bend != nil && !m.Arm.Bend.sound() {
		return errors.New("the arm's bend has the wrong number of terms")
	}
	seen := space.Distance(m.ScreenToCamera(space.ScreenPx{}), m.ScreenToCamera(m.Centre()))
	for _, scale := range []float64{m.PxPerMM(), seen} {
		if !(scale > 0) || math.IsInf(scale, 0) {
			return errors.New("its maps are degenerate")
		}
	}
	return nil
}
