/* What the core asks of the pins. */
#ifndef SLICE_H
#define SLICE_H

#include "protocol.h"

/* A slice is put out this many milliseconds after the inputs that it answers were read.
 * An Uno can need nearly two of them when a full frame arrives just as a touch starts. */
enum { SLICES_AHEAD = 3 };

/* One millisecond. A joint's steps are spread evenly over its beats. */
struct slice {
	int8_t steps[JOINTS];
	uint8_t motors_on;
	/* The stylus pin has this PWM level, of 255, or is high for so many beats from the start. */
	uint8_t level, high_beats;
};

#endif
