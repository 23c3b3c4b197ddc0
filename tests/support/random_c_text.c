/* Spells random predicates in the many ways that C allows. In a pattern, @ is an operand. */
#include "support/random_c.h"

typedef struct {
    const char *pattern;
    /* Whether the operands must be Boolean for the pattern to mean what is meant. */
    bool needs_boolean;
    bool is_boolean;
} Spelling;

/* Each list starts with a Boolean spelling, and ends with a NULL pattern. */
static const Spelling inputs[] = {
    {"flag(@)", .is_boolean = true},
    {"(number(@) > 0)", .is_boolean = true},
    {"(pointer(@) != NULL)", .is_boolean = true},
    {"IS_SET(@)", .is_boolean = true},
    {.pattern = "number(@)"},
    {.pattern = "pointer(@)"},
    {.pattern = "fraction(@)"},
    {.pattern = "high_bit(@)"},
    {.pattern = "(sink[__COUNTER__ % 64] = number(@))"},
    {.pattern = "(number(@) & 256)"},
    {.pattern = "*pass_pointer(&(int){number(@)})"},
    {.pattern = "isalpha(flag(@) * 'x')"},
    {0},
};
static const Spelling nested[] = {
    {"(pass(@) > 0)", .is_boolean = true},
    {.pattern = "pass(@)"},
    {.pattern = "identity[@]"},
    {.pattern = "(@ ? 2 : 0)"},
    {0},
};
static const Spelling constants[2][5] = {
    {{"0", false, true},
     {"NEVER", false, true},
     {"OFF", false, true},
     {"(sizeof(int) < 1)", false, true}},
    {{"1", false, true},
     {"ALWAYS", false, true},
     {"ON", false, true},
     {"(sizeof(int) > 1)", false, true}},
};
static const Spelling operators[][5] = {
    [TERM_NOT] = {{"(!@)", false, true},
                  {"NOT(@)", false, true},
                  {"(@ == 0)", true, true},
                  {"(1 != @)", true, true}},
    [TERM_AND] = {{"(@ && @)", false, true},
                  {"(@\n        && @)", false, true},
                  {"(@/**/&&@)", false, true},
                  {"BOTH(@, @)", false, true}},
    [TERM_OR] = {{"(@ || @)", false, true},
                 {"(@ || // or\n        @)", false, true},
                 {"(@||@)", false, true},
                 {"EITHER(@, @)", false, true}},
    [TERM_BIT_AND] = {{"(@ & @)", true, true}},
    [TERM_BIT_OR] = {{"(@ | @)", true, true}},
    [TERM_XOR] = {{"(@ ^ @)", true, true}},
    [TERM_NOT_EQUAL] = {{"(@ != @)", true, true}},
    [TERM_EQUAL] = {{"(@ == @)", true, true}},
};
/* These leave the predicate as it is. */
static const Spelling wrappers[] = {
    {"(@)", true, true},
    {"((_Bool)@)", false, true},
    {"(!!@)", false, true},
    {"(@ != 0)", true, true},
    {"(@ == 1)", true, true},
    {"__builtin_expect(@, 1)", true, false},
    {"UNLIKELY(@)", false, false},
    {"(touch(), @)", false, false},
    {0},
};
/* Each returns the predicate's result, and evaluates it once. */
static const char *const statements[] = {
    "if (@)\n        return 1;\n    return 0;",
    "if (@) return 1; else return 0;",
    "while (@)\n        return 1;\n    return 0;",
    "for (int i = 0; @; i++)\n        return 1;\n    return 0;",
    "goto test;\n    do {\n        return 1;\n    test:;\n    } while (@);\n    return 0;",
    "return @ ? 1 : 0;",
    "RETURN_IF(@);\n    return 0;",
    /* From here on, it is a predicate only if it holds && or ||. */
    "return (int)@;",
    "long result = @;\n    return (int)result;",
    "return pass(@);",
    "return identity[@];",
};
enum { TEST_STATEMENTS = 7 };

static const char declarations[] = "#include <ctype.h>\n"
                                   "#include <stddef.h>\n"
                                   "#define IS_SET(i) (number(i) != 0)\n"
                                   "#define NOT(x) (!(x))\n"
                                   "#define BOTH(x, y) ((x) && (y))\n"
                                   "#define EITHER(x, y) (x || y)\n"
                                   "#define UNLIKELY(x) __builtin_expect(!!(x), 0)\n"
                                   "#define RETURN_IF(x) do { if (x) return 1; } while (0)\n"
                                   "#define NEVER 0\n"
                                   "#define ALWAYS 7\n"
                                   "enum { OFF, ON };\n"
                                   "extern int sink[64], identity[2];\n"
                                   "_Bool flag(int);\n"
                                   "int number(int), pass(long), *pass_pointer(int *);\n"
                                   "void *pointer(int), touch(void);\n"
                                   "double fraction(int);\n"
                                   "long long high_bit(int);\n"
                                   "_Noreturn int die(void);\n";

