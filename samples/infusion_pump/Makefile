CFLAGS = -std=c11 -O2 -Wall -Wextra
CPPFLAGS = -Iinclude -MMD
SUITES = basic independence

objects = $(patsubst %.c,out/%.o,$(wildcard src/*.c))

.PHONY: all test clean
.SECONDARY:

all: $(objects)

test: $(SUITES:%=out/%)
	for suite in $^; do $$suite || exit; done

clean:
	rm -rf out

out/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -c $< -o $@

out/%: out/tests/%.o $(objects)
	$(CC) $(LDFLAGS) $^ -o $@

-include $(wildcard out/*/*.d)
