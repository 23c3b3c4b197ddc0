/* Operands that may run in any order, or interleaved. While one runs, what the others write is in
 * flux, and what it learns does not hold for them. */
#include "meaning/flow.h"

static void count_writes(Flow *flow, const Construct *operand, int change)
{
    if (operand->effects & EFFECT_WRITES_MEMORY)
        flow->flux.memory += change;
    if (operand->effects & EFFECT_WRITES_TRACKED)
        flow->flux.tracked += change;
    for (uint32_t i = 0; i < operand->write_count; i++)
        flow->flux.slots[effects_write(&flow->effects, operand, i)] += change;
}

State flow_begin_operand(Flow *flow, const Construct *first, const Construct *operand)
{
    if (operand != first)
        count_writes(flow, operand, -1);
    else
        for (const Construct *other = first->next; other; other = other->next)
            count_writes(flow, other, 1);
    return flow->state;
}

void flow_end_operand(Flow *flow, const Construct *first, const Construct *operand, State before)
{
    if (operand->next)
        count_writes(flow, operand, 1);
    else
        for (const Construct *other = first; other != operand; other = other->next)
            count_writes(flow, other, -1);
    flow->state.known = before.known;
    flow->state.dead_by = before.dead_by;
}

bool flow_in_flux(const Flow *flow, int slot)
{
    return slot == IN_MEMORY ? flow->flux.memory > 0 : slot >= 0 && flow->flux.slots[slot] > 0;
}
