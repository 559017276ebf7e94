// The high-level calls: that each name and overload reaches its call. tests/vector judges the values.
#include "rig.hpp"

namespace {

constexpr int COUNT = 48;
using Floats = const LocalTensor<float> &;
using Bytes = const LocalTensor<uint8_t> &;

// Taken by address, as kernels do.
struct Function {
    void (*plain)(Floats, Floats);
    void (*counted)(Floats, Floats, uint32_t);
    void (*with_scratch)(Floats, Floats, Bytes);
    void (*with_both)(Floats, Floats, Bytes, uint32_t);
    double (*exact)(double);
    float first;
};

#define FUNCTION(Name, first, exact)                                                                         \
    {                                                                                                        \
        Name<float>, Name<float>, Name<float>, Name<float>, [](double x) -> double { return exact; }, first  \
    }

const Function functions[] = {
    FUNCTION(Floor, -0.7f, floor(x)),
    FUNCTION(Ceil, -0.7f, ceil(x)),
    FUNCTION(Sin, -0.7f, sin(x)),
    FUNCTION(Cos, -0.7f, cos(x)),
    FUNCTION(Tan, -0.7f, tan(x)),
    FUNCTION(Asin, -0.7f, asin(x)),
    FUNCTION(Acos, -0.7f, acos(x)),
    FUNCTION(Atan, -0.7f, atan(x)),
    FUNCTION(Sinh, -0.7f, sinh(x)),
    FUNCTION(Cosh, -0.7f, cosh(x)),
    FUNCTION(Tanh, -0.7f, tanh(x)),
    FUNCTION(Asinh, -0.7f, asinh(x)),
    FUNCTION(Atanh, -0.7f, atanh(x)),
    FUNCTION(Erf, -0.7f, erf(x)),
    FUNCTION(Erfc, -0.7f, erfc(x)),
    FUNCTION(Trunc, 1.25f, trunc(x)),
    FUNCTION(Acosh, 1.25f, acosh(x)),
    FUNCTION(Log, 1.25f, log(x)),
    FUNCTION(Log2, 1.25f, log2(x)),
    FUNCTION(Log10, 1.25f, log10(x)),
    FUNCTION(Round, -0.7f, rint(x)),
    FUNCTION(Frac, 1.25f, x - trunc(x)),
    FUNCTION(Sign, -0.7f, x < 0 ? -1 : 1),
    FUNCTION(Sigmoid, -0.7f, 1 / (1 + exp(-x))),
    FUNCTION(Silu, -0.7f, x / (1 + exp(-x))),
};

} // namespace

TEST(each_function_has_its_four_forms) {
    Rig rig;
    for (const Function &f : functions)
        rig.passes([&] {
            auto at = [&](int i) { return f.first + float(i) / 32; };
            auto x = made<float>(COUNT, at);
            auto scratch = filled<uint8_t>(1024);
            for (int form = 0; form < 4; form++) {
                auto y = filled<float>(COUNT);
                form == 0   ? f.plain(y, x)
                : form == 1 ? f.with_scratch(y, x, scratch)
                : form == 2 ? f.counted(y, x, 9)
                            : f.with_both(y, x, scratch, 9);
                EXPECT_EACH(y, COUNT, form < 2 || i < 9 ? f.exact(at(i)) : -7);
            }
        });
}

TEST(calls_with_further_operands) {
    Rig().passes([] {
        auto x = made<float>(8, [](int i) { return i / 4.0 + 0.25; }), two = filled<float>(8, 2),
             y = filled<float>(8);
        auto scratch = filled<uint8_t>(2048);
        auto at = [](int i) { return i / 4.0 + 0.25; };
        Power(y, x, two);
        EXPECT_EACH(y, 8, at(i) * at(i));
        Power(y, x, 3.0f, scratch, 8);
        EXPECT_EACH(y, 8, pow(at(i), 3));
        Power<float, false>(y, 3.0f, x, 8);
        EXPECT_EACH(y, 8, pow(3, at(i)));
        Fmod(y, two, x, scratch);
        EXPECT_EACH(y, 8, fmod(2, at(i)));
        Swish(y, x, 8, 2.0f);
        EXPECT_EACH(y, 8, at(i) / (1 + exp(-2 * at(i))));
        FasterGelu(y, x, scratch, 8);
        EXPECT_EACH(y, 8, at(i) / (1 + exp(-1.702 * at(i))));
        Gelu<float, true>(y, x, 8);
        EXPECT_EACH(y, 8, at(i) / 2 * (1 + tanh(sqrt(2 / M_PI) * (at(i) + 0.044715 * pow(at(i), 3)))));
        Exp<float, 10>(y, x, scratch, 8);
        EXPECT_EACH(y, 8, exp(at(i)));
        Axpy(y, two, 3.0f, scratch, 8);
        EXPECT_EACH(y, 8, exp(at(i)) + 6);
        ArithProgression(y, 3.0f, 0.5f, 8);
        EXPECT_EACH(y, 8, 3 + i * 0.5);
        auto bits = filled<int16_t>(16);
        Xor(bits, counting<int16_t>(16), filled<int16_t>(16, 5));
        EXPECT_EACH(bits, 16, i ^ 5);
    });
}

