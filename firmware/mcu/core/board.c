/* The millisecond tick, and every way in which the board halts by itself. */
#include "board.h"

#include <string.h>

/* A sensor closed this long with the stylus off is no bounce. */
enum { STUCK_MS = 5 };

void board_start(struct board *b, struct spared *spared)
{
	memset(b, 0, sizeof *b);
	b->spared = spared;
	b->record_lost = !spared_recover(spared);
	b->halt = HALT_RESET;
	b->status_due = true;
	/* Joints that held the stylus down at the reset take it up, as after any halt. */
	b->motors_on = spared->retreat.half_ms != 0;
	b->activity = BRAKING;
}

bool board_busy(const struct board *b)
{
	return b->activity != RUNNING || b->queue.job_count || b->touch.entry;
}

bool board_silent(const struct board *b)
{
	return b->silent_ms >= b->spared->settings.silence_ms;
}

/* A touch that is nearly over runs out, since its outcome is then known. */
static bool may_run_out(const struct touch *t, enum halt why)
{
	if (!t->entry || t->cut || why == HALT_SENSOR || why == HALT_LATE)
		return false;
	return !touch_pressing(t) || (touch_brief(t) && why != HALT_STOP_INPUT && why != HALT_HELD_TOO_LONG);
}

void board_halt(struct board *b, enum halt why)
{
	if (!b->halt || why == HALT_STOP_INPUT) {
		b->status_due |= b->halt != why;
		b->halt = why;
	}
	/* Steps that came late may have stalled a motor. */
	if (why == HALT_LATE)
		b->placed = false;
	if (b->activity == BRAKING || b->activity == RETREATING || may_run_out(&b->touch, why))
		return;
	if (b->touch.entry)
		touch_cut(&b->touch);
	if (board_busy(b))
		b->activity = BRAKING;
	b->motion.ms_left = 0;
	queue_clear(&b->queue);
}

static void read_inputs(struct board *b, uint8_t inputs)
{
	uint8_t steady;
	uint8_t before = b->inputs;

	if (!b->spared->settings.sensor)
		inputs &= (uint8_t)~INPUT_SENSOR;
	steady = (uint8_t) ~(inputs ^ b->raw_inputs);
	b->raw_inputs = inputs;
	b->inputs = (before & (uint8_t)~steady) | (inputs & steady);
	b->status_due |= !b->touch.entry && ((before ^ b->inputs) & INPUT_SENSOR);
	if (!(inputs & INPUT_SENSOR))
		b->closed_ms = 0;
	else if (b->closed_ms < UINT8_MAX)
		b->closed_ms++;
	if (b->silent_ms < UINT16_MAX)
		b->silent_ms++;
}

static void guard(struct board *b)
{
	if (b->inputs & INPUT_STOP)
		board_halt(b, HALT_STOP_INPUT);
	if ((b->raw_inputs & INPUT_LATE) && !motion_still(&b->motion))
		board_halt(b, HALT_LATE);
	if (b->stylus.on_ms && b->stylus.on_ms >= b->spared->settings.max_hold_ms && touch_pressing(&b->touch))
		board_halt(b, HALT_HELD_TOO_LONG);
	if (board_silent(b) && touch_pressing(&b->touch) && !touch_brief(&b->touch))
		board_halt(b, HALT_SILENCE);
	/* The stylus may be stuck down, and travel would drag it. */
	if (b->queue.job_count && !b->touch.entry && b->closed_ms >= STUCK_MS)
		board_halt(b, HALT_SENSOR);
}

static void come_to_rest(struct board *b)
{
	motion_rest(&b->motion);
	b->activity = RUNNING;
	b->status_due = true;
}

static void seek(struct board *b, struct slice *out)
{
	struct seek *s = &b->seek;
	uint8_t found = s->release ? (uint8_t)~b->inputs : b->inputs;

	for (uint8_t i = 0; i < JOINTS; i++) {
		if ((found & s->switches[i]) == s->switches[i])
			s->speed[i] = 0;
		out->steps[i] = motion_steer(&b->motion.joints[i], s->speed[i], b->spared->settings.accel[i]);
	}
	if (motion_still(&b->motion)) {
		b->jobs_done++;
		come_to_rest(b);
	} else if (s->longest_ms-- == 0) {
		board_halt(b, HALT_NO_SWITCH);
	}
}

static void brake(struct board *b, struct slice *out)
{
	for (uint8_t i = 0; i < JOINTS; i++)
		out->steps[i] = motion_steer(&b->motion.joints[i], 0, b->spared->settings.accel[i]);
	if (motion_still(&b->motion)) {
		b->activity = RETREATING;
		b->retreat_halves = b->spared->retreat.half_ms ? 2 : 0;
	}
}

/* One half speeds up and the other slows down. A joint that is nearly up stops at its limit. */
static void load_retreat_half(struct board *b)
{
	const struct place *limits = &b->queue.place;
	struct piece half = {.ms = b->spared->retreat.half_ms};

	for (uint8_t i = 0; i < JOINTS; i++) {
		int32_t steps = b->spared->retreat.half_steps[i];
		int32_t room = (steps > 0 ? limits->most[i] : limits->least[i]) - b->motion.joints[i].at;

		room = b->retreat_halves == 2 ? room / 2 : room;
		if (b->placed && (steps > 0 ? steps > room : steps < room))
			steps = (steps > 0) == (room > 0) ? room : 0;
		half.joint[i].steps = (int16_t)steps;
		half.joint[i].bow = (int16_t)(b->retreat_halves == 2 ? steps : -steps);
	}
	b->retreat_halves--;
	if (motion_fits(&half))
		motion_load(&b->motion, &half);
}

static void retreat(struct board *b, struct slice *out)
{
	if (!b->motion.ms_left && b->retreat_halves)
		load_retreat_half(b);
	if (b->motion.ms_left) {
		motion_follow(&b->motion, out->steps);
		return;
	}
	if (b->touch.entry)
		jobs_end_touch(b);
	if (!b->touch.entry) {
		spared_owe(b->spared, NULL);
		come_to_rest(b);
	}
}

void board_tick(struct board *b, uint8_t inputs, struct slice *out)
{
	*out = (struct slice){.motors_on = b->motors_on};
	read_inputs(b, inputs);
	guard(b);
	if (b->activity == RUNNING)
		jobs_run(b, out);
	else if (b->activity == SEEKING)
		seek(b, out);
	else if (b->activity == BRAKING)
		brake(b, out);
	else
		retreat(b, out);
	stylus_drive(&b->stylus, b->spared, b->touch.entry && touch_tick(&b->touch, b->raw_inputs & INPUT_SENSOR), out);
	b->now++;
}
