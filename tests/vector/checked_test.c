/* Each finding of a vector call, from a kernel that makes the mistake only if `faulty`. */
#include "vector/fixture.h"

static tk_view x, y, z; /* 1,024 float32 each */

#define ONE tk_scalar_signed(1)

/* Runs the kernel both ways. The mended one must be silent. */
#define TWINS(name, platform, message, ...)                                                                  \
    TEST_EACH(name, 2) {                                                                                     \
        const bool faulty = _i;                                                                              \
        set_up(platform);                                                                                    \
        __VA_ARGS__;                                                                                         \
        judge(faulty, message);                                                                              \
    }

static void set_up(const char *platform) {
    begin(platform, true);
    x = buffer(TK_FLOAT32, 1024), y = buffer(TK_FLOAT32, 1024), z = buffer(TK_FLOAT32, 1024);
}

static void judge(bool faulty, const char *message) {
    ck_assert_msg(findings.diagnostics == faulty, "%zu findings: %s", findings.diagnostics, findings.text);
    if (faulty) {
        ASSERT_CONTAINS(findings.text, message);
        ASSERT_CONTAINS(findings.text, "checked_test.c:");
    }
}

#define AS(view, dtype) tk_view_as(view, TK_##dtype)
#define EITHER(view, bad, good) tk_view_as(view, faulty ? TK_##bad : TK_##good)

/* ---- What the platform lacks ---- */

TWINS(bfloat16_arithmetic, "910B",
      "Add: on Ascend910B1 it takes float32, float16, int32, int16, not bfloat16",
      tk_view v = EITHER(x, BFLOAT16, FLOAT16);
      tk_add(core, v, v, v, 8))
TWINS(bfloat16_on_the_950, "950", "not float64", tk_view v = EITHER(x, FLOAT64, BFLOAT16);
      tk_add(core, v, v, v, 8))
TWINS(a_missing_call, "910B", "Subs: Ascend910B1 does not have this call",
      faulty ? tk_subs(core, y, x, ONE, 8) : tk_adds(core, y, x, tk_scalar_real(-1), 8))
TWINS(a_missing_cast, "910B", "has no cast from float32 to int8",
      tk_cast(core, EITHER(y, INT8, INT16), x, TK_CAST_RINT, 8))
TWINS(a_missing_cast_target, "310P", "not bfloat16",
      tk_cast(core, EITHER(y, BFLOAT16, FLOAT16), x, TK_CAST_NONE, 8))
TWINS(a_missing_rounding, "910B",
      "for float32 to bfloat16, Ascend910B1 has the modes rint, floor, ceil, round, trunc, not none",
      tk_cast(core, AS(y, BFLOAT16), x, faulty ? TK_CAST_NONE : TK_CAST_RINT, 8))
TWINS(a_missing_scale, "910B", "this block has set none", if (!faulty) tk_set_deq_scale(core, 1);
      tk_cast(core, AS(y, FLOAT16), AS(x, INT32), TK_CAST_NONE, 8))
TWINS(an_ordering_of_int32, "910B", "for int32, Ascend910B1 has the modes eq, not lt",
      tk_compare(core, z, AS(x, INT32), AS(y, INT32), faulty ? TK_CMP_LT : TK_CMP_EQ, 64))
TWINS(a_missing_order, "310P", "not value",
      tk_whole_reduce_max(core, y, x, faulty ? TK_ORDER_VALUE : TK_ORDER_VALUE_INDEX, 64))
TWINS(a_missing_pattern, "310P", "not all",
      tk_gather_mask(core, y, x, faulty ? TK_PATTERN_ALL : TK_PATTERN_ODD, 64))
TWINS(strided_64_bit_elements, "950", "has only the count form for int64",
      RUN(ABS, faulty ? &(tk_repeats){.times = 1} : NULL, 32, AS(y, INT64), .src0 = AS(x, INT64)))

TWINS(saturation_on_the_310p, "310P", "SetCtrlSpr: Ascend310P3 does not have this call",
      faulty ? tk_set_saturation(core, true) : tk_set_deq_scale(core, 2))
TWINS(a_scale_on_the_310b, "310B", "does not have this call",
      faulty ? tk_set_deq_scale(core, 2) : tk_data_cache_clean_and_invalid(core, NULL))
