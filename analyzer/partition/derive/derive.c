#include "partition/derive/derive.h"

#include "base/error.h"
#include "generate/contract/contract.h"
#include "generate/source/spelling.h"
#include "partition/derive/phrase.h"

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    Derivation *derivation;
    Phrasing phrasing;
    /* The local Variables that are written to anywhere. */
    GHashTable *written;
    bool reads_contract;
} Walk;

static char *condition_of(const GPtrArray *reads, const char *formula)
{
    g_autoptr(GString) when = g_string_new(NULL);
    for (guint i = 0; i < reads->len; i++) {
        const Operand *read = reads->pdata[i];
        g_autofree char *length = g_strdup_printf("len(%s)", read->name);
        g_autofree char *part = read->parent ? g_strdup_printf("%s != NULL", read->parent->name)
                                             : g_strdup_printf("!absent(%s)", read->name);
        if ((read->parent || strstr(formula, length)) && !strstr(when->str, part))
            g_string_append_printf(when, "%s%s", when->len ? " && " : "", part);
    }
    return when->len ? g_strdup(when->str) : NULL;
}

static void add_question(Walk *walk, const Construct *expression, const char *source, uint32_t line)
{
    GPtrArray *operands = walk->derivation->operands.all;
    guint known = operands->len;
    g_ptr_array_set_size(walk->phrasing.reads, 0);
    Question question = {.formula = expression ? phrase_truth(&walk->phrasing, expression) : NULL,
                         .is_requirement = walk->reads_contract,
                         .line = line};
    if (question.formula)
        question.when = condition_of(walk->phrasing.reads, question.formula);
    else
        g_ptr_array_set_size(operands, (gint)known);
    if (!question.formula && !line && !walk->reads_contract)
        return;
    question.source = g_strdup(source);
    g_array_append_val(walk->derivation->questions, question);
}

static const Construct *written_object(const Construct *construct)
{
    bool writes = construct->kind == CONSTRUCT_ASSIGN || construct->kind == CONSTRUCT_UPDATE ||
                  construct->kind == CONSTRUCT_ADDRESS;
    return writes ? construct->child : NULL;
}

static void note_written_local(const Construct *construct, void *data)
{
    const Construct *object = written_object(construct);
    if (object && object->kind == CONSTRUCT_VARIABLE)
        g_hash_table_add(((Walk *)data)->written, (void *)object->variable);
}

static void note_change(const Construct *construct, void *data)
{
    Phrasing *phrasing = &((Walk *)data)->phrasing;
    const Construct *object = written_object(construct);
    char *name = object ? operands_name(phrasing->operands, object) : NULL;
    if (name)
        g_ptr_array_add(phrasing->changed, name);
}

static void add_clause(Walk *walk, const Construct *clause)
{
    const Predicate *predicate = &g_array_index(walk->derivation->specimen->unit->predicates,
                                                Predicate, clause->clause_of - 1);
    const Leaf *leaf = &predicate->clauses[clause->clause];
    add_question(walk, clause, leaf->text, leaf->span.start.line);
}

/* A label of a switch on an input is a clause in all but name. */
static void add_case(Walk *walk, const Construct *value, const Construct *label)
{
    Construct left = *value;
    Construct right = *label;
    left.next = &right;
    Construct test = {CONSTRUCT_BINARY, value->type, &left, .op = TERM_EQUAL};
    add_question(walk, &test, "a case of a switch", 0);
}

static void visit(Walk *walk, const Construct *construct, const Construct *switched)
{
    if (construct->kind == CONSTRUCT_LOOP || construct->kind == CONSTRUCT_DO)
        construct_walk(construct, note_change, walk);
    if (construct->clause_of)
        add_clause(walk, construct);
    else if (construct->kind == CONSTRUCT_BINARY && construct->op >= TERM_EQUAL &&
             !construct->predicate)
        add_question(walk, construct, "a comparison", 0);
    if (construct->kind == CONSTRUCT_CASE && switched &&
        construct->child->kind != CONSTRUCT_NOTHING)
        add_case(walk, switched, construct->child);
    if (construct->kind == CONSTRUCT_DECLARE && construct->variable->is_automatic &&
        construct->child->kind != CONSTRUCT_NOTHING &&
        !g_hash_table_contains(walk->written, construct->variable))
        g_hash_table_insert(walk->phrasing.definitions, (void *)construct->variable,
                            construct->child);
    for (const Construct *child = construct->child; child; child = child->next)
        visit(walk, child, construct->kind == CONSTRUCT_SWITCH ? construct->child : switched);
    note_change(construct, walk);
}

