/* Findings about one call's arguments. */
#include "rig.h"

static void misalign_a_copy(tk_core *core, const job *given) {
    tk_data_copy(core, tk_view_at(tk_init_buffer(core, TK_FLOAT32, 32), 8 + given->faulty), given->x, 8);
}

static void misalign_a_vector_call(tk_core *core, const job *given) {
    tk_view a = loaded(core, given, 32);
    tk_abs(core, a, tk_view_at(a, 16 + given->faulty), 8);
}

static void misalign_global_memory(tk_core *core, const job *given) {
    tk_view src = tk_view_as(tk_view_at(tk_view_as(given->x, TK_UINT8), 4 + given->faulty), TK_FLOAT32);
    tk_data_copy(core, tk_init_buffer(core, TK_FLOAT32, 8), src, 8);
}

static void drop_a_remainder(tk_core *core, const job *given) {
    tk_data_copy(core, tk_init_buffer(core, TK_FLOAT32, 104), given->x, given->faulty ? 100 : 104);
}

static void compare_part_of_a_repeat(tk_core *core, const job *given) {
    tk_view a = loaded(core, given, 128);
    tk_compare(core, tk_init_buffer(core, TK_UINT8, 32), a, a, TK_CMP_EQ, given->faulty ? 72 : 128);
}

static void copy_ragged_rows(tk_core *core, const job *given) {
    tk_view local = tk_init_buffer(core, TK_FLOAT32, 64);
    tk_rows rows = {.count = 4, .length = 10};
    if (given->faulty)
        tk_data_copy_rows(core, local, given->x, rows);
    else
        tk_data_copy_pad_rows(core, local, given->x, rows, NULL);
}

static void leave_a_ragged_gap(tk_core *core, const job *given) {
    tk_rows rows = {.count = 2, .length = 3, .src_gap = 1, .dst_gap = 8 + given->faulty};
    tk_data_copy_pad_rows(core, tk_init_buffer(core, TK_FLOAT32, 64), given->x, rows, NULL);
}

static void copy_many_rows(tk_core *core, const job *given) {
    tk_view local = tk_init_buffer(core, TK_FLOAT32, 8);
    tk_data_copy_rows(core, local, given->x, (tk_rows){.count = 4095 + given->faulty});
}

static void leave_a_wide_gap(tk_core *core, const job *given) {
    tk_rows rows = {.count = 1, .length = 8, .src_gap = (size_t)8 * (65535 + given->faulty)};
    tk_data_copy_rows(core, tk_init_buffer(core, TK_FLOAT32, 8), given->x, rows);
}

static void pad_widely(tk_core *core, const job *given) {
    tk_padding padding = {.right = 8 + given->faulty};
    tk_data_copy_pad_rows(core, tk_init_buffer(core, TK_FLOAT32, 64), given->x,
                          (tk_rows){.count = 1, .length = 3}, &padding);
}

static void pad_wide_elements(tk_core *core, const job *given) {
    tk_padding padding = {.right = 1, .fill = true, .value = tk_scalar_signed(given->faulty)};
    tk_data_copy_pad_rows(core, tk_init_buffer(core, TK_INT64, 8), tk_view_as(given->x, TK_INT64),
                          (tk_rows){.count = 1, .length = 3}, &padding);
}

static void copy_over_the_source(tk_core *core, const job *given) {
    tk_view a = loaded(core, given, 32);
    tk_data_copy(core, tk_view_at(a, given->faulty ? 8 : 16), a, 16);
}

static void pad_on_any_chip(tk_core *core, const job *given) {
    tk_view local = tk_init_buffer(core, TK_FLOAT32, 8);
    if (given->faulty)
        tk_data_copy_pad(core, local, given->x, 8);
    else
        tk_data_copy(core, local, given->x, 8);
}

static void pad_inside_the_buffer(tk_core *core, const job *given) {
    tk_view a = loaded(core, given, 16);
    tk_data_copy_pad(core, given->faulty ? tk_view_at(a, 8) : given->y, a, 8);
}

static void add_a_missing_dtype(tk_core *core, const job *given) {
    tk_view a = tk_view_as(loaded(core, given, 8), given->faulty ? TK_BFLOAT16 : TK_FLOAT16);
    tk_add(core, a, a, a, 16);
}

static void cast_a_missing_pair(tk_core *core, const job *given) {
    tk_view dst = tk_init_buffer(core, given->faulty ? TK_INT8 : TK_INT32, 8);
    tk_cast(core, dst, loaded(core, given, 8), TK_CAST_RINT, 8);
}

static void combine_as(tk_core *core, const job *given, tk_atomic mode, tk_dtype dtype) {
    tk_view a = tk_view_as(loaded(core, given, 8), dtype);
    tk_set_atomic(core, mode);
    tk_data_copy(core, tk_view_as(given->y, dtype), a, tk_view_count(a));
    tk_set_atomic(core, TK_ATOMIC_NONE);
}

static void add_integers_atomically(tk_core *core, const job *given) {
    combine_as(core, given, TK_ATOMIC_ADD, given->faulty ? TK_INT32 : TK_INT16);
}

static void take_an_atomic_maximum(tk_core *core, const job *given) {
    combine_as(core, given, given->faulty ? TK_ATOMIC_MAX : TK_ATOMIC_ADD, TK_FLOAT32);
}

static void add_without_arithmetic(tk_core *core, const job *given) {
    combine_as(core, given, TK_ATOMIC_ADD, given->faulty ? TK_HIFLOAT8 : TK_INT8);
}

static void compute_in_global_memory(tk_core *core, const job *given) {
    tk_view a = loaded(core, given, 8);
    tk_abs(core, a, given->faulty ? given->x : a, 8);
}

