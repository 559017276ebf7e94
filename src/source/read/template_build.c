/* Building a template whose selections may be meant for different builds.
 *
 * With no -D, both sides of `ORIG_DTYPE_X == DT_FLOAT16` are 0, so the branch for every dtype is taken at
 * once. Selections from two such branches may well share a key. That is no fault of the header's, so each
 * branch is then judged with only the selections that all builds have. */
#include "source/read/reader.h"

/* `options` say where findings go. */
static tk_verdict build(tk_unit *unit, const tk_template_desc *desc, tk_options options, tk_template **out) {
    enum { COST_OF_CHOICE = 64 };
    tk_error error;
    tk_unit_step(unit, COST_OF_CHOICE * desc->selection_count * TK_MAX(desc->param_count, 1));
    tk_status status = tk_template_new(desc, &options, out, &error);
    if (status == TK_OK || !tk_workspace_got(unit->workspace, status != TK_NO_MEMORY))
        return (tk_verdict){0};
    return (tk_verdict){status == TK_NOT_FOUND ? TK_INVALID : status,
                        tk_unit_format(unit, "%s", error.message)};
}

/* What is left when no chip is defined is the host's list, of which only the values matter. */
static void report_for_host(void *context, const tk_diagnostic *diagnostic) {
    if (!tk_diagnostic_is(diagnostic, TK_FINDING(SELECTION_OVERLAP)) &&
        !tk_diagnostic_is(diagnostic, TK_FINDING(MIXED_KERNEL_TYPES)))
        tk_unit_pass_on(context, diagnostic);
}

static bool is_first_in_branch(const tk_branch *const *branches, size_t index) {
    for (size_t i = 0; i < index; i++)
        if (branches[i] == branches[index])
            return false;
    return branches[index] != NULL;
}

static void judge_branch(tk_unit *unit, const tk_template_desc *whole, const tk_branch *const *branches,
                         const tk_branch *branch, tk_selection *room) {
    tk_template_desc desc = *whole;
    desc.selections = room;
    desc.selection_count = 0;
    for (size_t i = 0; i < whole->selection_count; i++)
        if (!branches[i] || branches[i] == branch)
            room[desc.selection_count++] = whole->selections[i];
    tk_template *tpl = NULL;
    tk_options options = tk_unit_options(unit);
    if (tk_branch_tests_chip(branch))
        options.on_diagnostic = report_for_host;
    build(unit, &desc, options, &tpl);
    tk_template_free(tpl);
}

/* A branch that shows the selections not to be those of one device build, or NULL. */
static const tk_branch *doubtful_branch(const tk_template_desc *desc, const tk_branch *const *branches) {
    const tk_branch *first = NULL;
    for (size_t i = 0; i < desc->selection_count; i++) {
        if ((first && branches[i] && branches[i] != first) || tk_branch_tests_chip(branches[i]))
            return branches[i];
        first = first ? first : branches[i];
    }
    return NULL;
}

void tk_build_template(tk_reader *reader, const tk_template_desc *desc, const tk_branch *const *branches,
                       tk_location location) {
    tk_unit *unit = reader->unit;
    tk_verdict *verdict = &reader->source->template_verdict;
    const tk_branch *doubt =
        desc->selection_count <= TK_TEMPLATE_MAX_SELECTIONS ? doubtful_branch(desc, branches) : NULL;
    tk_options silent = {.allocator = unit->options->allocator};
    tk_verdict whole = build(unit, desc, doubt ? silent : tk_unit_options(unit), &reader->source->tpl);
    if (!doubt || whole.status == TK_OK) {
        *verdict = whole;
        return;
    }
    tk_selection *room = tk_unit_alloc(unit, desc->selection_count, sizeof *room);
    for (size_t i = 0; i < desc->selection_count && tk_unit_ok(unit); i++)
        if (is_first_in_branch(branches, i))
            judge_branch(unit, desc, branches, branches[i], room);
    const char *note = tk_unit_format(unit, "see %s", tk_unit_explain_branch(unit, doubt));
    tk_unit_report(unit, (tk_finding){TK_FINDING(UNRESOLVED), location, note, .verdict = verdict},
                   "the selections of %s depend on the build, and with no -D they do not fit together",
                   desc->name);
}
