#include "call.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "operators.h"

/* ---- NAME=VALUE ---- */

int cli_read_pairs(const cli_args *args, const char *flag, cli_pairs *pairs) {
    *pairs = (cli_pairs){.items = cli_alloc(args->flag_count, sizeof *pairs->items)};
    const char *text;
    for (size_t at = 0; (text = cli_next(args, flag, &at));) {
        size_t length = strcspn(text, "=");
        if (length == 0 || text[length] != '=')
            return cli_usage_error(args, "--%s takes %s, not '%s'", flag, args->flags[at - 1].flag->value,
                                   text);
        char *name = cli_format("%s", text);
        name[length] = '\0';
        pairs->items[pairs->count++] = (cli_pair){name, name + length + 1};
    }
    return CLI_OK;
}

void cli_free_pairs(cli_pairs *pairs) {
    for (size_t i = 0; i < pairs->count; i++)
        free(pairs->items[i].name);
    free(pairs->items);
}

/* ---- Tensors ---- */

static tk_status add_part(cli_tensor_spec *spec, const char *part, tk_error *error) {
    tk_tensor_info *info = &spec->info;
    if (isdigit((unsigned char)part[0]) || strchr("[(-", part[0]) || strcmp(part, "scalar") == 0) {
        if (spec->shape_count == 2)
            return tk_error_set(error, TK_SYNTAX, "'%s' is a third shape", part);
        return tk_shape_parse(part, spec->shape_count++ ? &info->origin_shape : &info->shape, error);
    }
    tk_format format;
    if (spec->format_count < 2 && tk_format_parse(part, &format, NULL) == TK_OK) {
        *(spec->format_count++ ? &info->origin_format : &info->format) = format;
        return TK_OK;
    }
    tk_dtype dtype;
    if (spec->has_dtype && tk_dtype_parse(part, &dtype, NULL) != TK_OK && spec->format_count < 2)
        return tk_format_parse(part, &format, error);
    if (spec->has_dtype)
        return tk_error_set(error, TK_SYNTAX, "'%s' is one part too many for FILE:DTYPE:SHAPE:FORMAT", part);
    spec->has_dtype = true;
    return tk_dtype_parse(part, &info->dtype, error);
}

/* A path may hold colons itself. It ends at the first one that follows a tensor file's extension or an
 * existing file; failing that, at the first that follows the last slash. */
static char *end_of_path(char *text) {
    for (char *colon = text; (colon = strchr(colon, ':')); colon++) {
        *colon = '\0';
        bool ends_here =
            cli_has_extension(text, ".npy") || cli_has_extension(text, ".bin") || access(text, F_OK) == 0;
        *colon = ':';
        if (ends_here && !strpbrk(colon, "/."))
            return colon;
    }
    char *name = strrchr(text, '/') ? strrchr(text, '/') : text;
    return strchrnul(strrchr(name, '.') ? strrchr(name, '.') : name, ':');
}

static bool starts_with_dtype(const char *text) {
    char *first = cli_format("%s", text);
    first[strcspn(first, ":")] = '\0';
    tk_dtype dtype;
    /* What looks like no file is taken for a misspelt dtype, which then gets the better message. */
    bool found =
        tk_dtype_parse(first, &dtype, NULL) == TK_OK || (!strpbrk(text, "/.") && access(first, F_OK) != 0);
    free(first);
    return found;
}

tk_status cli_parse_tensor_spec(char *text, bool needs_path, cli_tensor_spec *spec, tk_error *error) {
    *spec = (cli_tensor_spec){0};
    char *parts = text;
    if (needs_path || !starts_with_dtype(text)) {
        spec->path = text;
        parts = end_of_path(text);
        if (*parts)
            *parts++ = '\0';
    }
    tk_status status = TK_OK;
    for (char *part; status == TK_OK && (part = strsep(&parts, ":"));)
        if (*part)
            status = add_part(spec, part, error);
    return status;
}

