#include "store/runs.h"

#include "model/hits_layout.h"
#include "store/builds.h"
#include "store/codec.h"
#include "store/folder.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

static const FileKind run_kind = {"LOGICOVR", 1, "run"};
static const FileKind loss_kind = {"LOGICOVL", 1, "loss"};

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

bool losses_save(const char *data, const char *topic, const char *sentence, GError **error)
{
    g_autofree char *path = g_strdup_printf("%s/lost/%016" PRIx64 ".loss", data,
                                            (uint64_t)XXH3_64bits(topic, strlen(topic)));
    if (!sentence) {
        unlink(path);
        return true;
    }
    g_autoptr(GByteArray) file = sealed_begin();
    write_text(file, sentence);
    sealed_finish(file, &loss_kind);
    if (folder_write(path, file->data, file->len, error))
        return true;
    /* A full disk usually still has room for an empty file. */
    g_autofree char *mark = g_build_filename(data, "lost", "program", NULL);
    folder_write(mark, "", 0, NULL);
    return false;
}

/* Where runtime/linux.c leaves its mark when it cannot write to the data folder at all. */
static char *outside_mark(const char *data)
{
    uint64_t hash = 0;
    for (; *data; data++)
        hash = hits_mix(hash, (uint8_t)*data);
    return g_strdup_printf("/tmp/logicov-lost-%016" PRIx64, hash);
}

static bool program_left_mark(const char *data)
{
    g_autofree char *inside = g_build_filename(data, "lost", "program", NULL);
    g_autofree char *outside = outside_mark(data);
    /* An outside mark may be another user's, or older than the data folder. Forgetting the runs
     * touches this folder, and no program that leaves such a mark can. */
    g_autofree char *lost = g_build_filename(data, "lost", NULL);
    int64_t since = folder_file_time(lost);
    return folder_file_time(inside) > 0 || (since > 0 && folder_file_time(outside) >= since);
}

bool losses_load(const char *data, GPtrArray *losses, GError **error)
{
    if (program_left_mark(data))
        g_ptr_array_add(losses, g_strdup("A program could not write to the data folder, which was "
                                         "read-only, full or damaged."));
    g_autoptr(GPtrArray) paths = folder_list(data, "lost", ".loss", error);
    for (guint i = 0; paths && i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autoptr(GBytes) file = folder_read(path, error);
        Reader in;
        if (!file || !sealed_open(&loss_kind, g_bytes_get_data(file, NULL), g_bytes_get_size(file),
                                  path, &in, error))
            return false;
        g_ptr_array_add(losses, g_utf8_make_valid(read_text(&in), -1));
    }
    return paths != NULL;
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
    static const char *const files[][2] = {{"hits", ".hits"},
                                           {"hits", ".draft"},
                                           {"runs", ".run"},
                                           {"lost", ".loss"},
                                           {"lost", "program"}};
    int lock = folder_lock(data, true);
    bool forgotten = forget_merged_notes(data, error);
    for (size_t i = 0; forgotten && i < G_N_ELEMENTS(files); i++)
        forgotten = folder_clear(data, files[i][0], files[i][1], error);
    if (forgotten) {
        g_autofree char *outside = outside_mark(data);
        g_autofree char *lost = g_build_filename(data, "lost", NULL);
        rmdir(outside);
        utimensat(AT_FDCWD, lost, NULL, 0);
    }
    folder_unlock(lock);
    return forgotten;
}
