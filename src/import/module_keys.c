/* What an imported operator's kernel will make of a key and its TilingData.
 *
 * The kernel is read, not compiled, and without the macros that the vendor's build gives each signature. So a
 * plan shows whatever can be told, and fails only where the source leaves no doubt. */
#include <inttypes.h>
#include <string.h>

#include "base/error.h"
#include "base/keys.h"
#include "base/text.h"
#include "import/compile/glance.h"
#include "import/module_state.h"
#include "rules/choice.h"
#include "runtime/plan.h"
#include "source/read/reader.h"

enum { NEAREST_KEYS_SHOWN = 4 };

/* ---- Loading ---- */

/* A struct that cannot be laid out, or that nests one, is left NULL: its bytes are then shown raw. */
static tk_status lay_out(tk_module *module, size_t index, const tk_options *options, tk_error *error) {
    const tk_host_struct *given = &module->host->structs[index];
    tk_field *fields = tk_arena_copy(&module->arena, given->fields, given->field_count, sizeof *fields);
    if (!fields)
        return TK_FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < given->field_count; i++)
        if (fields[i].type == TK_FIELD_STRUCT)
            fields[i].nested = module->structs[given->nested[i]];
    tk_struct_desc desc = {.struct_size = sizeof desc,
                           .name = given->name,
                           .style = TK_STRUCT_TILING_DEF,
                           .fields = fields,
                           .field_count = given->field_count};
    tk_options quiet = {.allocator = options->allocator};
    return tk_struct_new(&desc, &quiet, &module->structs[index], error) == TK_NO_MEMORY ? TK_NO_MEMORY
                                                                                        : TK_OK;
}

/* The one struct that every GET_TILING_DATA_WITH_STRUCT in the kernel's file names, or "" if the file has
 * only plain GET_TILING_DATA. NULL if they differ, or there are none. Every #if counts as taken. */
static const char *find_only_read(tk_scratchpad *scratch, const char *path) {
    static const char named[] = "GET_TILING_DATA_WITH_STRUCT";
    const char *text = tk_glance_read(scratch, path, "GET_TILING_DATA");
    const char *only = text && tk_glance_find(text, text, "GET_TILING_DATA") ? "" : NULL;
    for (const char *at = text; at && (at = tk_glance_find(text, at, named)); at++) {
        const char *start = at + strlen(named);
        start += strspn(start, "( \t\r\n");
        const char *name = tk_scratch_copy(scratch, start, strcspn(start, ", \t\r\n"));
        if (only && strcmp(only, name) != 0)
            return NULL;
        only = name;
    }
    return only;
}

static tk_status learn_reads(tk_module *module, const char *path, tk_error *error) {
    tk_scratchpad scratch;
    tk_scratch_open(&scratch, &module->arena.allocator);
    module->only_read = find_only_read(&scratch, path);
    bool kept = !scratch.ran_out && tk_keep_string(&module->arena, &module->only_read);
    tk_scratch_close(&scratch);
    return kept ? TK_OK : TK_FAIL_NO_MEMORY(error);
}

tk_status tk_module_learn_keys(tk_module *module, const tk_outline *outline, const tk_options *options,
                               tk_error *error) {
    module->structs = tk_arena_alloc(&module->arena, module->host->struct_count, sizeof(tk_struct *));
    if (!module->structs)
        return TK_FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < module->host->struct_count; i++)
        TK_TRY(lay_out(module, i, options, error));
    if (!outline || !outline->source)
        return TK_OK;
    TK_TRY(learn_reads(module, outline->source->path, error));
    tk_outline_desc desc = {.struct_size = sizeof desc, .name = outline->name, .source = outline->source};
    return tk_outline_new(&desc, options, &module->outline, error);
}

void tk_module_forget_keys(tk_module *module) {
    for (size_t i = 0; module->structs && i < module->host->struct_count; i++)
        tk_struct_free(module->structs[i]);
    tk_outline_free(module->outline);
}

/* ---- Structs ---- */

static const tk_struct *find_struct(const tk_module *module, const char *name) {
    const tk_struct *layout;
    if (module->outline && tk_outline_find_struct(module->outline, name, &layout, NULL) == TK_OK)
        return layout;
    for (size_t i = 0; i < module->host->struct_count; i++)
        if (strcmp(module->host->structs[i].name, tk_unqualified(name)) == 0)
            return module->structs[i];
    return NULL;
}

const char *tk_module_struct_name(const tk_module *module, const tk_outline *outline, uint64_t key) {
    const char *name = NULL;
    if (outline && tk_choose_struct(outline->key_template, outline->rules, key, &name, NULL) == TK_OK && name)
        return name;
    const tk_host_operator *host = module->host;
    for (const tk_host_class *entry = host->classes; entry < host->classes + host->class_count; entry++)
        if (entry->has_key ? entry->key == key : !name)
            name = host->structs[entry->struct_index].name;
    return name;
}

