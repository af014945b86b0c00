package calibration

import (
	"bytes"
	"encoding/xml"
	"image"
	"image/draw"
	"image/jpeg"
	"testing"
	"time"

	"github.com/robothand/robothand/space"
	"github.com/robothand/robothand/vision"
)

func TestThePrintedMarkerIsTheOneThatTheCameraFinds(t *testing.T) {
	var sheet struct {
		Cells []struct {
			X    int    `xml:"x,attr"`
			Y    int    `xml:"y,attr"`
			Side int    `xml:"width,attr"`
			Fill string `xml:"fill,attr"`
		} `xml:"g>rect"`
	}
	if err := xml.Unmarshal(MarkerSheet(), &sheet); err != nil {
		t.Fatal(err)
	}
	const cellPx = 20
	paper := image.NewGray(image.Rect(0, 0, 8*cellPx, 8*cellPx))
	for _, c := range sheet.Cells {
		ink := image.White
		if c.Fill == "" {
			ink = image.Black
		}
		draw.Draw(paper, image.Rect(c.X*cellPx, c.Y*cellPx, (c.X+c.Side)*cellPx, (c.Y+c.Side)*cellPx), ink, image.Point{}, draw.Src)
	}
	var photo bytes.Buffer
	if err := jpeg.Encode(&photo, paper, nil); err != nil {
		t.Fatal(err)
	}
	shot, err := vision.NewShot(photo.Bytes(), time.Now())
	if seen, found := vision.FindMarker(shot); err != nil || !found || space.Distance(seen, space.CameraPx{X: 79.5, Y: 79.5}) > 1 {
		t.Errorf("found: %v, at %v (%v)", found, seen, err)
	}
}
