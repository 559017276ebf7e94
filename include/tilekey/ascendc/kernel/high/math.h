// The elementary functions and the activations. Without a count, a call takes its whole source.
#ifndef TILEKEY_ASCENDC_KERNEL_HIGH_MATH_H
#define TILEKEY_ASCENDC_KERNEL_HIGH_MATH_H

#include <tilekey/ascendc/kernel/elementwise.h>
#include <tilekey/ascendc/kernel/high/scratch.h>

namespace AscendC {

// The 950 lets a kernel choose among approximations. The host always gives the precise result.
#define TK_ALGORITHMS(Name, default_config, first, ...)                                                      \
    enum class Name##Algo{first, __VA_ARGS__};                                                               \
    struct Name##Config {                                                                                    \
        Name##Algo algo = Name##Algo::first;                                                                 \
        TK_IS_PRECISION                                                                                      \
    };                                                                                                       \
    inline constexpr Name##Config default_config;

#if __NPU_ARCH__ == 3510
TK_ALGORITHMS(Sin, defaultSinConfig, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)
TK_ALGORITHMS(Cos, defaultCosConfig, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)
TK_ALGORITHMS(Atan, defaultAtanConfig, TAYLOR_EXPANSION, POLYNOMIAL_APPROXIMATION)
TK_ALGORITHMS(Tanh, DEFAULT_TANH_CONFIG, INTRINSIC, SUBSECTION_COMPENSATION)
TK_ALGORITHMS(Erf, defaultErfConfig, PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION)
TK_ALGORITHMS(Power, defaultPowerConfig, INTRINSIC, DOUBLE_FLOAT_TECH)

constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;
enum class FmodAlgo { NORMAL, ITERATION_COMPENSATION };
struct FmodConfig {
    FmodAlgo algo = FmodAlgo::NORMAL;
    uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
    TK_IS_PRECISION
};
inline constexpr FmodConfig DEFAULT_FMOD_CONFIG;
#endif

// `sources` are the parameters after dst, one of which is `src`, and `rest` the Operands after that one.
#define TK_FORMULA_FORMS(given, scratch, Name, op, sources, rest)                                            \
    template <typename T, bool isReuseSource = false, tilekey::Precision...>                                 \
    TK_CALL void Name(const LocalTensor<T> &dst, TK_UNWRAP sources TK_UNWRAP scratch, uint32_t count) {      \
        tilekey::compute(op, {&dst.view(), &src.view(), TK_UNWRAP rest}, {count}, {given, isReuseSource});   \
    }                                                                                                        \
    template <typename T, bool isReuseSource = false, tilekey::Precision...>                                 \
    TK_CALL void Name(const LocalTensor<T> &dst, TK_UNWRAP sources TK_UNWRAP scratch) {                      \
        tilekey::compute(op, {&dst.view(), &src.view(), TK_UNWRAP rest}, {src.GetSize()},                    \
                         {given, isReuseSource});                                                            \
    }

#define TK_FORMULA(...) TK_EACH_SCRATCH(TK_FORMULA_FORMS, __VA_ARGS__)
#define TK_OF_ONE(Name, op) TK_FORMULA(Name, op, (const LocalTensor<T> &src), ())
#define TK_OF_TWO(Name, op)                                                                                  \
    TK_FORMULA(Name, op, (const LocalTensor<T> &src, const LocalTensor<T> &src1), (&src1.view()))