/* The struct that the kernel will read at this key, or NULL if there is any doubt. */
static const char *struct_read(const tk_module *module, uint64_t key) {
    const tk_outline *outline = module->outline;
    if (!outline || outline->source->hides_kernel)
        return NULL;
    const tk_kernel_key *branch = tk_outline_branch(outline, key);
    if (branch && branch->struct_read)
        return branch->struct_read;
    const char *only = module->only_read;
    if (only && *only) {
        /* At this key the read may be a header's, such as that of an atvoss schedule. */
        const char *traced = tk_source_struct_read(outline->source, key);
        return !outline->source->read_steps.count || (traced && strcmp(traced, only) == 0) ? only : NULL;
    }

    size_t index;
    const tk_template *tpl = outline->key_template;
    if (tpl && tk_template_decode(tpl, key, NULL, &index, NULL) != TK_OK)
        return NULL;
    if (tpl && tk_template_selection(tpl, index)->struct_name)
        return tk_template_selection(tpl, index)->struct_name;
    bool is_legible = (tpl || outline->template_error.status == TK_NOT_FOUND) &&
                      (outline->rules || outline->rules_error.status == TK_NOT_FOUND);
    return only && is_legible ? tk_module_struct_name(module, outline, key) : NULL;
}

void tk_module_note_written(tk_tiling *tiling, const char *type) {
    ((tk_plan *)tiling)->dispatch.layout = *type ? find_struct(tiling->context, type) : NULL;
}

/* Failing the kernel's own, the struct that was written will do, or a registered one of the right size. */
static tk_status choose_struct(const tk_module *module, tk_plan *plan, tk_error *error) {
    const char *name = struct_read(module, plan->tiling.key);
    const tk_struct *read = name ? find_struct(module, name) : NULL;
    const tk_struct *shown = read ? read : plan->dispatch.layout;
    if (!shown && (name = tk_module_struct_name(module, module->outline, plan->tiling.key)))
        shown = find_struct(module, name);
    if (shown && !read && tk_struct_size(shown) != plan->data_size)
        shown = NULL;
    plan->dispatch.layout = shown;
    plan->dispatch.struct_name = shown ? tk_struct_name(shown) : NULL;

    /* An empty C++ struct has a byte that nothing reads. */
    if (!read || tk_struct_field_count(read) == 0 || plan->data_size >= tk_struct_size(read))
        return TK_OK;
    return TK_FAIL(error, TK_OUT_OF_RANGE,
                   "the TilingData has %zu bytes, but the kernel reads %s, which has %zu", plan->data_size,
                   tk_struct_name(read), tk_struct_size(read));
}

/* ---- Keys ---- */

static tk_status fail_no_branch(const tk_outline *outline, uint64_t key, tk_error *error) {
    const uint64_t *keys = outline->keys;
    size_t first = tk_keys_below(keys, outline->key_count, key), end = first;
    while (end - first < TK_MIN(NEAREST_KEYS_SHOWN, outline->key_count)) {
        if (end == outline->key_count || (first > 0 && key - keys[first - 1] <= keys[end] - key))
            first--;
        else
            end++;
    }
    char buffer[1024];
    tk_text nearest = tk_text_in(buffer, sizeof buffer);
    for (size_t i = first; i < end; i++) {
        const char *name = tk_outline_branch(outline, keys[i])->name;
        tk_text_add(&nearest, "%s%" PRIu64, i > first ? ", " : "", keys[i]);
        if (name)
            tk_text_add(&nearest, " (%s)", name);
    }
    return TK_FAIL(error, TK_NO_KERNEL, "%s has no branch for the key %" PRIu64 "; the nearest %s %s",
                   outline->name, key, end - first == 1 ? "is" : "are", buffer);
}

static tk_status check_key(const tk_outline *outline, const tk_plan *plan, tk_error *error) {
    uint64_t key = plan->tiling.key;
    if (key == UINT64_MAX)
        return TK_FAIL(error, TK_NO_KERNEL,
                       "the key is INVALID_TILING_KEY, which GET_TPL_TILING_KEY gives when it fails");
    if (!outline || tk_outline_keys_known(outline, NULL) != TK_OK || outline->source->is_partial)
        return TK_OK;
    if (outline->key_template)
        return plan->op->key_template ? tk_dispatch_key(&plan->tiling, &(tk_dispatch){0}, error) : TK_OK;
    return outline->source->hides_kernel || tk_outline_has_key(outline, key)
               ? TK_OK
               : fail_no_branch(outline, key, error);
}

static tk_status dispatch(tk_plan *plan, tk_error *error) {
    const tk_module *module = plan->op->context;
    const tk_kernel_key *branch =
        module->outline ? tk_outline_branch(module->outline, plan->tiling.key) : NULL;
    plan->dispatch.key_name = branch ? branch->name : NULL;
    /* The struct is chosen whatever the key, but a fault of the key is the one to tell. */
    tk_status of_data = choose_struct(module, plan, error);
    TK_TRY(check_key(module->outline, plan, error));
    TK_TRY(tk_plan_check_bindings(plan, error));
    return of_data;
}

/* A template may be shared with a larger operator, and bind tensors that this one lacks. */
static bool has_bound_tensors(const tk_op *op, const tk_template *tpl) {
    const tk_param *param;
    for (size_t i = 0; (param = tk_template_param(tpl, i)); i++)
        if (param->binding != TK_UNBOUND &&
            !(param->binding == TK_FROM_INPUT ? tk_op_input : tk_op_output)(op, param->tensor_index))
            return false;
    return true;
}

void tk_module_adopt(const tk_module *module, tk_op *op) {
    op->dispatch = dispatch;
    const tk_outline *outline = module->outline;
    if (!outline)
        return;
    if (outline->key_template && has_bound_tensors(op, outline->key_template))
        op->key_template = tk_template_retain(outline->key_template);
    op->keys = (uint64_t *)outline->keys;
    op->key_count = outline->key_count;
}
