package configs

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadText reads what a person has saved, as UTF-8 or as UTF-16 with a
// byte-order mark, and gives it with plain line ends. name is for errors.
func ReadText(name string, in io.Reader, maxBytes int) (string, error) {
	decoded := transform.NewReader(in, transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator))
	text, err := io.ReadAll(io.LimitReader(decoded, int64(maxBytes)+1))
	switch {
	case errors.Is(err, encoding.ErrInvalidUTF8) || slices.Contains(text, 0):
		return "", Problem{File: name, Fault: "is not UTF-8 text", Remedy: "save it as UTF-8"}
	case err != nil:
		return "", fmt.Errorf("%w; name a readable file", err)
	case len(text) > maxBytes:
		return "", Problem{File: name, Fault: fmt.Sprintf("is larger than %d KiB", maxBytes>>10), Remedy: "check that this is the right file"}
	}
	// The YAML parser miscounts lines after a comment that ends in CRLF.
	return strings.ReplaceAll(string(text), "\r\n", "\n"), nil
}
