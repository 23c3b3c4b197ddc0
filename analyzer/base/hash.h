/* 64-bit hashes, and sets of them. Two things with one hash are taken to be equal. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <xxhash.h>

/* The order matters. Users store these hashes, so they are the same on every machine and in every
 * release. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t number)
{
    number = GUINT64_TO_LE(number);
    return XXH3_64bits_withSeed(&number, sizeof number, hash);
}

static inline uint64_t hash_text(const char *text)
{
    return XXH3_64bits(text, strlen(text));
}

/* A key for a GHashTable that compares pointers. */
#define HASH_KEY(hash) GSIZE_TO_POINTER((gsize)(hash))
