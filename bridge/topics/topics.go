// Package topics names the topics of the MQTT contract, and says which end
// publishes on each. What they carry is left to the bridge.
package topics

import (
	"strings"

	"github.com/robothand/robothand/action"
)

// Root begins every topic.
const Root = "robothand/v1/"

// The last level of each topic.
const (
	Presence = "presence"
	Command  = "command"
	Commit   = "commit"
	Ack      = "ack"
	Query    = "query"
	Reply    = "reply"
	Frame    = "frame"
	Live     = "live"
)

// FromRig lists the topics on which a device's rig publishes.
func FromRig(device action.Device) []string {
	return each(device, Presence, Commit, Reply, Frame, Live)
}

// ToRig lists those that it reads.
func ToRig(device action.Device) []string { return each(device, Command, Ack, Query) }

func each(device action.Device, leaves ...string) (names []string) {
	for _, leaf := range leaves {
		names = append(names, Of(device, leaf))
	}
	return names
}

// Of is one of a device's topics.
func Of(device action.Device, leaf string) string {
	return Root + device.Org + "/" + device.ID + "/" + leaf
}

// Parse undoes Of.
func Parse(name string) (device action.Device, leaf string, ok bool) {
	rest, ok := strings.CutPrefix(name, Root)
	levels := strings.Split(rest, "/")
	if !ok || len(levels) != 3 {
		return device, "", false
	}
	device = action.Device{Org: levels[0], ID: levels[1]}
	return device, levels[2], device.Validate() == nil
}
