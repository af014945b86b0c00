/* The EEPROM. simavr's writes in no time, and knows no erase-only mode, with
 * which GRBL stores each byte of 255. */
#include <string.h>

#include "emulator.h"

enum { EECR = 0x3f, EEDR, EEARL, EEARH };
enum { EERE = 1 << 0, EEPE = 1 << 1, EEMPE = 1 << 2, EERIE = 1 << 3, ERASE_ONLY = 1 << 4, WRITE_ONLY = 1 << 5 };
enum { READY_VECTOR = 22, SIZE = 1024, ARMED_CYCLES = 4, WHOLE_US = 3400, HALF_US = 1800 };

static uint8_t cells[SIZE];
static avr_cycle_count_t armed_until;

static void update(avr_t *avr)
{
	hold(avr, vector(avr, READY_VECTOR), !(avr->data[EECR] & EEPE));
}

static avr_cycle_count_t finish(avr_t *avr, avr_cycle_count_t when, void *param)
{
	(void)when, (void)param;
	avr->data[EECR] &= ~EEPE;
	update(avr);
	return 0;
}

static void write_control(avr_t *avr, avr_io_addr_t addr, uint8_t value, void *param)
{
	uint8_t *cell = &cells[(avr->data[EEARH] << 8 | avr->data[EEARL]) % SIZE];
	uint8_t mode = value & (ERASE_ONLY | WRITE_ONLY);
	uint8_t busy = avr->data[EECR] & EEPE;

	(void)addr, (void)param;
	if (!busy && (value & EEPE) && avr->cycle <= armed_until) {
		if (mode != WRITE_ONLY)
			*cell = 0xff;
		if (mode != ERASE_ONLY)
			*cell &= avr->data[EEDR];
		busy = EEPE;
		avr_cycle_timer_register_usec(avr, mode ? HALF_US : WHOLE_US, finish, NULL);
	} else if (!busy && (value & EERE)) {
		avr->data[EEDR] = *cell;
	}
	if (value & EEMPE)
		armed_until = avr->cycle + ARMED_CYCLES;
	avr->data[EECR] = mode | busy | (value & EERIE);
	update(avr);
}

void eeprom_attach(avr_t *avr)
{
	memset(cells, 0xff, SIZE);
	take_over(avr, EECR, NULL, write_control);
	on_return(avr, vector(avr, READY_VECTOR), update);
}

void eeprom_reset(void)
{
	armed_until = 0;
}

void eeprom_load(uint16_t address, uint8_t value)
{
	cells[address % SIZE] = value;
}
