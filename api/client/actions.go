package client

import (
	"context"
	"time"

	"github.com/robothand/robothand/action"
)

// Do runs one action under key, or under a new key when that is empty, and does
// not wait for the screen to settle. A failed action is an *action.Error.
func (c *Client) Do(ctx context.Context, key string, a action.Action) (action.Result, error) {
	result, err := c.Act(ctx, key, action.Batch{Actions: []action.Step{{Action: a}}, Observe: action.ObserveNone})
	if err != nil {
		return action.Result{}, err
	}
	if failure := result.Failure(); failure != nil {
		return result.Results[0], failure
	}
	return result.Results[0], nil
}

// Tap taps the element that has this text.
func (c *Client) Tap(ctx context.Context, key, text string) (action.Result, error) {
	return c.Do(ctx, key, action.Action{Type: action.Tap, Target: &action.Target{Text: text}})
}

// Type types into the focused field.
func (c *Client) Type(ctx context.Context, key, text string) (action.Result, error) {
	return c.Do(ctx, key, action.Action{Type: action.TypeText, Text: action.Secret(text)})
}

// WaitFor returns when an element has this text, or with WaitTimeout.
func (c *Client) WaitFor(ctx context.Context, text string, timeout time.Duration) error {
	_, err := c.Do(ctx, "", action.Action{Type: action.WaitFor, Target: &action.Target{Text: text}, TimeoutMs: new(int(timeout.Milliseconds()))})
	return err
}
