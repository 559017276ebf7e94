#include "runtime/rig.h"

#define VALUES(...) .list = {.values = TK_ITEMS(uint64_t, __VA_ARGS__)}
#define KEYS(...) .keys = TK_ITEMS(uint64_t, __VA_ARGS__)
#define STRUCTS(...)                                                                                         \
    .structs = (const tk_struct *[]){__VA_ARGS__},                                                           \
    .struct_count = sizeof((const tk_struct *[]){__VA_ARGS__}) / sizeof(tk_struct *)

/* Sets whatever the attributes say. A key below 0 is left to the template, with TILES if that is given. */
static tk_status tile_by_attrs(tk_tiling *tiling, tk_error *error) {
    static const char zeros[TK_TILING_MAX_DATA + 1];
    ck_assert_ptr_null(tk_tiling_infer_output(tiling, 0));
    int64_t key = tk_tiling_attr(tiling, "key")->integer, tiles = tk_tiling_attr(tiling, "tiles")->integer;
    tiling->blocks = (size_t)tk_tiling_attr(tiling, "blocks")->integer;
    if (key >= 0)
        tiling->key = (uint64_t)key;
    if (tiles &&
        tk_tiling_select(tiling, TK_ITEMS(tk_named_value, {"TILES", (uint64_t)tiles}), error) != TK_OK)
        return error->status;
    return tk_tiling_set_data(tiling, zeros, (size_t)tk_tiling_attr(tiling, "bytes")->integer, error);
}

#define BY_ATTRS                                                                                             \
    X_TO_Y,                                                                                                  \
        .tiling = tile_by_attrs,                                                                             \
        .attrs = TK_ITEMS(tk_attr_desc, {.attr = TK_INT_ATTR("key", -1)}, {.attr = TK_INT_ATTR("tiles", 0)}, \
                          {.attr = TK_INT_ATTR("bytes", 0)}, {.attr = TK_INT_ATTR("blocks", 1)})
#define CALL(dtype, ...) .inputs = INPUTS({.info = INFO(dtype, 2)}), .attrs = ATTRS(__VA_ARGS__)
#define SET(name, value) TK_INT_ATTR(#name, value)

static tk_status write_tiles(tk_core *core, const tk_args *args) {
    uint64_t tiles = tk_args_param(core, args, args->context ? args->context : "TILES");
    tk_set_value(core, args->outputs[0], 0, tk_scalar_unsigned(tiles));
    tk_set_value(core, args->outputs[0], 1,
                 tk_scalar_unsigned(args->params[2] + tk_struct_size(args->layout)));
    return tk_core_status(core);
}

static const tk_template *tiles_template(void) {
    return rig_template((tk_template_desc){
        .name = "Tiles",
        .params = TK_ITEMS(tk_param,
                           {.name = "T",
                            .kind = TK_PARAM_DATATYPE,
                            VALUES(TK_FLOAT32, TK_FLOAT16),
                            .binding = TK_FROM_INPUT},
                           {.name = "TILES", .kind = TK_PARAM_UINT, .bits = 4, VALUES(1, 8, 16)},
                           {.name = "ONLY", .kind = TK_PARAM_UINT, .bits = 1, VALUES(100)}),
        .selections =
            TK_ITEMS(tk_selection,
                     {.choices = TK_ITEMS(tk_choice, {.param = "T", VALUES(0, 1)},
                                          {.param = "TILES", VALUES(1)}, {.param = "ONLY", VALUES(100)})},
                     {.choices = TK_ITEMS(tk_choice, {.param = "T", VALUES(0, 1)},
                                          {.param = "TILES", VALUES(8)}, {.param = "ONLY", VALUES(100)}),
                      .struct_name = "Large"},
                     {.choices = TK_ITEMS(tk_choice, {.param = "T", VALUES(0)},
                                          {.param = "TILES", VALUES(16)}, {.param = "ONLY", VALUES(100)}),
                      .deterministic = true})});
}

