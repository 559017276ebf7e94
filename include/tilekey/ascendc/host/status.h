// What the host's functions return, and the arithmetic that reports overflow.
#ifndef TILEKEY_ASCENDC_HOST_STATUS_H
#define TILEKEY_ASCENDC_HOST_STATUS_H

#include <cstddef>
#include <cstdint>

using UINT32 = uint32_t;

namespace ge {

using char_t = char;
using float32_t = float;
using float64_t = double;

using graphStatus = uint32_t;
constexpr graphStatus GRAPH_SUCCESS = 0;
constexpr graphStatus GRAPH_FAILED = 0xFFFFFFFF;
constexpr graphStatus GRAPH_NOT_CHANGED = 1343242304;
constexpr graphStatus GRAPH_PARAM_INVALID = 50331649;
constexpr graphStatus GRAPH_PARAM_OUT_OF_RANGE = 50331644;
constexpr graphStatus GRAPH_MEM_OPERATE_FAILED = 50331539;
constexpr graphStatus GRAPH_NULL_PTR = 50331538;
constexpr graphStatus GRAPH_MEMCPY_FAILED = 50331537;
constexpr graphStatus GRAPH_MEMSET_FAILED = 50331536;
constexpr graphStatus GRAPH_MATH_CAL_FAILED = 50331429;
constexpr graphStatus GRAPH_ADD_OVERFLOW = 50331428;
constexpr graphStatus GRAPH_MUL_OVERFLOW = 50331427;

using Status = uint32_t;
constexpr Status SUCCESS = 0;
constexpr Status FAILED = 0xFFFFFFFF;

template <typename A, typename B, typename Result>
bool AddOverflow(A a, B b, Result &sum) {
    return __builtin_add_overflow(a, b, &sum);
}

template <typename A, typename B, typename Result>
bool MulOverflow(A a, B b, Result &product) {
    return __builtin_mul_overflow(a, b, &product);
}

} // namespace ge

#endif
