// Package bounded reads outside data up to a limit, and refuses what would cost
// far more to parse than its size suggests. What the data means is left to its callers.
package bounded

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/dustin/go-humanize"
)

// The limits that several kinds of file share. docs/limits.md states them.
const (
	// SmallFile is for calibrations, lenses, icons, certificates, secrets and firmware images.
	SmallFile = 4 << 20
	ImageFile = 64 << 20
)

// TooLargeError gives the limit, in bytes, that some data passed.
type TooLargeError int

func (limit TooLargeError) Error() string {
	return "it is larger than the limit of " + strings.Replace(humanize.IBytes(uint64(limit)), ".0 ", " ", 1)
}

// Read reads to the end, or one byte past the limit.
func Read(r io.Reader, limit int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if len(data) > limit {
		return nil, TooLargeError(limit)
	}
	return data, err
}

// ReadFile is os.ReadFile with a limit, which holds for a device or a pipe too. Its errors name the file.
func ReadFile(path string, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := Read(file, limit)
	if errors.Is(err, TooLargeError(limit)) {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, err
}
