#include "meaning/flow.h"

void meaning_of_function(Unit *unit, uint32_t first, Construct *body, const MeaningOptions *options)
{
    Predicate *predicates = &g_array_index(unit->predicates, Predicate, first);
    uint32_t count = unit->predicates->len - first;
    g_autoptr(GHashTable) enum_types = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) bound_slots = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    Flow flow = {options, terms_new(), enum_types, .first = first, .bound_slots = bound_slots};
    effects_init(&flow.effects, body);
    flow.states = (States){program_new(), flow.effects.tracked_count, 0};
    flow.state = state_unknown(&flow.states);
    flow.flux.slots =
        program_allocate(flow.states.arena, flow.effects.tracked_count * sizeof *flow.flux.slots);
    flow.sightings = program_allocate(flow.states.arena, count * sizeof *flow.sightings);
    for (uint32_t i = 0; i < count; i++)
        flow.sightings[i].clauses = program_allocate(
            flow.states.arena, predicates[i].formula->clause_count * sizeof(TermId));

    flow_statement(&flow, body);

    for (uint32_t i = 0; i < count; i++) {
        const Sighting *sighting = &flow.sightings[i];
        predicates[i].problem = slice_problem(&flow, sighting, predicates[i].formula->clause_count);
        if (predicates[i].problem && sighting->known) {
            predicates[i].guard = sighting->known->guard;
            predicates[i].guard_result = sighting->known->guard_result;
        }
    }
    effects_clear(&flow.effects);
    program_free(flow.states.arena);
    terms_free(flow.terms);
}
