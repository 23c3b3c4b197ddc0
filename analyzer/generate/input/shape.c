#include "generate/input/shape.h"

#include "generate/input/usage.h"
#include "generate/source/spelling.h"

#include <string.h>

enum { MOST_CELLS = 2048, MOST_ELEMENTS = 256, PROMINENT_RANK = 8, GUESSED_LENGTH = 4 };

static const Type byte_type = {TYPE_SCALAR, {SORT_UNSIGNED, 8}, 1, .spelling = "unsigned char"};

Shapes *shapes_new(Stubs *stubs)
{
    Shapes *shapes = g_new(Shapes, 1);
    *shapes = (Shapes){stubs, usages_find(stubs->specimen->program),
                       g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref),
                       g_ptr_array_new()};
    return shapes;
}

void shapes_free(Shapes *shapes)
{
    if (!shapes)
        return;
    g_hash_table_unref(shapes->usages);
    g_hash_table_unref(shapes->known);
    g_ptr_array_unref(shapes->functions);
    g_free(shapes);
}

static bool name_matches(const char *name, const char *pattern)
{
    return g_regex_match_simple(pattern, name, G_REGEX_CASELESS, 0);
}

static void add_callee(Shapes *shapes, GArray *callees, const char *name)
{
    guint index = shapes->functions->len;
    if (!g_ptr_array_find_with_equal_func(shapes->functions, name, g_str_equal, &index))
        g_ptr_array_add(shapes->functions, (char *)name);
    g_array_append_val(callees, index);
}

static const char *allocator_for(const Type *function, const char *name)
{
    const char *spelling = function->spelling ? function->spelling : "";
    if (g_regex_match_simple("^void \\*\\(unsigned (long|int)\\)$", spelling, 0, 0))
        return "test_malloc";
    if (g_regex_match_simple("^void \\*\\(void \\*, unsigned (long|int)\\)$", spelling, 0, 0))
        return "test_realloc";
    bool frees = g_str_equal(spelling, "void (void *)") && name_matches(name, "free|dealloc");
    return frees ? "test_free" : NULL;
}

static GArray *find_callees(Shapes *shapes, const Type *function, const char *name)
{
    Program *program = shapes->stubs->specimen->program;
    GArray *callees = program_array(program, sizeof(uint32_t));
    const char *allocator = allocator_for(function, name);
    const Stub *stub = allocator ? NULL : stubs_callback(shapes->stubs, function);
    if (allocator || stub)
        add_callee(shapes, callees, allocator ? allocator : stub->name);
    return callees;
}

static void describe_pointer(Shapes *shapes, Cell *cell, uint32_t number)
{
    Usage usage = usage_of(shapes->usages, number);
    const Type *target = cell->type->target;
    /* What a stub returns has no number, and the real function may well return NULL. */
    cell->may_be_null = usage.is_tested_for_null || (number & ~(uint32_t)USAGE_OF_ELEMENTS) == 0;
    if (target->kind == TYPE_FUNCTION) {
        cell->callees = find_callees(shapes, target, cell->name);
        return;
    }
    if (usage.target && (target->kind == TYPE_VOID ||
                         (target->kind == TYPE_RECORD && usage.target->size > target->size)))
        target = usage.target;
    bool is_opaque = target->size == 0 || !target->spelling || target->kind == TYPE_VOID ||
                     target->kind == TYPE_FUNCTION || strstr(target->spelling, "_IO_FILE");
    cell->pointee = is_opaque ? &byte_type : target;
    cell->pointee_usage = number | USAGE_OF_ELEMENTS;
    cell->is_array = usage.is_array || usage.length > 0 || (target->is_character && !is_opaque);
    cell->has_stated_length = usage.length > 0;
    cell->least_count =
        usage.length > 0 || cell->pointee->size == 1 ? usage.length : GUESSED_LENGTH;
    cell->is_back_link =
        target->kind == TYPE_RECORD && name_matches(cell->name, "prev|parent|last|tail|owner|back");
}

typedef struct {
    Shapes *shapes;
    GArray *cells;
    GString *path;
} Flattener;

static void flatten(Flattener *flattener, Cell cell, uint32_t usage);

static bool is_integer_named(const Type *type, const char *name, const char *pattern)
{
    return type->kind == TYPE_SCALAR && !type->enumerators &&
           (type->sort.kind == SORT_SIGNED || type->sort.kind == SORT_UNSIGNED) &&
           name_matches(name, pattern);
}

