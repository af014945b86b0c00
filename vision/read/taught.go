package read

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/robothand/robothand/bounded"
)

const (
	iconFileVersion               = 1
	smallestTaught, largestTaught = 16, 320
)

var iconName = regexp.MustCompile(`^[a-z0-9][a-z0-9_ -]{0,63}$`)

// iconFile is NAME.json in the icon directory.
type iconFile struct {
	Version int `json:"version"`
	// PNG is the icon in grey, from a screen scaled to pageWidth.
	PNG []byte `json:"png"`
}

// taught holds the icons that a user has named, by name.
type taught map[string]*image.Gray

// Icons lists the names that this reader can give to icons, in order.
func (r *Reader) Icons() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	var names []string
	for _, d := range where(builtInDrawings, func(d drawing) bool { return d.name != "" }) {
		names = append(names, d.name)
	}
	for name := range r.taught {
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Teach names the icon that fills a box of an upright picture, and saves it in
// Options.IconDir. It replaces a taught icon of the same name.
func (r *Reader) Teach(name string, picture Picture, box image.Rectangle) error {
	if r.iconDir == "" {
		return errors.New("there is no directory for taught icons; set one")
	}
	grey, err := picture.grey()
	if err != nil {
		return err
	}
	if box.Empty() || !box.In(image.Rect(0, 0, picture.Width, picture.Height)) {
		return fmt.Errorf("the box %v is not within the picture's %d × %d pixels; draw it around the icon", box, picture.Width, picture.Height)
	}
	box = scaled(box, grey.Rect.Dx(), picture.Width)
	if err := checkIcon(name, box.Size()); err != nil {
		return err
	}
	sample := cropped(grey, box)
	if isPlain(sample) {
		return errors.New("the middle of that box is blank; draw it tightly around the icon")
	}
	if err := saveIcon(r.iconDir, name, sample); err != nil {
		return fmt.Errorf("saving the icon %q: %w", name, err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.taught[name], r.last = sample, nil
	return nil
}

func checkIcon(name string, size image.Point) error {
	if !iconName.MatchString(name) {
		return fmt.Errorf("%.80q cannot name an icon; use up to 64 small letters, digits, spaces, - and _", name)
	}
	if min(size.X, size.Y) < smallestTaught || max(size.X, size.Y) > largestTaught {
		return fmt.Errorf("an icon's sides must be from %d %% to %d %% of the screen's width; draw its box again",
			100*smallestTaught/pageWidth+1, 100*largestTaught/pageWidth)
	}
	return nil
}

// core is the middle of an icon, without the plate that many icons share.
func core(sample *image.Gray) *image.Gray {
	margin := sample.Rect.Size().Div(5)
	return cropped(sample, image.Rectangle{margin, sample.Rect.Max.Sub(margin)})
}

func isPlain(sample *image.Gray) bool {
	centre := core(sample)
	darkest, lightest := levelRange(centre, centre.Rect)
	return lightest-darkest < 2*faintest
}

func saveIcon(dir, name string, sample *image.Gray) error {
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, sample); err != nil {
		return err
	}
	data, err := json.Marshal(iconFile{Version: iconFileVersion, PNG: encoded.Bytes()})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return renameio.WriteFile(filepath.Join(dir, name+".json"), data, 0o644)
}

// loadTaught reads a directory, which need not exist yet.
func loadTaught(dir string) (taught, error) {
	icons := taught{}
	if dir == "" {
		return icons, nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("reading the taught icons: %w", err)
	}
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".json"); ok {
			path := filepath.Join(dir, entry.Name())
			if icons[name], err = loadIcon(name, path); err != nil {
				return nil, fmt.Errorf("%s: %w; delete the file and teach the icon again", path, err)
			}
		}
	}
	return icons, nil
}

func loadIcon(name, path string) (*image.Gray, error) {
	data, err := bounded.ReadFile(path, bounded.SmallFile)
	if err != nil {
		return nil, err
	}
	var file iconFile
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, err
	}
	if file.Version != iconFileVersion {
		return nil, fmt.Errorf("it is of version %d, and this program reads version %d", file.Version, iconFileVersion)
	}
	header, err := png.DecodeConfig(bytes.NewReader(file.PNG))
	if err != nil {
		return nil, err
	}
	if err := checkIcon(name, image.Pt(header.Width, header.Height)); err != nil {
		return nil, err
	}
	decoded, err := png.Decode(bytes.NewReader(file.PNG))
	if err != nil {
		return nil, err
	}
	sample, isGrey := decoded.(*image.Gray)
	if !isGrey || isPlain(sample) {
		return nil, errors.New("its picture is blank, or not grey")
	}
	return sample, nil
}
