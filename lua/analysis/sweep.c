/* tk.sweep: the library's sweep, with its options and its report as tables. */
#include "lua/core/core.h"

#include "lua/analysis/reference.h"
#include "lua/binding/fields.h"
#include "lua/host/restrict.h"
#include "lua/op/script.h"
#include "lua/tensor/tensor.h"

/* ---- Options ---- */

/* Pushes the field `name`, and gives how many values it has: those of a list, or else itself. */
static size_t push_values(const tk_lua_table *table, const char *name, tk_lua_table *list) {
    if (!tk_lua_table_push(table, name))
        return 0;
    list->L = NULL;
    if (!lua_istable(table->L, -1) || lua_rawlen(table->L, -1) == 0)
        return 1;
    tk_lua_table_child(table, name, list);
    return tk_lua_table_list_length(list);
}

/* Puts value `i` of those on top of the stack. */
static void push_value(lua_State *L, int field, const tk_lua_table *list, size_t i) {
    luaL_checkstack(L, LUA_MINSTACK, "too many values");
    if (list->L)
        tk_lua_table_push_item(list, i);
    else
        lua_pushvalue(L, field);
}

static void allow_operands(const tk_lua_table *table, const tk_op *op, size_t first, size_t count) {
    const char *names[TK_OP_MAX_OPERANDS + 1] = {NULL};
    for (size_t i = 0; i < count; i++)
        names[i] = tk_op_operand(op, NULL, first + i)->name;
    tk_lua_table_allow(table, names);
}

/* Adds patterns for the operands from `first` on to `inputs`, which are the options'. */
static void read_patterns(const tk_lua_table *table, const tk_op *op, size_t first, size_t operands,
                          tk_sweep_input *inputs, tk_sweep_options *options) {
    lua_State *L = table->L;
    allow_operands(table, op, first, operands);
    for (size_t operand = first; operand < first + operands; operand++) {
        tk_lua_table list;
        int top = lua_gettop(L);
        const char *name = tk_op_operand(op, NULL, operand)->name;
        for (size_t i = 0, count = push_values(table, name, &list); i < count; i++) {
            if (options->input_count == TK_OP_MAX_OPERANDS)
                tk_lua_table_fail(table, "at most %d tensors may be given", TK_OP_MAX_OPERANDS);
            push_value(L, top + 1, &list, i);
            tk_sweep_input *input = &inputs[options->input_count++];
            tk_error error;
            input->operand = operand;
            if (tk_sweep_input_parse(tk_lua_table_keep_string(table, -1, name), input, &error) != TK_OK)
                tk_lua_table_fail(table, "%s: %s", name, error.message);
        }
        lua_settop(L, top);
    }
}

/* Each attribute is given a list of the values to try, since one value may itself be a list. */
static void read_attrs(const tk_lua_table *table, const tk_op *op, tk_sweep_options *options) {
    const char *names[TK_OP_MAX_ATTRS + 1] = {NULL};
    for (size_t i = 0; tk_op_attr(op, i); i++)
        names[i] = tk_op_attr(op, i)->attr.name;
    tk_lua_table_allow(table, names);
    tk_attr *attrs = tk_lua_table_scratch(table, TK_OP_MAX_ATTRS, sizeof *attrs);
    options->attrs = attrs;
    for (size_t index = 0; names[index]; index++) {
        tk_lua_table list;
        int top = lua_gettop(table->L);
        for (size_t i = 0, count = push_values(table, names[index], &list); i < count; i++) {
            if (options->attr_count == TK_OP_MAX_ATTRS)
                tk_lua_table_fail(table, "at most %d values may be given", TK_OP_MAX_ATTRS);
            push_value(table->L, top + 1, &list, i);
            tk_attr *attr = &attrs[options->attr_count++];
            *attr = (tk_attr){.name = names[index], .kind = tk_op_attr(op, index)->attr.kind};
            tk_lua_read_attr(table, lua_gettop(table->L), attr);
        }
        lua_settop(table->L, top);
    }
}

static void read_platforms(const tk_lua_table *root, tk_sweep_options *options) {
    tk_lua_table list;
    int top = lua_gettop(root->L);
    options->platform_count = push_values(root, "platform", &list);
    tk_platform *platforms = tk_lua_table_scratch(root, options->platform_count, sizeof *platforms);
    for (size_t i = 0; i < options->platform_count; i++) {
        push_value(root->L, top + 1, &list, i);
        tk_lua_check_platform(root->L, -1, &platforms[i]);
        lua_pop(root->L, 1);
    }
    options->platforms = platforms;
    lua_settop(root->L, top);
}

