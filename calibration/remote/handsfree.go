package remote

import (
	"context"

	"github.com/skip2/go-qrcode"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/calibration"
	"github.com/robothand/robothand/calibration/page"
)

const qrCodePx = 512

// Phone is a phone that can be worked with no hands, as a virtual one can.
type Phone interface {
	OpenPage(ctx context.Context, url string) error
	LeavePage(ctx context.Context)
}

func (d *Desk) handsFree(ctx context.Context, rig calibration.Rig) (*calibration.Result, error) {
	server, err := page.Listen(rig.Config.Calibration.Listen)
	if err != nil {
		return nil, err
	}
	invite := func() error { return d.showAddress(server.URLs()) }
	if phone := d.options.Phone; phone != nil {
		invite = func() error { return phone.OpenPage(ctx, server.URLs()[0]) }
		defer phone.LeavePage(context.WithoutCancel(ctx))
	}
	result := calibration.Run(ctx, rig, server, invite)
	server.Close("That has ended. The console says how it went.")
	return result, nil
}

// showAddress puts up a prompt that lasts until the next stage, which the phone starts by opening the page.
func (d *Desk) showAddress(urls []string) error {
	code, err := qrcode.Encode(urls[0], qrcode.Low, qrCodePx)
	if err == nil {
		d.locked(func() { d.question = newQuestion(action.Prompt{Kind: action.OpenPage, URLs: urls}, code) })
	}
	return err
}
