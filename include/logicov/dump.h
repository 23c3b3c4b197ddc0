/* Gets hits out of a target that has no files. Needs no C library and no heap.
 *
 *     static void put(void *uart, char c) { ... }
 *     logicov_dump(put, UART0);
 *
 * Call it when the tests are over, or more often: dumps add up. Save the console's output, and
 * give it to `logicov import`. In a build that logicov did not instrument, and in one that records
 * to files, it writes nothing. This header is all there is; its folder may be copied.
 *
 * With a compiler that has no GNU extensions, define LOGICOV_DEFINE_UNITS before including this
 * header in exactly one file. */
#ifndef LOGICOV_DUMP_H
#define LOGICOV_DUMP_H

#if defined __GNUC__ && defined __ELF__ && !defined __clang_analyzer__
#pragma GCC system_header
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Each instrumented unit defines one. */
struct logicov_unit {
    const struct logicov_unit *next;
    const volatile unsigned char *slots;
    unsigned long id_high, id_low, count;
};

#if defined __GNUC__ && defined __ELF__
extern const struct logicov_unit __start_logicov_units[] __attribute__((weak));
extern const struct logicov_unit __stop_logicov_units[] __attribute__((weak));
#define LOGICOV_EACH(unit)                                                                         \
    (unit) = __start_logicov_units;                                                                \
    (unit) < __stop_logicov_units;                                                                 \
    (unit)++
#define LOGICOV_LOCAL static __attribute__((unused))
#else
extern const struct logicov_unit *logicov_units;
#ifdef LOGICOV_DEFINE_UNITS
const struct logicov_unit *logicov_units;
#endif
#define LOGICOV_EACH(unit)                                                                         \
    (unit) = logicov_units;                                                                        \
    (unit);                                                                                        \
    (unit) = (unit)->next
#define LOGICOV_LOCAL static
#endif

struct logicov_output {
    void (*put)(void *context, char c);
    void *context;
    unsigned long check;
};

/* Writes 32 bits as hexadecimal digits, and takes them into the line's CRC-32. */
LOGICOV_LOCAL void logicov_put_word(struct logicov_output *out, unsigned long word)
{
    int i;
    out->check ^= word;
    for (i = 0; i < 32; i++)
        out->check = out->check >> 1 ^ (0xEDB88320UL & (0 - (out->check & 1)));
    for (i = 28; i >= 0; i -= 4)
        out->put(out->context, "0123456789abcdef"[word >> i & 15]);
}

LOGICOV_LOCAL void logicov_put_text(struct logicov_output *out, const char *text)
{
    while (*text)
        out->put(out->context, *text++);
    out->check = 0xFFFFFFFFUL;
}

LOGICOV_LOCAL void logicov_end_line(struct logicov_output *out)
{
    logicov_put_word(out, out->check);
    logicov_put_text(out, "\n");
}

/* Writes a line for the 128 slots from `first`. */
LOGICOV_LOCAL void logicov_put_slots(struct logicov_output *out, const struct logicov_unit *unit,
                                     unsigned long first)
{
    unsigned long word = 0, i;
    logicov_put_text(out, "logicov1:");
    logicov_put_word(out, unit->id_high);
    logicov_put_word(out, unit->id_low);
    logicov_put_word(out, unit->count);
    logicov_put_word(out, first);
    for (i = first; i < first + 128; i++) {
        word = (word << 1 & 0xFFFFFFFFUL) | (i < unit->count && unit->slots[i] ? 1UL : 0UL);
        if (i % 32 == 31)
            logicov_put_word(out, word);
    }
    logicov_end_line(out);
}

/* Passes all the hits so far to `put`, as lines of printable ASCII, 81 characters at most. */
LOGICOV_LOCAL void logicov_dump(void (*put)(void *context, char c), void *context)
{
    const struct logicov_unit *unit;
    struct logicov_output out;
    unsigned long first, lines = 0;
    out.put = put;
    out.context = context;
    for (LOGICOV_EACH(unit)) {
        for (first = 0; first < unit->count; first += 128, lines++)
            logicov_put_slots(&out, unit, first);
    }
    if (lines) {
        logicov_put_text(&out, "logicov1.");
        logicov_put_word(&out, lines);
        logicov_end_line(&out);
    }
}

#undef LOGICOV_EACH
#undef LOGICOV_LOCAL

#ifdef __cplusplus
}
#endif

#endif
