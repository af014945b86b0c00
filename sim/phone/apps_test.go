package phone

import (
	"bytes"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/robothand/robothand/sim/canvas"
	"github.com/robothand/robothand/sim/desk"
	"github.com/robothand/robothand/space"
)

func centre(r image.Rectangle) space.ScreenPx { return space.ScreenPx(canvas.Middle(r)) }

func (h *hand) swipeHome() {
	h.swipe(space.ScreenPx{X: 540, Y: 2380}, space.ScreenPx{X: 540, Y: 1800}, 200*ms, 0)
}

func (h *hand) swipeBack() {
	h.swipe(space.ScreenPx{X: 20, Y: 1200}, space.ScreenPx{X: 500, Y: 1200}, 200*ms, 0)
}

func (h *hand) expect(t *testing.T, screen string) {
	t.Helper()
	if got := h.State().Screen; got != screen {
		t.Fatalf("the screen is %s, want %s", got, screen)
	}
}

func TestShopFlowPaysOnceAndARepeatedPressPaysTwice(t *testing.T) {
	h, flow := newHand(1), ShopFlow()
	for _, step := range flow {
		h.tap(space.ScreenPx(step.At))
		h.expect(t, step.Screen)
	}
	if s := h.State(); s.Payments != 1 || s.CartItems != 0 {
		t.Errorf("after the flow: %+v", s)
	}
	h.tap(space.ScreenPx(flow[len(flow)-1].At))
	if s := h.State(); s.Payments != 2 {
		t.Errorf("after Pay again: %+v", s)
	}
}

func TestBackAndHome(t *testing.T) {
	h := newHand(1)
	h.tapIcon("shop")
	h.tap(centre(cartButton))
	h.tap(centre(payButton))
	h.expect(t, "cart") // It is empty, so there is nothing to pay for.
	h.swipeBack()
	h.expect(t, "shop")
	h.tap(centre(backArrow))
	h.expect(t, "launcher")
	h.tapIcon("settings")
	h.swipeHome()
	h.expect(t, "launcher")
}

func TestAddToCartChangesItsOwnRowEachTime(t *testing.T) {
	h, painter := newHand(1), Painter{}
	h.tapIcon("shop")
	cards := func() (pixels [len(products)][]byte) {
		picture := painter.Paint(h.View())
		for i := range pixels {
			pixels[i] = bytes.Clone(picture.Pix[productCard(i).Min.Y*picture.Stride : productCard(i).Max.Y*picture.Stride])
		}
		return pixels
	}
	for n, tapped := range []int{0, 1, 2, 2} {
		before := cards()
		h.tap(centre(addButton(tapped)))
		for i, after := range cards() {
			if changed := !bytes.Equal(before[i], after); changed != (i == tapped) || h.State().CartItems != n+1 {
				t.Errorf("tap %d: row %d changed: %v, with %d items", n, i, changed, h.State().CartItems)
			}
		}
	}
}

func TestDisplayReactsAfter50msAndSettles200msLater(t *testing.T) {
	h := newHand(1)
	before := h.View()
	h.press(space.ScreenPx(ShopFlow()[0].At), 40*ms)
	lifted := h.clock
	view := func(after time.Duration) View { h.clock = lifted + after; return h.View() }
	if view(49*ms) != before || view(51*ms) == before {
		t.Error("the reaction does not start at 50 ms")
	}
	if view(249*ms) == view(250*ms) || view(250*ms) != view(400*ms) {
		t.Error("the transition does not end at 250 ms")
	}
	if view(400*ms) == view(400*ms+time.Minute) {
		t.Error("the clock stands still")
	}
}

func TestSettingsScrollFlingAndSwitch(t *testing.T) {
	h := newHand(1)
	h.tapIcon("settings")
	from, to := space.ScreenPx{X: 540, Y: 1500}, space.ScreenPx{X: 540, Y: 1099}
	h.swipe(from, to, 300*ms, 60*ms)
	if got := h.State().ScrollPx; got != 380 {
		t.Fatalf("scrolled %d px, want the drag less the slop", got)
	}
	h.tap(centre(settingRow(0, WidthPx)))
	if on := h.State().Switches; !on["Aeroplane mode"] || !on["Wi-Fi"] {
		t.Errorf("a tap two rows down gave %v", on)
	}

	h.swipe(from, to, 150*ms, 0)
	flung, switches := h.State().ScrollPx, h.apps.switches
	h.clock += 100 * ms
	h.tap(middle)
	if caught := h.State().ScrollPx; caught <= 760 || caught >= flung || h.apps.switches != switches {
		t.Errorf("a fling to %d was caught at %d, and the switches are %v", flung, caught, h.State().Switches)
	}
}

