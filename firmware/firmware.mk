# The board's firmware. Paths are from the top of the repository.
MCU := firmware/mcu
MCU_CORE := $(wildcard $(MCU)/core/*.c)
MCU_SOURCES := $(MCU_CORE) $(MCU)/uno/main.c
AVR_INCLUDE ?= /usr/lib/avr/include

.PHONY: firmware lint-firmware

firmware: bin/robothand-uno.hex

bin/robothand-uno.elf: $(wildcard $(MCU)/core/* $(MCU)/uno/*)
	mkdir -p $(@D)
	avr-gcc @$(MCU)/uno/flags -o $@ $(MCU_SOURCES)
	avr-size $@

bin/robothand-uno.hex: bin/robothand-uno.elf
	avr-objcopy -O ihex -j .text -j .data $< $@

# The core is checked with the AVR's 16-bit int, and with the host's.
lint-firmware:
	cppcheck --quiet --error-exitcode=1 --enable=warning,style,performance,portability \
		--platform=avr8 --library=avr $(MCU_SOURCES)
	clang-tidy --quiet $(MCU_SOURCES) -- --target=avr -mmcu=atmega328p -DF_CPU=16000000UL -O2 -isystem $(AVR_INCLUDE)
	clang-tidy --quiet $(MCU_CORE) --
