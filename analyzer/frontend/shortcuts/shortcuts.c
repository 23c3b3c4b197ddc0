#include "frontend/shortcuts/shortcuts.h"

#include "frontend/shortcuts/loops.h"
#include "frontend/shortcuts/selection.h"
#include "frontend/shortcuts/sequel.h"
#include "model/slots.h"

/* With these, plain arithmetic can end the program, or another tool would count the copies. */
static bool adds_checks(const char *flag)
{
    static const char *const prefixes[] = {"-fsanitize", "-ftrapv", "-fprofile", "--coverage",
                                           "-coverage"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(flag, prefixes[i]))
            return true;
    return false;
}

bool shortcuts_are_safe(const Compiled *compiled)
{
    for (const char *const *flag = compiled->options->flags; flag && *flag; flag++)
        if (adds_checks(*flag))
            return false;
    /* A pragma or an attribute can ask for -ftrapv too. */
    return !compiled->trust.doubts_all && sites_predefine(compiled->sites, "__OPTIMIZE__") &&
           !strstr(compiled->text, "trapv");
}

static Predicate *predicate_at(const Syntax *syntax, const Node *root)
{
    return &g_array_index(syntax->compiled->unit->predicates, Predicate, root->predicate - 1);
}

static PredicateSite *site_at(const Syntax *syntax, const Node *root)
{
    return &g_array_index(syntax->compiled->sites->predicates, PredicateSite, root->predicate - 1);
}

static void find_implied_results(const Syntax *syntax, Node *test)
{
    const Predicate *predicate = predicate_at(syntax, test);
    if (predicate->wide || predicate->kind == PREDICATE_EXPRESSION)
        return;
    for (int result = 0; result < 2; result++) {
        uint32_t slot;
        Node *sequel = slots_find_only(predicate->formula, result, &slot)
                           ? sequel_find(syntax, test, result)
                           : NULL;
        if (sequel) {
            predicate_at(syntax, sequel)->implied_slot = 1 + predicate->first_slot + slot;
            site_at(syntax, test)->is_implied[result] = true;
        }
    }
}

/* Firmware has no room for copies, and its timing should not depend on what ran before. */
static bool copies_loops(const Sites *sites)
{
    return sites_predefine(sites, "__linux__") && !sites_predefine(sites, "__OPTIMIZE_SIZE__");
}

void shortcuts_find(const Syntax *syntax)
{
    Sites *sites = syntax->compiled->sites;
    Extent extent = syntax_extent(syntax, syntax->root);
    if (compiled_has_flag(syntax->compiled, extent.first, extent.last,
                          CODE_PARALLEL | CODE_FAULTED))
        return;
    bool may_copy = copies_loops(sites);
    LoopSite loop = {.first = 1};
    for (Node *node = syntax->root; node; node = node_next(node, syntax->root)) {
        if (may_copy && loop_locate(syntax, node, &loop))
            g_array_append_val(sites->loops, loop);
        if (!node->predicate || site_at(syntax, node)->body.end == 0)
            continue;
        /* A copied loop waits for all of its slots, so each must be stored. */
        bool is_copied = node->predicate > loop.first && node->predicate <= loop.last + 1;
        if (selection_is_cheap(syntax, node, predicate_at(syntax, node)))
            site_at(syntax, node)->selects_value = true;
        else if (!is_copied)
            find_implied_results(syntax, node);
    }
}
