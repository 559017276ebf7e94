/* The computing calls of a vector core. docs/vector-calls.md gives each one's dtypes and rules.
 *
 * Every call has a count form, named as in Lua, which works on the first `count` elements:
 *
 *     tk_add(core, z, x, y, count);
 *
 * For masks, repeats and strides, give tk_vector_run the same arguments by name:
 *
 *     tk_repeats rows = {.times = 4, .mask = tk_mask_first(60), .src1 = tk_strides_of(0, 1)};
 *     tk_vector_run(core, TK_VECTOR_ADD, &(tk_vector_args){.dst = z, .src0 = x, .src1 = y, .repeats =
 * &rows});
 *
 * Failure is sticky, as in core.h. Operands have one dtype unless a call says otherwise, and a scalar is
 * first rounded to it. Integers wrap. Each repeat reads its sources before it writes, which decides what an
 * overlap gives. Results do not depend on the instruction set, the bits of a NaN aside. */
#ifndef TILEKEY_VECTOR_H
#define TILEKEY_VECTOR_H

#include <tilekey/core.h>

TK_BEGIN_DECLS

/* ---- Modes ---- */

typedef enum tk_rounding {
    TK_CAST_NONE,  /* as RINT, where anything is lost */
    TK_CAST_RINT,  /* to the nearest, ties to even */
    TK_CAST_FLOOR, /* down */
    TK_CAST_CEIL,  /* up */
    TK_CAST_ROUND, /* to the nearest, ties away from 0 */
    TK_CAST_TRUNC, /* toward 0 */
    TK_CAST_ODD,   /* toward 0, then sets the last bit if anything was lost */
    TK_CAST_HYBRID /* only to hifloat8: as ROUND near 1, and further out as the source's low bits decide */
} tk_rounding;

/* With a NaN, each of them is false: TK_CMP_NE too, except on the 950. */
typedef enum tk_relation { TK_CMP_LT, TK_CMP_GT, TK_CMP_EQ, TK_CMP_LE, TK_CMP_GE, TK_CMP_NE } tk_relation;

/* What a reduction to the largest or least element writes. An index is the raw bits of an unsigned integer
 * as wide as an element, or, on its own, a uint32. */
typedef enum tk_order { TK_ORDER_VALUE, TK_ORDER_VALUE_INDEX, TK_ORDER_INDEX_VALUE, TK_ORDER_INDEX } tk_order;

/* The elements that GatherMask keeps: the device's patterns 1 to 7. */
typedef enum tk_pattern {
    TK_PATTERN_EVEN = 1,
    TK_PATTERN_ODD,
    TK_PATTERN_FIRST, /* of every four, as are the next three */
    TK_PATTERN_SECOND,
    TK_PATTERN_THIRD,
    TK_PATTERN_FOURTH,
    TK_PATTERN_ALL
} tk_pattern;

/* The half of its result that Interleave or DeInterleave writes. */
typedef enum tk_half { TK_FIRST_HALF, TK_SECOND_HALF } tk_half;

typedef enum tk_reducer {
    TK_REDUCE_SUM,
    TK_REDUCE_MEAN,
    TK_REDUCE_MAX,
    TK_REDUCE_MIN,
    TK_REDUCE_PRODUCT
} tk_reducer;

/* What SoftMax writes for a row. Its largest element, or its sum of exp(x - largest), fills a block of `dst`,
 * which may be float32 for any source. */
typedef enum tk_softmax_part { TK_SOFTMAX_VALUES, TK_SOFTMAX_LARGEST, TK_SOFTMAX_SUM } tk_softmax_part;

/* ---- Masks, repeats and strides ---- */

/* A repeat is eight blocks. Its lanes are the elements that it holds of the call's widest dtype. */
#define TK_REPEAT_BYTES 256

/* The repeats of one strided call. Checked mode allows what the device does, which is mostly 255. */
#define TK_VECTOR_MAX_REPEATS 65535

typedef enum tk_mask_kind {
    TK_MASK_ALL,
    TK_MASK_FIRST,   /* the first value[0] lanes of each repeat */
    TK_MASK_BITS,    /* lane i, if bit i % 64 of value[i / 64 % 2] is set */
    TK_MASK_COUNTER, /* value[0] elements over all repeats; for Copy and GatherMask, in each */
    TK_MASK_STICKY   /* the core's current mask: isSetMask = false */
} tk_mask_kind;

