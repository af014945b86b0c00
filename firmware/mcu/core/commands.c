/* The board's end of the protocol. */
#include "board.h"

#include <string.h>

struct message {
	const uint8_t *bytes;
	uint8_t size;
};

/* take moves the front of a message into a struct, if the message is long enough. */
static bool take(struct message *m, void *into, uint8_t size)
{
	if (m->size < size)
		return false;
	memcpy(into, m->bytes, size);
	m->bytes += size;
	m->size -= size;
	return true;
}

static bool take_all(struct message *m, void *into, uint8_t size)
{
	return m->size == size && take(m, into, size);
}

static bool is_speed(int32_t speed)
{
	const int32_t most = (int32_t)(BEATS - 1) << FRACTION_BITS;

	return speed >= -most && speed <= most;
}

/* Sums and differences of two such counts still fit 32 bits. */
static bool is_count(int32_t steps)
{
	const int32_t most = INT32_C(1) << 29;

	return steps >= -most && steps <= most;
}

static enum halt configure(struct board *b, struct message *m)
{
	struct settings s;

	if (!take_all(m, &s, sizeof s) || board_busy(b) || s.stylus > STYLUS_SERVO)
		return HALT_BAD_COMMAND;
	for (uint8_t i = 0; i < JOINTS; i++)
		if (s.accel[i] <= 0)
			return HALT_BAD_COMMAND;
	spared_configure(b->spared, &s);
	b->configured = b->motors_on = true;
	return HALT_NONE;
}

/* The next job starts from wherever the halt left the joints. */
static enum halt resume(struct board *b, struct message *m)
{
	uint8_t clears_stop;

	if (!take_all(m, &clears_stop, 1) || board_busy(b) || !b->configured)
		return HALT_BAD_COMMAND;
	if ((b->inputs & INPUT_STOP) || (b->halt == HALT_STOP_INPUT && !clears_stop))
		return HALT_STOP_INPUT;
	queue_clear(&b->queue);
	for (uint8_t i = 0; i < JOINTS; i++)
		b->queue.place.at[i] = b->motion.joints[i].at;
	b->halt = HALT_NONE;
	return HALT_NONE;
}

static enum halt place(struct board *b, struct message *m)
{
	struct place p;

	if (!take_all(m, &p, sizeof p) || board_busy(b))
		return HALT_BAD_COMMAND;
	for (uint8_t i = 0; i < JOINTS; i++)
		if (!is_count(p.at[i]) || !is_count(p.least[i]) || !is_count(p.most[i]))
			return HALT_BAD_COMMAND;
	queue_clear(&b->queue);
	b->queue.place = p;
	for (uint8_t i = 0; i < JOINTS; i++)
		b->motion.joints[i].at = p.at[i];
	b->placed = true;
	return HALT_NONE;
}

static enum halt begin_seek(struct board *b, struct message *m)
{
	if (board_busy(b) || !take_all(m, &b->seek, sizeof b->seek))
		return HALT_BAD_COMMAND;
	for (uint8_t i = 0; i < JOINTS; i++)
		if (!is_speed(b->seek.speed[i]))
			return HALT_BAD_COMMAND;
	b->placed = false;
	b->activity = SEEKING;
	return HALT_NONE;
}

static enum halt add_job(struct board *b, bool touches, struct message *m)
{
	static const uint8_t no_id[ID_BYTES];
	struct job_head head;
	struct timing timing;
	enum halt refusal;

	if (!take(m, &head, sizeof head) || (touches && !(take(m, &timing, sizeof timing) && touch_fits(&timing))))
		return HALT_BAD_COMMAND;
	refusal = queue_stage(&b->queue, m->bytes, m->size);
	if (!refusal)
		refusal = queue_commit(&b->queue, &head, touches ? &timing : NULL);
	if (!refusal && !touches && memcmp(head.id, no_id, ID_BYTES) != 0)
		spared_announce(b->spared, head.id);
	return refusal;
}

