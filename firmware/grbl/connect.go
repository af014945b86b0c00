package grbl

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/firmware/serialport"
)

type dialect string

const (
	stock   dialect = "GRBL"
	grblHAL dialect = "grblHAL"
	fluidNC dialect = "FluidNC"
)

// identity is what the board says of itself.
type identity struct {
	dialect dialect
	// options are the letters of its [OPT:] line.
	options string
	// skipsFiller is true when the board throws fillerByte away unseen.
	skipsFiller bool
}

// bootTime allows for an ESP32, which takes seconds to start.
const bootTime = 8 * time.Second

func (b *Board) connect(ctx context.Context) (err error) {
	if err := configs.ValidateDriver(b.options.Board, b.options.Machine, b.options.Stylus); err != nil {
		return err
	}
	if len(b.switchFaults) >= homingTries {
		return fmt.Errorf("homing has been given up until the rig is restarted: %w", b.switchFaults[0])
	}
	if b.link, err = dial(b.options.Board); err != nil {
		return err
	}
	if b.identity, err = b.greet(ctx); err != nil {
		return err
	}
	if err := b.identity.suits(b.options.Machine); err != nil {
		return err
	}
	if err := b.checkStartupLines(ctx); err != nil {
		return err
	}
	if b.settings, err = b.checkSettings(ctx); err != nil {
		return err
	}
	return b.home(ctx)
}

// greet begins with a reset, since a killed host may have left the stylus down.
// Opening the port may have restarted the board too, so a first try can meet a
// boot loader. No line is sent until a status report shows that this is GRBL.
func (b *Board) greet(ctx context.Context) (identity, error) {
	for until := time.Now().Add(bootTime); time.Now().Before(until); {
		banner, err := b.link.reset(ctx)
		if strings.Contains(banner, "Grbl 0.") {
			return identity{}, errors.New("it runs a GRBL older than 1.1; flash GRBL 1.1")
		}
		if err == nil || errors.Is(err, serialport.ErrSilent) {
			var id identity
			if id, err = b.identify(ctx, banner); err == nil {
				return id, nil
			}
		}
		if errors.Is(err, serialport.ErrUnplugged) || errors.Is(err, firmware.ErrStopped) || ctx.Err() != nil {
			return identity{}, err
		}
		// A late answer to this try must not pass for an answer to the next.
		b.link.discard(ctx, until)
	}
	board := b.options.Board
	return identity{}, fmt.Errorf("the device on %s does not answer as GRBL 1.1 at %d baud; check board.port, board.baud and the board's firmware", board.Port, board.Baud)
}

func (b *Board) identify(ctx context.Context, banner string) (identity, error) {
	// grblHAL and FluidNC may follow the banner with an alarm that asks for homing.
	s, err := b.link.query(ctx, bannerTime)
	if errors.Is(err, errAlarm) {
		s, err = b.link.awaitStatus(ctx, time.Now().Add(bannerTime))
	}
	if s.stop {
		err = firmware.ErrStopped
	}
	if err != nil {
		return identity{}, err
	}
	info, err := b.link.command(ctx, "$I")
	if err != nil {
		return identity{}, err
	}
	id := readIdentity(banner, info)
	if id.dialect == stock {
		// Other firmwares can pose as stock GRBL, so this is tried, not assumed.
		_, err = b.link.command(ctx, fillerByte)
		id.skipsFiller = err == nil
		if _, rejected := errors.AsType[rejection](err); rejected {
			_, err = b.link.command(ctx, "")
		}
	}
	return id, err
}

func readIdentity(banner string, info []string) identity {
	id := identity{dialect: stock}
	all := strings.ToLower(banner + strings.Join(info, ""))
	for _, d := range []dialect{grblHAL, fluidNC} {
		if strings.Contains(all, strings.ToLower(string(d))) {
			id.dialect = d
		}
	}
	for _, line := range info {
		if options, ok := strings.CutPrefix(line, "[OPT:"); ok {
			id.options, _, _ = strings.Cut(options, ",")
		}
	}
	return id
}

// suits compares geometries. The board must do the CoreXY sums itself: its
// homing and soft limits work on its own axes, so a host can't do them for it.
func (id identity) suits(machine configs.Machine) error {
	switch built := strings.Contains(id.options, "C"); {
	case id.dialect == fluidNC: // does not report its kinematics
		return nil
	case built && machine.Kind != configs.CoreXY:
		return errors.New("its firmware is built for CoreXY; set machine.kind to corexy, or flash a Cartesian build")
	case !built && machine.Kind == configs.CoreXY:
		return errors.New("its firmware is not built for CoreXY, so it can't home this machine; flash a build with COREXY defined, or correct machine.kind")
	default:
		return nil
	}
}
