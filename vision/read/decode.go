package read

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	_ "image/jpeg" // for image.Decode
	_ "image/png"  // for image.Decode

	"github.com/robothand/robothand/bounded"
)

// Decode reads a PNG or a JPEG. It checks the size before it decodes any pixel.
func Decode(data []byte) (Picture, error) {
	size, err := bounded.ImageSize(data)
	if err == nil {
		err = checkSize(size.X, size.Y)
	}
	if err != nil {
		return Picture{}, err
	}
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return Picture{}, fmt.Errorf("the picture is damaged (%w); save or copy it again", err)
	}
	return FromImage(decoded), nil
}

// FromImage copies an image. What is transparent in it becomes white.
func FromImage(source image.Image) Picture {
	size := source.Bounds().Size()
	rgba := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(rgba, rgba.Rect, source, source.Bounds().Min, draw.Src)
	p := Picture{Width: size.X, Height: size.Y, BGR: make([]byte, 3*size.X*size.Y)}
	for i := range size.X * size.Y {
		pixel := rgba.Pix[4*i : 4*i+4]
		white := 255 - pixel[3]
		p.BGR[3*i], p.BGR[3*i+1], p.BGR[3*i+2] = pixel[2]+white, pixel[1]+white, pixel[0]+white
	}
	return p
}
