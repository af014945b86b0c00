package api

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"github.com/robothand/robothand/action"
)

// retryAfterSeconds is the pause that suits each refusal that passes by itself.
var retryAfterSeconds = map[action.Code]int{action.PhoneUnavailable: 2, action.CapacityUnavailable: 2, action.DeviceBusy: 1, action.DeviceLeased: 2, action.RateLimited: 1}

// refusal is an error envelope with its status and headers.
type refusal struct {
	Body    action.RequestError `json:"error"`
	headers http.Header
}

func refuse(ctx context.Context, err *action.Error) *refusal {
	headers := http.Header{}
	if seconds, passes := retryAfterSeconds[err.Code]; passes {
		err = err.With("retry_after_seconds", seconds)
		headers.Set("Retry-After", strconv.Itoa(seconds))
	}
	if err.Code == action.Unauthorized {
		headers.Set("WWW-Authenticate", "Bearer")
	}
	body := action.RequestError{Type: family(err.Code.Kind().HTTPStatus), Error: *err, RequestID: visitOf(ctx).requestID}
	return &refusal{body, headers}
}

func family(status int) string {
	switch {
	case status == http.StatusUnauthorized:
		return "authentication_error"
	case status == http.StatusForbidden:
		return "permission_error"
	case status == http.StatusConflict:
		return "conflict_error"
	case status == http.StatusTooManyRequests:
		return "rate_limit_error"
	case status < http.StatusInternalServerError:
		return "invalid_request_error"
	case status == http.StatusInternalServerError:
		return "internal_error"
	default:
		return "provider_error"
	}
}

func (r *refusal) Error() string           { return r.Body.Error.Error() }
func (r *refusal) GetStatus() int          { return r.Body.Code.Kind().HTTPStatus }
func (r *refusal) GetHeaders() http.Header { return r.headers }

// write answers a request that never reaches huma.
func (r *refusal) write(w http.ResponseWriter) {
	for name, values := range r.headers {
		w.Header()[name] = values
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(r.GetStatus())
	_ = json.NewEncoder(w).Encode(r) // a failed write means that the caller has gone
}

// huma words its own errors through this variable, and has no setting for one API alone.
func init() {
	huma.NewErrorWithContext = func(ctx huma.Context, status int, message string, causes ...error) huma.StatusError {
		return refuse(ctx.Context(), translate(status, message, causes))
	}
}

func translate(status int, message string, causes []error) *action.Error {
	switch {
	case status == http.StatusRequestEntityTooLarge:
		return action.Errorf(action.BodyTooLarge, "The body has more than %d bytes.", maxBodyBytes)
	case status >= http.StatusInternalServerError:
		return action.Errorf(action.InternalError, "The API failed: %s.", message)
	}
	if detail, ok := errors.AsType[*huma.ErrorDetail](errors.Join(causes...)); ok {
		message = detail.Location + ": " + detail.Message
	}
	return action.Errorf(action.ValidationFailed, "The request is refused: %.200s.", message)
}
