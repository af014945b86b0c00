package phone

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/robothand/robothand/sim/canvas"
	"github.com/robothand/robothand/space"
)

// icon is an app on the launcher.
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
		{"Notes", 0xb98a00, glyph{{-7, -6, 7, -6}, {-7, 0, 7, 0}, {-7, 6, 1, 6}}, ""},
		{"Shop", 0x1a5fd0, glyph{{-7, -3, 7, -3, 8, 9, -8, 9, -7, -3}, {-4, 0, -4, -7, -2, -9, 2, -9, 4, -7, 4, 0}}, ""},
		{"Settings", 0x596273, glyph{{-8, -5, 8, -5}, {-3, -8, -3, -2}, {-8, 5, 8, 5}, {3, 2, 3, 8}}, ""},
		{"Calendar", 0x0c8f9b, glyph{{-8, -6, 8, -6, 8, 8, -8, 8, -8, -6}, {-8, -1, 8, -1}, {-4, -9, -4, -6}, {4, -9, 4, -6}}, "No events today"},
		{"Files", 0x6a4bd0, glyph{{-9, -7, -3, -7, 0, -4, 9, -4, 9, 7, -9, 7, -9, -7}}, "No recent files"},
		{"Messages", 0x2a8be0, glyph{{-9, 9, -9, -7, 9, -7, 9, 5, -5, 5, -9, 9}}, ""},
		{"Account", 0x8a5a2b, glyph{{0, -9, 4, -7, 4, -3, 0, -1, -4, -3, -4, -7, 0, -9}, {-8, 9, -6, 4, 0, 2, 6, 4, 8, 9}}, ""},
		{"Browser", 0x157a6e, glyph{{0, -9, 6, -6, 9, 0, 6, 6, 0, 9, -6, 6, -9, 0, -6, -6, 0, -9, 0, 9}, {-9, 0, 9, 0}}, ""},
		{"Weather", 0x2f7fc1, glyph{{-9, 5, -7, 0, -3, -1, 0, -6, 5, -4, 6, 0, 9, 2, 8, 5, -9, 5}}, "Light cloud all day"},
	}
)

const iconsPerPage = 12

func (i icon) screen() string {
	if i.label == "Account" {
		return signInScreen
	}
	return strings.ToLower(i.label)
}

func (i icon) draw(c canvas.Canvas, middle space.XY) {
	c.RoundBox(image.Rect(-80, -80, 80, 80).Add(image.Pt(int(middle.X), int(middle.Y))), 44, canvas.Hex(i.colour))
	i.glyph.draw(c, middle, 92, white)
}

func iconOf(screen string) int {
	return slices.IndexFunc(icons, func(i icon) bool { return i.screen() == screen })
}

// iconCell holds icon i and its label.
func iconCell(i int) image.Rectangle {
	const columns, width, height, top = 4, 246, 300, 900
	i %= iconsPerPage
	return image.Rect(0, 0, width, height).Add(image.Pt(marginPx+i%columns*width, top+i/columns*height))
}

// infoButton is the menu that a long press on an app's icon brings up.
func infoButton(app string) image.Rectangle {
	cell := iconCell(iconOf(app))
	return image.Rect(0, -150, 420, -10).Add(image.Pt(min(cell.Min.X, WidthPx-marginPx-420), cell.Min.Y))
}

func (a *apps) touchLauncher(t Touch) {
	switch dx := t.EndX - t.X; {
	case a.subject != "" && t.Brief() && within(infoButton(a.subject), t.Start()):
		a.open(infoScreen)
	case a.subject != "":
		a.subject = ""
	case math.Abs(dx) > WidthPx/3:
		a.page = min(max(a.page-int(math.Copysign(1, dx)), 0), (len(icons)-1)/iconsPerPage)
	case !t.Moved():
		for i, app := range icons {
			if hit := i/iconsPerPage == a.page && within(iconCell(i), t.Start()); hit && t.Brief() {
				a.launch(app.screen())
				return
			} else if hit {
				a.subject = app.screen()
			}
		}
	}
}

func drawLauncher(page int, menuOf string) canvas.Canvas {
	c := drawWallpaper()
	if page == 0 {
		c.Text("Tuesday 14 May", xy(90, 380), canvas.Style{SizePx: 76, Ink: white})
		c.Text("17° Light cloud", xy(90, 480), canvas.Style{SizePx: 44, Ink: white})
	}
	for i, app := range icons {
		if cell := iconCell(i); i/iconsPerPage == page {
			middle := xy(cell.Min.X+cell.Dx()/2, cell.Min.Y+110)
			app.draw(c, middle)
			c.Text(app.label, beside(middle, 0, 125), canvas.Style{SizePx: 37, Ink: white, Align: canvas.Centre})
		}
	}
	if menuOf != "" {
		c.RoundBox(infoButton(menuOf), 50, white)
		c.Text("App info", canvas.Middle(infoButton(menuOf)), canvas.Style{SizePx: 44, Ink: ink, Align: canvas.Centre})
	}
	return c
}

func drawWallpaper() canvas.Canvas {
	c := canvas.Canvas{RGBA: image.NewRGBA(wallpaper().Rect)}
	draw.Draw(c.RGBA, c.Rect, wallpaper().RGBA, image.Point{}, draw.Src)
	return c
}

// wallpaper never changes, so every phone shares it.
var wallpaper = sync.OnceValue(drawHills)

// drawHills paints hills at dusk.
func drawHills() canvas.Canvas {
	c := canvas.New(WidthPx, HeightPx, black)
	for y := range HeightPx {
		t := float64(y) / HeightPx
		c.Box(image.Rect(0, y, WidthPx, y+1), color.RGBA{R: uint8(40 + 210*t), G: uint8(70 + 70*t), B: uint8(150 - 40*t), A: 255})
	}
	c.Disc(xy(860, 700), 130, canvas.Hex(0xffd9a0))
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
