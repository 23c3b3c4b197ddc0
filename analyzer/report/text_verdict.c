/* What the gate prints. */
#include "report/text.h"

#include "base/text.h"

static void put_limit(const Page *page, const GateCheck *check)
{
    g_autofree char *percent = percent_text(check->limit);
    terminal_put(page->terminal, STYLE_PLAIN, "%s %s", check->shortfall ? "is below" : "reaches",
                 percent);
}

static void print_check(const Page *page, const GateCheck *check)
{
    Terminal *terminal = page->terminal;
    const Tally *tally = &check->tally;
    terminal_put(terminal, check->shortfall ? STYLE_BAD : STYLE_GOOD, "%s",
                 check->shortfall ? "FAIL" : "ok  ");
    terminal_put(terminal, STYLE_PLAIN, "  %s%s%s ", check->path ? check->path : "",
                 check->path ? ": " : "", criteria[check->criterion].label);
    if (tally->total == 0) {
        terminal_line(terminal, STYLE_PLAIN, "has no requirement %s",
                      tally->not_measured ? "that was measured" : "to meet");
        return;
    }
    terminal_put(terminal, STYLE_PLAIN, "%s (%s of %s", PERCENT(tally), COUNT(tally->met),
                 COUNT(tally->total));
    if (tally->infeasible)
        terminal_put(terminal, STYLE_PLAIN, ", %s infeasible", COUNT(tally->infeasible));
    if (tally->excused)
        terminal_put(terminal, STYLE_PLAIN, ", %s excused", COUNT(tally->excused));
    terminal_put(terminal, STYLE_PLAIN, ") ");
    put_limit(page, check);
    if (check->shortfall)
        terminal_put(terminal, STYLE_PLAIN, " by %s requirement%s", COUNT(check->shortfall),
                     text_plural(check->shortfall));
    terminal_end_line(terminal);
}

static void print_subject(const Page *page)
{
    const Result *result = page->result;
    guint files = 0;
    for (guint i = 0; i < result->files->len; i++)
        files += result_file(result, i)->predicate_count > 0;
    terminal_line(page->terminal, STYLE_FAINT, "Project %s", result->root);
    if (files)
        terminal_put(page->terminal, STYLE_PLAIN, "Judged %s predicate%s in %s file%s",
                     COUNT(result->predicates->len), text_plural(result->predicates->len),
                     COUNT(files), text_plural(files));
    else
        terminal_put(page->terminal, STYLE_PLAIN, "No predicates are in the code that is judged");
    terminal_line(page->terminal, STYLE_PLAIN, ".");
    guint shown = page_limit(page, result->set_aside->len, 5);
    for (guint i = 0; i < shown; i++) {
        const char *folder = g_array_index(result->set_aside, SetAside, i).folder;
        terminal_put(page->terminal, STYLE_FAINT, "%s%s", i ? ", " : "Not judged: ",
                     g_str_equal(folder, "/") ? "code outside the project" : folder);
    }
    if (shown)
        terminal_line(page->terminal, STYLE_FAINT, "%s",
                      shown < result->set_aside->len ? " and more (--all)" : "");
    text_print_left_out(page);
}

void text_print_verdict(const Page *page)
{
    const Verdict *verdict = page->options->verdict;
    print_subject(page);
    terminal_gap(page->terminal);
    for (guint i = 0; i < verdict->checks->len; i++)
        print_check(page, &g_array_index(verdict->checks, GateCheck, i));
    text_print_problems(page, verdict->problems);
    terminal_gap(page->terminal);
    terminal_line(page->terminal, verdict->passed ? STYLE_GOOD : STYLE_BAD, "The gate %s.",
                  verdict->passed ? "passes" : "fails");
}