TWINS(a_counter_on_the_910a, "910A", "has no counter masks",
      tk_set_vector_mask(core, (tk_mask){faulty ? TK_MASK_COUNTER : TK_MASK_FIRST, {8}}))
TWINS(a_counted_copy, "910B", "has no count form",
      RUN(COPY, faulty ? NULL : &(tk_repeats){.times = 1}, 64, y, .src0 = x))
TWINS(a_masked_tanh, "950", "has only the count form",
      RUN(TANH, faulty ? &(tk_repeats){.times = 1} : NULL, 64, y, .src0 = x))
TWINS(a_masked_and_of_int32, "910B", "error: block 0: And", tk_view v = EITHER(x, INT32, INT16);
      RUN(BIT_AND, REPEATS(1), .dst = v, .src0 = v, .src1 = v))
TWINS(a_strided_cast_of_float64, "950", "only the count form for float64",
      RUN(CAST, REPEATS(1), .dst = y, .src0 = EITHER(x, FLOAT64, INT64), .mode = TK_CAST_RINT))
TWINS(an_ordering_of_float64, "950", "has the modes eq, not gt",
      tk_compare_scalar(core, z, AS(x, FLOAT64), ONE, faulty ? TK_CMP_GT : TK_CMP_EQ, 32))

/* ---- Alignment and remainders ---- */

TWINS(a_misaligned_source, "910B", "src1 starts at element 4 of its buffer",
      tk_add(core, z, x, tk_view_at(y, faulty ? 4 : 8), 8))
TWINS(a_misaligned_dst, "910B", "dst starts at element 1 of its buffer",
      tk_create_vec_index(core, tk_view_at(y, faulty), ONE, 8))
TWINS(a_misaligned_pair, "910B", "4 bytes past a multiple of 8",
      tk_reduce_max(core, tk_view_at(y, faulty ? 1 : 2), x, z, TK_ORDER_VALUE_INDEX, 100))
TWINS(misaligned_block_sums, "910B", "16 bytes past a multiple of 32",
      tk_block_reduce_sum(core, tk_view_at(y, faulty ? 4 : 8), x, 64))
TWINS(a_misaligned_offset, "910B", "offset 1 is 3, which is no multiple of 4 bytes",
      tk_gather(core, y, x, BUFFER(TK_UINT32, 0, faulty ? 3 : 12), tk_scalar_signed(0), 2))
TWINS(a_dropped_comparison, "910B",
      "the count 100 is no multiple of 64 (256 bytes), so the last 36 are skipped",
      tk_compare(core, z, x, y, TK_CMP_LT, faulty ? 100 : 128))
TWINS(a_halved_and, "910B", "only half of the int32 elements", tk_view v = EITHER(x, INT32, INT16);
      tk_bit_or(core, v, v, v, 8))

/* ---- Ranges ---- */

TWINS(too_many_repeats, "910B", "the number of repeats is 256, and can be at most 255",
      RUN(ABS, REPEATS(255 + faulty, .dst = tk_strides_of(1, 0), .src0 = tk_strides_of(1, 0)), .dst = y,
          .src0 = x))
TWINS(a_long_repeat_stride, "910B", "the repeat stride of src0 is 256, and can be at most 255",
      RUN(ABS, REPEATS(1, .src0 = tk_strides_of(1, 255 + faulty)), .dst = y, .src0 = x))
TWINS(a_long_copy_stride, "910B", "at most 4095",
      RUN(COPY, REPEATS(1, .dst = tk_strides_of(1, 4095 + faulty)), .dst = y, .src0 = x))
TWINS(a_long_block_stride, "910B", "the block stride of src1 is 256",
      RUN(ADD, REPEATS(1, tk_mask_first(8), .src1 = tk_strides_of(255 + faulty, 8)), .dst = z, .src0 = x,
          .src1 = y))
TWINS(a_block_stride_in_a_sum, "910B", "the block stride of src0 is 2, and can be at most 1",
      RUN(REDUCE_SUM, REPEATS(2, .src0 = tk_strides_of(1 + faulty, 16)), .dst = y, .src0 = x, .scratch = z))