TK_OF_ONE(Floor, TK_VECTOR_FLOOR)
TK_OF_ONE(Ceil, TK_VECTOR_CEIL)
TK_OF_ONE(Round, TK_VECTOR_ROUND)
TK_OF_ONE(Trunc, TK_VECTOR_TRUNC)
TK_OF_ONE(Frac, TK_VECTOR_FRAC)
TK_OF_ONE(Sign, TK_VECTOR_SIGN)
TK_OF_ONE(Sin, TK_VECTOR_SIN)
TK_OF_ONE(Cos, TK_VECTOR_COS)
TK_OF_ONE(Tan, TK_VECTOR_TAN)
TK_OF_ONE(Asin, TK_VECTOR_ASIN)
TK_OF_ONE(Acos, TK_VECTOR_ACOS)
TK_OF_ONE(Atan, TK_VECTOR_ATAN)
TK_OF_ONE(Sinh, TK_VECTOR_SINH)
TK_OF_ONE(Cosh, TK_VECTOR_COSH)
TK_OF_ONE(Tanh, TK_VECTOR_TANH)
TK_OF_ONE(Asinh, TK_VECTOR_ASINH)
TK_OF_ONE(Acosh, TK_VECTOR_ACOSH)
TK_OF_ONE(Atanh, TK_VECTOR_ATANH)
TK_OF_ONE(Erf, TK_VECTOR_ERF)
TK_OF_ONE(Erfc, TK_VECTOR_ERFC)
TK_OF_ONE(Log2, TK_VECTOR_LOG2)
TK_OF_ONE(Log10, TK_VECTOR_LOG10)
TK_OF_ONE(Sigmoid, TK_VECTOR_SIGMOID)
TK_OF_ONE(Silu, TK_VECTOR_SILU)
TK_OF_ONE(Log, TK_VECTOR_LN)
TK_OF_TWO(Fmod, TK_VECTOR_FMOD)
TK_OF_TWO(Xor, TK_VECTOR_BIT_XOR)
TK_OF_TWO(Power, TK_VECTOR_POWER)
TK_FORMULA(Power, TK_VECTOR_POWERS, (const LocalTensor<T> &src, const tilekey::Same<T> &exponent),
           (nullptr, tilekey::scalar_of(exponent)))
TK_FORMULA(Power, TK_VECTOR_RPOWERS, (const tilekey::Same<T> &base, const LocalTensor<T> &src),
           (nullptr, tilekey::scalar_of(base)))

// ---- The calls that always have a count ----

#define TK_GELU(given, scratch, Name, op)                                                                    \
    template <typename T, bool highPrecision = false, bool highPerformance = false>                          \
    TK_CALL void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src TK_UNWRAP scratch,                \
                      uint32_t count) {                                                                      \
        tilekey::compute(op, {&dst.view(), &src.view()}, {count}, {given});                                  \
    }

#define TK_SERIES(given, scratch, Name, op)                                                                  \
    template <typename T, uint8_t taylorExpandLevel, bool isReuseSource = false>                             \
    TK_CALL void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src TK_UNWRAP scratch,                \
                      uint32_t count) {                                                                      \
        tilekey::compute(op, {&dst.view(), &src.view()}, {count}, {given});                                  \
    }

TK_EACH_SCRATCH(TK_GELU, Gelu, TK_VECTOR_GELU)
TK_EACH_SCRATCH(TK_GELU, FasterGelu, TK_VECTOR_FASTER_GELU)
TK_EACH_SCRATCH(TK_GELU, FasterGeluV2, TK_VECTOR_FASTER_GELU_V2)
TK_EACH_SCRATCH(TK_SERIES, Exp, TK_VECTOR_EXP)

template <typename T, bool isReuseSource = false>
TK_CALL void Swish(const LocalTensor<T> &dst, const LocalTensor<T> &src, uint32_t count,
                   tilekey::Same<T> beta) {
    tilekey::compute(TK_VECTOR_SWISH, {&dst.view(), &src.view(), nullptr, tilekey::scalar_of(beta)}, count);
}

template <typename T, typename U, bool isReuseSource = false>
TK_CALL void Axpy(const LocalTensor<T> &dst, const LocalTensor<U> &src, tilekey::Same<U> scalar,
                  const tilekey::Bytes &, uint32_t count) {
    Axpy(dst, src, scalar, int32_t(count));
}

template <typename T>
TK_CALL void Arange(const LocalTensor<T> &dst, tilekey::Same<T> first, tilekey::Same<T> step, int32_t count) {
    tilekey::Operands operands{&dst.view(), nullptr, nullptr, tilekey::scalar_of(first)};
    operands.step = tilekey::scalar_of(step);
    tilekey::compute(TK_VECTOR_ARITH_PROGRESSION, operands, count);
}

template <typename T>
TK_CALL void ArithProgression(const LocalTensor<T> &dst, tilekey::Same<T> first, tilekey::Same<T> step,
                              int32_t count) {
    Arange(dst, first, step, count);
}

#undef TK_ALGORITHMS
#undef TK_FORMULA_FORMS
#undef TK_FORMULA
#undef TK_OF_ONE
#undef TK_OF_TWO
#undef TK_GELU
#undef TK_SERIES

} // namespace AscendC

#endif
