# logicov run -- make host     the tests, on this machine
# logicov run -- make board    the same tests on a Cortex-M3 under QEMU
LOGICOV ?= logicov
LOGICOV_INCLUDE ?= ../../include
CFLAGS = -std=c11 -Os -Wall -Wextra -Werror
TARGET = -mcpu=cortex-m3 -mthumb -ffreestanding -nostdlib -ffunction-sections -fdata-sections
SOURCES = charger.c tests/charger_test.c

.PHONY: host board clean

host: host_tests
	./host_tests

board: tests.elf
	qemu-system-arm -M lm3s6965evb -display none -serial file:uart.log -no-reboot -kernel $<
	grep PASS uart.log
	$(LOGICOV) import uart.log

host_tests: $(SOURCES) charger.h
	cc $(CFLAGS) $(SOURCES) -o $@

tests.elf: $(SOURCES) charger.h tests/board.c tests/board.ld
	arm-none-eabi-gcc $(CFLAGS) $(TARGET) -I$(LOGICOV_INCLUDE) $(SOURCES) tests/board.c \
		-T tests/board.ld -Wl,--gc-sections -o $@

clean:
	rm -f host_tests tests.elf uart.log
