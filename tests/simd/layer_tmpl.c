/* What each instruction set supplies, against scalar code. The vector calls' tests cover the arithmetic. */
#include "simd/layer.h"

#include <sys/mman.h>
#include <unistd.h>

#include "simd/math.h"
#include "support/test.h"
#include "types/half.h"

#define CHECK(holds)                                                                                         \
    do {                                                                                                     \
        if (!(holds))                                                                                        \
            ck_abort_msg("%s, with %d lanes", #holds, TK_LANES);                                             \
    } while (0)

static bool same(float a, float b) {
    return isnan(a) ? isnan(b) : tk_float_bits(a) == tk_float_bits(b);
}

/* The bytes end where a page that may not be touched begins. */
static void parts_touch_nothing_else(void) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    uint8_t *start = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(start != MAP_FAILED && mprotect(start + page, page, PROT_NONE) == 0);
    for (size_t size = 0; size <= TK_VECTOR_BYTES; size++) {
        uint8_t *bytes = start + page - size;
        memset(start, 7, page);
        tk_vu8 v = tk_vu8_load(bytes, size);
        tk_vu8_store(bytes, v + 1, size);
        CHECK(bytes[-1] == 7);
        for (size_t k = 0; k < TK_VECTOR_BYTES; k++)
            CHECK(k < size ? v[k] == 7 && bytes[k] == 8 : v[k] == 0);
    }
    munmap(start, 2 * page);
}

static void streams_store_whole_and_half_vectors(void) {
    _Alignas(TK_VECTOR_BYTES) int32_t out[2 * TK_LANES] = {0};
    tk_vstream(out, (tk_vu8)tk_vi32_iota(), TK_VECTOR_BYTES);
    tk_vstream(out + TK_LANES, (tk_vu8)(tk_vi32_iota() + (int32_t)TK_LANES), TK_VECTOR_BYTES / 2);
    tk_vstream_end();
    for (int k = 0; k < 2 * TK_LANES; k++)
        CHECK(out[k] == (k < TK_LANES * 3 / 2 ? k : 0));
}

/* Every 16-bit float, and the float32 values on and beside each tie between two of them. */
static void halves_convert_as_scalars_do(void) {
    for (uint32_t half = 0; half <= UINT16_MAX; half++) {
        uint16_t stored = (uint16_t)half, narrow[TK_LANES], brain[TK_LANES];
        CHECK(same(tk_vf32_load_f16(&stored, 1)[0], tk_float16_to_float(stored)));
        CHECK(same(tk_vf32_load_bf16(&stored, 1)[0], tk_bfloat16_to_float(stored)));
        float tie = (tk_float16_to_float(stored) + tk_float16_to_float(stored + 1)) / 2;
        for (int kind = 0; kind < 2; kind++) {
            tk_vf32 v =
                (tk_vf32)((tk_vu32)(tk_vi32_iota() - 1) + (kind ? tk_float_bits(tie) : half << 16 | 0x8000));
            tk_vf32_store_f16(narrow, v, TK_LANES);
            tk_vf32_store_bf16(brain, v, TK_LANES);
            for (int k = 0; k < 3; k++) {
                CHECK(same(tk_float16_to_float(narrow[k]), tk_float16_to_float(tk_float16_from_float(v[k]))));
                CHECK(brain[k] == tk_bfloat16_from_float(v[k]));
            }
        }
    }
}

static void wide_lanes_multiply_and_convert(void) {
    uint64_t seed = 1;
    for (int trial = 0; trial < 1000; trial++) {
        tk_vu64 a = {0}, b = {0};
        for (int k = 0; k < TK_LANES64; k++) {
            a[k] = test_random(&seed) | (trial % 2 ? 0xFFFFFFFF : 0);
            b[k] = ~(test_random(&seed) >> trial % 64);
        }
        tk_vf32 floats = tk_vf32_from_i32((tk_vi32)a);
        tk_vf64 low = tk_vf64_from_low(floats), high = low;
        for (int k = 0; k < TK_LANES64; k++)
            high[k] = floats[TK_LANES64 + k];
        tk_vf32 thirds = tk_vf32_from_f64(low / 3, high / 3);
        for (int k = 0; k < TK_LANES64; k++) {
            CHECK(tk_vu64_mul_high(a, b)[k] == (uint64_t)((unsigned __int128)a[k] * b[k] >> 64));
            CHECK(low[k] == floats[k] && high[k] == floats[k + TK_LANES64]);
            CHECK(thirds[k] == (float)(low[k] / 3) && thirds[k + TK_LANES64] == (float)(high[k] / 3));
            CHECK((tk_vmask_bits64((tk_vi64)a < 0) >> k & 1) == a[k] >> 63);
        }
    }
}

static void masks_see_every_lane(void) {
    for (uint32_t bits = 0; bits < 1u << TK_LANES; bits++)
        CHECK(tk_vmask_bits(tk_vmask_from_bits(bits)) == bits);
    for (int k = 0; k < TK_LANES; k++)
        CHECK(tk_vmask_bits(tk_vmask_first(k)) == (1u << k) - 1);
}

static void the_short_exp_is_the_full_one(void) {
    for (uint64_t bits = 0x80000000; bits <= UINT32_MAX; bits += 0x4001) {
        tk_vf32 x = tk_vf32_splat(tk_float_from_bits((uint32_t)bits));
        CHECK(same(tk_vf32_exp_nonpositive(x)[0], tk_vf32_exp(x)[0]));
    }
}

const layer_table TK_VARIANT(layer_checks) = {
    parts_touch_nothing_else,     streams_store_whole_and_half_vectors,
    halves_convert_as_scalars_do, wide_lanes_multiply_and_convert,
    masks_see_every_lane,         the_short_exp_is_the_full_one,
};
