/* What outlasts a reset: the record of recent strokes, and what it takes to
 * lift the stylus. Each part has its own CRC, so a reset in the middle of a
 * write loses that part alone. */
#ifndef SPARED_H
#define SPARED_H

#include <stdbool.h>

#include "protocol.h"

enum { RECORDS = 16 };

struct PACKED entry {
	struct record record;
	uint32_t crc;
};

struct spared {
	uint32_t magic;
	struct entry entries[RECORDS];
	uint8_t oldest;
	uint32_t heat;
	struct settings settings;
	uint32_t settings_crc;
	/* Owed while joints hold the stylus down; half_ms is 0 otherwise. */
	struct retreat retreat;
	uint32_t retreat_crc;
};

/* spared_recover clears whatever did not survive, and reports whether the memory as a whole did. */
bool spared_recover(struct spared *s);

void spared_configure(struct spared *s, const struct settings *settings);
/* spared_owe takes NULL when the stylus is up. */
void spared_owe(struct spared *s, const struct retreat *retreat);

/* spared_find returns NULL for a stroke that the record does not hold. */
struct entry *spared_find(struct spared *s, const uint8_t *id);
/* spared_announce notes that a stroke exists and has not started, unless more is known of it. */
void spared_announce(struct spared *s, const uint8_t *id);
void spared_write(struct entry *e, const struct record *record);

#endif
