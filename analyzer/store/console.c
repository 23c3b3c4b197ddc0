#include "store/console.h"

#include <string.h>

#define MARK "logicov1"

enum { ID_HIGH, ID_LOW, COUNT, FIRST, BITS, DATA_WORDS = BITS + 4, SLOTS_PER_LINE = 128 };

/* Reads `count` words and their CRC-32. */
static bool read_words(const char *text, const char *end, uint32_t *words, size_t count)
{
    if ((size_t)(end - text) < 8 * (count + 1))
        return false;
    uint32_t check = UINT32_MAX;
    for (size_t i = 0;; i++) {
        uint32_t word = 0;
        for (int digit = 0; digit < 8; digit++, text++) {
            if (!g_ascii_isxdigit(*text))
                return false;
            word = word << 4 | (uint32_t)g_ascii_xdigit_value(*text);
        }
        if (i == count)
            return word == check;
        words[i] = word;
        check ^= word;
        for (int bit = 0; bit < 32; bit++)
            check = check >> 1 ^ (check & 1 ? 0xEDB88320U : 0);
    }
}

static bool add_slots(const uint32_t *words, GHashTable *sizes, const char *test, HitSet *hits)
{
    uint64_t id = (uint64_t)words[ID_HIGH] << 32 | words[ID_LOW];
    uint32_t count = GPOINTER_TO_UINT(g_hash_table_lookup(sizes, &id));
    if (count != words[COUNT] || words[FIRST] >= count || !hit_set_slots(hits, "", id, count))
        return false;
    for (uint32_t i = 0; i < MIN(SLOTS_PER_LINE, count - words[FIRST]); i++) {
        if (words[BITS + i / 32] >> (31 - i % 32) & 1)
            hit_set_slots(hits, test, id, count)[words[FIRST] + i] = 1;
    }
    return true;
}

static void end_dump(ConsoleLog *log, bool is_whole)
{
    log->whole_dumps += is_whole;
    log->broken_at = is_whole ? 0 : log->line_number;
    if (!log->first_broken_at)
        log->first_broken_at = log->broken_at;
    log->pending = 0;
}

void console_read_line(ConsoleLog *log, const char *line, size_t length, GHashTable *sizes,
                       const char *test, HitSet *hits)
{
    const char *end = line + length;
    log->line_number++;
    while ((line = memmem(line, (size_t)(end - line), MARK, strlen(MARK)))) {
        line += strlen(MARK);
        uint32_t words[DATA_WORDS];
        if (line < end && *line == ':' && read_words(line + 1, end, words, DATA_WORDS)) {
            log->lines++;
            log->pending++;
            log->foreign_lines += !add_slots(words, sizes, test, hits);
        } else if (line < end && *line == '.' && read_words(line + 1, end, words, 1)) {
            /* Any more are the start of an earlier dump, which was cut short. */
            if (log->pending > words[0] && !log->first_broken_at)
                log->first_broken_at = log->line_number;
            end_dump(log, log->pending >= words[0]);
        }
    }
}

void console_finish(ConsoleLog *log)
{
    if (log->pending > 0)
        end_dump(log, false);
}

GHashTable *console_unit_sizes(const Store *store)
{
    GHashTable *sizes = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < store->units->len; i++) {
        Unit *unit = g_array_index(store->units, StoredUnit, i).unit;
        g_hash_table_insert(sizes, &unit->id, GUINT_TO_POINTER(unit->slot_count));
    }
    return sizes;
}
