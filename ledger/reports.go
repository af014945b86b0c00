package ledger

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/robothand/robothand/action"
)

const usualPageSize = 100

// Receipt looks a key up. It renews a lease that is live, and answers whether or not it is.
func (l *Ledger) Receipt(caller Caller, phone, leaseID, key string) (action.Lookup, *action.Error) {
	device, refusal := l.reach(caller, action.ScopeRead, phone)
	if refusal = cmp.Or(refusal, action.CheckReceiptKey(key)); refusal != nil {
		return action.Lookup{}, refusal
	}
	_ = l.renew(device, leaseID) // whoever has lost a lease still needs to learn what happened
	e, err := l.store.entry(device, key)
	if e == nil || err != nil {
		return action.Lookup{}, l.storeFailed(err)
	}
	return action.Lookup{Found: true, Receipt: &e.Receipt}, nil
}

// selection is a WHERE clause over the receipts of actions. A caller's values travel only as its arguments.
type selection struct {
	text strings.Builder
	args []any
}

// and adds a condition if it is wanted. %d in it stands for the value's number.
func (s *selection) and(wanted bool, condition string, value any) {
	if wanted {
		s.args = append(s.args, value)
		fmt.Fprintf(&s.text, " AND "+condition, len(s.args))
	}
}

func (l *Ledger) selectReceipts(caller Caller, f action.Filter) (*selection, *action.Error) {
	if err := l.permit(caller, action.ScopeRead); err != nil {
		return nil, err
	}
	s := &selection{args: []any{caller.Org}}
	s.text.WriteString(`org_id = $1 AND step = 1`)
	for _, name := range [][3]string{{"phone id", "device_id", f.Phone}, {"action", "action", string(f.Action)}, {"status", "status", string(f.Status)}, {"key name", "actor", f.Actor}} {
		if err := action.CheckID(name[0], name[2]); err != nil && name[2] != "" {
			return nil, err
		}
		s.and(name[2] != "", name[1]+` = $%d`, name[2])
	}
	s.and(!f.Since.IsZero(), `requested_ms >= $%d`, f.Since.UnixMilli())
	s.and(!f.Until.IsZero(), `requested_ms < $%d`, f.Until.UnixMilli())
	if f.Review {
		s.text.WriteString(` AND review = 1`)
	}
	return s, nil
}

// Receipts lists the receipts of actions, newest first, from an earlier page's cursor or else from 0.
func (l *Ledger) Receipts(caller Caller, filter action.Filter, cursor int64, size int) (action.ReceiptPage, *action.Error) {
	page := action.ReceiptPage{Receipts: []action.Receipt{}}
	s, refusal := l.selectReceipts(caller, filter)
	if refusal != nil {
		return page, refusal
	}
	if size = cmp.Or(size, usualPageSize); size < 0 || size > action.MaxPageSize {
		return page, action.Errorf(action.ValidationFailed, "A page has from 1 to %d receipts.", action.MaxPageSize)
	}
	before, order := `(requested_ms, id) < (SELECT requested_ms, id FROM receipts WHERE org_id = $1 AND id = $%d)`, `requested_ms DESC, id DESC`
	if filter.Phone != "" {
		before, order = `id < $%d`, `id DESC`
	}
	s.and(cursor != 0, before, cursor)
	found, err := all(l.store.reports, entryFields, fmt.Sprintf(`%s%s ORDER BY %s LIMIT %d`, selectEntries, &s.text, order, size+1), s.args...)
	if len(found) > size {
		found, page.Next = found[:size], found[size-1].id
	}
	for _, e := range found {
		page.Receipts = append(page.Receipts, e.Receipt)
	}
	return page, l.storeFailed(err)
}

// Usage counts the receipts that Receipts would list.
func (l *Ledger) Usage(caller Caller, filter action.Filter) (action.Usage, *action.Error) {
	usage := action.Usage{OrgID: caller.Org, ByDevice: map[string]action.Tally{}, ByAction: map[string]action.Tally{}}
	s, refusal := l.selectReceipts(caller, filter)
	if refusal != nil {
		return usage, refusal
	}
	type group struct {
		phone, kind string
		action.Tally
	}
	groups, err := all(l.store.reports,
		func(g *group) []any {
			return []any{&g.phone, &g.kind, &g.Actions, &g.Committed, &g.Failed, &g.Pending, &g.NeedsReview}
		},
		`SELECT device_id, action, count(*), count(*) FILTER (WHERE status = 'committed'), count(*) FILTER (WHERE status = 'failed'),
			count(*) FILTER (WHERE status = 'pending'), count(*) FILTER (WHERE review = 1)
		FROM receipts WHERE `+s.text.String()+` GROUP BY device_id, action`, s.args...)
	for _, g := range groups {
		usage.Tally = usage.Plus(g.Tally)
		usage.ByDevice[g.phone], usage.ByAction[g.kind] = usage.ByDevice[g.phone].Plus(g.Tally), usage.ByAction[g.kind].Plus(g.Tally)
	}
	return usage, l.storeFailed(err)
}
