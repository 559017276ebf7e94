/* ASCENDC_TPL_SEL: checks each selection against the declarations and the others, and makes it a box. */
#include <inttypes.h>
#include <stdio.h>

#include "base/error.h"
#include "template/builder.h"

/* One selection while it is checked. */
typedef struct selection_draft {
    tk_selection *selection;
    tk_choice *choices; /* by parameter; a NULL name marks one that is not yet given */
    tk_spans *fields;
    char owner[160]; /* "selection 2 of Add" */
} selection_draft;

static bool check_declared(tk_template_builder *builder, size_t param, tk_spans values, const char *owner,
                           tk_position position) {
    const tk_domain *domain = &builder->tpl->domains[param];
    for (size_t i = 0; i < values.count; i++) {
        uint64_t lacking;
        if (!tk_domain_lacks(domain, values.items[i], &lacking))
            continue;
        char declared[1024];
        tk_text text = tk_text_in(declared, sizeof declared);
        tk_domain_add_declared(&text, domain, &builder->tpl->params[param]);
        tk_template_fault(builder, TK_INVALID, TK_FINDING(UNDECLARED_VALUE), position,
                          "%s has the value %" PRIu64 ", which was not declared; it takes %s", owner, lacking,
                          declared);
        return false;
    }
    return true;
}

/* A range over values that were declared out of order falls into many codes, which count toward the limit. */
static tk_status find_codes(tk_template_builder *builder, size_t param, const tk_choice *choice,
                            tk_spans *codes) {
    tk_template *tpl = builder->tpl;
    size_t length = tk_list_length(&choice->list);
    builder->pile.count = 0;
    for (size_t i = 0; i < length; i++)
        if (!tk_domain_add_codes(&tpl->domains[param], tk_list_range(&choice->list, i), &builder->pile,
                                 &tpl->arena.allocator))
            return TK_NO_MEMORY;
    TK_TRY(tk_template_spend_values(builder, builder->pile.count - length, choice->position));
    return tk_spans_keep(&tpl->arena, &builder->pile, codes) ? TK_OK : TK_NO_MEMORY;
}

static void report_unknown(tk_template_builder *builder, const selection_draft *draft,
                           const tk_choice *choice) {
    const char *like = tk_template_param_like(builder->tpl, choice->param);
    tk_template_fault(builder, TK_NOT_FOUND, TK_FINDING(UNKNOWN_PARAM), choice->position,
                      "%s names %.100s, which was not declared%s%s%s", draft->owner, choice->param,
                      like ? "; did you mean " : "", like ? like : "", like ? "?" : "");
}

static tk_status add_choice(tk_template_builder *builder, selection_draft *draft, tk_choice choice) {
    tk_template *tpl = builder->tpl;
    choice.param = choice.param ? choice.param : "(null)";
    choice.position = choice.position.file ? choice.position : draft->selection->position;
    size_t param = tk_template_param_named(tpl, choice.param);
    if (param == tpl->grid.count) {
        report_unknown(builder, draft, &choice);
        return TK_OK;
    }
    if (draft->choices[param].param) {
        tk_template_fault(builder, TK_INVALID, TK_FINDING(DUPLICATE_PARAM), choice.position,
                          "%s names %s twice; list all its values in one place", draft->owner, choice.param);
        return TK_OK;
    }
    tk_choice *kept = &draft->choices[param];
    *kept = choice;
    kept->param = tpl->params[param].name;

    char owner[288];
    snprintf(owner, sizeof owner, "%.100s in %s", choice.param, draft->owner);
    tk_spans values;
    TK_TRY(tk_template_check_list(builder, &choice.list, owner, choice.position, &values));
    if (values.count == 0 || !check_declared(builder, param, values, owner, choice.position))
        return TK_OK;
    if (!tk_template_own_list(builder, &kept->list) || !tk_template_own_position(builder, &kept->position))
        return TK_NO_MEMORY;
    return find_codes(builder, param, &choice, &draft->fields[param]);
}

static void check_complete(tk_template_builder *builder, const selection_draft *draft) {
    char missing[1024];
    tk_text text = tk_text_in(missing, sizeof missing);
    for (size_t i = 0; i < builder->tpl->grid.count; i++)
        if (!draft->choices[i].param)
            tk_text_add(&text, "%s%s", text.length ? ", " : "", builder->tpl->params[i].name);
    if (text.length)
        tk_template_fault(builder, TK_INVALID, TK_FINDING(MISSING_PARAM), draft->selection->position,
                          "%s leaves out %s; a selection names every parameter", draft->owner, missing);
}

