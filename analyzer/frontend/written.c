#include "frontend/written.h"

#include <xxhash.h>

static bool is_within(const Compiled *compiled, uint32_t index, uint32_t expansion)
{
    return index < compiled->code->len &&
           origin_is_within(&compiled->expander, &compiled_code(compiled, index)->origin,
                            expansion);
}

/* Returns the expansion that starts at `*at` and reaches furthest without passing `last`, and
 * moves to its end. Returns 0 if there is none. */
static uint32_t widest_use(const Compiled *compiled, uint32_t *at, uint32_t last)
{
    const Expander *expander = &compiled->expander;
    uint32_t start = *at;
    uint32_t trail = compiled_code(compiled, start)->origin.trail;
    if (start > 0 && trail == compiled_code(compiled, start - 1)->origin.trail)
        return 0;
    uint32_t best = 0;
    for (; trail; trail = expander_trail(expander, trail)->rest) {
        uint32_t expansion = expander_trail(expander, trail)->expansion;
        if (is_within(compiled, start - 1, expansion))
            continue;
        uint32_t end = start;
        while (end <= last && is_within(compiled, end + 1, expansion))
            end++;
        bool is_nearer =
            !best || expander_get(expander, expansion)->depth < expander_get(expander, best)->depth;
        if (end <= last && (end > *at || (end == *at && is_nearer))) {
            best = expansion;
            *at = end;
        }
    }
    return best;
}

/* Given `#define ALIAS function_like`, the user wrote ALIAS. */
static const Item *written_name(const Expander *expander, const Expansion *use)
{
    const Item *name = &use->name;
    for (;;) {
        const Expansion *parent = expander_get(expander, name->origin.expansion);
        if (!use->macro->is_function_like || !parent->macro || parent->macro->is_function_like ||
            parent->macro->body->len != 1)
            return name;
        name = &parent->name;
    }
}

static void append_token(GString *text, const Token *token, bool is_spaced)
{
    if (is_spaced && text->len > 0)
        g_string_append_c(text, ' ');
    g_string_append_len(text, token->text, token->length);
}

static void append_use(const Expander *expander, const Expansion *use, bool is_spaced,
                       GString *text)
{
    append_token(text, &written_name(expander, use)->token, is_spaced);
    for (uint32_t i = use->call_start; i < use->call_end; i++) {
        const Item *item = &g_array_index(expander->calls, Item, i);
        append_token(text, &item->token, item->is_spaced);
    }
}

Wording written_describe(const Compiled *compiled, Extent extent, GString *text)
{
    const Expander *expander = &compiled->expander;
    Wording wording = {.first_written = UINT32_MAX};
    for (uint32_t at = extent.first; at <= extent.last; at++) {
        const Code *code = compiled_code(compiled, at);
        bool is_spaced = code->flags & CODE_SPACED;
        uint32_t use = widest_use(compiled, &at, extent.last);
        const Expansion *expansion = expander_get(expander, use);
        if (text && use)
            append_use(expander, expansion, is_spaced, text);
        else if (text)
            append_token(text, &code->token, is_spaced);

        const Origin *spelling = use ? &written_name(expander, expansion)->origin : &code->origin;
        const Expansion *holder = expander_get(expander, spelling->expansion);
        if (holder->macro && (!wording.macro || holder->depth < wording.depth)) {
            wording.depth = holder->depth;
            wording.macro = holder->macro;
        }
        if (code->file != compiled_code(compiled, extent.first)->file)
            continue;
        Origin whole = use ? (Origin){use, 0, 0} : code->origin;
        wording.first_written = MIN(wording.first_written, origin_first_written(expander, &whole));
        wording.last_written = MAX(wording.last_written, origin_last_written(expander, &whole));
    }
    return wording;
}

Span written_span(const Compiled *compiled, uint32_t index, const Wording *wording)
{
    Source *source = compiled_source(compiled, index);
    if (wording->last_written < source->tokens->len)
        return source_span(source, wording->first_written, wording->last_written);
    Position line = {MAX(compiled_code(compiled, index)->token.line, 1), 1};
    return (Span){line, line};
}

static const Expansion *holder_of(const Compiled *compiled, uint32_t index)
{
    return expander_get(&compiled->expander, compiled_code(compiled, index)->origin.expansion);
}

bool written_by_system(const Compiled *compiled, uint32_t anchor, Extent extent)
{
    uint32_t system = holder_of(compiled, anchor)->system;
    return system && is_within(compiled, extent.first, system) &&
           is_within(compiled, extent.last, system);
}

bool written_in_assertion(const Compiled *compiled, uint32_t index)
{
    const Expander *expander = &compiled->expander;
    uint32_t trail = compiled_code(compiled, index)->origin.trail;
    for (; trail; trail = expander_trail(expander, trail)->rest)
        if (expander_get(expander, expander_trail(expander, trail)->expansion)->macro->is_assertion)
            return true;
    return false;
}

const Macro *written_in_macro(const Compiled *compiled, uint32_t index)
{
    const Expansion *holder = holder_of(compiled, index);
    return holder->system ? NULL : holder->macro;
}

uint64_t written_identity(const Compiled *compiled, uint32_t index)
{
    const Code *code = compiled_code(compiled, index);
    uint64_t identity = code->file;
    for (const Origin *origin = &code->origin;;
         origin = &expander_get(&compiled->expander, origin->expansion)->name.origin) {
        identity = XXH3_64bits_withSeed(&origin->index, sizeof origin->index, identity);
        if (origin->expansion == 0)
            return identity;
    }
}
