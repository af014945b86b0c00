package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

func (e *exam) checkConfig() bool {
	if e.ConfigErr != nil {
		for line := range strings.Lines(e.ConfigErr.Error()) {
			e.Tell(explain(errors.New(strings.TrimSpace(line)), BadConfig))
		}
		return false
	}
	c := e.Config
	if c.Board.Port == "" {
		e.Tell(NoConfig.finding())
		return false
	}
	e.ok(Config, "%s: a %s machine with a %s stylus", cmp.Or(e.ConfigFile, "the built-in settings"), c.Machine.Kind, c.Stylus.Kind)
	for _, name := range []string{c.Board.Port, c.Camera.Source} {
		if stable := e.Devices.StableName(name); stable != name {
			e.Tell(UnstableName.finding().saying("%s is %s", name, stable))
		}
	}
	return true
}

// checkPermissions leaves a device that is missing to its own stage.
func (e *exam) checkPermissions() bool {
	faults := e.report.Faults
	for _, device := range []string{e.Config.Board.Port, e.Config.Camera.Source} {
		if filepath.IsAbs(device) {
			e.passes(mayUse(device), NoAccess)
		}
	}
	e.passes(mayKeepFilesIn(filepath.Dir(e.Files.Journal)), NoAccess)
	if info, err := os.Stat(e.ConfigFile); err == nil && e.Config.Broker.Password != "" && info.Mode().Perm()&0o004 != 0 {
		e.Tell(ExposedPassword.finding())
	}
	if e.report.Faults > faults {
		return false
	}
	e.ok(Permissions, "this user may use the devices, and %s", e.Config.DataDir)
	return true
}

// mayUse does not open the device, which would restart a board.
func mayUse(device string) error {
	if err := unix.Access(device, unix.R_OK|unix.W_OK); !errors.Is(err, fs.ErrPermission) {
		return nil
	}
	var stat unix.Stat_t
	if unix.Stat(device, &stat) == nil && stat.Gid != 0 && stat.Mode&0o060 == 0o060 {
		if group, err := user.LookupGroupId(fmt.Sprint(stat.Gid)); err == nil {
			return fmt.Errorf("%s is open only to the group %s; run `sudo usermod -aG %[2]s $USER`, and log in again", device, group.Name)
		}
	}
	return fmt.Errorf("%s is not open to this user; check its owner and its mode, or add a udev rule for it", device)
}

// mayKeepFilesIn judges a directory that is still to be made by the one above it.
func mayKeepFilesIn(dir string) error {
	info, err := os.Stat(dir)
	if errors.Is(err, fs.ErrNotExist) && dir != filepath.Dir(dir) {
		return mayKeepFilesIn(filepath.Dir(dir))
	}
	if err == nil {
		err = unix.Access(dir, unix.W_OK|unix.X_OK)
	}
	if err != nil {
		return fmt.Errorf("%s can't hold the rig's files (%w); run this as the user who runs the rig, or set data_dir", dir, err)
	}
	if owner := info.Sys().(*syscall.Stat_t).Uid; os.Geteuid() == 0 && owner != 0 {
		return fmt.Errorf("%s belongs to another user, who could not read what root writes there; run this with `sudo -u '#%d'`", dir, owner)
	}
	return nil
}
