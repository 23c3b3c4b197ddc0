#include "partition/number.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool number_parse(const char *text, long double *number)
{
    const char *digits = text + (*text == '-' || *text == '+');
    if (!g_ascii_isdigit(digits[*digits == '.']))
        return false;
    char *rest = NULL;
    *number = g_ascii_strtod(text, &rest);
    bool is_hexadecimal = digits[1] == 'x' || digits[1] == 'X';
    char *whole_rest = NULL;
    uint64_t whole = g_ascii_strtoull(digits, &whole_rest, is_hexadecimal ? 16 : 10);
    if (!*whole_rest && fabsl(*number) <= 0x1p64L)
        *number = *text == '-' ? 0 - (long double)whole : (long double)whole;
    return !*rest && isfinite(*number);
}

bool number_has_leading_zero(const char *text)
{
    text += *text == '-' || *text == '+';
    return text[0] == '0' && g_ascii_isdigit(text[1]);
}

bool number_is_whole(long double number)
{
    return number == truncl(number) && number >= INT64_MIN && number <= UINT64_MAX;
}

bool truth_parse(const char *text, bool *truth)
{
    *truth = !g_ascii_strcasecmp(text, "true") || !g_ascii_strcasecmp(text, "yes");
    return *truth || !g_ascii_strcasecmp(text, "false") || !g_ascii_strcasecmp(text, "no");
}

long double number_from_bits(Sort sort, uint64_t bits)
{
    if (sort.kind == SORT_FLOAT)
        return sort_float_value(sort, bits);
    return sort.kind == SORT_SIGNED ? (long double)(int64_t)sort_extend(sort, bits)
                                    : (long double)bits;
}

uint64_t number_bits(Sort sort, long double number)
{
    if (sort.kind == SORT_FLOAT) {
        long double largest = sort.bits == 32 ? FLT_MAX : DBL_MAX;
        return sort_float_bits(sort, (double)CLAMP(number, -largest, largest));
    }
    bool is_signed = sort.kind == SORT_SIGNED;
    long double highest = (long double)(sort_mask(sort) >> is_signed);
    long double lowest = is_signed ? -highest - 1 : 0;
    number = CLAMP(roundl(number), lowest, highest);
    return (number < 0 ? (uint64_t)(int64_t)number : (uint64_t)number) & sort_mask(sort);
}

uint64_t number_step(Sort sort, uint64_t bits, int direction)
{
    long double number = number_from_bits(sort, bits);
    if (sort.kind != SORT_FLOAT)
        return number_bits(sort, number + direction);
    float towards = (float)direction * INFINITY;
    return number_bits(sort, sort.bits == 32 ? nextafterf((float)number, towards)
                                             : nextafter((double)number, towards));
}

long double number_rounded(long double number, long double slack)
{
    static const char *const formats[] = {"%.1g", "%.2g", "%.3g", "%.4g", "%.6g", "%.9g", "%.12g"};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        char text[G_ASCII_DTOSTR_BUF_SIZE];
        double near =
            g_ascii_strtod(g_ascii_formatd(text, sizeof text, formats[i], (double)number), NULL);
        if (fabsl(near - number) <= slack)
            return near;
    }
    return number;
}
