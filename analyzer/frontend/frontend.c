#include "frontend/frontend.h"

#include <pthread.h>

#include "base/error.h"
#include "frontend/extract.h"
#include "frontend/tokens/branches.h"
#include "frontend/tokens/dialect.h"
#include "frontend/tokens/generated.h"
#include "frontend/tokens/identity.h"
#include "frontend/tokens/nesting.h"
#include "frontend/tokens/origins.h"
#include "frontend/tokens/prescan.h"

enum { SIZE_LIMIT_MB = 256, BASE_STACK = 8 << 20, STACK_PER_LEVEL = 16 << 10 };

void frontend_prepare(void)
{
    /* Otherwise libclang parses on a thread of its own, whose stack is too small for deep code. */
    g_setenv("LIBCLANG_NOTHREADS", "1", TRUE);
}

static void *warm_up(void *unused)
{
    parse_warm_up();
    return unused;
}

bool frontend_load(GError **error)
{
    static GOnce once = G_ONCE_INIT;
    if (!libclang_load(error))
        return false;
    g_once(&once, warm_up, NULL);
    return true;
}

static void record_compiler(Unit *unit, Sites *sites)
{
    dialect_describe(sites);
    g_autofree char *compiler = dialect_compiler(sites);
    unit->compiler = unit_keep(unit, compiler);
}

typedef struct {
    Compiled *compiled;
    GError **error;
    bool is_read;
} Reading;

static void *trace(void *compiled)
{
    origins_trace(compiled);
    prescan_code(compiled);
    return NULL;
}

static void *read_code(void *data)
{
    Reading *reading = data;
    Compiled *compiled = reading->compiled;
    bool traces_first = parse_needs_origins(compiled);
    if (traces_first)
        trace(compiled);
    Parse parse;
    parse_init(&parse, compiled);
    GThread *tracer = traces_first ? NULL : g_thread_new("trace", trace, compiled);
    reading->is_read = parse_run(&parse, reading->error);
    if (tracer)
        g_thread_join(tracer);
    if (reading->is_read) {
        extract_unit(&parse);
        branches_record(compiled);
        /* Who asks for the program will call its functions, and needs the C. */
        if (!compiled->options->program)
            generated_follow_lines(compiled);
        compiled->unit->id = identity_of(compiled);
    }
    parse_clear(&parse);
    return NULL;
}

static bool read_compiled(Compiled *compiled, GError **error)
{
    record_compiler(compiled->unit, compiled->sites);
    uint32_t depth;
    if (!nesting_measure(compiled, &depth, error))
        return false;
    Reading reading = {compiled, error, false};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, BASE_STACK + (size_t)depth * STACK_PER_LEVEL);
    pthread_t thread;
    int failure = pthread_create(&thread, &attributes, read_code, &reading);
    pthread_attr_destroy(&attributes);
    if (failure)
        return error_set(error, "%s: no memory for code that nests %u deep",
                         compiled->options->source, depth);
    pthread_join(thread, NULL);
    return reading.is_read;
}

Unit *frontend_read(const char *text, size_t length, const FrontendOptions *options, Sites **sites,
                    GError **error)
{
    if (length > (size_t)SIZE_LIMIT_MB << 20) {
        error_set(error, "%s: it is larger than %d MB once preprocessed; split it", options->source,
                  SIZE_LIMIT_MB);
        return NULL;
    }
    Unit *unit = unit_new();
    Compiled compiled;
    compiled_init(&compiled, text, length, options, unit, sites_new());
    if (!read_compiled(&compiled, error))
        g_clear_pointer(&unit, unit_free);
    if (unit && sites)
        *sites = compiled.sites;
    else
        sites_free(compiled.sites);
    compiled_clear(&compiled);
    return unit;
}
