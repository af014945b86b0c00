package configs

import (
	"embed"
	"fmt"
	"strings"
)

//go:embed cartesian.yaml corexy.yaml delta.yaml scara.yaml
var profiles embed.FS

// Machines lists the kinds of machine, each of which has a profile.
func Machines() []string { return []string{Cartesian, CoreXY, Delta, SCARA} }

// Styluses lists the kinds of stylus.
func Styluses() []string { return []string{Solenoid, Servo, ZStylus} }

// ProfileText is the shipped file for a kind of machine, with its comments.
func ProfileText(machine string) (string, error) {
	text, err := profiles.ReadFile(machine + ".yaml")
	if err != nil {
		return "", fmt.Errorf("there is no profile for a machine %q; use %s", machine, strings.Join(Machines(), ", "))
	}
	return string(text), nil
}

// A hobby servo's times, with the wait for its next pulse.
const servoPressMS, servoLiftMS = 140, 100

// Fitted is the config with a shipped machine, and a kind of stylus with the
// times that are typical of it. An empty stylus means the profile's own.
func (c Config) Fitted(machine, stylus string) (Config, error) {
	text, err := ProfileText(machine)
	if err != nil {
		return c, err
	}
	profile, d, err := decode(machine+".yaml", text)
	if err == nil {
		err = d.problems.err()
	}
	if err != nil {
		return c, err
	}
	c.Machine, c.Stylus = profile.Machine, profile.Stylus
	if stylus != "" {
		c.Stylus.Kind = stylus
	}
	if stylus == Servo {
		c.Stylus.PressMS, c.Stylus.LiftMS = servoPressMS, servoLiftMS
	}
	return c, mechanics(c.Machine, c.Stylus).err()
}
