// Package consoletest works the console in headless Chromium, with real input events.
package consoletest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/robothand/robothand/bridge/rigtest"
)

// watchForFaults collects what a page throws, and what its policy blocks.
const watchForFaults = `window.faults = [];
addEventListener("error", (e) => faults.push(e.message));
addEventListener("unhandledrejection", (e) => faults.push(String(e.reason?.stack ?? e.reason)));
addEventListener("securitypolicyviolation", (e) => faults.push(e.violatedDirective + " blocked " + e.blockedURI));`

// Browser is one tab. The test fails if its last page has thrown, or has broken its own policy.
type Browser struct {
	t   testing.TB
	tab context.Context
}

// Open starts Chromium at a laptop's size, or skips the test if there is none.
func Open(t testing.TB, url string) *Browser {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("install Chromium to test the console")
	}
	process, end := chromedp.NewExecAllocator(context.Background(), append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WSURLReadTimeout(2*rigtest.Patience), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	t.Cleanup(end)
	tab, _ := chromedp.NewContext(process) // ending the process ends the tab
	b := &Browser{t, tab}
	b.Resize(1440, 900)
	_, err = chromedp.Call(tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: watchForFaults})
	b.must(err)
	b.do(chromedp.Navigate(url))
	// Reporting each request to the test would cost more than the request does.
	_, err = chromedp.Call(tab, network.Disable, cdp.Empty{})
	b.must(err)
	t.Cleanup(func() {
		if faults := Eval[[]string](b, "faults"); len(faults) > 0 {
			t.Errorf("the page had faults: %q", faults)
		}
		if t.Failed() {
			t.Logf("the page read:\n%s", Eval[string](b, "document.body.innerText"))
		}
	})
	return b
}

func (b *Browser) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *Browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	b.must(chromedp.Do(b.tab, steps...))
}

// Eval gives the value of a JavaScript expression, or of its promise. Each %s in it is one of args, as JSON.
func Eval[T any](b *Browser, expression string, args ...any) T {
	b.t.Helper()
	for _, arg := range args {
		text, err := json.Marshal(arg)
		b.must(err)
		expression = strings.Replace(expression, "%s", string(text), 1)
	}
	value, err := chromedp.Run(b.tab, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	b.must(err)
	return value
}

// Await waits until an expression is true.
func (b *Browser) Await(expression string, args ...any) {
	b.t.Helper()
	b.Eventually(fmt.Sprint(expression, args), func() bool { return Eval[bool](b, "!!("+expression+")", args...) })
}

// Eventually waits for something that is bound to happen.
func (b *Browser) Eventually(what string, happened func() bool) {
	b.t.Helper()
	rigtest.Eventually(b.t, what, happened)
}

// Reads waits until the page shows a text.
func (b *Browser) Reads(text string) {
	b.t.Helper()
	b.Await("document.body?.innerText.includes(%s)", text)
}

// Shows waits until an element is there and not hidden.
func (b *Browser) Shows(selector string) {
	b.t.Helper()
	b.Await("document.querySelector(%s)?.checkVisibility()", selector)
}

// Plays waits until a live view has a picture.
func (b *Browser) Plays(view string) {
	b.t.Helper()
	b.Await("document.querySelector(%s)?.hidden", ".monitor."+view+" .veil")
}

// Go follows a link within the console.
func (b *Browser) Go(fragment string) { Eval[string](b, "location.hash = %s", fragment) }

// place is where a share of an element's width and height lies in the window.
func (b *Browser) place(element string, x, y float64, args ...any) [2]float64 {
	b.t.Helper()
	b.Await(element, args...)
	return Eval[[2]float64](b, `((e) => {
		e.scrollIntoView({block: "center"});
		const box = e.getBoundingClientRect();
		return [box.left + box.width * %s, box.top + box.height * %s];
	})(`+element+`)`, append([]any{x, y}, args...)...)
}

const bySelector = "document.querySelector(%s)"

// Choose clicks the first button, link or label whose text begins so.
func (b *Browser) Choose(text string) {
	b.t.Helper()
	at := b.place(`[...document.querySelectorAll("button, a, label")].find((e) => e.checkVisibility() && e.innerText.startsWith(%s))`, 0.5, 0.5, text)
	b.do(chromedp.MouseClickXY(at[0], at[1]))
}

// Drag presses the mouse at one share of an element's size, and lets go at another, which may be the same.
func (b *Browser) Drag(selector string, fromX, fromY, toX, toY float64) {
	b.t.Helper()
	from, to := b.place(bySelector, fromX, fromY, selector), b.place(bySelector, toX, toY, selector)
	began := time.Now()
	for i, event := range []input.DispatchMouseEventParams{
		{Type: input.DispatchMouseEventTypeMousePressed, X: from[0], Y: from[1]},
		{Type: input.DispatchMouseEventTypeMouseMoved, X: to[0], Y: to[1]},
		{Type: input.DispatchMouseEventTypeMouseReleased, X: to[0], Y: to[1]},
	} {
		// Stamped, so that a busy machine cannot make a long press of a click.
		event.Button, event.ClickCount, event.Timestamp = input.MouseButtonLeft, 1, input.TimeSinceEpoch(float64(began.UnixMilli()+30*int64(i))/1000)
		_, err := chromedp.Call(b.tab, input.DispatchMouseEvent, event)
		b.must(err)
	}
}

// Click clicks at a share of an element's size.
func (b *Browser) Click(selector string, x, y float64) {
	b.t.Helper()
	b.Drag(selector, x, y, x, y)
}

// Type sends keys to whatever has the focus.
func (b *Browser) Type(keys string) { b.do(chromedp.KeyEvent(keys)) }

// Resize sets the window's size in CSS pixels.
func (b *Browser) Resize(width, height int64) { b.do(chromedp.EmulateViewport(width, height)) }

// Prefer sets the colour scheme, to light or dark.
func (b *Browser) Prefer(scheme string) {
	_, err := chromedp.Call(b.tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	b.must(err)
}

// Photograph saves the window as NAME.png in the folder that ROBOTHAND_SCREENSHOTS names, if it names one.
func (b *Browser) Photograph(name string) {
	b.t.Helper()
	if dir := os.Getenv("ROBOTHAND_SCREENSHOTS"); dir != "" {
		picture, err := chromedp.Run(b.tab, chromedp.CaptureScreenshot())
		b.must(err)
		b.must(os.WriteFile(filepath.Join(dir, name+".png"), picture, 0o600))
	}
}
