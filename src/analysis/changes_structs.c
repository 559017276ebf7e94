/* A key that keeps its struct's name still changes meaning if the struct's bytes do. */
#include <stdio.h>
#include <string.h>

#include "analysis/changes.h"
#include "base/error.h"
#include "source/read/reader.h"

static bool add_layout_change(tk_text *text, const tk_struct *old, const tk_struct *new);

static const char *type_text(const tk_field *field, char out[64]) {
    const char *type = field->nested ? "struct" : tk_field_type_name(field->type);
    snprintf(out, 64, "%s[%zu]", type, field->count);
    return field->is_array ? out : type;
}

static bool add_field_change(tk_text *text, const tk_field *old, const tk_field *new) {
    char old_type[64], new_type[64];
    size_t start = text->length;
    if (old->offset != new->offset) {
        tk_text_add(text, "%s moves from offset %zu to %zu", old->name, old->offset, new->offset);
        return true;
    }
    if (old->type != new->type || old->is_array != new->is_array ||
        (old->is_array && old->count != new->count)) {
        tk_text_add(text, "%s changes from %s to %s", old->name, type_text(old, old_type),
                    type_text(new, new_type));
        return true;
    }
    if (!old->nested)
        return false;
    tk_text_add(text, "in %s, ", old->name);
    if (add_layout_change(text, old->nested, new->nested))
        return true;
    text->length = start;
    return false;
}

static const tk_field *field_named(const tk_struct *layout, const char *name) {
    const tk_field *field;
    return tk_struct_find(layout, name, &field, NULL, NULL) == TK_OK ? field : NULL;
}

/* Adds the first difference that a kernel would notice, if there is one. A field that is only renamed is
 * none. */
static bool add_layout_change(tk_text *text, const tk_struct *old, const tk_struct *new) {
    const tk_field *field;
    for (size_t i = 0; (field = tk_struct_field(old, i)); i++) {
        const tk_field *in_place = tk_struct_field(new, i),
                       *partner = in_place && strcmp(in_place->name, field->name) == 0
                                      ? in_place
                                      : field_named(new, field->name);
        if (in_place && !partner && !field_named(old, in_place->name))
            partner = in_place;
        if (!partner)
            tk_text_add(text, "%s is gone", field->name);
        if (!partner || add_field_change(text, field, partner))
            return true;
    }
    if (tk_struct_size(old) == tk_struct_size(new))
        return false;
    tk_text_add(text, "the size changes from %zu to %zu bytes", tk_struct_size(old), tk_struct_size(new));
    return true;
}

/* ---- Which structs ---- */

typedef struct struct_comparer {
    tk_comparer *work;
    tk_names done;     /* the pairs of layouts that have had their turn */
    tk_names new_uses; /* the names that the new version uses */
    tk_error *error;
} struct_comparer;

static tk_status enter(struct_comparer *in, tk_names *names, const void *name, size_t length, bool *is_new) {
    tk_name *entry = tk_names_enter(names, &in->work->arena.allocator, name, length);
    if (!entry)
        return TK_FAIL_NO_MEMORY(in->error);
    *is_new = !entry->value;
    entry->value = in;
    return TK_OK;
}

static tk_status compare_layouts(struct_comparer *in, const char *name, const tk_struct *old,
                                 const tk_struct *new) {
    const tk_struct **pair =
        tk_arena_copy(&in->work->arena, (const tk_struct *[]){old, new}, 2, sizeof *pair);
    bool is_new = false;
    TK_TRY(pair ? enter(in, &in->done, pair, 2 * sizeof *pair, &is_new) : TK_FAIL_NO_MEMORY(in->error));
    char detail[TK_DETAIL_SIZE];
    tk_text text = tk_text_in(detail, sizeof detail);
    if (!is_new || !add_layout_change(&text, old, new))
        return TK_OK;
    in->work->changes.structs.count++;
    return tk_list_change(in->work, &in->work->changes.structs,
                          (tk_change){.struct_name = name, .detail = detail}, in->error);
}

/* A registration, or a header of keys, need not hold the structs that it names. A kernel must. */
static bool should_have_structs(const tk_outline *outline) {
    const tk_source *source = outline->source;
    return source &&
           (source->kernel_verdict.status == TK_OK || source->classes.count || source->no_struct_excuse);
}

