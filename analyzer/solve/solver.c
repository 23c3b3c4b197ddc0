#include "solve/solver.h"

#include "solve/encoding.h"

struct Solver {
    Encoding encoding;
    /* NULL without Z3. */
    Z3_solver z3;
    /* Z3 refused an assertion, so nothing that it says counts. */
    bool has_failed;
};

bool solver_load(GError **error)
{
    return libz3_load(error);
}

static void set_budget(Z3_context c, Z3_solver solver, uint32_t budget)
{
    Z3_params params = z3.mk_params(c);
    z3.params_inc_ref(c, params);
    z3.params_set_uint(c, params, z3.mk_string_symbol(c, "rlimit"), budget);
    /* Else each check takes over SIGINT, which is not safe on several threads. */
    z3.params_set_bool(c, params, z3.mk_string_symbol(c, "ctrl_c"), false);
    z3.solver_set_params(c, solver, params);
    z3.params_dec_ref(c, params);
}

Solver *solver_new(const Terms *terms, Floats floats, uint32_t budget)
{
    Solver *solver = g_new0(Solver, 1);
    if (!libz3_load(NULL))
        return solver;
    Z3_config config = z3.mk_config();
    Z3_context c = z3.mk_context(config);
    z3.del_config(config);
    z3.set_error_handler(c, NULL);
    solver->encoding = (Encoding){c, terms, floats, g_array_new(FALSE, TRUE, sizeof(Encoded)),
                                  g_array_new(FALSE, FALSE, sizeof(TermId))};
    solver->z3 = z3.mk_simple_solver(c);
    z3.solver_inc_ref(c, solver->z3);
    set_budget(c, solver->z3, budget);
    return solver;
}

void solver_free(Solver *solver)
{
    if (solver && solver->z3) {
        z3.solver_dec_ref(solver->encoding.context, solver->z3);
        z3.del_context(solver->encoding.context);
        g_array_unref(solver->encoding.encoded);
        g_array_unref(solver->encoding.reads);
    }
    g_free(solver);
}

static bool is_usable(const Solver *solver)
{
    return solver->z3 && !solver->has_failed;
}

static void note_failure(Solver *solver)
{
    solver->has_failed = z3.get_error_code(solver->encoding.context) != Z3_OK;
}

void solver_assert(Solver *solver, TermId truth, Reading reading)
{
    if (!is_usable(solver))
        return;
    z3.solver_assert(solver->encoding.context, solver->z3,
                     encoding_holds(&solver->encoding, truth, reading));
    note_failure(solver);
}

void solver_push(Solver *solver)
{
    if (!is_usable(solver))
        return;
    z3.solver_push(solver->encoding.context, solver->z3);
    note_failure(solver);
}

void solver_pop(Solver *solver)
{
    if (!is_usable(solver))
        return;
    z3.solver_pop(solver->encoding.context, solver->z3, 1);
    note_failure(solver);
}

static uint64_t bits_of(const Encoding *encoding, Sort sort, Z3_ast value)
{
    enum { DIGITS = 20 };
    Z3_context c = encoding->context;
    uint64_t bits = 0;
    if (sort.kind == SORT_BOOL)
        return z3.get_bool_value(c, value) == Z3_L_TRUE;
    if (sort.kind != SORT_FLOAT || encoding->floats == FLOATS_IEEE)
        return z3.get_numeral_uint64(c, value, &bits) ? bits : 0;
    const char *decimal = z3.get_numeral_decimal_string(c, value, DIGITS);
    return sort_float_bits(sort, decimal ? g_ascii_strtod(decimal, NULL) : 0);
}

static bool read_model(Solver *solver, uint64_t *inputs)
{
    const Encoding *encoding = &solver->encoding;
    Z3_context c = encoding->context;
    Z3_model model = z3.solver_get_model(c, solver->z3);
    if (!model)
        return false;
    z3.model_inc_ref(c, model);
    for (TermId id = 1; id < encoding->encoded->len; id++) {
        Z3_ast unknown = g_array_index(encoding->encoded, Encoded, id).unknown;
        Z3_ast value = NULL;
        if (unknown && z3.model_eval(c, model, unknown, true, &value))
            inputs[id] = bits_of(encoding, terms_get(encoding->terms, id)->sort, value);
    }
    z3.model_dec_ref(c, model);
    return true;
}

Answer solver_check(Solver *solver, uint64_t *inputs)
{
    if (!is_usable(solver))
        return ANSWER_UNKNOWN;
    Z3_lbool answer = z3.solver_check(solver->encoding.context, solver->z3);
    if (answer == Z3_L_TRUE && (!inputs || read_model(solver, inputs)))
        return ANSWER_POSSIBLE;
    return answer == Z3_L_FALSE ? ANSWER_IMPOSSIBLE : ANSWER_UNKNOWN;
}
