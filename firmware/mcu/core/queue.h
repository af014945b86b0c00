/* Jobs that wait their turn, and the soft limits that admit them. A job is
 * wholly on the board before it can start, so a slow or broken line can delay
 * one but never cut it short. */
#ifndef QUEUE_H
#define QUEUE_H

#include <stdbool.h>

#include "protocol.h"

enum { JOBS = 4, PIECES = 40 };

struct job {
	uint8_t id[ID_BYTES];
	struct timing timing; /* presses is 0 for a move */
	uint16_t ms_left; /* of its pieces */
};

struct queue {
	/* The limits, and where the last piece ends. */
	struct place place;
	struct job jobs[JOBS];
	uint8_t first_job, job_count;
	struct piece pieces[PIECES];
	uint8_t first_piece, piece_count;
	/* The time of the last pieces, which belong to no job yet. */
	uint16_t staged_ms;
};

/* Each of these returns why it refused, or HALT_NONE. */
enum halt queue_stage(struct queue *q, const uint8_t *bytes, uint8_t size);
/* queue_commit makes a job of the staged pieces. The timing is NULL for a move. */
enum halt queue_commit(struct queue *q, const struct job_head *head, const struct timing *timing);

/* queue_job returns NULL past the last job. */
struct job *queue_job(struct queue *q, uint8_t index);
/* queue_take_piece removes the first job's next piece, which stays readable until the next is staged. */
const struct piece *queue_take_piece(struct queue *q);
void queue_drop_job(struct queue *q);
void queue_clear(struct queue *q);

#endif
