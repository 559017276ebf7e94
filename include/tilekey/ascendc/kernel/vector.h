// What the vector calls share: their masks and strides, and the way to the core's table of calls.
#ifndef TILEKEY_ASCENDC_KERNEL_VECTOR_H
#define TILEKEY_ASCENDC_KERNEL_VECTOR_H

#include <tilekey/ascendc/kernel/tensor.h>

namespace AscendC {

struct UnaryRepeatParams {
    uint32_t blockNumber = 8;
    uint16_t dstBlkStride = 1, srcBlkStride = 1;
    uint8_t dstRepStride = 8, srcRepStride = 8;

    constexpr UnaryRepeatParams() = default;
    constexpr UnaryRepeatParams(uint16_t dst_block, uint16_t src_block, uint8_t dst_repeat,
                                uint8_t src_repeat)
        : dstBlkStride(dst_block), srcBlkStride(src_block), dstRepStride(dst_repeat),
          srcRepStride(src_repeat) {}
};

struct BinaryRepeatParams {
    uint32_t blockNumber = 8;
    uint8_t dstBlkStride = 1, src0BlkStride = 1, src1BlkStride = 1;
    uint8_t dstRepStride = 8, src0RepStride = 8, src1RepStride = 8;

    constexpr BinaryRepeatParams() = default;
    constexpr BinaryRepeatParams(uint8_t dst_block, uint8_t src0_block, uint8_t src1_block,
                                 uint8_t dst_repeat, uint8_t src0_repeat, uint8_t src1_repeat)
        : dstBlkStride(dst_block), src0BlkStride(src0_block), src1BlkStride(src1_block),
          dstRepStride(dst_repeat), src0RepStride(src0_repeat), src1RepStride(src1_repeat) {}
};

enum class MaskMode : uint8_t { NORMAL, COUNTER };

} // namespace AscendC

namespace tilekey {

// What each config that only chooses a precision converts to. g++ 12 crashes on a template parameter that is
// a reference to a function's own constant, as configs often are.
enum class Precision { PRECISE };

#define TK_IS_PRECISION                                                                                      \
    constexpr operator tilekey::Precision() const {                                                          \
        return {};                                                                                           \
    }

// As in tk_vector_args. What a call lacks is left out.
struct Operands {
    const tk_view *dst, *src0 = nullptr, *src1 = nullptr;
    tk_scalar scalar{};
    unsigned mode = 0;
    const tk_view *bits = nullptr, *scratch = nullptr;
    tk_scalar step{};
};

// In counter mode, the first word of a mask of either kind counts elements.
size_t compute(tk_vector_op op, const Operands &operands, size_t count);
size_t compute(tk_vector_op op, const Operands &operands, const tk_repeats &repeats);

template <bool is_set = true>
constexpr tk_mask mask_of(uint64_t lanes) {
    return {is_set ? TK_MASK_FIRST : TK_MASK_STICKY, {lanes, 0}};
}

template <bool is_set = true, typename Word>
constexpr tk_mask mask_of(const Word *bits) {
    return is_set ? tk_mask{TK_MASK_BITS, {bits[0], bits[1]}} : tk_mask{TK_MASK_STICKY, {}};
}

constexpr tk_strides strides(uint32_t block, uint32_t repeat) {
    return {true, block, repeat};
}

constexpr tk_repeats repeats_of(tk_mask mask, size_t times, const AscendC::UnaryRepeatParams &given) {
    return {times,
            mask,
            strides(given.dstBlkStride, given.dstRepStride),
            strides(given.srcBlkStride, given.srcRepStride),
            {}};
}

constexpr tk_repeats repeats_of(tk_mask mask, size_t times, const AscendC::BinaryRepeatParams &given) {
    return {times, mask, strides(given.dstBlkStride, given.dstRepStride),
            strides(given.src0BlkStride, given.src0RepStride),
            strides(given.src1BlkStride, given.src1RepStride)};
}

// The mask's two words, and whether they count elements, are separate registers of the device.
void set_mask(const tk_mask &mask);
void set_mask_mode(AscendC::MaskMode mode);

} // namespace tilekey

// Defines a call twice, through `FORM(Mask, ...)`: for a number of lanes, and for two words of bits.
#define TK_EACH_MASK(FORM, ...) FORM(uint64_t, __VA_ARGS__) FORM(const uint64_t *, __VA_ARGS__)

// The arithmetic calls do not promise to leave the words alone, which matters to a pointer to one.
#define TK_EACH_PLAIN_MASK(FORM, ...) FORM(uint64_t, __VA_ARGS__) FORM(uint64_t *, __VA_ARGS__)

namespace AscendC {

template <typename T, MaskMode mode = MaskMode::NORMAL>
TK_CALL void SetVectorMask(uint64_t high, uint64_t low) {
    tilekey::set_mask({TK_MASK_BITS, {low, high}});
}

template <typename T, MaskMode mode = MaskMode::NORMAL>
TK_CALL void SetVectorMask(int32_t length) {
    tilekey::set_mask({mode == MaskMode::COUNTER ? TK_MASK_BITS : TK_MASK_FIRST, {uint64_t(length), 0}});
}

TK_CALL void ResetMask() {
    tilekey::set_mask({TK_MASK_ALL, {FULL_MASK, FULL_MASK}});
}

TK_CALL void SetMaskCount() {
    tilekey::set_mask_mode(MaskMode::COUNTER);
}

TK_CALL void SetMaskNorm() {
    tilekey::set_mask_mode(MaskMode::NORMAL);
}

} // namespace AscendC

#endif