static const char capacity_names[] = "cap(acity)?(_|$)|^(n_?|num_?)?alloc|max_?(len|size|count)";
static const char length_names[] =
    "len|size|sz|count|cnt|num|nmemb|nbytes|nelem|nitem|^n\\d?$|^n_|_n$|argc";

bool is_length_of_array(const Type *type, const char *name)
{
    return is_integer_named(type, name, length_names) ||
           is_integer_named(type, name, capacity_names);
}

static bool is_length(const Cell *cell, const char *pattern)
{
    return is_integer_named(cell->type, cell->name, pattern);
}

/* Gives each array among a record's own members the member that says how long it is: the nearest
 * with a fitting name, and rather one after it. */
static void tie_lengths(GArray *cells, const GArray *members)
{
    static const char *const patterns[] = {capacity_names, length_names};
    for (guint i = 0; i < members->len; i++) {
        Cell *pointer = &g_array_index(cells, Cell, index_at(members, i));
        const Cell *before = i > 0 ? &g_array_index(cells, Cell, index_at(members, i - 1)) : NULL;
        if (pointer->pointee && before && before->pointee && before->is_array &&
            before->pointee->size == pointer->pointee->size &&
            name_matches(pointer->name, "(^|_)(end|limit)$")) {
            pointer->start_cell = (int32_t)index_at(members, i - 1);
            continue;
        }
        bool may_be_tied = pointer->pointee && !pointer->has_stated_length &&
                           (pointer->is_array || pointer->pointee->size == 1);
        for (guint step = 0; may_be_tied && step < 2 * members->len; step++) {
            guint turn = step % members->len;
            guint k = i + 1 + turn < members->len ? i + 1 + turn : members->len - 1 - turn;
            if (pointer->length_cell < 0 &&
                is_length(&g_array_index(cells, Cell, index_at(members, k)),
                          patterns[step / members->len])) {
                pointer->length_cell = (int32_t)index_at(members, k);
                pointer->is_array = true;
            }
        }
    }
}

/* In a record with one counted array, an offset or a fill level stays within it. */
static void tie_offsets(GArray *cells, const GArray *members)
{
    int32_t length = -1;
    for (guint i = 0; i < members->len; i++) {
        int32_t own = g_array_index(cells, Cell, index_at(members, i)).length_cell;
        if (own >= 0 && length >= 0 && own != length)
            return;
        length = MAX(length, own);
    }
    for (guint i = 0; length >= 0 && i < members->len; i++) {
        Cell *cell = &g_array_index(cells, Cell, index_at(members, i));
        if ((int32_t)index_at(members, i) != length &&
            is_length(cell, "^(offset|off|pos|position|cursor|used|len|length|count|head|tail)$"))
            cell->limit_cell = length;
    }
}

static void flatten_record(Flattener *flattener, Cell whole)
{
    const Type *record = whole.type;
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    guint largest = 0;
    for (guint i = 0; i < record->fields->len; i++)
        if (type_field(record, i)->type->size > type_field(record, largest)->type->size)
            largest = i;
    for (guint i = 0; i < record->fields->len; i++) {
        const Field *field = type_field(record, i);
        bool is_padding = !*field->name && field->type->kind != TYPE_RECORD;
        if (is_padding || (record->is_union && i != largest))
            continue;
        Cell cell = whole;
        cell.type = field->type;
        cell.name = field->name;
        cell.bit_offset += (uint32_t)field->bit_offset;
        cell.is_bit_field = field->width > 0;
        cell.sort.bits = (uint8_t)field->width;
        gsize length = flattener->path->len;
        guint first = flattener->cells->len;
        g_string_append_printf(flattener->path, "%s%s", *field->name ? "." : "", field->name);
        flatten(flattener, cell, field->number);
        g_string_truncate(flattener->path, length);
        if (field->type->kind == TYPE_SCALAR && flattener->cells->len > first)
            g_array_append_val(members, first);
    }
    tie_lengths(flattener->cells, members);
    /* Parameters are the function's to check. */
    if (record->spelling)
        tie_offsets(flattener->cells, members);
}