static void apply_format(const cli_tensor_spec *spec, tk_tensor_info *info) {
    if (spec->format_count > 0)
        info->format = spec->info.format;
    if (spec->shape_count == 2)
        info->origin_shape = spec->info.origin_shape;
    if (spec->format_count == 2)
        info->origin_format = spec->info.origin_format;
    else if (spec->shape_count < 2)
        info->origin_format = info->format;
}

tk_status cli_load_tensor(const cli_tensor_spec *spec, tk_tensor_info *info, tk_tensor **tensor,
                          tk_error *error) {
    const tk_tensor_info *given = &spec->info;
    tk_load_options options = TK_LOAD_OPTIONS_INIT;
    options.dtype = spec->has_dtype ? &given->dtype : NULL;
    options.shape = spec->shape_count ? &given->shape : NULL;
    bool described = options.dtype && options.shape;
    if (!described && (!spec->path || cli_has_extension(spec->path, ".bin")))
        return tk_error_set(error, TK_INVALID, "state the dtype and the shape, as in %s%sfloat16:8x2048",
                            spec->path ? spec->path : "", spec->path ? ":" : "");

    tk_dtype dtype;
    if (spec->path && tk_dtype_parse(spec->path, &dtype, NULL) == TK_OK && access(spec->path, F_OK) != 0)
        return tk_error_set(error, TK_INVALID,
                            "a dtype and a shape give no values: name a .npy or .bin file, or let "
                            "'tilekey sweep' draw them");

    tk_tensor *plain = NULL;
    tk_status status = TK_OK;
    if (!spec->path)
        *info = tk_tensor_info_nd(given->dtype, given->shape.rank, given->shape.dims);
    else if (!tensor)
        status = tk_tensor_load_info(spec->path, &options, info, error);
    else if ((status = tk_tensor_load(spec->path, &options, &plain, error)) == TK_OK)
        *info = *tk_tensor_get_info(plain);
    if (status == TK_OK)
        apply_format(spec, info);
    if (plain)
        status = tk_tensor_view(plain, info, tensor, error);
    tk_tensor_free(plain);
    return status;
}

/* ---- Tolerances ---- */

int cli_read_tolerance(const cli_args *args, tk_tolerance *tolerance) {
    *tolerance = (tk_tolerance)TK_TOLERANCE_INIT;
    const struct {
        const char *flag;
        double *bound, most;
    } bounds[] = {{"threshold", &tolerance->threshold, 1e300},
                  {"rtol", &tolerance->rtol, 1e300},
                  {"atol", &tolerance->atol, 1e300},
                  {"misses", &tolerance->misses, 1}};
    for (size_t i = 0; i < sizeof bounds / sizeof bounds[0]; i++) {
        const char *text = cli_value(args, bounds[i].flag);
        if (!text)
            continue;
        char *end;
        double bound = *bounds[i].bound = strtod(text, &end);
        if (end == text || *end || !(bound >= 0 && bound <= bounds[i].most))
            return cli_usage_error(args, "--%s takes a number from 0%s, not '%s'", bounds[i].flag,
                                   bounds[i].most == 1 ? " to 1" : " up", text);
        if (i > 0 && cli_has(args, "threshold"))
            return cli_usage_error(args, "--threshold and --%s belong to different rules; give one",
                                   bounds[i].flag);
        /* To the library a threshold of 0 means the dtype's own, but here it must mean equality. */
        if (i > 0 || bound == 0)
            tolerance->rule = TK_TOLERANCE_CLOSE;
    }
    return CLI_OK;
}

int cli_read_auto_sync(const cli_args *args, tk_auto_sync *auto_sync) {
    const char *text = cli_value(args, "auto-sync");
    if (text && strcmp(text, "on") != 0 && strcmp(text, "off") != 0)
        return cli_usage_error(args, "--auto-sync takes on or off, not '%s'", text);
    *auto_sync = !text ? TK_AUTO_SYNC_DEFAULT : strcmp(text, "on") == 0 ? TK_AUTO_SYNC_ON : TK_AUTO_SYNC_OFF;
    return CLI_OK;
}

/* ---- A whole call ---- */

