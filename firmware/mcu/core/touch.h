/* One touch, from the moment that the stylus is sent down until it is clear:
 * when the stylus is on, and what the contact sensor proves. */
#ifndef TOUCH_H
#define TOUCH_H

#include <stdbool.h>

#include "spared.h"

struct touch {
	/* NULL when no touch is under way. */
	struct entry *entry;
	struct record record;
	struct timing timing;
	uint16_t release_ms; /* the end of the last press */
	uint8_t contacts, open_ms;
	bool cut;
};

/* touch_fits reports whether a timing makes sense, and can be counted in 16 bits. */
bool touch_fits(const struct timing *t);
/* touch_begin writes the record first, so that no reset can leave a press unrecorded. */
void touch_begin(struct touch *t, struct entry *entry, const struct timing *timing, uint32_t now);
/* touch_tick takes one reading of the sensor, and reports whether the stylus is on for this millisecond. */
bool touch_tick(struct touch *t, bool closed);
/* touch_pressing reports whether the stylus is on, or has yet to go on again. */
bool touch_pressing(const struct touch *t);
/* touch_brief reports whether letting the touch run out lifts the stylus about as soon as cutting it. */
bool touch_brief(const struct touch *t);
void touch_cut(struct touch *t);
/* touch_lifted reports whether the stylus has had its time to clear the glass, and extra_ms more. */
bool touch_lifted(const struct touch *t, uint16_t extra_ms);
void touch_end(struct touch *t);

#endif