func TestBannerTakesTouchesUntilItLeaves(t *testing.T) {
	h := newHand(1)
	h.tapIcon("shop")
	h.Notify()
	h.clock += time.Second
	if h.View().bannerPx != bannerBox.Max.Y {
		t.Error("the banner is not in view")
	}
	h.tap(centre(backArrow))
	h.expect(t, "shop")
	if h.State().Notification {
		t.Error("a tap did not dismiss it")
	}
	h.Notify()
	h.clock += bannerTime
	h.tap(centre(backArrow))
	h.expect(t, "launcher")
}

func TestDarkScreenFeelsNothingUntilMended(t *testing.T) {
	h := newHand(1)
	h.SwitchOff()
	h.tapIcon("shop")
	h.expect(t, "off")
	if lit := new(Painter).Paint(h.View()).RGBAAt(540, 1200); len(h.Touches()) != 0 || lit != black {
		t.Errorf("felt %v, and shows %v", h.Touches(), lit)
	}
	h.Mend()
	h.tapIcon("shop")
	h.expect(t, "shop")
}

func encode(t *testing.T, picture image.Image) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestPictureIsScaledFromTheTopLeftAndDoesNotReact(t *testing.T) {
	h, picture := newHand(1), canvas.New(540, 600, white)
	picture.Box(image.Rect(100, 200, 200, 300), accent)
	if err := h.ShowPicture(encode(t, picture.RGBA)); err != nil {
		t.Fatal(err)
	}
	h.tapIcon("shop")
	h.swipeHome()
	h.expect(t, "picture")
	shown := new(Painter).Paint(h.View())
	for at, want := range map[image.Point]uint32{{202, 402}: 0x1a5fd0, {197, 402}: 0xffffff, {1079, 1198}: 0xffffff, {540, 1201}: 0, {5, 5}: 0} {
		if got := shown.RGBAAt(at.X, at.Y); got != canvas.Hex(want) {
			t.Errorf("%v is %v, want %06x", at, got, want)
		}
	}
	h.ShowApps()
	h.expect(t, "launcher")
	if len(h.Touches()) != 2 {
		t.Errorf("felt %v", h.Touches())
	}
}

func TestBadPicturesAreRefused(t *testing.T) {
	h, good := newHand(1), encode(t, image.NewGray(image.Rect(0, 0, 300, 300)))
	for want, file := range map[string][]byte{
		"not a PNG or JPEG": []byte("text"),
		"damaged":           good[:len(good)-30],
		"5001 × 5001":       encode(t, image.NewGray(image.Rect(0, 0, 5001, 5001))),
	} {
		if err := h.ShowPicture(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	h.expect(t, "launcher")
}

func TestAnyTouchesLeaveTheDisplayShowingTheState(t *testing.T) {
	targets := []space.ScreenPx{centre(backArrow), centre(cartButton), centre(payButton), centre(addButton(0)), {X: 540, Y: 2380}, {X: 10, Y: 900}}
	for i := range icons {
		targets = append(targets, centre(iconCell(i)))
	}
	place := rapid.SampledFrom(targets)
	rapid.Check(t, func(t *rapid.T) {
		h := newHand(1)
		for range 30 {
			from := place.Draw(t, "from")
			to := rapid.OneOf(rapid.Just(from), place).Draw(t, "to")
			h.swipe(from, to, time.Duration(rapid.IntRange(20, 120).Draw(t, "ms"))*ms, 0)
			h.clock += time.Duration(rapid.IntRange(0, 300).Draw(t, "gap")) * ms
			if px := h.View().to.scrollPx; px < 0 || px > settingsHeightPx-HeightPx {
				t.Fatalf("scrolled to %d", px)
			}
		}
		h.clock += 5 * time.Second
		if v := h.View(); v.to != h.apps.look() || v.motion != cut {
			t.Fatalf("shows %+v, holds %+v", v, h.apps)
		}
	})
}

func TestCachedPaintingMatchesFreshPainting(t *testing.T) {
	h, painter := newHand(1), Painter{}
	for _, step := range slices.Concat(ShopFlow(), []Step{{At: ShopFlow()[0].At}}) {
		h.press(space.ScreenPx(step.At), 40*ms)
		h.clock += 150 * ms
		if !bytes.Equal(painter.Paint(h.View()).Pix, new(Painter).Paint(h.View()).Pix) {
			t.Errorf("the pictures differ after %q", step.Label)
		}
	}
}

func BenchmarkFeel(b *testing.B) {
	h := newHand(1)
	for b.Loop() {
		h.clock += ms
		h.contact(desk.Move, middle)
	}
}

func BenchmarkDrawShop(b *testing.B) {
	for b.Loop() {
		drawShop(basket{1}, 0)
	}
}
