#include "store/store.h"

#include "store/builds.h"
#include "store/codec.h"
#include "store/folder.h"
#include "store/losses.h"
#include "store/nested.h"
#include "store/prune.h"
#include "store/runs.h"

#include <string.h>
#include <unistd.h>
#include <xxhash.h>

typedef struct {
    bool exists;
    uint64_t hash;
} FileState;

typedef struct {
    const Project *project;
    Store *store;
    HitSet *hits;
    /* Path to FileState, so that each file is read once. */
    GHashTable *files;
    /* The ids and the sources of the units that were accepted. */
    GHashTable *ids;
    GHashTable *sources;
    /* Paths of the notes that will never count again. */
    GPtrArray *obsolete;
} Loader;

bool store_hash_file(const char *path, uint64_t *hash)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (file)
        *hash = XXH3_64bits(g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
    return file != NULL;
}

static const FileState *file_state(Loader *loader, const char *path)
{
    FileState *state = g_hash_table_lookup(loader->files, path);
    if (!state) {
        g_autofree char *absolute = project_absolute_path(loader->project, path);
        state = g_new0(FileState, 1);
        state->exists = store_hash_file(absolute, &state->hash) || access(absolute, F_OK) == 0;
        g_hash_table_insert(loader->files, g_strdup(path), state);
    }
    return state;
}

/* Another machine's files outside the root, such as a generated header, are not here to check. */
static bool is_elsewhere(const Build *build, const char *path)
{
    return build->key == MERGED_KEY && g_path_is_absolute(path);
}

static const char *first_changed(Loader *loader, const Build *build, const Unit *unit)
{
    for (guint i = 0; i < unit->files->len; i++) {
        const SourceFile *file = &g_array_index(unit->files, SourceFile, i);
        if (is_elsewhere(build, file->path))
            continue;
        const FileState *state = file_state(loader, file->path);
        if (!state->exists || state->hash != file->hash)
            return file->path;
    }
    return NULL;
}

/* Joins the unit's hits under every test. */
static bool join_hits(const HitSet *hits, StoredUnit *stored)
{
    GHashTableIter tests;
    void *records;
    g_hash_table_iter_init(&tests, hits->tests);
    while (g_hash_table_iter_next(&tests, NULL, &records)) {
        const HitRecord *record = g_hash_table_lookup(records, &stored->unit->id);
        if (!record)
            continue;
        if (record->count != stored->unit->slot_count)
            return false;
        stored->ran = true;
        for (uint32_t i = 0; i < record->count; i++)
            stored->hits[i] |= record->slots[i];
    }
    unit_add_implied_hits(stored->unit, stored->hits);
    return true;
}

static bool accept_unit(Loader *loader, const Build *build, Unit *unit, GError **error)
{
    StoredUnit stored = {.unit = unit, .hits = g_malloc0(MAX(1, unit->slot_count))};
    bool fits = join_hits(loader->hits, &stored);
    g_array_append_val(loader->store->units, stored);
    g_hash_table_add(loader->ids, &unit->id);
    g_hash_table_add(loader->sources, (char *)unit_source(unit));
    return fits || stored_damaged(build->path, error);
}

static bool load_build(Loader *loader, const Build *build, GError **error)
{
    uint64_t settings;
    Unit *unit = build_read(build, &settings, error);
    if (!unit)
        return false;
    const char *source = unit_source(unit);
    const char *changed = first_changed(loader, build, unit);
    if (!changed && settings == project_settings_hash(loader->project))
        return accept_unit(loader, build, unit, error);
    bool is_deleted = changed == source && !file_state(loader, source)->exists;
    if (is_deleted || g_hash_table_contains(loader->sources, source)) {
        g_ptr_array_add(loader->obsolete, g_strdup(build->path));
    } else {
        StaleUnit stale = {g_strdup(source), g_strdup(changed)};
        g_array_append_val(loader->store->stale, stale);
    }
    unit_free(unit);
    return true;
}

static int compare_units(const void *left, const void *right)
{
    const Unit *a = ((const StoredUnit *)left)->unit;
    const Unit *b = ((const StoredUnit *)right)->unit;
    int order = strcmp(unit_source(a), unit_source(b));
    return order ? order : (a->id > b->id) - (a->id < b->id);
}

static int compare_stale(const void *left, const void *right)
{
    return strcmp(((const StaleUnit *)left)->source, ((const StaleUnit *)right)->source);
}

/* Leaves one entry for each source that has no current unit. */
static void settle_stale(const Loader *loader)
{
    GArray *stale = loader->store->stale;
    g_array_sort(stale, compare_stale);
    for (guint i = stale->len; i-- > 0;) {
        const StaleUnit *entry = &g_array_index(stale, StaleUnit, i);
        if (g_hash_table_contains(loader->sources, entry->source) ||
            (i > 0 && compare_stale(entry - 1, entry) == 0))
            g_array_remove_index(stale, i);
    }
}

