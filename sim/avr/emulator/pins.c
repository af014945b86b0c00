/* The CNC shield: steps on D2 to D4, directions on D5 to D7, enable on D8, the
 * spindle on D11, homing switches on D9, D10 and D12, the probe on A5, and the
 * stop on A0. */
#include <simavr/avr_extint.h>
#include <simavr/avr_ioport.h>

#include "emulator.h"

enum { DDRB = 0x24, PORTB, PORTC = 0x28, DDRD = 0x2a, PORTD, TCCR2A = 0xb0, TCCR2B, OCR2A = 0xb3 };
enum { ENABLE_PIN = 1 << 0, SPINDLE_PIN = 1 << 3 };
enum { PWM_MODE = 1 << 0, PWM_INVERTED = 1 << 6, PWM_CONNECTED = 1 << 7, CLOCK_SELECT = 0x07 };

static uint32_t closed, reported;

/* The coil averages the PWM, so its duty is reported and not its edges. */
static uint8_t spindle_duty(const avr_t *avr)
{
	const uint8_t *r = avr->data;

	if (!(r[DDRB] & SPINDLE_PIN))
		return 0;
	if (!(r[TCCR2A] & PWM_CONNECTED))
		return (r[PORTB] & SPINDLE_PIN) ? 255 : 0;
	if (!(r[TCCR2A] & PWM_MODE) || !(r[TCCR2B] & CLOCK_SELECT))
		return 0;
	return (r[TCCR2A] & PWM_INVERTED) ? 255 - r[OCR2A] : r[OCR2A];
}

static void report(avr_t *avr, avr_io_addr_t addr, uint8_t before)
{
	const uint8_t *r = avr->data;
	/* The shield pulls the enable line up, and the drivers run when it is low. */
	uint32_t enabled = r[DDRB] & ~r[PORTB] & ENABLE_PIN;
	uint32_t outputs = (r[PORTD] & r[DDRD] & 0xfc) | enabled | (uint32_t)spindle_duty(avr) << 8;

	(void)addr, (void)before;
	if (outputs != reported)
		emit(avr, OUTPUTS, outputs);
	reported = outputs;
}

/* A closed switch grounds its pin. An open one leaves it to the chip's pull-up. */
static void ground(avr_t *avr, char name, avr_io_addr_t port, uint8_t pins)
{
	avr_ioport_external_t external = {.name = name, .mask = pins, .value = 0};

	avr_ioctl(avr, AVR_IOCTL_IOPORT_SET_EXTERNAL(name), &external);
	poke(avr, port, avr->data[port]);
}

void pins_close(avr_t *avr, uint32_t switches)
{
	closed = switches;
	ground(avr, 'B', PORTB, (closed & 0x3) << 1 | (closed & 0x4) << 2);
	ground(avr, 'C', PORTC, (closed & 0x8) << 2 | (closed & 0x10) >> 4);
}

void pins_attach(avr_t *avr)
{
	static const avr_io_addr_t registers[] = {DDRB, PORTB, DDRD, PORTD, TCCR2A, TCCR2B, OCR2A};

	for (unsigned i = 0; i < sizeof registers / sizeof registers[0]; i++)
		watch(avr, registers[i], report);
	/* A write to PINx toggles PORTx behind the watchers' backs. */
	watch(avr, DDRB - 1, report);
	watch(avr, DDRD - 1, report);
}

void pins_reset(avr_t *avr)
{
	/* INT0 and INT1 are step pins, and polling their level slows simavr severalfold. */
	avr_extint_set_strict_lvl_trig(avr, 0, 0);
	avr_extint_set_strict_lvl_trig(avr, 1, 0);
	/* A reset clears PINx but not simavr's memory of each level, which would swallow the next rise. */
	for (char name = 'B'; name <= 'D'; name++)
		for (int pin = 0; pin < 8; pin++)
			avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ(name), pin), 0);
	pins_close(avr, closed);
}