static enum halt obey(struct board *b, uint8_t kind, struct message *m)
{
	if (kind == KIND_CONFIGURE)
		return configure(b, m);
	if (kind == KIND_RESUME)
		return resume(b, m);
	/* Sent before the host knew of the halt, so planned from a place that the head never reached. */
	if (b->halt)
		return HALT_NONE;
	if (kind == KIND_PLACE)
		return place(b, m);
	if (kind == KIND_SEEK)
		return begin_seek(b, m);
	if (b->placed && kind == KIND_PIECES)
		return queue_stage(&b->queue, m->bytes, m->size);
	if (b->placed && (kind == KIND_MOVE || kind == KIND_TOUCH))
		return add_job(b, kind == KIND_TOUCH, m);
	return HALT_BAD_COMMAND;
}

static void greet(struct board *b, struct message *m)
{
	struct hello hello;

	b->status_due = true;
	if (!take_all(m, &hello, sizeof hello) || hello.version != VERSION || hello.session == b->session)
		return;
	board_halt(b, HALT_ASKED);
	b->session = hello.session;
	b->tag = 0;
	b->expects = 0;
	b->placed = false;
}

static void recall(struct board *b, struct message *m)
{
	struct entry *entry;

	if (!take_all(m, b->record_id, ID_BYTES))
		return;
	b->record_due = true;
	entry = spared_find(b->spared, b->record_id);
	if (entry && entry->record.fate == FATE_ANNOUNCED) {
		struct record cancelled = entry->record;

		cancelled.fate = FATE_CANCELLED;
		spared_write(entry, &cancelled);
	}
}

static void handle(struct board *b, uint8_t kind, struct message *m)
{
	struct ping ping;
	uint8_t sequence;

	b->silent_ms = 0;
	if (kind == KIND_RECALL) {
		recall(b, m);
	} else if (kind == KIND_PING) {
		if (!take_all(m, &ping, sizeof ping))
			return;
		b->tag = ping.tag;
		b->status_due = true;
		if (ping.halt)
			board_halt(b, HALT_ASKED);
	} else if (take(m, &sequence, 1) && sequence == b->expects) {
		enum halt refusal = obey(b, kind, m);

		b->expects++;
		if (refusal)
			board_halt(b, refusal);
	}
}

void board_receive(struct board *b, uint8_t byte)
{
	struct message m = {.bytes = b->reader.bytes, .size = frame_read(&b->reader, byte)};
	uint8_t kind;

	if (!take(&m, &kind, 1))
		return;
	if (kind == KIND_HELLO)
		greet(b, &m);
	else if (b->session)
		handle(b, kind, &m);
	else
		b->status_due = true;
}

static void send_record(struct board *b)
{
	const struct entry *entry = spared_find(b->spared, b->record_id);
	struct record record = {.fate = FATE_ABSENT};

	memcpy(record.id, b->record_id, ID_BYTES);
	frame_begin(&b->writer, KIND_RECORD, entry ? &entry->record : &record, sizeof record);
	b->record_due = false;
}

static void send_status(struct board *b)
{
	const struct job *job = queue_job(&b->queue, 0);
	bool travelling = job && !job->timing.presses;
	struct status s = {
		.version = VERSION,
		.session = b->session,
		.tag = b->tag,
		.expects = b->expects,
		.now = b->now,
		.halt = b->halt,
		.flags = (board_busy(b) ? FLAG_BUSY : 0) | (travelling ? FLAG_TRAVELLING : 0) |
			 (b->placed ? FLAG_PLACED : 0) | (b->record_lost ? FLAG_RECORD_LOST : 0),
		.inputs = b->touch.entry ? b->inputs & (uint8_t)~INPUT_SENSOR : b->inputs,
		.jobs_done = b->jobs_done,
		.touches_begun = b->touches_begun,
		.travel_left_ms = travelling ? job->ms_left : 0,
	};

	for (uint8_t i = 0; i < JOINTS; i++)
		s.at[i] = b->motion.joints[i].at;
	frame_begin(&b->writer, KIND_STATUS, &s, sizeof s);
	b->status_due = false;
}

/* A message is made only when the line is free, so none is ever stale, and none can pile up. */
int board_transmit(struct board *b)
{
	int byte = frame_next(&b->writer);

	if (byte != NO_BYTE || !(b->record_due || b->status_due))
		return byte;
	if (b->record_due)
		send_record(b);
	else
		send_status(b);
	return frame_next(&b->writer);
}
