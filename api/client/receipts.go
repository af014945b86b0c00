package client

import (
	"bytes"
	"context"
	"encoding/json"
	"iter"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/robothand/robothand/action"
)

func queryOf(f action.Filter) url.Values {
	query := url.Values{"review": {strconv.FormatBool(f.Review)}}
	for name, value := range map[string]string{"phone": f.Phone, "action": string(f.Action), "status": string(f.Status), "actor": f.Actor} {
		if value != "" {
			query.Set(name, value)
		}
	}
	for name, at := range map[string]time.Time{"since": f.Since, "until": f.Until} {
		if !at.IsZero() {
			query.Set(name, at.Format(time.RFC3339Nano))
		}
	}
	return query
}

// Receipts goes through the receipts of the organisation's actions, newest first, fetching them a page at a time.
func (c *Client) Receipts(ctx context.Context, filter action.Filter) iter.Seq2[action.Receipt, error] {
	return func(yield func(action.Receipt, error) bool) {
		query := queryOf(filter)
		query.Set("limit", strconv.Itoa(action.MaxPageSize))
		for {
			var page action.ReceiptPage
			if err := c.get(ctx, c.URL("v1/receipts", query), &page); err != nil {
				yield(action.Receipt{}, err)
				return
			}
			for _, receipt := range page.Receipts {
				if !yield(receipt, nil) {
					return
				}
			}
			if page.Next == 0 {
				return
			}
			query.Set("cursor", strconv.FormatInt(page.Next, 10))
		}
	}
}

// Usage counts the receipts that Receipts would give.
func (c *Client) Usage(ctx context.Context, filter action.Filter) (action.Usage, error) {
	var usage action.Usage
	err := c.get(ctx, c.URL("v1/usage", queryOf(filter)), &usage)
	return usage, err
}

// Resolve records what a person found of one of the phone's actions that requires review.
func (c *Client) Resolve(ctx context.Context, verdict action.Verdict) (action.Receipt, error) {
	var receipt action.Receipt
	body, err := json.Marshal(verdict)
	if err != nil {
		return receipt, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url("resolution", nil), bytes.NewReader(body))
	if err == nil {
		err = c.do(request, &receipt)
	}
	return receipt, err
}
