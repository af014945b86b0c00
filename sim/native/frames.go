package native

// #include "frame.h"
import "C"

import "unsafe"

// LongestBody is the most that the firmware sends after a message's kind.
const LongestBody = C.sizeof_struct_status

// ReadFrames gives the messages that the firmware's reader finds in these bytes.
func ReadFrames(wire []byte) (messages [][]byte) {
	var reader C.struct_frame_reader
	for _, b := range wire {
		if size := C.frame_read(&reader, C.uint8_t(b)); size > 0 {
			messages = append(messages, C.GoBytes(unsafe.Pointer(&reader.bytes), C.int(size)))
		}
	}
	return messages
}

// WriteFrame gives the bytes that the firmware's writer sends for a message, which begins with its kind.
func WriteFrame(message []byte) (wire []byte) {
	var (
		writer C.struct_frame_writer
		body   [LongestBody]byte
	)
	size := copy(body[:], message[1:])
	C.frame_begin(&writer, C.uint8_t(message[0]), unsafe.Pointer(&body), C.uint8_t(size))
	for b := C.frame_next(&writer); b != C.NO_BYTE; b = C.frame_next(&writer) {
		wire = append(wire, byte(b))
	}
	return wire
}
