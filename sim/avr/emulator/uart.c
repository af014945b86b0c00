/* The USART. simavr's has a 64-byte FIFO, which hides lost bytes; the chip holds three. */
#include <string.h>

#include "emulator.h"

enum { UCSR0A = 0xc0, UCSR0B, UCSR0C, UBRR0L = 0xc4, UBRR0H, UDR0 };
enum { U2X = 1 << 1, DOR = 1 << 3, UDRE = 1 << 5, TXC = 1 << 6, RXC = 1 << 7 };
enum { TXEN = 1 << 3, RXEN = 1 << 4 };
enum { RX_VECTOR = 18, UDRE_VECTOR, TX_VECTOR };
enum { HOLDS = 3, CABLE_BAUD = 115200 };

static struct {
	uint8_t received[HOLDS];
	int count;
	bool overrun, shifting, waiting;
	uint8_t next;
} uart;

static avr_int_vector_t *rx_vector, *udre_vector;

static uint32_t cycles_per_bit(const avr_t *avr)
{
	uint32_t divisor = ((avr->data[UBRR0H] & 0x0f) << 8 | avr->data[UBRR0L]) + 1;

	return divisor * ((avr->data[UCSR0A] & U2X) ? 8 : 16);
}

/* More than 4 % off the cable's rate, no byte gets through. */
static bool in_tune(const avr_t *avr)
{
	uint32_t percent = 100 * (CLOCK_HZ / cycles_per_bit(avr)) / CABLE_BAUD;

	return percent >= 96 && percent < 104;
}

static void update(avr_t *avr)
{
	hold(avr, rx_vector, uart.count > 0);
	hold(avr, udre_vector, !uart.waiting);
	avr->data[UCSR0A] = (avr->data[UCSR0A] & (U2X | TXC)) | (uart.count > 0 ? RXC : 0) |
			    (uart.waiting ? 0 : UDRE) | (uart.overrun ? DOR : 0);
}

void uart_receive(avr_t *avr, uint8_t byte)
{
	if (!(avr->data[UCSR0B] & RXEN) || !in_tune(avr))
		return;
	if (uart.count == HOLDS) {
		/* The shift register is overwritten. */
		uart.overrun = true;
		uart.count--;
	}
	uart.received[uart.count++] = byte;
	update(avr);
}

static uint8_t read_data(avr_t *avr, avr_io_addr_t addr, void *param)
{
	uint8_t byte = uart.received[0];

	(void)addr, (void)param;
	if (uart.count > 0) {
		memmove(uart.received, uart.received + 1, HOLDS - 1);
		uart.count--;
	}
	uart.overrun = false;
	update(avr);
	return byte;
}

/* shift starts the waiting byte, and returns the cycle in which it will have left. */
static avr_cycle_count_t shift(avr_t *avr, avr_cycle_count_t when, void *param)
{
	(void)param;
	uart.shifting = uart.waiting;
	uart.waiting = false;
	if (!uart.shifting) {
		avr_raise_interrupt(avr, vector(avr, TX_VECTOR));
		return 0;
	}
	if (in_tune(avr))
		emit(avr, BYTE, uart.next);
	update(avr);
	return when + 10 * cycles_per_bit(avr);
}

static void write_data(avr_t *avr, avr_io_addr_t addr, uint8_t byte, void *param)
{
	(void)addr, (void)param;
	if (!(avr->data[UCSR0B] & TXEN) || uart.waiting)
		return;
	uart.next = byte;
	uart.waiting = true;
	if (!uart.shifting)
		avr_cycle_timer_register(avr, shift(avr, 0, NULL), shift, NULL);
	update(avr);
}

static void write_control(avr_t *avr, avr_io_addr_t addr, uint8_t value, void *param)
{
	(void)param;
	if (addr == UCSR0A)
		value = (value & U2X) | (avr->data[UCSR0A] & TXC & ~value);
	avr->data[addr] = value;
	if (!(avr->data[UCSR0B] & RXEN))
		uart.count = 0;
	update(avr);
}

void uart_attach(avr_t *avr)
{
	rx_vector = vector(avr, RX_VECTOR);
	udre_vector = vector(avr, UDRE_VECTOR);
	on_return(avr, rx_vector, update);
	on_return(avr, udre_vector, update);
	take_over(avr, UDR0, read_data, write_data);
	take_over(avr, UCSR0A, NULL, write_control);
	take_over(avr, UCSR0B, NULL, write_control);
	take_over(avr, UBRR0L, NULL, NULL);
}

void uart_reset(avr_t *avr)
{
	memset(&uart, 0, sizeof uart);
	avr->data[UCSR0B] = 0;
	update(avr);
}
