/* The portable core of the firmware. It knows motors and time only: the host
 * plans. Whoever runs it owns the pins and the UART, and makes every call from
 * one thread. */
#ifndef BOARD_H
#define BOARD_H

#include "frame.h"
#include "motion.h"
#include "queue.h"
#include "slice.h"
#include "stylus.h"
#include "touch.h"

enum activity { RUNNING, SEEKING, BRAKING, RETREATING };

struct board {
	struct spared *spared;
	uint32_t now;
	uint8_t activity, halt;
	bool record_lost, configured, motors_on, placed;
	/* The last reading, and what has read the same twice in a row. */
	uint8_t raw_inputs, inputs;
	uint8_t closed_ms;
	uint16_t silent_ms;
	uint8_t jobs_done, touches_begun;
	uint8_t retreat_halves;

	uint32_t session;
	uint16_t tag;
	uint8_t expects;
	bool status_due, record_due;
	uint8_t record_id[ID_BYTES];

	struct motion motion;
	struct stylus stylus;
	struct touch touch;
	struct seek seek;
	struct frame_writer writer;
	struct frame_reader reader;
	struct queue queue;
};

/* board_start takes memory that the reset has left as it was. */
void board_start(struct board *b, struct spared *spared);
/* board_tick computes the next millisecond. Inputs are the closed switches. */
void board_tick(struct board *b, uint8_t inputs, struct slice *out);
void board_receive(struct board *b, uint8_t byte);
/* board_transmit returns the next byte for the host, or NO_BYTE. */
int board_transmit(struct board *b);

/* Between the parts of the core: */

/* board_halt drops every job, lifts and brakes. The board takes no more until it is resumed. */
void board_halt(struct board *b, enum halt why);
bool board_busy(const struct board *b);
bool board_silent(const struct board *b);
/* jobs_run moves the queue on by a millisecond. */
void jobs_run(struct board *b, struct slice *out);
/* jobs_end_touch closes the record, if the stylus is clear or will never be. */
void jobs_end_touch(struct board *b);

#endif
