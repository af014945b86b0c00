package client

import (
	"context"
	"net/http"

	"github.com/robothand/robothand/action"
)

// Ticket signs one browser in to the console, as the client's key.
func (c *Client) Ticket(ctx context.Context) (action.Pass, error) {
	var pass action.Pass
	err := c.call(ctx, http.MethodPost, c.URL("v1/tickets", nil), &pass)
	return pass, err
}
