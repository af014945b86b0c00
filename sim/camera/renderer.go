package camera

import (
	"bytes"
	"image"
	"math/rand/v2"
	"time"

	"gocv.io/x/gocv"

	"github.com/robothand/robothand/sim/desk"
	"github.com/robothand/robothand/sim/phone"
)

const (
	jpegQuality = 80
	// flickerRows share one flicker gain, which steps by about a level between them.
	flickerRows = 6
	// Each noiseRows of a frame take their noise from a new place in the pool,
	// which is noiseSparePx larger each way.
	noiseRows    = 40
	noiseSparePx = 128
	// blackLevel is the noise's mean, which lifts the whole picture as a sensor's does.
	blackLevel = 14
)

// stage is what stands still until it is bumped.
type stage struct {
	optics    optics
	placement phone.Placement
	light     light
}

// light is what has gone wrong with the view.
type light struct{ covered, dazzled, unmarked bool }

// moment is all that one frame shows.
type moment struct {
	stage
	view   phone.View
	tip    desk.MM
	figure desk.Figure
	age    time.Duration
}

// band is the same rows of the renderer's three pictures.
type band struct{ backdrop, emitted, frame *gocv.Mat }

// renderer makes frames, and redraws only what has changed since the last.
// It is for one goroutine.
type renderer struct {
	flaws   flaws
	rng     *rand.Rand
	painter phone.Painter
	last    moment

	// Each of these lives as long as its name says.
	always, untilBumped, untilMoved mats

	band
	bands            []band
	noise, armSprite *gocv.Mat
	display          display
	arm              []layer
}

func newRenderer(f flaws, rng *rand.Rand) *renderer {
	r := &renderer{flaws: f, rng: rng}
	m := &r.always
	picture := func() *gocv.Mat { return m.keep(gocv.NewMatWithSize(HeightPx, WidthPx, gocv.MatTypeCV8UC3)) }
	r.band = band{picture(), picture(), picture()}
	for y := 0; y < HeightPx; y += flickerRows {
		rows := func(of *gocv.Mat) *gocv.Mat { return m.keep(of.RowRange(y, y+flickerRows)) }
		r.bands = append(r.bands, band{rows(r.backdrop), rows(r.emitted), rows(r.frame)})
	}

	// Noise is mostly in brightness, which JPEG keeps, and partly in colour.
	r.noise = m.keep(gocv.NewMatWithSize(noiseRows+noiseSparePx, WidthPx+noiseSparePx, gocv.MatTypeCV8UC3))
	levels := must(r.noise.DataPtrUint8())
	for i := 0; i < len(levels); i += 3 {
		grey := rng.NormFloat64()
		for channel := range 3 {
			levels[i+channel] = uint8(max(0, blackLevel+0.5+f.noiseLevels*(grey+rng.NormFloat64()/2)))
		}
	}
	return r
}

func (r *renderer) close() {
	r.untilMoved.free()
	r.untilBumped.free()
	r.always.free()
}

// render gives the moment as a JPEG.
func (r *renderer) render(now moment) []byte {
	r.refresh(now)
	r.expose(now.age)
	encoded := must(gocv.IMEncodeWithParams(gocv.JPEGFileExt, *r.frame, []int{gocv.IMWriteJpegQuality, jpegQuality}))
	defer encoded.Close()
	return bytes.Clone(encoded.GetBytes())
}

// ready reports whether a stage's slow backdrop has been drawn.
func (r *renderer) ready(s stage) bool { return s == r.last.stage }

func (r *renderer) refresh(now moment) {
	bumped := !r.ready(now.stage)
	if bumped {
		f := r.flaws
		if now.light.dazzled {
			f.glareLevels, f.glareSigmaMM = 400, 18
		}
		drawBackdrop(r.backdrop, now.optics, f, now.placement)
		r.untilBumped.free()
		f.unmarked = now.light.unmarked
		r.armSprite = r.untilBumped.sprite(drawArm(f, now.figure), f.blurPx)
		r.display = r.untilBumped.display(now.optics, r.flaws, now.placement)
		r.emitted.SetTo(gocv.Scalar{})
	}
	if bumped || now.view != r.last.view {
		r.display.shine(r.painter.Paint(now.view), r.emitted)
	}
	if bumped || now.tip != r.last.tip || now.figure != r.last.figure {
		r.untilMoved.free()
		r.arm = r.untilMoved.arm(r.armSprite, now.optics, r.flaws, head{now.tip, now.figure})
	}
	r.last = now
}

// expose adds up the cached light, with the flaws that differ in every frame.
func (r *renderer) expose(age time.Duration) {
	exposure := r.flaws.drift.at(age, 0)
	if r.last.light.covered {
		exposure = 0
	}
	for i, b := range r.bands {
		flicker := r.flaws.flicker.at(age, float64(i*flickerRows)/r.flaws.bandRows)
		gocv.AddWeighted(*b.backdrop, exposure, *b.emitted, exposure*flicker, 0, b.frame)
	}
	for _, strut := range r.last.figure.Struts {
		drawStrut(r.frame, r.last.optics, strut, exposure)
	}
	for _, part := range r.arm {
		part.cover(r.frame, exposure)
	}
	var m mats
	defer m.free()
	for y := 0; y < HeightPx; y += noiseRows {
		rows := m.keep(r.frame.RowRange(y, y+noiseRows))
		from := image.Pt(r.rng.IntN(noiseSparePx), r.rng.IntN(noiseSparePx))
		noise := m.keep(r.noise.Region(image.Rect(0, 0, WidthPx, noiseRows).Add(from)))
		gocv.Add(*rows, *noise, rows)
	}
}