static void copy_between_tensors(tk_core *core, const job *given) {
    tk_data_copy(core, given->y, given->faulty ? given->x : loaded(core, given, 8), 8);
}

static void copy_another_dtype(tk_core *core, const job *given) {
    tk_data_copy(core, tk_init_buffer(core, given->faulty ? TK_INT32 : TK_FLOAT32, 8), given->x, 8);
}

static void use_a_high_flag(tk_core *core, const job *given) {
    tk_set_flag(core, TK_PIPE_V, TK_PIPE_S, TK_CORE_MAX_FLAG_ID + given->faulty);
    tk_wait_flag(core, TK_PIPE_V, TK_PIPE_S, TK_CORE_MAX_FLAG_ID);
}

static const twins cases[] = {
    {.kernel = misalign_a_copy,
     "misaligned",
     "DataCopy: dst starts at element 9 of its buffer, 4 bytes past a multiple of 32"},
    {.kernel = misalign_a_vector_call, "misaligned", "starts at element 17 of its buffer"},
    {.kernel = misalign_global_memory, "misaligned", "src starts 1 bytes past a multiple of its element's 4"},
    {.kernel = drop_a_remainder,
     "dropped-remainder",
     "400 bytes, so the device copies 384 and silently drops the last 16"},
    {.kernel = compare_part_of_a_repeat, "dropped-remainder", "Compare: "},
    {.kernel = copy_ragged_rows, "partial-block", "a row is 10 elements, or 40 bytes"},
    {.kernel = leave_a_ragged_gap, "partial-block", "dst_gap is 9 elements, or 36 bytes"},
    {.kernel = copy_many_rows, "parameter-range", "4096 rows; the device takes at most 4095"},
    {.kernel = leave_a_wide_gap, "parameter-range", "src_gap is 65536 blocks"},
    {.kernel = pad_widely, "parameter-range", "right is 36 bytes; the device takes at most 32"},
    {.kernel = pad_wide_elements, "parameter-range", "padded only with 0"},
    {.kernel = use_a_high_flag, "parameter-range", "the id is 8", .always = true},
    {.kernel = copy_over_the_source, "overlap", "start 32 bytes apart"},
    {.kernel = pad_on_any_chip, "unsupported", "Ascend310P3", .platform = "310P"},
    {.kernel = pad_inside_the_buffer, "unsupported", "both in the unified buffer"},
    {.kernel = add_a_missing_dtype, "unsupported", "bfloat16"},
    {.kernel = cast_a_missing_pair, "unsupported", "int8"},
    {.kernel = add_integers_atomically, "unsupported", "int32", .platform = "310P"},
    {.kernel = take_an_atomic_maximum, "unsupported", "has no atomic max or min", .platform = "310P"},
    {.kernel = add_without_arithmetic, "unsupported", "hifloat8 has no arithmetic", .always = true},
    {.kernel = compute_in_global_memory, "global-operand", "is in global memory"},
    {.kernel = copy_between_tensors, "global-operand", "both in global memory"},
    {.kernel = copy_another_dtype, "dtype-mismatch", "dst is int32 and src is float32", .always = true},
};

TEST_EACH(wrong_operands_are_found, TK_COUNT_OF(cases)) {
    check_twins(&cases[_i]);
}

static const char *const nonsense[] = {
    "has no fixed size",
    "no kind of queue",
    "a queue of 0 buffers",
    "a queue of depth 0",
    "has no fixed size",
    "has no fixed size",
    "300",
    "300",
    "take no padding",
    "narrower than a byte",
    "9 is no mode",
    "9 is no pipe",
    "one single pipe",
    "not a view of any memory",
};

static int chosen;

static void pass_nonsense(tk_core *core, const job *given) {
    tk_view bytes = tk_init_buffer(core, TK_UINT8, 64), y = tk_view_as(given->y, TK_UINT8);
    tk_view nibbles = tk_view_as(bytes, TK_INT4);
    tk_rows row = {.count = 1, .length = 1};
    tk_padding padding = {.left = 1, .fill = true, .value = tk_scalar_signed(300)};
    switch (chosen) {
    case 0: tk_init_buffer(core, TK_STRING, 1); break;
    case 1: tk_init_queue(core, (tk_queue_kind)9, TK_UINT8, 1, 1); break;
    case 2: tk_init_queue(core, TK_QUEUE_IN, TK_UINT8, 1, 0); break;
    case 3: tk_queue_set_depth(core, tk_init_queue(core, TK_QUEUE_IN, TK_UINT8, 1, 1), 0); break;
    case 4: tk_get_value(core, tk_view_as(y, TK_STRING), 0); break;
    case 5: tk_data_copy(core, bytes, tk_view_as(y, (tk_dtype)99), 32); break;
    case 6: tk_set_value(core, bytes, 0, padding.value); break;
    case 7: tk_data_copy_pad_rows(core, bytes, y, row, &padding); break;
    case 8: tk_data_copy_pad_rows(core, y, bytes, row, &padding); break;
    case 9: tk_data_copy_pad(core, nibbles, tk_view_as(y, TK_INT4), 2); break;
    case 10: tk_set_atomic(core, (tk_atomic)9); break;
    case 11: tk_pipe_barrier(core, (tk_pipe)9); break;
    case 12: tk_wait_flag(core, TK_PIPE_V, TK_PIPE_ALL, 0); break;
    default: tk_get_value(core, tk_view_at(nibbles, 1), 0);
    }
}

TEST_EACH(nonsense_is_refused_in_any_mode, 2 * TK_COUNT_OF(nonsense)) {
    static rig r;
    tk_error error;
    rig_init(&r);
    r.grid.checked = _i % 2;
    chosen = _i / 2;
    ASSERT_FAILS(rig_run(&r, pass_nonsense, &error), TK_KERNEL_FAULT, nonsense[chosen]);
}
