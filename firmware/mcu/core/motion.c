#include "motion.h"

#define WHOLE_STEP (INT32_C(1) << FRACTION_BITS)

enum {
	/* Over a longer curve, rounding would add up to half a step. */
	LONGEST_CURVE_MS = 2000,
	/* A division is done at this scale, at which 17 bits of steps still fit, and then scaled the rest of the way. */
	COARSE = 1 << 14,
	FINE = 1 << (FRACTION_BITS - 14),
};

static int32_t magnitude(int32_t value)
{
	return value < 0 ? -value : value;
}

bool motion_fits(const struct piece *p)
{
	/* One beat is kept for the rounding of the last step. */
	int32_t most = p->ms <= LONGEST_CURVE_MS ? (int32_t)p->ms * (BEATS - 1) : 0;

	for (uint8_t i = 0; i < JOINTS; i++)
		if (magnitude(p->joint[i].steps) + magnitude(p->joint[i].bow) > most)
			return false;
	return p->ms > 0;
}

static int32_t per_ms(int32_t steps, uint16_t ms)
{
	return steps ? steps * COARSE / ms * FINE : 0;
}

void motion_load(struct motion *m, const struct piece *p)
{
	m->ms_left = p->ms;
	for (uint8_t i = 0; i < JOINTS; i++) {
		struct joint *j = &m->joints[i];
		int16_t bow = p->joint[i].bow;
		int32_t half_accel = bow ? per_ms(bow, p->ms) / p->ms : 0;

		j->steps_left = p->joint[i].steps;
		j->fraction = WHOLE_STEP / 2;
		j->accel = 2 * half_accel;
		/* The mean speed of the millisecond before the first. */
		j->speed = per_ms((int32_t)j->steps_left - bow, p->ms) - half_accel;
	}
}

static int8_t advance(struct joint *j)
{
	uint32_t sum = (uint32_t)(j->fraction + j->speed);

	j->fraction = (int32_t)(sum & (WHOLE_STEP - 1));
	return (int8_t)(sum >> FRACTION_BITS);
}

void motion_follow(struct motion *m, int8_t steps[JOINTS])
{
	m->ms_left--;
	for (uint8_t i = 0; i < JOINTS; i++) {
		struct joint *j = &m->joints[i];

		j->speed += j->accel;
		steps[i] = (int8_t)(m->ms_left ? advance(j) : j->steps_left);
		j->steps_left = (int16_t)(j->steps_left - steps[i]);
		j->at += steps[i];
	}
}

void motion_rest(struct motion *m)
{
	for (uint8_t i = 0; i < JOINTS; i++)
		m->joints[i].speed = 0;
}

int8_t motion_steer(struct joint *j, int32_t speed, int32_t accel)
{
	int32_t change = speed - j->speed;
	int8_t steps;

	if (magnitude(change) > accel)
		change = change < 0 ? -accel : accel;
	j->speed += change;
	steps = advance(j);
	j->at += steps;
	return steps;
}

bool motion_still(const struct motion *m)
{
	for (uint8_t i = 0; i < JOINTS; i++)
		if (m->joints[i].speed)
			return false;
	return true;
}
