/* Mends to simavr's timers. */
#include "emulator.h"

enum { TCCR0B = 0x45, TCNT0, TIMSK0 = 0x6e, TIMSK1, TIMSK2, OCR1AH = 0x89, CLOCK_SELECT = 0x07 };

static uint8_t preload;

static void counter_written(avr_t *avr, avr_io_addr_t addr, uint8_t before)
{
	(void)before;
	preload = avr->data[addr];
}

/* simavr starts Timer0 from 0 whatever was loaded, so step pulses merge above 7.8 kHz. */
static void clock_selected(avr_t *avr, avr_io_addr_t addr, uint8_t before)
{
	if (!(before & CLOCK_SELECT) && (avr->data[addr] & CLOCK_SELECT) && preload)
		poke(avr, TCNT0, preload);
}

/* On the chip, a flag raised while its interrupt was masked fires on unmasking. */
static void mask_written(avr_t *avr, avr_io_addr_t addr, uint8_t before)
{
	(void)before;
	for (int i = 0; i < avr->interrupts.vector_count; i++) {
		avr_int_vector_t *interrupt = avr->interrupts.vector[i];

		if (interrupt->enable.reg == addr && avr_regbit_get(avr, interrupt->raised))
			avr_raise_interrupt(avr, interrupt);
	}
}

void timers_attach(avr_t *avr)
{
	watch(avr, TCNT0, counter_written);
	watch(avr, TCCR0B, clock_selected);
	for (avr_io_addr_t mask = TIMSK0; mask <= TIMSK2; mask++)
		watch(avr, mask, mask_written);
}

void timers_reset(avr_t *avr)
{
	preload = 0;
	/* simavr's Timer1 never fires while OCR1A is 0; the chip's does at once. */
	avr->data[OCR1AH] = 0x04;
}
