/* Expands macros once more, only to learn where each compiled token was written.
 * The compiler's own output stays the truth: frontend/tokens/origins.c checks every result against
 * it. */
#pragma once

#include "frontend/tokens/macro.h"

typedef struct {
    /* The expansion whose macro's body holds the token, or 0 if a file does. */
    uint32_t expansion;
    /* Its place among the tokens of that body or file. */
    uint32_t index;
    /* The expansions that it is part of, as body or as argument; 0 for none. */
    uint32_t trail;
} Origin;

/* A list cell. */
typedef struct {
    uint32_t expansion;
    uint32_t rest;
} Trail;

/* A token on its way through expansion. */
typedef struct {
    Token token;
    Origin origin;
    bool is_spaced;
    /* Its text is not known, as for __LINE__ or #x. */
    bool is_wild;
    /* It named its own macro once, and so never expands. */
    bool is_painted;
    /* No token: here ends the body of `origin.expansion`. */
    bool ends_body;
} Item;

typedef struct {
    /* NULL for tokens whose expansion could not be followed. */
    Macro *macro;
    Item name;
    /* The parenthesised arguments, among the expander's `calls`. */
    uint32_t call_start;
    uint32_t call_end;
    /* The tokens of the file that make up the use which led here. */
    uint32_t first_written;
    uint32_t last_written;
    /* 1 if its name is written in a file, 2 if in the body of such a macro, and so on. */
    uint32_t depth;
    /* The outermost system macro from whose body it comes, or 0. A macro of the project's is
     * the project's wherever it is used. */
    uint32_t system;
} Expansion;

typedef struct {
    MacroTable macros;
    /* Element 0 of these two is unused. */
    GArray *expansions; /* Expansion */
    GArray *trails;     /* Trail */
    GArray *calls;      /* Item */
    GArray *pending;    /* Item: a stack */
    GStringChunk *pasted;
    unsigned argument_depth;
} Expander;

/* The file from which an expansion takes its name and arguments. */
typedef struct {
    const Source *source;
    uint32_t next;
    /* Arguments may hold #if groups. `choice` picks their branches, one digit for each group, and
     * `choices` becomes the number of ways to pick. */
    uint32_t choice;
    uint32_t choices;
} Feed;

void expander_init(Expander *expander);
void expander_clear(Expander *expander);

/* Takes the feed's next token, with its arguments if it is a macro, and appends the Items that
 * it turns into. */
void expander_run(Expander *expander, Feed *feed, GArray *result);

/* Returns a new expansion that stands for unknown tokens written at `index`. */
uint32_t expander_add_unknown(Expander *expander, uint32_t index);

static inline Expansion *expander_get(const Expander *expander, uint32_t expansion)
{
    return &g_array_index(expander->expansions, Expansion, expansion);
}

static inline const Trail *expander_trail(const Expander *expander, uint32_t trail)
{
    return &g_array_index(expander->trails, Trail, trail);
}

/* The first and last tokens of the file that yield a token. */
uint32_t origin_first_written(const Expander *expander, const Origin *origin);
uint32_t origin_last_written(const Expander *expander, const Origin *origin);

/* Whether the token is part of what `expansion` turned into. */
bool origin_is_within(const Expander *expander, const Origin *origin, uint32_t expansion);
