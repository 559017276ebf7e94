/* Masks, repeats and strides, against a model that finds each lane's address by the device's formula. */
#include "vector/fixture.h"

enum { BYTES = 8192, TRIALS = 60 };

static tk_strides random_strides(uint64_t *seed, bool distinct) {
    uint64_t random = test_random(seed);
    uint32_t block = (uint32_t)(random >> 8) % 3 + distinct, repeat = (uint32_t)(random >> 32) % 10;
    return random % 3 == 0 ? (tk_strides){0} : tk_strides_of(block, repeat + (distinct ? 7 * block + 1 : 0));
}

static tk_repeats random_repeats(uint64_t *seed, size_t lanes) {
    tk_repeats repeats = {.times = test_random(seed) % 6, .mask.kind = test_random(seed) % TK_MASK_STICKY};
    uint64_t *value = repeats.mask.value;
    value[0] = test_random(seed);
    value[0] &= test_random(seed);
    value[1] = test_random(seed) >> value[0] % 64;
    if (repeats.mask.kind != TK_MASK_BITS)
        value[0] = value[1] % (repeats.mask.kind == TK_MASK_FIRST ? lanes + 1 : 5 * lanes);
    repeats.dst = random_strides(seed, true);
    repeats.src0 = random_strides(seed, false);
    repeats.src1 = random_strides(seed, false);
    return repeats;
}

static bool is_active(const tk_repeats *repeats, size_t lanes, size_t at) {
    const uint64_t *value = repeats->mask.value;
    size_t lane = at % lanes;
    if (repeats->mask.kind == TK_MASK_COUNTER)
        return at < value[0];
    return at / lanes < repeats->times &&
           (repeats->mask.kind == TK_MASK_ALL ||
            (repeats->mask.kind == TK_MASK_FIRST ? lane < value[0] : value[lane / 64 % 2] >> lane % 64 & 1));
}

static size_t index_of(tk_view view, tk_strides strides, size_t lanes, size_t at) {
    size_t block = TK_BLOCK_BYTES / tk_dtype_size(view.dtype), lane = at % lanes;
    return strides.given ? (at / lanes * strides.repeat + lane / block * strides.block) * block + lane % block
                         : at;
}

/* Small whole numbers, so that every sum is exact in any order and dtype. */
static tk_view small_numbers(tk_dtype dtype, uint64_t *seed, unsigned limit) {
    tk_view view = buffer(dtype, BYTES / tk_dtype_size(dtype));
    for (size_t i = 0; i < tk_view_count(view); i++)
        tk_scalar_store(dtype, view.data, i, tk_scalar_unsigned(test_random(seed) % limit), NULL);
    return view;
}

static void check_elementwise(tk_vector_op op, tk_vector_args args, uint64_t *seed) {
    size_t size = tk_dtype_size(args.dst.dtype),
           lanes = TK_REPEAT_BYTES / TK_MAX(size, tk_dtype_size(args.src0.dtype));
    tk_repeats repeats = random_repeats(seed, lanes);
    char want[BYTES];
    memset(args.dst.data, 0, BYTES);
    tk_duplicate(core, args.dst, tk_scalar_signed(3), BYTES / size);
    memcpy(want, args.dst.data, BYTES);
    for (size_t at = 0; at < 6 * lanes; at++) {
        if (!is_active(&repeats, lanes, at))
            continue;
        long double a = get(args.src0, index_of(args.src0, repeats.src0, lanes, at));
        long double b = get(args.src1, index_of(args.src1, repeats.src1, lanes, at));
        bool bit = ((uint8_t *)args.bits.data)[at / 8] >> at % 8 & 1;
        long double result = op == TK_VECTOR_ADD           ? a + b
                             : op == TK_VECTOR_AXPY        ? 2 * a + 3
                             : op == TK_VECTOR_CAST || bit ? a
                                                           : b;
        tk_scalar_store(args.dst.dtype, want, index_of(args.dst, repeats.dst, lanes, at),
                        tk_scalar_real((double)result), NULL);
    }
    args.repeats = &repeats;
    tk_vector_run(core, op, &args);
    if (tk_core_status(core) != TK_OK || memcmp(args.dst.data, want, BYTES) != 0)
        ck_abort_msg("%s with mask kind %d differs: %s", tk_vector_call_at(op)->name, repeats.mask.kind,
                     findings.text);
}

TEST_EACH(elementwise_calls_touch_just_their_lanes, NUMBER_DTYPES) {
    tk_dtype dtype = number_dtypes[_i];
    uint64_t seed = _i;
    begin("910B", false);
    tk_vector_args args = {.dst = small_numbers(dtype, &seed, 1),
                           .bits = small_numbers(TK_UINT8, &seed, 256),
                           .src0 = small_numbers(dtype, &seed, 50),
                           .src1 = small_numbers(dtype, &seed, 50),
                           .scalar = tk_scalar_signed(2)};
    for (int trial = 0; trial < TRIALS; trial++) {
        check_elementwise(TK_VECTOR_ADD, args, &seed);
        check_elementwise(TK_VECTOR_AXPY, args, &seed);
        check_elementwise(TK_VECTOR_SELECT, args, &seed);
        tk_vector_args cast = args;
        cast.dst = tk_view_as(args.dst, number_dtypes[trial % NUMBER_DTYPES]);
        check_elementwise(TK_VECTOR_CAST, cast, &seed);
    }
}

