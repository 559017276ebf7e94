// The calls that give a result for each lane, in every form, against plain arithmetic.
#include "rig.hpp"

namespace {

constexpr int SIZE = 512, UNTOUCHED = 3;
constexpr uint64_t BITS = 0xF00000000000A5C3;

template <typename T>
struct Operands {
    LocalTensor<T> dst, a, b;
};

// Where lane `lane` of repeat `repeat` lies, for strides in blocks.
template <typename T>
int place(int repeat, int lane, int block_stride, int repeat_stride) {
    constexpr int per_block = 32 / sizeof(T);
    return (repeat * repeat_stride + lane / per_block * block_stride) * per_block + lane % per_block;
}

// `call(operands, strided, extent...)` makes the call. Each form must give `formula(a, b, dst)`, and touch
// nothing else.
template <typename T, typename Strides, typename Call, typename Formula>
void check_forms(const char *platform, const Strides &strides, Call call, Formula formula) {
    auto a_at = [](int i) { return i % 23 + (std::is_signed_v<T> ? -9 : 1); };
    auto b_at = [](int i) { return i % 7 + 1; };
    Rig rig;
    rig.platform = platform;
    for (int form = 0; form < 5; form++)
        rig.passes([&] {
            Operands<T> on{filled<T>(SIZE, UNTOUCHED), made<T>(SIZE, a_at), made<T>(SIZE, b_at)};
            std::vector<double> want(SIZE, UNTOUCHED);
            uint64_t bits[2] = {BITS, 0};
            constexpr int lanes = 256 / sizeof(T), counted = lanes + 5;
            if (form == 0)
                call(on, 77);
            if (form == 1)
                call(on, uint64_t{20}, 2, strides);
            if (form == 2)
                call(on, bits, 2, strides);
            if (form >= 3) {
                SetMaskCount();
                form == 3 ? call(on, uint64_t{counted}, 1, strides) : call(on, uint64_t{0}, 1, strides);
                SetMaskNorm();
                ResetMask();
            }
            for (int i = 0; form == 0 && i < 77; i++)
                want[i] = formula(a_at(i), b_at(i), UNTOUCHED);
            for (int i = 0; form > 0 && i < 2 * lanes; i++) {
                int repeat = i / lanes, lane = i % lanes;
                if (form == 1   ? lane < 20
                    : form == 2 ? lane < 64 && BITS >> lane & 1
                                : form == 3 && i < counted)
                    want[place<T>(repeat, lane, 2, 16)] = formula(
                        a_at(place<T>(repeat, lane, 1, 9)), b_at(place<T>(repeat, lane, 0, 1)), UNTOUCHED);
            }
            EXPECT_EACH(on.dst, SIZE, want[i]);
        });
}

#define FORMULA(...)                                                                                         \
    []([[maybe_unused]] double a, [[maybe_unused]] double b, [[maybe_unused]] double dst) -> double {        \
        return __VA_ARGS__;                                                                                  \
    }
#define CHECK(T, platform, strides, call, ...)                                                               \
    check_forms<T>(                                                                                          \
        platform, strides, [](const Operands<T> &on, auto... extent) { call; }, FORMULA(__VA_ARGS__))
#define BINARY(T, Name, ...)                                                                                 \
    CHECK(T, "910B", (BinaryRepeatParams{2, 1, 0, 16, 9, 1}), Name(on.dst, on.a, on.b, extent...),           \
          __VA_ARGS__)
#define UNARY(T, Name, ...)                                                                                  \
    CHECK(T, "910B", (UnaryRepeatParams{2, 1, 16, 9}), Name(on.dst, on.a, extent...), __VA_ARGS__)
#define SCALAR(T, platform, Name, ...)                                                                       \
    CHECK(T, platform, (UnaryRepeatParams{2, 1, 16, 9}), Name(on.dst, on.a, 2, extent...), __VA_ARGS__)
// For a function that is not defined on every number.
#define OF_POSITIVE(Name, ...)                                                                               \
    CHECK(float, "910B", (UnaryRepeatParams{2, 0, 16, 1}), Name(on.dst, on.b, extent...), __VA_ARGS__)

} // namespace

TEST(calls_of_two_sources) {
    BINARY(float, Add, a + b);
    BINARY(int32_t, Sub, a - b);
    BINARY(int16_t, Mul, a * b);
    BINARY(float, Div, a / b);
    BINARY(float, Max, std::fmax(a, b));
    BINARY(float, Min, std::fmin(a, b));
    BINARY(int16_t, And, int(a) & int(b));
    BINARY(uint16_t, Or, int(a) | int(b));
    BINARY(float, AddRelu, std::fmax(a + b, 0));
    BINARY(int16_t, SubRelu, std::fmax(a - b, 0));
    BINARY(float, MulAddDst, a *b + dst);
    BINARY(float, FusedMulAdd, a *dst + b);
    BINARY(float, FusedMulAddRelu, std::fmax(a * dst + b, 0));
}

