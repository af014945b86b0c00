package ledger

import (
	"testing"
	"time"

	"github.com/robothand/robothand/action"
)

func TestPassesExpireAndAreSweptAway(t *testing.T) {
	onEachStore(t, func(t *testing.T, l *lab) {
		l.must(l.store.Admin(device.Org).SetOwnerKey("owner", "key"))
		owner, refusal := l.Authenticate("key")
		if refusal != nil {
			t.Fatal(refusal)
		}
		lapsed, _ := l.issueForKey(passKind{sessionPass.prefix, -time.Second}, owner, "key")
		if _, refusal := l.Authenticate(lapsed.Token); refusal == nil || refusal.Code != action.Unauthorized {
			t.Errorf("an expired session got %v", refusal)
		}
		ticket, _ := l.IssueTicket(owner, "key")
		session, _ := l.OpenSession(Caller{}, ticket.Token)
		if caller, refusal := l.Authenticate(session.Token); refusal != nil || caller.Name != "owner" {
			t.Errorf("the session is %+v, %v", caller, refusal)
		}
		if kept, err := all(l.store.read, itself[string], `SELECT hash FROM passes`); err != nil || len(kept) != 1 || kept[0] == session.Token {
			t.Errorf("the store holds %q, %v", kept, err)
		}
	})
}
