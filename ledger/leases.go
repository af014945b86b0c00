package ledger

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"github.com/robothand/robothand/action"
)

const (
	usualLease    = 5 * time.Minute
	shortestLease = time.Second
	longestLease  = time.Hour
)

// lease reserves a phone for whoever has its id, of which only the hash is kept.
type lease struct {
	hash             string
	lengthMs, endsMs int64
	// fence rises with each lease on the phone, and outlives it.
	fence int64
}

func (s *lease) live() bool { return s.hash != "" && now().UnixMilli() < s.endsMs }

func (s *lease) renew() { s.endsMs = now().UnixMilli() + s.lengthMs }

func (s *lease) ends() time.Time { return time.UnixMilli(s.endsMs).UTC() }

// use lets in the holder of a live lease, and renews it. With no lease it lets in anyone who names none.
func (s *lease) use(id string) *action.Error {
	switch {
	case id == "" && s.live():
		return action.Errorf(action.DeviceLeased, "The phone is leased.").With("expiresAt", s.ends())
	case id == "":
		*s = lease{fence: s.fence}
	case !s.live() || hashSecret(id) != s.hash:
		return action.Errorf(action.LeaseExpired, "The lease has expired, has been released, or is not for this phone.")
	default:
		s.renew()
	}
	return nil
}

// Acquire leases a phone until it has gone unused for length, or five minutes
// when that is zero. Given the id of the current lease, it renews that.
func (l *Ledger) Acquire(ctx context.Context, caller Caller, phone, leaseID string, length time.Duration) (action.Lease, *action.Error) {
	device, err := l.reach(caller, action.ScopeControl, phone)
	if err != nil {
		return action.Lease{}, err
	}
	if length != 0 && (length < shortestLease || length > longestLease) {
		return action.Lease{}, action.Errorf(action.ValidationFailed, "A lease lasts from %.0f to %.0f seconds.", shortestLease.Seconds(), longestLease.Seconds())
	}
	status, err := l.rigs.Status(ctx, device)
	if err != nil {
		return action.Lease{}, l.explainAbsence(device, err)
	}
	granted := action.Lease{LeaseID: cmp.Or(leaseID, newSecret("lse_"))}
	err = l.changeHold(device, func(h *hold) *action.Error {
		if err := h.lease.use(leaseID); err != nil {
			return err
		}
		if leaseID == "" {
			if h.claim != "" {
				return busy()
			}
			h.lease = lease{hash: hashSecret(granted.LeaseID), fence: max(h.lease.fence, int64(status.LastFence)) + 1}
		}
		h.lease.lengthMs = cmp.Or(length.Milliseconds(), h.lease.lengthMs, usualLease.Milliseconds())
		h.lease.renew()
		granted.ExpiresAt = h.lease.ends()
		return nil
	})
	if err != nil {
		return action.Lease{}, err
	}
	return granted, nil
}

// Release ends a lease, and reports whether it was live. A repeat does nothing.
func (l *Ledger) Release(caller Caller, phone, leaseID string) (action.Release, *action.Error) {
	device, err := l.reach(caller, action.ScopeControl, phone)
	if err != nil {
		return action.Release{}, err
	}
	if leaseID == "" {
		return action.Release{}, action.Errorf(action.ValidationFailed, "Give the leaseId of the lease to release.")
	}
	err = l.changeHold(device, func(h *hold) *action.Error {
		err := h.lease.use(leaseID)
		h.lease = lease{fence: h.lease.fence}
		return err
	})
	if err != nil && err.Code == action.LeaseExpired {
		return action.Release{}, nil
	}
	return action.Release{Released: err == nil}, err
}

// renew is for a read, which needs no lease but counts as a use of one that it names.
func (l *Ledger) renew(device action.Device, leaseID string) *action.Error {
	if leaseID == "" {
		return nil
	}
	return l.changeHold(device, func(h *hold) *action.Error { return h.lease.use(leaseID) })
}

func (l *Ledger) changeHold(device action.Device, change func(*hold) *action.Error) *action.Error {
	for {
		h, err := l.store.hold(device)
		if err != nil {
			return l.storeFailed(err)
		}
		if refusal := change(&h); refusal != nil {
			return refusal
		}
		if err := l.store.write(h.put); !errors.Is(err, errChanged) {
			return l.storeFailed(err)
		}
	}
}

func newSecret(prefix string) string { return prefix + strings.ToLower(rand.Text()) }
