package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/api/client"
)

func ExampleClient_Tap() {
	ctx := context.Background()
	url, apiKey, stop := startLedger()
	defer stop()

	phone, err := client.New(url, apiKey, "demo")
	if err != nil {
		log.Fatal(err)
	}
	if err := phone.WaitFor(ctx, "Pay", 5*time.Second); err != nil {
		log.Fatal(err)
	}
	// However often this runs, the key lets it press once.
	if _, err := phone.Tap(ctx, "pay-order-17", "Pay"); err != nil {
		log.Fatal(err)
	}
	lookup, err := phone.Receipt(ctx, "pay-order-17")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(lookup.Receipt.Status, lookup.Receipt.Evidence.Touch)
	// Output: committed contact_sensor
}

func ExampleClient_Act() {
	ctx := context.Background()
	url, apiKey, stop := startLedger()
	defer stop()

	phone, err := client.New(url, apiKey, "demo")
	if err != nil {
		log.Fatal(err)
	}
	search := action.Batch{Actions: []action.Step{
		{Action: action.Action{Type: action.Tap, Target: &action.Target{Text: "Search"}}},
		{Action: action.Action{Type: action.TypeText, Text: "desk lamp", Submit: true}},
	}}
	for range 2 {
		result, err := phone.Act(ctx, "search-1", search)
		if _, lost := errors.AsType[*client.LostAnswerError](err); lost {
			continue // the same key makes another attempt safe
		} else if err != nil {
			log.Fatal(err)
		}
		fmt.Println("completed:", result.Completed, "replayed:", result.Deduplicated)
	}
	// Output:
	// completed: 2 replayed: false
	// completed: 2 replayed: true
}
