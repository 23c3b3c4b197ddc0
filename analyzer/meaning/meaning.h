/* Works out each predicate's problem, in one pass over its function.
 *
 * A false "infeasible" hides an untested requirement, so wherever this is in doubt it forgets. */
#pragma once

#include "model/program.h"
#include "model/unit.h"

typedef struct {
    /* Returns a construct in the user's words. The caller frees them. */
    char *(*words)(const Construct *construct, void *data);
    void *data;
    uint8_t pointer_bits;
    /* The body may not show all that happens: setjmp, OpenMP, a cleanup attribute. Then no two
     * reads are related. */
    bool distrusts_flow;
    /* The compiler does not keep to IEEE arithmetic. */
    bool distrusts_floats;
} MeaningOptions;

/* Sets `problem` and `guard` of the unit's predicates from `first` on, which `body` holds. */
void meaning_of_function(Unit *unit, uint32_t first, Construct *body,
                         const MeaningOptions *options);
