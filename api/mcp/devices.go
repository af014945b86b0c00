package mcp

import (
	"context"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/ledger"
)

// screenshotWidth keeps text legible, and the picture within what models take unscaled.
const screenshotWidth = 720

// OnDevice is what every tool about one phone takes.
type OnDevice struct {
	DeviceID string `json:"deviceId" doc:"From list_devices."`
	LeaseID  string `json:"leaseId,omitempty" doc:"From acquire_device. Using it renews the lease."`
}

type deviceList struct {
	Devices []device `json:"devices" nullable:"false"`
}

type device struct {
	DeviceID     string       `json:"deviceId"`
	Status       string       `json:"status" enum:"online,offline"`
	Platform     string       `json:"platform"`
	Kind         string       `json:"kind"`
	DisplayName  string       `json:"displayName"`
	Info         deviceInfo   `json:"info"`
	Capabilities capabilities `json:"capabilities"`
}

type deviceInfo struct {
	State  action.RigState `json:"state" doc:"Only a ready rig takes actions."`
	Reason string          `json:"reason,omitempty"`
	Screen action.Screen   `json:"screen"`
}

type capabilities struct {
	action.Capabilities
	Observations observations `json:"observations"`
}

type observations struct {
	Screenshot bool `json:"screenshot"`
	UITree     bool `json:"uiTree" doc:"ui_snapshot works. Its elements are read from the camera's picture."`
}

func deviceOf(phone action.Phone) device {
	sees := phone.Capabilities.FramesAreReferenceable
	d := device{
		DeviceID: phone.ID, Status: "online", Platform: phone.Capabilities.Platform, Kind: action.BackendKind, DisplayName: phone.ID,
		Info:         deviceInfo{phone.State, phone.Reason, phone.Capabilities.Screen},
		Capabilities: capabilities{phone.Capabilities, observations{Screenshot: sees, UITree: sees}},
	}
	if phone.State == action.Offline {
		d.Status = "offline"
	}
	if d.Platform == "" {
		d.Platform = "unknown"
	}
	return d
}

type leaseInput struct {
	OnDevice
	TTLSeconds int `json:"ttlSeconds,omitempty" minimum:"1" maximum:"3600" doc:"How long the lease lasts unused; 300 by default."`
}

// Frame names one look at the screen.
type Frame struct {
	FrameID    string    `json:"frameId" doc:"Pass it to an action as observedFrame."`
	CapturedAt time.Time `json:"capturedAt"`
}

type screenshot struct {
	Frame
	Format string `json:"format"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	jpeg   []byte
}

func (s screenshot) picture() sdk.Content {
	return &sdk.ImageContent{Data: s.jpeg, MIMEType: "image/" + s.Format}
}

type snapshot struct {
	Frame
	SnapshotID string           `json:"snapshot_id" doc:"With an element's ref, a target for act."`
	Elements   []action.Element `json:"elements" nullable:"false" doc:"bounds is left, top, right and bottom. It and center are on the grid."`
}

type receiptInput struct {
	OnDevice
	IdempotencyKey string `json:"idempotencyKey" minLength:"1"`
}

type usageInput struct {
	DeviceID string    `json:"deviceId,omitempty" doc:"One phone, in place of all."`
	Since    time.Time `json:"since,omitzero"`
	Until    time.Time `json:"until,omitzero"`
}

func (t tools) addDeviceTools() {
	add(t, "list_devices", reads, "List the phones, and what each can do.", t.listDevices)
	add(t, "acquire_device", reserves, "Reserve a phone, so that only calls with the leaseId can act on it. A phone that nobody has reserved needs no lease.",
		func(ctx context.Context, caller ledger.Caller, in leaseInput) (action.Lease, *action.Error) {
			return t.ledger.Acquire(ctx, caller, in.DeviceID, in.LeaseID, time.Duration(in.TTLSeconds)*time.Second)
		})
	add(t, "release_device", reserves, "End the lease that has this leaseId.",
		func(_ context.Context, caller ledger.Caller, in OnDevice) (action.Release, *action.Error) {
			return t.ledger.Release(caller, in.DeviceID, in.LeaseID)
		})
	add(t, "screenshot", reads, "Get a picture of the settled screen, and its frameId.", t.screenshot)
	add(t, "ui_snapshot", reads, "List the elements on the settled screen, and get its frameId.", t.snapshot)
	add(t, "get_receipt", reads, "Find what happened under an idempotencyKey. found: false means that nothing began, and the key is safe to use.",
		func(_ context.Context, caller ledger.Caller, in receiptInput) (action.Lookup, *action.Error) {
			return t.ledger.Receipt(caller, in.DeviceID, in.LeaseID, in.IdempotencyKey)
		})
	add(t, "get_usage", reads, "Count the organisation's actions, from their receipts.",
		func(_ context.Context, caller ledger.Caller, in usageInput) (action.Usage, *action.Error) {
			return t.ledger.Usage(caller, action.Filter{Phone: in.DeviceID, Since: in.Since, Until: in.Until})
		})
}

func (t tools) listDevices(_ context.Context, caller ledger.Caller, _ struct{}) (deviceList, *action.Error) {
	phones, err := t.ledger.Phones(caller)
	list := deviceList{Devices: []device{}}
	for _, phone := range phones.Phones {
		list.Devices = append(list.Devices, deviceOf(phone))
	}
	return list, err
}

func (t tools) screenshot(ctx context.Context, caller ledger.Caller, in OnDevice) (screenshot, *action.Error) {
	seen, err := t.ledger.Observe(ctx, caller, in.DeviceID, in.LeaseID, action.ObserveRequest{Screenshot: true, Width: screenshotWidth, SkipElements: true})
	if err != nil {
		return screenshot{}, err
	}
	shot := seen.Screenshot
	if shot == nil {
		return screenshot{}, action.Errorf(action.CapabilityUnsupported, "This rig gives no picture.")
	}
	return screenshot{Frame{seen.FrameID, seen.TakenAt}, shot.Format, shot.Width, shot.Height, shot.Data}, nil
}

func (t tools) snapshot(ctx context.Context, caller ledger.Caller, in OnDevice) (snapshot, *action.Error) {
	seen, err := t.ledger.Observe(ctx, caller, in.DeviceID, in.LeaseID, action.ObserveRequest{})
	return snapshot{Frame{seen.FrameID, seen.TakenAt}, seen.SnapshotID, append([]action.Element{}, seen.OnGrid().Elements...)}, err
}
