/* A template's life, and what can be read from it. */
#include <string.h>

#include "base/error.h"
#include "base/options.h"
#include "template/builder.h"

static tk_status build(tk_template_builder *builder) {
    tk_template *tpl = builder->tpl;
    tpl->name = builder->desc->name;
    tpl->position = builder->desc->position;
    if (!tpl->name || !tpl->name[0])
        return tk_template_fault(builder, TK_INVALID, TK_FINDING(BAD_NAME), tpl->position,
                                 "a template needs a name: its operator's");
    if (!tk_template_own_string(builder, &tpl->name) || !tk_template_own_position(builder, &tpl->position))
        return TK_NO_MEMORY;

    TK_TRY(tk_template_declare(builder));
    TK_TRY(tk_template_select(builder));
    for (size_t i = 0; i < tpl->grid.count; i++)
        if (!tk_domain_label(&tpl->domains[i], &tpl->params[i], i, tpl->selections, tpl->selection_count,
                             &tpl->arena))
            return TK_NO_MEMORY;
    return tk_finder_build(tpl) && tk_codes_build(tpl) ? TK_OK : TK_NO_MEMORY;
}

tk_status tk_template_new(const tk_template_desc *desc, const tk_options *options, tk_template **out,
                          tk_error *error) {
    *out = NULL;
    tk_template_desc described;
    tk_options chosen;
    TK_TRY(TK_READ_OPTIONS(&described, desc, position, error));
    TK_TRY(TK_READ_OPTIONS(&chosen, options, diagnostic_context, error));

    tk_arena arena = tk_arena_new(chosen.allocator);
    tk_template *tpl = tk_arena_alloc(&arena, 1, sizeof *tpl);
    if (!tpl)
        return TK_FAIL_NO_MEMORY(error);
    tpl->arena = arena;

    tk_template_builder builder = {
        .desc = &described, .tpl = tpl, .reporter = TK_REPORTER(&chosen), .error = error};
    tk_status status = build(&builder);
    tk_free(&arena.allocator, builder.pile.items);
    if (status != TK_OK) {
        tk_arena_free(&tpl->arena);
        return status == TK_NO_MEMORY ? TK_FAIL_NO_MEMORY(error) : builder.first_fault;
    }
    *out = tpl;
    return TK_OK;
}

tk_template *tk_template_retain(const tk_template *tpl) {
    tk_refcount_retain(&tpl->references);
    return (tk_template *)tpl;
}

void tk_template_free(tk_template *tpl) {
    if (tpl && tk_refcount_release(&tpl->references))
        tk_arena_free(&tpl->arena);
}

const char *tk_template_name(const tk_template *tpl) {
    return tpl->name;
}

tk_position tk_template_position(const tk_template *tpl) {
    return tpl->position;
}

uint64_t tk_template_key_count(const tk_template *tpl) {
    return tpl->key_count;
}

size_t tk_template_param_count(const tk_template *tpl) {
    return tpl->grid.count;
}

const tk_param *tk_template_param(const tk_template *tpl, size_t param) {
    return param < tpl->grid.count ? &tpl->params[param] : NULL;
}

size_t tk_template_selection_count(const tk_template *tpl) {
    return tpl->selection_count;
}

const tk_selection *tk_template_selection(const tk_template *tpl, size_t selection) {
    return selection < tpl->selection_count ? &tpl->selections[selection] : NULL;
}

size_t tk_template_param_named(const tk_template *tpl, const char *name) {
    size_t i = 0;
    while (i < tpl->grid.count && strcmp(tpl->params[i].name, name) != 0)
        i++;
    return i;
}

const char *tk_template_param_like(const tk_template *tpl, const char *name) {
    const char *like = NULL;
    for (size_t i = 0; i < tpl->grid.count; i++)
        like = tk_nearer_name(name, like, tpl->params[i].name);
    return like;
}

tk_status tk_template_find_param(const tk_template *tpl, const char *name, size_t *param, tk_error *error) {
    size_t found = tk_template_param_named(tpl, name);
    if (found < tpl->grid.count) {
        *param = found;
        return TK_OK;
    }
    const char *like = tk_template_param_like(tpl, name);
    if (like)
        return TK_FAIL(error, TK_NOT_FOUND, "%s has no parameter '%.100s'; did you mean %s?", tpl->name, name,
                       like);
    char names[1024];
    tk_text text = tk_text_in(names, sizeof names);
    for (size_t i = 0; i < tpl->grid.count; i++)
        tk_text_add(&text, "%s%s", i > 0 ? ", " : "", tpl->params[i].name);
    return TK_FAIL(error, TK_NOT_FOUND, "%s has no parameter '%.100s'; it has %s", tpl->name, name, names);
}
