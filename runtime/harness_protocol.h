/* The memory that `logicov generate` shares with its harness. */
#pragma once

#include <stdint.h>

enum {
    BATCH_RUNS = 32,
    RUN_BLOCKS = 512,
    RUN_LINKS = 2048,
    RUN_BYTES = 1 << 18,
    RUN_FEATURES = 1 << 14,
    RUN_COMPARISONS = 512,
    RUN_RESULT_BYTES = 512,
    /* A feature is an edge and how often it ran, or from here on a slot. */
    EDGE_BITS = 15,
    FIRST_SLOT_FEATURE = 8 << EDGE_BITS,
    /* The harness's descriptors. It reads a byte to start a batch, and writes one at its end. */
    SHARED_DESCRIPTOR = 3,
    SIGNAL_DESCRIPTOR = 4,
};

/* A pointer in an input is 0, or one of these plus the index of a block or a function. */
enum { LINK_BLOCK = 1 << 24, LINK_END = 2 << 24, LINK_FUNCTION = 3 << 24, LINK_INDEX = 0xFFFFFF };

#define NOT_GLOBAL UINT32_MAX

typedef enum {
    OUTCOME_RETURNED,
    /* The input breaks `requires`, or a limit that is not the code's fault. */
    OUTCOME_REJECTED,
    OUTCOME_CRASHED,
    OUTCOME_TOO_LONG,
    /* It called exit, or another function that cannot return. */
    OUTCOME_LEFT,
    /* Plus the index of the `ensures` that it broke. */
    OUTCOME_WRONG,
} Outcome;

typedef struct {
    /* Of its bytes in `bytes` and `after`. */
    uint32_t offset;
    uint32_t size;
    /* Where its elements end. */
    uint32_t end;
    uint32_t global;
    /* If a global is not set, the harness writes its first value to `bytes`. */
    uint8_t is_set;
    uint8_t was_freed;
} RunBlock;

typedef struct {
    uint32_t block;
    uint32_t offset;
    uint32_t target;
} RunLink;

typedef struct {
    uint64_t operands[2];
    uint8_t size;
    uint8_t is_float;
} Comparison;

typedef struct {
    uint32_t entry;
    uint32_t block_count;
    uint32_t link_count;
    uint64_t step_limit;
    /* What memory holds until the code writes it. */
    uint8_t fill;
    /* Asks for `comparisons`, `after` and the result. */
    uint8_t observes;
    uint8_t returns_pointer;

    uint32_t outcome;
    uint64_t steps;
    /* Where a run that did not return ended, as an offset in the harness; and why. */
    uint64_t place;
    char fault[48];
    uint32_t feature_count;
    uint32_t comparison_count;
    /* How many bytes can be read where a result points. */
    uint32_t pointee_size;

    RunBlock blocks[RUN_BLOCKS];
    RunLink links[RUN_LINKS];
    uint32_t features[RUN_FEATURES];
    Comparison comparisons[RUN_COMPARISONS];
    uint8_t result[RUN_RESULT_BYTES];
    uint8_t pointee[RUN_RESULT_BYTES];
    uint8_t bytes[RUN_BYTES];
    uint8_t after[RUN_BYTES];
} Run;

typedef struct {
    uint32_t count;
    /* How many are done. A new process goes on from here if a run kills one. */
    uint32_t done;
    uint32_t deaths;
    Run runs[BATCH_RUNS];
} Batch;
