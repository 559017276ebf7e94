/* What an imported operator's kernel will make of a key and its TilingData. */
#include "base/error.h"
#include "import/module_state.h"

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

tk_status tk_module_learn_keys(tk_module *module, const tk_outline *outline, const tk_options *options,
                               tk_error *error) {
    module->structs = tk_arena_alloc(&module->arena, module->host->struct_count, sizeof(tk_struct *));
    if (!module->structs)
        return TK_FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < module->host->struct_count; i++)
        TK_TRY(lay_out(module, i, options, error));
    if (!outline)
        return TK_OK;
    tk_outline_desc desc = {.struct_size = sizeof desc, .name = outline->name, .source = outline->source};
    return tk_outline_new(&desc, options, &module->outline, error);
}

void tk_module_forget_keys(tk_module *module) {
    for (size_t i = 0; module->structs && i < module->host->struct_count; i++)
        tk_struct_free(module->structs[i]);
    tk_outline_free(module->outline);
}