TWINS(no_block_stride, "910B", "the block stride of dst is 0",
      RUN(ABS, REPEATS(1, .dst = tk_strides_of(!faulty, 8)), .dst = y, .src0 = x))
TWINS(a_long_mask, "910B", "the mask is 65, and can be at most 64",
      RUN(ABS, REPEATS(1, tk_mask_first(64 + faulty)), .dst = y, .src0 = x))
TWINS(high_mask_bits, "910B", "beyond the 64 lanes",
      RUN(ABS, REPEATS(1, {TK_MASK_BITS, {5, faulty}}), .dst = y, .src0 = x))
TWINS(a_long_shift, "910B", "the shift is 33, and can be at most 32",
      tk_shift_left(core, AS(y, INT32), AS(x, INT32), tk_scalar_signed(32 + faulty), 8))
TWINS(half_a_byte, "910B", "two int4 elements share a byte",
      tk_cast(core, AS(y, INT4), AS(x, FLOAT16), TK_CAST_NONE, 8 + faulty))
TWINS(part_of_a_brcb, "910B", "the count is 9, and the device takes 8", tk_brcb(core, y, x, 8 + faulty))
TWINS(part_of_a_sort, "910B", "the count is 33, and the device sorts 32",
      tk_sort(core, z, x, AS(y, UINT32), 32 + faulty))

TWINS(a_long_sort, "910B", "at most 8160", tk_view scores = buffer(TK_FLOAT32, 8192);
      tk_sort(core, buffer(TK_INT64, 8192), scores, AS(scores, UINT32), faulty ? 8192 : 8160))
TWINS(a_far_half, "950", "the highest offset is 131072", tk_view far = buffer(TK_FLOAT16, 65600);
      tk_gather(core, AS(y, FLOAT16), far, BUFFER(TK_UINT32, 131070 + 2 * faulty), tk_scalar_signed(0), 1))
TWINS(a_long_gather, "910B", "keeps its repeats in 8 bits", tk_view offsets = buffer(TK_UINT32, 16384);
      tk_gather(core, AS(offsets, FLOAT32), x, offsets, tk_scalar_signed(0), 16383 + faulty))
TWINS(results_on_one_place, "910A", "the repeat stride of dst is 0",
      RUN(WHOLE_REDUCE_SUM, REPEATS(2, .dst = tk_strides_of(1, !faulty)), .dst = AS(y, FLOAT16),
          .src0 = AS(x, FLOAT16)))
TWINS(a_falling_progression, "910B", "warning: block 0: ArithProgression: the step is negative",
      tk_arith_progression(core, y, ONE, tk_scalar_signed(faulty ? -1 : 1), 8))
TWINS(a_sum_of_nothing, "950", "nothing to reduce", tk_reduce_sum(core, y, x, z, !faulty))
TWINS(no_lanes_on_the_310p, "310P", "a mask of no lanes",
      RUN(ABS, REPEATS(1, tk_mask_first(!faulty)), .dst = y, .src0 = x))
TWINS(no_lanes_past_the_end, "910B", "dst starts past the end of the unified buffer",
      tk_view last = buffer(TK_UINT8, 180 * 1024);
      RUN(ABS, REPEATS(1, tk_mask_first(0)),
          .dst = AS(tk_view_at(last, last.size - (faulty ? 0 : 32)), FLOAT32), .src0 = x))
TWINS(a_mask_left_behind, "910B", "[unknown-mask]", tk_set_vector_mask(core, tk_mask_first(8));
      faulty ? tk_reduce_max(core, y, x, z, TK_ORDER_VALUE, 64) : tk_reduce_sum(core, y, x, z, 64);
      RUN(ABS, REPEATS(1, {.kind = TK_MASK_STICKY}), .dst = y, .src0 = x))

/* ---- Overlap ---- */

TWINS(a_formula_in_place, "910B", "warning: block 0: Sigmoid: dst overlaps src0",
      tk_sigmoid(core, faulty ? x : y, x, 100))
TWINS(widening_from_the_lower_half, "910B", "repeat 1 reads from src0 what repeat 0 wrote",
      tk_cast(core, x, tk_view_at(AS(x, FLOAT16), faulty ? 0 : 256), TK_CAST_NONE, 256))