static tk_sweep_range read_range(const tk_lua_table *pair, size_t operand) {
    if (tk_lua_table_length(pair) != 2 || tk_lua_table_push_item(pair, 0) != LUA_TNUMBER ||
        tk_lua_table_push_item(pair, 1) != LUA_TNUMBER)
        tk_lua_table_fail(pair, "a range is { low, high }");
    tk_sweep_range range = {operand, lua_tonumber(pair->L, -2), lua_tonumber(pair->L, -1)};
    lua_pop(pair->L, 2);
    return range;
}

/* { low, high } is for every input, and NAME = { low, high } for one. */
static void read_ranges(const tk_lua_table *table, const tk_op *op, tk_sweep_options *options) {
    tk_sweep_range *ranges = tk_lua_table_scratch(table, tk_op_input_count(op) + 1, sizeof *ranges);
    options->ranges = ranges;
    allow_operands(table, op, 0, tk_op_input_count(op));
    if (tk_lua_table_length(table) > 0)
        ranges[options->range_count++] = read_range(table, TK_SWEEP_EVERY_INPUT);
    for (size_t operand = 0; operand < tk_op_input_count(op); operand++) {
        tk_lua_table pair;
        if (tk_lua_table_child(table, tk_op_input(op, operand)->name, &pair)) {
            ranges[options->range_count++] = read_range(&pair, operand);
            lua_pop(table->L, 1);
        }
    }
}

static void read_options(const tk_lua_table *root, const tk_op *op, tk_sweep_options *options) {
    tk_lua_table child;
    TK_LUA_TABLE_ALLOW(root, "against", "cases", "seed", "inputs", "attrs", "dtypes", "platform",
                       "deterministic", "tile", "max_elements", "range", "tolerance", "auto_sync",
                       "plan_only", "outputs");
    options->plan_only = tk_lua_table_boolean(root, "plan_only", false);
    options->cases = (uint64_t)tk_lua_table_integer(root, "cases", 1, TK_SWEEP_MAX_CASES, 0);
    options->seed = (uint64_t)tk_lua_table_integer(root, "seed", LUA_MININTEGER, LUA_MAXINTEGER, 1);
    options->tile = (uint64_t)tk_lua_table_integer(root, "tile", 1, UINT32_MAX, 0);
    options->max_elements = (uint64_t)tk_lua_table_integer(
        root, "max_elements", 1, options->plan_only ? LUA_MAXINTEGER : UINT32_MAX, 0);
    options->deterministic = tk_lua_table_boolean(root, "deterministic", false);
    options->auto_sync = tk_lua_read_auto_sync(root);
    if (tk_lua_table_push(root, "dtypes"))
        options->dtypes = tk_lua_check_dtype_set(root->L, -1);
    tk_sweep_input *inputs = tk_lua_table_scratch(root, TK_OP_MAX_OPERANDS, sizeof *inputs);
    options->inputs = inputs;
    if (tk_lua_table_child(root, "inputs", &child))
        read_patterns(&child, op, 0, tk_op_input_count(op), inputs, options);
    if (tk_lua_table_child(root, "outputs", &child))
        read_patterns(&child, op, tk_op_input_count(op), tk_op_output_count(op), inputs, options);
    if (tk_lua_table_child(root, "attrs", &child))
        read_attrs(&child, op, options);
    if (tk_lua_table_child(root, "range", &child))
        read_ranges(&child, op, options);
    read_platforms(root, options);
}

/* ---- The report ---- */

