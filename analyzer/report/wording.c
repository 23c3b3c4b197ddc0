#include "report/wording.h"

#include "base/text.h"
#include "report/terminal.h"

char *clause_in_words(const Leaf *clause)
{
    if (!clause->macro)
        return g_strdup(clause->text);
    return g_strconcat(clause->text, " (in ", clause->macro, ")", NULL);
}

char *vector_in_words(const Predicate *predicate, const char *vector)
{
    GString *words = g_string_new(NULL);
    for (uint32_t i = 0; vector[i]; i++) {
        if (vector[i] == '-')
            continue;
        g_autofree char *clause = clause_in_words(&predicate->clauses[i]);
        g_string_append(words, words->len ? ", " : "");
        g_string_append(words, clause);
        g_string_append(words, vector[i] == 'T' ? " true" : " false");
    }
    return g_string_free(words, FALSE);
}

char *test_in_words(const ResultPredicate *predicate, const PlannedTest *test)
{
    g_autofree char *words = vector_in_words(predicate->source, test->vector);
    g_autofree char *inputs = inputs_text(test->inputs);
    return *inputs ? g_strconcat(words, " [", inputs, "]", NULL) : g_steal_pointer(&words);
}

char *tally_in_words(const Tally *tally)
{
    GString *text = g_string_new(tally_percent(tally, (char[PERCENT_SIZE]){0}));
    g_string_append_printf(text, " (%s of %s", COUNT(tally->met), COUNT(tally->total));
    if (tally->infeasible)
        g_string_append_printf(text, ", %s infeasible", COUNT(tally->infeasible));
    if (tally->excused)
        g_string_append_printf(text, ", %s excused", COUNT(tally->excused));
    return g_string_free(g_string_append_c(text, ')'), FALSE);
}

char *check_in_words(const GateCheck *check)
{
    const char *label = criteria[check->criterion].label;
    const char *lacking = check->tally.not_measured ? "that was measured" : "to meet";
    if (check->tally.total == 0 && check->tally.excused)
        return g_strdup_printf("%s has no requirement %s (%s excused)", label, lacking,
                               COUNT(check->tally.excused));
    if (check->tally.total == 0)
        return g_strdup_printf("%s has no requirement %s", label, lacking);
    g_autofree char *figure = tally_in_words(&check->tally);
    Tally baseline = {.met = check->limit.numerator, .total = check->limit.denominator};
    g_autofree char *limit =
        check->is_baseline ? tally_in_words(&baseline) : percent_text(check->limit);
    if (check->is_baseline && baseline.total == 0)
        return g_strdup_printf("%s %s has no figure in the baseline", label, figure);
    const char *whose = check->is_baseline ? "the baseline's " : "";
    if (!check->shortfall)
        return g_strdup_printf("%s %s reaches %s%s", label, figure, whose, limit);
    return g_strdup_printf("%s %s is below %s%s by %s requirement%s", label, figure, whose, limit,
                           COUNT(check->shortfall), text_plural(check->shortfall));
}
