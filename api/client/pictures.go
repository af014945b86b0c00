package client

import (
	"context"
	"net/url"

	"github.com/robothand/robothand/action"
)

// Picture gives a JPEG of the screen from before or after the action that has this key.
// It is action.NotFound when none was taken, or it has expired.
func (c *Client) Picture(ctx context.Context, key string, moment action.Moment) ([]byte, error) {
	var jpeg rawBody
	err := c.get(ctx, c.url("pictures/"+string(moment), url.Values{"key": {key}}), &jpeg)
	return jpeg, err
}

// rawBody takes an answer that is not JSON.
type rawBody []byte
