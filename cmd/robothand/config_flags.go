package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/robothand/robothand/configs"
)

// configFlags are the flags that choose a configuration.
type configFlags struct {
	path    string
	dataDir string
}

const configHelp = "YAML config `FILE` (default: $" + configs.PathVariable + ", or ~/.config/robothand/rig.yaml)"

func (f *configFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&f.path, "config", "c", "", configHelp)
	cmd.Flags().StringVar(&f.dataDir, "data", "", "data `DIR`, in place of the config's data_dir")
}

// file is the config in force, or empty for the built-in settings.
func (f *configFlags) file() string { return cmp.Or(f.path, configs.Find()) }

func (f *configFlags) load() (configs.Config, error) { return f.loadFrom(f.file()) }

func (f *configFlags) loadFrom(path string) (configs.Config, error) {
	config := configs.Default()
	if path != "" {
		var err error
		if config, err = configs.Load(path); err != nil {
			return config, err
		}
	}
	if f.dataDir != "" {
		config.DataDir = f.dataDir
	}
	return config, nil
}
