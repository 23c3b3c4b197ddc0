#include "generate/input/entry.h"

#include "generate/source/spelling.h"
#include "generate/suite/suite.h"

#include <string.h>

enum { MOST_GLOBALS = 256, LARGEST_GLOBAL = 1 << 15, MOST_GLOBAL_BYTES = 1 << 17, ALIGNMENT = 16 };

static const char *keep_text(Program *program, char *text)
{
    const char *kept = program_keep(program, text);
    g_free(text);
    return kept;
}

static const char *find_obstacle(Program *program, const Symbol *function, const GPtrArray *closure)
{
    if (strcmp(function->variable->name, "main") == 0)
        return "tests do not call main";
    if (!function->body)
        return "libclang cannot read it";
    for (guint i = 0; i < closure->len; i++) {
        const Symbol *symbol = closure->pdata[i];
        if (symbol->has_assembly)
            return keep_text(program, g_strdup_printf("it may run the inline assembly in %s",
                                                      symbol->variable->name));
        if (symbol_is_function(symbol) && symbol->line && !symbol->body)
            return keep_text(program, g_strdup_printf("it may call %s, which libclang cannot read",
                                                      symbol->variable->name));
    }
    for (guint i = 0; i < function->parameters->len; i++) {
        const Variable *parameter = symbol_parameter(function, i);
        const Type *type = parameter->type;
        if (!parameter->spelling || type->size == 0 || type->size > LARGEST_GLOBAL ||
            spelling_has_va_list(parameter->spelling))
            return keep_text(program, g_strdup_printf("no value can be made for its parameter %s",
                                                      parameter->name));
    }
    return NULL;
}

