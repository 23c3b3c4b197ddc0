#include "coverage/git.h"

#include "base/error.h"

#include <string.h>

char **git_environment(void)
{
    static const char *const names[] = {"GIT_DIR",
                                        "GIT_WORK_TREE",
                                        "GIT_INDEX_FILE",
                                        "GIT_LITERAL_PATHSPECS",
                                        "GIT_GLOB_PATHSPECS",
                                        "GIT_NOGLOB_PATHSPECS"};
    char **environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        environment = g_environ_unsetenv(environment, names[i]);
    return environment;
}

char *git_output(const char *folder, const char *const *words, char **environment, GError **error)
{
    g_autoptr(GPtrArray) command = g_ptr_array_new();
    g_ptr_array_add(command, "git");
    g_ptr_array_add(command, "--no-optional-locks");
    for (; *words; words++)
        g_ptr_array_add(command, (char *)*words);
    g_ptr_array_add(command, NULL);

    g_autofree char *output = NULL;
    g_autofree char *complaint = NULL;
    g_autoptr(GError) failure = NULL;
    int status = 0;
    g_auto(GStrv) usual = environment ? NULL : git_environment();
    if (!g_spawn_sync(folder, (char **)command->pdata, usual ? usual : environment,
                      G_SPAWN_SEARCH_PATH, NULL, NULL, &output, &complaint, &status, &failure)) {
        error_set(error, "git is needed, and could not be run: %s", failure->message);
        return NULL;
    }
    if (status != 0) {
        error_set(error, "git says: %.*s", (int)strcspn(complaint, "\n"), complaint);
        return NULL;
    }
    if (g_str_has_suffix(output, "\n"))
        output[strlen(output) - 1] = '\0';
    return g_steal_pointer(&output);
}

char *git_revision(const char *root, bool *modified)
{
    char *commit = GIT(root, NULL, "rev-parse", "--verify", "--quiet", "HEAD");
    g_autofree char *changes =
        commit ? GIT(root, NULL, "status", "--porcelain", "--untracked-files=no", ".") : NULL;
    *modified = commit && (!changes || *changes);
    return commit;
}

static char *find_commit(const char *root, const char *revision)
{
    g_autofree char *commit = g_strconcat(revision, "^{commit}", NULL);
    return *revision == '-' ? NULL : GIT(root, NULL, "rev-parse", "--verify", "--quiet", commit);
}

static bool fail_as_unknown(const char *root, const char *revision, GError **error)
{
    g_autofree char *remote = g_strconcat("origin/", revision, NULL);
    g_autofree char *commit = find_commit(root, remote);
    if (commit)
        return error_set(error, "unknown revision '%s'; did you mean '%s'?", revision, remote);
    return error_set(error,
                     "unknown revision '%s'; name one branch, tag or commit, and fetch it first",
                     revision);
}

char *git_merge_base(const char *root, const char *revision, GError **error)
{
    g_autofree char *shallow = GIT(root, error, "rev-parse", "--is-shallow-repository");
    if (!shallow)
        return NULL;
    g_autofree char *commit = find_commit(root, revision);
    char *base = commit ? GIT(root, NULL, "merge-base", commit, "HEAD") : NULL;
    if (base)
        return base;
    if (strcmp(shallow, "true") == 0)
        error_set(
            error,
            "this is a shallow clone, whose history does not reach %s'%s'; run 'git fetch "
            "--unshallow', or clone with 'fetch-depth: 0' (GitHub) or 'GIT_DEPTH: 0' (GitLab)",
            commit ? "its merge base with " : "", revision);
    else if (commit)
        error_set(error, "'%s' and HEAD have no commit in common", revision);
    else
        fail_as_unknown(root, revision, error);
    return NULL;
}

char *git_unquote(const char *path)
{
    if (*path != '"' || !strchr(path + 1, '"'))
        return g_strndup(path, strcspn(path, "\t"));
    g_autofree char *inner = g_strndup(path + 1, (size_t)(strrchr(path, '"') - path) - 1);
    return g_strcompress(inner);
}