static bool load_units(Loader *loader, GError **error)
{
    g_autoptr(GArray) builds = builds_list(loader->project->data, error);
    if (!builds || !nested_check(loader->project, builds, error))
        return false;
    for (guint i = 0; i < builds->len; i++) {
        const Build *build = &g_array_index(builds, Build, i);
        if (build_counts(build, loader->hits) && !g_hash_table_contains(loader->ids, &build->id) &&
            !load_build(loader, build, error))
            return false;
    }
    g_array_sort(loader->store->units, compare_units);
    settle_stale(loader);
    return true;
}

static void load_tests(Store *store, const HitSet *hits)
{
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(hits->tests), (GCompareFunc)strcmp);
    for (const GList *name = names; name; name = name->next) {
        if (*(const char *)name->data == '\0')
            continue;
        StoredTest test = {g_strdup(name->data), g_new0(uint8_t *, store->units->len)};
        for (guint i = 0; i < store->units->len; i++) {
            const Unit *unit = g_array_index(store->units, StoredUnit, i).unit;
            const HitRecord *record = hit_set_find(hits, test.name, unit->id);
            if (!record)
                continue;
            test.hits[i] = g_memdup2(record->slots, record->count);
            unit_add_implied_hits(unit, test.hits[i]);
        }
        g_array_append_val(store->tests, test);
    }
}

static void stale_clear(void *entry)
{
    g_free(((StaleUnit *)entry)->source);
    g_free(((StaleUnit *)entry)->changed);
}

static Store *store_new(void)
{
    Store *store = g_new0(Store, 1);
    store->units = g_array_new(FALSE, FALSE, sizeof(StoredUnit));
    store->stale = g_array_new(FALSE, FALSE, sizeof(StaleUnit));
    g_array_set_clear_func(store->stale, stale_clear);
    store->losses = g_ptr_array_new_with_free_func(g_free);
    store->tests = g_array_new(FALSE, FALSE, sizeof(StoredTest));
    return store;
}

static Store *load(const Project *project, StoreDetail detail, GPtrArray *obsolete, GError **error)
{
    Store *store = store_new();
    g_autoptr(HitSet) hits = hit_set_new(detail == STORE_TESTS);
    g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) ids = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GHashTable) sources = g_hash_table_new(g_str_hash, g_str_equal);
    Loader loader = {project, store, hits, files, ids, sources, obsolete};

    int lock = folder_lock(project->data, false);
    bool loaded = hit_set_load(hits, project->data, error) && load_units(&loader, error) &&
                  (store->runs = runs_load(project->data, error)) &&
                  losses_load(project->data, store->losses, error);
    folder_unlock(lock);
    if (!loaded) {
        store_free(store);
        return NULL;
    }
    if (hits->unsaved)
        g_ptr_array_add(store->losses,
                        g_strdup("A program that can only save its hits at exit did not get "
                                 "there; its linker separated logicov's sections."));
    load_tests(store, hits);
    return store;
}

Store *store_load(const Project *project, StoreDetail detail, GError **error)
{
    g_autoptr(GPtrArray) obsolete = g_ptr_array_new_with_free_func(g_free);
    return load(project, detail, obsolete, error);
}

Store *store_tidy(const Project *project, GError **error)
{
    g_autoptr(GPtrArray) obsolete = g_ptr_array_new_with_free_func(g_free);
    Store *store = load(project, STORE_TOTALS, obsolete, error);
    if (!store)
        return NULL;
    int lock = folder_lock(project->data, true);
    for (guint i = 0; i < obsolete->len; i++)
        unlink(obsolete->pdata[i]);
    folder_unlock(lock);
    prune_hits(project->data);
    return store;
}

void store_free(Store *store)
{
    if (!store)
        return;
    for (guint i = 0; i < store->tests->len; i++) {
        StoredTest *test = &g_array_index(store->tests, StoredTest, i);
        for (guint j = 0; j < store->units->len; j++)
            g_free(test->hits[j]);
        g_free(test->hits);
        g_free(test->name);
    }
    for (guint i = 0; i < store->units->len; i++) {
        unit_free(g_array_index(store->units, StoredUnit, i).unit);
        g_free(g_array_index(store->units, StoredUnit, i).hits);
    }
    g_array_unref(store->units);
    g_array_unref(store->stale);
    g_array_unref(store->tests);
    if (store->runs)
        g_array_unref(store->runs);
    g_ptr_array_unref(store->losses);
    g_free(store);
}
