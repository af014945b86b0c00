//go:build cgo

package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/api/client"
	"github.com/robothand/robothand/sim"
)

// goShopping signs in and buys one product through the REST API, and then asks to pay again under the same key.
func goShopping(ctx context.Context, phone *client.Client, bench sim.Client, dataDir string, out io.Writer) error {
	if err := bench.StartAfresh(ctx); err != nil {
		return err
	}
	start, err := bench.State(ctx)
	if err != nil {
		return err
	}
	before, after := filepath.Join(dataDir, "demo-before.jpg"), filepath.Join(dataDir, "demo-after.jpg")
	frame, err := savePicture(ctx, phone, before)
	if err != nil {
		return err
	}
	// The ledger remembers earlier demos, whose keys would only replay.
	run := "demo-" + strings.ToLower(rand.Text()[:6])
	var (
		keys  []string
		batch action.Batch
	)
	fmt.Fprintln(out)
	for i, step := range sim.SignInAndBuy() {
		keys = append(keys, fmt.Sprintf("%s-%d", run, i+1))
		batch = action.Batch{Actions: []action.Step{{Action: step}}}
		// Pay is pressed only if the screen is still the cart that was last seen.
		if step.Target != nil && step.Target.Text == "Pay" {
			batch.ObservedFrame = frame
		}
		if frame, err = demoStep(ctx, phone, keys[i], batch, describeStep(step), out); err != nil {
			return err
		}
	}
	if _, err := demoStep(ctx, phone, keys[len(keys)-1], batch, "The same request again", out); err != nil {
		return err
	}
	if _, err := savePicture(ctx, phone, after); err != nil {
		return err
	}
	end, err := bench.State(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "Payments that the phone took: %d\n\nReceipts:\n", end.Payments-start.Payments)
	for _, key := range keys {
		lookup, err := phone.Receipt(ctx, key)
		if err == nil {
			err = json.NewEncoder(out).Encode(lookup.Receipt)
		}
		if err != nil {
			return err
		}
	}
	fmt.Fprintf(out, "\nPicture before: %s\nPicture after:  %s\n", before, after)
	return nil
}

func describeStep(a action.Action) string {
	if a.Target == nil {
		return fmt.Sprintf("%s %d characters", a.Type, a.TypedLen())
	}
	return fmt.Sprintf("%s %q", a.Type, a.Target.Text)
}

// demoStep sends one action, says how it went, and gives the frame that followed it.
func demoStep(ctx context.Context, phone *client.Client, key string, batch action.Batch, what string, out io.Writer) (frame string, err error) {
	result, err := phone.Act(ctx, key, batch)
	if err != nil {
		return "", err
	}
	if failure := result.Failure(); failure != nil {
		return "", failure
	}
	how := fmt.Sprintf("committed in %d ms", result.Results[0].Ms)
	if result.Deduplicated {
		how = "replayed from the ledger (deduplicated); nothing moved"
	}
	fmt.Fprintf(out, "%-24s key %s: %s\n", what, key, how)
	if result.Observation != nil {
		frame = result.Observation.FrameID
	}
	return frame, nil
}

func savePicture(ctx context.Context, phone *client.Client, path string) (frame string, err error) {
	seen, err := phone.Observe(ctx, true)
	if err != nil {
		return "", err
	}
	return seen.FrameID, os.WriteFile(path, seen.Screenshot.Data, 0o600)
}
