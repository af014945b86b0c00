/* Frames: a message and its CRC-32, delimited and escaped as in SLIP. Both
 * ways work a byte at a time, so that no call delays the steps. */
#ifndef FRAME_H
#define FRAME_H

#include <stdbool.h>

#include "protocol.h"

enum { CRC_BYTES = 4, NO_BYTE = -1 };

struct frame_reader {
	uint8_t bytes[LONGEST_MESSAGE + CRC_BYTES];
	uint8_t count;
	bool escaped, spoiled;
	uint32_t crc;
};

struct frame_writer {
	uint8_t bytes[1 + sizeof(struct status) + CRC_BYTES];
	uint8_t size, sent, owed;
	bool open;
	uint32_t crc;
};

uint32_t crc_of(const void *data, uint8_t size);

/* frame_read returns the size of the sound message that this byte ends, or 0. */
uint8_t frame_read(struct frame_reader *r, uint8_t byte);

/* frame_begin takes a body no longer than a status. */
void frame_begin(struct frame_writer *w, uint8_t kind, const void *body, uint8_t size);
/* frame_next returns the next byte to send, or NO_BYTE. */
int frame_next(struct frame_writer *w);

#endif
