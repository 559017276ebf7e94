// Casts: their layouts, their rounding and overflow, and the 950's small floats.
#include "registers.hpp"

namespace {

template <int layout, RoundMode mode = RoundMode::UNKNOWN, SatMode saturation = SatMode::NO_SAT,
          MaskMergeMode merging = MaskMergeMode::ZEROING>
constexpr CastTrait trait{RegLayout(layout), saturation, merging, mode};

const MaskReg all = tilekey::reg::ALL_BITS;

// The first lane's result, as its bits if it is a float of 8.
template <typename To, RoundMode mode, SatMode saturation = SatMode::NO_SAT, typename From>
double cast_one(From value) {
    RegTensor<From> src = LANES(From, value);
    RegTensor<To> dst;
    Reg::Cast<To, From, trait<0, mode, saturation>>(dst, src, all);
    if constexpr (sizeof(To) == 1 && !std::is_integral_v<To>)
        return lane(dst, 0).bits;
    else
        return double(lane(dst, 0));
}

constexpr auto RINT = RoundMode::CAST_RINT, ROUND = RoundMode::CAST_ROUND;

// A search of all codes, by the values that a tensor of the dtype has.
unsigned nearest_code(tk_dtype dtype, float value, bool ties_away) {
    uint8_t best = 0;
    double least = INFINITY;
    for (unsigned each = 0; each < 1U << (tk_dtype_bits(dtype) - 1); each++) {
        auto code = uint8_t(each);
        double candidate = tk_scalar_load(dtype, &code, 0).real, off = std::fabs(candidate - value);
        if (off < least || (off == least && (ties_away ? candidate > value : code % 2 == 0))) {
            least = off;
            best = code;
        }
    }
    return best;
}

template <typename T, RoundMode mode>
void check_eight_bits(int least_exponent, float largest) {
    for (int exponent = least_exponent; std::ldexp(1, exponent) <= largest; exponent++) {
        auto x = [&](int i) { return std::min(std::ldexp(1 + float(i) / 64, exponent), largest); };
        auto floats = LANES(float, x(i));
        RegTensor<T> small;
        Reg::Cast<T, float, trait<2, mode>>(small, floats, all);
        EXPECT_NUMBERS(256, lane(small, i).bits, 0,
                       i % 4 == 2 ? nearest_code(tilekey::dtype_of<T>, x(i / 4), mode == ROUND) : 0);
        Reg::Cast<float, T, trait<2>>(floats, small, all);
        EXPECT_LANES(floats, float(lane(small, 4 * i + 2)));
    }
}

} // namespace

KERNEL_TEST(a_layout_places_the_narrow_lanes_and_the_mask_is_the_sources) {
    auto halves = LANES(half, i);
    RegTensor<float> floats;
    Reg::Cast<float, half, trait<0>>(floats, halves, CreateMask<float>());
    EXPECT_LANES(floats, 2 * i);
    Reg::Cast<float, half, trait<1>>(floats, halves, some_lanes(2));
    EXPECT_LANES(floats, some(2 * i + 1) ? 2 * i + 1 : 0);
    Reg::Cast<float, half, trait<1>>(floats, halves, all);
    EXPECT_LANES(floats, 2 * i + 1);
    Reg::Cast<half, float, trait<1, RINT>>(halves, floats, all);
    EXPECT_LANES(halves, i % 2 ? i : 0);
    floats = LANES(float, i + 1);
    Reg::Cast<half, float, trait<1, RINT>>(halves, floats, some_lanes(4));
    EXPECT_LANES(halves, i % 2 && some(i / 2) ? i / 2 + 1 : 0);
    MulsCast(halves, floats, 0.5F, all);
    EXPECT_LANES(halves, i % 2 ? 0 : (i + 2) / 4.0);
    RegTensor<bfloat16_t> brains;
    Reg::Cast<bfloat16_t, float, trait<0, RINT>>(brains, floats, all);
    EXPECT_LANES(brains, i % 2 ? 0 : i / 2 + 1);
    Reg::Cast<float, bfloat16_t, trait<0>>(floats, brains, all);
    EXPECT_LANES(floats, i + 1);

    auto bytes = LANES(int8_t, i);
    auto words = LANES(int32_t, -1);
    Reg::Cast<int32_t, float, trait<-1, RINT, SatMode::SAT, MaskMergeMode::MERGING>>(words, floats,
                                                                                     some_lanes(4));
    EXPECT_LANES(words, some(i) ? i + 1 : -1);
    Reg::Cast<int32_t, int8_t, trait<3>>(words, bytes, all);
    EXPECT_LANES(words, int8_t(4 * i + 3));

    RegTensor<int64_t> one;
    Two<int64_t> two;
    Reg::Cast<int64_t, int32_t, trait<1>>(one, words, all);
    EXPECT_LANES(one, lane(words, 2 * i + 1));
    Reg::Cast<int64_t, int32_t, trait<0>>(two, words, some_lanes(4));
    EXPECT_LANES(two, some(i) ? lane(words, i) : 0);
    Reg::Cast<float, int64_t, trait<0, RINT>>(floats, two, CreateMask<float, MaskPattern::H>());
    EXPECT_LANES(floats, i < 32 ? lane(two, i) : 0);
}

