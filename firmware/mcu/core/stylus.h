/* The stylus output: a solenoid's strike and hold currents with its duty budget, or a servo's pulses. */
#ifndef STYLUS_H
#define STYLUS_H

#include <stdbool.h>

#include "slice.h"
#include "spared.h"

struct stylus {
	uint16_t on_ms; /* without a break */
	uint8_t pulse_age_ms, pulse_beats, pulse_beats_left;
};

/* stylus_drive fills in one millisecond of the output. */
void stylus_drive(struct stylus *s, struct spared *spared, bool down, struct slice *out);
/* stylus_hot reports whether the coil must cool before it can bear a touch. */
bool stylus_hot(const struct spared *spared, const struct timing *touch);

#endif
