#include "meaning/arithmetic.h"

TermId arithmetic_constant(Terms *terms, const Construct *constant)
{
    return terms_add(terms,
                     (Term){TERM_CONSTANT, constant->type->sort,
                            .is_character = constant->is_character, .value = constant->bits});
}

/* Whether converting to a float rounds, and so depends on the rounding mode. */
static bool rounds(Sort from, Sort to)
{
    enum { FLOAT_DIGITS = 24, DOUBLE_DIGITS = 53 };
    if (to.kind != SORT_FLOAT)
        return false;
    return from.kind == SORT_FLOAT ? from.bits > to.bits
                                   : from.bits > (to.bits == 64 ? DOUBLE_DIGITS : FLOAT_DIGITS);
}

static TermId convert(Terms *terms, TermId operand, Sort sort)
{
    Sort from = terms_get(terms, operand)->sort;
    TermId converted = terms_convert(terms, operand, sort);
    /* GCC extends the sign of a pointer that it widens, and Clang does not. */
    bool widens_pointer = from.kind == SORT_POINTER && sort.bits > from.bits;
    return rounds(from, sort) || widens_pointer ? terms_unary(terms, TERM_UNSURE, converted)
                                                : converted;
}

TermId arithmetic_convert(Terms *terms, TermId operand, const Type *type)
{
    return operand && type->kind == TYPE_SCALAR ? convert(terms, operand, type->sort) : 0;
}

TermId arithmetic_unary(Terms *terms, const Construct *unary, TermId operand)
{
    operand = arithmetic_convert(terms, operand, unary->type);
    return operand ? terms_unary(terms, unary->op, operand) : 0;
}

/* A pointer plus or minus a number of elements. */
static TermId move_pointer(Terms *terms, TermOperator op, const Type *type, TermId pointer,
                           TermId count)
{
    if (type->target->size == 0)
        return 0;
    TermId bytes = terms_convert(terms, count, type->sort);
    if (terms_is_zero(terms, bytes))
        return pointer;
    if (type->target->size > 1)
        bytes = terms_binary(terms, TERM_MULTIPLY, bytes,
                             terms_constant(terms, type->sort, type->target->size));
    /* Compilers take it that pointers never wrap around, and terms do wrap. */
    return terms_unary(terms, TERM_UNSURE, terms_binary(terms, op, pointer, bytes));
}

static TermId pointer_distance(Terms *terms, const Construct *binary, TermId left, TermId right)
{
    uint64_t size = binary->child->type->target->size;
    Sort sort = binary->type->sort;
    if (size == 0)
        return 0;
    TermId distance = terms_convert(terms, terms_binary(terms, TERM_SUBTRACT, left, right), sort);
    if (size > 1)
        distance = terms_binary(terms, TERM_DIVIDE, distance, terms_constant(terms, sort, size));
    return terms_unary(terms, TERM_UNSURE, distance);
}

static TermId calculate(Terms *terms, TermOperator op, Sort sort, TermId left, TermId right)
{
    bool is_shift = op == TERM_SHIFT_LEFT || op == TERM_SHIFT_RIGHT;
    TermId result = terms_binary(terms, op, convert(terms, left, sort),
                                 is_shift ? right : convert(terms, right, sort));
    return sort.kind == SORT_FLOAT ? terms_unary(terms, TERM_UNSURE, result) : result;
}

static TermId compare(Terms *terms, const Construct *binary, TermId left, TermId right)
{
    if (!sort_equal(terms_get(terms, left)->sort, terms_get(terms, right)->sort))
        return 0;
    TermId truth = binary->is_swapped ? terms_binary(terms, binary->op, right, left)
                                      : terms_binary(terms, binary->op, left, right);
    if (binary->is_negated)
        truth = terms_unary(terms, TERM_NOT, truth);
    return terms_convert(terms, truth, binary->type->sort);
}

TermId arithmetic_binary(Terms *terms, const Construct *binary, TermId left, TermId right)
{
    if (!left || !right || binary->type->kind != TYPE_SCALAR)
        return 0;
    if (binary->op >= TERM_EQUAL)
        return compare(terms, binary, left, right);
    bool left_points = type_is_pointer(binary->child->type);
    if (type_is_pointer(binary->type))
        return move_pointer(terms, binary->op, binary->type, left_points ? left : right,
                            left_points ? right : left);
    return left_points ? pointer_distance(terms, binary, left, right)
                       : calculate(terms, binary->op, binary->type->sort, left, right);
}

TermId arithmetic_update(Terms *terms, const Construct *update, TermId old, TermId operand)
{
    if (!old || !operand || update->type->kind != TYPE_SCALAR)
        return 0;
    if (type_is_pointer(update->type))
        return move_pointer(terms, update->op, update->type, old, operand);
    if (update->computed_in->kind != TYPE_SCALAR)
        return 0;
    TermId result = calculate(terms, update->op, update->computed_in->sort, old, operand);
    return convert(terms, result, update->type->sort);
}

Sort arithmetic_stored_sort(const Construct *object)
{
    Sort sort = object->type->sort;
    if (object->kind == CONSTRUCT_MEMBER && object->field->width > 0)
        sort.bits = (uint8_t)MIN(sort.bits, object->field->width);
    return sort;
}
