package sim

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/robothand/robothand/sim/desk"
	"github.com/robothand/robothand/sim/loopback"
	"github.com/robothand/robothand/sim/phone"
)

// What the control API says of the phone.
type (
	// Touch is one entry of GET /touches.
	Touch = phone.Touch
	// Record is the touches together with what the stylus did.
	Record = phone.Record
	// Step is one tap of a flow.
	Step = phone.Step
)

// State is the reply to GET /state.
type State struct {
	phone.State
	// Tip is the head's true place on the bed.
	Tip  desk.MM   `json:"tip"`
	Wear desk.Wear `json:"wear"`
}

// ShopFlow lists the taps that buy one product, from the launcher to "Pay".
func ShopFlow() []Step { return phone.ShopFlow() }

// Client speaks to a bench's control API, in this process or another.
type Client struct {
	// URL is Endpoints.Sim.
	URL string
}

func (c Client) call(ctx context.Context, method, path string, request, reply any) error {
	if err := loopback.Call(ctx, method, strings.TrimSuffix(c.URL, "/")+path, request, reply); err != nil {
		return fmt.Errorf("bench: %w", err)
	}
	return nil
}

func get[T any](ctx context.Context, c Client, path string) (T, error) {
	var reply T
	err := c.call(ctx, http.MethodGet, path, nil, &reply)
	return reply, err
}

// Endpoints finds the bench's serial port and camera, and what it is built from.
func (c Client) Endpoints(ctx context.Context) (Parts, error) {
	parts, err := get[Parts](ctx, c, "/")
	if err == nil && (parts.Serial == "" || parts.Camera == "") {
		err = fmt.Errorf("bench: %s names no serial port and camera", c.URL)
	}
	if err != nil {
		return Parts{}, fmt.Errorf("%w; start one with `robothand sim`, and use the URL that it prints", err)
	}
	return parts, nil
}

// Touches lists all that the digitiser registered, oldest first.
func (c Client) Touches(ctx context.Context) ([]Touch, error) {
	return get[[]Touch](ctx, c, "/touches")
}

// State reads the phone and the stylus.
func (c Client) State(ctx context.Context) (State, error) { return get[State](ctx, c, "/state") }

// Record reads what the invariants are checked against. Call it with the robot at rest.
func (c Client) Record(ctx context.Context) (Record, error) {
	state, err := c.State(ctx)
	if err != nil {
		return Record{}, err
	}
	touches, err := c.Touches(ctx)
	return Record{Touches: touches, Stylus: state.Stylus}, err
}

// ShowPicture puts a PNG or JPEG on the screen.
func (c Client) ShowPicture(ctx context.Context, encoded []byte) error {
	return c.call(ctx, http.MethodPut, "/screen", encoded, nil)
}

// ShowApps leaves a picture or a page.
func (c Client) ShowApps(ctx context.Context) error {
	return c.call(ctx, http.MethodDelete, "/screen", nil, nil)
}

// Open opens an app afresh, or a calibration page.
func (c Client) Open(ctx context.Context, what Open) error {
	return c.call(ctx, http.MethodPost, "/open", what, nil)
}

// Fault injects a fault.
func (c Client) Fault(ctx context.Context, fault Fault) error {
	return c.call(ctx, http.MethodPost, "/faults", fault, nil)
}

// Mend ends every fault. What has moved, or changed within an app, stays.
func (c Client) Mend(ctx context.Context) error {
	return c.call(ctx, http.MethodDelete, "/faults", nil, nil)
}
