package phone

import "fmt"

// Opening is an app to open, and how it is to look until the next is opened.
type Opening struct {
	App string
	// Rotation is for the settings alone. Leaving them turns the interface back.
	Rotation Rotation
	Dark     bool
	// Keyboard is qwerty (the default), qwertz or azerty.
	Keyboard string
}

// Open opens an app afresh. The count of payments is never reset.
func (p *Phone) Open(o Opening) error {
	layout := o.Keyboard
	if layout == "qwerty" {
		layout = ""
	}
	switch _, known := letterRows[layout]; {
	case !known:
		return fmt.Errorf("this phone has no keyboard %q; use qwerty, qwertz or azerty", layout)
	case o.App != launcherScreen && o.App != lockScreen && iconOf(o.App) < 0:
		return fmt.Errorf("this phone has no app %q; open launcher, settings, shop, signin, notes, messages, browser or lock", o.App)
	case o.Rotation != Upright && (o.App != settingsScreen || o.Rotation != Left && o.Rotation != Right):
		return fmt.Errorf("%s does not turn by %d degrees; open settings with a rotation of 0, 90 or 270", o.App, o.Rotation)
	}
	p.byHand(func() {
		p.apps.dark, p.apps.keyboard.layout = o.Dark, layout
		p.apps.secured, p.apps.lock = o.App == lockScreen, lock{}
		p.apps.forms.erase(o.App)
		if p.apps.open(launcherScreen); iconOf(o.App) >= 0 {
			p.apps.launch(o.App)
		}
		p.apps.rotation = o.Rotation
		switch o.App {
		case settingsScreen:
			p.apps.switches = factorySwitches
		case shopScreen:
			p.apps.cart, p.apps.markUpCents = basket{}, 0
		case lockScreen:
			p.apps.lock.screen = lockScreen
		}
	})
	return nil
}
