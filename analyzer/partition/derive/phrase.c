#include "partition/derive/phrase.h"

#include "partition/number.h"
#include "solve/literal.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* How tightly a phrase binds. Bits are always in brackets: alone, `&` is a logical operator. */
typedef enum {
    BINDS_OR,
    BINDS_AND,
    BINDS_COMPARISON,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_WORD
} Binding;

/* A NULL `text` is what cannot be said. */
typedef struct {
    const char *text;
    Binding binding;
    bool is_truth;
    bool is_float;
    /* Its type, if it is an enum's. */
    const Type *enumeration;
    /* Its width, if it is a bit-field. */
    uint32_t width;
} Phrase;

typedef struct {
    Phrasing *phrasing;
    GStringChunk *strings;
    size_t steps;
} Speaker;

static Phrase say(Speaker *speaker, const Construct *construct);

static G_GNUC_PRINTF(3, 4) Phrase phrase(Speaker *speaker, Binding binding, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return (Phrase){g_string_chunk_insert(speaker->strings, text), binding,
                    .is_truth = binding <= BINDS_COMPARISON};
}

static const char *bound(Speaker *speaker, Phrase inner, Binding least)
{
    return inner.binding >= least ? inner.text
                                  : phrase(speaker, BINDS_WORD, "(%s)", inner.text).text;
}

static Phrase say_number(Speaker *speaker, Sort sort, uint64_t bits, bool is_character)
{
    static const Sort wide = {SORT_FLOAT, 64};
    long double number = number_from_bits(sort, bits);
    if (!isfinite(number))
        return (Phrase){0};
    if (sort.kind != SORT_FLOAT && !(is_character && number < 128 && number >= 0))
        return phrase(speaker, BINDS_WORD, "%.0Lf", number);
    g_autofree char *text = sort.kind == SORT_FLOAT
                                ? literal_text(wide, sort_float_bits(wide, (double)number), false)
                                : literal_text(sort, bits, true);
    Phrase said = phrase(speaker, BINDS_WORD, "%s", text);
    said.is_float = sort.kind == SORT_FLOAT;
    return said;
}

static bool is_changed(const Phrasing *phrasing, const char *name)
{
    for (guint i = 0; i < phrasing->changed->len; i++) {
        const char *changed = phrasing->changed->pdata[i];
        if (g_str_has_prefix(name, changed) && strchr(".-[", name[strlen(changed)]))
            return true;
    }
    return false;
}

static const Construct *definition_of(const Speaker *speaker, const Construct *construct)
{
    return construct->kind == CONSTRUCT_VARIABLE
               ? g_hash_table_lookup(speaker->phrasing->definitions, construct->variable)
               : NULL;
}

static Operand *read_operand(Speaker *speaker, const Construct *object)
{
    Phrasing *phrasing = speaker->phrasing;
    g_autofree char *name = operands_name(phrasing->operands, object);
    Operand *operand =
        name && !is_changed(phrasing, name) ? operands_reach(phrasing->operands, object) : NULL;
    if (operand && !g_ptr_array_find(phrasing->reads, operand, NULL))
        g_ptr_array_add(phrasing->reads, operand);
    return operand;
}

static const Operand *string_at(Speaker *speaker, const Construct *pointer)
{
    const Operand *operand = read_operand(speaker, construct_bare_pointer(pointer));
    return operand && operand->holds == HOLDS_STRING ? operand : NULL;
}

/* What asks whether a pointer is null, or whether a string's first character is its end. */
static Phrase say_nothingness(Speaker *speaker, const Construct *construct, bool is_nothing)
{
    const char *sign = is_nothing ? "==" : "!=";
    if (type_is_pointer(construct->type)) {
        Operand *operand = read_operand(speaker, construct_bare_pointer(construct));
        if (!operand)
            return (Phrase){0};
        operand->is_checked = true;
        return operand->holds == HOLDS_POINTER
                   ? phrase(speaker, BINDS_COMPARISON, "%s %s NULL", operand->name, sign)
                   : phrase(speaker, BINDS_COMPARISON, "%sabsent(%s)", is_nothing ? "" : "!",
                            operand->name);
    }
    while (construct->kind == CONSTRUCT_CONVERT)
        construct = construct->child;
    g_autofree char *name = operands_name(speaker->phrasing->operands, construct);
    if (construct->kind != CONSTRUCT_DEREFERENCE || !name)
        return (Phrase){0};
    const Construct *pointer = construct->child;
    const Operand *string =
        string_at(speaker, pointer->kind == CONSTRUCT_BINARY ? pointer->child : pointer);
    return string ? phrase(speaker, BINDS_COMPARISON, "len(%s) %s 0", string->name, sign)
                  : (Phrase){0};
}

