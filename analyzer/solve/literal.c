#include "solve/literal.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* The fewest digits that read back as the same number. */
static char *float_text(Sort sort, uint64_t bits)
{
    double number = sort_float_value(sort, bits);
    if (!isfinite(number))
        return g_strdup(isnan(number) ? "NAN" : number > 0 ? "INFINITY" : "-INFINITY");
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    bool is_plain_whole = number == trunc(number) && fabs(number) < 1e15;
    g_ascii_formatd(text, sizeof text, "%.0f", is_plain_whole ? number : 0);
    for (int digits = 1; !is_plain_whole && digits <= 17; digits++) {
        char format[8];
        g_snprintf(format, sizeof format, "%%.%dg", digits);
        g_ascii_formatd(text, sizeof text, format, number);
        if (sort_float_bits(sort, g_ascii_strtod(text, NULL)) == bits)
            break;
    }
    return g_strconcat(text, strpbrk(text, ".e") ? "" : ".0", sort.bits == 32 ? "f" : "", NULL);
}

static char *character_text(char character)
{
    static const char escaped[] = "\a\b\t\n\v\f\r'\\";
    const char *found = strchr(escaped, character);
    if (found)
        return g_strdup_printf("'\\%c'", "abtnvfr'\\0"[found - escaped]);
    return g_strdup_printf(g_ascii_isprint(character) ? "'%c'" : "'\\x%02x'", character);
}

char *literal_text(Sort sort, uint64_t bits, bool is_character)
{
    if (sort.kind == SORT_FLOAT)
        return float_text(sort, bits);
    if (sort.kind == SORT_POINTER)
        return bits ? g_strdup_printf("(void *)0x%" PRIx64, bits) : g_strdup("NULL");
    uint64_t extended = sort_extend(sort, bits);
    if (is_character && extended < 128)
        return character_text((char)bits);
    if (sort.kind != SORT_SIGNED)
        return g_strdup_printf("%" PRIu64 "%s", bits, bits > INT64_MAX ? "u" : "");
    /* No signed type holds the digits of the lowest number. */
    if (extended == (uint64_t)INT64_MIN)
        return g_strdup("(-9223372036854775807 - 1)");
    return g_strdup_printf("%" PRId64, (int64_t)extended);
}