TEST(calls_of_one_source) {
    UNARY(float, Abs, std::fabs(a));
    UNARY(float, Relu, std::fmax(a, 0));
    UNARY(float, Exp, std::exp(a));
    UNARY(int16_t, Not, ~int(a));
    OF_POSITIVE(Sqrt, std::sqrt(b));
    OF_POSITIVE(Rsqrt, 1 / std::sqrt(b));
    OF_POSITIVE(Reciprocal, 1 / b);
    OF_POSITIVE(Ln, std::log(b));
}

TEST(calls_with_a_scalar) {
    SCALAR(float, "910B", Adds, a + 2);
    SCALAR(int32_t, "910B", Muls, a * 2);
    SCALAR(float, "910B", Maxs, std::fmax(a, 2));
    SCALAR(int16_t, "910B", Mins, std::fmin(a, 2));
    SCALAR(float, "910B", Axpy, dst + a * 2);
    SCALAR(float, "910B", LeakyRelu, a < 0 ? a * 2 : a);
    SCALAR(uint32_t, "910B", ShiftLeft, a * 4);
    SCALAR(int32_t, "910B", ShiftRight, std::floor(a / 4));
    SCALAR(float, "950", Subs, a - 2);
    SCALAR(float, "950", Divs, a / 2);
    SCALAR(int16_t, "950", Ands, int(a) & 2);
    SCALAR(int16_t, "950", Ors, int(a) | 2);
}

TEST(the_950_negates_and_takes_a_scalar_first) {
    Rig rig;
    rig.platform = "950";
    rig.passes([] {
        auto a = made<float>(70, [](int i) { return i + 1; }), dst = filled<float>(70);
        Neg(dst, a, 70);
        EXPECT_EACH(dst, 70, -i - 1);
        tk_rsubs(tilekey::core(), dst.view(), a.view(), tk_scalar_real(5), 70);
        EXPECT_EACH(dst, 70, 4 - i);
        tk_rdivs(tilekey::core(), dst.view(), a.view(), tk_scalar_real(5), 70);
        EXPECT_EACH(dst, 70, 5.0 / (i + 1));
    });
}

TEST(a_call_can_keep_the_current_mask) {
    Rig().passes([] {
        auto a = counting<float>(256), dst = filled<float>(256);
        SetVectorMask<float>(3);
        Add<float, false>(dst, a, a, MASK_PLACEHOLDER, 2, {});
        EXPECT_EACH(dst, 256, i < 128 && i % 64 < 3 ? 2 * i : -7);
        SetVectorMask<float, MaskMode::COUNTER>(130);
        SetMaskCount();
        Muls<float, false>(dst, a, 3, 1);
        EXPECT_EACH(dst, 256, i < 130 ? 3 * i : -7);
        Adds(dst, a, 1, 1); // a count form goes back to masks of lanes
        Duplicate(dst, 9, 2, 4, 1, 8);
        EXPECT_EACH(dst[192], 64, i < 2 ? 9 : -7);
    });
}

TEST(casts_round_and_stride) {
    Rig().passes([] {
        auto quarters = made<float>(128, [](int i) { return (i - 20) / 4.0; });
        auto whole = filled<int32_t>(128);
        Cast(whole, quarters, RoundMode::CAST_FLOOR, 128);
        EXPECT_EACH(whole, 128, std::floor((i - 20) / 4.0));
        Cast(whole, quarters, RoundMode::CAST_ROUND, 128);
        EXPECT_EACH(whole, 128, std::round((i - 20) / 4.0));
        auto halves = filled<half>(128);
        Cast(halves, quarters, RoundMode::CAST_NONE, 10, 2, {1, 1, 4, 8});
        EXPECT_EACH(halves, 128, i % 64 < 10 ? (i - 20) / 4.0 : -7);
        auto sums = filled<float>(64, 1);
        MulAddDst(sums, halves, halves, 10);
        EXPECT_EACH(sums, 10, 1 + (i - 20) * (i - 20) / 16.0);
        auto brains = filled<bfloat16_t>(128);
        Cast(brains, quarters, RoundMode::CAST_RINT, 128);
        EXPECT_EACH(brains, 128, (i - 20) / 4.0);
    });
}

