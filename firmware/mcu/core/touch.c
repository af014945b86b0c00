#include "touch.h"

#include <stddef.h>

enum {
	BRIEF_MS = 100,
	/* A sensor that opens for no longer than this has bounced: it is still the same contact. */
	BOUNCE_MS = 2,
};

#define LONGEST_TOUCH_MS 64000UL

static uint32_t release_ms(const struct timing *t)
{
	return t->presses == 2 ? 2UL * t->on_ms + t->gap_ms : t->on_ms;
}

bool touch_fits(const struct timing *t)
{
	return (t->presses == 1 || t->presses == 2) && t->on_ms && release_ms(t) + t->lift_ms <= LONGEST_TOUCH_MS;
}

void touch_begin(struct touch *t, struct entry *entry, const struct timing *timing, uint32_t now)
{
	*t = (struct touch){.entry = entry, .record = entry->record, .timing = *timing, .open_ms = UINT8_MAX};
	t->release_ms = (uint16_t)release_ms(timing);
	t->record.fate = FATE_STARTED;
	t->record.began = now;
	spared_write(entry, &t->record);
}

/* Only the time between two closed readings in a row is proven. */
static void time_contact(struct touch *t, bool closed)
{
	bool timing = t->contacts < CONTACTS && t->record.contact_ms[t->contacts];

	if (closed) {
		if (t->open_ms == 0 && t->contacts < CONTACTS)
			t->record.contact_ms[t->contacts]++;
		t->open_ms = 0;
	} else if (t->open_ms < UINT8_MAX && ++t->open_ms > BOUNCE_MS && timing) {
		t->contacts++;
		/* The first press of two stays proven if the board resets in the second. */
		if (touch_pressing(t))
			spared_write(t->entry, &t->record);
	}
}

bool touch_tick(struct touch *t, bool closed)
{
	uint16_t ms = t->record.took_ms;
	bool on = touch_pressing(t) && (ms < t->timing.on_ms || ms - t->timing.on_ms >= t->timing.gap_ms);

	time_contact(t, closed);
	t->record.on_ms += on && ms < t->timing.on_ms;
	t->record.took_ms += ms < UINT16_MAX;
	return on;
}

bool touch_pressing(const struct touch *t)
{
	return t->entry && t->record.took_ms < t->release_ms;
}

bool touch_brief(const struct touch *t)
{
	return t->release_ms <= BRIEF_MS && t->timing.presses == 1;
}

void touch_cut(struct touch *t)
{
	if (touch_pressing(t))
		t->release_ms = t->record.took_ms;
	t->cut = true;
}

bool touch_lifted(const struct touch *t, uint16_t extra_ms)
{
	return t->record.took_ms >= t->release_ms + t->timing.lift_ms + extra_ms;
}

void touch_end(struct touch *t)
{
	t->record.fate = t->cut ? FATE_CUT : FATE_FINISHED;
	spared_write(t->entry, &t->record);
	t->entry = NULL;
}
