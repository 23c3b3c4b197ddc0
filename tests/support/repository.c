#include "support/repository.h"

#include <glib.h>

void repository_init(Scratch *scratch)
{
    g_setenv("GIT_CONFIG_GLOBAL", "/dev/null", TRUE);
    static const char *const names[] = {"GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME", "EMAIL"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        g_setenv(names[i], "test@example.invalid", TRUE);
    scratch_ok(scratch, "git init -q -b work .");
    repository_commit(scratch);
}

void repository_commit(Scratch *scratch)
{
    scratch_ok(scratch, "git add -A && git commit -q --allow-empty -m change");
}
