package calibration

import (
	"context"
	"math"
	"slices"

	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/space"
	"github.com/robothand/robothand/vision"
)

const (
	parkStepMM = 2
	parkTries  = 3
	// parkApartMM keeps one try at a parking place from being much like another.
	parkApartMM = 30
)

// sight is how the arm looked with its tip at one place.
type sight struct {
	tip    space.ArmMM
	hidden vision.Mask
	marker space.CameraPx
	marked bool
}

// watch reads a shot of the head at rest, while the head goes on to its next place.
func (s *session) watch(tip space.ArmMM, shot vision.Shot) {
	s.watching.Go(func() error {
		view, err := s.eye.ViewOf(shot)
		if err != nil {
			return err
		}
		seen := sight{tip: tip, hidden: s.eye.Compare(s.bare, view, vision.Mask{}).Mask}
		seen.marker, seen.marked = vision.FindMarker(shot)
		s.sights = append(s.sights, seen)
		return nil
	})
}

// content lists the eye's cells, but for the status bar, whose clock changes by itself.
func (s *session) content() []int {
	statusBarPx := s.Config.Phone.StatusBarMM * s.model.PxPerMM()
	return slices.DeleteFunc(s.eye.Content().Cells(), func(cell int) bool { return s.eye.Place(cell).Y < statusBarPx })
}

// learnSights fits what the arm hides, its marker, and the phone's outline.
func (s *session) learnSights() error {
	if err := s.watching.Wait(); err != nil {
		return err
	}
	marked := s.fitMarker()
	for i, seen := range s.sights {
		if marked && seen.marked {
			s.sights[i].tip = s.model.TipUnder(seen.marker) // a late frame shows the arm on its way
		}
	}
	var glimpses []model.Glimpse
	for _, cell := range s.content() {
		place := s.model.ScreenToArm(s.eye.Place(cell))
		for _, seen := range s.sights {
			glimpses = append(glimpses, model.Glimpse{Tip: seen.tip, Place: place, Hidden: seen.hidden.Has(cell)})
		}
	}
	s.model.Arm.Hides = model.FitSilhouette(glimpses)

	if !marked {
		if !s.homes() {
			return errNoMarker
		}
		s.note("The camera does not see a marker on the head, so the rig can't notice lost steps, prove a tap's place, or mend itself after a nudge. " +
			"`robothand calibrate marker` prints one.")
	}
	var err error
	if s.model.Outline, err = vision.LearnOutline(s.picture, &s.model); err != nil {
		s.note("The rig won't notice a nudged phone or camera, as %v.", err)
	}
	if c := s.model.Camera.Controls; c.Exposure == nil {
		s.note("The camera's exposure could not be locked. If it has automatic focus or exposure, turn them off in its own settings.")
	}
	return nil
}

// fitMarker leaves out a sighting that disagrees with the rest, such as one in a late frame of a moving head.
func (s *session) fitMarker() bool {
	var sightings []model.MarkerSighting
	for _, seen := range s.sights {
		if seen.marked {
			sightings = append(sightings, model.MarkerSighting{Tip: seen.tip, Seen: seen.marker})
		}
	}
	for 2*len(sightings) > len(s.sights) && s.model.FitMarker(sightings) == nil {
		var misses []float64
		for _, sighting := range sightings {
			misses = append(misses, space.Distance(s.model.TipUnder(sighting.Seen), sighting.Tip))
		}
		worst := slices.Index(misses, slices.Max(misses))
		if misses[worst] <= max(0.2, 3*quantile(misses, 0.5)) {
			return true
		}
		sightings = slices.Delete(sightings, worst, worst+1)
	}
	s.model.Marker = nil
	return false
}

// park looks for a place that leaves both the screen and the marker in view,
// and makes it Arm.Clear. The silhouette is too cautious to judge that, so it
// only ranks the places, and the camera decides.
func (s *session) park(ctx context.Context) error {
	if s.model.Marker == nil {
		return s.Board.MoveTo(ctx, s.model.Arm.Clear)
	}
	var tried []space.ArmMM
	for range parkTries {
		place, ok := s.likeliestParking(tried)
		if !ok {
			break
		}
		view, err := s.viewFrom(ctx, place)
		if err != nil {
			return err
		}
		hidden := s.eye.Compare(s.bare, view, vision.Mask{})
		if _, marked := vision.FindMarker(view.Shot); marked && !slices.ContainsFunc(s.content(), hidden.Has) {
			s.model.Arm.Clear = place
			return nil
		}
		tried = append(tried, place)
	}
	s.note("The head has to leave the camera's picture to clear the screen, so it is slower to find after a reset. Raise the camera a little.")
	return s.Board.MoveTo(ctx, s.model.Arm.Clear)
}

// likeliestParking is the place, with the marker in the picture, at which the silhouette covers least of the screen.
func (s *session) likeliestParking(tried []space.ArmMM) (best space.ArmMM, ok bool) {
	m := &s.model
	var glass []space.ArmMM
	for _, mm := range []float64{0, 3, 6, 12} {
		for _, p := range s.rim(mm) {
			glass = append(glass, m.ScreenToArm(p))
		}
	}
	here, inset := s.Board.Position(), 0.0
	if !s.homes() {
		inset = unsureMM
	}
	least := math.Inf(1)
	for x := m.Arm.Least.X + inset; x <= m.Arm.Most.X-inset; x += parkStepMM {
		for y := m.Arm.Least.Y + inset; y <= m.Arm.Most.Y-inset; y += parkStepMM {
			place := space.ArmMM{X: x, Y: y}
			// Among places that cover nothing, the nearest wins.
			cost := space.Distance(here, place) / 1000
			for i := 0; i < len(glass) && cost < least; i++ {
				if m.Arm.Hides.Covers(place, glass[i]) {
					cost++
				}
			}
			if cost >= least || !s.machine.Reaches(place) || slices.ContainsFunc(tried, func(p space.ArmMM) bool { return space.Distance(p, place) < parkApartMM }) {
				continue
			}
			if m.SeesMarker(place) {
				best, least, ok = place, cost, true
			}
		}
	}
	return best, ok
}
