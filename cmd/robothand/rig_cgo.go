//go:build cgo

package main

import "github.com/spf13/cobra"

// rigCommands are the commands that need OpenCV.
func rigCommands() []*cobra.Command {
	return []*cobra.Command{
		initCommand(), doctorCommand(), calibrateCommand(), upCommand(), rigCommand(), measureCommand(),
		demoCommand(), simCommand(), readCommand(), teachCommand(),
	}
}
