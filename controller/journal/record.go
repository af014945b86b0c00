package journal

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/space"
)

// formatVersion is the version of the file: one record a line, as eight hex
// digits of CRC-32, a space and JSON. The first record is the header.
const formatVersion = 1

// record is a header, or the whole state of one command; a later record
// replaces an earlier one. It never holds the action, which may be secret.
type record struct {
	Version int    `json:"version,omitempty"`
	Boots   []boot `json:"boots,omitempty"`
	// Fence is the journal's fence when the record was written.
	Fence uint64 `json:"fence,omitempty"`

	ID       string       `json:"id,omitempty"`
	Deadline action.Clock `json:"deadline,omitzero"`
	// Outcome is nil while the stylus may be on its way down.
	Outcome      *action.Outcome `json:"outcome,omitempty"`
	Acknowledged bool            `json:"acknowledged,omitempty"`
	// Stroke is kept until the outcome is known, or the board has been asked for it.
	Stroke *Stroke `json:"stroke,omitempty"`
}

// Stroke is what is needed to judge a board's later account of a command.
type Stroke struct {
	ID      uint64 `json:"id"`
	Presses int    `json:"presses"`
	HoldMs  int    `json:"holdMs"`
	// Rest is where the head should have ended. It is nil for a secret place.
	Rest *space.ArmMM `json:"rest,omitempty"`
	// Next is where it may have gone on to, for the next tap of a batch.
	Next *space.ArmMM `json:"next,omitempty"`
}

// boot is a run of the rig of which the journal has every begun command, except
// pruned ones, whose deadlines were no later than PrunedMs.
type boot struct {
	ID       string `json:"id"`
	PrunedMs int64  `json:"prunedMs"`
}

func (r record) line() []byte {
	body, err := json.Marshal(r)
	if err != nil {
		panic(fmt.Sprintf("an outcome must be plain data: %v", err))
	}
	return fmt.Appendf(nil, "%08x %s\n", crc32.ChecksumIEEE(body), body)
}

// parse gives every sound record of a file, and whether that was all of it.
func parse(file []byte) (records []record, intact bool) {
	intact = bytes.HasSuffix(file, []byte("\n"))
	for line := range bytes.Lines(file) {
		sum, body, _ := bytes.Cut(bytes.TrimSuffix(line, []byte("\n")), []byte(" "))
		var r record
		if string(sum) == fmt.Sprintf("%08x", crc32.ChecksumIEEE(body)) && json.Unmarshal(body, &r) == nil {
			records = append(records, r)
		} else {
			intact = false
		}
	}
	return records, intact
}