TWINS(brcb_on_its_next_elements, "910B", "error: block 0: Brcb: repeat 1 reads",
      tk_brcb(core, faulty ? x : y, x, 16))
TWINS(gather_from_its_results, "910B", "error: block 0: Gather: repeat 1 reads from src0",
      tk_gather(core, faulty ? x : y, x, AS(z, UINT32), tk_scalar_signed(0), 65))
TWINS(packing_ahead, "910B", "error: block 0: GatherMask: repeat 1 reads",
      tk_gather_mask(core, tk_view_at(x, faulty ? 64 : 0), tk_view_at(x, faulty ? 0 : 8), TK_PATTERN_EVEN,
                     128))
TWINS(transposing_onto_the_next_repeat, "910B", "repeat 1 reads from src", tk_view from[16], to[16];
      for (size_t i = 0; i < 16; i++) from[i] = tk_view_at(x, 8 * i),
      to[i] = tk_view_at(from[i], 128 * faulty);
      tk_trans_data_to_5hd(core, to, from,
                           (tk_transposition){.times = 2, .dst_stride = 16, .src_stride = 16}))
TWINS(a_shifted_dst, "910B", "warning: block 0: Abs: dst overlaps src0",
      tk_abs(core, tk_view_at(x, faulty ? 8 : 0), x, 64))
TWINS(a_later_read, "910B", "repeat 1 reads from src0 what repeat 0 wrote",
      tk_abs(core, tk_view_at(x, faulty ? 64 : 0), tk_view_at(x, faulty ? 0 : 64), 256))
TWINS(interleaved_rows, "910B", "warning: block 0: Abs: dst overlaps",
      RUN(ABS, REPEATS(4, tk_mask_first(faulty ? 33 : 32)), .dst = x, .src0 = tk_view_at(x, 32)))
TWINS(accumulating_in_src0, "910B", "repeat 1 reads from src0 what repeat 0 wrote",
      tk_strides still = tk_strides_of(1, 0);
      RUN(ADD, REPEATS(2, .dst = still, .src0 = still, .src1 = still), .dst = y, .src0 = faulty ? y : x,
          .src1 = faulty ? x : y))
TWINS(widening_in_place, "910B", "warning: block 0: Cast: dst overlaps",
      tk_cast(core, faulty ? x : y, AS(x, FLOAT16), TK_CAST_NONE, 64))
TWINS(a_sum_on_a_later_repeat, "910B", "the unread rest of src0",
      tk_whole_reduce_sum(core, tk_view_at(x, faulty ? 64 : 0), x, 128))
TWINS(brcb_in_place, "910B", "warning: block 0: Brcb: dst overlaps src0",
      tk_brcb(core, tk_view_at(x, faulty ? 0 : 8), x, 8))
TWINS(gather_in_place, "910B", "warning: block 0: Gather: dst overlaps src0",
      tk_gather(core, faulty ? x : y, x, AS(z, UINT32), tk_scalar_signed(0), 8))
TWINS(sort_in_place, "910B", "dst overlaps src0", tk_sort(core, faulty ? x : z, x, AS(y, UINT32), 32))

/* ---- Memory ---- */

TWINS(no_scratch, "910B", "needs 32 bytes of scratch",
      tk_reduce_max(core, y, x, faulty ? (tk_view){0} : z, TK_ORDER_VALUE_INDEX, 100))
TWINS(a_scratch_without_indices, "910B", "needs 128 bytes of scratch, and has 124",
      tk_reduce_min(core, y, x, tk_view_slice(z, 0, 32 - faulty), TK_ORDER_VALUE, 1024))
TWINS(a_scratch_without_a_second_round, "910B", "needs 160 bytes of scratch",
      tk_reduce_min(core, y, x, tk_view_slice(z, 0, faulty ? 32 : 40), TK_ORDER_VALUE_INDEX, 1024))
TWINS(no_scratch_on_the_950, "950", "needs 32 bytes of scratch",
      tk_reduce_sum(core, y, x, (tk_view){0}, 256 + faulty))
TWINS(reading_the_scratch, "910B", "what was left in the scratch of the ReduceMax of line",
      tk_reduce_max(core, y, x, faulty ? x : z, TK_ORDER_VALUE, 100);
      tk_get_value(core, x, 0))