const char random_program_driver[] =
    "#include <setjmp.h>\n"
    "#include <stdio.h>\n"
    "extern int (*const functions[])(void);\n"
    "int sink[64], identity[2] = {0, 1};\n"
    "static char inputs[256];\n"
    "static jmp_buf death;\n"
    "_Bool flag(int i) { printf(\"%d \", i); return inputs[i] == 'T'; }\n"
    "int number(int i) { return flag(i) * 256; }\n"
    "void *pointer(int i) { return flag(i) ? inputs : NULL; }\n"
    "double fraction(int i) { return flag(i) * 0.25; }\n"
    "long long high_bit(int i) { return flag(i) * (1LL << 40); }\n"
    "int pass(long value) { return (int)value; }\n"
    "int *pass_pointer(int *value) { return value; }\n"
    "void touch(void) {}\n"
    "_Noreturn int die(void) { longjmp(death, 1); }\n"
    "int main(void)\n"
    "{\n"
    "    for (int number; scanf(\"%d %255s\", &number, inputs) == 2;)\n"
    "        if (setjmp(death))\n"
    "            puts(\"D\");\n"
    "        else\n"
    "            printf(\"%c\\n\", \"FT?\"[functions[number]()]);\n"
    "    return 0;\n"
    "}\n";

typedef struct {
    GRand *random;
    GString *text;
} Writer;

static const Spelling *choose(Writer *writer, const Spelling *list, bool boolean)
{
    int count = 0;
    while (list[count].pattern)
        count++;
    const Spelling *chosen = &list[g_rand_int_range(writer->random, 0, count)];
    return boolean && !chosen->is_boolean ? list : chosen;
}

/* Writes the pattern up to its next operand. Returns the rest, or NULL at the end. */
static const char *write_until_operand(Writer *writer, const char *pattern)
{
    size_t length = strcspn(pattern, "@");
    g_string_append_len(writer->text, pattern, (gssize)length);
    return pattern[length] ? pattern + length + 1 : NULL;
}

static void write_term(Writer *writer, const Term *term, bool boolean);

static void write_unwrapped(Writer *writer, const Term *term, bool boolean)
{
    const Spelling *list = term->kind == TERM_INPUT      ? inputs
                           : term->kind == TERM_NESTED   ? nested
                           : term->kind == TERM_CONSTANT ? constants[term->value]
                                                         : operators[term->kind];
    const Spelling *spelling = choose(writer, list, boolean);
    const Term *operand = term->inner ? term->inner->root : term->left;
    for (const char *rest = spelling->pattern; (rest = write_until_operand(writer, rest));) {
        if (term->kind == TERM_INPUT)
            g_string_append_printf(writer->text, "%u", term->value);
        else
            write_term(writer, operand, spelling->needs_boolean);
        operand = term->right;
    }
}

static void write_term(Writer *writer, const Term *term, bool boolean)
{
    if (term->kind == TERM_CONSTANT || g_rand_int_range(writer->random, 0, 6)) {
        write_unwrapped(writer, term, boolean);
        return;
    }
    const Spelling *wrapper = choose(writer, wrappers, boolean);
    const char *rest = write_until_operand(writer, wrapper->pattern);
    write_term(writer, term, wrapper->needs_boolean);
    write_until_operand(writer, rest);
}

static bool short_circuits(const Term *term)
{
    return term && (term->kind == TERM_AND || term->kind == TERM_OR || short_circuits(term->left) ||
                    short_circuits(term->right));
}

static void write_function(Writer *writer, const RandomFunction *function, unsigned number)
{
    const Term *root = ((const RandomPredicate *)function->predicates->pdata[0])->root;
    bool dying = function->shape == SHAPE_DYING;
    int choices = dying || short_circuits(root) ? G_N_ELEMENTS(statements) : TEST_STATEMENTS;
    g_string_append_printf(writer->text, "\nstatic int f%u(void)\n{\n    ", number);
    const char *rest =
        write_until_operand(writer, statements[g_rand_int_range(writer->random, 0, choices)]);
    g_string_append(writer->text, dying ? "(" : "");
    write_term(writer, root, false);
    g_string_append(writer->text, !dying ? "" : function->dies_on ? " && die())" : " || die())");
    g_string_append_printf(writer->text, "%s\n}\n", rest);
}

char *random_program_text(GRand *random, const GPtrArray *functions)
{
    Writer writer = {random, g_string_new(declarations)};
    for (unsigned i = 0; i < functions->len; i++)
        write_function(&writer, functions->pdata[i], i);
    g_string_append(writer.text, "\nint (*const functions[])(void) = {");
    for (unsigned i = 0; i < functions->len; i++)
        g_string_append_printf(writer.text, "f%u, ", i);
    g_string_append(writer.text, "};\n");
    return g_string_free(writer.text, false);
}
