#include "queue.h"

#include <string.h>

#include "motion.h"

enum { MS_BITS = 13 };

static uint8_t wrap(uint8_t index, uint8_t size)
{
	return index >= size ? index - size : index;
}

static bool within_limits(const struct place *p, const int32_t at[JOINTS])
{
	const int32_t ranges[RANGES] = {at[0], at[1], at[2], at[0] + at[1], at[0] - at[1]};

	for (uint8_t i = 0; i < RANGES; i++)
		if (ranges[i] < p->least[i] || ranges[i] > p->most[i])
			return false;
	return true;
}

static enum halt stage_piece(struct queue *q, const struct piece *p)
{
	/* A curve stays inside the triangle of its two ends and this corner. */
	int32_t corner[JOINTS];
	int32_t end[JOINTS];

	if (q->piece_count == PIECES || !motion_fits(p) || p->ms > UINT16_MAX - q->staged_ms)
		return HALT_BAD_COMMAND;
	for (uint8_t i = 0; i < JOINTS; i++) {
		corner[i] = q->place.at[i] + ((int32_t)p->joint[i].steps - p->joint[i].bow) / 2;
		end[i] = q->place.at[i] + p->joint[i].steps;
	}
	if (!within_limits(&q->place, corner) || !within_limits(&q->place, end))
		return HALT_SOFT_LIMIT;
	memcpy(q->place.at, end, sizeof end);
	q->pieces[wrap(q->first_piece + q->piece_count++, PIECES)] = *p;
	q->staged_ms += p->ms;
	return HALT_NONE;
}

/* unpack returns how many bytes the piece took, or 0 if it is cut short. */
static uint8_t unpack(struct piece *p, const uint8_t *bytes, uint8_t size)
{
	uint8_t used = sizeof p->ms;
	uint8_t joints;

	memset(p, 0, sizeof *p);
	if (size < used)
		return 0;
	memcpy(p, bytes, used);
	joints = p->ms >> MS_BITS;
	p->ms &= (1U << MS_BITS) - 1;
	for (struct curve *c = p->joint; joints; c++, joints >>= 1) {
		if (!(joints & 1))
			continue;
		if (size < used + sizeof *c)
			return 0;
		memcpy(c, bytes + used, sizeof *c);
		used += sizeof *c;
	}
	return used;
}

enum halt queue_stage(struct queue *q, const uint8_t *bytes, uint8_t size)
{
	enum halt refusal = HALT_NONE;

	while (size && !refusal) {
		struct piece p;
		uint8_t used = unpack(&p, bytes, size);

		refusal = used ? stage_piece(q, &p) : HALT_BAD_COMMAND;
		bytes += used;
		size -= used;
	}
	return refusal;
}

enum halt queue_commit(struct queue *q, const struct job_head *head, const struct timing *timing)
{
	struct job *job;

	if (q->job_count == JOBS)
		return HALT_BAD_COMMAND;
	for (uint8_t i = 0; i < JOINTS; i++)
		if ((uint16_t)q->place.at[i] != head->ends_at[i])
			return HALT_BAD_COMMAND;
	job = &q->jobs[wrap(q->first_job + q->job_count++, JOBS)];
	memcpy(job->id, head->id, ID_BYTES);
	job->timing.presses = 0;
	if (timing)
		job->timing = *timing;
	job->ms_left = q->staged_ms;
	q->staged_ms = 0;
	return HALT_NONE;
}

struct job *queue_job(struct queue *q, uint8_t index)
{
	return index < q->job_count ? &q->jobs[wrap(q->first_job + index, JOBS)] : NULL;
}

const struct piece *queue_take_piece(struct queue *q)
{
	const struct piece *p = &q->pieces[q->first_piece];

	q->first_piece = wrap(q->first_piece + 1, PIECES);
	q->piece_count--;
	return p;
}

void queue_drop_job(struct queue *q)
{
	q->first_job = wrap(q->first_job + 1, JOBS);
	q->job_count--;
}

void queue_clear(struct queue *q)
{
	q->job_count = q->piece_count = 0;
	q->staged_ms = 0;
}