/* The lanes that take part. The others are not read, and keep their value in `dst`. */
typedef struct tk_mask {
    tk_mask_kind kind;
    uint64_t value[2];
} tk_mask;

static inline tk_mask tk_mask_first(uint64_t lanes) {
    tk_mask mask = {TK_MASK_FIRST, {lanes, 0}};
    return mask;
}

/* From the start of a block to the next, and of a repeat to the next, in blocks. In the `dst` of a reduction,
 * `repeat` counts what one repeat writes. An operand whose strides are not `given` is contiguous. */
typedef struct tk_strides {
    bool given;
    uint32_t block, repeat;
} tk_strides;

static inline tk_strides tk_strides_of(uint32_t block, uint32_t repeat) {
    tk_strides strides = {true, block, repeat};
    return strides;
}

typedef struct tk_repeats {
    size_t times;
    tk_mask mask;
    tk_strides dst, src0, src1;
} tk_repeats;

/* ---- State, which lasts until the block ends ---- */

/* Sets the mask that TK_MASK_STICKY means. As on the device, a call that has a mask of its own replaces it,
 * and on most chips a count form resets it to TK_MASK_ALL. */
TK_API void tk_set_vector_mask(tk_core *core, tk_mask mask);

/* The mask as it stands. After a count form on most chips, it is TK_MASK_ALL. */
TK_API tk_mask tk_vector_mask(const tk_core *core);

/* The device's compare mask: a block of bits apart from the unified buffer, for Compare and Select to use. */
TK_API tk_view tk_compare_mask(tk_core *core);

/* From now on, a cast from int32 to float16 ignores its mode and multiplies by `scale`, as a float16. */
TK_API void tk_set_deq_scale(tk_core *core, double scale);

/* While it is on, 16-bit floats, int16 and int32 clamp in place of overflowing, and NaN becomes 0. */
TK_API void tk_set_saturation(tk_core *core, bool on);

/* ---- The table of calls ---- */