static const tk_op *template_op(void) {
    return rig_op((tk_op_desc){
        BY_ATTRS, .key_template = tiles_template(), STRUCTS(rig_struct("Small", 1), rig_struct("Large", 3)),
        .kernels =
            TK_ITEMS(tk_kernel, {.name = "half", .run = write_tiles, .when = "T == DT_FLOAT16 && TILES > 1"}),
        .kernel = {.name = "rest", .run = write_tiles}});
}

TEST(a_template_selects_the_struct_and_the_kernel) {
    tk_error error;
    const tk_op *op = template_op();
    const tk_plan *plan = rig_plan(op, (tk_call){CALL(TK_FLOAT16, SET(tiles, 8), SET(bytes, 12))});
    ck_assert_uint_eq(tk_plan_tiling(plan)->key, 0x101);
    ck_assert_str_eq(tk_plan_struct_name(plan), "Large");
    ck_assert_ptr_eq(tk_plan_struct(plan), tk_op_struct(op, 1));
    ck_assert_str_eq(tk_plan_kernel(plan)->name, "half");

    plan = rig_plan(op, (tk_call){CALL(TK_FLOAT32, SET(tiles, 1), SET(bytes, 4))});
    ck_assert_str_eq(tk_plan_struct_name(plan), "Small");
    ck_assert_str_eq(tk_plan_kernel(plan)->name, "rest");
    tk_tensor *tensors[] = {TENSOR(TK_FLOAT32, 2), TENSOR(TK_FLOAT32, 2)};
    ASSERT_OK(tk_launch(rig_runtime(1), plan, tensors, 2, NULL, &error));
    const float *y = tk_tensor_data(tensors[1]);
    ck_assert(y[0] == 1 && y[1] == 104);
}

TEST(a_templates_key_is_checked) {
    tk_error error;
    const tk_op *op = template_op();
    ASSERT_PLAN_FAILS(op, TK_MISMATCH,
                      "the key 1 has T = 1 (float16), but T is bound to input 'x', which is float32",
                      CALL(TK_FLOAT32, SET(key, 1)));
    ASSERT_PLAN_FAILS(op, TK_NO_KERNEL, "TILES", CALL(TK_FLOAT32, SET(key, 0x500)));
    ASSERT_PLAN_FAILS(op, TK_INVALID, "parameter TILES needs a value", CALL(TK_FLOAT32, SET(bytes, 4)));
    ASSERT_PLAN_FAILS(op, TK_MISMATCH, "has 4 bytes, but the key 256 selects Large, which has 12",
                      CALL(TK_FLOAT32, SET(tiles, 8), SET(bytes, 4)));
    ASSERT_PLAN_FAILS(op, TK_NO_KERNEL, "the deterministic switch is off",
                      CALL(TK_FLOAT32, SET(tiles, 16), SET(bytes, 4)));
    const tk_plan *plan =
        rig_plan(op, (tk_call){CALL(TK_FLOAT32, SET(tiles, 16), SET(bytes, 4)), .deterministic = true});
    ck_assert_uint_eq(tk_plan_tiling(plan)->key, 0x200);
    ASSERT_PLAN_FAILS(rig_op((tk_op_desc){BY_ATTRS}), TK_INVALID, "has no template",
                      CALL(TK_INT8, SET(tiles, 1)));
}

TEST_EACH(a_kernel_that_asks_for_an_unknown_parameter_fails, 2) {
    tk_error error;
    const tk_op *op = rig_op((tk_op_desc){BY_ATTRS, .key_template = _i ? tiles_template() : NULL,
                                          STRUCTS(rig_struct("Large", 1)),
                                          .kernel = {.run = write_tiles, .context = "TILE"}});
    tk_tensor *tensors[] = {TENSOR(TK_FLOAT32, 2), TENSOR(TK_FLOAT32, 2)};
    const tk_plan *plan = rig_plan(op, (tk_call){CALL(TK_FLOAT32, SET(key, 0), SET(bytes, 4))});
    ASSERT_FAILS(tk_launch(rig_runtime(1), plan, tensors, 2, NULL, &error), TK_NOT_FOUND,
                 _i ? "TILES" : "no template");
}

