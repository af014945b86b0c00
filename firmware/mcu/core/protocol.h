/* The messages of docs/firmware.md. Each struct is its own wire format, which
 * is little-endian, like every chip that this builds for. */
#ifndef PROTOCOL_H
#define PROTOCOL_H

#include <stdint.h>

#define PACKED __attribute__((packed))

enum {
	VERSION = 1,
	JOINTS = 3,
	/* Soft limits hold for each joint, and for the sum and difference of the first two, which are a CoreXY's rails. */
	RANGES = JOINTS + 2,
	/* A millisecond has this many beats, and a joint takes at most one step a beat. */
	BEATS = 40,
	/* Speeds are in steps a millisecond, with this many bits of fraction. */
	FRACTION_BITS = 24,
	ID_BYTES = 8,
	CONTACTS = 3,
	LONGEST_MESSAGE = 96,
};

enum kind {
	/* From the host; safe to repeat. */
	KIND_HELLO = 1,
	KIND_PING,
	KIND_RECALL,
	/* From the host, each with a sequence number. */
	KIND_CONFIGURE,
	KIND_RESUME,
	KIND_PLACE,
	KIND_SEEK,
	KIND_PIECES,
	KIND_MOVE,
	KIND_TOUCH,
	/* From the board. */
	KIND_STATUS = 0x41,
	KIND_RECORD,
};

/* Why the board takes no jobs. */
enum halt {
	HALT_NONE,
	HALT_ASKED,
	HALT_STOP_INPUT,
	HALT_SILENCE,
	HALT_HELD_TOO_LONG,
	HALT_EXPIRED,
	HALT_TOO_HOT,
	HALT_SENSOR,
	HALT_SPENT_ID,
	HALT_SOFT_LIMIT,
	HALT_BAD_COMMAND,
	HALT_NO_SWITCH,
	HALT_LATE,
	HALT_RESET,
};

/* The low bits are the homing switch of each joint. */
enum input { INPUT_SENSOR = 1 << 3, INPUT_STOP = 1 << 4, INPUT_LATE = 1 << 5 };

enum flag { FLAG_BUSY = 1 << 0, FLAG_TRAVELLING = 1 << 1, FLAG_PLACED = 1 << 2, FLAG_RECORD_LOST = 1 << 3 };

enum stylus_kind { STYLUS_JOINTS, STYLUS_SOLENOID, STYLUS_SERVO };

enum fate { FATE_ABSENT, FATE_ANNOUNCED, FATE_CANCELLED, FATE_STARTED, FATE_CUT, FATE_FINISHED };

struct PACKED hello {
	uint8_t version;
	uint32_t session;
};

struct PACKED ping {
	uint16_t tag;
	uint8_t halt;
};

struct PACKED settings {
	uint8_t stylus, sensor;
	uint8_t strike_level, hold_level; /* of 255 */
	uint8_t servo_up_beats, servo_down_beats;
	uint16_t strike_ms, max_hold_ms, silence_ms;
	uint32_t heat_budget; /* squared levels times milliseconds */
	int32_t accel[JOINTS]; /* for homing and halting */
};

struct PACKED place {
	int32_t at[JOINTS];
	int32_t least[RANGES], most[RANGES];
};

/* Each joint runs until its switches are closed or, with `release`, open. */
struct PACKED seek {
	int32_t speed[JOINTS];
	uint8_t switches[JOINTS];
	uint8_t release;
	uint32_t longest_ms;
};

/* At the share u of its time, a joint has gone steps*u - bow*u*(1-u). On the
 * wire, the top three bits of ms say which joints' curves follow. */
struct PACKED piece {
	uint16_t ms;
	struct PACKED curve {
		int16_t steps, bow;
	} joint[JOINTS];
};

/* Heads every job, before its pieces. */
struct PACKED job_head {
	uint8_t id[ID_BYTES];
	uint16_t ends_at[JOINTS]; /* low bits, to catch a host that has lost count */
};

/* How joints take the stylus off the glass from anywhere in a touch. */
struct PACKED retreat {
	uint16_t half_ms;
	int16_t half_steps[JOINTS];
};

struct PACKED timing {
	uint32_t expires;
	uint8_t lead_ms, presses;
	uint16_t on_ms, gap_ms, lift_ms;
	struct retreat retreat;
};

struct PACKED status {
	uint8_t version;
	uint32_t session;
	uint16_t tag;
	uint8_t expects;
	uint32_t now;
	uint8_t halt, flags, inputs;
	uint8_t jobs_done, touches_begun;
	uint16_t travel_left_ms;
	int32_t at[JOINTS];
};

struct PACKED record {
	uint8_t id[ID_BYTES];
	uint8_t fate;
	uint32_t began;
	uint16_t on_ms, took_ms;
	uint16_t contact_ms[CONTACTS];
};

#endif
