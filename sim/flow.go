package sim

import (
	"context"
	"errors"

	"github.com/robothand/robothand/action"
)

// FlowAccount is who SignInAndBuy signs in as.
const FlowAccount = "demo@example.com"

// SignInAndBuy lists the actions that sign in and buy one product, with no coordinates. The last one pays.
func SignInAndBuy() []action.Action {
	tap := func(text string, nth int) action.Action {
		return action.Action{Type: action.Tap, Target: &action.Target{Text: text, Nth: nth}}
	}
	return []action.Action{
		tap("Account", 0),
		tap("Email", 0),
		{Type: action.TypeText, Text: FlowAccount},
		tap("Password", 0),
		{Type: action.TypeText, Text: "Lamp-42"},
		tap("Sign in", 0),
		{Type: action.WaitFor, Target: &action.Target{Text: "Welcome"}},
		tap("Start shopping", 0),
		tap("Add to cart", 2),
		tap("View cart", 0),
		tap("Pay", 0),
	}
}

// StartAfresh signs out, empties the cart and shows the launcher.
func (c Client) StartAfresh(ctx context.Context) error {
	return errors.Join(c.Open(ctx, Open{App: "signin"}), c.Open(ctx, Open{App: "shop"}), c.Open(ctx, Open{App: "launcher"}))
}
