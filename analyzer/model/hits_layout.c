#include "model/hits_layout.h"

#include "base/bytes.h"

enum { RECORD_TAG = 0x54494E55 /* "UNIT" */ };

size_t hits_padded(size_t size)
{
    return (size + 7) & ~(size_t)7;
}

uint64_t hits_mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 29;
}

bool hits_hash_layout(const uint8_t *records, size_t length, uint64_t *hash)
{
    *hash = 0;
    for (size_t at = 0; at < length;) {
        uint64_t word = load64(records + at);
        *hash = hits_mix(*hash, word);
        if (word == 0) {
            at += 8;
            continue;
        }
        size_t size = RECORD_HEAD_SIZE + hits_padded(word >> 32);
        if ((uint32_t)word != RECORD_TAG || size > length - at)
            return false;
        *hash = hits_mix(*hash, load64(records + at + 8));
        at += size;
    }
    return true;
}

size_t hits_write_record_head(uint8_t head[RECORD_HEAD_SIZE], uint64_t id, uint32_t count)
{
    store32(head, RECORD_TAG);
    store32(head + 4, count);
    store64(head + 8, id);
    return RECORD_HEAD_SIZE + hits_padded(count);
}

void hits_write_header(uint8_t *file, size_t size, size_t offset)
{
    uint64_t hash;
    hits_hash_layout(file + offset, size - offset, &hash);
    memcpy(file, HITS_MAGIC, HITS_VERSION_AT);
    store32(file + HITS_VERSION_AT, HITS_VERSION);
    store32(file + HITS_SIZE_AT, (uint32_t)size);
    store32(file + HITS_OFFSET_AT, (uint32_t)offset);
    store32(file + HITS_LENGTH_AT, (uint32_t)(size - offset));
    store64(file + HITS_HASH_AT, hash);
}
