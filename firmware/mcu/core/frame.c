#include "frame.h"

#include <string.h>

enum { END = 0xc0, ESCAPE = 0xdb, ESCAPED_END, ESCAPED_ESCAPE };

#define CRC_POLYNOMIAL 0xedb88320UL
/* The CRC of any message followed by its own CRC. */
#define CRC_RESIDUE 0x2144df1cUL

static uint32_t crc_add(uint32_t crc, uint8_t byte)
{
	crc = ~crc ^ byte;
	for (uint8_t bit = 0; bit < 8; bit++) {
		bool odd = crc & 1;

		crc >>= 1;
		if (odd)
			crc ^= CRC_POLYNOMIAL;
	}
	return ~crc;
}

uint32_t crc_of(const void *data, uint8_t size)
{
	const uint8_t *bytes = data;
	uint32_t crc = 0;

	while (size--)
		crc = crc_add(crc, *bytes++);
	return crc;
}

static uint8_t end_frame(struct frame_reader *r)
{
	bool sound = !r->spoiled && !r->escaped && r->count > CRC_BYTES && r->crc == CRC_RESIDUE;
	uint8_t size = sound ? r->count - CRC_BYTES : 0;

	r->count = 0;
	r->crc = 0;
	r->escaped = r->spoiled = false;
	return size;
}

uint8_t frame_read(struct frame_reader *r, uint8_t byte)
{
	if (byte == END)
		return end_frame(r);
	if (r->escaped) {
		r->escaped = false;
		r->spoiled |= byte != ESCAPED_END && byte != ESCAPED_ESCAPE;
		byte = byte == ESCAPED_END ? END : ESCAPE;
	} else if (byte == ESCAPE) {
		r->escaped = true;
		return 0;
	}
	if (r->count == sizeof r->bytes) {
		r->spoiled = true;
		return 0;
	}
	r->bytes[r->count++] = byte;
	r->crc = crc_add(r->crc, byte);
	return 0;
}

void frame_begin(struct frame_writer *w, uint8_t kind, const void *body, uint8_t size)
{
	w->bytes[0] = kind;
	memcpy(w->bytes + 1, body, size);
	w->size = 1 + size;
	w->sent = 0;
	w->crc = 0;
	w->owed = END;
	w->open = true;
}

int frame_next(struct frame_writer *w)
{
	uint8_t byte = w->owed;

	w->owed = 0;
	if (byte)
		return byte;
	if (!w->open)
		return NO_BYTE;
	if (w->sent == w->size + CRC_BYTES) {
		w->open = false;
		return END;
	}
	if (w->sent == w->size)
		memcpy(w->bytes + w->size, &w->crc, CRC_BYTES);
	byte = w->bytes[w->sent++];
	w->crc = crc_add(w->crc, byte);
	if (byte != END && byte != ESCAPE)
		return byte;
	w->owed = byte == END ? ESCAPED_END : ESCAPED_ESCAPE;
	return ESCAPE;
}
