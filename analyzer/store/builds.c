#include "store/builds.h"

#include "base/error.h"
#include "store/codec.h"
#include "store/folder.h"
#include "store/notes.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#define SUFFIX ".notes"

/* How many earlier configurations of one output are kept in case they run later. */
enum { IDLE_LIMIT = 16, HEX_DIGITS = 16 };

char *build_path(const char *data, uint64_t key, uint64_t id)
{
    return g_strdup_printf("%s/units/%016" PRIx64 "-%016" PRIx64 SUFFIX, data, key, id);
}

static bool parse_name(const char *name, Build *build)
{
    static const char digits[] = "0123456789abcdef";
    if (strspn(name, digits) != HEX_DIGITS || name[HEX_DIGITS] != '-' ||
        strspn(name + HEX_DIGITS + 1, digits) != HEX_DIGITS)
        return false;
    build->key = g_ascii_strtoull(name, NULL, 16);
    build->id = g_ascii_strtoull(name + HEX_DIGITS + 1, NULL, 16);
    return true;
}

static void build_clear(void *build)
{
    g_free(((Build *)build)->path);
}

static int newest_first(const void *left, const void *right)
{
    const Build *a = left;
    const Build *b = right;
    return a->time != b->time ? (a->time < b->time) - (a->time > b->time)
                              : strcmp(a->path, b->path);
}

/* Builds of the same age, as after a copy that drops times, do not replace each other. */
static void mark_replaced(GArray *builds)
{
    g_autoptr(GHashTable) latest = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < builds->len; i++) {
        Build *build = &g_array_index(builds, Build, i);
        const Build *newest = g_hash_table_lookup(latest, &build->key);
        build->replaced = newest && newest->time > build->time && build->key != MERGED_KEY;
        if (!newest)
            g_hash_table_insert(latest, &build->key, build);
    }
}

/* Lists the builds with one key, or all for NULL. */
static GArray *list_builds(const char *data, const uint64_t *key, GError **error)
{
    g_autoptr(GPtrArray) paths = folder_list(data, "units", SUFFIX, error);
    if (!paths)
        return NULL;
    g_autoptr(GArray) builds = g_array_new(FALSE, FALSE, sizeof(Build));
    g_array_set_clear_func(builds, build_clear);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        Build build = {0};
        if (!parse_name(strrchr(path, '/') + 1, &build)) {
            error_set(error, "%s is not a logicov notes file. Move it out of the data folder",
                      path);
            return NULL;
        }
        if (key && build.key != *key)
            continue;
        build.path = g_strdup(path);
        build.time = folder_file_time(path);
        g_array_append_val(builds, build);
    }
    g_array_sort(builds, newest_first);
    mark_replaced(builds);
    return g_steal_pointer(&builds);
}

GArray *builds_list(const char *data, GError **error)
{
    return list_builds(data, NULL, error);
}

bool build_counts(const Build *build, const HitSet *hits)
{
    return !build->replaced || hit_set_has_unit(hits, build->id);
}

Unit *build_read(const Build *build, uint64_t *settings, GError **error)
{
    g_autoptr(GBytes) file = folder_read(build->path, error);
    if (!file)
        return NULL;
    Unit *unit = notes_decode(g_bytes_get_data(file, NULL), g_bytes_get_size(file), build->path,
                              settings, error);
    if (!unit || unit->id == build->id)
        return unit;
    unit_free(unit);
    stored_damaged(build->path, error);
    return NULL;
}

bool builds_fold_hits(const char *data, GError **error)
{
    int lock = folder_lock(data, true);
    g_autoptr(GArray) builds = builds_list(data, error);
    g_autoptr(GHashTable) known = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; builds && i < builds->len; i++)
        g_hash_table_add(known, &g_array_index(builds, Build, i).id);
    /* A folder with no notes at all is a shard that only ran tests. */
    bool folded = builds && hits_fold(data, NULL, builds->len ? known : NULL, error);
    folder_unlock(lock);
    return folded;
}

