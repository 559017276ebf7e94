// Reductions of a matrix along one axis.
#ifndef TILEKEY_ASCENDC_KERNEL_HIGH_REDUCE_H
#define TILEKEY_ASCENDC_KERNEL_HIGH_REDUCE_H

#include <tilekey/ascendc/kernel/high/scratch.h>
#include <tilekey/ascendc/kernel/pipe.h>

namespace AscendC {

// A is an axis that stays, and R one that is reduced. The calls take only AR and RA.
namespace Pattern::Reduce {
// clang-format off
struct R {}; struct RA {}; struct RAR {}; struct RARA {}; struct RARAR {}; struct RARARA {}; struct RARARAR {};
struct RARARARA {}; struct AR {}; struct ARA {}; struct ARAR {}; struct ARARA {}; struct ARARAR {};
struct ARARARA {}; struct ARARARAR {}; struct ARARARARA {};
// clang-format on
} // namespace Pattern::Reduce

// `outter` rows of `n` elements, which are `inner` apart.
struct SumParams {
    uint32_t outter = 1, inner, n;
};

struct MeanParams {
    uint32_t outter = 1, inner, n;
};

} // namespace AscendC

namespace tilekey {

template <typename Pattern>
constexpr tk_vector_op reduction_along() {
    using AscendC::Pattern::Reduce::AR, AscendC::Pattern::Reduce::RA;
    static_assert(AscendC::SupportType<Pattern, AR, RA>(), "a reduction takes the pattern AR or RA");
    return std::is_same_v<Pattern, AR> ? TK_VECTOR_REDUCE_ROWS : TK_VECTOR_REDUCE_COLUMNS;
}

// Only the 950 takes rows that are not padded to whole blocks.
template <typename T>
constexpr Extent rows_of(const uint32_t shape[], bool is_padded) {
    return {shape[0], shape[1],
            is_padded || !has_registers ? whole_blocks(shape[1] * sizeof(T)) / sizeof(T) : shape[1]};
}

} // namespace tilekey

namespace AscendC {

#define TK_BY_PATTERN(given, scratch, Name, reducer)                                                         \
    template <typename T, typename Pattern, bool isReuseSource = false>                                      \
    TK_CALL void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src TK_UNWRAP scratch,                \
                      const uint32_t shape[], bool is_padded) {                                              \
        tilekey::compute(tilekey::reduction_along<Pattern>(),                                                \
                         {&dst.view(), &src.view(), nullptr, {}, reducer},                                   \
                         tilekey::rows_of<T>(shape, is_padded), {given, isReuseSource});                     \
    }

TK_EACH_SCRATCH(TK_BY_PATTERN, ReduceSum, TK_REDUCE_SUM)
TK_EACH_SCRATCH(TK_BY_PATTERN, ReduceMean, TK_REDUCE_MEAN)
TK_EACH_SCRATCH(TK_BY_PATTERN, ReduceMax, TK_REDUCE_MAX)
TK_EACH_SCRATCH(TK_BY_PATTERN, ReduceMin, TK_REDUCE_MIN)
TK_EACH_SCRATCH(TK_BY_PATTERN, ReduceProd, TK_REDUCE_PRODUCT)

// Their elements must be 0 or 1.
TK_EACH_SCRATCH(TK_BY_PATTERN, ReduceAny, TK_REDUCE_MAX)
TK_EACH_SCRATCH(TK_BY_PATTERN, ReduceAll, TK_REDUCE_MIN)

#define TK_BY_PARAMS(given, scratch, ...)                                                                    \
    template <typename T, int32_t axis = -1, bool isReuseSource = false, bool isBasicBlock = false>          \
    TK_CALL void Sum(const LocalTensor<T> &dst, const LocalTensor<T> &src TK_UNWRAP scratch,                 \
                     const SumParams &rows) {                                                                \
        tilekey::compute(TK_VECTOR_SUM_ROWS, {&dst.view(), &src.view(), nullptr, {}, TK_REDUCE_SUM},         \
                         {rows.outter, rows.n, rows.inner}, {given});                                        \
    }                                                                                                        \
    template <typename T, typename Accumulator = T, bool isReuseSource = false, bool isBasicBlock = false,   \
              int32_t axis = -1>                                                                             \
    TK_CALL void Mean(const LocalTensor<T> &dst, const LocalTensor<T> &src TK_UNWRAP scratch,                \
                      const MeanParams &rows) {                                                              \
        tilekey::compute(TK_VECTOR_SUM_ROWS, {&dst.view(), &src.view(), nullptr, {}, TK_REDUCE_MEAN},        \
                         {rows.outter, rows.n, rows.inner}, {given});                                        \
    }

TK_EACH_SCRATCH(TK_BY_PARAMS, )

#undef TK_BY_PATTERN
#undef TK_BY_PARAMS

} // namespace AscendC

#endif
