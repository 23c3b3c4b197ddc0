#include "base/escape.h"
#include "partition/rows.h"
#include "partition/values.h"
#include "partition/write/write.h"

static void write_line(GPtrArray *cells, FILE *out)
{
    g_autoptr(GString) line = g_string_new(NULL);
    /* One empty cell alone would be a blank line, which readers skip. */
    if (cells->len == 1 && !*(const char *)cells->pdata[0])
        g_string_append(line, "\"\"");
    escape_csv_row(line, (const char *const *)cells->pdata, cells->len);
    fputs(line->str, out);
    g_ptr_array_set_size(cells, 0);
}

static void add_titles(const Space *space, GPtrArray *cells)
{
    static const char *const titles[] = {"set", "expect", "why"};
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        g_ptr_array_add(
            cells, g_strconcat(space_find_input(space, titles[i]) ? "test " : "", titles[i], NULL));
}

static void add_explanation(const Space *space, const Row *row, GPtrArray *cells)
{
    g_autofree char *expectation = row_expectation(space, row);
    g_ptr_array_add(cells, g_strdup(row_set_name(row->set)));
    g_ptr_array_add(cells, g_strjoin(": ", row_verdict(row), expectation, NULL));
    g_ptr_array_add(cells, g_strjoin("; changed ", row->why, row->change, NULL));
}

void design_write_csv(const Design *design, const DesignOptions *options, FILE *out)
{
    const Space *space = design->space;
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < space->inputs->len; i++)
        g_ptr_array_add(cells, g_strdup(space_input(space, i)->name));
    if (options->explains)
        add_titles(space, cells);
    write_line(cells, out);
    for (guint i = design->set_sizes[SET_EXISTING]; i < design->rows->len; i++) {
        const Row *row = design->rows->pdata[i];
        for (guint j = 0; j < space->inputs->len; j++) {
            char *text = value_text(space, space_input(space, j), row->cells);
            g_ptr_array_add(cells, text ? text : g_strdup(VALUE_ABSENT));
        }
        if (options->explains)
            add_explanation(space, row, cells);
        write_line(cells, out);
    }
}
