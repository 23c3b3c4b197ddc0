/* Z3, loaded on demand, so that commands which solve nothing pay nothing. Private to the solver. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <z3.h>

#define LIBZ3_FUNCTIONS(F)                                                                         \
    F(del_config)                                                                                  \
    F(del_context)                                                                                 \
    F(get_bool_value)                                                                              \
    F(get_error_code)                                                                              \
    F(get_numeral_decimal_string)                                                                  \
    F(get_numeral_uint64)                                                                          \
    F(mk_add)                                                                                      \
    F(mk_and)                                                                                      \
    F(mk_bool_sort)                                                                                \
    F(mk_bv2int)                                                                                   \
    F(mk_bv_sort)                                                                                  \
    F(mk_bvadd)                                                                                    \
    F(mk_bvand)                                                                                    \
    F(mk_bvashr)                                                                                   \
    F(mk_bvlshr)                                                                                   \
    F(mk_bvmul)                                                                                    \
    F(mk_bvnot)                                                                                    \
    F(mk_bvor)                                                                                     \
    F(mk_bvsdiv)                                                                                   \
    F(mk_bvshl)                                                                                    \
    F(mk_bvsle)                                                                                    \
    F(mk_bvslt)                                                                                    \
    F(mk_bvsrem)                                                                                   \
    F(mk_bvsub)                                                                                    \
    F(mk_bvudiv)                                                                                   \
    F(mk_bvule)                                                                                    \
    F(mk_bvult)                                                                                    \
    F(mk_bvurem)                                                                                   \
    F(mk_bvxor)                                                                                    \
    F(mk_config)                                                                                   \
    F(mk_const)                                                                                    \
    F(mk_context)                                                                                  \
    F(mk_div)                                                                                      \
    F(mk_eq)                                                                                       \
    F(mk_extract)                                                                                  \
    F(mk_false)                                                                                    \
    F(mk_fpa_add)                                                                                  \
    F(mk_fpa_div)                                                                                  \
    F(mk_fpa_eq)                                                                                   \
    F(mk_fpa_is_zero)                                                                              \
    F(mk_fpa_leq)                                                                                  \
    F(mk_fpa_lt)                                                                                   \
    F(mk_fpa_mul)                                                                                  \
    F(mk_fpa_neg)                                                                                  \
    F(mk_fpa_rne)                                                                                  \
    F(mk_fpa_round_to_integral)                                                                    \
    F(mk_fpa_rtz)                                                                                  \
    F(mk_fpa_sort_32)                                                                              \
    F(mk_fpa_sort_64)                                                                              \
    F(mk_fpa_sub)                                                                                  \
    F(mk_fpa_to_fp_bv)                                                                             \
    F(mk_fpa_to_fp_float)                                                                          \
    F(mk_fpa_to_fp_signed)                                                                         \
    F(mk_fpa_to_fp_unsigned)                                                                       \
    F(mk_fpa_to_sbv)                                                                               \
    F(mk_fpa_to_ubv)                                                                               \
    F(mk_implies)                                                                                  \
    F(mk_int2real)                                                                                 \
    F(mk_int_symbol)                                                                               \
    F(mk_ite)                                                                                      \
    F(mk_le)                                                                                       \
    F(mk_lt)                                                                                       \
    F(mk_mul)                                                                                      \
    F(mk_not)                                                                                      \
    F(mk_numeral)                                                                                  \
    F(mk_params)                                                                                   \
    F(mk_real_sort)                                                                                \
    F(mk_sign_ext)                                                                                 \
    F(mk_simple_solver)                                                                            \
    F(mk_string_symbol)                                                                            \
    F(mk_sub)                                                                                      \
    F(mk_true)                                                                                     \
    F(mk_unary_minus)                                                                              \
    F(mk_unsigned_int64)                                                                           \
    F(mk_zero_ext)                                                                                 \
    F(model_dec_ref)                                                                               \
    F(model_eval)                                                                                  \
    F(model_inc_ref)                                                                               \
    F(params_dec_ref)                                                                              \
    F(params_inc_ref)                                                                              \
    F(params_set_bool)                                                                             \
    F(params_set_uint)                                                                             \
    F(set_error_handler)                                                                           \
    F(solver_assert)                                                                               \
    F(solver_check)                                                                                \
    F(solver_dec_ref)                                                                              \
    F(solver_get_model)                                                                            \
    F(solver_inc_ref)                                                                              \
    F(solver_pop)                                                                                  \
    F(solver_push)                                                                                 \
    F(solver_set_params)

typedef struct {
#define DECLARE(name) __typeof__(Z3_##name) *(name);
    LIBZ3_FUNCTIONS(DECLARE)
#undef DECLARE
} Libz3;

extern Libz3 z3;

/* Fills `z3`, once. */
bool libz3_load(GError **error);
