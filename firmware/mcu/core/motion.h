/* The joints: each call turns one millisecond of a piece, or of a change of speed, into whole steps. */
#ifndef MOTION_H
#define MOTION_H

#include <stdbool.h>

#include "protocol.h"

struct joint {
	int32_t at;
	int32_t speed, accel, fraction;
	int16_t steps_left;
};

struct motion {
	struct joint joints[JOINTS];
	uint16_t ms_left; /* of the piece */
};

/* motion_fits reports whether a piece stays within the step rate and the precision of the arithmetic. */
bool motion_fits(const struct piece *p);
void motion_load(struct motion *m, const struct piece *p);
/* motion_follow runs the loaded piece. */
void motion_follow(struct motion *m, int8_t steps[JOINTS]);
/* motion_rest ends a run of pieces, which the host has brought to a stand. */
void motion_rest(struct motion *m);
/* motion_steer brings a joint nearer to a speed, and returns its steps. */
int8_t motion_steer(struct joint *j, int32_t speed, int32_t accel);
bool motion_still(const struct motion *m);

#endif
