package bounded

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
)

// IsJPEG goes by the signature alone.
func IsJPEG(data []byte) bool { return bytes.HasPrefix(data, []byte("\xff\xd8\xff")) }

// ImageSize reads the header of a PNG or a JPEG, so that a caller can refuse it before any pixel
// is decoded. It takes no other format, whichever the program has registered, and knows each by
// the signature that OpenCV does, which would otherwise choose a decoder that has not been checked.
func ImageSize(data []byte) (image.Point, error) {
	decodeHeader := png.DecodeConfig
	switch {
	case len(data) == 0:
		return image.Point{}, errors.New("the file is empty; give a PNG or JPEG picture")
	case IsJPEG(data):
		decodeHeader = jpeg.DecodeConfig
	case !bytes.HasPrefix(data, []byte("\x89PNG")):
		return image.Point{}, errors.New("it is not a PNG or JPEG picture; convert it to one")
	}
	header, err := decodeHeader(bytes.NewReader(data))
	if err != nil {
		return image.Point{}, fmt.Errorf("the picture is damaged (%w); save or copy it again", err)
	}
	return image.Pt(header.Width, header.Height), nil
}
