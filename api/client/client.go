// Package client calls robothand's REST API for one phone. It never retries an
// action: that is the caller's decision, and is safe under the same key.
package client

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bounded"
)

const (
	// requestTimeout is the longest that a batch may take.
	requestTimeout = 300 * time.Second
	maxAnswerBytes = 16 << 20
)

// Client is safe for concurrent use.
type Client struct {
	base   *url.URL
	phone  string
	apiKey string
	http   *http.Client
}

// New makes a client for one phone of the API at baseURL.
func New(baseURL, apiKey, phone string) (*Client, error) {
	base, err := url.Parse(baseURL)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, fmt.Errorf("%q is not the address of an API; write it as http://HOST:PORT", baseURL)
	}
	if err := action.CheckID("phone id", phone); err != nil {
		return nil, err
	}
	return &Client{
		base:   base,
		phone:  phone,
		apiKey: apiKey,
		http: &http.Client{
			Timeout: requestTimeout,
			// Following a redirect would send the action a second time.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}, nil
}

// On is the same client for another phone.
func (c *Client) On(phone string) (*Client, error) {
	if err := action.CheckID("phone id", phone); err != nil {
		return nil, err
	}
	other := *c
	other.phone = phone
	return &other, nil
}

// Trust says whom to trust at an https:// address, in place of the system's authorities. Call it before any request.
func (c *Client) Trust(config *tls.Config) {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.TLSClientConfig = config
	c.http.Transport = transport
}

// LostAnswerError means that a batch may or may not have run. Its key finds out.
type LostAnswerError struct {
	Key string
	Err error
}

func (e *LostAnswerError) Error() string {
	return fmt.Sprintf("no answer for the idempotency key %q: %v; read its receipt, or send the same request under that key", e.Key, e.Err)
}

func (e *LostAnswerError) Unwrap() error { return e.Err }

// Act runs a batch under key, or under a new key when that is empty. A failed
// action is part of the result. The error is an *action.Error when the request
// was refused, and a *LostAnswerError when it is not known whether it ran.
func (c *Client) Act(ctx context.Context, key string, batch action.Batch) (action.BatchResult, error) {
	var result action.BatchResult
	if key == "" {
		key = action.NewKey()
	}
	if err := action.CheckKey(key); err != nil {
		return result, err
	}
	body, err := json.Marshal(batch)
	if err != nil {
		return result, action.Errorf(action.ValidationFailed, "A coordinate is not a finite number.")
	}
	// net/http takes a request with an Idempotency-Key to be safe to resend, and does so
	// unasked if it can rewind the body. Hiding the reader's type leaves that to the caller.
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url("actions", nil), io.NopCloser(bytes.NewReader(body)))
	if err != nil {
		return result, err
	}
	request.ContentLength = int64(len(body))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Idempotency-Key", key)
	err = c.do(request, &result)
	if refusal, ok := errors.AsType[*action.Error](err); ok {
		if refusal.Code == action.InternalError {
			return result, &LostAnswerError{Key: key, Err: refusal}
		}
		return result, refusal
	}
	if err == nil && !result.Coherent() {
		err = errors.New("what came back is not the result of a batch")
	}
	if err != nil {
		return action.BatchResult{}, &LostAnswerError{Key: key, Err: err}
	}
	return result, nil
}

// Observe gives a view of the screen, with its picture in device pixels if asked.
func (c *Client) Observe(ctx context.Context, screenshot bool) (action.Observation, error) {
	var seen action.Observation
	err := c.get(ctx, c.url("observe", url.Values{"screenshot": {strconv.FormatBool(screenshot)}}), &seen)
	if err == nil && screenshot && seen.Screenshot == nil {
		err = errors.New("the rig sent no picture; check its camera")
	}
	return seen, err
}

// Receipt looks an idempotency key up.
func (c *Client) Receipt(ctx context.Context, key string) (action.Lookup, error) {
	var lookup action.Lookup
	err := c.get(ctx, c.url("receipt", url.Values{"key": {key}}), &lookup)
	return lookup, err
}

func (c *Client) url(route string, query url.Values) string {
	return c.URL(path.Join("v1/phones", c.phone, route), query)
}

func (c *Client) get(ctx context.Context, address string, into any) error {
	return c.call(ctx, http.MethodGet, address, into)
}

func (c *Client) call(ctx context.Context, method, address string, into any) error {
	request, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return err
	}
	return c.do(request, into)
}

// Send sends any request with the client's API key.
func (c *Client) Send(request *http.Request) (*http.Response, error) {
	request.Header.Set("Authorization", "Bearer "+c.apiKey)
	return c.http.Do(request)
}

// URL is the address of one of the API's paths.
func (c *Client) URL(route string, query url.Values) string {
	address := c.base.JoinPath(route)
	address.RawQuery = query.Encode()
	return address.String()
}

func (c *Client) do(request *http.Request, into any) error {
	response, err := c.Send(request)
	if err != nil {
		return fmt.Errorf("%w (is the ledger running at that address?)", err)
	}
	defer response.Body.Close()
	body, err := bounded.Read(response.Body, maxAnswerBytes)
	if err != nil {
		return fmt.Errorf("reading the answer: %w", err)
	}
	if raw, ok := into.(*rawBody); ok && response.StatusCode == http.StatusOK {
		*raw = body
		return nil
	}
	if response.StatusCode == http.StatusOK {
		return json.Unmarshal(body, into)
	}
	var envelope action.Envelope
	if json.Unmarshal(body, &envelope) != nil || envelope.Error.Code == "" {
		return fmt.Errorf("%s answered %s, which did not come from robothand", request.URL.Host, response.Status)
	}
	return &envelope.Error.Error
}