static Phrase say_truth(Speaker *speaker, const Construct *construct)
{
    Phrase said = say_nothingness(speaker, construct, false);
    if (said.text || type_is_pointer(construct->type))
        return said;
    said = say(speaker, construct);
    return !said.text || said.is_truth
               ? said
               : phrase(speaker, BINDS_COMPARISON, "%s != 0", bound(speaker, said, BINDS_SUM));
}

static Phrase masked(Speaker *speaker, Phrase inner, Sort sort)
{
    return phrase(speaker, BINDS_WORD, "(%s & 0x%" PRIx64 ")", bound(speaker, inner, BINDS_WORD),
                  sort_mask(sort));
}

static Phrase say_conversion(Speaker *speaker, const Construct *construct)
{
    const Construct *operand = construct->child;
    if (construct->type->kind != TYPE_SCALAR || operand->type->kind != TYPE_SCALAR)
        return (Phrase){0};
    Sort to = construct->type->sort;
    Sort from = operand->type->sort;
    if (to.kind == SORT_BOOL)
        return say_truth(speaker, operand);
    if (to.kind == SORT_POINTER || (from.kind == SORT_FLOAT && to.kind != SORT_FLOAT))
        return (Phrase){0};
    if (operand->kind == CONSTRUCT_CONSTANT)
        return say_number(speaker, to,
                          to.kind == SORT_FLOAT
                              ? number_bits(to, number_from_bits(from, operand->bits))
                              : sort_extend(from, operand->bits) & sort_mask(to),
                          operand->is_character);
    Phrase inner = say(speaker, operand);
    from.bits = inner.width ? (uint8_t)inner.width : from.bits;
    bool keeps_value = to.kind == SORT_FLOAT || inner.is_truth || inner.enumeration ||
                       (from.kind == to.kind ? from.bits <= to.bits
                                             : from.kind != SORT_SIGNED && from.bits < to.bits);
    if (!inner.text || keeps_value)
        return inner;
    return to.kind == SORT_UNSIGNED ? masked(speaker, inner, to) : (Phrase){0};
}

static const char *enumerator_for(const Type *type, const char *number)
{
    long double wanted = 0;
    for (guint i = 0; type && number_parse(number, &wanted) && i < type->enumerators->len; i++) {
        Enumerator enumerator = g_array_index(type->enumerators, Enumerator, i);
        if (number_from_bits(type->sort, enumerator.bits & sort_mask(type->sort)) == wanted)
            return enumerator.name;
    }
    return number;
}

static Phrase say_comparison(Speaker *speaker, const Construct *construct)
{
    const Construct *first = construct->child;
    if (construct->op == TERM_EQUAL &&
        (construct_is_zero(first) || construct_is_zero(first->next))) {
        Phrase said = say_nothingness(speaker, construct_is_zero(first) ? first->next : first,
                                      !construct->is_negated);
        if (said.text)
            return said;
    }
    Phrase left = say(speaker, first);
    Phrase right = say(speaker, first->next);
    if (!left.text || !right.text)
        return (Phrase){0};
    const char *sign = construct->op == TERM_EQUAL  ? (construct->is_negated ? "!=" : "==")
                       : construct->op == TERM_LESS ? (construct->is_swapped ? ">" : "<")
                                                    : (construct->is_swapped ? ">=" : "<=");
    return phrase(speaker, BINDS_COMPARISON, "%s %s %s", bound(speaker, left, BINDS_SUM), sign,
                  enumerator_for(left.enumeration, bound(speaker, right, BINDS_SUM)));
}

static Phrase wrapped(Speaker *speaker, const Construct *construct, Phrase said)
{
    Sort sort = construct->type->sort;
    bool wraps = construct->op <= TERM_MULTIPLY || construct->op == TERM_SHIFT_LEFT;
    said.is_float = sort.kind == SORT_FLOAT;
    return wraps && sort.kind == SORT_UNSIGNED && sort.bits < 64 ? masked(speaker, said, sort)
                                                                 : said;
}

static Phrase say_arithmetic(Speaker *speaker, const Construct *construct)
{
    static const char *const signs[] = {
        [TERM_ADD] = "+",          [TERM_SUBTRACT] = "-",  [TERM_MULTIPLY] = "*",
        [TERM_DIVIDE] = "/",       [TERM_REMAINDER] = "%", [TERM_SHIFT_LEFT] = "<<",
        [TERM_SHIFT_RIGHT] = ">>", [TERM_BIT_AND] = "&",   [TERM_BIT_OR] = "|",
        [TERM_BIT_XOR] = "^"};
    Phrase left = say(speaker, construct->child);
    Phrase right = say(speaker, construct->child->next);
    if (!left.text || !right.text || construct->type->kind != TYPE_SCALAR)
        return (Phrase){0};
    if (construct->op > TERM_REMAINDER)
        return wrapped(speaker, construct,
                       phrase(speaker, BINDS_WORD, "(%s %s %s)", bound(speaker, left, BINDS_WORD),
                              signs[construct->op], bound(speaker, right, BINDS_WORD)));
    Binding binding = construct->op <= TERM_SUBTRACT ? BINDS_SUM : BINDS_PRODUCT;
    bool needs_float =
        construct->type->sort.kind == SORT_FLOAT && !left.is_float && !right.is_float;
    return wrapped(speaker, construct,
                   phrase(speaker, binding, "%s%s %s %s", needs_float ? "1.0 * " : "",
                          bound(speaker, left, needs_float ? BINDS_WORD : binding),
                          signs[construct->op], bound(speaker, right, binding + 1)));
}

