package album

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/robothand/robothand/action"
)

// hushFile exists while typed text may be on the screen, so that a restart does not forget it. It holds the typist's name.
const hushFile = "hushed"

// secrecy is what the screen and the arm may be giving away. It is guarded by the album's lock.
type secrecy struct {
	// hushed lasts from a secret action until the phone has left that screen, and acting until that action has ended.
	hushed, acting bool
	// lingers is how long after either the camera may still show something of it.
	lingers time.Time
	// typist is whose secrets they are. It is empty if that is not known, or if they are more than one caller's.
	typist string
}

func loadSecrecy(dir string) secrecy {
	typist, err := os.ReadFile(filepath.Join(dir, hushFile))
	return secrecy{hushed: !errors.Is(err, fs.ErrNotExist), typist: string(typist)}
}

// Secret reports whether a shot that arrived at this time may show a secret, and whose.
func (a *Album) Secret(arrived time.Time) (typist string, secret bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.shows(arrived) {
		return "", false
	}
	return a.typist, true
}

func (a *Album) shows(at time.Time) bool {
	return a.acting || a.withholds() || at.Before(a.lingers)
}

func (a *Album) withholds() bool { return a.hushed && !a.AfterSecrets }

func (a *Album) hush(actor string) {
	if a.shows(time.Now()) && a.typist != actor {
		actor = ""
	}
	if !a.hushed || a.typist != actor {
		a.warn(os.WriteFile(filepath.Join(a.Dir, hushFile), []byte(actor), 0o600))
	}
	a.hushed, a.acting, a.typist = true, true, actor
}

func (a *Album) unhush(done action.Action, outcome action.Outcome) {
	if a.acting || a.withholds() {
		a.acting, a.lingers = false, time.Now().Add(a.Settle)
	}
	if a.hushed && outcome.Status == action.Committed && done.Type.LeavesScreen() {
		a.hushed = false
		a.warn(os.Remove(filepath.Join(a.Dir, hushFile)))
	}
}