TWINS(an_offset_of_garbage, "910B", "src1 reads element 1 of its buffer, which is garbage",
      tk_view offsets = tk_init_buffer(core, TK_UINT32, 8);
      tk_set_value(core, offsets, 0, tk_scalar_signed(0));
      tk_gather(core, y, x, offsets, tk_scalar_signed(0), 1 + faulty))
TWINS(data_in_the_reserve, "910B", "Select", buffer(TK_UINT8, (184 - 12) * 1024 + 32 * faulty);
      tk_select(core, y, z, x, x, 64))

/* ---- Mistakes that fail in any mode ---- */

#define REFUSED(name, message, ...)                                                                          \
    TEST(name) {                                                                                             \
        begin("910B", false);                                                                                \
        x = counting(TK_FLOAT32, 64), y = buffer(TK_FLOAT32, 64);                                            \
        __VA_ARGS__;                                                                                         \
        tk_abs(core, y, x, 64);                                                                              \
        ASSERT_FAULT(message);                                                                               \
        ck_assert(get(y, 1) == 0);                                                                           \
    }

REFUSED(a_count_past_the_view, "src0 reaches element 64", tk_abs(core, y, x, 65))
REFUSED(a_count_that_overflows, "out-of-bounds", tk_abs(core, y, x, SIZE_MAX / 4 + 2))
REFUSED(mixed_dtypes, "src1 is int32, and must be float32 here", tk_add(core, y, x, AS(x, INT32), 8))
REFUSED(another_dst, "dst is float16, and must be float32 here", tk_abs(core, AS(y, FLOAT16), x, 8))
REFUSED(an_integer_root, "on the host it takes float32, float16, float64, bfloat16, not int32",
        tk_sqrt(core, AS(y, INT32), AS(x, INT32), 8))
REFUSED(an_unknown_dtype, "not an unknown dtype", x.dtype = 63; tk_abs(core, y, x, 8))
REFUSED(an_unknown_mode, "it has no mode 8", tk_cast(core, y, x, 8, 8))
REFUSED(a_hybrid_cast_to_another_dtype, "only to hifloat8", tk_cast(core, y, x, TK_CAST_HYBRID, 8))
REFUSED(an_unknown_mask, "there is no kind of mask 9", tk_set_vector_mask(core, (tk_mask){.kind = 9}))
REFUSED(an_unknown_call, "has no call 999", tk_vector_run(core, 999, NULL))
REFUSED(a_call_of_the_core, "has no call", tk_vector_run(core, TK_VECTOR_SYNC_ALL, NULL))
REFUSED(repeats_for_a_count_form, "it takes no mask, repeats or strides",
        RUN(SORT, REPEATS(1), .dst = y, .src0 = x))

TEST(an_input_is_not_written) {
    begin("910B", false);
    tk_view input = buffer(TK_FLOAT32, 8);
    input.space = TK_SPACE_INPUT;
    tk_duplicate(core, input, ONE, 8);
    ASSERT_FAULT("read-only");
}

TEST(the_910b_has_the_documented_casts) {
    unsigned pairs = 0;
    for (unsigned pair = 0; pair < TK_DTYPE_LIMIT * TK_DTYPE_LIMIT; pair++)
        pairs += tk_cast_modes(TK_FAMILY_910B, pair / TK_DTYPE_LIMIT, pair % TK_DTYPE_LIMIT) != 0;
    ck_assert_uint_eq(pairs, 25);
    ck_assert_uint_eq(tk_cast_modes(TK_FAMILY_910B, TK_FLOAT16, TK_FLOAT32), 1 << TK_CAST_NONE);
    ck_assert_uint_eq(tk_cast_modes(99, TK_FLOAT16, TK_FLOAT32), 0);
}

TEST(a_device_has_no_dtype_that_the_host_lacks) {
    for (tk_vector_op op = 0; tk_vector_call_at(op); op++)
        for (tk_family family = 0; tk_family_name(family); family++)
            ck_assert_uint_eq(tk_vector_call_at(op)->device_dtypes[family] & ~tk_vector_call_at(op)->dtypes,
                              0);
}