/* Later releases add calls at the end. A number says nothing of its call: its tk_vector_call does. */
typedef enum tk_vector_op {
    TK_VECTOR_ADD,
    TK_VECTOR_SUB,
    TK_VECTOR_MUL,
    TK_VECTOR_DIV,
    TK_VECTOR_MAX,
    TK_VECTOR_MIN,
    TK_VECTOR_BIT_AND,
    TK_VECTOR_BIT_OR,
    TK_VECTOR_ADDS,
    TK_VECTOR_SUBS,
    TK_VECTOR_MULS,
    TK_VECTOR_DIVS,
    TK_VECTOR_MAXS,
    TK_VECTOR_MINS,
    TK_VECTOR_AXPY,
    TK_VECTOR_SHIFT_LEFT,
    TK_VECTOR_SHIFT_RIGHT,
    TK_VECTOR_ABS,
    TK_VECTOR_RELU,
    TK_VECTOR_BIT_NOT,
    TK_VECTOR_FLOOR,
    TK_VECTOR_SQRT,
    TK_VECTOR_RSQRT,
    TK_VECTOR_RECIPROCAL,
    TK_VECTOR_EXP,
    TK_VECTOR_LN,
    TK_VECTOR_TANH,
    TK_VECTOR_SIGMOID,
    TK_VECTOR_COPY,
    TK_VECTOR_DUPLICATE,
    TK_VECTOR_CAST,
    TK_VECTOR_COMPARE,
    TK_VECTOR_COMPARE_SCALAR,
    TK_VECTOR_SELECT,
    TK_VECTOR_SELECT_SCALAR,
    TK_VECTOR_SELECT_REPEAT,
    TK_VECTOR_REDUCE_SUM,
    TK_VECTOR_REDUCE_MAX,
    TK_VECTOR_REDUCE_MIN,
    TK_VECTOR_WHOLE_REDUCE_SUM,
    TK_VECTOR_WHOLE_REDUCE_MAX,
    TK_VECTOR_WHOLE_REDUCE_MIN,
    TK_VECTOR_BLOCK_REDUCE_SUM,
    TK_VECTOR_BLOCK_REDUCE_MAX,
    TK_VECTOR_BLOCK_REDUCE_MIN,
    TK_VECTOR_CREATE_VEC_INDEX,
    TK_VECTOR_ARITH_PROGRESSION,
    TK_VECTOR_BRCB,
    TK_VECTOR_GATHER,
    TK_VECTOR_GATHER_MASK,
    TK_VECTOR_GATHER_MASK_BITS,
    TK_VECTOR_SORT,
    TK_VECTOR_TRANS_DATA_TO_5HD,
    TK_VECTOR_SET_VECTOR_MASK,
    TK_VECTOR_SET_DEQ_SCALE,
    TK_VECTOR_SET_SATURATION,
    TK_VECTOR_DATA_COPY,
    TK_VECTOR_DATA_COPY_PAD,
    TK_VECTOR_SET_ATOMIC,
    TK_VECTOR_SET_FLAG,
    TK_VECTOR_WAIT_FLAG,
    TK_VECTOR_PIPE_BARRIER,
    TK_VECTOR_SYNC_ALL,
    TK_VECTOR_DATA_CACHE_CLEAN_AND_INVALID,
    TK_VECTOR_LEAKY_RELU,
    TK_VECTOR_MUL_ADD_DST,
    TK_VECTOR_FUSED_MUL_ADD,
    TK_VECTOR_FUSED_MUL_ADD_RELU,
    TK_VECTOR_ADD_RELU,
    TK_VECTOR_SUB_RELU,
    TK_VECTOR_NEG,
    TK_VECTOR_BIT_ANDS,
    TK_VECTOR_BIT_ORS,
    TK_VECTOR_RSUBS,
    TK_VECTOR_RDIVS,
    TK_VECTOR_PAIR_REDUCE_SUM,
    TK_VECTOR_GATHER_BLOCKS,
    TK_VECTOR_SCATTER,
    TK_VECTOR_SORT32,
    TK_VECTOR_MERGE_SORT,
    TK_VECTOR_SIN,
    TK_VECTOR_COS,
    TK_VECTOR_TAN,
    TK_VECTOR_ASIN,
    TK_VECTOR_ACOS,
    TK_VECTOR_ATAN,
    TK_VECTOR_SINH,
    TK_VECTOR_COSH,
    TK_VECTOR_ASINH,
    TK_VECTOR_ACOSH,
    TK_VECTOR_ATANH,
    TK_VECTOR_ERF,
    TK_VECTOR_ERFC,
    TK_VECTOR_LOG2,
    TK_VECTOR_LOG10,
    TK_VECTOR_CEIL,
    TK_VECTOR_ROUND,
    TK_VECTOR_TRUNC,
    TK_VECTOR_FRAC,
    TK_VECTOR_SIGN,
    TK_VECTOR_GELU,
    TK_VECTOR_FASTER_GELU,
    TK_VECTOR_FASTER_GELU_V2,
    TK_VECTOR_SILU,
    TK_VECTOR_SWISH,
    TK_VECTOR_POWER,
    TK_VECTOR_POWERS,
    TK_VECTOR_RPOWERS,
    TK_VECTOR_FMOD,
    TK_VECTOR_BIT_XOR,
    TK_VECTOR_BROADCAST_ROWS,
    TK_VECTOR_REDUCE_ROWS,
    TK_VECTOR_REDUCE_COLUMNS,
    TK_VECTOR_SUM_ROWS,
    TK_VECTOR_SOFTMAX,
    TK_VECTOR_PRELU,
    TK_VECTOR_ADD_RELU_CAST,
    TK_VECTOR_SUB_RELU_CAST,
    TK_VECTOR_ADD_DEQ_RELU,
    TK_VECTOR_MUL_CAST,
    TK_VECTOR_MULS_CAST,
    TK_VECTOR_INTERLEAVE,
    TK_VECTOR_DEINTERLEAVE,
    TK_VECTOR_TRANSPOSE
} tk_vector_op;

/* The fields of tk_vector_args. A count form takes those that its call has in this order, then the count. */
enum {
    TK_OPERAND_DST = 1 << 0,
    TK_OPERAND_BITS = 1 << 1,
    TK_OPERAND_SRC0 = 1 << 2,
    TK_OPERAND_SRC1 = 1 << 3,
    TK_OPERAND_SCRATCH = 1 << 4,
    TK_OPERAND_SCALAR = 1 << 5,
    TK_OPERAND_STEP = 1 << 6,
    TK_OPERAND_MODE = 1 << 7,
    TK_OPERAND_LENGTH = 1 << 8,
    TK_OPERAND_PITCH = 1 << 9
};

