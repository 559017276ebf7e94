// SoftMax along the last axis. Its tiling says only how the device cuts up the work.
#ifndef TILEKEY_ASCENDC_KERNEL_HIGH_SOFTMAX_H
#define TILEKEY_ASCENDC_KERNEL_HIGH_SOFTMAX_H

#include <tilekey/ascendc/kernel/fill.h>
#include <tilekey/ascendc/kernel/high/scratch.h>
#include <tilekey/ascendc/kernel/tiling.h>

namespace AscendC {

enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };

struct SoftmaxConfig {
    bool isCheckTiling;
    uint32_t oriSrcM, oriSrcK;
    SoftmaxMode mode;

    constexpr SoftmaxConfig(bool checks_tiling, uint32_t rows = 0, uint32_t length = 0,
                            SoftmaxMode its_mode = SoftmaxMode::SOFTMAX_NORMAL)
        : isCheckTiling(checks_tiling), oriSrcM(rows), oriSrcK(length), mode(its_mode) {}
    TK_IS_PRECISION
};

inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG{true};

// Rows and columns: as they lie, and then without their padding.
struct SoftMaxShapeInfo {
    uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
};

struct SoftMaxParams {
    uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0, loopCnt = 1, splitMeanCnt = 8;
    float alpha = 0.9375f;
};

} // namespace AscendC

namespace tilekey {

// `sum` and `largest` may be null. Where `given` is empty, the shape is the tensor's own.
void softmax(const tk_view &dst, const tk_view *sum, const tk_view *largest, const tk_view &src,
             const AscendC::ShapeInfo &own, const AscendC::SoftMaxShapeInfo &given, const Scratch &scratch);

} // namespace tilekey

namespace AscendC {

#define TK_SOFTMAX(given, scratch, ...)                                                                      \
    template <typename T = void, bool isReuseSource = false, bool isBasicBlock = false,                      \
              bool isDataFormatNZ = false, tilekey::Precision = SOFTMAX_DEFAULT_CFG, typename Source,        \
              typename Total>                                                                                \
    TK_CALL void SoftMax(const LocalTensor<Source> &dst, const LocalTensor<Total> &sum,                      \
                         const LocalTensor<Total> &largest,                                                  \
                         const LocalTensor<Source> &src TK_UNWRAP scratch, const SoftMaxTiling &,            \
                         const SoftMaxShapeInfo &shape = {}) {                                               \
        static_assert(!isDataFormatNZ, "SoftMax in the NZ format is not modelled");                          \
        tilekey::softmax(dst.view(), &sum.view(), &largest.view(), src.view(), src.GetShapeInfo(), shape,    \
                         {given});                                                                           \
    }                                                                                                        \
    template <typename T, bool isReuseSource = false, bool isBasicBlock = false,                             \
              tilekey::Precision = SOFTMAX_DEFAULT_CFG>                                                      \
    TK_CALL void SoftMax(const LocalTensor<T> &dst, const LocalTensor<T> &src TK_UNWRAP scratch,             \
                         const SoftMaxTiling &, const SoftMaxShapeInfo &shape = {}) {                        \
        tilekey::softmax(dst.view(), nullptr, nullptr, src.view(), src.GetShapeInfo(), shape, {given});      \
    }

TK_EACH_SCRATCH(TK_SOFTMAX, )
#undef TK_SOFTMAX

// Fills each row whose largest element has the bits `from`, and says whether any has.
template <typename T, typename Largest, bool isDataFormatNZ = false, uint8_t is_packed = 0>
TK_CALL bool AdjustSoftMaxRes(const LocalTensor<T> &rows, const LocalTensor<Largest> &largest, uint32_t from,
                              tilekey::Same<T> to, const SoftMaxShapeInfo &shape) {
    static_assert(!isDataFormatNZ, "AdjustSoftMaxRes in the NZ format is not modelled");
    using Bits = tilekey::Bits<Largest>;
    bool has_any = false;
    TEventID id = TPipe::FetchEventID(HardEvent::V_S);
    SetFlag<HardEvent::V_S>(id);
    WaitFlag<HardEvent::V_S>(id);
    for (uint32_t row = 0; row < shape.srcM; row++)
        if (largest.template ReinterpretCast<Bits>().GetValue(
                is_packed ? row : row * ONE_BLK_SIZE / sizeof(Bits)) == Bits(from)) {
            Duplicate(rows[row * shape.srcK], to, int32_t(shape.srcK));
            has_any = true;
        }
    return has_any;
}

} // namespace AscendC

#endif
