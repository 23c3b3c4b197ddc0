#include "generate/run/workshop.h"

#include "base/error.h"
#include "base/path.h"
#include "driver/process.h"
#include "instrument/probes.h"
#include "store/folder.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>

Workshop *workshop_new(const Stubs *stubs, GError **error)
{
    char *folder = g_dir_make_tmp("logicov-generate-XXXXXX", error);
    if (!folder)
        return NULL;
    Workshop *workshop = g_new(Workshop, 1);
    *workshop = (Workshop){stubs, folder, g_ptr_array_new_with_free_func(g_free)};
    g_mkdir(workshop_path(workshop, "run"), 0700);
    return workshop;
}

void workshop_free(Workshop *workshop)
{
    if (!workshop)
        return;
    path_remove_tree(workshop->folder);
    g_free(workshop->folder);
    g_ptr_array_unref(workshop->paths);
    g_free(workshop);
}

const char *workshop_path(Workshop *workshop, const char *name)
{
    char *path = g_build_filename(workshop->folder, name, NULL);
    g_ptr_array_add(workshop->paths, path);
    return path;
}

bool workshop_write(Workshop *workshop, const char *name, const char *text, GError **error)
{
    return folder_write(workshop_path(workshop, name), text, strlen(text), error);
}

static void add_words(GPtrArray *arguments, const char *const *words)
{
    for (; *words; words++)
        g_ptr_array_add(arguments, (char *)*words);
}

static bool run_compiler(const Workshop *workshop, const GPtrArray *arguments, GError **error)
{
    ProcessOptions options = {.capture = true, .direct = true};
    g_autoptr(Process) process =
        process_start_compiler(workshop->stubs->specimen->command, arguments, &options);
    if (process_finish(process))
        return true;
    g_autofree char *messages = process_without_colors(process->err->str);
    return error_set(error, "%s", messages);
}

bool workshop_compile(Workshop *workshop, unsigned roles, const char *const *words, GError **error)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    command_line_select(workshop->stubs->specimen->command, roles, arguments);
    add_words(arguments, words);
    return run_compiler(workshop, arguments, error);
}

bool workshop_link(Workshop *workshop, const char *name, const char *const *words, GError **error)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    add_words(arguments, words);
    command_line_select(workshop->stubs->specimen->command,
                        1U << ROLE_LINKER | 1U << ROLE_OTHER_INPUT, arguments);
    add_words(arguments, WORDS("-lm", "-o", workshop_path(workshop, name)));
    return run_compiler(workshop, arguments, error);
}

char *workshop_tool(const char *const *words, GError **error)
{
    g_autoptr(Process) process = process_start(words, &(ProcessOptions){.capture = true});
    if (process_finish(process))
        return g_strdup(process->out->str);
    error_set(error, "%s failed; it is part of binutils: %s", words[0],
              g_strchomp(process->err->str));
    return NULL;
}

Unit *workshop_instrument(Workshop *workshop, const char *name, const char *text,
                          const char *prologue, Program *program, GError **error)
{
    const Specimen *specimen = workshop->stubs->specimen;
    g_autofree char *source = g_strconcat(workshop_path(workshop, name), ".c", NULL);
    g_autofree char *target = g_strconcat(workshop_path(workshop, name), ".i", NULL);
    g_autoptr(GString) preprocessed = folder_write(source, text, strlen(text), error)
                                          ? preprocess_text(specimen->command, source, NULL, error)
                                          : NULL;
    Project project = *specimen->project;
    project.skips_meaning = true;
    Sites *sites = NULL;
    ParseRequest request = {.source = source, .program = program};
    Unit *unit = preprocessed ? preprocess_parse(&project, specimen->command, &request,
                                                 preprocessed, &sites, error)
                              : NULL;
    if (!unit)
        return NULL;
    g_autofree char *whole =
        g_strdup_printf("enum { LOGICOV_SLOTS = %u };\n%s\n", unit->slot_count, prologue);
    ProbeOptions options = {PROBE_STORE, "logicov_hits", whole, ""};
    g_autoptr(GString) probed =
        probes_insert(preprocessed->str, preprocessed->len, unit, sites, &options);
    sites_free(sites);
    if (!folder_write(target, probed->str, probed->len, error))
        g_clear_pointer(&unit, unit_free);
    return unit;
}

static void confine(void *unused)
{
    static const struct {
        uint8_t resource;
        rlim_t most;
    } limits[] = {
        {RLIMIT_CORE, 0}, {RLIMIT_FSIZE, 1 << 26}, {RLIMIT_NOFILE, 64}, {RLIMIT_STACK, 8 << 20}};
    (void)unused;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++)
        setrlimit(limits[i].resource, &(struct rlimit){limits[i].most, limits[i].most});
}

GPid workshop_start(Workshop *workshop, const char *name, const int *descriptors, GError **error)
{
    static const int targets[] = {3, 4};
    const char *library_path = g_getenv("LD_LIBRARY_PATH");
    g_autofree char *libraries = g_strconcat("LD_LIBRARY_PATH=", library_path, NULL);
    const char *const environment[] = {
        "ASAN_OPTIONS=detect_leaks=0:symbolize=0:malloc_context_size=0:quarantine_size_mb=4:"
        "detect_stack_use_after_return=0:max_allocation_size_mb=256:allocator_may_return_null=1",
        "UBSAN_OPTIONS=symbolize=0", library_path ? libraries : NULL, NULL};
    GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL |
                        (descriptors[0] < 0 ? G_SPAWN_STDOUT_TO_DEV_NULL : 0);
    size_t count = (size_t)(descriptors[1] >= 0) + (descriptors[2] >= 0);
    GPid pid = 0;
    g_spawn_async_with_pipes_and_fds(workshop_path(workshop, "run"),
                                     WORDS(workshop_path(workshop, name)), environment, flags,
                                     confine, NULL, -1, descriptors[0], -1, descriptors + 1,
                                     targets, count, &pid, NULL, NULL, NULL, error);
    return pid;
}
