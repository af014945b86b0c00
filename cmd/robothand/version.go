package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// buildInfo is what the Go tools stamped into this binary.
type buildInfo struct {
	// Version is a tag, or a commit's time and hash. It ends in +dirty if the checkout had changes.
	Version  string `json:"version"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
	// Rig is false for a binary that was built without OpenCV.
	Rig bool `json:"rig"`
}

func thisBuild() buildInfo {
	build := buildInfo{Version: "(devel)", Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH, Rig: len(rigCommands()) > 0}
	if stamped, ok := debug.ReadBuildInfo(); ok {
		build.Version = stamped.Main.Version
	}
	return build
}

func (b buildInfo) String() string {
	if !b.Rig {
		return fmt.Sprintf("%s %s %s, without the rig's commands", b.Version, b.Go, b.Platform)
	}
	return fmt.Sprintf("%s %s %s", b.Version, b.Go, b.Platform)
}

func versionCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "version", Short: "Name this build", Args: cobra.NoArgs}
	asJSON := cmd.Flags().Bool("json", false, "print it as one line of JSON")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *asJSON {
			return printJSON(cmd, thisBuild())
		}
		_, err := fmt.Fprintln(cmd.OutOrStdout(), "robothand", thisBuild())
		return err
	}
	return cmd
}
