package action

import (
	"crypto/rand"
	"strconv"
	"strings"
)

const (
	maxKeyLen = 128
	// reservedPrefix is kept for the control plane's own runs: a caller who could
	// write there could make their actions replay instead of run.
	reservedPrefix = "agent:"
)

// NewKey makes an idempotency key for a caller who gave none.
func NewKey() string { return "auto-" + strings.ToLower(rand.Text()) }

// CheckKey refuses an idempotency key that a caller may not act under.
func CheckKey(key string) *Error {
	if strings.HasPrefix(key, reservedPrefix) {
		return Errorf(ValidationFailed, "Idempotency keys that begin with %q are reserved.", reservedPrefix)
	}
	return checkKeyText(key)
}

// CheckReceiptKey refuses a key that no receipt can have.
func CheckReceiptKey(key string) *Error {
	if batch, _, ok := SplitStepKey(key); ok && checkKeyText(batch) == nil {
		return nil
	}
	return checkKeyText(key)
}

func checkKeyText(key string) *Error {
	unprintable := func(r rune) bool { return r < ' ' || r > '~' }
	if key == "" || len(key) > maxKeyLen || strings.ContainsFunc(key, unprintable) {
		return Errorf(ValidationFailed, "An idempotency key must be 1 to %d printable ASCII characters.", maxKeyLen)
	}
	// HTTP trims a header, so such a key would be stored under another name.
	if key != strings.TrimSpace(key) {
		return Errorf(ValidationFailed, "An idempotency key cannot begin or end with a space.")
	}
	return nil
}

// StepKey is the key of one action of the batch that has the given key.
func StepKey(batch string, index int) string { return batch + "/" + strconv.Itoa(index) }

// SplitStepKey undoes StepKey, for a key that StepKey could have made.
func SplitStepKey(key string) (batch string, index int, ok bool) {
	slash := strings.LastIndexByte(key, '/')
	if slash < 1 {
		return "", 0, false
	}
	batch = key[:slash]
	index, err := strconv.Atoi(key[slash+1:])
	return batch, index, err == nil && index >= 0 && index < MaxActions && StepKey(batch, index) == key
}
