package ledger

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

const beatsPerLapse = 10

// pulse is a ledger's count of heartbeats. Each ledger times the others' on its
// own monotonic clock, so no wall clocks need to agree.
type pulse struct {
	bootID string
	beats  int64
	since  time.Time
}

func (l *Ledger) secretCheck() string { return hex.EncodeToString(l.mac("secret check")) }

// join takes the place of this ledger's last process, and closes what that left in flight.
func (l *Ledger) join() error {
	stranger, err := first(all(l.store.read, itself[string], `SELECT name FROM ledgers WHERE name <> $1 AND secret_check <> $2`, l.options.Name, l.secretCheck()))
	if err != nil {
		return err
	}
	if stranger != nil {
		return fmt.Errorf("its secret is not that of %s, which shares the database; copy the file ledger-secret from there", *stranger)
	}
	if err := l.store.write(func(tx session) error { return exec(tx, `DELETE FROM ledgers WHERE name = $1`, l.options.Name) }); err != nil {
		return err
	}
	return l.beat()
}

func (l *Ledger) leave() {
	_ = l.store.writeOne(`DELETE FROM ledgers WHERE boot_id = $1`, l.bootID) // or else its heartbeat lapses
}

func (l *Ledger) keepBeating() {
	tick := time.NewTicker(l.options.Lapse / beatsPerLapse)
	defer tick.Stop()
	for {
		select {
		case <-l.alive.Done():
			return
		case <-tick.C:
			if err := l.beat(); err != nil {
				l.options.Log.Error("the ledger's heartbeat failed; check its database", "error", err)
			}
		}
	}
}

func (l *Ledger) announce() error {
	return l.store.writeOne(`INSERT INTO ledgers (boot_id, name, secret_check, beats) VALUES ($1, $2, $3, 1)
		ON CONFLICT (boot_id) DO UPDATE SET beats = ledgers.beats + 1`, l.bootID, l.options.Name, l.secretCheck())
}

// beat says that this ledger lives, and closes the batches that nobody is running.
func (l *Ledger) beat() error {
	if l.store.shared {
		if err := l.announce(); err != nil {
			return err
		}
	}
	// Claims are read first: a ledger joins before it claims, so a new one cannot seem dead.
	holds, err := l.store.claimedHolds()
	if err != nil {
		return err
	}
	if err := l.takePulses(); err != nil {
		return err
	}
	for _, h := range holds {
		if l.abandoned(h.claim) {
			err = errors.Join(err, l.interrupt(h))
		}
	}
	return errors.Join(err, l.listOwing())
}

// listOwing learns of unanswered commands, whichever ledger sent them.
func (l *Ledger) listOwing() error {
	owing, err := l.store.devicesThatOweAnswers()
	for _, device := range owing {
		l.owing.Store(device, true)
	}
	return err
}

// takePulses leaves in l.pulses the ledgers that count as alive.
func (l *Ledger) takePulses() error {
	found, err := all(l.store.read, func(p *pulse) []any { return []any{&p.bootID, &p.beats} }, `SELECT boot_id, beats FROM ledgers`)
	if err != nil {
		return err
	}
	pulses := map[string]pulse{}
	for _, p := range found {
		if p.since = time.Now(); l.pulses[p.bootID].beats == p.beats {
			p.since = l.pulses[p.bootID].since
		}
		if time.Since(p.since) < l.options.Lapse || l.store.writeOne(`DELETE FROM ledgers WHERE boot_id = $1 AND beats = $2`, p.bootID, p.beats) != nil {
			pulses[p.bootID] = p
		}
	}
	l.pulses = pulses
	return nil
}

func (l *Ledger) newClaim() string { return l.bootID + "/" + strconv.FormatUint(l.claims.Add(1), 10) }

// abandoned also covers a claim of our own, from a write that was reported as failed and yet took effect.
func (l *Ledger) abandoned(claim string) bool {
	owner, _, _ := strings.Cut(claim, "/")
	if owner == l.bootID {
		_, running := l.running.Load(claim)
		return !running
	}
	_, alive := l.pulses[owner]
	return !alive
}

// interrupt closes a batch and takes its claim away, so that an owner that was only frozen can write no more.
func (l *Ledger) interrupt(h hold) error {
	r, err := l.store.recordAt(h.Device, h.key)
	if err != nil {
		return err
	}
	r.last().interrupt()
	h.free(r.last())
	switch err := l.store.save(r, h.put); {
	case err == nil:
		l.track(r.last())
	case !errors.Is(err, errChanged): // which means that it has moved on, or another ledger has closed it
		return err
	}
	return nil
}