static const char PROBE[] = "logicov_requirements";

/* The compiler reads the contract too, so that its macros and types mean what they do in C. */
static Specimen *read_probe(const Derivation *derivation, const Contract *contract,
                            const char *const *flags)
{
    const Symbol *function = derivation->function;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "#include \"%s\"\n#include <stddef.h>\nvoid %s(",
                    derivation->specimen->path, PROBE);
    for (guint i = 0; i < function->parameters->len; i++) {
        const Variable *parameter = symbol_parameter(function, i);
        g_string_append(text, i ? ", " : "");
        spelling_declare(text, parameter->spelling ? parameter->spelling : "int", parameter->name);
    }
    g_string_append(text, ")\n{\n");
    for (guint i = 0; i < contract->requirements->len; i++) {
        const Condition *condition = condition_at(contract->requirements, i);
        g_string_append_printf(text, "if (%s) {}\n",
                               condition->is_quantified ? "1" : condition->code);
    }
    g_string_append(text, "}\n");
    g_autofree char *path = NULL;
    int descriptor = g_file_open_tmp("logicov-XXXXXX.c", &path, NULL);
    if (descriptor < 0)
        return NULL;
    bool is_written = write(descriptor, text->str, text->len) == (ssize_t)text->len;
    close(descriptor);
    Specimen *probe =
        is_written ? specimen_read(derivation->specimen->project, path, flags, NULL) : NULL;
    g_unlink(path);
    return probe;
}

static void add_requirements(Walk *walk, const char *const *flags)
{
    Derivation *derivation = walk->derivation;
    g_autoptr(Contract) contract = contract_parse(derivation->function->annotation, "result");
    g_autoptr(Specimen) probe =
        contract->requirements->len ? read_probe(derivation, contract, flags) : NULL;
    const Symbol *asker = probe ? program_find(probe->program, PROBE) : NULL;
    const Construct *test = asker && asker->body ? asker->body->child : NULL;
    Operands *operands = &derivation->operands;
    *operands = (Operands){operands->all, asker, probe ? probe->program : NULL};
    for (guint i = 0; i < contract->requirements->len; i++, test = test ? test->next : NULL) {
        const Condition *condition = condition_at(contract->requirements, i);
        add_question(walk, test && !condition->is_quantified ? test->child : NULL, condition->text,
                     0);
    }
    for (guint i = 0; contract->skips_requirement && i < contract->skipped->len; i++)
        add_question(walk, NULL, contract->skipped->pdata[i], 0);
    *operands = (Operands){operands->all, derivation->function, derivation->specimen->program};
    derivation->probe = g_steal_pointer(&probe);
}

static void question_clear(Question *question)
{
    g_free(question->source);
    g_free(question->formula);
    g_free(question->when);
}

static void find_all(Derivation *derivation, const char *const *flags)
{
    g_autoptr(GPtrArray) changed = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) reads = g_ptr_array_new();
    g_autoptr(GHashTable) definitions = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    Walk walk = {derivation, {&derivation->operands, changed, definitions, reads}, written, true};
    add_requirements(&walk, flags);
    walk.reads_contract = false;
    construct_walk(derivation->function->body, note_written_local, &walk);
    visit(&walk, derivation->function->body, NULL);
}

Derivation *derivation_new(const Specimen *specimen, const char *name, const char *const *flags,
                           GError **error)
{
    const Symbol *function = specimen_function(specimen, name, error);
    if (!function || (!function->body && !error_set(error,
                                                    "%s: the body of %s could not be read; "
                                                    "write a model by hand",
                                                    specimen->name, name)))
        return NULL;
    g_autoptr(Derivation) derivation = g_new(Derivation, 1);
    *derivation = (Derivation){specimen, function, operands_new(specimen->program, function),
                               .questions = g_array_new(FALSE, FALSE, sizeof(Question))};
    g_array_set_clear_func(derivation->questions, (GDestroyNotify)question_clear);
    find_all(derivation, flags);
    if (derivation->operands.all->len > 0)
        return g_steal_pointer(&derivation);
    error_set(error,
              "%s: %s has no scalar or pointer parameter and tests no global, so there is "
              "nothing to partition",
              specimen->name, name);
    return NULL;
}

void derivation_free(Derivation *derivation)
{
    if (!derivation)
        return;
    operands_clear(&derivation->operands);
    g_array_unref(derivation->questions);
    specimen_free(derivation->probe);
    g_free(derivation);
}
