/* One call's arguments, globals and all that they point to, as blocks of memory. */
#pragma once

#include "generate/input/entry.h"
#include "harness_protocol.h"

/* Pointers in it hold links: see LINK_BLOCK. */
typedef struct {
    const Shape *shape;
    uint32_t count;
    /* A 0 follows its elements. */
    bool is_string;
    /* NULL for a global that keeps its first value. */
    uint8_t *bytes;
} Block;

/* The blocks are the arguments, then each of the entry's globals, then what pointers lead to. */
typedef struct {
    const Entry *entry;
    GArray *blocks;
} Input;

/* A cell of one element of a block. */
typedef struct {
    uint32_t block;
    uint32_t element;
    const Cell *cell;
} Spot;

/* Returns zeros, with objects behind the pointers that must not be null; or, if `is_full`, behind
 * all those among the arguments. */
Input *input_new(const Entry *entry, bool is_full);
Input *input_copy(const Input *input);
void input_free(Input *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_free)

static inline Block *input_block(const Input *input, size_t index)
{
    return &g_array_index(input->blocks, Block, index);
}

static inline uint32_t input_root_count(const Input *input)
{
    return 1 + input->entry->globals->len;
}

/* Returns NULL unless the block is a global's. */
static inline const Global *input_global(const Input *input, uint32_t block)
{
    return block > 0 && block < input_root_count(input) ? entry_global(input->entry, block - 1)
                                                        : NULL;
}

static inline size_t block_element_size(const Block *block)
{
    return block->shape->type->size;
}

/* What is allocated for it: never 0. */
static inline size_t block_size(const Block *block)
{
    return MAX(block->count + block->is_string, 1) * block_element_size(block);
}

uint32_t block_most_elements(const Block *block);

uint64_t input_read(const Input *input, Spot spot);
void input_write(Input *input, Spot spot, uint64_t bits);

/* The index of the block that a link leads to, or 0 if there is none. */
static inline uint32_t link_block(uint64_t link)
{
    return link && link < LINK_FUNCTION ? (uint32_t)link & LINK_INDEX : 0;
}

/* Gives a global its first value, if it has none, so that it can be changed. */
void input_set_global(Input *input, uint32_t block);

/* Makes the pointer lead to a new object or, for a function, to the first that suits it. */
void input_point(Input *input, Spot spot);

/* Copies a block of `from` and all that it leads to. Returns a link to the copy. */
uint64_t input_graft(Input *input, const Input *from, uint32_t block);

/* Puts `added` elements of zeros in place of `removed` ones, and updates the lengths that count
 * them. Does nothing, and returns false, if the block would get too long. */
bool input_splice(Input *input, uint32_t block, uint32_t at, uint32_t removed, uint32_t added);

/* Call it after any change. It makes arrays as long as their lengths say, and drops the blocks
 * that nothing leads to. Returns false if the input is too large to be a readable test. */
bool input_settle(Input *input);

/* Returns a Spot for each cell of the blocks that are set, or for each pointer among them. */
GArray *input_spots(const Input *input, bool only_pointers);

/* Less for one that is easier to read. */
uint64_t input_weight(const Input *input);
