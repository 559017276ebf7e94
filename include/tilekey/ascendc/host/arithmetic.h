// opbase's integer helpers. Dividing by 0 gives the dividend, and aligning to 0 gives 0.
#ifndef TILEKEY_ASCENDC_HOST_ARITHMETIC_H
#define TILEKEY_ASCENDC_HOST_ARITHMETIC_H

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace tilekey {
template <typename T>
using IfInteger = std::enable_if_t<std::is_integral_v<T>, T>;
}

namespace Ops::Base {

// Despite their names, these two round towards zero.
template <typename T>
tilekey::IfInteger<T> FloorDiv(T dividend, T divisor) {
    return divisor ? dividend / divisor : dividend;
}

template <typename T>
tilekey::IfInteger<T> FloorAlign(T value, T unit) {
    return unit ? value - value % unit : 0;
}

template <typename T>
tilekey::IfInteger<T> CeilDiv(T dividend, T divisor) {
    if (!divisor)
        return dividend;
    bool is_positive = (dividend > 0) == (divisor > 0);
    return dividend / divisor + (is_positive && dividend % divisor != 0);
}

// Gives the type's largest value in place of one that would not fit.
template <typename T>
tilekey::IfInteger<T> CeilAlign(T value, T unit) {
    T aligned;
    return __builtin_mul_overflow(CeilDiv(value, unit), unit, &aligned) ? std::numeric_limits<T>::max()
                                                                        : aligned;
}

// Within the type's epsilon. An infinity equals any number of its sign, as in opbase.
template <typename T>
std::enable_if_t<std::is_floating_point_v<T>, bool> IsFloatEqual(T a, T b) {
    if (std::isfinite(a) && std::isfinite(b))
        return std::abs(a - b) <= std::numeric_limits<T>::epsilon();
    return !std::isunordered(a, b) && std::signbit(a) == std::signbit(b);
}

// The largest power of two that is at most `value`; 1 for 0.
inline uint64_t LastPow2(uint64_t value) {
    return uint64_t{1} << (63 - __builtin_clzll(value | 1));
}

struct SplitResult {
    int32_t splitCount = 0;
    int64_t splitFactor = 0;     // the length of each piece but the last
    int64_t splitTailFactor = 0; // and of the last
};

// Into at most `parts` pieces, or into pieces of `factor`. False unless both numbers are positive. A single
// piece by factor has a splitFactor of 0.
bool SplitIntoEqualByParts(int64_t length, int32_t parts, SplitResult &result);
bool SplitIntoEqualByFactor(int64_t length, int32_t factor, SplitResult &result);

} // namespace Ops::Base

#endif
