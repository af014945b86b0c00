// Package setup turns what is plugged in, and a person's answers, into a rig's
// config. It opens only the serial port that was chosen. Checking the rig that
// the config describes is left to package doctor.
package setup

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Device is a serial port or a camera.
type Device struct {
	// Path names the socket that it is plugged into, where the system has such a name.
	Path string `json:"path"`
	// Node is the kernel's name, which can change at each plugging.
	Node string `json:"node"`
	// Label is what the device calls itself.
	Label string `json:"label,omitempty"`
}

func (d Device) String() string {
	return cmp.Or(d.Label, "unnamed") + " (" + filepath.Base(d.Node) + ")  " + d.Path
}

// Devices are what is plugged in.
type Devices struct {
	Serial  []Device `json:"serial"`
	Cameras []Device `json:"cameras"`
}

// List reads the names under a device directory, such as /dev. It opens no device.
func List(dev string) Devices {
	return Devices{
		Serial: list(filepath.Join(dev, "serial"), "*", filepath.Join(dev, "tty[AU][CS][MB][0-9]*")),
		// A webcam's further nodes carry metadata, and no pictures.
		Cameras: list(filepath.Join(dev, "v4l"), "*-video-index0", filepath.Join(dev, "video[0-9]*")),
	}
}

// list falls back on the kernel's names only where udev makes no links, as in a container.
func list(links, pattern, nodes string) []Device {
	paths := glob(filepath.Join(links, "by-path", pattern))
	if len(paths) == 0 {
		paths = glob(nodes)
	}
	labels := map[string]string{}
	for _, link := range glob(filepath.Join(links, "by-id", pattern)) {
		name := strings.TrimPrefix(filepath.Base(link), "usb-")
		name, _, _ = strings.Cut(strings.TrimSuffix(name, "-video-index0"), "-if0")
		labels[node(link)] = strings.ReplaceAll(name, "_", " ")
	}
	devices := []Device{}
	for _, path := range paths {
		d := Device{Path: path, Node: node(path), Label: labels[node(path)]}
		if _, err := os.Stat(path); err == nil && !slices.ContainsFunc(devices, func(other Device) bool { return other.Node == d.Node }) {
			devices = append(devices, d)
		}
	}
	return devices
}

func glob(pattern string) []string {
	paths, _ := filepath.Glob(pattern) // only a malformed pattern fails
	return paths
}

func node(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// StableName is the listed name for a device that was given by the kernel's. Any other name stays as it is.
func (d Devices) StableName(path string) string {
	for _, device := range slices.Concat(d.Serial, d.Cameras) {
		if device.Node == path {
			return device.Path
		}
	}
	return path
}
