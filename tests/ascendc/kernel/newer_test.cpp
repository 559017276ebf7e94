// The calls on tensors that only the 950 has.
#include "rig.hpp"

namespace {

void passes(const std::function<void()> &kernel) {
    Rig rig;
    rig.platform = "950";
    rig.passes(kernel);
}

constexpr BinaryConfig SCALAR_FIRST{0};

// As a reference, a config that is local to a template would crash g++ 12.
template <typename>
void erf_with_config(const LocalTensor<float> &y, const LocalTensor<float> &x) {
    static constexpr ErfConfig config{ErfAlgo::SUBSECTION_POLYNOMIAL_APPROXIMATION};
    Erf<float, false, config>(y, x, 8);
}

static_assert(Std::IsSame<TypeFromId<DT_BF16>::type, bfloat16_t>::value);
static_assert(Std::IsSame<TypeFromId<DT_UINT8>::type, uint8_t>::value);
static_assert(Std::IsNotSame<TypeFromId<DT_BOOL>::type, uint8_t>::value);
static_assert(Std::IsSame<TypeFromId<DT_UNDEFINED>::type, void>::value);

} // namespace

TEST(a_scalar_may_come_first_or_from_a_tensor) {
    passes([] {
        auto x = counting<float>(64), five = filled<float>(8, 5), y = filled<float>(64);
        Subs(y, 5.0f, x, 64);
        EXPECT_EACH(y, 64, 5 - i);
        Subs(y, x, five, 64);
        EXPECT_EACH(y, 64, i - 5);
        Subs<float, true, SCALAR_FIRST>(y, five, x, uint64_t{9}, 1, {});
        EXPECT_EACH(y, 64, i < 9 ? 5 - i : i - 5);
        Duplicate(y, five, 3);
        EXPECT_EACH(y, 4, i < 3 ? 5 : 2);
        NumericLimits<float>::Lowest(y, 2);
        EXPECT_EACH(y, 3, i < 2 ? -0x1.fffffep127 : 5);
        auto bits = filled<uint8_t>(32);
        Compares(bits, 5.0f, x, CMPMODE::GT, 64);
        EXPECT_EACH(bits, 8, i == 0 ? 31 : 0);
        CompareScalar<uint8_t>(bits, x, 3.0f, CMPMODE::LT, 64);
        EXPECT_EACH(bits, 8, i == 0 ? 7 : 0);
    });
}

TEST(two_steps_in_one) {
    passes([] {
        auto x = made<float>(16, [](int i) { return i - 7.5; }), three = filled<float>(16, 3),
             y = filled<float>(16);
        auto narrow = filled<half>(16);
        Prelu(y, x, three, 16);
        EXPECT_EACH(y, 16, (i - 7.5) * (i < 8 ? 3 : 1));
        AbsSub(y, x, three, 16);
        EXPECT_EACH(y, 16, fabs(i - 10.5));
        FusedExpSub(y, x, three, 16);
        EXPECT_EACH(y, 16, exp(i - 10.5));
        MulsCast(narrow, x, 0.5f, 16);
        ExpSub(y, narrow, filled<half>(16, 1), 16);
        EXPECT_EACH(y, 16, exp((i - 7.5) / 2 - 1));
        Truncate<float, RoundMode::CAST_FLOOR>(y, x, 16);
        EXPECT_EACH(y, 16, i - 8);
    });
}

TEST(elements_by_turns_and_back) {
    passes([] {
        auto a = counting<int16_t>(16), b = made<int16_t>(16, [](int i) { return 100 + i; });
        auto low = filled<int16_t>(16), high = filled<int16_t>(16), c = filled<int16_t>(16),
             d = filled<int16_t>(16);
        Interleave(low, high, a, b, 6);
        EXPECT_EACH(low, 7, i < 6 ? i / 2 + i % 2 * 100 : -7);
        EXPECT_EACH(high, 6, 3 + i / 2 + i % 2 * 100);
        DeInterleave(c, d, low, high, 6);
        EXPECT_EACH(c, 6, i);
        EXPECT_EACH(d, 6, 100 + i);
        DeInterleave(a, d, a, 16);
        EXPECT_EACH(a, 8, 2 * i);
        EXPECT_EACH(d, 8, 2 * i + 1);
    });
}

TEST(high_level_calls_take_their_configs_and_any_rank) {
    passes([] {
        auto x = counting<float>(8), y = filled<float>(32);
        erf_with_config<void>(y, x);
        EXPECT_EACH(y, 8, erf(i));
        const uint32_t to[] = {2, 3, 4}, from[] = {1, 3, 1}, unpadded[] = {2, 3};
        BroadcastTiling tiling;
        GetBroadcastTilingInfo<float>(3, to, from, false, tiling);
        Broadcast(y, x, to, from, &tiling);
        EXPECT_EACH(y, 24, i / 4 % 3);
        ReduceSum<float, Pattern::Reduce::AR>(y, x, unpadded, false);
        EXPECT_EACH(y, 2, 3 + 9 * i);
    });
}
