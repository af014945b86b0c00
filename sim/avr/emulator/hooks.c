/* Ways into simavr's registers and interrupts. */
#include <stdlib.h>

#include "emulator.h"

static struct watcher {
	avr_io_write_t write;
	void *param;
	void (*after)(avr_t *, avr_io_addr_t, uint8_t);
} watchers[MAX_IOs];

static struct returner {
	avr_t *avr;
	void (*check)(avr_t *);
} returners[UINT8_MAX + 1];

void take_over(avr_t *avr, avr_io_addr_t addr, avr_io_read_t read, avr_io_write_t write)
{
	avr->io[AVR_DATA_TO_IO(addr)].r.c = read;
	avr->io[AVR_DATA_TO_IO(addr)].w.c = write;
}

static void write_watched(avr_t *avr, avr_io_addr_t addr, uint8_t value, void *param)
{
	const struct watcher *w = param;
	uint8_t before = avr->data[addr];

	if (w->write)
		w->write(avr, addr, value, w->param);
	else
		avr->data[addr] = value;
	w->after(avr, addr, before);
}

void watch(avr_t *avr, avr_io_addr_t addr, void (*after)(avr_t *, avr_io_addr_t, uint8_t))
{
	int io = AVR_DATA_TO_IO(addr);

	watchers[io] = (struct watcher){.write = avr->io[io].w.c, .param = avr->io[io].w.param, .after = after};
	avr->io[io].w.c = write_watched;
	avr->io[io].w.param = &watchers[io];
}

void poke(avr_t *avr, avr_io_addr_t addr, uint8_t value)
{
	int io = AVR_DATA_TO_IO(addr);

	avr->io[io].w.c(avr, addr, value, avr->io[io].w.param);
}

avr_int_vector_t *vector(avr_t *avr, uint8_t number)
{
	for (int i = 0; i < avr->interrupts.vector_count; i++)
		if (avr->interrupts.vector[i]->vector == number)
			return avr->interrupts.vector[i];
	abort();
}

void hold(avr_t *avr, avr_int_vector_t *interrupt, bool condition)
{
	if (condition)
		avr_raise_interrupt(avr, interrupt);
	else if (interrupt->pending)
		avr_clear_interrupt(avr, interrupt);
}

static void running_changed(avr_irq_t *irq, uint32_t running, void *param)
{
	const struct returner *r = param;

	(void)irq;
	if (!running)
		r->check(r->avr);
}

void on_return(avr_t *avr, avr_int_vector_t *interrupt, void (*check)(avr_t *))
{
	returners[interrupt->vector] = (struct returner){.avr = avr, .check = check};
	avr_irq_register_notify(interrupt->irq + AVR_INT_IRQ_RUNNING, running_changed, &returners[interrupt->vector]);
}