enum {
    TK_CALL_STRIDED = 1 << 0,      /* takes tk_repeats */
    TK_CALL_MANY_REPEATS = 1 << 1, /* on the device too, more than 255 of them */
    TK_CALL_WIDE_STRIDES = 1 << 2, /* the device's repeat strides have 16 bits, not 8 */
    TK_CALL_NO_OVERLAP = 1 << 3,   /* the device does not allow `dst` even to be a source exactly */
    TK_CALL_ACCUMULATES = 1 << 4,  /* `dst` may be `src1` in every repeat, through a repeat stride of 0 */
    TK_CALL_SATURATES = 1 << 5,    /* obeys tk_set_saturation */
    TK_CALL_COUNTS = 1 << 6        /* returns how many elements it wrote */
};

/* Only the library makes one, and later releases may add fields. */
typedef struct tk_vector_call {
    const char *name;        /* in Lua, and after "tk_" in C */
    const char *device_name; /* in Ascend C */
    const char *summary;
    unsigned operands;        /* TK_OPERAND_*; 0 if it has a function of its own, here or in core.h */
    unsigned rules;           /* TK_CALL_* */
    const char *const *modes; /* the name of each value of `mode`; NULL for one that the call lacks */
    unsigned mode_count;
    unsigned uses_reserve;         /* bit n: on tk_family n it overwrites the top of the unified buffer */
    tk_dtype_set dtypes;           /* of `src0`, or else of `dst`, on the host; 0 if it has no operands */
    tk_dtype_set device_dtypes[8]; /* in checked mode, by tk_family */
    const char *mode_type;         /* what its modes are, such as "Rounding"; NULL if it has none */
    unsigned absent_on;            /* for a call with no dtypes, bit n: tk_family n lacks it */
} tk_vector_call;

/* Static data. NULL past the last call, so that counting from 0 lists them. */
TK_API const tk_vector_call *tk_vector_call_at(tk_vector_op op);

/* Bit n is set if `family` has the cast with tk_rounding n. The host has them all. */
TK_API unsigned tk_cast_modes(tk_family family, tk_dtype from, tk_dtype to);

/* ---- Running any call ---- */

/* A call reads only the fields that it has, so this can grow without a size. */
typedef struct tk_vector_args {
    const tk_repeats *repeats; /* NULL for the count form */
    size_t count;
    tk_view dst;
    tk_view bits; /* of any dtype: element i has bit i % 8 of byte i / 8 */
    tk_view src0, src1;
    tk_view scratch; /* left as garbage; a zeroed view will do, except in checked mode */
    tk_scalar scalar, step;
    unsigned mode;
    size_t length, pitch; /* in elements: of a row, and from its start to the next. `count` is the rows */
} tk_vector_args;

/* Returns 0 unless the call has TK_CALL_COUNTS. */
TK_API size_t tk_vector_run(tk_core *core, tk_vector_op op, const tk_vector_args *args);

/* The same, for a call that the device's library builds from others. In checked mode, it also takes from
 * `args->scratch` what the library does, and leaves that as garbage. With `reuses_source`, a call that can
 * takes src0 instead. */
TK_API void tk_vector_run_with_scratch(tk_core *core, tk_vector_op op, const tk_vector_args *args,
                                       bool reuses_source);

/* TransDataTo5HD: each repeat transposes the 16 blocks at `src`, as rows, into the 16 blocks at `dst`.
 * Elements of 8 bits use half of each block. As on the device, a lone repeat starts one stride in. */
typedef struct tk_transposition {
    size_t times;
    uint32_t dst_stride, src_stride; /* in blocks, from one repeat to the next */
    bool dst_high_half, src_high_half;
} tk_transposition;

#define TK_TRANSPOSED_BLOCKS 16

TK_API void tk_trans_data_to_5hd(tk_core *core, const tk_view dst[TK_TRANSPOSED_BLOCKS],
                                 const tk_view src[TK_TRANSPOSED_BLOCKS], tk_transposition how);

/* MrgSort: merges up to four lists of tk_sort's records, each in descending order. The earlier list wins a
 * tie.
 */
#define TK_MERGED_LISTS 4

typedef struct tk_merge {
    size_t list_count;
    tk_view lists[TK_MERGED_LISTS];
    size_t lengths[TK_MERGED_LISTS]; /* in records */
    size_t times;                    /* each repeat starts as many records on as the lists have together */
    bool until_exhausted;            /* stop as soon as one list has run out */
    size_t taken[TK_MERGED_LISTS];   /* the result: how many records of each list the last repeat merged */
} tk_merge;

TK_API void tk_merge_sort(tk_core *core, tk_view dst, tk_merge *merge);

