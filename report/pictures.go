package report

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"html/template"
	"image/jpeg"
	"time"

	"github.com/robothand/robothand/action"
)

// illustrateWithin keeps a rig that has gone quiet from holding the report up.
const illustrateWithin = 30 * time.Second

const withheld = "Left out, because it could show typed text or a sensitive action."

// Phone is the part of the API's client that gives pictures.
type Phone interface {
	Phone(context.Context) (action.Phone, error)
	Picture(ctx context.Context, key string, moment action.Moment) ([]byte, error)
	Observe(ctx context.Context, screenshot bool) (action.Observation, error)
}

// picture has a Source, or else says why it is Missing.
type picture struct {
	Caption, Missing string
	Source           template.URL
	Width, Height    int
	// Marks are in the picture's own pixels.
	Marks []action.Point
}

// Illustrate adds the pictures that the rig kept and, after a failure, a look at the screen.
// What cannot be had is noted in its place.
func (r *Report) Illustrate(ctx context.Context, phone Phone) {
	if r.Problem != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, illustrateWithin)
	defer cancel()
	if r.Outcome != committed {
		r.look(ctx, phone)
	}
	known, _ := phone.Phone(ctx) // without the screen's size, pictures go unmarked
	r.Phone = known.ID
	for i := range r.Steps {
		r.Steps[i].illustrate(ctx, phone, known.Capabilities.Screen)
	}
}

func (r *Report) look(ctx context.Context, phone Phone) {
	const caption = "The screen, when this report was made"
	r.Screen = picture{Caption: caption, Missing: withheld}
	if r.hushed {
		return
	}
	switch seen, err := phone.Observe(ctx, true); {
	case err != nil:
		r.Screen.Missing = err.Error()
	case !seen.MayShowSecrets && seen.Screenshot != nil:
		r.Screen, r.ScreenText = pictureOf(caption, seen.Screenshot.Data), seen.Text
		for _, s := range r.Steps {
			if s.Problem != nil && !s.secret {
				s.Problem.Candidates = s.candidates
			}
		}
	}
}

func (s *step) illustrate(ctx context.Context, phone Phone, screen action.Screen) {
	if s.secret {
		s.Pictures = []picture{{Caption: "Pictures", Missing: withheld}}
	}
	if s.secret || s.Receipt == "" {
		return
	}
	for _, moment := range []action.Moment{action.Before, action.After} {
		data, err := phone.Picture(ctx, s.Receipt, moment)
		if refusal, ok := errors.AsType[*action.Error](err); ok && refusal.Code == action.NotFound {
			continue
		}
		p := pictureOf(string(moment), data)
		if err != nil {
			p.Missing = err.Error()
		} else if moment == action.Before {
			p.mark(s.touches, screen)
		}
		s.Pictures = append(s.Pictures, p)
	}
}

func pictureOf(caption string, data []byte) picture {
	size, err := jpeg.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return picture{Caption: caption, Missing: "The rig's picture is not a JPEG."}
	}
	return picture{Caption: caption, Width: size.Width, Height: size.Height, Source: template.URL("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(data))}
}

func (p *picture) mark(touches []action.Point, screen action.Screen) {
	if screen.Width == 0 || screen.Width > screen.Height != (p.Width > p.Height) {
		return // the screen has turned since
	}
	scale := float64(p.Width) / float64(screen.Width)
	for _, at := range touches {
		p.Marks = append(p.Marks, action.Point{X: at.X * scale, Y: at.Y * scale})
	}
}
