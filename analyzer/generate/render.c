#include "generate/render.h"

#include "generate/spelling.h"
#include "solve/literal.h"

#include <math.h>
#include <string.h>

enum { LINE_WIDTH = 88, MOST_EXPECTATIONS = 12, LONGEST_TEXT = 200 };

/* The name of each block's variable: a global, or else a pointer or an array. */
typedef struct {
    const Input *input;
    GPtrArray *names;
} Naming;

static const char *name_of(const Naming *naming, uint32_t block)
{
    return naming->names->pdata[block];
}

static bool needs_cast(const Cell *cell)
{
    return cell->pointee != cell->type->target && cell->type->target->kind != TYPE_VOID;
}

static bool is_taken(const Naming *naming, const char *name)
{
    const Entry *entry = naming->input->entry;
    for (guint i = 0; i < entry->arguments->type->fields->len; i++)
        if (strcmp(type_field(entry->arguments->type, i)->name, name) == 0)
            return true;
    for (guint i = 0; i < naming->names->len; i++)
        if (g_strcmp0(name_of(naming, i), name) == 0)
            return true;
    return program_find(entry->shapes->stubs->specimen->program, name) != NULL;
}

static char *new_name(const Naming *naming, Spot owner)
{
    const char *path = owner.cell->path;
    if (owner.block == 0 && !strpbrk(path + 1, ".[") && !needs_cast(owner.cell))
        return g_strdup(path + 1);
    GString *name = g_string_new(owner.block ? name_of(naming, owner.block) : "");
    if (input_block(naming->input, owner.block)->count > 1)
        g_string_append_printf(name, "_%u", owner.element);
    for (const char *at = path + (owner.block == 0); *at; at++)
        if (*at != ']')
            g_string_append_c(name, *at == '.' || *at == '[' ? '_' : *at);
    while (is_taken(naming, name->str))
        g_string_append(name, "_data");
    return g_string_free(name, FALSE);
}