/* ---- The count forms ---- */

/* Defines the function behind the count forms that share a list of parameters. It records the position
 * itself, after any calls among the arguments have recorded theirs. */
#define TK_COUNT_FORM(name, assignments, ...)                                                                \
    static inline size_t name(tk_core *core, const char *file, uint32_t line, tk_vector_op op, tk_view dst,  \
                              __VA_ARGS__, size_t count) {                                                   \
        tk_vector_args args;                                                                                 \
        args.repeats = NULL, args.count = count, args.dst = dst, assignments;                                \
        return tk_vector_run(tk_core_at(core, file, line), op, &args);                                       \
    }

#define TK_FORM(form, op, core, ...) tk_vector_##form(core, __FILE__, __LINE__, TK_VECTOR_##op, __VA_ARGS__)

/* (core, dst, src0, src1, count). For the sorts, `src1` holds the uint32 index of each score. */
TK_COUNT_FORM(tk_vector_binary, (args.src0 = src0, args.src1 = src1), tk_view src0, tk_view src1)
#define tk_add(...) TK_FORM(binary, ADD, __VA_ARGS__)
#define tk_sub(...) TK_FORM(binary, SUB, __VA_ARGS__)
#define tk_mul(...) TK_FORM(binary, MUL, __VA_ARGS__)
#define tk_div(...) TK_FORM(binary, DIV, __VA_ARGS__)
#define tk_max(...) TK_FORM(binary, MAX, __VA_ARGS__)
#define tk_min(...) TK_FORM(binary, MIN, __VA_ARGS__)
#define tk_bit_and(...) TK_FORM(binary, BIT_AND, __VA_ARGS__)
#define tk_bit_or(...) TK_FORM(binary, BIT_OR, __VA_ARGS__)
#define tk_mul_add_dst(...) TK_FORM(binary, MUL_ADD_DST, __VA_ARGS__)
#define tk_fused_mul_add(...) TK_FORM(binary, FUSED_MUL_ADD, __VA_ARGS__)
#define tk_fused_mul_add_relu(...) TK_FORM(binary, FUSED_MUL_ADD_RELU, __VA_ARGS__)
#define tk_add_relu(...) TK_FORM(binary, ADD_RELU, __VA_ARGS__)
#define tk_sub_relu(...) TK_FORM(binary, SUB_RELU, __VA_ARGS__)
#define tk_power(...) TK_FORM(binary, POWER, __VA_ARGS__)
#define tk_fmod(...) TK_FORM(binary, FMOD, __VA_ARGS__)
#define tk_bit_xor(...) TK_FORM(binary, BIT_XOR, __VA_ARGS__)
#define tk_prelu(...) TK_FORM(binary, PRELU, __VA_ARGS__)
#define tk_add_relu_cast(...) TK_FORM(binary, ADD_RELU_CAST, __VA_ARGS__)
#define tk_sub_relu_cast(...) TK_FORM(binary, SUB_RELU_CAST, __VA_ARGS__)
#define tk_add_deq_relu(...) TK_FORM(binary, ADD_DEQ_RELU, __VA_ARGS__)
#define tk_mul_cast(...) TK_FORM(binary, MUL_CAST, __VA_ARGS__)
#define tk_gather_blocks(...) TK_FORM(binary, GATHER_BLOCKS, __VA_ARGS__)
#define tk_sort32(...) TK_FORM(binary, SORT32, __VA_ARGS__)
#define tk_sort(...) TK_FORM(binary, SORT, __VA_ARGS__)

