#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "parts.h"

/* JSON lists the values of a range up to this long, and the ends of a longer one. */
enum { LONGEST_LISTED_RANGE = 4096, BYTE_BITS = 8 };

/* The letter that marks each parameter's bits. */
static const char marks[TK_TEMPLATE_MAX_PARAMS + 1] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789@#";

/* ---- As text ---- */

void cli_end_line_at(tk_position position) {
    if (position.file)
        cli_print(stdout, ", at %s:%" PRIu32, position.file, position.line);
    putchar('\n');
}

static void draw_bits(const tk_template *tpl) {
    char owners[64];
    memset(owners, '.', sizeof owners);
    size_t used = 0;
    const tk_param *param;
    for (size_t i = 0; (param = tk_template_param(tpl, i)); i++) {
        memset(owners + param->shift, marks[i], param->bits);
        used += param->bits;
    }

    size_t bytes = (used + BYTE_BITS - 1) / BYTE_BITS;
    printf("  bit");
    for (size_t byte = bytes; byte-- > 0;)
        printf(" %-4zu%4zu", byte * BYTE_BITS + BYTE_BITS - 1, byte * BYTE_BITS);
    printf("\n     ");
    for (size_t bit = bytes * BYTE_BITS; bit-- > 0;)
        printf("%s%c", bit % BYTE_BITS == BYTE_BITS - 1 ? " " : "", owners[bit]);
    putchar('\n');
}

static void print_list(const tk_template *tpl, size_t param, const tk_value_list *list, bool with_numbers) {
    const char *separator = "";
    for (size_t i = 0; i < list->range_count; i++, separator = ", ")
        printf("%s%" PRIu64 "..%" PRIu64, separator, list->ranges[i].first, list->ranges[i].last);
    for (size_t i = 0; i < list->value_count; i++, separator = ", ") {
        const char *name = tk_template_value_name(tpl, param, list->values[i]);
        if (!name)
            printf("%s%" PRIu64, separator, list->values[i]);
        else if (with_numbers)
            cli_print(stdout, "%s%s (%" PRIu64 ")", separator, name, list->values[i]);
        else
            cli_print(stdout, "%s%s", separator, name);
    }
}

static void print_param(const tk_template *tpl, size_t index) {
    const tk_param *param = tk_template_param(tpl, index);
    cli_print(stdout, "  %c  %s, %s of %" PRIu32 " bit%s", marks[index], param->name,
              tk_param_kind_name(param->kind), param->bits, cli_plural(param->bits));
    if (param->binding != TK_UNBOUND)
        printf(" from %s %" PRIu32, param->binding == TK_FROM_INPUT ? "input" : "output",
               param->tensor_index);
    printf(": ");
    print_list(tpl, index, &param->list, true);
    putchar('\n');
}

static void print_selection(const tk_template *tpl, size_t index) {
    const tk_selection *selection = tk_template_selection(tpl, index);
    printf("  selection %zu", index + 1);
    if (selection->struct_name)
        cli_print(stdout, ", struct %s", selection->struct_name);
    if (selection->has_kernel_type)
        printf(", kernel type %s", tk_kernel_type_name(selection->kernel_type));
    if (selection->deterministic)
        printf(", deterministic");
    cli_end_line_at(selection->position);
    for (size_t i = 0; i < selection->choice_count; i++) {
        cli_print(stdout, "    %s: ", selection->choices[i].param);
        print_list(tpl, i, &selection->choices[i].list, false);
        putchar('\n');
    }
}

void cli_print_template(const tk_template *tpl) {
    uint64_t keys = tk_template_key_count(tpl);
    cli_print(stdout, "template %s: %" PRIu64 " key%s", tk_template_name(tpl), keys, cli_plural(keys));
    cli_end_line_at(tk_template_position(tpl));
    draw_bits(tpl);
    for (size_t i = 0; i < tk_template_param_count(tpl); i++)
        print_param(tpl, i);
    for (size_t i = 0; i < tk_template_selection_count(tpl); i++)
        print_selection(tpl, i);
}

