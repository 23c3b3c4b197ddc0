/* Each parser of the project behind one signature, for libFuzzer and for the inputs that it found.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    /* Also its folder in tests/fuzz/inputs. */
    const char *name;
    /* Returns whether the parser accepted the bytes. Aborts if what it made of them is unsound.
     * Writes files into the current folder. */
    bool (*parse)(const uint8_t *bytes, size_t size);
} FuzzTarget;

/* Returns NULL for an unknown name. */
const FuzzTarget *fuzz_target_find(const char *name);
