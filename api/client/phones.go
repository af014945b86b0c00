package client

import (
	"context"
	"net/http"
	"net/url"

	"github.com/robothand/robothand/action"
)

// Phones lists every phone of the API key's organisation.
func (c *Client) Phones(ctx context.Context) (action.PhoneList, error) {
	var list action.PhoneList
	err := c.get(ctx, c.URL("v1/phones", nil), &list)
	return list, err
}

// Phone gives the phone's state and capabilities.
func (c *Client) Phone(ctx context.Context) (action.Phone, error) {
	var phone action.Phone
	err := c.get(ctx, c.url("", nil), &phone)
	return phone, err
}

// Stop lifts the stylus and halts the rig until Clear, whoever is using it.
func (c *Client) Stop(ctx context.Context, reason string) (action.Phone, error) {
	var phone action.Phone
	err := c.call(ctx, http.MethodPost, c.url("stop", url.Values{"reason": {reason}}), &phone)
	return phone, err
}

// Clear ends the stop with this id, which Stop and Phone give. It never ends a later one.
func (c *Client) Clear(ctx context.Context, stopID string) (action.Phone, error) {
	var phone action.Phone
	err := c.call(ctx, http.MethodPost, c.url("clear", url.Values{"stopId": {stopID}}), &phone)
	return phone, err
}
