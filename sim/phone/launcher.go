package phone

import (
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/robothand/robothand/sim/canvas"
	"github.com/robothand/robothand/space"
)

// icon is an app on the launcher. Its screen is its label in lower case.
type icon struct {
	label  string
	colour uint32
	glyph  glyph
	// empty is all that an app with no content shows.
	empty string
}

var (
	envelope = glyph{{-9, -6, 9, -6, 9, 7, -9, 7, -9, -6, 0, 2, 9, -6}}
	icons    = []icon{
		{"Mail", 0xd6453a, envelope, "Your inbox is empty"},
		{"Photos", 0xe9970c, glyph{{-9, 7, -3, -3, 1, 3, 4, 0, 9, 7, -9, 7}, {6, -6}}, "No photos yet"},
		{"Music", 0xc2378f, glyph{{-3, 6, -3, -7, 7, -9, 7, 4, 3, 4, 3, 6, 7, 6}, {-3, 6, -7, 6, -7, 8, -3, 8}}, "Nothing is playing"},
		{"Maps", 0x1e9150, glyph{{0, -9, 7, 8, 0, 4, -7, 8, 0, -9}}, "No saved places"},
		{"Notes", 0xb98a00, glyph{{-7, -6, 7, -6}, {-7, 0, 7, 0}, {-7, 6, 1, 6}}, "No notes yet"},
		{"Shop", 0x1a5fd0, glyph{{-7, -3, 7, -3, 8, 9, -8, 9, -7, -3}, {-4, 0, -4, -7, -2, -9, 2, -9, 4, -7, 4, 0}}, ""},
		{"Settings", 0x596273, glyph{{-8, -5, 8, -5}, {-3, -8, -3, -2}, {-8, 5, 8, 5}, {3, 2, 3, 8}}, ""},
		{"Calendar", 0x0c8f9b, glyph{{-8, -6, 8, -6, 8, 8, -8, 8, -8, -6}, {-8, -1, 8, -1}, {-4, -9, -4, -6}, {4, -9, 4, -6}}, "No events today"},
		{"Files", 0x6a4bd0, glyph{{-9, -7, -3, -7, 0, -4, 9, -4, 9, 7, -9, 7, -9, -7}}, "No recent files"},
		{"Messages", 0x2a8be0, glyph{{-9, 9, -9, -7, 9, -7, 9, 5, -5, 5, -9, 9}}, "No conversations"},
	}
)

func iconOf(screen string) int {
	return slices.IndexFunc(icons, func(i icon) bool { return strings.ToLower(i.label) == screen })
}

// iconCell holds icon i and its label.
func iconCell(i int) image.Rectangle {
	const columns, width, height, top = 4, 246, 300, 900
	return image.Rect(0, 0, width, height).Add(image.Pt(marginPx+i%columns*width, top+i/columns*height))
}

func (a *apps) tapLauncher(at space.ScreenPx) {
	for i, app := range icons {
		if within(iconCell(i), at) {
			a.open(strings.ToLower(app.label))
		}
	}
}

// launcherPicture never changes, so every phone shares it.
var launcherPicture = sync.OnceValue(func() canvas.Canvas {
	c := drawWallpaper()
	c.Text("Tuesday 14 May", xy(90, 380), canvas.Style{SizePx: 76, Ink: white})
	c.Text("17° Light cloud", xy(90, 480), canvas.Style{SizePx: 44, Ink: white})
	for i, app := range icons {
		cell := iconCell(i)
		tile := image.Rect(0, 0, 160, 160).Add(cell.Min).Add(image.Pt((cell.Dx()-160)/2, 30))
		c.RoundBox(tile, 44, canvas.Hex(app.colour))
		app.glyph.draw(c, canvas.Middle(tile), 92, white)
		c.Text(app.label, beside(canvas.Middle(tile), 0, 125), canvas.Style{SizePx: 37, Ink: white, Align: canvas.Centre})
	}
	return c
})

// drawWallpaper paints hills at dusk.
func drawWallpaper() canvas.Canvas {
	c := canvas.New(WidthPx, HeightPx, black)
	for y := range HeightPx {
		t := float64(y) / HeightPx
		c.Box(image.Rect(0, y, WidthPx, y+1), color.RGBA{R: uint8(40 + 210*t), G: uint8(70 + 70*t), B: uint8(150 - 40*t), A: 255})
	}
	c.Disc(xy(820, 1690), 130, canvas.Hex(0xffd9a0))
	for i, colour := range []uint32{0x6b4a86, 0x45386f, 0x252a52} {
		ridge, n := []space.XY{xy(WidthPx, HeightPx), xy(0, HeightPx)}, float64(i)
		for x := 0.0; x <= WidthPx; x += 12 {
			ridge = append(ridge, space.XY{X: x, Y: 1760 + 190*n + 70*math.Sin(x/210+2*n) + 22*math.Sin(x/67+n)})
		}
		c.Polygon(canvas.Hex(colour), ridge...)
	}
	return c
}

func drawEmptyApp(screen string) canvas.Canvas {
	app := icons[iconOf(screen)]
	c := newAppScreen(app.label, WidthPx, HeightPx)
	app.glyph.draw(c, xy(WidthPx/2, 1050), 240, canvas.Hex(app.colour))
	c.Text(app.empty, xy(WidthPx/2, 1290), notice)
	return c
}
