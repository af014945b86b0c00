package grbl

import (
	"fmt"
	"time"

	"github.com/robothand/robothand/sim/gantry"
	"github.com/robothand/robothand/sim/uart"
)

// StoreSettings types MachineSettings into a real GRBL that is just starting,
// one at a time, as its owner would. It leaves other firmware alone.
func StoreSettings(t *uart.Terminal, machine *gantry.Gantry) error {
	// A first start fills the EEPROM before it greets.
	const firstStart, longestWrite = 2 * time.Second, time.Second
	if _, greeted := t.ReadUntil(firstStart, "Grbl "); !greeted {
		return t.Err
	}
	// Then it mends its startup lines, deaf and with errors of its own.
	for talking := true; talking; {
		_, talking = t.ReadLine(longestWrite / 2)
	}
	for _, s := range MachineSettings(machine) {
		line := fmt.Sprintf("$%d=%g", s.Number, s.Value)
		t.Send(line + "\n")
		if said, stored := t.ReadUntil(longestWrite, "ok"); !stored && t.Err == nil {
			return fmt.Errorf("the firmware greets as Grbl but answered %s with %q; start it with blank settings", line, said)
		}
	}
	return t.Err
}