/* Makes the tensor of `info` from numbers between commas. */
static tk_status read_values(const char *text, const tk_tensor_info *info, tk_tensor **tensor,
                             tk_error *error) {
    size_t count = *text != '\0', wanted;
    for (const char *comma = text; (comma = strchr(comma, ',')); comma++)
        count++;
    tk_status status = tk_shape_check(&info->shape, &wanted, error);
    if (status == TK_OK && count != wanted)
        return tk_error_set(error, TK_MISMATCH, "the shape has %zu elements, but %zu values follow it",
                            wanted, count);
    if (status == TK_OK)
        status = tk_tensor_new(info, NULL, tensor, error);
    for (size_t i = 0; status == TK_OK && i < count; i++) {
        char *end, *end_of_whole;
        double real = strtod(text, &end);
        errno = 0;
        int64_t whole = strtoll(text, &end_of_whole, 10);
        if (end == text || (*end && *end != ','))
            return tk_error_set(error, TK_SYNTAX, "'%.*s' is not a number", (int)strcspn(text, ","), text);
        tk_scalar value = end == end_of_whole && !errno ? tk_scalar_signed(whole) : tk_scalar_real(real);
        status = tk_scalar_store(info->dtype, tk_tensor_data(*tensor), i, value, error);
        text = end + 1;
    }
    return status;
}

/* Cuts "int64:2=0,1" at its '=', and gives the values. A path is left whole. */
static const char *cut_values(char *text) {
    char *equals = strchr(text, '=');
    if (!equals)
        return NULL;
    *equals = '\0';
    bool has_values = strchr(text, ':') && !strpbrk(text, "/.") && starts_with_dtype(text);
    *equals = has_values ? '\0' : '=';
    return has_values ? equals + 1 : NULL;
}

static int read_input(const tk_op *op, bool with_data, size_t i, cli_call *call) {
    const cli_pair *word = &call->input_words.items[i];
    size_t index;
    if (!cli_find_operand(op, false, word->name, &index))
        return CLI_FAILED;
    bool needs_data = with_data || tk_op_input(op, index)->value_dependent;
    cli_tensor_spec spec;
    tk_tensor *tensor = NULL;
    tk_error error;
    const char *values = cut_values(word->value);
    if (cli_parse_tensor_spec(word->value, with_data && !values, &spec, &error) != TK_OK ||
        cli_load_tensor(&spec, &call->infos[i], needs_data ? &tensor : NULL, &error) != TK_OK ||
        (values && read_values(values, &call->infos[i], &tensor, &error) != TK_OK)) {
        tk_tensor_free(tensor);
        return cli_fail("--in %s: %s", word->name, error.message);
    }
    call->inputs[i] =
        (tk_input){.name = word->name, .tensor = tensor, .info = tensor ? NULL : &call->infos[i]};
    return CLI_OK;
}

static int read_outputs(const cli_args *args, const tk_op *op, const char *flag, bool are_files,
                        cli_outputs *outputs) {
    CLI_TRY(cli_read_pairs(args, flag, &outputs->words));
    outputs->items = cli_alloc(outputs->words.count, sizeof *outputs->items);
    size_t members[TK_OP_MAX_OPERANDS] = {0};
    for (size_t i = 0; i < outputs->words.count; i++) {
        const cli_pair *word = &outputs->words.items[i];
        cli_output *output = &outputs->items[i];
        tk_error error;
        if (!cli_find_operand(op, true, word->name, &output->index))
            return CLI_FAILED;
        if (tk_op_output(op, output->index)->presence == TK_DYNAMIC)
            output->member = members[output->index]++;
        if (cli_parse_tensor_spec(word->value, are_files, &output->spec, &error) != TK_OK)
            return cli_fail("--%s %s: %s", flag, word->name, error.message);
        if (!output->spec.path && !(output->spec.has_dtype && output->spec.shape_count))
            return cli_fail("--%s %s: state the dtype and the shape, as in float16:8x2048", flag, word->name);
    }
    return CLI_OK;
}