static tk_status compare_named(struct_comparer *in, const char *name, bool must_stay) {
    const tk_outline *sides[] = {in->work->before, in->work->after};
    const tk_struct *layouts[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        tk_error why;
        tk_status status = tk_outline_find_struct(sides[i], name, &layouts[i], &why);
        bool is_missed = must_stay && (should_have_structs(sides[i]) ||
                                       (layouts[0] && sides[0]->source && sides[1]->source));
        if (status != TK_OK && (status != TK_NOT_FOUND || is_missed))
            return tk_leave_uncompared(in->work, name, why.message, in->error);
        if (status != TK_OK)
            return TK_OK;
    }
    return compare_layouts(in, name, layouts[0], layouts[1]);
}

/* The next struct that can be laid out, and has this name and style. */
static const tk_namesake *next_like(const tk_namesake *next, const tk_struct_info *info) {
    while (next &&
           !(next->is_listed && next->info->layout && strcmp(next->info->name, info->name) == 0 &&
             tk_struct_description(next->info->layout)->style == tk_struct_description(info->layout)->style))
        next = next->next;
    return next;
}

/* Host and kernel may each have a struct of the name, and a change to either counts. */
static tk_status compare_namesakes(struct_comparer *in, const char *name) {
    enum { MOST_NAMESAKES = 16 };
    const tk_source *before = in->work->before->source, *after = in->work->after->source;
    const tk_namesake *first = before && after ? tk_source_namesakes(before, name) : NULL, *old = first;
    for (size_t count = 0; old && count < MOST_NAMESAKES; old = old->next, count++) {
        if (!old->is_listed || !old->info->layout)
            continue;
        const tk_namesake *new = next_like(tk_source_namesakes(after, name), old->info);
        for (const tk_namesake *twin = next_like(first, old->info); new &&twin != old;
             twin = next_like(twin->next, old->info))
            new = next_like(new->next, old->info);
        if (new)
            TK_TRY(compare_layouts(in, old->info->name, old->info->layout, new->info->layout));
    }
    return TK_OK;
}

static tk_status compare_used(struct_comparer *in) {
    const tk_outline *before = in->work->before, *after = in->work->after;
    bool is_new;
    for (size_t i = 0; i < after->used_struct_count; i++)
        TK_TRY(enter(in, &in->new_uses, after->used_structs[i], strlen(after->used_structs[i]), &is_new));
    for (size_t i = 0; i < before->used_struct_count; i++) {
        /* The keys tell of a struct that has gone out of use, unless none of them has a struct now. */
        const char *name = before->used_structs[i];
        TK_TRY(compare_named(in, name,
                             tk_names_get(&in->new_uses, name, strlen(name)) || !after->used_struct_count));
        TK_TRY(compare_namesakes(in, name));
    }
    return TK_OK;
}

/* Includes bring in structs that are no TilingData, so all count only where nothing says which are. */
static tk_status compare_all(struct_comparer *in) {
    const tk_outline *before = in->work->before;
    const tk_source *source = before->source;
    TK_TRY(compare_used(in));
    bool is_unsure = !before->used_struct_count || (source ? source->is_partial : !before->default_struct);
    for (size_t i = 0; is_unsure && i < before->struct_count; i++) {
        const tk_struct_info *info = &before->structs[i];
        if (!source || (!before->used_struct_count && !source->kernel.no_tiling))
            TK_TRY(compare_named(in, info->name, tk_outline_keys_known(before, NULL) != TK_OK));
        TK_TRY(compare_namesakes(in, info->name));
    }
    if (source && source->reads_registered && !before->default_struct && !source->kernel.no_tiling &&
        !source->classes.count && (source->no_struct_excuse || !before->struct_count))
        return tk_leave_uncompared(in->work, "of GET_TILING_DATA",
                                   "nothing that was read registers one; name the operator's folder",
                                   in->error);
    return TK_OK;
}

tk_status tk_compare_structs(tk_comparer *work, tk_error *error) {
    struct_comparer in = {.work = work, .error = error};
    tk_status status = compare_all(&in);
    tk_names_free(&in.done, &work->arena.allocator);
    tk_names_free(&in.new_uses, &work->arena.allocator);
    return status;
}
