#include "store/runs.h"

#include "store/builds.h"
#include "store/codec.h"
#include "store/folder.h"
#include "store/losses.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

static const FileKind run_kind = {"LOGICOVR", 1, "run"};

char *runs_save(const char *data, const StoredRun *run, GError **error)
{
    g_autoptr(GByteArray) file = sealed_begin();
    write_text(file, run->command);
    write_number(file, (uint64_t)run->started);
    write_number(file, run->finished);
    write_number(file, (uint64_t)run->status);
    sealed_finish(file, &run_kind);
    uint64_t seed =
        run->finished ? (uint64_t)run->status : (uint64_t)run->started << 24 ^ (uint64_t)getpid();
    uint64_t name = XXH3_64bits_withSeed(run->command, strlen(run->command), seed);
    g_autofree char *path = g_strdup_printf("%s/runs/%016" PRIx64 ".run", data, name);
    return folder_write(path, file->data, file->len, error) ? g_steal_pointer(&path) : NULL;
}

bool runs_decode(const uint8_t *bytes, size_t size, const char *path, StoredRun *run,
                 GError **error)
{
    Reader in;
    if (!sealed_open(&run_kind, bytes, size, path, &in, error))
        return false;
    const char *command = read_text(&in);
    run->started = (int64_t)read_number(&in);
    run->finished = read_index(&in, 2);
    run->status = (int)read_index(&in, 256);
    if (in.failed)
        return stored_damaged(path, error);
    run->command = g_utf8_make_valid(command, -1);
    return true;
}

static void run_clear(void *run)
{
    g_free(((StoredRun *)run)->command);
}

static int oldest_first(const void *left, const void *right)
{
    const StoredRun *a = left;
    const StoredRun *b = right;
    return (a->started > b->started) - (a->started < b->started);
}

GArray *runs_load(const char *data, GError **error)
{
    g_autoptr(GPtrArray) paths = folder_list(data, "runs", ".run", error);
    if (!paths)
        return NULL;
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(StoredRun));
    g_array_set_clear_func(runs, run_clear);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (g_strcmp0(path, g_getenv("LOGICOV_RUN")) == 0)
            continue;
        g_autoptr(GBytes) file = folder_read(path, error);
        StoredRun run;
        if (!file ||
            !runs_decode(g_bytes_get_data(file, NULL), g_bytes_get_size(file), path, &run, error))
            return NULL;
        g_array_append_val(runs, run);
    }
    g_array_sort(runs, oldest_first);
    return g_steal_pointer(&runs);
}

static bool forget_merged_notes(const char *data, GError **error)
{
    g_autoptr(GArray) builds = builds_list(data, error);
    for (guint i = 0; builds && i < builds->len; i++) {
        const Build *build = &g_array_index(builds, Build, i);
        if (build->key == MERGED_KEY)
            unlink(build->path);
    }
    return builds != NULL;
}

bool runs_forget(const char *data, GError **error)
{
    int lock = folder_lock(data, true);
    bool forgotten = forget_merged_notes(data, error) &&
                     folder_clear(data, "hits", ".hits", error) &&
                     folder_clear(data, "hits", ".draft", error) &&
                     folder_clear(data, "runs", ".run", error) && losses_forget(data, error);
    folder_unlock(lock);
    return forgotten;
}
