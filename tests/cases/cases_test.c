/* Builds and runs each small program in the folders here, and compares the report with the comment
 * that ends the program:
 *
 *     expect LINE: FORMULA or N clauses; observed VECTOR... or none; CRITERION MET/TOTAL...
 *     flags: COMPILER_OPTION...      status: EXIT_STATUS or -SIGNAL      only: COMPILER
 */
#include "base/source_tree.h"
#include "support/project.h"
#include "support/test.h"

static const char *const folders[] = {"core", "infeasible", "survival"};
static const char *const compilers[] = {"gcc -O0", "gcc -O2", "clang-19 -O2"};
enum { COMPILER_COUNT = G_N_ELEMENTS(compilers) };

static GPtrArray *cases;

/* Returns what follows each " * PREFIX". */
static char **fields(const char *text, const char *prefix)
{
    g_autofree char *start = g_strconcat("\n * ", prefix, NULL);
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    while ((text = strstr(text, start))) {
        text += strlen(start);
        g_autofree char *value = g_strndup(text, strcspn(text, "\n"));
        g_strv_builder_add(found, value);
    }
    return g_strv_builder_end(found);
}

static char *field(const char *text, const char *prefix)
{
    g_auto(GStrv) values = fields(text, prefix);
    return g_strdup(values[0] ? values[0] : "");
}

static bool has_clauses(const cJSON *predicate, const char *shape)
{
    long count = strtol(shape, NULL, 10);
    if (!g_str_has_suffix(shape, " clauses"))
        for (count = 0; *shape; shape++)
            count += g_ascii_islower(*shape);
    return cJSON_GetArraySize(cJSON_GetObjectItem(predicate, "clauses")) == count;
}

static bool has_vectors(const cJSON *predicate, const char *list)
{
    g_auto(GStrv) wanted = g_strsplit(g_str_equal(list, "none") ? "" : list, " ", -1);
    const cJSON *observed = cJSON_GetObjectItem(predicate, "observed");
    const cJSON *vector;
    cJSON_ArrayForEach (vector, observed)
        if (!g_strv_contains((const char *const *)wanted, vector->valuestring))
            return false;
    return (unsigned)cJSON_GetArraySize(observed) == g_strv_length(wanted);
}

static bool has_scores(const cJSON *predicate, const char *list)
{
    g_auto(GStrv) words = g_strsplit(list, " ", -1);
    for (char **word = words; *word; word += 2) {
        const cJSON *score = cJSON_GetObjectItem(cJSON_GetObjectItem(predicate, "coverage"), *word);
        g_autofree char *found =
            g_strdup_printf("%g/%g", cJSON_GetNumberValue(cJSON_GetObjectItem(score, "met")),
                            cJSON_GetNumberValue(cJSON_GetObjectItem(score, "total")));
        if (g_strcmp0(found, word[1]) != 0)
            return false;
    }
    return true;
}

static bool matches(const cJSON *predicate, const char *expectation)
{
    char *rest;
    if (cJSON_GetObjectItem(predicate, "line")->valueint != strtol(expectation, &rest, 10))
        return false;
    g_auto(GStrv) parts = g_strsplit(rest + strlen(": "), "; ", -1);
    bool all = has_clauses(predicate, parts[0]);
    for (char **part = parts + 1; *part && all; part++)
        all = g_str_has_prefix(*part, "observed ")
                  ? has_vectors(predicate, *part + strlen("observed "))
                  : has_scores(predicate, *part);
    return all;
}

static void check_report(Scratch *scratch, const char *text, const char *name)
{
    cJSON *report = scratch_json(scratch, "logicov report --format json");
    cJSON *predicates = cJSON_GetObjectItem(report, "predicates");
    g_auto(GStrv) expectations = fields(text, "expect ");
    for (char **expectation = expectations; *expectation; expectation++) {
        cJSON *predicate = predicates->child;
        while (predicate && !matches(predicate, *expectation))
            predicate = predicate->next;
        ck_assert_msg(predicate, "%s: the report in %s has no %s", name, scratch->root,
                      *expectation);
        cJSON_Delete(cJSON_DetachItemViaPointer(predicates, predicate));
    }
    ck_assert_msg(!predicates->child, "%s: unexpected %.2000s", name,
                  cJSON_PrintUnformatted(predicates));
    ck_assert_int_eq(cJSON_GetArraySize(cJSON_GetObjectItem(report, "unmeasured")), 0);
    cJSON_Delete(report);
}

START_TEST(case_gives_its_expected_report)
{
    const char *path = cases->pdata[_i / COMPILER_COUNT];
    const char *compiler = compilers[_i % COMPILER_COUNT];
    g_autofree char *text = NULL;
    ck_assert(g_file_get_contents(path, &text, NULL, NULL));
    g_autofree char *only = field(text, "only: ");
    if (!strstr(compiler, only))
        return;

    const char *file = strrchr(path, '/') + 1;
    g_autofree char *name = g_strdup_printf("%s [%s]", file, compiler);
    g_autofree char *flags = field(text, "flags: ");
    g_autofree char *ending = field(text, "status: ");
    long status = strtol(ending, NULL, 10);
    Scratch *scratch = scratch_new();
    scratch_write(scratch, file, text);
    scratch_ok(scratch, "logicov cc %s -std=gnu11 %s %s -o case", compiler, flags, file);
    scratch_run(scratch, "exec ./case");
    ck_assert_msg(scratch->status == (status < 0 ? 128 - status : status), "%s ended with %d", name,
                  scratch->status);
    check_report(scratch, text, name);
    scratch_free(scratch);
}
END_TEST

Suite *test_suite(void)
{
    cases = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *folder =
            g_build_filename(LOGICOV_SOURCE_DIR, "tests/cases", folders[i], NULL);
        unsigned before = cases->len;
        source_tree_list(folder, cases, NULL);
        g_assert_cmpuint(cases->len, >, before);
    }
    TCase *tests;
    Suite *suite = test_suite_new("cases", &tests);
    tcase_add_loop_test(tests, case_gives_its_expected_report, 0, (int)cases->len * COMPILER_COUNT);
    return suite;
}