static Phrase say_unary(Speaker *speaker, const Construct *construct)
{
    bool is_not = construct->kind == CONSTRUCT_NOT;
    Phrase inner = is_not ? say_nothingness(speaker, construct->child, true) : (Phrase){0};
    if (inner.text)
        return inner;
    inner = (is_not ? say_truth : say)(speaker, construct->child);
    if (!inner.text)
        return inner;
    if (is_not)
        return phrase(speaker, BINDS_COMPARISON, "!(%s)", inner.text);
    return wrapped(speaker, construct,
                   phrase(speaker, BINDS_PRODUCT, *inner.text == '-' ? "%c(%s)" : "%c%s",
                          construct->op == TERM_NEGATE ? '-' : '~',
                          bound(speaker, inner, BINDS_WORD)));
}

static Phrase say_logic(Speaker *speaker, const Construct *construct)
{
    Phrase left = say_truth(speaker, construct->child);
    Phrase right = say_truth(speaker, construct->child->next);
    Binding binding = construct->kind == CONSTRUCT_AND ? BINDS_AND : BINDS_OR;
    if (!left.text || !right.text)
        return (Phrase){0};
    return phrase(speaker, binding, "%s %s %s", bound(speaker, left, binding),
                  binding == BINDS_AND ? "&&" : "||", bound(speaker, right, binding));
}

static Phrase say_call(Speaker *speaker, const Construct *call)
{
    const Symbol *callee = program_callee(speaker->phrasing->operands->program, call);
    bool is_length = callee && call->child->next && strcmp(callee->variable->name, "strlen") == 0;
    const Operand *string = is_length ? string_at(speaker, call->child->next) : NULL;
    return string ? phrase(speaker, BINDS_WORD, "len(%s)", string->name) : (Phrase){0};
}

static Phrase say_object(Speaker *speaker, const Construct *object)
{
    if (definition_of(speaker, object))
        return say(speaker, definition_of(speaker, object));
    const Symbol *symbol =
        object->kind == CONSTRUCT_VARIABLE && !object->variable->is_automatic
            ? program_symbol(speaker->phrasing->operands->program, object->variable)
            : NULL;
    if (symbol && symbol->has_initial_bits && object->variable->type->is_const)
        return say_number(speaker, object->type->sort, symbol->initial_bits, false);
    const Operand *operand = read_operand(speaker, object);
    if (!operand || operand->holds != HOLDS_VALUE)
        return (Phrase){0};
    Phrase said = phrase(speaker, BINDS_WORD, "%s", operand->name);
    said.is_float = object->type->sort.kind == SORT_FLOAT;
    said.width = operand->width;
    said.enumeration = operand->type->enumerators ? operand->type : NULL;
    return said;
}

static Phrase say(Speaker *speaker, const Construct *construct)
{
    /* Locals that are defined by one another could double the text at each step. */
    enum { MAX_STEPS = 400 };
    if (++speaker->steps > MAX_STEPS || type_is_pointer(construct->type))
        return (Phrase){0};
    switch (construct->kind) {
    case CONSTRUCT_CONSTANT:
        return say_number(speaker, construct->type->sort, construct->bits, construct->is_character);
    case CONSTRUCT_CONVERT:
        return say_conversion(speaker, construct);
    case CONSTRUCT_BINARY:
        return (construct->op >= TERM_EQUAL ? say_comparison : say_arithmetic)(speaker, construct);
    case CONSTRUCT_UNARY:
    case CONSTRUCT_NOT:
        return say_unary(speaker, construct);
    case CONSTRUCT_AND:
    case CONSTRUCT_OR:
        return say_logic(speaker, construct);
    case CONSTRUCT_CALL:
        return say_call(speaker, construct);
    default:
        return say_object(speaker, construct);
    }
}

char *phrase_truth(Phrasing *phrasing, const Construct *expression)
{
    Speaker speaker = {phrasing, g_string_chunk_new(256), 0};
    char *text = g_strdup(say_truth(&speaker, expression).text);
    g_string_chunk_free(speaker.strings);
    return text;
}
