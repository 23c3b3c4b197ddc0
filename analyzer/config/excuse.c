#include "config/excuse.h"

ExcuseState excuse_state(const Excuse *excuse, Criterion criterion)
{
    if (excuse->unclosed)
        return EXCUSE_UNCLOSED;
    if (excuse->matches == 0)
        return EXCUSE_MATCHES_NOTHING;
    bool may_serve_elsewhere = excuse->judged_matches < excuse->matches;
    if (excuse->requirements[criterion] || excuse->unmeasured || may_serve_elsewhere)
        return EXCUSE_IN_USE;
    return EXCUSE_NOT_NEEDED;
}

const char *excuse_state_name(ExcuseState state)
{
    static const char *const names[] = {"in use", "no longer needed", "matches nothing",
                                        "never closed"};
    return names[state];
}

const char *excuse_origin_name(ExcuseOrigin origin)
{
    static const char *const names[] = {"comment", "configuration", "marker"};
    return names[origin];
}

Excuse *excuse_copy(const Excuse *excuse)
{
    const ExcuseTarget *target = &excuse->target;
    Excuse *copy = g_new(Excuse, 1);
    *copy = (Excuse){
        .origin = excuse->origin,
        .file = g_strdup(excuse->file),
        .line = excuse->line,
        .reason = g_strdup(excuse->reason),
        .target = {g_strdup(target->file), target->first_line, target->last_line,
                   g_strdup(target->function), g_strdup(target->predicate),
                   g_strdup(target->clause), g_strdup(target->macro), target->whole_function},
        .unclosed = excuse->unclosed,
    };
    return copy;
}

void excuse_free(Excuse *excuse)
{
    g_free(excuse->file);
    g_free(excuse->reason);
    g_free(excuse->target.file);
    g_free(excuse->target.function);
    g_free(excuse->target.predicate);
    g_free(excuse->target.clause);
    g_free(excuse->target.macro);
    g_free(excuse);
}
