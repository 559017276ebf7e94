// The calls that give a result for each lane, against plain arithmetic.
#include <complex>

#include "registers.hpp"

namespace {

constexpr auto MERGING = MaskMergeMode::MERGING;

// The numbers are small, so that every type holds every result.
template <typename R>
void check_arithmetic() {
    using T = typename R::ActualT;
    constexpr int width = sizeof(T) / R::REG_NUM;
    auto x = [](int i) { return i % 13 - 5; };
    auto y = [](int i) { return 1 << i % 3; };
    R a = lanes<R>(x), b = lanes<R>(y), d;
    for (MaskReg mask : {MaskReg(tilekey::reg::ALL_BITS), some_lanes(width)}) {
#define CHECK(call, ...)                                                                                     \
    d = lanes<R>(OF_I(3));                                                                                   \
    call;                                                                                                    \
    EXPECT_LANES(d, bit(mask, i *width) ? __VA_ARGS__ : 0)
        CHECK(Add(d, a, b, mask), x(i) + y(i));
        CHECK(Sub(d, a, b, mask), x(i) - y(i));
        CHECK(Mul(d, a, b, mask), x(i) * y(i));
        CHECK(Div(d, a, b, mask), double(T(x(i) / double(y(i)))));
        CHECK(Max(d, a, b, mask), std::max(x(i), y(i)));
        CHECK(Min(d, a, b, mask), std::min(x(i), y(i)));
        CHECK(Abs(d, a, mask), std::abs(x(i)));
        CHECK(Neg(d, a, mask), -x(i));
        CHECK(Relu(d, a, mask), std::max(x(i), 0));
        CHECK(AbsSub(d, a, b, mask), std::abs(x(i) - y(i)));
        CHECK(MulAddDst(d, a, b, mask), x(i) * y(i) + 3);
        CHECK(MulDstAdd(d, a, b, mask), 3 * x(i) + y(i));
        CHECK(Axpy(d, a, 2, mask), 2 * x(i) + 3);
        CHECK(Adds(d, a, -2, mask), x(i) - 2);
        CHECK(Muls(d, a, -2, mask), x(i) * -2);
        CHECK(Maxs(d, a, -2, mask), std::max(x(i), -2));
        CHECK(Mins(d, a, -2, mask), std::min(x(i), -2));
        CHECK(Add(d, d, d, mask), 6);
#undef CHECK
        d = b;
        Add<T, MERGING>(d, a, d, mask);
        EXPECT_LANES(d, y(i) + (bit(mask, i * width) ? x(i) : 0));

        MaskReg less, unequal;
        Compare<T, CMPMODE::LT>(less, a, b, mask);
        EXPECT_BITS(less, i % width == 0 && bit(mask, i) && x(i / width) < y(i / width));
        CompareScalar<T, CMPMODE::NE>(unequal, a, 2, mask);
        EXPECT_BITS(unequal, i % width == 0 && bit(mask, i) && x(i / width) != 2);
    }
}

} // namespace

KERNEL_TEST(arithmetic_takes_each_type_under_each_mask) {
    check_arithmetic<RegTensor<float>>();
    check_arithmetic<RegTensor<half>>();
    check_arithmetic<RegTensor<bfloat16_t>>();
    check_arithmetic<RegTensor<int8_t>>();
    check_arithmetic<RegTensor<int64_t>>();
    check_arithmetic<Two<int64_t>>();
}