static void check_kernel_type(tk_template_builder *builder, const selection_draft *draft) {
    const tk_template *tpl = builder->tpl;
    const tk_selection *selection = draft->selection;
    if (selection->has_kernel_type != tpl->selections[0].has_kernel_type)
        tk_template_fault(builder, TK_INVALID, TK_FINDING(MIXED_KERNEL_TYPES), selection->position,
                          "%s has %s kernel type, unlike the first; give one to all selections or to none",
                          draft->owner, selection->has_kernel_type ? "a" : "no");
    if (!selection->has_kernel_type)
        return;
    tk_template_check_kernel_type(builder, (unsigned)selection->kernel_type, draft->owner,
                                  selection->position);
    for (size_t i = 0; i < tpl->grid.count; i++)
        if (tpl->params[i].kind == TK_PARAM_KERNEL_TYPE)
            tk_template_fault(builder, TK_INVALID, TK_FINDING(MIXED_KERNEL_TYPES), selection->position,
                              "%s has a kernel type beside the shared one, %s; keep one of the two",
                              draft->owner, tpl->params[i].name);
}

static void check_keys(tk_template_builder *builder, const selection_draft *draft, size_t index) {
    const tk_template *tpl = builder->tpl;
    uint64_t key;
    if (tk_box_seek(&tpl->grid, &tpl->boxes[index], UINT64_MAX, &key))
        tk_template_fault(builder, TK_INVALID, TK_FINDING(INVALID_KEY), draft->selection->position,
                          "%s has the key 2^64 - 1, which stands for an invalid key; leave that one out",
                          draft->owner);

    for (size_t i = 0; i < index; i++) {
        if (!tpl->boxes[i].fields || !tk_box_meet(&tpl->grid, &tpl->boxes[i], &tpl->boxes[index], &key))
            continue;
        char other[1200];
        tk_text text = tk_text_in(other, sizeof other);
        if (tpl->selections[i].position.line)
            tk_text_add(&text, " (line %" PRIu32 ")", tpl->selections[i].position.line);
        tk_text_add(&text, ": ");
        tk_template_add_values(&text, tpl, key, UINT64_MAX);
        tk_template_fault(builder, TK_CONFLICT, TK_FINDING(SELECTION_OVERLAP), draft->selection->position,
                          "%s shares key %" PRIu64 " with selection %zu%s", draft->owner, key, i + 1, other);
        return;
    }
}

/* A selection whose choices have a fault is left with no box. */
static tk_status add_selection(tk_template_builder *builder, size_t index) {
    tk_template *tpl = builder->tpl;
    tk_selection *selection = &tpl->selections[index];
    selection_draft draft = {.selection = selection,
                             .choices = tk_arena_alloc(&tpl->arena, tpl->grid.count, sizeof *draft.choices),
                             .fields = tk_arena_alloc(&tpl->arena, tpl->grid.count, sizeof *draft.fields)};
    if (!draft.choices || !draft.fields || !tk_template_own_string(builder, &selection->struct_name) ||
        !tk_template_own_position(builder, &selection->position))
        return TK_NO_MEMORY;
    snprintf(draft.owner, sizeof draft.owner, "selection %zu of %.100s", index + 1, tpl->name);
    check_kernel_type(builder, &draft);
    if (selection->struct_name && !selection->struct_name[0])
        tk_template_fault(builder, TK_INVALID, TK_FINDING(BAD_NAME), selection->position,
                          "%s has an empty struct name; leave it out to mean the default", draft.owner);

    size_t faults_before = builder->fault_count;
    for (size_t i = 0; selection->choices && i < selection->choice_count; i++)
        TK_TRY(add_choice(builder, &draft, selection->choices[i]));
    check_complete(builder, &draft);
    selection->choices = draft.choices;
    selection->choice_count = tpl->grid.count;
    if (builder->fault_count > faults_before)
        return TK_OK;

    tpl->boxes[index] = tk_box_of(&tpl->grid, draft.fields);
    tpl->key_count += tk_box_size(&tpl->grid, &tpl->boxes[index]);
    check_keys(builder, &draft, index);
    return TK_OK;
}

tk_status tk_template_select(tk_template_builder *builder) {
    const tk_template_desc *desc = builder->desc;
    tk_template *tpl = builder->tpl;
    if (desc->selection_count == 0 || !desc->selections)
        return tk_template_fault(builder, TK_INVALID, TK_FINDING(EMPTY_TEMPLATE), desc->position,
                                 "%s has no selections, and so no kernels; add at least one", desc->name);
    if (desc->selection_count > TK_TEMPLATE_MAX_SELECTIONS)
        return tk_template_fault(builder, TK_LIMIT, TK_FINDING(TEMPLATE_LIMIT), desc->position,
                                 "%s has %zu selections, past the limit of %d", desc->name,
                                 desc->selection_count, TK_TEMPLATE_MAX_SELECTIONS);

    tpl->selection_count = desc->selection_count;
    tpl->selections =
        tk_arena_copy(&tpl->arena, desc->selections, desc->selection_count, sizeof(tk_selection));
    tpl->boxes = tk_arena_alloc(&tpl->arena, desc->selection_count, sizeof *tpl->boxes);
    if (!tpl->selections || !tpl->boxes)
        return TK_NO_MEMORY;
    for (size_t i = 0; i < desc->selection_count; i++)
        TK_TRY(add_selection(builder, i));
    return builder->first_fault;
}
