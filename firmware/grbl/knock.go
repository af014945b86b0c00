package grbl

import "strings"

// Knock earns one status report. It ends no line, so nothing that was sent before it can run.
func Knock() []byte { return []byte(queryByte) }

// Wake is for a board in an alarm that answers nothing until it is reset.
func Wake() []byte { return []byte(resetByte) }

// Tally counts the whole lines in what a board has sent, from its first status
// report on. With no checksum, a resting head that changes its place is damage too.
func Tally(heard []byte) (sound, damaged int) {
	var last status
	for line := range strings.Lines(string(heard)) {
		text := strings.TrimSpace(line)
		if text == "" || !strings.HasSuffix(line, "\n") {
			continue
		}
		r := parseReply(text)
		rests := last.state == "Idle" || last.state == "Alarm"
		switch {
		case r.kind == replyGarbled && sound > 0, r.kind == replyStatus && rests && r.status.state == last.state && r.status.at != last.at:
			damaged++
		case r.kind == replyStatus:
			sound, last = sound+1, r.status
		}
	}
	return sound, damaged
}
