/* An ATmega328P on a CNC shield, for the virtual bench. It links simavr, which
 * is under the GPL, so it is a program of its own and no part of robothand. */
#ifndef EMULATOR_H
#define EMULATOR_H

#include <stdbool.h>
#include <stdint.h>

#include <simavr/sim_avr.h>

#define CLOCK_HZ 16000000u

/* The kinds of record on standard input and output; record.go says what each holds. */
enum kind { SYNC, BYTE, INPUTS, OUTPUTS, RESET, FLASH, EEPROM, CRASH };

/* emit reports something that the chip did in this cycle. */
void emit(const avr_t *avr, enum kind kind, uint32_t value);

/* take_over replaces simavr's handling of a register. Either handler may be NULL. */
void take_over(avr_t *avr, avr_io_addr_t addr, avr_io_read_t read, avr_io_write_t write);
/* watch calls `after` once simavr has handled each write, with the register's earlier value. */
void watch(avr_t *avr, avr_io_addr_t addr, void (*after)(avr_t *, avr_io_addr_t, uint8_t before));
/* poke writes a register as the program would. */
void poke(avr_t *avr, avr_io_addr_t addr, uint8_t value);
avr_int_vector_t *vector(avr_t *avr, uint8_t number);
/* hold keeps an interrupt pending for as long as its condition holds. */
void hold(avr_t *avr, avr_int_vector_t *interrupt, bool condition);
/* on_return calls `check` each time the interrupt's handler returns. */
void on_return(avr_t *avr, avr_int_vector_t *interrupt, void (*check)(avr_t *));

/* Each part is attached once, and told of every reset. */
void eeprom_attach(avr_t *avr);
void eeprom_reset(void);
void eeprom_load(uint16_t address, uint8_t value);

void pins_attach(avr_t *avr);
void pins_reset(avr_t *avr);
void pins_close(avr_t *avr, uint32_t switches);

void timers_attach(avr_t *avr);
void timers_reset(avr_t *avr);

void uart_attach(avr_t *avr);
void uart_reset(avr_t *avr);
void uart_receive(avr_t *avr, uint8_t byte);

#endif