TEST(broadcast_repeats_any_axes) {
    Rig().passes([] {
        auto x = counting<float>(16), y = filled<float>(128);
        const uint32_t wide[] = {3, 8}, row[] = {1, 8}, column[] = {3, 1}, narrow[] = {3, 5};
        Broadcast<float, 2, 0>(y, x, wide, row);
        EXPECT_EACH(y, 25, i < 24 ? i % 8 : -7);
        BroadCast<float, 2, 1>(y, x, narrow, column, filled<uint8_t>(512));
        EXPECT_EACH(y, 15, i / 5);
        const uint32_t to[] = {2, 3, 4, 2, 2}, from[] = {1, 3, 1, 1, 2};
        tilekey::broadcast(y.view(), x.view(), {5, to, from}, {});
        EXPECT_EACH(y, 96, i / 16 % 3 * 2 + i % 2);
    });
    EXPECT_PART(Rig().run(false,
                          [] {
                              const uint32_t to[] = {4, 8}, from[] = {2, 8};
                              Broadcast<float, 2, 0>(filled<float>(32), filled<float>(16), to, from);
                          }),
                "axis 0 has 2 elements, and cannot be repeated to have 4");
}

TEST(reductions_take_a_pattern_or_params) {
    Rig().passes([] {
        using Pattern::Reduce::AR, Pattern::Reduce::RA;
        auto x = counting<float>(24), y = filled<float>(8);
        auto flags = made<uint8_t>(96, [](int i) { return i < 33; }), answers = filled<uint8_t>(32),
             scratch = filled<uint8_t>(512);
        const uint32_t shape[] = {3, 5};
        ReduceSum<float, AR>(y, x, shape, true);
        EXPECT_EACH(y, 4, i < 3 ? 40 * i + 10 : -7);
        ReduceMean<float, RA>(y, x, scratch, shape, true);
        EXPECT_EACH(y, 6, i < 5 ? i + 8 : -7);
        ReduceMax<float, AR>(y, x, shape, true);
        EXPECT_EACH(y, 3, 8 * i + 4);
        ReduceMin<float, RA>(y, x, shape, true);
        EXPECT_EACH(y, 5, i);
        ReduceProd<float, RA>(y, x, shape, true);
        EXPECT_EACH(y, 5, i * (i + 8) * (i + 16));
        ReduceAny<uint8_t, AR>(answers, flags, shape, true);
        EXPECT_EACH(answers, 3, i < 2);
        ReduceAll<uint8_t, AR>(answers, flags, shape, true);
        EXPECT_EACH(answers, 3, i < 1);
        Sum(y, x, SumParams{3, 8, 2});
        EXPECT_EACH(y, 3, 16 * i + 1);
        Mean<float, float>(y, x, scratch, MeanParams{3, 8, 3});
        EXPECT_EACH(y, 3, 8 * i + 1);
    });
}

TEST(softmax_takes_a_shape_or_the_tensors_own) {
    Rig().passes([] {
        auto x = counting<float>(16), y = filled<float>(16), sum = filled<float>(16),
             largest = filled<float>(16);
        double total = 1 + exp(-1) + exp(-2);
        SoftMax<float>(y, sum, largest, x, SoftMaxTiling{}, {2, 8, 2, 3});
        EXPECT_EACH(y, 16, i % 8 < 3 ? exp(i % 8 - 2) / total : -7);
        EXPECT_EACH(sum, 16, total);
        EXPECT_EACH(largest, 16, i < 8 ? 2 : 10);
        ck_assert(AdjustSoftMaxRes(y, largest, tilekey::bit_cast<uint32_t>(10.0f), 0.0f, {2, 8, 2, 3}));
        EXPECT_EACH(y, 16, i < 3 ? exp(i - 2) / total : i < 8 ? -7 : 0);
        const uint32_t padded[] = {2, 8}, shape[] = {2, 3};
        x.SetShapeInfo({2, padded, 2, shape, DataFormat::ND});
        SoftMax(x, x, filled<uint8_t>(512), SoftMaxTiling{});
        EXPECT_EACH(x, 16, i % 8 < 3 ? exp(i % 8 - 2) / total : i);
    });
}

TEST(checked_mode_sees_the_scratch) {
    auto too_little_free = [] {
        TPipe pipe;
        TBuf<> all;
        pipe.InitBuffer(all, TOTAL_UB_SIZE - 256);
        Duplicate(all.Get<float>(), 1.0f, 64);
        Erf(all.Get<float>()[64], all.Get<float>(), 64);
    };
    ck_assert(Rig().run(false, too_little_free).empty());
    EXPECT_PART(Rig().run(true, too_little_free), "needs 384 bytes of scratch, and has 128");
    EXPECT_PART(Rig().run(true,
                          [] {
                              auto kept = filled<float>(64);
                              Tanh(filled<float>(8), filled<float>(8), kept.ReinterpretCast<uint8_t>());
                              kept.GetValue(0);
                          }),
                "garbage");
}
