package phone

import (
	"bytes"
	"fmt"
	"image"
	_ "image/jpeg" // Registers the format.
	_ "image/png"  // Registers the format.

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"

	"github.com/robothand/robothand/bounded"
	"github.com/robothand/robothand/sim/canvas"
)

const mostPicturePixels = 25_000_000

// ShowPicture shows a PNG or JPEG scaled to the screen's width, from the top
// left, on black. The phone records touches on it and does not react.
func (p *Phone) ShowPicture(encoded []byte) error {
	size, err := bounded.ImageSize(encoded)
	if err != nil {
		return err
	}
	if pixels := int64(size.X) * int64(size.Y); pixels < 1 || pixels > mostPicturePixels {
		return fmt.Errorf("the picture is %d × %d; send one of 1 to %d pixels in all", size.X, size.Y, mostPicturePixels)
	}
	picture, _, err := image.Decode(bytes.NewReader(encoded))
	if err != nil {
		return fmt.Errorf("the picture is damaged (%w); send a whole PNG or JPEG file", err)
	}
	c := canvas.New(WidthPx, HeightPx, black)
	scale := float64(WidthPx) / float64(size.X)
	draw.BiLinear.Transform(c.RGBA, f64.Aff3{scale, 0, 0, 0, scale, 0}, picture, picture.Bounds(), draw.Over, nil)
	p.byHand(func() { p.apps.cover = look{screen: pictureScreen, bitmap: c.RGBA} })
	return nil
}