/* Each tensor that --out or --expect names enters the call once, and as --out describes it. */
static void enter_outputs(cli_call *call) {
    size_t entered[TK_OP_MAX_OPERANDS] = {0}, outs = call->out.words.count;
    for (size_t i = 0; i < outs + call->expected.words.count; i++) {
        const cli_outputs *list = i < outs ? &call->out : &call->expected;
        const cli_output *output = &list->items[i < outs ? i : i - outs];
        if (output->member < entered[output->index])
            continue;
        entered[output->index]++;
        tk_input *entry = &call->outputs[call->call.output_count++];
        entry->name = list->words.items[output - list->items].name;
        const cli_tensor_spec *spec = &output->spec;
        if (i < outs && spec->has_dtype && spec->shape_count) {
            tk_tensor_info *info = &call->infos[call->input_words.count + i];
            *info = tk_tensor_info_nd(spec->info.dtype, spec->info.shape.rank, spec->info.shape.dims);
            apply_format(spec, info);
            entry->info = info;
        }
    }
    call->call.outputs = call->call.output_count ? call->outputs : NULL;
}

int cli_read_call(const cli_args *args, const tk_op *op, bool with_data, cli_call *call) {
    *call = (cli_call){
        .inputs = cli_alloc(args->flag_count, sizeof *call->inputs),
        .outputs = cli_alloc(args->flag_count, sizeof *call->outputs),
        .infos = cli_alloc(args->flag_count, sizeof *call->infos),
        .attrs = cli_alloc(args->flag_count, sizeof *call->attrs),
    };
    int status = cli_read_pairs(args, "in", &call->input_words);
    if (status == CLI_OK)
        status = cli_read_pairs(args, "attr", &call->attr_words);
    if (status == CLI_OK)
        status = cli_parse_platform(cli_value(args, "platform"), &call->platform);
    if (status == CLI_OK)
        status = read_outputs(args, op, "out", with_data, &call->out);
    if (status == CLI_OK)
        status = read_outputs(args, op, "expect", true, &call->expected);
    for (size_t i = 0; status == CLI_OK && i < call->input_words.count; i++)
        status = read_input(op, with_data, i, call);
    for (size_t i = 0; i < call->attr_words.count; i++)
        call->attrs[i] =
            (tk_attr)TK_TEXT_ATTR(call->attr_words.items[i].name, call->attr_words.items[i].value);

    call->call = (tk_call){
        .struct_size = sizeof call->call,
        .inputs = call->inputs,
        .input_count = call->input_words.count,
        .attrs = call->attrs,
        .attr_count = call->attr_words.count,
        .platform = &call->platform,
        .deterministic = cli_has(args, "deterministic"),
    };
    if (status == CLI_OK)
        enter_outputs(call);
    return status;
}

void cli_free_call(cli_call *call) {
    for (size_t i = 0; i < call->input_words.count; i++)
        tk_tensor_free((tk_tensor *)call->inputs[i].tensor);
    cli_free_pairs(&call->input_words);
    cli_free_pairs(&call->attr_words);
    cli_free_pairs(&call->out.words);
    cli_free_pairs(&call->expected.words);
    free(call->out.items);
    free(call->expected.items);
    free(call->inputs);
    free(call->outputs);
    free(call->infos);
    free(call->attrs);
}

tk_tensor **cli_launch_tensors(const cli_call *call, const tk_plan *plan) {
    const tk_op *op = tk_plan_tiling(plan)->op;
    tk_tensor **tensors = cli_alloc(tk_plan_tensor_count(plan), sizeof(tk_tensor *)), **next = tensors;
    for (size_t index = 0; index < tk_op_input_count(op); index++)
        for (const tk_input *input = call->inputs; input < call->inputs + call->call.input_count; input++)
            if (strcmp(input->name, tk_op_input(op, index)->name) == 0)
                *next++ = input->tensor ? tk_tensor_retain(input->tensor) : NULL;
    return tensors;
}

void cli_free_tensors(tk_tensor **tensors, const tk_plan *plan) {
    for (size_t i = 0; tensors && i < tk_plan_tensor_count(plan); i++)
        tk_tensor_free(tensors[i]);
    free(tensors);
}
