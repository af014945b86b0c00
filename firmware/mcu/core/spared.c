#include "spared.h"

#include <string.h>

#include "frame.h"

/* Differs for another version or layout, whose memory means something else. */
#define MAGIC (0x72000000UL + ((uint32_t)VERSION << 16) + sizeof(struct spared))

static void clear_unless_sound(void *data, uint8_t size, uint32_t crc)
{
	if (crc_of(data, size) != crc)
		memset(data, 0, size);
}

bool spared_recover(struct spared *s)
{
	if (s->magic != MAGIC) {
		memset(s, 0, sizeof *s);
		s->magic = MAGIC;
		return false;
	}
	for (uint8_t i = 0; i < RECORDS; i++)
		clear_unless_sound(&s->entries[i].record, sizeof(struct record), s->entries[i].crc);
	clear_unless_sound(&s->settings, sizeof s->settings, s->settings_crc);
	clear_unless_sound(&s->retreat, sizeof s->retreat, s->retreat_crc);
	s->oldest %= RECORDS;
	if (s->heat > s->settings.heat_budget)
		s->heat = s->settings.heat_budget;
	return true;
}

void spared_configure(struct spared *s, const struct settings *settings)
{
	s->settings = *settings;
	s->settings_crc = crc_of(settings, sizeof *settings);
}

void spared_owe(struct spared *s, const struct retreat *retreat)
{
	if (!retreat || !retreat->half_ms) {
		s->retreat.half_ms = 0;
		return;
	}
	s->retreat = *retreat;
	s->retreat_crc = crc_of(retreat, sizeof *retreat);
}

struct entry *spared_find(struct spared *s, const uint8_t *id)
{
	for (struct entry *e = s->entries; e < s->entries + RECORDS; e++)
		if (e->record.fate != FATE_ABSENT && memcmp(e->record.id, id, ID_BYTES) == 0)
			return e;
	return NULL;
}

void spared_announce(struct spared *s, const uint8_t *id)
{
	struct record record = {.fate = FATE_ANNOUNCED};
	struct entry *known = spared_find(s, id);

	if (known && known->record.fate != FATE_ANNOUNCED)
		return;
	/* Announced again, it becomes the newest, so that it is not overwritten while it waits. */
	if (known)
		known->record.fate = FATE_ABSENT;
	memcpy(record.id, id, ID_BYTES);
	spared_write(&s->entries[s->oldest], &record);
	s->oldest = (s->oldest + 1) % RECORDS;
}

void spared_write(struct entry *e, const struct record *record)
{
	uint32_t crc = crc_of(record, sizeof *record);

	e->record = *record;
	e->crc = crc;
}
