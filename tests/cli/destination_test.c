#include "cli/destination.h"
#include "support/project.h"
#include "support/test.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static bool write_word(const void *word, FILE *file, GError **error G_GNUC_UNUSED)
{
    return fputs(word, file) >= 0;
}

static bool die_halfway(const void *word, FILE *file, GError **error)
{
    return write_word(word, file, error) && fflush(file) == 0 && raise(SIGKILL) == 0;
}

START_TEST(a_killed_writer_leaves_the_old_file_alone)
{
    Scratch *scratch = scratch_new();
    g_autofree char *path = g_build_filename(scratch->root, "out", "report.txt", NULL);
    ck_assert(destination_write(path, write_word, "first", NULL));
    ck_assert(destination_write(path, write_word, "second", NULL));
    pid_t child = fork();
    if (child == 0)
        _exit(destination_write(path, die_halfway, "third", NULL));
    int status = 0;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert(WIFSIGNALED(status));
    ck_assert_str_eq(scratch_ok(scratch, "ls -A out; cat out/*"), "report.txt\nsecond");
    scratch_free(scratch);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = NULL;
    Suite *suite = test_suite_new("destination", &tests);
    tcase_add_test(tests, a_killed_writer_leaves_the_old_file_alone);
    return suite;
}
