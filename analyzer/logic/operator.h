/* What the operators mean. Private to the engine. */
#pragma once

#include "logic/formula.h"
#include "logic/marks.h"

/* A set of truth values: 1 << value for each. */
typedef uint8_t Values;
enum { ONLY_FALSE = 1, ONLY_TRUE = 2, EITHER = 3 };

static inline Values values_of(bool value)
{
    return value ? ONLY_TRUE : ONLY_FALSE;
}

static inline bool values_have(Values values, bool value)
{
    return values & values_of(value);
}

static inline Values values_negated(Values values)
{
    return (Values)((values >> 1) | ((values & 1) << 1));
}

/* The truth table of a binary operator: bit 2 * left + right is the result. */
static inline unsigned operator_table(FormulaKind kind)
{
    static const uint8_t tables[] = {
        [FORMULA_AND] = 0x8,       [FORMULA_STRICT_AND] = 0x8, [FORMULA_OR] = 0xE,
        [FORMULA_STRICT_OR] = 0xE, [FORMULA_IMPLIES] = 0xB,    [FORMULA_XOR] = 0x6,
        [FORMULA_NOT_EQUAL] = 0x6, [FORMULA_EQUAL] = 0x9,      [FORMULA_IFF] = 0x9,
    };
    return tables[kind];
}

static inline bool operator_apply(FormulaKind kind, bool left, bool right)
{
    return (operator_table(kind) >> (2 * left + right)) & 1;
}

/* Whether flipping the left operand flips the result, given the right one. */
static inline bool operator_heeds_left(FormulaKind kind, bool right)
{
    return operator_apply(kind, false, right) != operator_apply(kind, true, right);
}

static inline bool operator_heeds_right(FormulaKind kind, bool left)
{
    return operator_apply(kind, left, false) != operator_apply(kind, left, true);
}

static inline bool operator_can_skip(const Formula *formula, FormulaKind kind)
{
    return formula->short_circuit && kind >= FORMULA_AND && kind <= FORMULA_IMPLIES;
}

static inline bool operator_skips_right(const Formula *formula, FormulaKind kind, bool left)
{
    return operator_can_skip(formula, kind) && !operator_heeds_right(kind, left);
}

static inline uint8_t mark_seen(bool value)
{
    return (uint8_t)(1 << (MARK_SEEN_FALSE + value));
}

static inline uint8_t mark_gave(bool value, bool result)
{
    return (uint8_t)(1 << (MARK_FALSE_GAVE_FALSE + 2 * value + result));
}

enum {
    MARKS_SEEN = 1 << MARK_SEEN_FALSE | 1 << MARK_SEEN_TRUE,
    MARKS_FALSE_GAVE = 1 << MARK_FALSE_GAVE_FALSE | 1 << MARK_FALSE_GAVE_TRUE,
    MARKS_TRUE_GAVE = 1 << MARK_TRUE_GAVE_FALSE | 1 << MARK_TRUE_GAVE_TRUE,
    MARKS_GAVE_FALSE = 1 << MARK_FALSE_GAVE_FALSE | 1 << MARK_TRUE_GAVE_FALSE,
    MARKS_GAVE_TRUE = 1 << MARK_FALSE_GAVE_TRUE | 1 << MARK_TRUE_GAVE_TRUE,
    MARKS_GAVE = MARKS_FALSE_GAVE | MARKS_TRUE_GAVE,
    /* The two ways in which a pair can show a clause: the result follows it, or opposes it. */
    MARKS_FOLLOWED = 1 << MARK_FALSE_GAVE_FALSE | 1 << MARK_TRUE_GAVE_TRUE,
    MARKS_OPPOSED = 1 << MARK_FALSE_GAVE_TRUE | 1 << MARK_TRUE_GAVE_FALSE,
    /* The engine's own bit, never stored: the clause has a pair that meets RACC. */
    MARKS_PAIRED = 1 << MARK_COUNT,
};

/* Gives each node the values that it can take when the clauses are as in `vector`. A clause that
 * is not T or F there, and every clause if it is NULL, takes either value at each occurrence. */
void formula_values(const Formula *formula, const char *vector, Values *values);

/* Whether no clause occurs twice. */
bool formula_is_tree(const Formula *formula);

static inline uint64_t saturating_add(uint64_t one, uint64_t other)
{
    return one > UINT64_MAX - other ? UINT64_MAX : one + other;
}

static inline uint64_t saturating_multiply(uint64_t one, uint64_t other)
{
    uint64_t product;
    return g_uint64_checked_mul(&product, one, other) ? product : UINT64_MAX;
}

/* Returns count * 2^bits. */
static inline uint64_t saturating_shift(uint64_t count, uint32_t bits)
{
    return saturating_multiply(count, bits < 64 ? UINT64_C(1) << bits : UINT64_MAX);
}