/* (core, dst, src0, scalar, count) */
TK_COUNT_FORM(tk_vector_with_scalar, (args.src0 = src0, args.scalar = scalar), tk_view src0, tk_scalar scalar)
#define tk_adds(...) TK_FORM(with_scalar, ADDS, __VA_ARGS__)
#define tk_subs(...) TK_FORM(with_scalar, SUBS, __VA_ARGS__)
#define tk_muls(...) TK_FORM(with_scalar, MULS, __VA_ARGS__)
#define tk_divs(...) TK_FORM(with_scalar, DIVS, __VA_ARGS__)
#define tk_maxs(...) TK_FORM(with_scalar, MAXS, __VA_ARGS__)
#define tk_mins(...) TK_FORM(with_scalar, MINS, __VA_ARGS__)
#define tk_leaky_relu(...) TK_FORM(with_scalar, LEAKY_RELU, __VA_ARGS__)
#define tk_bit_ands(...) TK_FORM(with_scalar, BIT_ANDS, __VA_ARGS__)
#define tk_bit_ors(...) TK_FORM(with_scalar, BIT_ORS, __VA_ARGS__)
#define tk_rsubs(...) TK_FORM(with_scalar, RSUBS, __VA_ARGS__)
#define tk_rdivs(...) TK_FORM(with_scalar, RDIVS, __VA_ARGS__)
#define tk_swish(...) TK_FORM(with_scalar, SWISH, __VA_ARGS__)
#define tk_powers(...) TK_FORM(with_scalar, POWERS, __VA_ARGS__)
#define tk_rpowers(...) TK_FORM(with_scalar, RPOWERS, __VA_ARGS__)
#define tk_muls_cast(...) TK_FORM(with_scalar, MULS_CAST, __VA_ARGS__)
#define tk_axpy(...) TK_FORM(with_scalar, AXPY, __VA_ARGS__)
#define tk_shift_left(...) TK_FORM(with_scalar, SHIFT_LEFT, __VA_ARGS__)
#define tk_shift_right(...) TK_FORM(with_scalar, SHIFT_RIGHT, __VA_ARGS__)

/* (core, dst, src0, count) */
TK_COUNT_FORM(tk_vector_unary, (args.src0 = src0), tk_view src0)
#define tk_abs(...) TK_FORM(unary, ABS, __VA_ARGS__)
#define tk_neg(...) TK_FORM(unary, NEG, __VA_ARGS__)
#define tk_relu(...) TK_FORM(unary, RELU, __VA_ARGS__)
#define tk_bit_not(...) TK_FORM(unary, BIT_NOT, __VA_ARGS__)
#define tk_floor(...) TK_FORM(unary, FLOOR, __VA_ARGS__)
#define tk_sqrt(...) TK_FORM(unary, SQRT, __VA_ARGS__)
#define tk_rsqrt(...) TK_FORM(unary, RSQRT, __VA_ARGS__)
#define tk_reciprocal(...) TK_FORM(unary, RECIPROCAL, __VA_ARGS__)
#define tk_exp(...) TK_FORM(unary, EXP, __VA_ARGS__)
#define tk_ln(...) TK_FORM(unary, LN, __VA_ARGS__)
#define tk_tanh(...) TK_FORM(unary, TANH, __VA_ARGS__)
#define tk_sigmoid(...) TK_FORM(unary, SIGMOID, __VA_ARGS__)
#define tk_sin(...) TK_FORM(unary, SIN, __VA_ARGS__)
#define tk_cos(...) TK_FORM(unary, COS, __VA_ARGS__)
#define tk_tan(...) TK_FORM(unary, TAN, __VA_ARGS__)
#define tk_asin(...) TK_FORM(unary, ASIN, __VA_ARGS__)
#define tk_acos(...) TK_FORM(unary, ACOS, __VA_ARGS__)
#define tk_atan(...) TK_FORM(unary, ATAN, __VA_ARGS__)
#define tk_sinh(...) TK_FORM(unary, SINH, __VA_ARGS__)
#define tk_cosh(...) TK_FORM(unary, COSH, __VA_ARGS__)
#define tk_asinh(...) TK_FORM(unary, ASINH, __VA_ARGS__)
#define tk_acosh(...) TK_FORM(unary, ACOSH, __VA_ARGS__)
#define tk_atanh(...) TK_FORM(unary, ATANH, __VA_ARGS__)
#define tk_erf(...) TK_FORM(unary, ERF, __VA_ARGS__)
#define tk_erfc(...) TK_FORM(unary, ERFC, __VA_ARGS__)
#define tk_log2(...) TK_FORM(unary, LOG2, __VA_ARGS__)
#define tk_log10(...) TK_FORM(unary, LOG10, __VA_ARGS__)
#define tk_ceil(...) TK_FORM(unary, CEIL, __VA_ARGS__)
#define tk_round(...) TK_FORM(unary, ROUND, __VA_ARGS__)
#define tk_trunc(...) TK_FORM(unary, TRUNC, __VA_ARGS__)
#define tk_frac(...) TK_FORM(unary, FRAC, __VA_ARGS__)
#define tk_sign(...) TK_FORM(unary, SIGN, __VA_ARGS__)
#define tk_gelu(...) TK_FORM(unary, GELU, __VA_ARGS__)
#define tk_faster_gelu(...) TK_FORM(unary, FASTER_GELU, __VA_ARGS__)
#define tk_faster_gelu_v2(...) TK_FORM(unary, FASTER_GELU_V2, __VA_ARGS__)
#define tk_silu(...) TK_FORM(unary, SILU, __VA_ARGS__)
#define tk_copy(...) TK_FORM(unary, COPY, __VA_ARGS__)
#define tk_whole_reduce_sum(...) TK_FORM(unary, WHOLE_REDUCE_SUM, __VA_ARGS__)
#define tk_block_reduce_sum(...) TK_FORM(unary, BLOCK_REDUCE_SUM, __VA_ARGS__)
#define tk_block_reduce_max(...) TK_FORM(unary, BLOCK_REDUCE_MAX, __VA_ARGS__)
#define tk_block_reduce_min(...) TK_FORM(unary, BLOCK_REDUCE_MIN, __VA_ARGS__)
#define tk_pair_reduce_sum(...) TK_FORM(unary, PAIR_REDUCE_SUM, __VA_ARGS__)
#define tk_brcb(...) TK_FORM(unary, BRCB, __VA_ARGS__)

