package native

import (
	"encoding/binary"
	"hash/crc32"
)

// The special bytes of SLIP.
const (
	frameEnd      = 0xc0
	escape        = 0xdb
	escapedEnd    = 0xdc
	escapedEscape = 0xdd
)

// appendFrame delimits a message at both ends, so that damage to one frame's end costs no other.
func appendFrame(wire, message []byte) []byte {
	wire = append(wire, frameEnd)
	for _, part := range [][]byte{message, binary.LittleEndian.AppendUint32(nil, crc32.ChecksumIEEE(message))} {
		for _, b := range part {
			switch b {
			case frameEnd:
				wire = append(wire, escape, escapedEnd)
			case escape:
				wire = append(wire, escape, escapedEscape)
			default:
				wire = append(wire, b)
			}
		}
	}
	return append(wire, frameEnd)
}

// frameReader finds the sound messages in a stream of any bytes.
type frameReader struct {
	bytes            []byte
	escaped, spoiled bool
	// damaged counts the bad frames since the first sound one, which began the count.
	counting bool
	damaged  int
}

// read returns the message that this byte ends, or nil.
func (r *frameReader) read(b byte) []byte {
	switch {
	case b == frameEnd:
		return r.end()
	case len(r.bytes) == longestMessage+crc32.Size:
		r.spoiled = true
	case r.escaped && b == escapedEnd:
		r.bytes, r.escaped = append(r.bytes, frameEnd), false
	case r.escaped && b == escapedEscape:
		r.bytes, r.escaped = append(r.bytes, escape), false
	case r.escaped:
		r.spoiled = true
	case b == escape:
		r.escaped = true
	default:
		r.bytes = append(r.bytes, b)
	}
	return nil
}

func (r *frameReader) end() []byte {
	frame := *r
	*r = frameReader{counting: r.counting, damaged: r.damaged}
	size := len(frame.bytes) - crc32.Size
	if size < 1 || frame.spoiled || frame.escaped || crc32.ChecksumIEEE(frame.bytes[:size]) != binary.LittleEndian.Uint32(frame.bytes[size:]) {
		if r.counting && len(frame.bytes) > 0 {
			r.damaged++
		}
		return nil
	}
	r.counting = true
	return frame.bytes[:size]
}
