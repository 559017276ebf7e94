// Calls among the 32 threads of a warp. Those that stand at the same line take part, so each call has a last
// parameter for its line, which nobody gives. A return address would not do: the compiler repeats calls.
#ifndef TILEKEY_ASCENDC_SIMT_WARP_H
#define TILEKEY_ASCENDC_SIMT_WARP_H

#include <tilekey/ascendc/kernel/numbers.h>
#include <tilekey/ascendc/simt/math.h>
#include <tilekey/ascendc/simt/threads.h>

#define TK_AT_LINE uint32_t line = __builtin_LINE()

namespace tilekey::simt {

enum class Shuffle { FROM, UP, DOWN, XOR };

// Each of these waits for the warp.
uint64_t shuffle_bits(uint64_t bits, Shuffle kind, uint32_t operand, int32_t width, uint32_t line);
uint32_t ballot(bool vote, uint32_t line);
tk_warp gather_bits(uint64_t bits, uint32_t line);

template <typename T>
TK_CALL T shuffle(T value, Shuffle kind, uint32_t operand, int32_t width, uint32_t line) {
    static_assert(sizeof(T) <= sizeof(uint64_t), "a warp exchanges at most 8 bytes");
    return bit_cast<T>(
        static_cast<Bits<T>>(shuffle_bits(bit_cast<Bits<T>>(value), kind, operand, width, line)));
}

// It combines neighbours, in a tree.
template <typename T, typename Combine>
TK_CALL T reduce(T value, uint32_t line, Combine combine) {
    tk_warp warp = gather_bits(bit_cast<Bits<T>>(value), line);
    auto at = [&](int lane) { return bit_cast<T>(static_cast<Bits<T>>(warp.values[lane])); };
    for (int step = 1; step < warpSize; step *= 2)
        for (int lane = 0; lane < warpSize; lane += 2 * step)
            if (warp.active >> (lane + step) & 1) {
                T both = warp.active >> lane & 1 ? T(combine(at(lane), at(lane + step))) : at(lane + step);
                warp.values[lane] = bit_cast<Bits<T>>(both);
                warp.active |= 1U << lane;
            }
    return at(0);
}

} // namespace tilekey::simt

// Defines a call under its name in C, and under its name in Simt.
#define TK_WARP_CALL(name, Name, head, parameters, ...)                                                      \
    head name parameters {                                                                                   \
        return __VA_ARGS__;                                                                                  \
    }                                                                                                        \
    namespace AscendC::Simt {                                                                                \
    head Name parameters {                                                                                   \
        return __VA_ARGS__;                                                                                  \
    }                                                                                                        \
    }

#define TK_SHUFFLE(name, Name, kind)                                                                         \
    TK_WARP_CALL(name, Name, template <typename T> TK_CALL T,                                                \
                 (T value, uint32_t operand, int32_t width = warpSize, TK_AT_LINE),                          \
                 tilekey::simt::shuffle(value, tilekey::simt::Shuffle::kind, operand, width, line))

#define TK_REDUCE(name, Name, ...)                                                                           \
    TK_WARP_CALL(name, Name, template <typename T> TK_CALL T, (T value, TK_AT_LINE),                         \
                 tilekey::simt::reduce(value, line, [](T a, T b) { return __VA_ARGS__; }))

TK_SHUFFLE(asc_shfl, WarpShflSync, FROM)
TK_SHUFFLE(asc_shfl_up, WarpShflUpSync, UP)
TK_SHUFFLE(asc_shfl_down, WarpShflDownSync, DOWN)
TK_SHUFFLE(asc_shfl_xor, WarpShflXorSync, XOR)
TK_REDUCE(asc_reduce_add, WarpReduceAddSync, a + b)
TK_REDUCE(asc_reduce_max, WarpReduceMaxSync, AscendC::Simt::Max(a, b))
TK_REDUCE(asc_reduce_min, WarpReduceMinSync, AscendC::Simt::Min(a, b))
TK_WARP_CALL(asc_ballot, WarpBallotSync, TK_CALL uint32_t, (int32_t vote, TK_AT_LINE),
             tilekey::simt::ballot(vote, line))
TK_WARP_CALL(asc_any, WarpAnySync, TK_CALL int32_t, (int32_t vote, TK_AT_LINE),
             tilekey::simt::ballot(vote, line) != 0)
TK_WARP_CALL(asc_all, WarpAllSync, TK_CALL int32_t, (int32_t vote, TK_AT_LINE),
             tilekey::simt::ballot(!vote, line) == 0)
TK_WARP_CALL(asc_activemask, WarpActiveMask, TK_CALL uint32_t, (TK_AT_LINE),
             tilekey::simt::ballot(true, line))

template <typename T> // NOLINTNEXTLINE(bugprone-reserved-identifier)
TK_CALL T __shfl(T value, uint32_t lane, int32_t width = warpSize, TK_AT_LINE) {
    return asc_shfl(value, lane, width, line);
}

#undef TK_REDUCE
#undef TK_SHUFFLE
#undef TK_WARP_CALL
#undef TK_AT_LINE

inline int32_t laneid() {
    return static_cast<int32_t>(tilekey::simt::thread_number() % warpSize);
}

// clang-format off
inline int32_t lanemask_eq() { return static_cast<int32_t>(1U << laneid()); }
inline int32_t lanemask_lt() { return static_cast<int32_t>((1U << laneid()) - 1); }
inline int32_t lanemask_le() { return lanemask_lt() | lanemask_eq(); }
inline int32_t lanemask_gt() { return ~lanemask_le(); }
inline int32_t lanemask_ge() { return ~lanemask_lt(); }
// clang-format on

#endif
