package configs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// PathVariable is the environment variable that names a config file.
const PathVariable = "ROBOTHAND_CONFIG"

// UsualPath is where the config is kept when no flag names it. That is never
// the working directory, where a stray file could choose a port or a broker.
func UsualPath() (string, error) {
	if path := os.Getenv(PathVariable); path != "" {
		return path, nil
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("config: %w; name a file with --config", err)
	}
	return filepath.Join(dir, "robothand", "rig.yaml"), nil
}

// Find is the usual path, or empty when this user has no config. A file that
// is named but missing, or can't be read, is found, so that loading it fails.
func Find() string {
	path, _ := UsualPath() // a user with no home directory has no config
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return os.Getenv(PathVariable)
	}
	return path
}
