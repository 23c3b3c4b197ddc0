/* The scalars inside objects of each type, and the values that suit them. */
#pragma once

#include "generate/input/shapes.h"

/* One scalar in an object. */
typedef struct {
    uint32_t bit_offset;
    /* Narrower than its type's for a bit-field. */
    Sort sort;
    bool is_bit_field;
    const Type *type;
    /* As in a designator: ".cells[2].volts", or "" for the object itself. */
    const char *path;
    /* Of the innermost field, or of the object. */
    const char *name;
    /* The largest array index on its path. */
    uint32_t rank;
    /* If it starts an array of char, how many cells that has. */
    uint32_t text_length;

    /* For a pointer to data: the type of what an input has there; else NULL. */
    const Type *pointee;
    /* The number by which usage_of knows that object's own pointers. */
    uint32_t pointee_usage;
    bool may_be_null;
    bool is_array;
    /* It may lead to an object that another pointer owns, as `previous` or `parent` does. */
    bool is_back_link;
    /* Unless negative: the cell that counts its elements, or the pointer whose end it marks. */
    int32_t length_cell;
    int32_t start_cell;
    /* How many elements it has if nothing counts them: 0 for a string. */
    uint32_t least_count;
    bool has_stated_length;
    /* For an offset into an array, unless negative: the cell that is that array's length. */
    int32_t limit_cell;
    /* For a pointer to a function: indexes into the `functions` of Shapes. */
    GArray *callees;
} Cell;

typedef struct {
    const Type *type;
    /* Equal for types that differ only in qualifiers; NULL if C cannot name the type. */
    const char *spelling;
    GArray *cells;
    /* Indexes of those that are pointers, and of those that are not far into an array. */
    GArray *pointers;
    GArray *prominent;
    /* Some cell has a `limit_cell`. */
    bool has_limits;
    /* It is a char of any sign. */
    bool is_byte;
} Shape;

struct Shapes {
    Stubs *stubs;
    GHashTable *usages;
    GHashTable *known;
    /* The names of the functions to which inputs may point. */
    GPtrArray *functions;
};

/* `usage` and `name` are those of the object, and matter only if it is or holds bare pointers. */
const Shape *shapes_get(Shapes *shapes, const Type *type, uint32_t usage, const char *name);

static inline const Shape *shapes_pointee(Shapes *shapes, const Cell *cell)
{
    return shapes_get(shapes, cell->pointee, cell->pointee_usage, "");
}

static inline const Cell *shape_cell(const Shape *shape, size_t index)
{
    return &g_array_index(shape->cells, Cell, index);
}

static inline uint32_t index_at(const GArray *indexes, size_t index)
{
    return g_array_index(indexes, uint32_t, index);
}

/* The pointer is declared to point to another type than its objects have. */
static inline bool cell_needs_cast(const Cell *cell)
{
    return cell->pointee != cell->type->target && cell->type->target->kind != TYPE_VOID;
}

/* `object` is the start of what holds the cell. */
uint64_t cell_load(const Cell *cell, const uint8_t *object);
void cell_store(const Cell *cell, uint8_t *object, uint64_t bits);
