/* An Arduino Uno with a CNC shield V3, on the pins of GRBL 1.1. One interrupt
 * puts out the slices that the main loop has the core compute ahead. */
#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>
#include <util/delay.h>

#include "../core/board.h"

#define BAUD 115200
#define BAUD_TOL 3
#include <util/setbaud.h>

enum {
	/* Port D: D2 to D4, and D5 to D7. */
	STEP_SHIFT = 2,
	DIRECTION_SHIFT = 5,
	STEP_PINS = 7 << STEP_SHIFT,
	DIRECTION_PINS = 7 << DIRECTION_SHIFT,
	/* Port B: D8 and D11; D9, D10 and D12. */
	DISABLE_PIN = 1 << 0,
	STYLUS_PIN = 1 << 3,
	XY_SWITCH_PINS = 3 << 1,
	Z_SWITCH_PIN = 1 << 4,
	/* Port C: A0 and A5. */
	STOP_PIN = 1 << 0,
	SENSOR_PIN = 1 << 5,

	FAST_PWM = 1 << WGM21 | 1 << WGM20,
	WATCHDOG_64_MS = 1 << WDP1,
	RECEIVED_BYTES = 64,
};

/* A slice in the form that the interrupt needs. */
struct output {
	uint8_t steps[JOINTS];
	uint8_t directions, motors_on, level, high_beats;
};

/* The interrupt empties a slot, and leaves in it what the inputs read then. */
static volatile struct slot {
	struct output output;
	uint8_t inputs;
	bool full;
} slots[SLICES_AHEAD];

static volatile uint8_t received[RECEIVED_BYTES], received_in, received_out;

static struct board board;
/* The start-up code leaves this section alone. It follows all other data, so
 * it is clear of the bootloader's buffer at the bottom of RAM and its stack at the top. */
static struct spared spared __attribute__((section(".noinit")));

static inline __attribute__((always_inline)) uint8_t next_turn(uint8_t turn)
{
	return turn == SLICES_AHEAD - 1 ? 0 : turn + 1;
}

static inline __attribute__((always_inline)) uint8_t read_switches(void)
{
	uint8_t b = ~PINB;
	uint8_t c = ~PINC;

	return (b & XY_SWITCH_PINS) >> 1 | (b & Z_SWITCH_PIN) >> 2 | ((c & SENSOR_PIN) ? INPUT_SENSOR : 0) |
	       ((c & STOP_PIN) ? INPUT_STOP : 0);
}

static inline __attribute__((always_inline)) void begin_slice(struct output *out)
{
	static uint8_t turn;
	static uint8_t late;
	volatile struct slot *slot = &slots[turn];

	if (!slot->full) {
		out->steps[0] = out->steps[1] = out->steps[2] = out->high_beats = 0;
		late = INPUT_LATE;
		return;
	}
	*out = slot->output;
	slot->inputs = read_switches() | late;
	slot->full = false;
	late = 0;
	turn = next_turn(turn);

	PORTD = (PORTD & ~DIRECTION_PINS) | out->directions;
	PORTB = (PORTB & ~(DISABLE_PIN | STYLUS_PIN)) | (out->motors_on ? 0 : DISABLE_PIN) |
		(out->high_beats ? STYLUS_PIN : 0);
	OCR2A = out->level;
	TCCR2A = out->level ? FAST_PWM | 1 << COM2A1 : FAST_PWM;
}

static inline __attribute__((always_inline)) bool step_due(uint8_t *phase, uint8_t steps)
{
	*phase += steps;
	if (*phase < BEATS)
		return false;
	*phase -= BEATS;
	return true;
}

/* A step pulse lasts 2 us, as a DRV8825 needs. A direction changes after it,
 * most of a beat before the next. */
ISR(TIMER1_COMPA_vect)
{
	static struct output out;
	static uint8_t phase[JOINTS];
	static uint8_t beat;
	uint8_t pins = 0;

	if (step_due(&phase[0], out.steps[0]))
		pins |= 1 << STEP_SHIFT;
	if (step_due(&phase[1], out.steps[1]))
		pins |= 2 << STEP_SHIFT;
	if (step_due(&phase[2], out.steps[2]))
		pins |= 4 << STEP_SHIFT;
	if (pins) {
		PORTD |= pins;
		_delay_us(2);
		PORTD &= ~STEP_PINS;
	}
	if (++beat == BEATS) {
		beat = 0;
		begin_slice(&out);
	} else if (beat == out.high_beats) {
		PORTB &= ~STYLUS_PIN;
	}
}

/* A byte that finds no room is lost, and its frame's CRC says so. */
ISR(USART_RX_vect)
{
	uint8_t next = (received_in + 1) % RECEIVED_BYTES;

	received[received_in] = UDR0;
	if (next != received_out)
		received_in = next;
}

static void feed_watchdog(void)
{
	__asm__ volatile("wdr");
}

static void set_up(void)
{
	/* After its own reset the watchdog stays armed, at its shortest time. */
	MCUSR = 0;
	feed_watchdog();
	WDTCSR = 1 << WDCE | 1 << WDE;
	WDTCSR = 1 << WDE | WATCHDOG_64_MS;

	PORTB = DISABLE_PIN | XY_SWITCH_PINS | Z_SWITCH_PIN;
	DDRB = DISABLE_PIN | STYLUS_PIN;
	PORTC = STOP_PIN | SENSOR_PIN;
	DDRD = STEP_PINS | DIRECTION_PINS;

	UBRR0 = UBRR_VALUE;
	UCSR0A = USE_2X << U2X0;
	UCSR0B = 1 << RXCIE0 | 1 << RXEN0 | 1 << TXEN0;

	/* The solenoid's PWM, at 977 Hz. */
	TCCR2A = FAST_PWM;
	TCCR2B = 1 << CS22;

	OCR1A = F_CPU / 1000 / BEATS - 1;
	TCCR1B = 1 << WGM12 | 1 << CS10;
	TIMSK1 = 1 << OCIE1A;
	sleep_enable();
}

static void fill(volatile struct slot *slot)
{
	struct slice slice;
	struct output out = {0};

	board_tick(&board, slot->inputs, &slice);
	for (uint8_t i = 0; i < JOINTS; i++) {
		out.steps[i] = slice.steps[i] < 0 ? -slice.steps[i] : slice.steps[i];
		if (slice.steps[i] < 0)
			out.directions |= 1 << DIRECTION_SHIFT << i;
	}
	out.motors_on = slice.motors_on;
	out.level = slice.level;
	out.high_beats = slice.high_beats;
	slot->output = out;
	slot->full = true;
}

/* serve passes at most one byte each way, and reports whether it passed any. */
static bool serve(void)
{
	int byte = (UCSR0A & 1 << UDRE0) ? board_transmit(&board) : NO_BYTE;

	if (byte != NO_BYTE)
		UDR0 = byte;
	if (received_out == received_in)
		return byte != NO_BYTE;
	board_receive(&board, received[received_out]);
	received_out = (received_out + 1) % RECEIVED_BYTES;
	return true;
}

int main(void)
{
	uint8_t turn = 0;

	set_up();
	board_start(&board, &spared);
	sei();
	for (;;) {
		if (!slots[turn].full) {
			fill(&slots[turn]);
			turn = next_turn(turn);
			/* Fed only here, where both the interrupt and the core have just run. */
			feed_watchdog();
		} else if (!serve()) {
			sleep_cpu();
		}
	}
}
