/* Runs the queue: travel, and the gate through which the stylus goes down. */
#include "board.h"

#include <string.h>

/* A stylus gets this much longer than its lift time to open the sensor. */
enum { SLOW_LIFT_MS = 300 };

/* A touch starts only for a host that is alive, and a coil that is cool. It can wait for both. */
static enum halt try_gate(struct board *b, const struct job *job)
{
	bool hot = stylus_hot(b->spared, &job->timing);
	struct entry *entry;

	if ((int32_t)(b->now - job->timing.expires) > 0)
		return hot ? HALT_TOO_HOT : HALT_EXPIRED;
	if (b->closed_ms || board_silent(b) || hot)
		return HALT_NONE;
	entry = spared_find(b->spared, job->id);
	if (!entry || entry->record.fate != FATE_ANNOUNCED)
		return HALT_SPENT_ID;
	touch_begin(&b->touch, entry, &job->timing, b->now);
	spared_owe(b->spared, &job->timing.retreat);
	b->touches_begun++;
	return HALT_NONE;
}

static void follow(struct board *b, struct job *job, struct slice *out)
{
	if (!b->motion.ms_left)
		motion_load(&b->motion, queue_take_piece(&b->queue));
	motion_follow(&b->motion, out->steps);
	if (--job->ms_left == 0)
		motion_rest(&b->motion);
}

static void finish_job(struct board *b)
{
	queue_drop_job(&b->queue);
	b->jobs_done++;
	b->status_due = true;
}

static void run_move(struct board *b, struct job *move, struct slice *out)
{
	const struct job *next = queue_job(&b->queue, 1);

	/* The drop overlaps the end of the travel. A refusal waits until the head has arrived. */
	if (!b->touch.entry && next && next->timing.presses && move->ms_left <= next->timing.lead_ms)
		(void)try_gate(b, next);
	if (move->ms_left)
		follow(b, move, out);
	if (!move->ms_left)
		finish_job(b);
}

void jobs_end_touch(struct board *b)
{
	struct touch *t = &b->touch;

	if (!touch_lifted(t, b->closed_ms ? SLOW_LIFT_MS : 0))
		return;
	if (b->closed_ms && !t->cut) {
		board_halt(b, HALT_SENSOR);
		return;
	}
	touch_end(t);
	memcpy(b->record_id, t->record.id, ID_BYTES);
	b->record_due = true;
}

static void run_touch(struct board *b, struct job *job, struct slice *out)
{
	enum halt refusal = b->touch.entry ? HALT_NONE : try_gate(b, job);

	if (refusal)
		board_halt(b, refusal);
	if (!b->touch.entry)
		return;
	if (job->ms_left) {
		if (b->touch.record.took_ms >= job->timing.lead_ms)
			follow(b, job, out);
		if (!job->ms_left)
			spared_owe(b->spared, NULL);
		return;
	}
	jobs_end_touch(b);
	if (b->touch.entry)
		return;
	finish_job(b);
	if (b->halt)
		queue_clear(&b->queue);
}

void jobs_run(struct board *b, struct slice *out)
{
	struct job *job = queue_job(&b->queue, 0);

	if (!job)
		return;
	if (job->timing.presses)
		run_touch(b, job, out);
	else
		run_move(b, job, out);
}