/* (core, dst, src0, mode, count), with a tk_rounding, a tk_order or a tk_pattern. */
TK_COUNT_FORM(tk_vector_with_mode, (args.src0 = src0, args.mode = mode), tk_view src0, unsigned mode)
#define tk_cast(...) TK_FORM(with_mode, CAST, __VA_ARGS__)
#define tk_whole_reduce_max(...) TK_FORM(with_mode, WHOLE_REDUCE_MAX, __VA_ARGS__)
#define tk_whole_reduce_min(...) TK_FORM(with_mode, WHOLE_REDUCE_MIN, __VA_ARGS__)
#define tk_gather_mask(...) TK_FORM(with_mode, GATHER_MASK, __VA_ARGS__)

/* (core, dst, scalar, count) */
TK_COUNT_FORM(tk_vector_fill, (args.scalar = scalar), tk_scalar scalar)
#define tk_duplicate(...) TK_FORM(fill, DUPLICATE, __VA_ARGS__)
#define tk_create_vec_index(...) TK_FORM(fill, CREATE_VEC_INDEX, __VA_ARGS__)

/* (core, dst, scalar, step, count) */
TK_COUNT_FORM(tk_vector_progression, (args.scalar = scalar, args.step = step), tk_scalar scalar,
              tk_scalar step)
#define tk_arith_progression(...) TK_FORM(progression, ARITH_PROGRESSION, __VA_ARGS__)

/* (core, dst, src0, src1, mode, count). Except on the 950 and 310B, only whole repeats are compared. */
TK_COUNT_FORM(tk_vector_comparing, (args.src0 = src0, args.src1 = src1, args.mode = mode), tk_view src0,
              tk_view src1, unsigned mode)
#define tk_compare(...) TK_FORM(comparing, COMPARE, __VA_ARGS__)
#define tk_interleave(...) TK_FORM(comparing, INTERLEAVE, __VA_ARGS__)
#define tk_deinterleave(...) TK_FORM(comparing, DEINTERLEAVE, __VA_ARGS__)

/* (core, dst, src0, scalar, mode, count) */
TK_COUNT_FORM(tk_vector_comparing_scalar, (args.src0 = src0, args.scalar = scalar, args.mode = mode),
              tk_view src0, tk_scalar scalar, unsigned mode)
#define tk_compare_scalar(...) TK_FORM(comparing_scalar, COMPARE_SCALAR, __VA_ARGS__)

/* (core, dst, bits, src0, src1, count). A set bit takes `src0`. */
TK_COUNT_FORM(tk_vector_selecting, (args.bits = bits, args.src0 = src0, args.src1 = src1), tk_view bits,
              tk_view src0, tk_view src1)
#define tk_select(...) TK_FORM(selecting, SELECT, __VA_ARGS__)
#define tk_select_repeat(...) TK_FORM(selecting, SELECT_REPEAT, __VA_ARGS__)

/* (core, dst, bits, src0, scalar, count) */
TK_COUNT_FORM(tk_vector_selecting_scalar, (args.bits = bits, args.src0 = src0, args.scalar = scalar),
              tk_view bits, tk_view src0, tk_scalar scalar)
#define tk_select_scalar(...) TK_FORM(selecting_scalar, SELECT_SCALAR, __VA_ARGS__)