/* The sum, and the first largest with its place, of the active lanes from `first` to `end`. */
typedef struct summary {
    bool any;
    long double sum, largest;
    size_t index;
} summary;

static summary summarise(tk_view src, const tk_repeats *repeats, size_t first, size_t end) {
    size_t lanes = TK_REPEAT_BYTES / tk_dtype_size(src.dtype);
    summary found = {.largest = -1};
    for (size_t at = first; at < end; at++)
        if (is_active(repeats, lanes, at)) {
            long double value = get(src, index_of(src, repeats->src0, lanes, at));
            found = (summary){true, found.sum + value, fmaxl(value, found.largest),
                              value > found.largest ? at - first : found.index};
        }
    return found;
}

static void check_reductions(tk_view src, tk_view sums, tk_view largest, const tk_repeats *repeats,
                             int scope) {
    size_t size = tk_dtype_size(src.dtype), lanes = TK_REPEAT_BYTES / size;
    size_t group = scope == 0 ? 6 * lanes : scope == 1 ? lanes : lanes / 8, slots = scope == 2 ? 1 : 2;
    tk_view indices = tk_view_as(largest, size == 2 ? TK_UINT16 : size == 4 ? TK_UINT32 : TK_UINT64);
    tk_duplicate(core, sums, tk_scalar_signed(-1), BYTES / size);
    tk_duplicate(core, largest, tk_scalar_signed(-1), BYTES / size);
    tk_vector_run(core, TK_VECTOR_REDUCE_SUM + 3 * scope,
                  (&(tk_vector_args){repeats, .dst = sums, .src0 = src}));
    tk_vector_run(core, TK_VECTOR_REDUCE_MAX + 3 * scope,
                  (&(tk_vector_args){repeats, .dst = largest, .src0 = src, .mode = TK_ORDER_VALUE_INDEX}));
    for (size_t first = 0; first < 6 * lanes; first += group) {
        summary want = summarise(src, repeats, first, first + group);
        if (scope == 0 && repeats->src0.given)
            want.index = want.index / lanes * repeats->src0.repeat * (lanes / 8) + want.index % lanes;
        size_t stride = repeats->dst.given ? repeats->dst.repeat : 1;
        size_t at = first / lanes * stride * (scope == 2 ? 8 : 1) + first % lanes / group;
        if (at * slots * size < BYTES &&
            (get(sums, at) != (want.any ? want.sum : -1) || get(largest, at * slots) != want.largest ||
             (want.any && slots == 2 && get(indices, 2 * at + 1) != want.index)))
            ck_abort_msg("scope %d differs from lane %zu, with mask kind %d", scope, first,
                         repeats->mask.kind);
    }
}

TEST_EACH(reductions_see_just_their_lanes, 5) {
    tk_dtype dtype = (const tk_dtype[]){TK_FLOAT32, TK_FLOAT16, TK_FLOAT64, TK_INT16, TK_INT64}[_i];
    uint64_t seed = _i;
    begin("910B", false);
    tk_view src = small_numbers(dtype, &seed, dtype == TK_FLOAT16 ? 3 : 40);
    tk_view sums = small_numbers(dtype, &seed, 1), largest = small_numbers(dtype, &seed, 1);
    for (int trial = 0; trial < 3 * TRIALS; trial++) {
        tk_repeats repeats = random_repeats(&seed, TK_REPEAT_BYTES / tk_dtype_size(dtype));
        repeats.dst.repeat = repeats.dst.repeat % 3 + 1;
        check_reductions(src, sums, largest, &repeats, trial % 3);
    }
    ASSERT_RUNNING();
}

TEST(the_mask_sticks_until_a_call_replaces_it) {
    begin("910B", true);
    tk_view y = buffer(TK_FLOAT32, 128);
    tk_repeats sticky = {1, {TK_MASK_STICKY, {0}}, {0}, {0}, {0}};
    tk_set_vector_mask(core, (tk_mask){TK_MASK_BITS, {5}});
    RUN(DUPLICATE, &sticky, .dst = y, .scalar = tk_scalar_real(1));
    ASSERT_HOLDS(y, 1, 0, 1, 0);
    RUN(DUPLICATE, REPEATS(1, tk_mask_first(2)), .dst = y, .scalar = tk_scalar_real(2));
    RUN(DUPLICATE, &sticky, .dst = y, .scalar = tk_scalar_real(3));
    ASSERT_HOLDS(y, 3, 3, 1, 0);
    tk_set_vector_mask(core, (tk_mask){TK_MASK_COUNTER, {66}});
    RUN(DUPLICATE, &sticky, .dst = y, .scalar = tk_scalar_real(4));
    ASSERT_HOLDS(tk_view_at(y, 63), 4, 4, 4, 0);
    tk_abs(core, y, y, 1);
    RUN(DUPLICATE, &sticky, .dst = y, .scalar = tk_scalar_real(5));
    ASSERT_HOLDS(tk_view_at(y, 63), 5, 4);
}

