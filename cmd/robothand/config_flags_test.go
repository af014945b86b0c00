package main

import (
	"os"

	"github.com/robothand/robothand/configs"
)

// No test may find the config of a real rig on this computer.
func init() {
	if os.Setenv("XDG_CONFIG_HOME", "/nonexistent") != nil || os.Unsetenv(configs.PathVariable) != nil {
		panic("the environment can't be set")
	}
}