static void set_values(lua_State *L, const double *values, size_t count) {
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_pushnumber(L, values[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "values");
}

static void set_tensors(lua_State *L, const tk_op *op, const tk_sweep_case *example, bool outputs) {
    lua_newtable(L);
    for (size_t i = 0; i < example->input_count; i++) {
        const tk_sweep_input *input = &example->inputs[i];
        if ((input->operand >= tk_op_input_count(op)) != outputs)
            continue;
        tk_lua_push_tensor_info(
            L, &(tk_tensor_info){input->dtype, input->format, input->format, input->shape, input->shape});
        tk_lua_set_string(L, "name", tk_op_operand(op, NULL, input->operand)->name);
        if (example->values && example->values[i])
            set_values(L, example->values[i], tk_shape_count(&input->shape));
        lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    }
    lua_setfield(L, -2, outputs ? "outputs" : "inputs");
}

static void push_example(lua_State *L, const tk_op *op, const tk_sweep_options *options,
                         const tk_sweep_case *example) {
    lua_newtable(L);
    tk_lua_set_integer(L, "seed", example->seed);
    tk_lua_push_platform(L, options->platform_count ? &options->platforms[example->platform]
                                                    : tk_sweep_platform_at(example->platform, false));
    lua_setfield(L, -2, "platform");
    lua_pushboolean(L, example->deterministic);
    lua_setfield(L, -2, "deterministic");
    set_tensors(L, op, example, false);
    set_tensors(L, op, example, true);
    lua_newtable(L);
    for (size_t i = 0; i < example->attr_count; i++) {
        tk_lua_push_attr(L, &example->attrs[i]);
        lua_setfield(L, -2, example->attrs[i].name);
    }
    lua_setfield(L, -2, "attrs");
}

static void set_findings(lua_State *L, const tk_op *op, const tk_sweep_options *options,
                         const tk_sweep_report *report, bool failures) {
    lua_newtable(L);
    for (size_t i = 0; i < report->finding_count; i++) {
        const tk_sweep_finding *finding = report->findings[i];
        if (finding->is_failure != failures)
            continue;
        push_example(L, op, options, &finding->example);
        tk_lua_set_string(L, "kind", finding->kind);
        tk_lua_set_string(L, "message", finding->message);
        tk_lua_set_integer(L, "cases", finding->cases);
        lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    }
    lua_setfield(L, -2, failures ? "failures" : "warnings");
}

static void push_report(lua_State *L, const tk_op *op, const tk_sweep_options *options,
                        const tk_sweep_report *report) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_newtable(L);
    tk_lua_set_integer(L, "passed", report->passed);
    tk_lua_set_integer(L, "failed", report->failed);
    tk_lua_set_integer(L, "refused", report->refused);
    tk_lua_set_string(L, "first_refusal", report->first_refusal);
    tk_lua_set_string(L, "uncompared", report->uncompared);
    set_findings(L, op, options, report, true);
    set_findings(L, op, options, report, false);
    lua_newtable(L);
    tk_lua_set_integer(L, "declared", report->declared_count);
    tk_lua_set_integer(L, "unreached_count", report->unreached_count);
    tk_lua_set_keys(L, "reached", report->reached, report->reached_count);
    tk_lua_set_keys(L, "unreached", report->unreached, report->unreached_listed);
    lua_setfield(L, -2, "keys");
}

/* ---- The function ---- */

static void release_report(void *report) {
    tk_sweep_report_free(report);
}

/* A sweep of native operators runs no instructions, and must still end when the budget does. */
static bool is_within_budget(void *context, const tk_sweep_report *so_far) {
    (void)so_far;
    return tk_lua_budget_spend(((const tk_lua_reference *)context)->L);
}

static int sweep(lua_State *L) {
    static const tk_lua_class report_class = {.name = "tilekey.sweep", .release = release_report};
    const tk_op *op = tk_lua_check_op(L, 1);
    if (lua_isnoneornil(L, 2)) {
        lua_settop(L, 1);
        lua_newtable(L);
    }
    tk_lua_table root = tk_lua_table_root(L, 2, "tk.sweep");
    tk_lua_reference reference = {.L = L};
    tk_sweep_options options = {TK_LUA_OPTIONS(L, tk_sweep_options), .proceed = is_within_budget,
                                .context = &reference};
    read_options(&root, op, &options);
    tk_tolerance tolerance = TK_TOLERANCE_INIT;
    if (tk_lua_table_push(&root, "tolerance"))
        tolerance = tk_lua_check_tolerance(L, lua_gettop(L));
    options.tolerance = &tolerance;
    if (tk_lua_table_push(&root, "against")) {
        reference.function = lua_gettop(L);
        options.reference_fn = lua_isfunction(L, -1) ? tk_lua_run_reference : NULL;
        options.reference = tk_lua_test_op(L, reference.function);
        if (!options.reference && !options.reference_fn)
            tk_lua_table_fail(&root, "against must be an operator or a function, not a %s",
                              luaL_typename(L, -1));
    }

    tk_sweep_report **report = (tk_sweep_report **)tk_lua_new_handle(L, &report_class);
    tk_lua_stage *stage = tk_lua_stage_of(L);
    tk_error error;
    tk_status status;
    TK_LUA_AS_CALLER(stage, L, status = tk_sweep(op, &options, report, &error));
    if (status == TK_CANCELLED)
        tk_lua_budget_charge_coroutine(L); /* raises, and says why */
    tk_lua_check(L, status, &error);
    push_report(L, op, &options, *report);
    return 1;
}

void tk_lua_open_sweep(lua_State *L) {
    lua_pushcfunction(L, sweep);
    lua_setfield(L, -2, "sweep");
}
