// Making and reading registers for tests, by their layout and not by the calls that are tested.
#ifndef TK_TESTS_ASCENDC_REG_REGISTERS_HPP
#define TK_TESTS_ASCENDC_REG_REGISTERS_HPP

#include <cstring>

#include "../kernel/rig.hpp"

using namespace AscendC::Reg;

template <typename T>
using Two = RegTensor<T, RegTraitNumTwo>;

template <typename Register>
constexpr int lanes_in = tilekey::reg::lane_count<Register>;

inline Rig rig_950() {
    Rig rig;
    rig.platform = "950";
    return rig;
}

// A test whose body is a kernel, which must pass unchecked and checked.
#define KERNEL_TEST(name)                                                                                    \
    static void name##_kernel();                                                                             \
    TEST(name) {                                                                                             \
        rig_950().passes(name##_kernel);                                                                     \
    }                                                                                                        \
    static void name##_kernel()

template <typename Register, typename Formula>
Register lanes(Formula value) {
    using T = typename Register::ActualT;
    constexpr size_t size = sizeof(T) / Register::REG_NUM;
    Register tensor;
    for (int i = 0; i < lanes_in<Register>; i++) {
        auto element = static_cast<T>(value(i));
        for (int part = 0; part < Register::REG_NUM; part++) {
            std::memcpy(tensor.reg[part].values + i * size, reinterpret_cast<char *>(&element) + part * size,
                        size);
            tensor.reg[part].state = tilekey::reg::Vector::SOUND;
        }
    }
    return tensor;
}

template <typename Register>
typename Register::ActualT lane(const Register &tensor, int i) {
    typename Register::ActualT element;
    constexpr size_t size = sizeof element / Register::REG_NUM;
    for (int part = 0; part < Register::REG_NUM; part++)
        std::memcpy(reinterpret_cast<char *>(&element) + part * size, tensor.reg[part].values + i * size,
                    size);
    return element;
}

// The mask whose bit i is `value(i)`.
template <typename Formula>
MaskReg bits(Formula value) {
    MaskReg mask = tilekey::reg::NO_BITS;
    for (int i = 0; i < 256; i++)
        mask.bits[i / 64] |= uint64_t{bool(value(i))} << i % 64;
    return mask;
}

inline bool bit(const MaskReg &mask, int i) {
    return mask.bits[i / 64] >> i % 64 & 1;
}

// An irregular pattern, in which every word and most bytes are mixed.
inline bool some(int i) {
    return i * 7 % 11 < 6;
}

// Has the lanes that `some` has, and the opposite in the bits that lanes must ignore.
inline MaskReg some_lanes(int width) {
    return bits([=](int i) { return some(i / width) == (i % width == 0); });
}

template <typename T>
T *address_of(const LocalTensor<T> &tensor) {
    return reinterpret_cast<T *>(tensor.GetPhyAddr()); // NOLINT(performance-no-int-to-ptr)
}

inline void expect_numbers(int count, const std::function<long double(int)> &got,
                           const std::function<long double(int)> &want, double tolerance, int line) {
    for (int i = 0; i < count; i++) {
        long double a = got(i), b = want(i);
        if (!(a == b || (std::isnan(a) && std::isnan(b)) || std::fabs(a - b) < tolerance * std::fabs(b)))
            ck_abort_msg("line %d: number %d is %.21Lg, not %.21Lg", line, i, a, b);
    }
}

// Each last argument is a formula in i.
#define OF_I(...) [&]([[maybe_unused]] int i) { return __VA_ARGS__; }
#define LANES(T, ...) lanes<RegTensor<T>>(OF_I(__VA_ARGS__))
#define EXPECT_NUMBERS(count, got, tolerance, ...)                                                           \
    expect_numbers(count, OF_I((long double)(got)), OF_I((long double)(__VA_ARGS__)), tolerance, __LINE__)
#define EXPECT_NEAR(tensor, tolerance, ...)                                                                  \
    EXPECT_NUMBERS(lanes_in<std::decay_t<decltype(tensor)>>, lane(tensor, i), tolerance, __VA_ARGS__)
#define EXPECT_LANES(tensor, ...) EXPECT_NEAR(tensor, 0, __VA_ARGS__)
#define EXPECT_BITS(mask, ...) EXPECT_NUMBERS(256, bit(mask, i), 0, bool(__VA_ARGS__))

#endif
