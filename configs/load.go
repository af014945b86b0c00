package configs

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
)

const maxFileBytes = 64 << 10

// Load reads a file over the defaults. Every fault that it finds in the file
// is a Problem, and the error joins them, one to a line.
func Load(path string) (Config, error) {
	text, err := readText(path)
	if err != nil {
		return Config{}, err
	}
	config, d, err := decode(path, text)
	if err != nil {
		return Config{}, err
	}
	named := []*string{&config.DataDir, &config.TLS.Cert, &config.TLS.Key, &config.TLS.CA}
	if IsProfileFile(config.Phone.Profile) {
		named = append(named, &config.Phone.Profile)
	}
	for _, name := range named {
		if *name, err = resolve(*name, path); err != nil {
			return Config{}, Problem{File: path, Fault: "has a path that begins with ~, and this user has no home directory", Remedy: "write the whole path"}
		}
	}
	config.DataDir = cmp.Or(config.DataDir, defaultDataDir())

	// Another version has other keys, so nothing else about it is worth saying.
	if config.Version != 0 && config.Version != Version {
		d.problems = config.versionProblems()
	} else if len(d.problems) == 0 {
		d.problems = config.problems()
	}
	if err := d.located(path).err(); err != nil {
		return Config{}, err
	}
	return config, nil
}

// decode lays a file over the defaults. The decoder holds the faults of its keys.
func decode(path, text string) (Config, *decoder, error) {
	root, err := parse(path, text)
	if err != nil {
		return Config{}, nil, err
	}
	config := Default()
	config.Version = 0
	d := &decoder{lines: map[string]int{}}
	d.section("", root, reflect.ValueOf(&config).Elem())
	return config, d, nil
}

func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", fmt.Errorf("config: %w; name a readable YAML file, or write one with `robothand init`", err)
	}
	defer file.Close()
	return ReadText(path, file, maxFileBytes)
}

// resolve makes a path independent of where the command is run, since a journal
// that is not found again can't stop a second touch.
func resolve(path, configPath string) (string, error) {
	switch {
	case path == "" || filepath.IsAbs(path):
		return path, nil
	case path == "~" || strings.HasPrefix(path, "~/"):
		home, err := os.UserHomeDir()
		return filepath.Join(home, path[1:]), err
	default:
		return filepath.Join(filepath.Dir(configPath), path), nil
	}
}
