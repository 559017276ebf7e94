/* Turning a built-in's description into an operator. */
#include "ops/builtin.h"

static const uint64_t mode_numbers[TK_MAX_MODES] = {0, 1, 2, 3};
static const char *const mode_conditions[TK_MAX_MODES] = {"MODE == 0", "MODE == 1", "MODE == 2", "MODE == 3"};

typedef uint64_t dtype_values[TK_DTYPE_LIMIT];

static tk_value_list list_dtypes(tk_dtype_set dtypes, dtype_values values) {
    tk_value_list list = {.values = values};
    for (; dtypes != 0; dtypes &= dtypes - 1)
        values[list.value_count++] = (uint64_t)__builtin_ctzll(dtypes);
    return list;
}

/* A mode has up to two selections: its ordinary dtypes, and its deterministic ones. */
typedef struct selection_list {
    tk_selection items[2 * TK_MAX_MODES];
    tk_choice choices[2 * TK_MAX_MODES][2];
    dtype_values values[2 * TK_MAX_MODES];
    size_t count;
} selection_list;

static void add_selection(selection_list *list, const tk_builtin *builtin, size_t mode, bool deterministic) {
    const tk_builtin_mode *described = &builtin->modes[mode];
    tk_dtype_set dtypes = builtin->dtypes & (described->dtypes ? described->dtypes : builtin->dtypes);
    dtypes &= deterministic ? described->deterministic : ~described->deterministic;
    if (dtypes == 0)
        return;
    tk_choice *choices = list->choices[list->count];
    choices[0] = (tk_choice){.param = "T", .list = list_dtypes(dtypes, list->values[list->count])};
    choices[1] = (tk_choice){.param = "MODE", .list = {.values = &mode_numbers[mode], .value_count = 1}};
    list->items[list->count++] = (tk_selection){.choices = choices,
                                                .choice_count = 2,
                                                .struct_name = described->data->name,
                                                .deterministic = deterministic};
}

static bool promotes(const tk_op_desc *desc) {
    return desc->inputs[desc->input_count - 1].promoted;
}

static tk_status new_template(const tk_builtin *builtin, const tk_options *options, tk_template **out,
                              tk_error *error) {
    const char *names[TK_MAX_MODES];
    selection_list selections;
    selections.count = 0;
    for (size_t mode = 0; mode < builtin->mode_count; mode++) {
        names[mode] = builtin->modes[mode].name;
        add_selection(&selections, builtin, mode, false);
        add_selection(&selections, builtin, mode, true);
    }
    dtype_values dtypes;
    const tk_param params[] = {
        {.name = "T",
         .kind = TK_PARAM_DATATYPE,
         .list = list_dtypes(builtin->dtypes, dtypes),
         .binding = promotes(&builtin->desc) ? TK_UNBOUND : TK_FROM_INPUT},
        {.name = "MODE",
         .kind = TK_PARAM_UINT,
         .bits = 4,
         .list = {.values = mode_numbers, .value_count = builtin->mode_count, .names = names}},
    };
    const tk_template_desc desc = {.name = builtin->desc.name,
                                   .params = TK_ALL(params),
                                   .selections = selections.items,
                                   .selection_count = selections.count};
    return tk_template_new(&desc, options, out, error);
}

/* Modes that share a struct stand next to each other. */
static tk_status new_structs(const tk_builtin *builtin, const tk_options *options, tk_struct **structs,
                             size_t *count, tk_error *error) {
    for (size_t mode = 0; mode < builtin->mode_count; mode++) {
        const tk_builtin_struct *data = builtin->modes[mode].data;
        if (mode > 0 && data == builtin->modes[mode - 1].data)
            continue;
        tk_struct_desc desc = {.name = data->name, .fields = data->fields, .field_count = data->field_count};
        TK_TRY(tk_struct_new(&desc, options, &structs[*count], error));
        ++*count;
    }
    return TK_OK;
}

tk_status tk_builtin_new(const tk_builtin *builtin, const tk_options *options, tk_op **out, tk_error *error) {
    tk_op_desc desc = builtin->desc;
    desc.context = (void *)builtin;
    if (builtin->mode_count == 0)
        return tk_op_new(&desc, options, out, error);

    tk_kernel kernels[TK_MAX_MODES];
    for (size_t mode = 0; mode < builtin->mode_count; mode++) {
        kernels[mode] = (tk_kernel){.run = builtin->modes[mode].run,
                                    .name = builtin->modes[mode].name,
                                    .when = builtin->mode_count > 1 ? mode_conditions[mode] : NULL,
                                    .uses_sync_all = builtin->modes[mode].uses_sync_all,
                                    .host_only = true};
    }
    desc.kernels = kernels;
    desc.kernel_count = builtin->mode_count;

    tk_template *key_template;
    TK_TRY(new_template(builtin, options, &key_template, error));
    tk_struct *structs[TK_MAX_MODES];
    desc.key_template = key_template;
    desc.structs = (const tk_struct *const *)structs;
    tk_status status = new_structs(builtin, options, structs, &desc.struct_count, error);
    if (status == TK_OK)
        status = tk_op_new(&desc, options, out, error);
    for (size_t i = 0; i < desc.struct_count; i++)
        tk_struct_free(structs[i]);
    tk_template_free(key_template);
    return status;
}

tk_status tk_require_unblocked(const tk_tensor_info *x, tk_error *error) {
    char text[TK_TENSOR_INFO_TEXT_SIZE];
    if (tk_shape_equal(&x->shape, &x->origin_shape))
        return TK_OK;
    return TK_FAIL(error, TK_MISMATCH,
                   "x is %s, whose blocks and padding would be counted; convert it with TransData",
                   tk_tensor_info_text(x, text));
}

void tk_builtin_set_blocks(tk_tiling *tiling, uint64_t work, uint64_t per_block) {
    tiling->blocks = TK_MAX(1, TK_MIN(work / per_block, tiling->platform->vector_cores));
}

tk_status tk_builtin_select(tk_tiling *tiling, size_t mode, const void *data, size_t size, tk_error *error) {
    bool promoted = tiling->promoted != TK_DTYPE_UNDEFINED;
    const uint64_t values[] = {promoted ? tiling->promoted : tk_tiling_input(tiling, 0, 0)->dtype, mode};
    if (((const tk_builtin *)tiling->context)->modes[mode].uses_sync_all)
        tiling->schedule_mode = TK_SCHEDULE_BATCH;
    TK_TRY(tk_template_encode(tk_op_template(tiling->op), TK_ALL(values), &tiling->key, error));
    return tk_tiling_set_data(tiling, data, size, error);
}

tk_status tk_builtin_misfit(tk_core *core) {
    return tk_core_fail(core, TK_KERNEL_FAULT,
                        "the key and TilingData do not fit the dtypes and sizes of the buffers; "
                        "plan the call to see what would");
}

tk_range tk_range_part(size_t count, size_t grain, size_t index, size_t parts) {
    size_t grains = count / grain + (count % grain != 0), each = grains / parts, longer = grains % parts;
    size_t begin = index * each + TK_MIN(index, longer), end = begin + each + (index < longer);
    return (tk_range){TK_MIN(begin * grain, count), TK_MIN(end * grain, count)};
}
