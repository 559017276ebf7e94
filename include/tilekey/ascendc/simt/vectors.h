// The short vectors, such as float4, and the functions that make them.
#ifndef TILEKEY_ASCENDC_SIMT_VECTORS_H
#define TILEKEY_ASCENDC_SIMT_VECTORS_H

#include <tilekey/ascendc/kernel/numbers.h>

namespace tilekey::simt {

// The device aligns a vector to its size. These are not aligned, since the host would fault on one that the
// device merely loads in parts.
template <typename T, int count>
struct Vector;

template <typename T>
struct Vector<T, 2> {
    T x, y;
};

template <typename T>
struct Vector<T, 3> {
    T x, y, z;
};

template <typename T>
struct Vector<T, 4> {
    T x, y, z, w;
};

template <typename T>
using Two = Vector<T, 2>;

// Applies `function` to each component of its arguments.
template <typename Function, typename T, int count, typename... Others>
constexpr auto each(Function function, const Vector<T, count> &first, const Others &...others) {
    using Result = Vector<decltype(function(first.x, others.x...)), count>;
    if constexpr (count == 2)
        return Result{function(first.x, others.x...), function(first.y, others.y...)};
    else if constexpr (count == 3)
        return Result{function(first.x, others.x...), function(first.y, others.y...),
                      function(first.z, others.z...)};
    else
        return Result{function(first.x, others.x...), function(first.y, others.y...),
                      function(first.z, others.z...), function(first.w, others.w...)};
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TK_VECTOR_OPERATOR(sign)                                                                             \
    template <typename T, int count>                                                                         \
    constexpr Vector<T, count> operator sign(const Vector<T, count> &a, const Vector<T, count> &b) {         \
        return each([](T left, T right) { return T(left sign right); }, a, b);                               \
    }                                                                                                        \
    template <typename T, int count>                                                                         \
    constexpr Vector<T, count> &operator sign##=(Vector<T, count> &a, const Vector<T, count> &b) {           \
        return a = a sign b;                                                                                 \
    }
// NOLINTEND(bugprone-macro-parentheses)
TK_VECTOR_OPERATOR(+)
TK_VECTOR_OPERATOR(-)
TK_VECTOR_OPERATOR(*)
TK_VECTOR_OPERATOR(/)
#undef TK_VECTOR_OPERATOR

} // namespace tilekey::simt

#define TK_VECTORS(name, T)                                                                                  \
    using name##2 = tilekey::simt::Vector<T, 2>;                                                             \
    using name##3 = tilekey::simt::Vector<T, 3>;                                                             \
    using name##4 = tilekey::simt::Vector<T, 4>;                                                             \
    constexpr name##2 make_##name##2(T x, T y) {                                                             \
        return {x, y};                                                                                       \
    }                                                                                                        \
    constexpr name##3 make_##name##3(T x, T y, T z) {                                                        \
        return {x, y, z};                                                                                    \
    }                                                                                                        \
    constexpr name##4 make_##name##4(T x, T y, T z, T w) {                                                   \
        return {x, y, z, w};                                                                                 \
    }

TK_VECTORS(char, signed char)
TK_VECTORS(uchar, unsigned char)
TK_VECTORS(short, short)
TK_VECTORS(ushort, unsigned short)
TK_VECTORS(int, int)
TK_VECTORS(uint, unsigned)
TK_VECTORS(long, long)
TK_VECTORS(ulong, unsigned long)
TK_VECTORS(longlong, long long)
TK_VECTORS(ulonglong, unsigned long long)
TK_VECTORS(float, float)
#undef TK_VECTORS

using half2 = tilekey::simt::Two<half>;
using bfloat16x2_t = tilekey::simt::Two<bfloat16_t>;

inline half2 make_half2(half x, half y) {
    return {x, y};
}

inline bfloat16x2_t make_bfloat162(bfloat16_t x, bfloat16_t y) {
    return {x, y};
}

#endif
