/* The functions that tests call, and all that each can take as input. */
#pragma once

#include "generate/contract/contract.h"
#include "generate/input/shape.h"

/* A variable of the specimen or of a stub. */
typedef struct {
    const Variable *variable;
    const Shape *shape;
    /* Its place in the harness's table. */
    uint32_t index;
    /* A stub's count of calls is only observed. */
    bool is_input;
    bool is_specimens;
    /* Its first value with null pointers, once the harness has told it. */
    uint8_t *initial;
} Global;

typedef struct {
    const Symbol *function;
    uint32_t index;
    Shapes *shapes;
    Contract *contract;
    /* Why it cannot be called, or NULL. Then nothing below is set. */
    const char *obstacle;
    /* A record whose fields are the parameters. */
    const Shape *arguments;
    GPtrArray *globals; /* Global */
    /* Indexes of the unit's predicates in it and in what it may call. */
    GArray *predicates;
    /* The constants there. */
    GArray *integers;   /* uint64_t, with their signs extended */
    GArray *floats;     /* double */
    GPtrArray *strings; /* const char * */
} Entry;

typedef struct {
    Shapes *shapes;
    GPtrArray *entries; /* Entry */
    GPtrArray *globals; /* Global */
} Entries;

/* `functions` are Symbols. */
Entries *entries_new(Stubs *stubs, const GPtrArray *functions);
void entries_free(Entries *entries);

static inline Entry *entry_at(const Entries *entries, size_t index)
{
    return entries->entries->pdata[index];
}

static inline Global *entry_global(const Entry *entry, size_t index)
{
    return entry->globals->pdata[index];
}