/* (core, dst, bits, src0, count) */
TK_COUNT_FORM(tk_vector_packing, (args.bits = bits, args.src0 = src0), tk_view bits, tk_view src0)
#define tk_gather_mask_bits(...) TK_FORM(packing, GATHER_MASK_BITS, __VA_ARGS__)

/* (core, dst, src0, scratch, count) */
TK_COUNT_FORM(tk_vector_summing, (args.src0 = src0, args.scratch = scratch), tk_view src0, tk_view scratch)
#define tk_reduce_sum(...) TK_FORM(summing, REDUCE_SUM, __VA_ARGS__)

/* (core, dst, src0, scratch, mode, count), with TK_ORDER_VALUE or TK_ORDER_VALUE_INDEX. */
TK_COUNT_FORM(tk_vector_seeking, (args.src0 = src0, args.scratch = scratch, args.mode = mode), tk_view src0,
              tk_view scratch, unsigned mode)
#define tk_reduce_max(...) TK_FORM(seeking, REDUCE_MAX, __VA_ARGS__)
#define tk_reduce_min(...) TK_FORM(seeking, REDUCE_MIN, __VA_ARGS__)

/* (core, dst, src0, src1, scalar, count). The uint32s of `src1`, plus `scalar`, are byte offsets. */
TK_COUNT_FORM(tk_vector_gathering, (args.src0 = src0, args.src1 = src1, args.scalar = scalar), tk_view src0,
              tk_view src1, tk_scalar scalar)
#define tk_scatter(...) TK_FORM(gathering, SCATTER, __VA_ARGS__)
#define tk_gather(...) TK_FORM(gathering, GATHER, __VA_ARGS__)

/* (core, dst, src0, length, pitch, count). For Broadcast, `pitch` is that of dst. */
TK_COUNT_FORM(tk_vector_repeating, (args.src0 = src0, args.length = length, args.pitch = pitch), tk_view src0,
              size_t length, size_t pitch)
#define tk_broadcast_rows(...) TK_FORM(repeating, BROADCAST_ROWS, __VA_ARGS__)
#define tk_transpose(...) TK_FORM(repeating, TRANSPOSE, __VA_ARGS__)

/* (core, dst, src0, mode, length, pitch, count), with a tk_reducer or a tk_softmax_part. */
TK_COUNT_FORM(tk_vector_on_rows,
              (args.src0 = src0, args.mode = mode, args.length = length, args.pitch = pitch), tk_view src0,
              unsigned mode, size_t length, size_t pitch)
#define tk_reduce_rows(...) TK_FORM(on_rows, REDUCE_ROWS, __VA_ARGS__)
#define tk_reduce_columns(...) TK_FORM(on_rows, REDUCE_COLUMNS, __VA_ARGS__)
#define tk_sum_rows(...) TK_FORM(on_rows, SUM_ROWS, __VA_ARGS__)
#define tk_softmax(...) TK_FORM(on_rows, SOFTMAX, __VA_ARGS__)

#undef TK_COUNT_FORM

#ifndef TK_NO_POSITIONS
TK_LOCATED(void, tk_set_vector_mask, (core, mask), tk_core *core, tk_mask mask)
TK_LOCATED(void, tk_set_deq_scale, (core, scale), tk_core *core, double scale)
TK_LOCATED(void, tk_set_saturation, (core, on), tk_core *core, bool on)
TK_LOCATED(size_t, tk_vector_run, (core, op, args), tk_core *core, tk_vector_op op,
           const tk_vector_args *args)
TK_LOCATED(void, tk_vector_run_with_scratch, (core, op, args, reuses_source), tk_core *core, tk_vector_op op,
           const tk_vector_args *args, bool reuses_source)
TK_LOCATED(void, tk_trans_data_to_5hd, (core, dst, src, how), tk_core *core, const tk_view *dst,
           const tk_view *src, tk_transposition how)
TK_LOCATED(void, tk_merge_sort, (core, dst, merge), tk_core *core, tk_view dst, tk_merge *merge)

#define tk_merge_sort(...) tk_merge_sort_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_set_vector_mask(...) tk_set_vector_mask_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_set_deq_scale(...) tk_set_deq_scale_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_set_saturation(...) tk_set_saturation_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_vector_run(...) tk_vector_run_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_vector_run_with_scratch(...) tk_vector_run_with_scratch_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_trans_data_to_5hd(...) tk_trans_data_to_5hd_located(__FILE__, __LINE__, __VA_ARGS__)
#endif

TK_END_DECLS

#endif
