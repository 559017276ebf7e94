// What the vendor's compiler adds to C++: qualifiers, which mean nothing on a host, and a few names.
#ifndef TILEKEY_ASCENDC_KERNEL_LANGUAGE_H
#define TILEKEY_ASCENDC_KERNEL_LANGUAGE_H

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <type_traits>

// NOLINTBEGIN(bugprone-reserved-identifier)
#ifndef __NPU_ARCH__
#define __NPU_ARCH__ 2201
#endif
#ifndef __CCE_AICORE__
#define __CCE_AICORE__ 220
#endif

#ifndef __global__
#define __global__
#endif
#define __aicore__
#define __vector__
#define __host__
#define __host_aicore__
#define __mix__(...)
#define __schedmode__(...)
#define __gm__
#define __ubuf__
#define __local_mem__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __sync_alias__
#define __sync_noalias__
#define __check_sync_alias__
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __inout_pipe__(...)
#define __forceinline__ inline
#define __bf16 bfloat16_t
// NOLINTEND(bugprone-reserved-identifier)

#define GM_ADDR uint8_t *
#define UB_ADDR uint8_t *

#define PRELOAD(...) // fetches the kernel's code early

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

// Every block runs on a vector core.
#define ASCEND_IS_AIV constexpr(true)
#define ASCEND_IS_AIC constexpr(false)
#define ASCEND_IS_NOT_AIV constexpr(false)
#define ASCEND_IS_NOT_AIC constexpr(true)

namespace AscendC {
constexpr int32_t MIX = 0, AIC = 1, AIV = 2;
}
constexpr int32_t g_coreType = AscendC::AIV;

enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX = 10 };
enum event_t : int { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

using std::abs;
using std::sqrt;

// The empty pack lets a kernel's own min and max, and the standard library's, win over these.
template <typename A, typename B, typename... None>
constexpr std::common_type_t<A, B> min(A a, B b, None...) {
    static_assert(sizeof...(None) == 0, "min takes two numbers");
    using Common = std::common_type_t<A, B>;
    return Common(b) < Common(a) ? Common(b) : Common(a);
}

template <typename A, typename B, typename... None>
constexpr std::common_type_t<A, B> max(A a, B b, None...) {
    static_assert(sizeof...(None) == 0, "max takes two numbers");
    using Common = std::common_type_t<A, B>;
    return Common(a) < Common(b) ? Common(b) : Common(a);
}

namespace tilekey {

// False, but only once a template is used.
template <typename...>
constexpr bool never = false;

// Whether the chip's vector calls are loops over registers.
constexpr bool has_registers = __NPU_ARCH__ == 3510 || __NPU_ARCH__ == 3002;

#ifndef __clang__
// g++ would ignore this attribute, and leave a single number in place of the vector.
#define ext_vector_type(count) aligned(sizeof(::tilekey::ExtVector<count>))
template <int count>
struct ExtVector {
    static_assert(never<ExtVector>, "ext_vector_type needs CXX=clang++");
};
#endif

} // namespace tilekey

#endif