static Naming naming_new(const Input *input)
{
    Naming naming = {input, g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_set_size(naming.names, (gint)input->blocks->len);
    for (uint32_t i = 1; i < input_root_count(input); i++)
        naming.names->pdata[i] = g_strdup(input_global(input, i)->variable->name);
    g_autoptr(GArray) pointers = input_spots(input, true);
    for (guint i = 0; i < pointers->len; i++) {
        Spot spot = g_array_index(pointers, Spot, i);
        uint32_t target = link_block(input_read(input, spot));
        if (target && !name_of(&naming, target))
            naming.names->pdata[target] = new_name(&naming, spot);
    }
    return naming;
}

static char *number_text(const Type *type, Sort sort, uint64_t bits)
{
    uint64_t whole = sort_extend(sort, bits) & sort_mask(type->sort);
    for (guint i = 0; type->enumerators && i < type->enumerators->len; i++)
        if (g_array_index(type->enumerators, Enumerator, i).bits == whole)
            return g_strdup(g_array_index(type->enumerators, Enumerator, i).name);
    return literal_text(sort, bits, type->is_character);
}

static char *value_text(const Naming *naming, Spot spot)
{
    const Input *input = naming->input;
    uint64_t bits = input_read(input, spot);
    uint32_t target = link_block(bits);
    if (!type_is_pointer(spot.cell->type) || !bits)
        return number_text(spot.cell->type, spot.cell->sort, bits);
    if (!target)
        return g_strdup(input->entry->shapes->functions->pdata[bits & LINK_INDEX]);
    const Block *block = input_block(input, target);
    if (bits - target == LINK_END)
        return g_strdup_printf("%s + %u", name_of(naming, target), block->count);
    return g_strconcat(needs_cast(spot.cell) ? "(void *)" : "", name_of(naming, target), NULL);
}

/* The C for a cell, as an object. The caller frees it. */
static char *place_text(const Naming *naming, Spot spot)
{
    const char *path = spot.cell->path;
    const char *name = name_of(naming, spot.block);
    if (spot.block < input_root_count(naming->input))
        return g_strconcat(name ? name : "", path + !name, NULL);
    if (input_block(naming->input, spot.block)->count == 1 && path[0] == '.')
        return g_strdup_printf("%s->%s", name, path + 1);
    return g_strdup_printf("%s[%u]%s", name, spot.element, path);
}

/* A list in braces. */
typedef struct {
    GString *text;
    /* Statements for the pointers to what is not declared yet. */
    GString *later;
} Braces;

static void add_item(GString *text, const char *designator, const char *value)
{
    const char *line = strrchr(text->str, '\n');
    size_t width = strlen(line ? line : text->str) + strlen(designator) + strlen(value);
    if (!g_str_has_suffix(text->str, "{"))
        g_string_append(text, width > LINE_WIDTH ? ",\n    " : ", ");
    g_string_append_printf(text, "%s%s%s", designator, *designator ? " = " : "", value);
}

static void add_assignment(const Naming *naming, Spot spot, GString *out)
{
    g_autofree char *place = place_text(naming, spot);
    g_autofree char *value = value_text(naming, spot);
    g_string_append_printf(out, "%s = %s;\n", place, value);
}

static size_t without_zeros(const uint8_t *bytes, size_t count)
{
    while (count > 0 && bytes[count - 1] == 0)
        count--;
    return count;
}

/* Adds the element's cells from `first` to `end` that are not 0. Paths lose `skip` characters. */
static void add_cells(const Naming *naming, Spot spot, guint first, guint end, size_t skip,
                      const char *prefix, Braces braces)
{
    const Block *block = input_block(naming->input, spot.block);
    for (guint i = first; i < end; i++) {
        spot.cell = shape_cell(block->shape, i);
        uint64_t bits = input_read(naming->input, spot);
        uint32_t target = type_is_pointer(spot.cell->type) ? link_block(bits) : 0;
        g_autofree char *designator = g_strconcat(prefix, spot.cell->path + skip, NULL);
        if (spot.cell->text_length > 0) {
            const uint8_t *bytes =
                block->bytes + spot.element * block_element_size(block) + spot.cell->bit_offset / 8;
            g_autoptr(GString) text = g_string_new(NULL);
            spelling_string(text, bytes, without_zeros(bytes, spot.cell->text_length));
            *strrchr(designator, '[') = 0;
            if (text->len > 2)
                add_item(braces.text, designator, text->str);
            i += spot.cell->text_length - 1;
        } else if (target && target <= spot.block) {
            add_assignment(naming, spot, braces.later);
        } else if (bits) {
            g_autofree char *value = value_text(naming, spot);
            add_item(braces.text, designator, value);
        }
    }
}

static void close_braces(GString *text)
{
    g_string_append(text, g_str_has_suffix(text->str, "{") ? "0}" : "}");
}

static void append_elements(const Naming *naming, uint32_t index, Braces braces)
{
    const Block *block = input_block(naming->input, index);
    const Shape *shape = block->shape;
    size_t size = block_element_size(block);
    uint32_t count =
        (uint32_t)((without_zeros(block->bytes, block->count * size) + size - 1) / size);
    uint32_t zeros = 0;
    for (uint32_t i = 0; i < count; i++)
        zeros += without_zeros(block->bytes + i * size, size) == 0;
    bool is_list =
        shape->type->kind == TYPE_SCALAR && !shape->pointers->len && zeros <= 8 + count / 2;
    g_string_append_c(braces.text, '{');
    for (uint32_t i = 0; i < count; i++) {
        g_autofree char *text = is_list ? value_text(naming, (Spot){index, i, shape_cell(shape, 0)})
                                : block->count == 1 && !block->is_string
                                    ? g_strdup("")
                                    : g_strdup_printf("[%u]", i);
        if (is_list)
            add_item(braces.text, "", text);
        else
            add_cells(naming, (Spot){index, i, NULL}, 0, shape->cells->len, 0, text, braces);
    }
    close_braces(braces.text);
}

static bool reads_as_text(const Block *block, size_t count)
{
    size_t printable = 0;
    for (size_t i = 0; block->shape->is_byte && i < count; i++)
        printable += g_ascii_isprint(block->bytes[i]);
    return block->shape->is_byte && ((block->is_string && count <= LONGEST_TEXT) ||
                                     (count > 0 && printable * 4 >= count * 3));
}

static void declare_object(const Naming *naming, uint32_t index, bool is_freed, Braces out)
{
    const Block *block = input_block(naming->input, index);
    const char *name = name_of(naming, index);
    size_t length = block_size(block) / block_element_size(block);
    size_t used = without_zeros(block->bytes, block_size(block));
    bool is_text = reads_as_text(block, used);
    bool is_single = block->count == 1 && !block->is_string && !block->shape->is_byte;
    g_autoptr(GString) spelled = g_string_new(NULL);
    spelling_declare(spelled, block->shape->spelling, "");
    const char *gap = g_str_has_suffix(spelled->str, "*") ? "" : " ";
    const char *type = g_strchomp(spelled->str);
    g_autofree char *whole = is_single ? g_strdup(type) : g_strdup_printf("%s[%zu]", type, length);
    if (is_freed || is_single)
        g_string_append_printf(out.text, "%s%s*%s = %s%s(%s)%s", type, gap, name,
                               is_freed ? "on_heap(" : "", is_single ? "&" : "", whole,
                               is_text ? "{" : "");
    else if (is_text && used + 1 == length)
        g_string_append_printf(out.text, "%s%s%s[] = ", type, gap, name);
    else
        g_string_append_printf(out.text, "%s%s%s[%zu] = ", type, gap, name, length);
    if (is_text)
        spelling_string(out.text, block->bytes, used);
    else
        append_elements(naming, index, out);
    if (is_freed)
        g_string_append_printf(out.text, "%s, sizeof(%s))", is_text ? "}" : "", whole);
    g_string_append(out.text, ";\n");
}

static void set_global(const Naming *naming, uint32_t index, GString *out)
{
    const Global *global = input_global(naming->input, index);
    for (guint i = 0; i < global->shape->cells->len; i++) {
        Spot spot = {index, 0, shape_cell(global->shape, i)};
        /* The specimen's own pointers may not start as NULL. */
        if (global->shape->cells->len == 1 ||
            (global->is_specimens && type_is_pointer(spot.cell->type)) ||
            input_read(naming->input, spot) != cell_load(spot.cell, global->initial))
            add_assignment(naming, spot, out);
    }
}

static void declare_parameters(const Naming *naming, Braces out)
{
    const Entry *entry = naming->input->entry;
    const Shape *shape = entry->arguments;
    for (guint i = 0, first = 0, end = 0; i < shape->type->fields->len; i++, first = end) {
        const Field *field = type_field(shape->type, i);
        while (end < shape->cells->len &&
               shape_cell(shape, end)->bit_offset < field->bit_offset + field->type->size * 8)
            end++;
        Spot spot = {0, 0, first < end ? shape_cell(shape, first) : NULL};
        g_autofree char *value =
            field->type->kind == TYPE_SCALAR && spot.cell ? value_text(naming, spot) : NULL;
        if (g_strcmp0(value, field->name) == 0)
            continue;
        spelling_declare(out.text, symbol_parameter(entry->function, i)->spelling, field->name);
        g_string_append_printf(out.text, " = %s", value ? value : "{");
        if (!value) {
            add_cells(naming, spot, first, end, strlen(field->name) + 1, "", out);
            close_braces(out.text);
        }
        g_string_append(out.text, ";\n");
    }
}

void render_setup(const Input *input, const Run *run, GString *out)
{
    Naming naming = naming_new(input);
    g_autoptr(GString) later = g_string_new(NULL);
    for (uint32_t i = input->blocks->len; i-- > input_root_count(input);)
        declare_object(&naming, i, run->blocks[i].was_freed, (Braces){out, later});
    g_string_append(out, later->str);
    for (uint32_t i = 1; i < input_root_count(input); i++)
        if (input_block(input, i)->bytes)
            set_global(&naming, i, out);
    declare_parameters(&naming, (Braces){out, later});
    g_ptr_array_unref(naming.names);
}

/* The same bytes of each of the runs. */
typedef struct {
    const Run *runs;
    size_t offset;
} Seen;

static const uint8_t *seen_bytes(Seen seen, size_t run)
{
    return (const uint8_t *)&seen.runs[run] + seen.offset;
}

/* Only whether a pointer is null can be relied on. */
static uint64_t essence(const Cell *cell, const uint8_t *object)
{
    uint64_t bits = cell_load(cell, object);
    return type_is_pointer(cell->type) ? bits != 0 : bits;
}

static void expect_cell(SuiteTest *test, const char *place, const Cell *cell, Seen seen)
{
    uint64_t bits = essence(cell, seen_bytes(seen, 0));
    bool may_be_address = cell->sort.kind != SORT_FLOAT && bits >> 44 != 0 && bits >> 48 == 0;
    for (size_t i = 1; i < FILL_COUNT; i++)
        if (essence(cell, seen_bytes(seen, i)) != bits)
            return;
    if (may_be_address || test->expectations->len >= MOST_EXPECTATIONS)
        return;
    g_autofree char *value = number_text(cell->type, cell->sort, bits);
    double number = cell->sort.kind == SORT_FLOAT ? sort_float_value(cell->sort, bits) : 0;
    g_autofree char *condition =
        type_is_pointer(cell->type)    ? g_strdup_printf("%s %s NULL", place, bits ? "!=" : "==")
        : cell->sort.kind == SORT_BOOL ? g_strconcat(bits ? "" : "!", place, NULL)
        : isnan(number)                ? g_strdup_printf("isnan(%s)", place)
        : isinf(number)                ? g_strdup_printf("%s == %s", place, value)
                                       : NULL;
    if (condition)
        suite_expect(test, EXPECT_TRUE, condition, NULL);
    else
        suite_expect(test,
                     cell->sort.kind == SORT_FLOAT    ? EXPECT_NEAR
                     : cell->sort.kind == SORT_SIGNED ? EXPECT_SIGNED
                                                      : EXPECT_UNSIGNED,
                     place, value);
}

/* Expects a string, if the `size` bytes hold one; else the bytes, unless `only_string`. */
static void expect_bytes(SuiteTest *test, const char *place, Seen seen, size_t size,
                         bool only_string)
{
    const uint8_t *bytes = seen_bytes(seen, 0);
    size_t length = strnlen((const char *)bytes, size);
    bool is_string = length < size && (only_string || without_zeros(bytes, size) == length);
    size_t count = is_string ? length + 1 : MIN(size, LONGEST_TEXT / 4);
    for (size_t i = 1; i < FILL_COUNT; i++)
        if (memcmp(seen_bytes(seen, i), bytes, count) != 0)
            return;
    if (count > LONGEST_TEXT || (only_string && !is_string))
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    spelling_string(text, bytes, count - is_string);
    g_autofree char *condition =
        g_strdup_printf("memcmp(%s, %s, %zu) == 0", place, text->str, count);
    suite_expect(test, is_string ? EXPECT_STRING : EXPECT_TRUE, is_string ? place : condition,
                 text->str);
}

static void expect_object(SuiteTest *test, const char *name, const char *joint, const Shape *shape,
                          Seen seen)
{
    for (guint i = 0; i < shape->prominent->len; i++) {
        const Cell *cell = shape_cell(shape, index_at(shape->prominent, i));
        g_autofree char *place =
            g_strconcat(name, *cell->path ? joint : "", cell->path + (*cell->path != 0), NULL);
        if (*joint == '.' || essence(cell, seen_bytes(seen, 0)))
            expect_cell(test, place, cell, seen);
    }
}

static void expect_result(const Entry *entry, const Run *runs, SuiteTest *test)
{
    const Type *type = entry->function->variable->type->target;
    const char *result = suite_result(entry->function);
    if (type->kind == TYPE_VOID || type->size > RUN_RESULT_BYTES)
        return;
    expect_object(test, result, ".", shapes_get(entry->shapes, type, 0, ""),
                  (Seen){runs, offsetof(Run, result)});
    const Type *target = type_is_pointer(type) ? type->target : NULL;
    Seen pointee = {runs, offsetof(Run, pointee)};
    if (target && target->is_character)
        expect_bytes(test, result, pointee, runs->pointee_size, true);
    else if (target && target->fields && target->size <= runs->pointee_size)
        expect_object(test, result, "->", shapes_get(entry->shapes, target, 0, ""), pointee);
}

static void expect_changes(const Naming *naming, uint32_t index, const Run *runs, SuiteTest *test)
{
    const Block *block = input_block(naming->input, index);
    size_t size = block_element_size(block);
    const uint8_t *before = runs->bytes + runs->blocks[index].offset;
    Seen after = {runs, offsetof(Run, after) + runs->blocks[index].offset};
    if (runs->blocks[index].was_freed ||
        memcmp(before, seen_bytes(after, 0), block_size(block)) == 0)
        return;
    if (block->shape->is_byte && block->count > 1) {
        expect_bytes(test, name_of(naming, index), after, block_size(block), false);
        return;
    }
    for (uint32_t i = 0; i < MAX(block->count, 1) * block->shape->cells->len; i++) {
        Spot spot = {index, i / block->shape->cells->len,
                     shape_cell(block->shape, i % block->shape->cells->len)};
        Seen element = {runs, after.offset + spot.element * size};
        if (essence(spot.cell, before + spot.element * size) ==
            essence(spot.cell, seen_bytes(element, 0)))
            continue;
        g_autofree char *place = place_text(naming, spot);
        expect_cell(test, place, spot.cell, element);
    }
}

/* For a call that showed no effect: that it had none on the globals and the first object. */
static void expect_no_changes(const Naming *naming, const Run *runs, SuiteTest *test)
{
    enum { MOST = 4 };
    const Input *input = naming->input;
    for (uint32_t i = 1; i < input->blocks->len && i <= input_root_count(input); i++) {
        const Global *global = input_global(input, i);
        const Block *block = input_block(input, i);
        bool matters = !global || (global->is_specimens ? block->bytes != NULL : !global->is_input);
        if (!matters || runs->blocks[i].was_freed || block->shape->type->is_const)
            continue;
        for (guint k = 0; k < block->shape->prominent->len && test->expectations->len < MOST; k++) {
            Spot spot = {i, 0, shape_cell(block->shape, index_at(block->shape->prominent, k))};
            g_autofree char *place = place_text(naming, spot);
            expect_cell(test, place, spot.cell,
                        (Seen){runs, offsetof(Run, after) + runs->blocks[i].offset});
        }
    }
}

void render_expectations(const Input *input, const Run *runs, SuiteTest *test)
{
    Naming naming = naming_new(input);
    expect_result(input->entry, runs, test);
    for (uint32_t i = 1; i < input->blocks->len; i++)
        expect_changes(&naming, i, runs, test);
    if (test->expectations->len == 0)
        expect_no_changes(&naming, runs, test);
    g_ptr_array_unref(naming.names);
}
