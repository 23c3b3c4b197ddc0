#include "report/text.h"

#include "base/text.h"
#include "coverage/doubts.h"

/* A summary shows its gaps too, up to this many predicates. */
enum { FEW_GAPS = 8 };

guint page_limit(const Page *page, guint count, guint usual)
{
    /* A line that says "1 more" might as well be that one. */
    return page->options->all || count <= usual + 1 ? count : usual;
}

void page_print_rest(const Page *page, guint shown, guint count)
{
    if (shown < count)
        terminal_line(page->terminal, STYLE_FAINT, "  and %s more; --all lists them",
                      COUNT(count - shown));
}

Style tally_style(const Tally *tally)
{
    if (tally->total == 0)
        return STYLE_FAINT;
    if (tally->met == tally->total)
        return STYLE_GOOD;
    return tally_permille(tally) < 500 ? STYLE_BAD : STYLE_WARN;
}

static bool needs_attention(const Result *result, const ResultPredicate *predicate)
{
    const Tally *tally = &predicate->coverage.of[result->criterion];
    return tally_missing(tally) || tally->not_measured ||
           (predicate->proofs && predicate->proofs->findings->len);
}

/* Returns how many predicates need attention and were not printed. */
static guint print_predicates(const Page *page)
{
    const Result *result = page->result;
    Detail detail = result->kind == RESULT_FORMULA ? DETAIL_FULL : page->options->detail;
    guint gaps = 0;
    for (guint i = 0; i < result->predicates->len; i++)
        gaps += needs_attention(result, result_predicate(result, i));
    if (detail == DETAIL_NONE)
        return 0;
    if (detail == DETAIL_SUMMARY && gaps > FEW_GAPS)
        return gaps;
    for (guint i = 0; i < result->predicates->len && !ferror(page->terminal->out); i++) {
        const ResultPredicate *predicate = result_predicate(result, i);
        if (detail == DETAIL_FULL || needs_attention(result, predicate)) {
            text_print_predicate(page, predicate);
            terminal_gap(page->terminal);
        }
    }
    return 0;
}

static void print_next_step(const Page *page, guint gaps)
{
    const Result *result = page->result;
    const ResultFile *worst = result_file(result, 0);
    for (guint i = 1; i < result->files->len; i++) {
        const ResultFile *file = result_file(result, i);
        if (tally_missing(&file->coverage.of[result->criterion]) >
            tally_missing(&worst->coverage.of[result->criterion]))
            worst = file;
    }
    g_autofree char *path = text_shell_word(worst->path);
    terminal_gap(page->terminal);
    terminal_line(page->terminal, STYLE_PLAIN,
                  "%s predicates need tests. To list them, name a file, FILE:LINE or --function:",
                  COUNT(gaps));
    terminal_line(page->terminal, STYLE_STRONG, "  logicov %s %s",
                  result->kind == RESULT_MEASURED ? "report" : "analyze", path);
}

static void print_report(const Page *page)
{
    guint unlisted = print_predicates(page);
    if (page->result->kind == RESULT_FORMULA)
        return;
    terminal_line(page->terminal, STYLE_FAINT, "Project %s", page->result->root);
    text_print_table(page);
    terminal_gap(page->terminal);
    text_print_totals(page);
    text_print_left_out(page);
    g_autoptr(GArray) problems = doubts_find(page->result);
    text_print_problems(page, problems);
    if (unlisted)
        print_next_step(page, unlisted);
}

bool text_write(const Result *result, const ReportOptions *options, FILE *out,
                GError **error G_GNUC_UNUSED)
{
    Terminal terminal = terminal_open(out, options->color);
    Page page = {&terminal, result, options};
    if (options->verdict)
        text_print_verdict(&page);
    else
        print_report(&page);
    terminal_close(&terminal);
    if (options->extra_text)
        fputs(options->extra_text, out);
    return true;
}