TEST(a_stride_of_0_accumulates_rows) {
    begin("910B", true);
    tk_view rows = counting(TK_FLOAT32, 192), sum = buffer(TK_FLOAT32, 64);
    RUN(ADD, REPEATS(3, .dst = tk_strides_of(1, 0), .src1 = tk_strides_of(1, 0)), .dst = sum, .src0 = rows,
        .src1 = sum);
    ASSERT_HOLDS(sum, 192, 195, 198);
}

TEST(only_active_lanes_need_to_be_in_bounds) {
    begin("910B", false);
    tk_view y = tk_view_slice(buffer(TK_FLOAT32, 256), 0, 64 + 18);
    tk_repeats repeats = {2, tk_mask_first(10), .dst = tk_strides_of(2, 8)};
    RUN(DUPLICATE, &repeats, .dst = y, .scalar = tk_scalar_real(1));
    ASSERT_HOLDS(tk_view_at(y, 79), 0, 1, 1, 0);
    repeats.mask = tk_mask_first(11);
    RUN(DUPLICATE, &repeats, .dst = y, .scalar = tk_scalar_real(1));
    ASSERT_FAULT("dst reaches element 82");
}

TEST(repeats_are_limited) {
    begin("910B", false);
    tk_view y = buffer(TK_INT32, 8);
    tk_repeats repeats = {
        TK_VECTOR_MAX_REPEATS, tk_mask_first(1), tk_strides_of(1, 0), tk_strides_of(1, 0), {0}};
    RUN(ADDS, &repeats, .dst = y, .src0 = y, .scalar = tk_scalar_signed(1));
    ASSERT_HOLDS(y, TK_VECTOR_MAX_REPEATS, 0);
    repeats.times++;
    RUN(ADDS, &repeats, .dst = y, .src0 = y, .scalar = tk_scalar_signed(1));
    ASSERT_FAULT("the number of repeats is 65536, and can be at most 65535");
}

/* ---- Any arguments at all ---- */

static size_t any_size(uint64_t *seed) {
    uint64_t random = test_random(seed);
    return random % 8 == 0 ? ~(random >> 8 & 0xFF) >> (random >> 16) % 64
                           : (random >> 8) % (random % 8 < 5 ? 10 : 300);
}

static tk_view any_view(tk_view arena, tk_dtype usual, uint64_t *seed) {
    tk_view bytes = tk_view_slice(arena, test_random(seed) % 40 * 32, test_random(seed) % 4096);
    return tk_view_as(bytes, test_random(seed) % 12 ? usual : test_random(seed) % 42);
}

/* Only dst may change. A sanitizer watches the stack and the arithmetic. */
TEST_EACH(no_arguments_reach_outside_their_views, 4) {
    uint64_t seed = _i;
    size_t completed = 0;
    static uint8_t before[4096];
    for (int trial = 0; trial < 2500; trial++) {
        begin(_i / 2 ? "950" : "910B", _i % 2);
        tk_view arena = buffer(TK_UINT8, sizeof before);
        tk_vector_op op = test_random(&seed) % (TK_VECTOR_SORT + 1);
        tk_dtype dtype = number_dtypes[test_random(&seed) % (_i % 2 ? 2 : NUMBER_DTYPES)];
        for (size_t i = 0; i < sizeof before; i += 4)
            before[i] = (uint8_t)(i * 2 % 251 & ~7u);
        memcpy(arena.data, before, sizeof before);
        tk_repeats repeats = {.times = any_size(&seed), .mask.kind = test_random(&seed) % 6};
        for (tk_strides *strides[] = {&repeats.dst, &repeats.src0, &repeats.src1}, **s = strides;
             s < strides + 3; s++) {
            **s = (tk_strides){test_random(&seed) % 2, (uint32_t)any_size(&seed), 0};
            (*s)->repeat = (uint32_t)any_size(&seed);
        }
        repeats.mask.value[0] = any_size(&seed);
        tk_vector_args args = {trial % 2 ? &repeats : NULL, any_size(&seed), .scalar = tk_scalar_signed(8),
                               .mode = trial % 5};
        args.dst = any_view(arena, dtype, &seed), args.bits = any_view(arena, dtype, &seed);
        args.src0 = any_view(arena, dtype, &seed), args.scratch = args.src0;
        args.src1 = any_view(arena, op >= TK_VECTOR_GATHER ? TK_UINT32 : dtype, &seed);
        tk_vector_run(core, op, &args);
        completed += tk_core_status(core) == TK_OK;
        memcpy(args.dst.data, before + ((char *)args.dst.data - (char *)arena.data), args.dst.size);
        if (memcmp(arena.data, before, sizeof before) != 0)
            ck_abort_msg("trial %d: %s wrote outside dst", trial, tk_vector_call_at(op)->name);
    }
    ck_assert_uint_gt(completed, 200);
}