KERNEL_TEST(functions_agree_with_libm) {
    MaskReg all = CreateMask<float>(), halves = CreateMask<half>();
    auto x = [](int i) { return (i + 1) / 8.0; };
    auto a = LANES(float, x(i)), signs = LANES(float, i - 9), d = a;
    static constexpr DivSpecificMode precise{MaskMergeMode::ZEROING, true};
    Div<float, &precise>(d, signs, a, all);
    EXPECT_LANES(d, float(i - 9) / float(x(i)));
    Exp(d, a, all);
    EXPECT_NEAR(d, 2e-7, std::exp(x(i)));
    Ln(d, a, all);
    EXPECT_NEAR(d, 2e-7, std::log(x(i)));
    Log2(d, a, all);
    EXPECT_NEAR(d, 2e-7, std::log2(x(i)));
    Log10(d, a, all);
    EXPECT_NEAR(d, 3e-7, std::log10(x(i)));
    Sqrt(d, a, all);
    EXPECT_NEAR(d, 1e-7, std::sqrt(x(i)));
    Prelu(d, signs, a, all);
    EXPECT_LANES(d, (i - 9) * (i < 9 ? x(i) : 1));
    LeakyRelu(d, signs, 0.5F, all);
    EXPECT_LANES(d, (i - 9) * (i < 9 ? 0.5 : 1));
    FusedExpSub(d, a, signs, all);
    EXPECT_NEAR(d, 2e-7, std::exp(x(i) - (i - 9)));

    auto h = LANES(half, x(i)), ones = LANES(half, 1);
    ExpSub<float, half, RegLayout::ONE>(d, h, ones, some_lanes(2));
    EXPECT_NEAR(d, 2e-7, some(2 * i + 1) ? std::exp(x(2 * i + 1) - 1) : 0);
    Log(h, h, halves);
    EXPECT_NEAR(h, 1e-3, std::log(x(i)));
}

KERNEL_TEST(a_nan_is_unequal_and_wins_a_maximum) {
    MaskReg all = CreateMask<float>(), found;
    auto a = LANES(float, i % 2 ? NAN : 1), ones = LANES(float, 1), d = a;
    Compare<float, CMPMODE::NE>(found, a, a, all);
    EXPECT_BITS(found, i % 8 == 4);
    Compares<float, CMPMODE::GE>(found, a, 0, all);
    EXPECT_BITS(found, i % 8 == 0);
    Max(d, ones, a, all);
    EXPECT_LANES(d, i % 2 ? NAN : 1);
    auto zeros = LANES(float, i & 1 ? -0.0F : 0.0F), others = LANES(float, i & 2 ? -0.0F : 0.0F);
    Max(d, zeros, others, all);
    EXPECT_NUMBERS(64, std::signbit(lane(d, i)), 0, i % 4 == 3);
}

KERNEL_TEST(logic_and_shifts_see_bits) {
    MaskReg all = CreateMask<uint16_t>(), mask = some_lanes(2);
    auto x = [](int i) { return uint16_t(i * 0x9E37 + 1); };
    auto a = LANES(uint16_t, x(i)), b = LANES(uint16_t, x(i + 5)), d = a;
    And(d, a, b, mask);
    EXPECT_LANES(d, some(i) ? x(i) & x(i + 5) : 0);
    Or(d, a, b, all);
    EXPECT_LANES(d, x(i) | x(i + 5));
    Xor(d, a, b, all);
    EXPECT_LANES(d, x(i) ^ x(i + 5));
    Not(d, a, all);
    EXPECT_LANES(d, 0xFFFF - x(i));

    auto by = LANES(int16_t, i % 19);
    ShiftLeft(d, a, by, all);
    EXPECT_LANES(d, uint16_t(uint64_t{x(i)} << i % 19));
    ShiftRight(d, a, by, all);
    EXPECT_LANES(d, x(i) >> i % 19);
    auto s = LANES(int16_t, x(i)), t = s;
    ShiftRight(t, s, by, all);
    EXPECT_LANES(t, int{int16_t(x(i))} >> i % 19);
    ShiftLefts(t, s, int16_t{3}, all);
    EXPECT_LANES(t, int16_t((x(i) & 0x8000) | (x(i) << 3 & 0x7FFF)));
    auto wide = lanes<Two<uint64_t>>(OF_I(uint64_t(i) << 33));
    ShiftRights(wide, wide, int16_t{3}, all);
    EXPECT_LANES(wide, uint64_t(i) << 30);
}

