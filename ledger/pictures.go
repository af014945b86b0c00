package ledger

import (
	"context"
	"fmt"
	"net/url"

	"github.com/robothand/robothand/action"
)

// linkPictures gives the receipt the API's paths for the pictures that its rig keeps.
func (e *entry) linkPictures(o action.Outcome) {
	path := func(moment action.Moment) string {
		return fmt.Sprintf("/v1/phones/%s/pictures/%s?key=%s", e.DeviceID, moment, url.QueryEscape(e.IdempotencyKey))
	}
	if o.Pictured && !e.Sensitive {
		e.Pictures = &action.Pictures{Before: path(action.Before), After: path(action.After)}
	}
}

// touchOnPictures is where an action was aimed, in units that are the same for every caller.
func touchOnPictures(a action.Action, o action.Outcome, screen action.Screen) (shares []action.Point) {
	points := a.Points()
	if o.Resolved != nil && points == nil {
		points = []action.Point{{X: o.Resolved.Center[0], Y: o.Resolved.Center[1]}}
	}
	for _, p := range points {
		shares = append(shares, action.Point{X: p.X / float64(max(screen.Width, 1)), Y: p.Y / float64(max(screen.Height, 1))})
	}
	return shares
}

// Picture fetches one of a receipt's two JPEGs from its rig.
func (l *Ledger) Picture(ctx context.Context, caller Caller, phone, key string, moment action.Moment) ([]byte, *action.Error) {
	device, err := l.reach(caller, action.ScopeRead, phone)
	if err != nil {
		return nil, err
	}
	e, err := l.lastAction(device, key)
	if err != nil {
		return nil, err
	}
	if e.Pictures == nil {
		return nil, action.Errorf(action.NotFound, "No pictures were taken of %q.", key)
	}
	return l.rigs.Picture(ctx, device, e.CommandID, moment)
}
