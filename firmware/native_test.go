package firmware_test

import (
	"context"
	"fmt"
	"os"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/firmware/mcu"
	"github.com/robothand/robothand/firmware/native"
	"github.com/robothand/robothand/sim/robot"
)

// emulateVariable, when set, also tries the AVR image with each machine and
// stylus in real time, which takes minutes. Package native does that on a made-up clock.
const emulateVariable = "ROBOTHAND_LONG"

// unoImage stays open, so that it needs no name that would outlive the tests.
var unoImage *os.File

func init() {
	dir, err := os.MkdirTemp("", "firmware")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	path, err := mcu.Build(context.Background(), dir)
	if err == nil {
		unoImage, err = os.Open(path)
	}
	if err != nil {
		panic(err)
	}
	hosted := kind{name: "native", drive: driveNative, timesItself: true, robot: robot.Options{Board: configs.Native}}
	uno := hosted
	uno.name, uno.robot.Firmware = "uno", fmt.Sprintf("/dev/fd/%d", unoImage.Fd())
	everyKind, drivers = append(everyKind, hosted, uno), append(drivers, hosted)
	if os.Getenv(emulateVariable) != "" {
		drivers = append(drivers, uno)
	}
}

func driveNative(c configs.Config) firmware.Board {
	return native.New(native.Options{Board: c.Board, Machine: c.Machine, Stylus: c.Stylus})
}