/* ---- As JSON ---- */

static bool is_long(tk_value_range range) {
    return range.last - range.first >= LONGEST_LISTED_RANGE;
}

/* Gives the list's values, and its long ranges in `ranges`. A declaration's order gives each value its index,
 * so there a short range that comes before a long one stays a range too. */
static json_t *list_json(const tk_value_list *list, bool ordered, json_t *ranges) {
    size_t kept = ordered ? list->range_count : 0;
    while (kept > 0 && !is_long(list->ranges[kept - 1]))
        kept--;

    json_t *values = json_array();
    for (size_t i = 0; i < list->range_count; i++) {
        tk_value_range range = list->ranges[i];
        if (i < kept || is_long(range))
            json_array_append_new(
                ranges, json_pack("[oo]", cli_json_number(range.first), cli_json_number(range.last)));
        else
            for (uint64_t step = 0; step <= range.last - range.first; step++)
                json_array_append_new(values, cli_json_number(range.first + step));
    }
    for (size_t i = 0; i < list->value_count; i++)
        json_array_append_new(values, cli_json_number(list->values[i]));
    return values;
}

static void set_unless_empty(json_t *object, const char *name, json_t *value) {
    if (json_array_size(value) > 0 || json_object_size(value) > 0)
        cli_json_set(object, name, value);
    else
        json_decref(value);
}

static json_t *param_json(const tk_param *param) {
    json_t *ranges = json_array(), *names = json_object();
    json_t *object = json_pack("{so ss si si so}", "name", cli_json_text(param->name), "kind",
                               tk_param_kind_name(param->kind), "bits", (int)param->bits, "shift",
                               (int)param->shift, "values", list_json(&param->list, true, ranges));
    set_unless_empty(object, "ranges", ranges);
    for (size_t i = 0; param->list.names && i < param->list.value_count; i++)
        if (param->list.names[i])
            cli_json_set(names, param->list.names[i], cli_json_number(param->list.values[i]));
    set_unless_empty(object, "names", names);
    if (param->binding != TK_UNBOUND)
        cli_json_set(object, param->binding == TK_FROM_INPUT ? "from_input" : "from_output",
                     json_integer(param->tensor_index));
    return object;
}

static json_t *selection_json(const tk_selection *selection) {
    json_t *values = json_object(), *ranges = json_object();
    for (size_t i = 0; i < selection->choice_count; i++) {
        json_t *long_ranges = json_array();
        cli_json_set(values, selection->choices[i].param,
                     list_json(&selection->choices[i].list, false, long_ranges));
        set_unless_empty(ranges, selection->choices[i].param, long_ranges);
    }
    json_t *object = json_pack("{so}", "values", values);
    set_unless_empty(object, "ranges", ranges);
    if (selection->struct_name)
        cli_json_set(object, "struct", cli_json_text(selection->struct_name));
    if (selection->has_kernel_type)
        cli_json_set(object, "kernel_type", json_integer(selection->kernel_type));
    if (selection->deterministic)
        cli_json_set(object, "deterministic", json_true());
    set_unless_empty(object, "position", cli_json_position(selection->position));
    return object;
}

json_t *cli_json_template(const tk_template *tpl) {
    json_t *params = json_array(), *selections = json_array();
    for (size_t i = 0; i < tk_template_param_count(tpl); i++)
        json_array_append_new(params, param_json(tk_template_param(tpl, i)));
    for (size_t i = 0; i < tk_template_selection_count(tpl); i++)
        json_array_append_new(selections, selection_json(tk_template_selection(tpl, i)));
    return json_pack("{so so so so}", "op", cli_json_text(tk_template_name(tpl)), "params", params,
                     "selections", selections, "key_count", cli_json_number(tk_template_key_count(tpl)));
}
