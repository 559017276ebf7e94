// Reductions of everything, of each repeat, of each block and of each pair.
#ifndef TILEKEY_ASCENDC_KERNEL_REDUCE_H
#define TILEKEY_ASCENDC_KERNEL_REDUCE_H

#include <tilekey/ascendc/kernel/vector.h>

namespace AscendC {

enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };
enum class ReduceType { NONE = -1, SUM, MAX, MIN };

} // namespace AscendC

namespace tilekey {

constexpr tk_order order_of(AscendC::ReduceOrder order) {
    constexpr tk_order orders[] = {TK_ORDER_VALUE_INDEX, TK_ORDER_INDEX_VALUE, TK_ORDER_VALUE,
                                   TK_ORDER_INDEX};
    return orders[static_cast<unsigned>(order) % 4];
}

template <typename T>
Operands reducing(const AscendC::LocalTensor<T> &dst, const AscendC::LocalTensor<T> &src,
                  const AscendC::LocalTensor<T> &scratch, bool with_index = false) {
    return {&dst.view(), &src.view(),    nullptr, {}, with_index ? TK_ORDER_VALUE_INDEX : TK_ORDER_VALUE,
            nullptr,     &scratch.view()};
}

constexpr tk_repeats reduction_repeats(tk_mask mask, int32_t times, int32_t dst_repeat, int32_t src_block,
                                       int32_t src_repeat) {
    return {size_t(times), mask, strides(1, dst_repeat), strides(src_block, src_repeat), {}};
}

} // namespace tilekey

namespace AscendC {

// A reduction's number of lanes is signed.
#define TK_EACH_REDUCTION_MASK(FORM, ...) FORM(int32_t, __VA_ARGS__) FORM(const uint64_t *, __VA_ARGS__)

// ---- Everything ----

#define TK_SUM_REPEATS(Mask, Name, op)                                                                       \
    template <typename T>                                                                                    \
    TK_CALL void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &scratch,   \
                      Mask mask, int32_t times, int32_t src_repeat) {                                        \
        tilekey::compute(op, tilekey::reducing(dst, src, scratch),                                           \
                         tilekey::reduction_repeats(tilekey::mask_of(mask), times, 1, 1, src_repeat));       \
    }

#define TK_SEEK_REPEATS(Mask, Name, op)                                                                      \
    template <typename T>                                                                                    \
    TK_CALL void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &scratch,   \
                      Mask mask, int32_t times, int32_t src_repeat, bool with_index = false) {               \
        tilekey::compute(op, tilekey::reducing(dst, src, scratch, with_index),                               \
                         tilekey::reduction_repeats(tilekey::mask_of(mask), times, 1, 1, src_repeat));       \
    }

#define TK_SEEK(Name, op)                                                                                    \
    TK_EACH_REDUCTION_MASK(TK_SEEK_REPEATS, Name, op)                                                        \
    template <typename T>                                                                                    \
    TK_CALL void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &scratch,   \
                      int32_t count, bool with_index = false) {                                              \
        tilekey::compute(op, tilekey::reducing(dst, src, scratch, with_index), count);                       \
    }

TK_EACH_REDUCTION_MASK(TK_SUM_REPEATS, ReduceSum, TK_VECTOR_REDUCE_SUM)
TK_SEEK(ReduceMax, TK_VECTOR_REDUCE_MAX)
TK_SEEK(ReduceMin, TK_VECTOR_REDUCE_MIN)

template <typename T, bool isSetMask = true>
TK_CALL void ReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &scratch,
                       int32_t count) {
    tilekey::compute(TK_VECTOR_REDUCE_SUM, tilekey::reducing(dst, src, scratch), count);
    if (count > 0)
        __builtin_memcpy(&tilekey::block().registers.sum_bits, dst.view().data, sizeof(T));
}

// The result of the last ReduceSum of a count.
template <typename T = int64_t>
T GetAccVal() {
    return tilekey::bit_cast<T>(static_cast<tilekey::Bits<T>>(tilekey::block().registers.sum_bits));
}

template <typename T = int64_t>
T GetReduceRepeatSumSpr() {
    return GetAccVal<T>();
}

// ---- Each repeat, block or pair ----

#define TK_EACH_REPEAT(Mask, Name, op)                                                                       \
    template <typename T, bool isSetMask = true>                                                             \
    TK_CALL void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, Mask mask, int32_t times,        \
                      int32_t dst_repeat, int32_t src_block, int32_t src_repeat,                             \
                      ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {                                  \
        tilekey::compute(op, {&dst.view(), &src.view(), nullptr, {}, tilekey::order_of(order)},              \
                         tilekey::reduction_repeats(tilekey::mask_of<isSetMask>(mask), times, dst_repeat,    \
                                                    src_block, src_repeat));                                 \
    }

