/* Random propositions over small inputs: the classes are just those that trying every input finds.
 */
#include "partition/models.h"

enum { INPUTS = 3, PROPOSITIONS = 6, LOWEST = -6, HIGHEST = 9 };

/* `first OP second  SIGN  limit`, where a space for OP leaves `second` out. */
typedef struct {
    int first;
    int second;
    char op;
    char sign;
    int limit;
} Proposition;

static bool holds(Proposition proposition, const int *inputs)
{
    int a = inputs[proposition.first];
    int b = inputs[proposition.second];
    char op = proposition.op;
    if ((op == '/' || op == '%') && b == 0)
        return false;
    int value = op == '+'   ? a + b
                : op == '-' ? a - b
                : op == '*' ? a * b
                : op == '/' ? a / b
                : op == '%' ? a % b
                            : a;
    return proposition.sign == '<'   ? value < proposition.limit
           : proposition.sign == '>' ? value > proposition.limit
                                     : value == proposition.limit;
}

static uint64_t class_of(const Proposition *propositions, const int *inputs)
{
    unsigned index = 0;
    for (int i = 0; i < PROPOSITIONS; i++)
        index = index << 1 | holds(propositions[i], inputs);
    return (uint64_t)1 << index;
}

static void write_model(Scratch *scratch, GRand *dice, Proposition *propositions)
{
    g_autoptr(GString) text = g_string_new("inputs:\n");
    for (int i = 0; i < INPUTS; i++)
        g_string_append_printf(text, "  x%d: {type: int8, valid: %d..%d}\n", i, LOWEST, HIGHEST);
    g_string_append(text, "constraints: [x0 != x1 + 1]\npropositions:\n");
    for (int i = 0; i < PROPOSITIONS; i++) {
        Proposition *next = &propositions[i];
        next->first = g_rand_int_range(dice, 0, INPUTS);
        next->second = g_rand_int_range(dice, 0, INPUTS);
        next->op = "   +-*/%"[g_rand_int_range(dice, 0, 8)];
        next->sign = "<>="[g_rand_int_range(dice, 0, 3)];
        next->limit = g_rand_int_range(dice, LOWEST, HIGHEST);
        g_string_append_printf(text, "  p%d: x%d", i, next->first);
        if (next->op != ' ')
            g_string_append_printf(text, " %c x%d", next->op, next->second);
        g_string_append_printf(text, " %c %d\n", next->sign, next->limit);
    }
    scratch_write(scratch, "model.yaml", text->str);
}

START_TEST(each_satisfiable_class_is_listed_once)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed((guint32)_i);
    Scratch *scratch = scratch_new();
    Proposition propositions[PROPOSITIONS];
    write_model(scratch, dice, propositions);
    uint64_t expected = 0;
    int x[INPUTS];
    for (x[0] = LOWEST; x[0] <= HIGHEST; x[0]++)
        for (x[1] = LOWEST; x[1] <= HIGHEST; x[1]++)
            for (x[2] = LOWEST; x[2] <= HIGHEST && x[0] != x[1] + 1; x[2]++)
                expected |= class_of(propositions, x);
    g_auto(GStrv) lines = g_strsplit(
        scratch_ok(scratch, "logicov partition model.yaml --strategy classes --format csv"), "\r\n",
        -1);
    uint64_t found = 0;
    for (char **line = lines + 1; **line; line++) {
        char *at = *line;
        for (int i = 0; i < INPUTS; i++, at++) {
            x[i] = (int)strtol(at, &at, 10);
            ck_assert(x[i] >= LOWEST && x[i] <= HIGHEST);
        }
        ck_assert(x[0] != x[1] + 1 && !(found & class_of(propositions, x)));
        found |= class_of(propositions, x);
    }
    ck_assert_uint_eq(found, expected);
    scratch_free(scratch);
}
END_TEST

START_TEST(sixty_nested_propositions_give_sixty_one_classes)
{
    Scratch *scratch = scratch_new();
    scratch_ok(scratch, "{ echo 'inputs: {x: {type: int}}'; echo propositions:; seq 60 | "
                        "sed 's/^/  - x > /'; } > model.yaml");
    assert_answer(scratch, "model.yaml --strategy classes", ".tests | length", "61");
    scratch_free(scratch);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = NULL;
    Suite *suite = test_suite_new("partition classes", &tests);
    tcase_add_loop_test(tests, each_satisfiable_class_is_listed_once, 0, 10);
    tcase_add_test(tests, sixty_nested_propositions_give_sixty_one_classes);
    return suite;
}
