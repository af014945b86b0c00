// Package phone is the virtual bench's phone: where it lies, what its digitiser
// feels, its apps, and the pictures that they show. What it feels and does
// depends only on the board's clock; the host's clock only paces the display.
// How the phone looks to a camera is left to sim/camera.
package phone

import (
	"math/rand/v2"
	"sync"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/sim/desk"
)

// Phone is safe for concurrent use.
type Phone struct {
	now func() time.Time
	// midnight is the host's time at which the status bar would have read 0:00.
	midnight time.Time
	// running counts what keeps a Chromium going.
	running sync.WaitGroup

	mu        sync.Mutex
	placement Placement
	digitiser digitiser
	stylus    stylusWatch
	apps      apps
	scroller  scroller
	display   timeline
	browser   *browser
	off       bool
	notified  time.Time
	// dimmed shows nothing though the phone is awake, and darkBars is the browser's dark theme.
	dimmed, darkBars bool
	// dozing is the digitiser of the dark screen.
	dozing   digitiser
	spinning bool
	// busyUntilMs ends a "Loading" screen, on the board's clock.
	busyUntilMs float64
}

// New lays a phone on the bed, showing its launcher.
func New(seed uint64) *Phone { return newPhone(seed, time.Now) }

func newPhone(seed uint64, now func() time.Time) *Phone {
	const stream = 0x70686f6e65
	rng := rand.New(rand.NewPCG(seed, stream))
	p := &Phone{now: now, placement: place(rng), apps: apps{screen: launcherScreen, switches: factorySwitches}}
	p.midnight = now().Add(-time.Duration(rng.Int64N(int64(24 * time.Hour))))
	p.showNow()
	return p
}

// Close leaves any page that is open.
func (p *Phone) Close() {
	p.ShowApps()
	p.running.Wait()
}

// Feel implements desk.Glass.
func (p *Phone) Feel(c desk.Contact) {
	p.mu.Lock()
	defer p.mu.Unlock()
	tip := sample{at: p.placement.ToScreen(c.At), time: c.Time}
	inside := Screen.Contains(action.Point(tip.at))
	p.stylus.see(c.Phase, tip, inside)

	felt := c.Grounded && inside
	if p.off {
		p.doze(c, tip, felt)
		felt = false
	}
	if felt {
		p.digitiser.sense(tip, p.now())
		p.follow(p.digitiser.live)
	}
	if felt && c.Phase != desk.Up {
		return
	}
	s := p.digitiser.live
	if touch, ok := p.digitiser.lift(); ok {
		p.react(touch, s)
	}
}

// Placement is where the phone lies now.
func (p *Phone) Placement() Placement {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.placement
}

// Touches lists all that the digitiser registered, oldest first.
func (p *Phone) Touches() []Touch {
	p.mu.Lock()
	defer p.mu.Unlock()
	return append([]Touch{}, p.digitiser.touches...)
}

// State is what the phone holds. It changes at a lift; the display follows later.
type State struct {
	// Screen is one of the names in apps.go, or off.
	Screen string `json:"screen"`
	// Fields holds the text of each input on the screen.
	Fields       map[string]string `json:"fields"`
	StylusDown   bool              `json:"stylusDown"`
	Stylus       Stylus            `json:"stylus"`
	CartItems    int               `json:"cartItems"`
	Payments     int               `json:"payments"`
	Switches     map[string]bool   `json:"switches"`
	ScrollPx     int               `json:"scrollPx"`
	Notification bool              `json:"notification"`
	Rotation     Rotation          `json:"rotation"`
	Keyboard     bool              `json:"keyboard"`
	// Account is who has signed in, Sent the last message, and Address the browser's page.
	Account string `json:"account"`
	Sent    string `json:"sent"`
	Address string `json:"address"`
	// Running lists the apps that have been opened and not stopped, the latest first.
	Running   []string `json:"running"`
	WrongPINs int      `json:"wrongPins"`
}

// State reads the phone.
func (p *Phone) State() State {
	p.mu.Lock()
	defer p.mu.Unlock()
	state := State{
		Screen: p.apps.look().screen, Fields: p.apps.forms.byName(p.apps.look().screen),
		StylusDown: p.stylus.Down, Stylus: p.stylus.Stylus,
		CartItems: p.apps.cart.items(), Payments: p.apps.payments,
		Switches: p.apps.switches.byLabel(), ScrollPx: p.apps.scrollPx,
		Notification: p.bannerAt(p.now()) > 0, Rotation: p.apps.look().rotation,
		Keyboard: p.apps.look().keys.page != noKeys, Running: append([]string{}, p.apps.recent...), WrongPINs: p.apps.wrongPINs,
		Account: p.apps.forms.account, Sent: p.apps.forms.sent, Address: p.apps.forms.address,
	}
	if p.off {
		state.Screen = "off"
	}
	return state
}

// ShowApps leaves a picture or a page, for the app that was open before it.
func (p *Phone) ShowApps() { p.byHand(func() {}) }

// byHand wakes the phone, leaves any picture or page, and shows the change at once.
func (p *Phone) byHand(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.off, p.scroller, p.busyUntilMs = false, scroller{}, 0
	p.uncover()
	change()
	p.showNow()
}

func (p *Phone) uncover() {
	if p.browser != nil {
		p.browser.leave()
	}
	p.browser, p.apps.cover = nil, look{}
}

// Bump slides the phone over the bed and turns it anticlockwise about its centre.
func (p *Phone) Bump(by desk.MM, degrees float64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.placement.Centre.X += by.X
	p.placement.Centre.Y += by.Y
	p.placement.Degrees += degrees
}

// SwitchOff darkens the screen, which then feels nothing but a double tap.
func (p *Phone) SwitchOff() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.off = true
	if p.apps.secured {
		p.apps.lock = lock{screen: lockScreen}
		p.showNow()
	}
}

// Dim turns the brightness down to nothing. The phone stays awake.
func (p *Phone) Dim() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.dimmed = true
}

// DarkenBars gives the next page that opens a dark address bar and a black navigation bar.
func (p *Phone) DarkenBars() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.darkBars = true
}

// Notify slides a banner in at the top for a few seconds.
func (p *Phone) Notify() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.notified = p.now()
}

// Mend lights the screen and takes any banner or animation away.
func (p *Phone) Mend() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.dimmed, p.darkBars = false, false
	p.off, p.notified, p.spinning = false, time.Time{}, false
}