static void flatten_array(Flattener *flattener, Cell whole, uint32_t usage)
{
    const Type *element = whole.type->target;
    uint32_t count =
        element->size ? (uint32_t)MIN(whole.type->size / element->size, UINT32_MAX) : 0;
    /* The last char stays 0, so that the array is a string. */
    count = MIN(count - (element->is_character && count > 1), MOST_ELEMENTS);
    guint first = flattener->cells->len;
    for (uint32_t i = 0; i < count; i++) {
        Cell cell = whole;
        cell.type = element;
        cell.bit_offset += (uint32_t)(i * element->size * 8);
        cell.rank = MAX(whole.rank, i);
        gsize length = flattener->path->len;
        g_string_append_printf(flattener->path, "[%u]", i);
        flatten(flattener, cell, usage | USAGE_OF_ELEMENTS);
        g_string_truncate(flattener->path, length);
    }
    if (element->is_character && flattener->cells->len > first)
        g_array_index(flattener->cells, Cell, first).text_length = flattener->cells->len - first;
}

static void flatten(Flattener *flattener, Cell cell, uint32_t usage)
{
    if (flattener->cells->len >= MOST_CELLS)
        return;
    if (cell.type->kind == TYPE_RECORD && cell.type->fields) {
        flatten_record(flattener, cell);
    } else if (cell.type->kind == TYPE_ARRAY) {
        flatten_array(flattener, cell, usage);
    } else if (cell.type->kind == TYPE_SCALAR) {
        uint8_t bits = cell.type->sort.bits;
        cell.sort =
            (Sort){cell.type->sort.kind, cell.is_bit_field ? MIN(cell.sort.bits, bits) : bits};
        cell.path = program_keep(flattener->shapes->stubs->specimen->program, flattener->path->str);
        if (type_is_pointer(cell.type))
            describe_pointer(flattener->shapes, &cell, usage);
        g_array_append_val(flattener->cells, cell);
    }
}

static const Shape *new_shape(Shapes *shapes, const Type *type, uint32_t usage, const char *name)
{
    Program *program = shapes->stubs->specimen->program;
    g_autofree char *spelling = spelling_unqualified(type);
    g_autoptr(GString) path = g_string_new(NULL);
    Shape *shape = program_allocate(program, sizeof *shape);
    *shape =
        (Shape){type,
                g_intern_string(spelling),
                program_array(program, sizeof(Cell)),
                program_array(program, sizeof(uint32_t)),
                program_array(program, sizeof(uint32_t)),
                .is_byte = type->kind == TYPE_SCALAR && type->sort.bits == 8 && !type->enumerators};
    flatten(
        &(Flattener){shapes, shape->cells, path},
        (Cell){.type = type, .name = name, .length_cell = -1, .start_cell = -1, .limit_cell = -1},
        usage);
    for (uint32_t i = 0; i < shape->cells->len; i++) {
        if (type_is_pointer(shape_cell(shape, i)->type))
            g_array_append_val(shape->pointers, i);
        shape->has_limits |= shape_cell(shape, i)->limit_cell >= 0;
        if (shape_cell(shape, i)->rank < PROMINENT_RANK)
            g_array_append_val(shape->prominent, i);
    }
    return shape;
}

const Shape *shapes_get(Shapes *shapes, const Type *type, uint32_t usage, const char *name)
{
    GHashTable *by_usage = g_hash_table_lookup(shapes->known, type);
    if (!by_usage) {
        by_usage = g_hash_table_new(NULL, NULL);
        g_hash_table_insert(shapes->known, (void *)type, by_usage);
    }
    usage = type->kind == TYPE_ARRAY || type_is_pointer(type) ? usage : 0;
    const Shape *shape = g_hash_table_lookup(by_usage, GUINT_TO_POINTER(usage));
    if (!shape) {
        shape = new_shape(shapes, type, usage, name);
        g_hash_table_insert(by_usage, GUINT_TO_POINTER(usage), (void *)shape);
    }
    return shape;
}

/* Inputs are run on this machine, which logicov takes to be little-endian. */
uint64_t cell_load(const Cell *cell, const uint8_t *object)
{
    uint64_t bits = 0;
    if (!cell->is_bit_field) {
        memcpy(&bits, object + cell->bit_offset / 8, cell->type->size);
        return bits;
    }
    for (uint32_t i = 0, at = cell->bit_offset; i < cell->sort.bits; i++, at++)
        bits |= (uint64_t)(object[at / 8] >> at % 8 & 1) << i;
    return bits;
}

void cell_store(const Cell *cell, uint8_t *object, uint64_t bits)
{
    bits &= sort_mask(cell->sort);
    if (!cell->is_bit_field) {
        memcpy(object + cell->bit_offset / 8, &bits, cell->type->size);
        return;
    }
    for (uint32_t i = 0, at = cell->bit_offset; i < cell->sort.bits; i++, at++)
        object[at / 8] = (uint8_t)((object[at / 8] & ~(1U << at % 8)) | (bits >> i & 1) << at % 8);
}
