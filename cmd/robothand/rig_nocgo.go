//go:build !cgo

package main

import "github.com/spf13/cobra"

// rigCommands is empty here: the rig needs OpenCV, and so cgo.
func rigCommands() []*cobra.Command { return nil }
