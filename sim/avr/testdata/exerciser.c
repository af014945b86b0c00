/* A program for the emulator's tests: each byte received is a command. */
#define F_CPU 16000000UL
#include <avr/eeprom.h>
#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/wdt.h>
#include <stdint.h>
#include <util/delay.h>

/* Its start lies in the bootloader's buffer, and its end beyond. */
static uint8_t kept[300] __attribute__((section(".noinit")));
static uint8_t EEMEM stored = 'e';
static volatile uint16_t steps_left;

static void put(char c)
{
	loop_until_bit_is_set(UCSR0A, UDRE0);
	UDR0 = c;
}

static void say(char c)
{
	put(c);
	put('\n');
}

/* Timer1 starts each pulse, and a preloaded Timer0 ends it 10 us later. */
ISR(TIMER1_COMPA_vect)
{
	OCR1A = 1800; /* 8.9 kHz: a pulse of a whole turn of Timer0 would run into the next */
	if (steps_left == 0) {
		TCCR1B = 0;
		return;
	}
	steps_left--;
	PORTD |= _BV(PD2);
	TCNT0 = 256 - 20;
	TCCR0B = _BV(CS01);
}

ISR(TIMER0_OVF_vect)
{
	PORTD &= ~_BV(PD2);
	TCCR0B = 0;
}

static void obey(char command)
{
	switch (command) {
	case 's': /* 10 mm toward -X */
		PORTD |= _BV(PD5);
		steps_left = 800;
		TCCR1B = _BV(WGM12) | _BV(CS10);
		break;
	case 'p': /* press for 40 ms */
		PORTB |= _BV(PB3);
		_delay_ms(40);
		say(bit_is_clear(PINC, PC5) ? 'C' : 'O');
		PORTB &= ~_BV(PB3);
		break;
	case 'm': /* press by PWM */
		OCR2A = 200;
		TCCR2A = _BV(COM2A1) | _BV(WGM21) | _BV(WGM20);
		TCCR2B = _BV(CS22);
		break;
	case 'i':
		say(bit_is_clear(PINC, PC5) ? 'C' : 'O');
		break;
	case 'k':
		kept[0] = kept[sizeof kept - 1] = 'K';
		eeprom_write_byte(&stored, 'E');
		eeprom_busy_wait();
		say('.');
		break;
	case 'r':
		put(kept[0] != 'K' && kept[sizeof kept - 1] == 'K' ? 'K' : '-');
		say(eeprom_read_byte(&stored));
		break;
	case 'd':
		_delay_ms(10);
		break;
	case 'w':
		wdt_enable(WDTO_15MS);
		break;
	case 'j':
		((void (*)(void))0x3fff)();
		break;
	default:
		say(command);
	}
}

int main(void)
{
	MCUSR = 0;
	wdt_disable();
	DDRD = _BV(PD2) | _BV(PD5);
	DDRB = _BV(PB0) | _BV(PB3);
	PORTC = _BV(PC5);
	UCSR0A = _BV(U2X0);
	UBRR0 = 16;
	UCSR0B = _BV(RXEN0) | _BV(TXEN0);
	TIMSK0 = _BV(TOIE0);
	TIMSK1 = _BV(OCIE1A);
	sei();
	say('^');
	for (;;) {
		loop_until_bit_is_set(UCSR0A, RXC0);
		obey(UDR0);
	}
}
