package main

import (
	"github.com/spf13/cobra"

	"github.com/robothand/robothand/configs"
)

// configFlags are the flags that choose a configuration.
type configFlags struct {
	path    string
	dataDir string
}

func (f *configFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&f.path, "config", "c", "", "YAML config `FILE` (default: the built-in settings)")
	cmd.Flags().StringVar(&f.dataDir, "data", "", "data `DIR`, in place of the config's data_dir")
}

func (f *configFlags) load() (configs.Config, error) {
	config := configs.Default()
	if f.path != "" {
		var err error
		if config, err = configs.Load(f.path); err != nil {
			return config, err
		}
	}
	if f.dataDir != "" {
		config.DataDir = f.dataDir
	}
	return config, nil
}