/* Whether `old` was built from another version of any file of `unit`, or under other settings. */
static bool is_outdated(const Build *old, const Unit *unit, uint64_t settings)
{
    uint64_t old_settings;
    Unit *earlier = build_read(old, &old_settings, NULL);
    if (!earlier)
        return true;
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < unit->files->len; i++) {
        SourceFile *file = &g_array_index(unit->files, SourceFile, i);
        g_hash_table_insert(files, (char *)file->path, file);
    }
    bool outdated = old_settings != settings;
    for (guint i = 0; i < earlier->files->len && !outdated; i++) {
        const SourceFile *before = &g_array_index(earlier->files, SourceFile, i);
        const SourceFile *now = g_hash_table_lookup(files, before->path);
        outdated = now && now->hash != before->hash;
    }
    unit_free(earlier);
    return outdated;
}

static void drop_obsolete(const Project *project, const Unit *unit, const GArray *siblings)
{
    int lock = folder_lock(project->data, true);
    g_autoptr(HitSet) hits = hit_set_new(false);
    bool is_crowded = siblings->len > IDLE_LIMIT && hit_set_load(hits, project->data, NULL);
    for (guint i = 0; i < siblings->len; i++) {
        const Build *build = &g_array_index(siblings, Build, i);
        bool is_idle = is_crowded && i >= IDLE_LIMIT && !hit_set_has_unit(hits, build->id);
        if (build->id != unit->id &&
            (is_idle || is_outdated(build, unit, project_settings_hash(project))))
            unlink(build->path);
    }
    folder_unlock(lock);
    /* The programs will be linked anew, and then use new files. */
    if (hits_need_folding(project->data))
        builds_fold_hits(project->data, NULL);
}

bool builds_save(const Project *project, Unit *unit, const char *output, GError **error)
{
    const char *source = g_array_index(unit->files, SourceFile, 0).path;
    g_autofree char *target = project_relative_path(project, output);
    unit->output = unit_keep(unit, target);
    uint64_t key =
        XXH3_64bits_withSeed(target, strlen(target), XXH3_64bits(source, strlen(source)));
    g_autofree char *path = build_path(project->data, key, unit->id);
    g_autoptr(GByteArray) notes = notes_encode(unit, project_settings_hash(project));
    if (!folder_write(path, notes->data, notes->len, error))
        return false;
    g_autoptr(GArray) siblings = list_builds(project->data, &key, NULL);
    if (siblings && siblings->len > 1)
        drop_obsolete(project, unit, siblings);
    return true;
}

/* Adds the build's source to `rebuilt` if it is new. Otherwise returns whether it is abandoned. */
static bool is_abandoned(const Project *project, const Build *build, bool is_new,
                         GHashTable *rebuilt)
{
    uint64_t settings;
    Unit *unit = build_read(build, &settings, NULL);
    if (!unit)
        return false;
    const char *source = g_array_index(unit->files, SourceFile, 0).path;
    if (is_new)
        g_hash_table_add(rebuilt, g_strdup(source));
    g_autofree char *output = project_absolute_path(project, unit->output ? unit->output : ".");
    bool abandoned = !is_new && g_hash_table_contains(rebuilt, source) && access(output, F_OK) != 0;
    unit_free(unit);
    return abandoned;
}

void builds_drop_abandoned(const Project *project, int64_t time)
{
    int lock = folder_lock(project->data, true);
    g_autoptr(GArray) builds = builds_list(project->data, NULL);
    g_autoptr(HitSet) hits = hit_set_new(false);
    g_autoptr(GHashTable) rebuilt = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) ids = g_hash_table_new(g_int64_hash, g_int64_equal);
    bool is_mixed = builds && builds->len > 0 && g_array_index(builds, Build, 0).time >= time &&
                    g_array_index(builds, Build, builds->len - 1).time < time &&
                    hit_set_load(hits, project->data, NULL);
    for (guint i = 0; is_mixed && i < builds->len; i++) {
        Build *build = &g_array_index(builds, Build, i);
        bool is_new = build->time >= time;
        bool is_only_record = !g_hash_table_contains(ids, &build->id);
        bool is_needed = !is_new && is_only_record && hit_set_has_unit(hits, build->id);
        if (!is_needed && is_abandoned(project, build, is_new, rebuilt))
            unlink(build->path);
        else
            g_hash_table_add(ids, &build->id);
    }
    folder_unlock(lock);
}
