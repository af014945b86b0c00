/* Linked into the firmware, this hangs the chip as soon as the stop input changes. */
#include <avr/interrupt.h>

__attribute__((constructor)) static void arm(void)
{
	PORTC = 1 << PC0;
	PCMSK1 = 1 << PCINT8;
	PCICR = 1 << PCIE1;
}

ISR(PCINT1_vect)
{
	while (!(PINC & 1 << PC0))
		;
}