KERNEL_TEST(carries_and_high_products_make_wide_integers) {
    MaskReg all = CreateMask<uint32_t>(), carry, last;
    auto x = [](int i) { return uint64_t(i + 1) * 0x9E3779B97F4A7C15; };
    auto a0 = LANES(uint32_t, x(i)), a1 = LANES(uint32_t, x(i) >> 32);
    auto b0 = LANES(uint32_t, x(i * i)), b1 = LANES(uint32_t, x(i * i) >> 32);
    Two<uint64_t> wide;
    auto &low = reinterpret_cast<RegTensor<uint32_t> &>(wide.reg[0]);
    auto &high = reinterpret_cast<RegTensor<uint32_t> &>(wide.reg[1]);
    Add(carry, low, a0, b0, all);
    AddC(last, high, a1, b1, carry, all);
    EXPECT_LANES(wide, x(i) + x(i * i));
    EXPECT_BITS(last, i % 4 == 0 && x(i / 4) + x(i / 4 * (i / 4)) < x(i / 4));
    Sub(carry, low, a0, b0, all);
    SubC(last, high, a1, b1, carry, all);
    EXPECT_LANES(wide, x(i) - x(i * i));
    EXPECT_BITS(last, i % 4 == 0 && x(i / 4) >= x(i / 4 * (i / 4)));
    Mull(low, high, a0, b0, all);
    EXPECT_LANES(wide, uint64_t{uint32_t(x(i))} * uint32_t(x(i * i)));

    auto negative = LANES(int32_t, -i * 0x1000001), signed_low = negative, signed_high = negative;
    auto factor = LANES(int32_t, 1000);
    Mull(signed_low, signed_high, negative, factor, all);
    EXPECT_LANES(signed_high, int64_t{-i} * 0x1000001 * 1000 >> 32);
}

namespace {

template <typename R, typename Part>
void check_complex() {
    using T = typename R::ActualT;
    using Exact = std::complex<double>;
    auto x = [](int i) { return Exact(i % 5 - 2, i % 7); };
    const Exact y(1, -1);
    R a = lanes<R>(OF_I(T(Part(x(i).real()), Part(x(i).imag())))), b, d;
    MaskReg all = CreateMask<T, MaskPattern::ALL, R::trait>();
    Duplicate(b, T(1, -1));
    auto expect = [&](const std::function<Exact(int)> &want) {
        EXPECT_NUMBERS(lanes_in<R>, lane(d, i).real, 0, want(i).real());
        EXPECT_NUMBERS(lanes_in<R>, lane(d, i).imag, 0, want(i).imag());
    };
    Add(d, a, b, all);
    expect(OF_I(x(i) + y));
    Muls(d, a, T(1, -1), all);
    expect(OF_I(x(i) * y));
    Div(d, a, b, all);
    expect(OF_I(x(i) / y));
    RegTensor<Part> magnitudes;
    Abs(magnitudes, a, all);
    EXPECT_NUMBERS(lanes_in<R>, lane(magnitudes, i), 1e-3, std::abs(x(i)));
}

} // namespace

KERNEL_TEST(complex_numbers_lie_in_one_register_or_two) {
    check_complex<RegTensor<complex64>, float>();
    check_complex<Two<complex32>, half>();
}

KERNEL_TEST(the_control_register_makes_arithmetic_clamp) {
    MaskReg all = CreateMask<half>();
    auto big = LANES(half, 60000), sum = big;
    auto whole = LANES(int16_t, 30000), total = whole;
    Add(sum, big, big, all);
    Add(total, whole, whole, all);
    EXPECT_LANES(sum, INFINITY);
    EXPECT_LANES(total, 60000 - 65536);
    SetCtrlSpr<48, 48>(0);
    Add(sum, big, big, all);
    Add(total, whole, whole, all);
    EXPECT_LANES(sum, 65504);
    EXPECT_LANES(total, 60000 - 65536);
    SetCtrlSpr<53, 53>(1);
    Add(total, whole, whole, all);
    EXPECT_LANES(total, 32767);
    ck_assert_int_eq((GetCtrlSpr<53, 60>()), 0x81);
}

TEST(a_control_bit_that_is_not_modelled_is_refused) {
    EXPECT_PART(rig_950().run(false, [] { SetCtrlSpr<6, 8>(2); }), "bit 7 of CTRL is not modelled");
}

