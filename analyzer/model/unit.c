#include "model/unit.h"

void predicate_clear(Predicate *predicate)
{
    formula_free(predicate->formula);
    g_free(predicate->clauses);
    g_free(predicate->constants);
    g_free(predicate->macros);
    g_bytes_unref(predicate->problem);
}

Unit *unit_new(void)
{
    Unit *unit = g_new0(Unit, 1);
    unit->compiler = "";
    unit->flags = "";
    unit->files = g_array_new(FALSE, TRUE, sizeof(SourceFile));
    unit->macros = g_array_new(FALSE, TRUE, sizeof(MacroDefinition));
    unit->functions = g_array_new(FALSE, TRUE, sizeof(Function));
    unit->predicates = g_array_new(FALSE, TRUE, sizeof(Predicate));
    g_array_set_clear_func(unit->predicates, (GDestroyNotify)predicate_clear);
    unit->unmeasured = g_array_new(FALSE, TRUE, sizeof(Unmeasured));
    unit->strings = g_string_chunk_new(4096);
    return unit;
}

void unit_free(Unit *unit)
{
    if (!unit)
        return;
    g_array_unref(unit->files);
    g_array_unref(unit->macros);
    g_array_unref(unit->functions);
    g_array_unref(unit->predicates);
    g_array_unref(unit->unmeasured);
    g_string_chunk_free(unit->strings);
    g_free(unit);
}

const char *unit_keep(Unit *unit, const char *text)
{
    return text ? g_string_chunk_insert(unit->strings, text) : NULL;
}

void unit_add_implied_hits(const Unit *unit, uint8_t *hits)
{
    /* Backwards, since an implied hit may imply another. */
    for (guint i = unit->predicates->len; i-- > 0;) {
        const Predicate *predicate = &g_array_index(unit->predicates, Predicate, i);
        for (uint32_t slot = 0; predicate->implied_slot && slot < predicate->slot_count; slot++)
            hits[predicate->implied_slot - 1] |= hits[predicate->first_slot + slot];
    }
}

const char *predicate_kind_name(PredicateKind kind)
{
    static const char *const names[] = {"if", "while", "do", "for", "?:", "expression"};
    return names[kind];
}