KERNEL_TEST(each_mode_rounds_its_own_way) {
    auto x = [](int i) { return (i - 32) / 4.0; };
    auto floats = LANES(float, x(i)), whole = floats;
    RegTensor<int32_t> words;
    Reg::Cast<int32_t, float, trait<-1, RINT>>(words, floats, all);
    EXPECT_LANES(words, std::nearbyint(x(i)));
    Reg::Cast<int32_t, float, trait<-1, ROUND>>(words, floats, all);
    EXPECT_LANES(words, std::round(x(i)));
    Reg::Cast<int32_t, float, trait<-1, RoundMode::CAST_TRUNC>>(words, floats, all);
    EXPECT_LANES(words, std::trunc(x(i)));
    Truncate<float, RoundMode::CAST_FLOOR>(whole, floats, some_lanes(4));
    EXPECT_LANES(whole, some(i) ? std::floor(x(i)) : 0);
    auto halves = LANES(half, x(i));
    Truncate<half, RoundMode::CAST_CEIL>(halves, halves, all);
    EXPECT_LANES(halves, std::ceil(x(i)));
    ck_assert_double_eq((cast_one<half, RINT>(2049.0F)), 2048);
    ck_assert_double_eq((cast_one<half, ROUND>(2049.0F)), 2050);
    ck_assert_double_eq((cast_one<half, RoundMode::CAST_ODD>(2048.5F)), 2050);
}

KERNEL_TEST(the_control_register_or_else_the_trait_says_what_overflows) {
    ck_assert_double_eq((cast_one<uint8_t, RINT>(257)), 255);
    ck_assert_double_eq((cast_one<half, RINT, SatMode::SAT>(1e6F)), INFINITY);
    ck_assert_double_eq((cast_one<fp8_e4m3fn_t, RINT, SatMode::SAT>(500.0F)), 0x7F);
    ck_assert_double_eq((cast_one<fp8_e5m2_t, RINT>(-1e6F)), 0xFC);

    SetCtrlSpr<60, 60>(0);
    ck_assert_double_eq((cast_one<uint8_t, RINT>(257)), 1);
    ck_assert_double_eq((cast_one<uint8_t, RINT>(half(257))), 1);
    ck_assert_double_eq((cast_one<int8_t, RINT>(half(-INFINITY))), -128);
    ck_assert_double_eq((cast_one<int32_t, RINT>(1e30F)), 0);
    ck_assert_double_eq((cast_one<uint8_t, RINT, SatMode::SAT>(257)), 255);
    ck_assert_double_eq((cast_one<half, RINT, SatMode::SAT>(1e6F)), 65504);
    ck_assert_double_eq((cast_one<fp8_e4m3fn_t, RINT, SatMode::SAT>(-500.0F)), 0xFE);
    ck_assert_double_eq((cast_one<hifloat8_t, ROUND, SatMode::SAT>(INFINITY)), 0x6E);
    ck_assert_double_eq((cast_one<fp8_e4m3fn_t, RINT, SatMode::SAT>(NAN)), 0);
    SetCtrlSpr<50, 50>(1);
    ck_assert_double_eq((cast_one<fp8_e4m3fn_t, RINT, SatMode::SAT>(NAN)), 0x7F);
}

KERNEL_TEST(floats_of_eight_bits_round_to_the_nearest_code) {
    check_eight_bits<fp8_e4m3fn_t, RINT>(-11, 448);
    check_eight_bits<fp8_e5m2_t, RINT>(-18, 57344);
    check_eight_bits<hifloat8_t, ROUND>(-24, 32768);
    ck_assert_float_eq(fp8_e4m3fn_t(0.3F), 0.3125F);
    ck_assert_float_eq(hifloat8_t(1.0625F), 1.125F);

    // From 16 the step is 4. A quarter of it rounds up if the low 14 bits are at most a quarter of theirs.
    auto hybrid = [](uint32_t low_bits) {
        auto value = tilekey::bit_cast<float>(tilekey::bit_cast<uint32_t>(17.0F) | low_bits);
        return float(
            tilekey::bit_cast<hifloat8_t>(uint8_t(cast_one<hifloat8_t, RoundMode::CAST_HYBRID>(value))));
    };
    ck_assert_float_eq(hybrid(0x0800), 20);
    ck_assert_float_eq(hybrid(0x2000), 16);

    ck_assert_double_eq((cast_one<fp8_e8m0_t, RINT>(bfloat16_t(-7))), 129);
    ck_assert_double_eq((cast_one<bfloat16_t, RINT>(tilekey::bit_cast<fp8_e8m0_t>(uint8_t{125}))), 0.25);
}