static const tk_rules *three_structs(const uint64_t *keys, size_t key_count) {
    return rig_rules((tk_rules_desc){
        .default_struct = "Data",
        .keys = keys,
        .key_count = key_count,
        .rules = TK_ITEMS(tk_rule, {.expr = "TILING_KEY_VAR == 1", .struct_name = "A"},
                          {.expr = "TILING_KEY_VAR >= 10 && TILING_KEY_VAR <= 15", .struct_name = "B"})});
}

TEST(rules_select_the_struct_and_keys_the_kernel) {
    tk_error error;
    const tk_op *op = rig_op(
        (tk_op_desc){BY_ATTRS, .rules = three_structs(NULL, 0),
                     STRUCTS(rig_struct("B", 3), rig_struct("A", 2), rig_struct("Data", 1)),
                     .kernels = TK_ITEMS(tk_kernel, {.name = "listed", .run = write_tiles, KEYS(14, 1)},
                                         {.name = "even",
                                          .run = write_tiles,
                                          KEYS(1),
                                          .when = "8 % TILING_KEY_VAR == 0 || TILING_KEY_VAR == 12"})});
    const struct {
        int64_t key, bytes;
        const char *struct_name, *kernel;
    } cases[] = {
        {1, 8, "A", "listed"}, {14, 12, "B", "listed"}, {12, 12, "B", "even"}, {4, 4, "Data", "even"}};
    for (size_t i = 0; i < TK_COUNT_OF(cases); i++) {
        const tk_plan *plan =
            rig_plan(op, (tk_call){CALL(TK_INT8, SET(key, cases[i].key), SET(bytes, cases[i].bytes))});
        ck_assert_str_eq(tk_plan_struct_name(plan), cases[i].struct_name);
        ck_assert_str_eq(tk_plan_kernel(plan)->name, cases[i].kernel);
    }
    ASSERT_PLAN_FAILS(op, TK_NO_KERNEL, "no kernel has the key 3; there are kernels for 1, 14, and for 8 %",
                      CALL(TK_INT8, SET(key, 3)));
    ASSERT_PLAN_FAILS(op, TK_DIVISION_BY_ZERO, "division", CALL(TK_INT8, SET(key, 0)));
    size_t count;
    const uint64_t *keys = tk_op_keys(op, &count);
    ck_assert(count == 2 && keys[0] == 1 && keys[1] == 14);
}

TEST(rules_that_list_keys_admit_no_others) {
    tk_error error;
    const tk_op *op = rig_op((tk_op_desc){BY_ATTRS, .rules = three_structs(TK_ITEMS(uint64_t, 11, 1)),
                                          .kernel = {.run = write_tiles}});
    const tk_plan *plan = rig_plan(op, (tk_call){CALL(TK_INT8, SET(key, 11), SET(bytes, 5))});
    ck_assert_str_eq(tk_plan_struct_name(plan), "B");
    ck_assert_ptr_null(tk_plan_struct(plan));
    ASSERT_PLAN_FAILS(op, TK_NO_KERNEL, "key 12; there are kernels for 1, 11", CALL(TK_INT8, SET(key, 12)));
}

