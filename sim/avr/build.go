package avr

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
)

//go:embed emulator
var source embed.FS

// executable returns the emulator's path in the user's cache directory, and
// compiles it there the first time that this version of its source is used.
func executable() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("nowhere to keep the emulator: %w; set XDG_CACHE_HOME", err)
	}
	names, err := fs.Glob(source, "emulator/*")
	if err != nil {
		return "", err
	}
	version := sha256.New()
	for _, name := range names {
		text, err := source.ReadFile(name)
		if err != nil {
			return "", err
		}
		version.Write(text)
	}
	path := filepath.Join(cache, "robothand", fmt.Sprintf("avr-emulator-%.8x", version.Sum(nil)))
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := compile(path); err != nil {
		return "", fmt.Errorf("build the emulator: %w", err)
	}
	return path, nil
}

// compile builds beside the path and then renames, so two benches can do it at once.
func compile(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	dir, err := os.MkdirTemp(filepath.Dir(path), "build")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := os.CopyFS(dir, source); err != nil {
		return err
	}
	files, err := fs.Glob(source, "emulator/*.c")
	if err != nil {
		return err
	}
	cc := exec.Command("cc", append(files, "-O2", "-o", "built", "-lsimavr", "-lelf")...)
	cc.Dir = dir
	if said, err := cc.CombinedOutput(); err != nil {
		return fmt.Errorf("%w; install the Debian packages gcc, libsimavr-dev and libelf-dev\n%s", err, said)
	}
	return os.Rename(filepath.Join(dir, "built"), path)
}
