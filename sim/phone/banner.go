package phone

import (
	"image"
	"time"

	"github.com/robothand/robothand/sim/canvas"
)

// bannerTime includes sliding in and out.
const bannerTime = 4 * time.Second

var bannerBox = image.Rect(30, 120, WidthPx-30, 350)

// bannerAt is how far down the screen the banner reaches, or zero for none.
func (p *Phone) bannerAt(moment time.Time) int {
	age := moment.Sub(p.notified)
	if age < 0 || age >= bannerTime {
		return 0
	}
	// It is never wholly hidden while it lasts, so State sees it from the start.
	sliding := min(age, bannerTime-age, transitionTime)
	return max(1, glideBetween(0, bannerBox.Max.Y, float64(sliding)/float64(transitionTime)))
}

// bannerReaching is the banner's place when it reaches that far down.
func bannerReaching(px int) image.Rectangle { return bannerBox.Add(image.Pt(0, px-bannerBox.Max.Y)) }

// dismissBanner ages the banner, so that it slides out after the reaction time.
func (p *Phone) dismissBanner() {
	if aged := p.now().Add(reactionTime + transitionTime - bannerTime); aged.Before(p.notified) {
		p.notified = aged
	}
}

func drawBanner(c canvas.Canvas, box image.Rectangle) {
	c.RoundBox(box, 56, canvas.Hex(0x30343f))
	badge := xy(box.Min.X+110, box.Min.Y+box.Dy()/2)
	c.Disc(badge, 60, canvas.Hex(0xd6453a))
	envelope.draw(c, badge, 64, white)
	c.Text("Your parcel is on its way", beside(badge, 100, -36), canvas.Style{SizePx: 44, Bold: true, Ink: white})
	c.Text("It should arrive before noon.", beside(badge, 100, 36), canvas.Style{SizePx: 38, Ink: rule})
}