KERNEL_TEST(the_basic_cast_and_copy_take_the_small_floats) {
    auto x = [](int i) { return float(i * i) / 8; };
    LocalTensor<float> floats = made<float>(100, x);
    LocalTensor<fp8_e4m3fn_t> small = filled<fp8_e4m3fn_t>(100), copied = filled<fp8_e4m3fn_t>(100);
    SetCtrlSpr<60, 60>(0);
    Cast(small, floats, RINT, 100);
    EXPECT_EACH(small.ReinterpretCast<uint8_t>(), 100, nearest_code(TK_FLOAT8_E4M3FN, x(i), false));
    Copy(copied, small, 100);
    Cast(floats, copied, RoundMode::CAST_NONE, 100);
    EXPECT_EACH(floats, 100, float(small.GetValue(i)));

    LocalTensor<bfloat16_t> brains = made<bfloat16_t>(64, OF_I(i % 4 - 1.9));
    LocalTensor<fp4x2_e2m1_t> pairs = filled<uint8_t>(32).ReinterpretCast<fp4x2_e2m1_t>();
    Cast(pairs, brains, RoundMode::CAST_TRUNC, 64);
    EXPECT_EACH(pairs.ReinterpretCast<uint8_t>(), 32, i % 2 ? 0x20 : 0x9B);
    Cast(brains, pairs, RoundMode::CAST_NONE, 64);
    EXPECT_EACH(brains, 64, std::trunc(2 * (i % 4 - 1.9)) / 2);
}

KERNEL_TEST(the_basic_calls_take_complex_numbers) {
    LocalTensor<float> parts = made<float>(64, OF_I(i % 2 ? 2 : i / 2));
    LocalTensor<half> narrow_parts = filled<half>(64);
    auto wide = parts.ReinterpretCast<complex64>();
    auto narrow = narrow_parts.ReinterpretCast<complex32>();
    Muls(wide, wide, complex64(0, 1), 32);
    EXPECT_EACH(parts, 64, i % 2 ? i / 2 : -2);
    Cast(narrow, wide, RINT, 32);
    Subs(narrow, complex32(1, 1), narrow, 32);
    EXPECT_EACH(narrow_parts, 64, i % 2 ? 1 - i / 2 : 3);
    Mul(narrow, narrow, narrow, 32);
    EXPECT_EACH(narrow_parts, 64, i % 2 ? 6 * (1 - i / 2) : 9 - (1 - i / 2) * (1 - i / 2));
    Select(wide, filled<uint8_t>(32, 0x55), wide, filled<int64_t>(32, 0).ReinterpretCast<complex64>(),
           SELMODE::VSEL_TENSOR_TENSOR_MODE, 32);
    EXPECT_EACH(parts, 64, i % 4 > 1 ? 0 : i % 2 ? i / 2 : -2);
}

KERNEL_TEST(numbers_of_four_bits_go_in_pairs) {
    auto x = [](int i) { return float(i - 64) / 8; };
    auto brains = LANES(bfloat16_t, x(i));
    RegTensor<fp4x2_e2m1_t> pairs;
    Reg::Cast<fp4x2_e2m1_t, bfloat16_t, trait<1, RINT>>(pairs, brains, all);
    auto code = [&](int i) { return nearest_code(TK_FLOAT4_E2M1, std::fabs(x(i)), false) | (x(i) < 0) << 3; };
    EXPECT_NUMBERS(256, lane(pairs, i).bits, 0, i % 4 == 1 ? code(i / 2) | code(i / 2 + 1) << 4 : 0);
    Reg::Cast<bfloat16_t, fp4x2_e2m1_t, trait<1>>(brains, pairs, all);
    const double values[] = {0, 0.5, 1, 1.5, 2, 3, 4, 6};
    EXPECT_LANES(brains, std::copysign(values[code(i) & 7], x(i)));

    brains = LANES(bfloat16_t, x(i));
    RegTensor<fp4x2_e1m2_t> quarters;
    Reg::Cast<fp4x2_e1m2_t, bfloat16_t, trait<0, RoundMode::CAST_FLOOR>>(quarters, brains, all);
    Reg::Cast<bfloat16_t, fp4x2_e1m2_t, trait<0>>(brains, quarters, all);
    EXPECT_LANES(brains, std::fmax(-1.75, std::fmin(std::floor(4 * x(i)) / 4, 1.75)));

    auto shorts = LANES(int16_t, i % 20 - 10);
    RegTensor<int4x2_t> nibbles;
    Reg::Cast<int4x2_t, int16_t, trait<3>>(nibbles, shorts, all);
    Reg::Cast<int16_t, int4x2_t, trait<3>>(shorts, nibbles, all);
    EXPECT_LANES(shorts, std::max(-8, std::min(i % 20 - 10, 7)));
}
