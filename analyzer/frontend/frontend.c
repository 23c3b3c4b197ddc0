#include "frontend/frontend.h"

#include <pthread.h>
#include <xxhash.h>

#include "base/error.h"
#include "frontend/dialect.h"
#include "frontend/extract.h"
#include "frontend/nesting.h"
#include "frontend/origins.h"
#include "frontend/prescan.h"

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

static uint64_t mix(uint64_t hash, uint64_t number)
{
    number = GUINT64_TO_LE(number);
    return XXH3_64bits_withSeed(&number, sizeof number, hash);
}

/* Strings from macros are left out, because __FILE__ and __DATE__ differ between equal builds. */
static uint64_t hash_code(const Compiled *compiled, uint64_t hash)
{
    for (uint32_t i = 0; i < compiled->code->len; i++) {
        const Code *code = compiled_code(compiled, i);
        bool continues_run = i > 0 && code[-1].origin.expansion == 0 &&
                             code[-1].file == code->file &&
                             code[-1].origin.index + 1 == code->origin.index;
        if (code->origin.expansion == 0 && !continues_run)
            hash = mix(hash, (uint64_t)i << 32 | code->origin.index);
        else if (code->origin.expansion != 0 && code->token.text[0] != '"')
            hash = XXH3_64bits_withSeed(code->token.text, code->token.length, hash);
    }
    return hash;
}

static uint64_t identify(const Compiled *compiled)
{
    const Unit *unit = compiled->unit;
    uint64_t hash = hash_code(compiled, compiled->code->len);
    for (guint i = 0; i < unit->files->len; i++) {
        const SourceFile *file = &g_array_index(unit->files, SourceFile, i);
        if (!g_path_is_absolute(file->path))
            hash = XXH3_64bits_withSeed(file->path, strlen(file->path), hash);
        hash = mix(hash, file->hash);
    }
    for (guint i = 0; i < unit->predicates->len; i++) {
        const Predicate *predicate = &g_array_index(unit->predicates, Predicate, i);
        hash = mix(hash, (uint64_t)predicate->span.start.line << 32 | predicate->span.start.column);
        hash = mix(hash, (uint64_t)formula_hash(predicate->formula) << 32 | predicate->slot_count);
        hash = mix(hash, predicate->implied_slot);
    }
    return hash;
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
        compiled->unit->id = identify(compiled);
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
