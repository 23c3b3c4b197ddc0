/* Asking git about the project. Nothing here changes the repository. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Returns this process's environment without what would point git away from the folder that it
 * runs in, as the variables in a hook do. The caller frees it. */
char **git_environment(void);

/* Runs git in `folder`, and returns its output without the last newline. `words` ends with NULL;
 * `environment` is NULL for git_environment(). If git fails, the error is git's first line.
 * The caller frees the output. */
char *git_output(const char *folder, const char *const *words, char **environment, GError **error);
#define GIT(folder, error, ...) git_output(folder, (const char *[]){__VA_ARGS__, NULL}, NULL, error)

/* Returns the commit that is checked out, or NULL if there is none. `modified` says whether
 * tracked files differ from it. The caller frees it. */
char *git_revision(const char *root, bool *modified);

/* Returns the commit at which HEAD and `revision` parted. The caller frees it. */
char *git_merge_base(const char *root, const char *revision, GError **error);

/* Returns the path that git printed, which may be in quotes with escapes. The caller frees it. */
char *git_unquote(const char *path);