TEST(with_a_template_rules_give_only_the_default) {
    const tk_rules *rules =
        rig_rules((tk_rules_desc){.default_struct = "Second", .key_template = tiles_template()});
    const tk_op *op = rig_op(
        (tk_op_desc){BY_ATTRS, .rules = rules, STRUCTS(rig_struct("Large", 3), rig_struct("Second", 2))});
    ck_assert_ptr_eq(tk_op_template(op), tk_rules_template(rules));
    ck_assert_str_eq(
        tk_plan_struct_name(rig_plan(op, (tk_call){CALL(TK_FLOAT32, SET(tiles, 1), SET(bytes, 8))})),
        "Second");
    tk_error error;
    ASSERT_OP_FAILS(TK_CONFLICT, "another template", .name = "A", X_TO_Y, .rules = rules,
                    .key_template = tiles_template());
}

TEST(faulty_structs_and_kernels_are_named) {
    tk_error error;
    const tk_struct *small = rig_struct("Small", 1);
    ASSERT_OP_FAILS(TK_NOT_FOUND, "selects the struct Large, but its structs are only Small", .name = "A",
                    X_TO_Y, .key_template = tiles_template(), STRUCTS(small));
    ASSERT_OP_FAILS(TK_NOT_FOUND, "selects the struct Data", .name = "A", X_TO_Y,
                    .rules = three_structs(NULL, 0), STRUCTS(small));
    ASSERT_OP_FAILS(TK_EXISTS, "two structs are named Small", .name = "A", X_TO_Y, STRUCTS(small, small));
    ASSERT_OP_FAILS(TK_INVALID, "struct 1 is NULL", .name = "A", X_TO_Y, STRUCTS(small, NULL));
    ASSERT_OP_FAILS(TK_INVALID, "either `run` or `driver`", .name = "A", X_TO_Y,
                    .kernels = TK_ITEMS(tk_kernel, {.name = "none"}));
    ASSERT_OP_FAILS(TK_INVALID, "all five", .name = "A", X_TO_Y,
                    .kernel = {.driver = &(tk_kernel_driver){0}});
    ASSERT_OP_FAILS(TK_NOT_FOUND, "TILES", .name = "A", X_TO_Y,
                    .kernel = {.run = write_tiles, .when = "TILES == 1"});
    ASSERT_OP_FAILS(TK_NO_KERNEL, "A: ", .name = "A", X_TO_Y, .key_template = tiles_template(),
                    .kernel = {.run = write_tiles, KEYS(7)});
    ASSERT_OP_FAILS(TK_OUT_OF_RANGE, "T is bound to input 0, but there are 0", .name = "A",
                    .outputs = OPERANDS({.name = "y"}), .infer = tile_by_attrs,
                    .key_template = tiles_template());
}

TEST(the_limits_on_blocks_and_data_are_exact) {
    tk_error error;
    const tk_op *op = rig_op((tk_op_desc){BY_ATTRS});
    const tk_plan *plan = rig_plan(
        op, (tk_call){CALL(TK_INT8, SET(blocks, TK_LAUNCH_MAX_BLOCKS), SET(bytes, TK_TILING_MAX_DATA))});
    size_t size;
    ck_assert(tk_tiling_data(tk_plan_tiling(plan), &size) && size == TK_TILING_MAX_DATA);
    ASSERT_PLAN_FAILS(op, TK_OUT_OF_RANGE, "the block count is 0, but must be from 1 to 65535: always set it",
                      CALL(TK_INT8, SET(blocks, 0)));
    ASSERT_PLAN_FAILS(op, TK_OUT_OF_RANGE, "the block count is 65536",
                      CALL(TK_INT8, SET(blocks, TK_LAUNCH_MAX_BLOCKS + 1)));
    ASSERT_PLAN_FAILS(op, TK_LIMIT, "bytes of TilingData", CALL(TK_INT8, SET(bytes, TK_TILING_MAX_DATA + 1)));
    op = rig_op((tk_op_desc){BY_ATTRS, .kernel = {.run = write_tiles, .data_size = 8}});
    ASSERT_PLAN_FAILS(op, TK_MISMATCH, "has 4 bytes, but the kernel of key 0 reads 8",
                      CALL(TK_INT8, SET(bytes, 4)));
}
