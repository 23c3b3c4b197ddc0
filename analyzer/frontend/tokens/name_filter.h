/* A quick test of whether a name may be among some names. It never says no wrongly. */
#pragma once

#include "frontend/tokens/lexer.h"

typedef struct {
    uint64_t bits[1024];
} NameFilter;

static inline uint32_t name_filter_bit(const Token *name)
{
    const unsigned char *text = (const unsigned char *)name->text;
    uint32_t mixed = text[0] | (uint32_t)text[name->length / 2] << 8 |
                     (uint32_t)text[name->length - 1] << 16 | name->length << 24;
    return mixed * 0x9E3779B1U >> 16;
}

static inline void name_filter_add(NameFilter *filter, const Token *name)
{
    uint32_t bit = name_filter_bit(name);
    filter->bits[bit / 64] |= (uint64_t)1 << bit % 64;
}

static inline bool name_filter_may_have(const NameFilter *filter, const Token *name)
{
    uint32_t bit = name_filter_bit(name);
    return filter->bits[bit / 64] >> bit % 64 & 1;
}
