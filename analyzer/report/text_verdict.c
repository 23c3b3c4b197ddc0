/* What the gate prints. */
#include "report/text.h"

#include "base/text.h"
#include "report/wording.h"

enum { USUAL_STEPS = 20, USUAL_DROPS = 10 };

static void print_check(const Page *page, const GateCheck *check)
{
    g_autofree char *words = check_in_words(check);
    terminal_put(page->terminal, check->shortfall ? STYLE_BAD : STYLE_GOOD, "%s",
                 check->shortfall ? "FAIL" : "ok  ");
    terminal_line(page->terminal, STYLE_PLAIN, "  %s%s%s", check->path ? check->path : "",
                  check->path ? ": " : "", words);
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
    if (result->changed_since)
        terminal_put(page->terminal, STYLE_PLAIN, ": what has changed since %s",
                     result->changed_since);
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

static void print_drops(const Page *page, const GArray *drops)
{
    if (drops->len == 0)
        return;
    terminal_gap(page->terminal);
    terminal_line(page->terminal, STYLE_PLAIN, "Below the baseline:");
    guint shown = page_limit(page, drops->len, USUAL_DROPS);
    for (guint i = 0; i < shown; i++) {
        const GateDrop *drop = &g_array_index(drops, GateDrop, i);
        terminal_put(page->terminal, STYLE_STRONG, "%s: ", drop->file);
        terminal_line(page->terminal, STYLE_PLAIN, "%s %s (%s of %s), %s%s",
                      criteria[drop->criterion].label, PERCENT(&drop->now), COUNT(drop->now.met),
                      COUNT(drop->now.total), drop->before.total ? "from " : "new",
                      drop->before.total ? PERCENT(&drop->before) : "");
    }
    page_print_rest(page, shown, drops->len);
}

static void print_steps(const Page *page, const Verdict *verdict)
{
    const GArray *steps = verdict->steps;
    if (steps->len == 0)
        return;
    terminal_gap(page->terminal);
    terminal_line(page->terminal, STYLE_PLAIN, "%s %s test%s:",
                  verdict->steps_suffice ? "The shortest way to pass is to add"
                                         : "To come closer, add",
                  COUNT(steps->len), text_plural(steps->len));
    guint shown = page_limit(page, steps->len, USUAL_STEPS);
    for (guint i = 0; i < shown; i++) {
        const GateStep *step = &g_array_index(steps, GateStep, i);
        PlannedTest test;
        planned_test_init(&test, page->result, step->predicate, step->vector);
        text_put_place(page, step->predicate);
        text_put_test(page, step->predicate, &test);
        terminal_end_line(page->terminal);
        planned_test_clear(&test);
    }
    page_print_rest(page, shown, steps->len);
}

void text_print_verdict(const Page *page)
{
    const Verdict *verdict = page->options->verdict;
    print_subject(page);
    text_print_excuses(page);
    terminal_gap(page->terminal);
    for (guint i = 0; i < verdict->checks->len; i++)
        print_check(page, &g_array_index(verdict->checks, GateCheck, i));
    print_drops(page, verdict->drops);
    print_steps(page, verdict);
    text_print_problems(page, verdict->problems);
    terminal_gap(page->terminal);
    terminal_line(page->terminal, verdict->passed ? STYLE_GOOD : STYLE_BAD, "The gate %s.",
                  verdict->passed ? "passes" : "fails");
}
