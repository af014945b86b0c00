package native

// Knock earns one status from our firmware, in or out of a session, and halts
// it. It has no byte that GRBL acts on, since the board may run that.
func Knock() []byte { return appendFrame(nil, pack(kindPing, ping{Tag: knockTag, Halt: true})) }

const knockTag = 2

// Tally counts the statuses in what a board has sent, and the damaged frames after its first sound one.
func Tally(heard []byte) (sound, damaged int) {
	var frames frameReader
	for _, b := range heard {
		if message := frames.read(b); message != nil && kind(message[0]) == kindStatus {
			sound++
		}
	}
	return sound, frames.damaged
}