static const Shape *argument_shape(Shapes *shapes, const Symbol *function)
{
    Program *program = shapes->stubs->specimen->program;
    Type *record = program_allocate(program, sizeof *record);
    *record = (Type){TYPE_RECORD, .fields = program_array(program, sizeof(Field *))};
    for (guint i = 0; i < function->parameters->len; i++) {
        const Variable *parameter = symbol_parameter(function, i);
        Field *field = program_allocate(program, sizeof *field);
        *field = (Field){keep_text(program, suite_parameter(function, i)), parameter->number, 0,
                         parameter->type, record->size * 8};
        g_array_append_val(record->fields, field);
        record->size += (parameter->type->size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    }
    record->size = MAX(record->size, 1);
    return shapes_get(shapes, record, 0, "");
}

static void add_global(Entries *entries, Entry *entry, const Variable *variable, bool is_input)
{
    uint64_t bytes = variable ? variable->type->size : 0;
    if (!variable || bytes > LARGEST_GLOBAL || entry->globals->len == MOST_GLOBALS)
        return;
    for (guint i = 0; i < entry->globals->len; i++) {
        if (entry_global(entry, i)->variable == variable)
            return;
        bytes += entry_global(entry, i)->variable->type->size;
    }
    if (bytes > MOST_GLOBAL_BYTES)
        return;
    guint index = 0;
    while (index < entries->globals->len &&
           ((Global *)entries->globals->pdata[index])->variable != variable)
        index++;
    if (index == entries->globals->len) {
        Program *program = entries->shapes->stubs->specimen->program;
        Global *global = program_allocate(program, sizeof *global);
        *global =
            (Global){variable,
                     shapes_get(entries->shapes, variable->type, variable->number, variable->name),
                     index,
                     is_input,
                     variable->number != 0,
                     program_allocate(program, variable->type->size)};
        g_ptr_array_add(entries->globals, global);
    }
    g_ptr_array_add(entry->globals, entries->globals->pdata[index]);
}

static void add_stub(Entries *entries, Entry *entry, const Stub *stub)
{
    add_global(entries, entry, stub->calls, false);
    add_global(entries, entry, stub->returns, true);
    for (guint i = 0; i < stub->type->parameters->len; i++)
        add_global(entries, entry, stub->writes[i], true);
}

/* Adds the stubs of the callbacks that an object of that shape may lead to. */
static void add_callbacks(Entries *entries, Entry *entry, const Shape *shape, GHashTable *seen)
{
    Shapes *shapes = entries->shapes;
    if (!g_hash_table_add(seen, (void *)shape))
        return;
    for (guint i = 0; i < shape->pointers->len; i++) {
        const Cell *cell = shape_cell(shape, index_at(shape->pointers, i));
        if (cell->pointee) {
            add_callbacks(entries, entry, shapes_pointee(shapes, cell), seen);
        } else if (cell->callees->len > 0) {
            const char *name = shapes->functions->pdata[index_at(cell->callees, 0)];
            if (g_str_has_prefix(name, "test_"))
                add_global(entries, entry, shapes->stubs->failing_allocation, true);
            else
                add_stub(entries, entry, stubs_callback(shapes->stubs, cell->type->target));
        }
    }
}

static void add_globals(Entries *entries, Entry *entry, const GPtrArray *closure)
{
    const Stubs *stubs = entries->shapes->stubs;
    g_autoptr(GPtrArray) globals = specimen_globals(entry->function);
    for (guint i = 0; i < globals->len; i++)
        add_global(entries, entry, ((const Symbol *)globals->pdata[i])->variable, true);
    for (guint i = 0; i < closure->len; i++) {
        const Symbol *symbol = closure->pdata[i];
        if (stubs_find(stubs, symbol))
            add_stub(entries, entry, stubs_find(stubs, symbol));
        else if (!symbol->is_defined &&
                 stubs_reach(stubs, symbol->variable->name) == REACH_ALLOCATOR)
            add_global(entries, entry, stubs->failing_allocation, true);
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    add_callbacks(entries, entry, entry->arguments, seen);
    for (guint i = 0; i < entry->globals->len; i++)
        add_callbacks(entries, entry, entry_global(entry, i)->shape, seen);
}

static void add_once(GArray *array, const void *element)
{
    enum { MOST_CONSTANTS = 1024 };
    guint size = g_array_get_element_size(array);
    for (guint i = 0; i < array->len; i++)
        if (memcmp(array->data + i * size, element, size) == 0)
            return;
    if (array->len < MOST_CONSTANTS)
        g_array_append_vals(array, element, 1);
}

static void read_construct(const Construct *construct, void *data)
{
    Entry *entry = data;
    Sort sort = construct->type->sort;
    if (construct->predicate)
        g_array_append_vals(entry->predicates, &(uint32_t){construct->predicate - 1}, 1);
    if (construct->kind == CONSTRUCT_STRING && *construct->name)
        g_ptr_array_add(entry->strings, (char *)construct->name);
    else if (construct->kind == CONSTRUCT_CONSTANT && sort.kind == SORT_FLOAT)
        add_once(entry->floats, &(double){sort_float_value(sort, construct->bits)});
    else if (construct->kind == CONSTRUCT_CONSTANT)
        add_once(entry->integers, &(uint64_t){sort_extend(sort, construct->bits)});
}

static int compare_magnitudes(const void *one, const void *other)
{
    uint64_t left = *(const uint64_t *)one;
    uint64_t right = *(const uint64_t *)other;
    left = left >> 63 ? -left : left;
    right = right >> 63 ? -right : right;
    return (left > right) - (left < right);
}

static void describe_entry(Entries *entries, Entry *entry)
{
    Program *program = entries->shapes->stubs->specimen->program;
    g_autoptr(GPtrArray) closure = symbol_closure(entry->function);
    entry->obstacle = find_obstacle(program, entry->function, closure);
    if (entry->obstacle)
        return;
    entry->arguments = argument_shape(entries->shapes, entry->function);
    add_globals(entries, entry, closure);
    add_once(entry->integers, &(uint64_t){0});
    add_once(entry->floats, &(double){0});
    for (guint i = 0; i < closure->len; i++)
        if (((const Symbol *)closure->pdata[i])->body)
            construct_walk(((const Symbol *)closure->pdata[i])->body, read_construct, entry);
    g_array_sort(entry->integers, compare_magnitudes);
}

static void entry_free(void *data)
{
    Entry *entry = data;
    contract_free(entry->contract);
    g_ptr_array_unref(entry->globals);
    g_ptr_array_unref(entry->strings);
    g_free(entry);
}

Entries *entries_new(Stubs *stubs, const GPtrArray *functions)
{
    Program *program = stubs->specimen->program;
    Entries *entries = g_new(Entries, 1);
    *entries =
        (Entries){shapes_new(stubs), g_ptr_array_new_with_free_func(entry_free), g_ptr_array_new()};
    for (guint i = 0; i < functions->len; i++) {
        const Symbol *function = functions->pdata[i];
        Entry *entry = g_new(Entry, 1);
        *entry = (Entry){function,
                         i,
                         entries->shapes,
                         contract_parse(function->annotation, function, suite_result(function)),
                         .globals = g_ptr_array_new(),
                         .predicates = program_array(program, sizeof(uint32_t)),
                         .integers = program_array(program, sizeof(uint64_t)),
                         .floats = program_array(program, sizeof(double)),
                         .strings = g_ptr_array_new()};
        describe_entry(entries, entry);
        g_ptr_array_add(entries->entries, entry);
    }
    return entries;
}

void entries_free(Entries *entries)
{
    if (!entries)
        return;
    g_ptr_array_unref(entries->entries);
    g_ptr_array_unref(entries->globals);
    shapes_free(entries->shapes);
    g_free(entries);
}
