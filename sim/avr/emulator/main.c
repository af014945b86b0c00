/* Runs the chip in lockstep with its parent, which owns the pace: each record
 * on standard input names a cycle to run to, and what happens then. The end of
 * that input ends the program, so it cannot outlive its parent. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "emulator.h"

enum { SRAM_START = 0x100, MCUSR = 0x54, EXTRF = 1 << 1 };
/* Optiboot keeps a page buffer at the bottom of SRAM, and its stack at the top. */
enum { BOOT_BUFFER = 256, BOOT_STACK = 32 };
/* The furthest that the chip runs or sleeps past the cycle asked for: 20 us. */
enum { STRIDE = 320 };

struct record {
	uint64_t cycle;
	uint32_t kind, value;
};

static FILE *parent;
/* The end of the bootloader's delay, or 0 once the image runs. */
static avr_cycle_count_t boot_at;

void emit(const avr_t *avr, enum kind kind, uint32_t value)
{
	struct record r = {.cycle = avr->cycle, .kind = kind, .value = value};

	if (fwrite(&r, sizeof r, 1, parent) != 1)
		exit(EXIT_FAILURE);
}

static avr_cycle_count_t stride(avr_t *avr, avr_cycle_count_t when, void *param)
{
	(void)avr, (void)param;
	return when + STRIDE;
}

static void skip_sleep(avr_t *avr, avr_cycle_count_t cycles)
{
	(void)avr, (void)cycles;
}

static void after_reset(avr_io_t *io)
{
	avr_t *avr = io->avr;

	eeprom_reset();
	pins_reset(avr);
	timers_reset(avr);
	uart_reset(avr);
	avr->run_cycle_limit = STRIDE;
	avr_cycle_timer_register(avr, STRIDE, stride, NULL);
}

static void scramble(avr_t *avr, int first, int last)
{
	for (int address = first; address <= last; address++)
		avr->data[address] = (uint8_t)rand();
}

static avr_t *power_up(void)
{
	static avr_io_t mends = {.kind = "mends", .reset = after_reset};
	avr_t *avr = avr_make_mcu_by_name("atmega328p");
	avr_io_t **last;

	if (!avr || avr_init(avr) != 0)
		exit(EXIT_FAILURE);
	avr->frequency = CLOCK_HZ;
	avr->sleep = skip_sleep;
	/* SRAM comes up as noise, and no reset clears it. */
	scramble(avr, SRAM_START, avr->ramend);
	eeprom_attach(avr);
	pins_attach(avr);
	timers_attach(avr);
	uart_attach(avr);
	/* Last in the list, so that it follows simavr's own parts in every reset, the watchdog's too. */
	for (last = &avr->io_port; *last; last = &(*last)->next)
		;
	mends.avr = avr;
	*last = &mends;
	after_reset(&mends);
	return avr;
}

static void run_to(avr_t *avr, avr_cycle_count_t cycle)
{
	if (boot_at && boot_at <= cycle) {
		avr->cycle = boot_at;
		boot_at = 0;
		avr_reset(avr);
		scramble(avr, SRAM_START, SRAM_START + BOOT_BUFFER - 1);
		scramble(avr, avr->ramend - BOOT_STACK + 1, avr->ramend);
		avr->data[MCUSR] |= EXTRF;
	}
	while (avr->cycle < cycle && !boot_at && (avr->state == cpu_Running || avr->state == cpu_Sleeping))
		avr_run(avr);
	if (avr->cycle < cycle)
		avr->cycle = cycle;
}

static void obey(avr_t *avr, const struct record *r)
{
	switch (r->kind) {
	case SYNC:
		emit(avr, avr->state == cpu_Crashed ? CRASH : SYNC, 0);
		fflush(parent);
		break;
	case BYTE:
		uart_receive(avr, (uint8_t)r->value);
		break;
	case INPUTS:
		pins_close(avr, r->value);
		break;
	case RESET:
		avr_reset(avr);
		boot_at = avr->cycle + r->value + 1;
		break;
	case FLASH:
		avr->flash[(r->value >> 8) & avr->flashend] = (uint8_t)r->value;
		break;
	case EEPROM:
		eeprom_load((uint16_t)(r->value >> 8), (uint8_t)r->value);
		break;
	}
}

int main(void)
{
	struct record r;
	avr_t *avr;

	/* simavr prints to standard output, so the records get a descriptor of their own. */
	parent = fdopen(dup(STDOUT_FILENO), "wb");
	if (!parent || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
		return EXIT_FAILURE;
	avr = power_up();
	while (fread(&r, sizeof r, 1, stdin) == 1) {
		run_to(avr, r.cycle);
		obey(avr, &r);
	}
	return EXIT_SUCCESS;
}
