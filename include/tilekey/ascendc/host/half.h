// opbase's 16-bit floats, with which a host prepares scalars for its kernel. They compute as floats, and
// round to the nearest with ties to even.
#ifndef TILEKEY_ASCENDC_HOST_HALF_H
#define TILEKEY_ASCENDC_HOST_HALF_H

#include <cmath>
#include <cstdint>

namespace Ops::Base {

struct fp16_t {
    uint16_t val = 0;

    fp16_t() = default;
    fp16_t(uint16_t bits) : val(bits) {} // every other type gives a number
    template <typename T>
    fp16_t(const T &number) : val(bits_of(static_cast<double>(number))) {}
    template <typename T>
    fp16_t &operator=(const T &number) {
        return val = bits_of(static_cast<double>(number)), *this;
    }

    operator float() const;
    float toFloat() const { return *this; }
    double toDouble() const { return toFloat(); }
    int IsInf() const { return (val == 0x7C00) - (val == 0xFC00); }

private:
    static uint16_t bits_of(double number);
};

struct bfloat16 {
    uint16_t value = 0;

    struct from_bits_t {};
    static constexpr from_bits_t from_bits() { return {}; }

    bfloat16() = default;
    constexpr bfloat16(uint16_t bits, from_bits_t) : value(bits) {}
    template <typename T>
    bfloat16(const T &number) : value(bits_of(static_cast<float>(number))) {}
    static bfloat16 round_to_bfloat16(float number) { return number; }

    operator float() const;
    bool IsZero() const { return (value & 0x7FFF) == 0; }

private:
    static uint16_t bits_of(float number);
};

} // namespace Ops::Base

#endif