TEST(compare_and_select) {
    Rig().passes([] {
        auto a = counting<float>(128), b = made<float>(128, [](int i) { return i * 7 % 128; }),
             dst = filled<float>(128);
        auto bits = filled<uint8_t>(32, 0);
        Compare(bits, a, b, CMPMODE::GT, 128);
        Select(dst, bits, a, b, SELMODE::VSEL_TENSOR_TENSOR_MODE, 128);
        EXPECT_EACH(dst, 128, std::max(i, i * 7 % 128));
        CompareScalar(bits, a, 70, CMPMODE::LE, 64, 2, {});
        Select(dst, bits, a, 0.5F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64, 2, {});
        EXPECT_EACH(dst, 128, i <= 70 ? i : 0.5);

        Compare(a, b, CMPMODE::LT, 64, {});
        Select<float, SELMODE::VSEL_CMPMASK_SPR>(dst, a, b, 1, {});
        EXPECT_EACH(dst, 64, std::min(i, i * 7 % 128));
        auto kept = filled<uint8_t>(32, 0);
        GetCmpMask(kept);
        EXPECT_EACH(kept, 1, 0xFE);
        SetCmpMask(made<uint32_t>(8, [&](int) { return uint32_t(bits.GetPhyAddr()); }));
        Select<float, SELMODE::VSEL_TENSOR_TENSOR_MODE>(dst, a, b, 2, {});
        EXPECT_EACH(dst, 128, i <= 70 ? i : i * 7 % 128);
        SetCmpMask(filled<float>(8, 4));
        Select(dst, bits, a, 2, {});
        EXPECT_EACH(dst, 128, i <= 70 ? i : 4);
    });
}

TEST(brcb_keeps_counter_mode) {
    Rig().passes([] {
        auto a = counting<float>(8), spread = filled<float>(64), dst = filled<float>(128);
        SetMaskCount();
        Brcb(spread, a, 1, {1, 8});
        SetVectorMask<float, MaskMode::COUNTER>(0, 70);
        Duplicate<float, false>(dst, 3, MASK_PLACEHOLDER, 1, 1, 8);
        SetMaskNorm();
        ResetMask();
        EXPECT_EACH(dst, 128, i < 70 ? 3 : -7);
    });
}

TEST(fills_and_copies) {
    Rig().passes([] {
        auto a = counting<float>(256), dst = filled<float>(256);
        Copy(dst, a, 8, 3, {1, 1, 1, 2});
        EXPECT_EACH(dst, 256, i < 24 ? i / 8 * 16 + i % 8 : -7);
        Brcb(dst, a, 4, {1, 8});
        EXPECT_EACH(dst, 256, i / 8);
        CreateVecIndex(dst, 5, 256);
        EXPECT_EACH(dst, 256, i + 5);
        Duplicate(dst, tilekey::bit_cast<float>(0xFF800001U), 8);
        EXPECT_EACH(dst.ReinterpretCast<int32_t>(), 8, -0x7FFFFF);
        ck_assert(tilekey::bit_cast<uint32_t>(dst.GetValue(0)) == 0xFF800001U);
    });
}

TEST(scalars) {
    ck_assert(float(bfloat16_t(1.00390625F)) == 1 && float(bfloat16_t(1.01171875F)) == 1.015625F);
    ck_assert(std::isnan(ToFloat(ToBfloat16(tilekey::bit_cast<float>(0x7F800001U)))));
    ck_assert(float(NumericLimits<half>::Max()) == 65504 && NumericLimits<int8_t>::Lowest() == -128);
    ck_assert((ScalarCast<float, int32_t, RoundMode::CAST_RINT>(2.5F)) == 2);
    ck_assert((ScalarCast<float, int32_t, RoundMode::CAST_CEIL>(1e20F)) == INT32_MAX);
    ck_assert(float(ScalarCast<float, half, RoundMode::CAST_ODD>(2048.5F)) == 2050);
    ck_assert(float(ScalarCast<float, half, RoundMode::CAST_ODD>(2051.5F)) == 2050);
    ck_assert(ScalarGetSFFValue<0>(7) == 3 && ScalarGetSFFValue<1>(0) == -1 && CountLeadingZero(1) == 63);
    ck_assert(AlignUp(33, 32) == 64 && min(3, 2.5) == 2.5 && int8_t(int4b_t(-3)) == -3);
}

TEST(a_result_is_cast_on_its_way) {
    Rig().passes([] {
        auto a = made<half>(300, [](int i) { return i - 100; }), b = filled<half>(300, 2);
        auto y = filled<int8_t>(300);
        AddReluCast(y, a, b, 300);
        EXPECT_EACH(y, 300, min(max(i - 98, 0), 127));
        SubReluCast(y, a, b, uint64_t{110}, 1, {1, 1, 1, 4, 8, 8});
        EXPECT_EACH(y, 128, max(i - (i < 110 ? 102 : 98), 0));
        MulCast(y, a, b, 300);
        EXPECT_EACH(y, 300, min(max(2 * i - 200, -128), 127));
        SetDeqScale(half(0.25));
        AddDeqRelu(a, counting<int32_t>(70), filled<int32_t>(70, -9), 70);
        EXPECT_EACH(a, 70, max(i - 9, 0) / 4.0);
    });
}

TEST(operators_take_whole_tensors) {
    Rig().passes([] {
        auto a = counting<float>(64), b = filled<float>(64, 4), y = filled<float>(64);
        auto bits = filled<uint8_t>(8);
        y = a - b;
        y = y * a;
        y = y / b;
        y = y + b;
        EXPECT_EACH(y, 64, (i - 4) * i / 4.0 + 4);
        bits = a <= b;
        EXPECT_EACH(bits, 8, i == 0 ? 31 : 0);
    });
}