// These take their repeats before their mask.
#define TK_EACH_GROUP(Mask, Name, op)                                                                        \
    template <typename T, bool isSetMask = true>                                                             \
    TK_CALL void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, int32_t times, Mask mask,        \
                      int32_t dst_repeat, int32_t src_block, int32_t src_repeat) {                           \
        tilekey::compute(op, {&dst.view(), &src.view()},                                                     \
                         tilekey::reduction_repeats(tilekey::mask_of<isSetMask>(mask), times, dst_repeat,    \
                                                    src_block, src_repeat));                                 \
    }

TK_EACH_REDUCTION_MASK(TK_EACH_REPEAT, WholeReduceSum, TK_VECTOR_WHOLE_REDUCE_SUM)
TK_EACH_REDUCTION_MASK(TK_EACH_REPEAT, WholeReduceMax, TK_VECTOR_WHOLE_REDUCE_MAX)
TK_EACH_REDUCTION_MASK(TK_EACH_REPEAT, WholeReduceMin, TK_VECTOR_WHOLE_REDUCE_MIN)
TK_EACH_REDUCTION_MASK(TK_EACH_GROUP, BlockReduceSum, TK_VECTOR_BLOCK_REDUCE_SUM)
TK_EACH_REDUCTION_MASK(TK_EACH_GROUP, BlockReduceMax, TK_VECTOR_BLOCK_REDUCE_MAX)
TK_EACH_REDUCTION_MASK(TK_EACH_GROUP, BlockReduceMin, TK_VECTOR_BLOCK_REDUCE_MIN)
TK_EACH_REDUCTION_MASK(TK_EACH_GROUP, PairReduceSum, TK_VECTOR_PAIR_REDUCE_SUM)

template <typename T, bool isSetMask = true>
TK_CALL void RepeatReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src, int32_t times,
                             int32_t mask, int32_t /* dst has no blocks */, int32_t src_block,
                             int32_t dst_repeat, int32_t src_repeat) {
    WholeReduceSum<T, isSetMask>(dst, src, mask, times, dst_repeat, src_block, src_repeat);
}

// ---- The same under their newer names ----

template <ReduceType type, typename T, typename U = T, bool isSetMask = true, typename Mask>
TK_CALL void ReduceRepeat(const LocalTensor<T> &dst, const LocalTensor<U> &src, Mask mask, int32_t times,
                          int32_t dst_repeat, int32_t src_block, int32_t src_repeat,
                          ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {
    constexpr tk_vector_op ops[] = {TK_VECTOR_WHOLE_REDUCE_SUM, TK_VECTOR_WHOLE_REDUCE_MAX,
                                    TK_VECTOR_WHOLE_REDUCE_MIN};
    constexpr tk_vector_op op = ops[static_cast<int>(type)];
    tilekey::compute(op, {&dst.view(), &src.view(), nullptr, {}, tilekey::order_of(order)},
                     tilekey::reduction_repeats(tilekey::mask_of<isSetMask>(mask), times, dst_repeat,
                                                src_block, src_repeat));
}

template <ReduceType type, typename T, typename U = T, bool isSetMask = true, typename Mask>
TK_CALL void ReduceDataBlock(const LocalTensor<T> &dst, const LocalTensor<U> &src, Mask mask, int32_t times,
                             int32_t dst_repeat, int32_t src_block, int32_t src_repeat) {
    constexpr tk_vector_op ops[] = {TK_VECTOR_BLOCK_REDUCE_SUM, TK_VECTOR_BLOCK_REDUCE_MAX,
                                    TK_VECTOR_BLOCK_REDUCE_MIN};
    constexpr tk_vector_op op = ops[static_cast<int>(type)];
    tilekey::compute(op, {&dst.view(), &src.view()},
                     tilekey::reduction_repeats(tilekey::mask_of<isSetMask>(mask), times, dst_repeat,
                                                src_block, src_repeat));
}

template <ReduceType type, typename T, typename U = T, bool isSetMask = true, typename Mask>
TK_CALL void ReducePairElem(const LocalTensor<T> &dst, const LocalTensor<U> &src, Mask mask, int32_t times,
                            int32_t dst_repeat, int32_t src_block, int32_t src_repeat) {
    static_assert(type == ReduceType::SUM, "ReducePairElem only adds");
    PairReduceSum<T, isSetMask>(dst, src, times, mask, dst_repeat, src_block, src_repeat);
}

#undef TK_EACH_REDUCTION_MASK
#undef TK_SUM_REPEATS
#undef TK_SEEK_REPEATS
#undef TK_SEEK
#undef TK_EACH_REPEAT
#undef TK_EACH_GROUP

} // namespace AscendC

#endif
