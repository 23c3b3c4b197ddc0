/* Compilers and sysroots that are unpacked inside a project. Their files are not the project's. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Toolchains Toolchains;

/* `root` is absolute. The caller frees the result. */
Toolchains *toolchains_new(const char *root);
void toolchains_free(Toolchains *toolchains);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Toolchains, toolchains_free)

/* Returns the outermost folder of the toolchain that holds the file, or NULL. Both are relative to
 * the root, which is itself never a toolchain. The result lives as long as `toolchains`, which
 * looks at each folder once and is for one thread. */
const char *toolchains_find(Toolchains *toolchains, const char *file);

/* Whether the absolute path is that of one of logicov's own headers, wherever it was copied. */
bool toolchain_is_own_header(const char *path);
