package grbl

import (
	"fmt"
	"time"
)

// Dialect is how one firmware differs from the others that speak this protocol.
type Dialect struct {
	// ResetsOnOpen is false for a board with its own USB, which runs on when
	// its port is opened, and so never greets.
	ResetsOnOpen bool

	bootLog    []string
	banner     string
	unlockHint string   // follows the banner in an alarm
	unhomed    string   // takes its place when the machine must home
	version    string   // takes the text stored with $I=
	options    string   // takes the build's letters for a CoreXY
	moreInfo   []string // further lines of $I

	rxBuffer, longestLine, plannerBlocks int
	dwellStep, alarmPause, eepromByte    time.Duration
	speedUp                              time.Duration // how many times faster than an Uno it computes

	// defaults are added to the stock settings, or replace them.
	defaults map[int]float64
	// listed, when set, are the only settings that exist; all but $10 are read-only.
	listed []int

	stickyErrors      bool // an error answers all G-code until an empty line or a $ command
	badHomeSticks     bool // a mistyped $H leaves the state at Home until a reset
	refusesUnlock     bool // $X does not stand in for homing
	forgivesSoftLimit bool // the reset after a soft limit unlocks a homed machine
	feedsHead         bool // on a CoreXY, F is the speed of the head and not of the belts
	joinsCRLF         bool
	dropsAbortedOK    bool // a line cut short by a reset gets no answer
	explains          bool // a message follows each error
	alwaysReports     bool // ? is answered while homing
	reportsInAlarm    bool // ? is answered after a limit alarm
}

var stock = Dialect{
	ResetsOnOpen: true,
	banner:       "Grbl 1.1h ['$' for help]",
	unlockHint:   "[MSG:'$H'|'$X' to unlock]",
	version:      "[VER:1.1h.20190830:%s]",
	options:      "[OPT:V%s,15,128]",
	rxBuffer:     128, longestLine: 79, plannerBlocks: 15,
	dwellStep: 50 * time.Millisecond, alarmPause: 500 * time.Millisecond,
	eepromByte: 3400 * time.Microsecond, speedUp: 1,
	badHomeSticks: true,
}

var grblHAL = Dialect{
	banner:     "GrblHAL 1.1f ['$' or '$HELP' for help]",
	unlockHint: stock.unlockHint,
	unhomed:    "ALARM:11\r\n[MSG:Homing cycle required]",
	version:    "[VER:1.1f.20260817:%s]",
	options:    "[OPT:VN%s,100,1024,3,0]",
	moreInfo:   []string{"[NEWOPT:ENUMS,RT+,HOME,SED]", "[FIRMWARE:grblHAL]"},
	rxBuffer:   1024, longestLine: 256, plannerBlocks: 100,
	dwellStep: 50 * time.Millisecond, alarmPause: 100 * time.Millisecond, speedUp: 10,
	defaults:     map[int]float64{setReport: 511, 14: 0, 15: 0, 16: 0, 17: 0, 18: 0, 19: 0, 398: 100},
	stickyErrors: true, joinsCRLF: true, dropsAbortedOK: true, reportsInAlarm: true, refusesUnlock: true, feedsHead: true,
}

var fluidNC = Dialect{
	ResetsOnOpen: true,
	bootLog: []string{
		"ets Jul 29 2019 12:21:46", "", "rst:0x1 (POWERON_RESET),boot:0x13 (SPI_FAST_FLASH_BOOT)",
		"[MSG:INFO: FluidNC v4.0.0]", "[MSG:INFO: Configuration file:config.yaml]",
	},
	banner:   "Grbl 4.0 [FluidNC v4.0.0 (noradio) '$' for help]",
	unhomed:  "[MSG:INFO: ALARM: Unhomed]\r\nALARM:14",
	version:  "[VER:4.0 FluidNC v4.0.0 (esp32-noradio) :%s]",
	options:  "[OPT:PH%sS]",
	rxBuffer: 256, longestLine: 254, plannerBlocks: 15,
	dwellStep: time.Millisecond, alarmPause: 500 * time.Millisecond, speedUp: 10,
	listed:    []int{10, 20, 21, 22, 23, 30, 32, 100, 101, 102, 110, 111, 112, 120, 121, 122, 130, 131, 132},
	joinsCRLF: true, dropsAbortedOK: true, explains: true, alwaysReports: true, reportsInAlarm: true,
	forgivesSoftLimit: true, feedsHead: true,
}

// DialectNamed finds a dialect. The empty name means stock GRBL.
func DialectNamed(name string) (*Dialect, error) {
	switch name {
	case "", "grbl":
		return &stock, nil
	case "grblhal":
		return &grblHAL, nil
	case "fluidnc":
		return &fluidNC, nil
	}
	return nil, fmt.Errorf("unknown dialect %q; use grbl, grblhal or fluidnc", name)
}
