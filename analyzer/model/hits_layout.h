/* The layout of a hits file, which instrumented programs write and the store reads. docs/data.md
 * describes it, and the files in runtime/ follow it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HITS_MAGIC "LOGICOVH"

enum {
    HITS_VERSION = 1,
    /* Where the header's fields are. */
    HITS_VERSION_AT = 8,
    HITS_SIZE_AT = 12,
    HITS_OFFSET_AT = 16,
    HITS_LENGTH_AT = 20,
    HITS_HASH_AT = 24,
    HITS_UNSAVED_AT = 32,
    HITS_TEST_AT = 40,
    /* With room for the longest test name that a program writes. */
    HITS_HEADER_ROOM = 1024,
    RECORD_HEAD_SIZE = 16,
};

/* Rounds up to the 8 bytes by which records are aligned. */
size_t hits_padded(size_t size);

/* One step of the hash that the runtime uses. */
uint64_t hits_mix(uint64_t hash, uint64_t word);

/* Hashes the heads of the records. Returns false if they do not fill `length`, a multiple of 8. */
bool hits_hash_layout(const uint8_t *records, size_t length, uint64_t *hash);

/* Writes the head of a unit's record, and returns the size of the whole record. */
size_t hits_write_record_head(uint8_t head[RECORD_HEAD_SIZE], uint64_t id, uint32_t count);

/* Fills in the header of a file of `size` bytes whose records run from `offset` to its end. */
void hits_write_header(uint8_t *file, size_t size, size_t offset);