KERNEL_TEST(reductions_leave_their_results_in_the_lowest_lanes) {
    auto x = [](int i) { return i * 37 % 101 - 50; };
    auto fold = [&](int first, int count, int start, auto combine) {
        for (int i = first; i < first + count; i++)
            start = some(i) ? combine(start, x(i)) : start;
        return start;
    };
    auto larger = [](int a, int b) { return std::max(a, b); };
    auto smaller = [](int a, int b) { return std::min(a, b); };
    auto place_of = [&](int value) {
        int i = 0;
        while (!some(i) || x(i) != value)
            i++;
        return i;
    };
    auto a = LANES(float, x(i)), d = a;
    MaskReg mask = some_lanes(4);
    ReduceSum(d, a, mask);
    EXPECT_LANES(d, i == 0 ? fold(0, 64, 0, std::plus()) : 0);
    ReduceMin(d, a, mask);
    ck_assert_float_eq(lane(d, 0), fold(0, 64, 99, smaller));
    ck_assert_int_eq(lane(reinterpret_cast<RegTensor<int32_t> &>(d), 1), place_of(fold(0, 64, 99, smaller)));
    ReduceSumWithDataBlock(d, a, mask);
    EXPECT_LANES(d, i < 8 ? fold(8 * i, 8, 0, std::plus()) : 0);
    ReduceMaxWithDataBlock(d, a, mask);
    EXPECT_LANES(d, i < 8 ? fold(8 * i, 8, -99, larger) : 0);
    PairReduceSum(d, a, mask);
    EXPECT_LANES(d, i < 32 ? fold(2 * i, 2, 0, std::plus()) : 0);

    auto shorts = LANES(int16_t, x(i)), best = shorts, large = LANES(int16_t, 30000);
    Reduce<ReduceType::MAX>(best, shorts, some_lanes(2));
    int most = fold(0, 128, -99, larger);
    EXPECT_LANES(best, i == 0 ? most : i == 1 ? place_of(most) : 0);
    Reduce<ReduceType::MIN>(best, shorts, CreateMask<int16_t, MaskPattern::ALLF>());
    ck_assert_int_eq(lane(best, 0), INT16_MAX);
    RegTensor<int32_t> total;
    Reduce(total, large, CreateMask<int16_t>());
    EXPECT_LANES(total, i == 0 ? 128 * 30000 : 0);
    auto wide = lanes<Two<int64_t>>(OF_I(x(i) * 0x100000001));
    Reduce(wide, wide, mask);
    EXPECT_LANES(wide, i == 0 ? fold(0, 64, 0, std::plus()) * 0x100000001 : 0);

    // In order, each 1 would be lost against 2048.
    auto halves = LANES(half, i == 0 ? 2048 : i > 1);
    Reduce(halves, halves, CreateMask<half>());
    ck_assert_float_eq(lane(halves, 0), 2048 + 126);
    a = LANES(float, i == 9 || i == 20 ? NAN : i);
    ReduceMax(d, a, CreateMask<float>());
    ck_assert(std::isnan(lane(d, 0)));
    ck_assert_int_eq(lane(reinterpret_cast<RegTensor<int32_t> &>(d), 1), 9);
}

KERNEL_TEST(histograms_add_to_their_counts) {
    auto x = [](int i) { return i * i % 251; };
    auto count = [&](int least, int most) {
        int found = 0;
        for (int i = 0; i < 256; i++)
            found += some(i) && x(i) >= least && x(i) <= most;
        return found;
    };
    auto bytes = LANES(uint8_t, x(i));
    auto counts = LANES(uint16_t, 5), totals = counts;
    Histograms<uint8_t, uint16_t, HistogramsBinType::BIN0, HistogramsType::FREQUENCY>(counts, bytes,
                                                                                      some_lanes(1));
    EXPECT_LANES(counts, 5 + count(i, i));
    Histograms<uint8_t, uint16_t, HistogramsBinType::BIN1, HistogramsType::ACCUMULATE>(totals, bytes,
                                                                                       some_lanes(1));
    EXPECT_LANES(totals, 5 + count(0, 128 + i));
}
