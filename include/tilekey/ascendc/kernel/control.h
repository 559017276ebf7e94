// The CTRL register, whose bits say what overflows.
#ifndef TILEKEY_ASCENDC_KERNEL_CONTROL_H
#define TILEKEY_ASCENDC_KERNEL_CONTROL_H

#include <tilekey/ascendc/kernel/block.h>
#include <tilekey/registers.h>

inline int64_t get_ctrl() {
    return static_cast<int64_t>(tk_control(tilekey::core()));
}

TK_CALL void set_ctrl(uint64_t bits) {
    tilekey::call(tk_set_control, bits);
}

constexpr uint64_t sbitset0(uint64_t word, int64_t bit) {
    return word & ~(uint64_t{1} << bit);
}

constexpr uint64_t sbitset1(uint64_t word, int64_t bit) {
    return word | uint64_t{1} << bit;
}

namespace tilekey {

constexpr uint64_t bits_between(int first, int last) {
    return (UINT64_MAX << first) & (UINT64_MAX >> (63 - last));
}

} // namespace tilekey

namespace AscendC {

template <int8_t first, int8_t last>
int64_t GetCtrlSpr() {
    return static_cast<int64_t>((get_ctrl() & tilekey::bits_between(first, last)) >> first);
}

template <int8_t first, int8_t last>
TK_CALL void SetCtrlSpr(int64_t value) {
    constexpr uint64_t field = tilekey::bits_between(first, last);
    set_ctrl((get_ctrl() & ~field) | (static_cast<uint64_t>(value) << first & field));
}

// The vendor's default has floats saturate, though a kernel does not start so.
template <int8_t first, int8_t last>
TK_CALL void ResetCtrlSpr() {
    SetCtrlSpr<first, last>(TK_CONTROL_OVERRULES_CASTS >> first);
}

} // namespace AscendC

#endif
