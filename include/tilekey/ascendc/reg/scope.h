// Vector functions, and the barrier that orders loads and stores within one.
#ifndef TILEKEY_ASCENDC_REG_SCOPE_H
#define TILEKEY_ASCENDC_REG_SCOPE_H

#include <tilekey/ascendc/reg/registers.h>

namespace tilekey::reg {

// Tells the core, if the launch is observed.
void announce(tk_vector_event event);

struct Scope {
    TK_CALL Scope() { announce(TK_FUNCTION_BEGINS); }
    TK_CALL ~Scope() { announce(TK_FUNCTION_ENDS); }
    Scope(const Scope &) = delete;
    Scope &operator=(const Scope &) = delete;
};

} // namespace tilekey::reg

// NOLINTBEGIN(bugprone-reserved-identifier)
#define __VEC_SCOPE__ if (const ::tilekey::reg::Scope tk_vector_scope; true)
#define __simd_vf__
#define __simd_callee__
#define __no_simd_vf_fusion__
// NOLINTEND(bugprone-reserved-identifier)

// The return type leaves a call that starts with a number of threads to SIMT.
template <auto function, typename... Arguments>
TK_CALL auto asc_vf_call(Arguments &&...arguments) -> decltype(void(function(arguments...))) {
    __VEC_SCOPE__ function(arguments...);
}

namespace AscendC {

template <auto function, typename... Arguments>
TK_CALL auto VF_CALL(Arguments &&...arguments) -> decltype(void(function(arguments...))) {
    __VEC_SCOPE__ function(arguments...);
}

namespace Reg {

template <MemType first, MemType then>
TK_CALL void LocalMemBar() {
    if constexpr ((first == MemType::VEC_STORE || first == MemType::VEC_ALL) &&
                  (then == MemType::VEC_LOAD || then == MemType::VEC_ALL))
        tilekey::reg::announce(TK_STORES_FINISH);
}

} // namespace Reg

} // namespace AscendC

#endif
