// The registers. Kernels cast one type of them to another, so all have one layout, which is the device's.
//
// Each also knows which of its bytes are garbage, and where that came from. A call has a short way, in these
// headers, for a full mask and no garbage. The general way is compiled once, in src/ascendc/reg.
#ifndef TILEKEY_ASCENDC_REG_REGISTERS_H
#define TILEKEY_ASCENDC_REG_REGISTERS_H

#include <utility>

#include <tilekey/ascendc/reg/modes.h>
#include <tilekey/registers.h>

// One copy of a short way serves a kernel's every call, which keeps its compilation quick.
#define TK_SHARED __attribute__((noinline)) inline

#ifdef __clang__
#define TK_EACH_LANE _Pragma("clang loop vectorize(assume_safety)")
#else
#define TK_EACH_LANE _Pragma("GCC ivdep") _Pragma("GCC unroll 8")
#endif

namespace tilekey::reg {

using namespace AscendC::Reg;

constexpr size_t BYTES = TK_REPEAT_BYTES;

// The compiler would copy a register in pieces narrower than those that the next call reads, which stalls.
using Chunk __attribute__((vector_size(32), aligned(1), may_alias)) = uint64_t;

TK_CALL void copy_register(void *to, const void *from) {
#pragma GCC unroll 8
    for (size_t i = 0; i < BYTES / sizeof(Chunk); i++)
        static_cast<Chunk *>(to)[i] = static_cast<const Chunk *>(from)[i];
}

// Between 64 numbers of 16 bits, and lanes of 32 that have them `shift` bits up.
TK_CALL void spread_halves(void *lanes, const void *halves, unsigned shift = 0) {
    TK_EACH_LANE
    for (size_t i = 0; i < BYTES / 4; i++)
        static_cast<uint32_t *>(lanes)[i] = uint32_t{static_cast<const uint16_t *>(halves)[i]} << shift;
}

TK_CALL void pick_halves(void *halves, const void *lanes, unsigned shift = 0) {
    TK_EACH_LANE
    for (size_t i = 0; i < BYTES / 4; i++)
        static_cast<uint16_t *>(halves)[i] =
            static_cast<uint16_t>(static_cast<const uint32_t *>(lanes)[i] >> shift);
}

struct Vector {
    enum State : uint8_t { SOUND, STAINED, UNSET };

    alignas(32) uint8_t values[BYTES]; // unless UNSET, which reads as zeros
    State state = UNSET;
    uint8_t sources[BYTES]; // if STAINED: of each byte's garbage, or 0

    Vector() {} // NOLINT(modernize-use-equals-default): that would clear the arrays of `Vector{}`
    Vector(const Vector &other) { *this = other; }
    ~Vector() = default;

    TK_SHARED Vector &
    operator=(const Vector &other) { // NOLINT(bugprone-unhandled-self-assignment,cert-oop54-cpp)
        state = other.state;
        if (state != UNSET)
            copy_register(values, other.values);
        if (state == STAINED)
            copy_register(sources, other.sources);
        return *this;
    }
};

template <typename T>
struct VectorOf : Vector {};

// A bit for each byte of a register. A lane obeys that of its lowest byte.
struct Mask {
    static constexpr size_t WORDS = BYTES / 64;

    uint64_t bits[WORDS] = {};
    uint64_t garbage[WORDS] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    uint64_t source = TK_UNSET_REGISTER; // 0 if no bit is garbage

    // The bits that lanes of `width` bytes obey.
    static constexpr uint64_t leading(size_t width) { return UINT64_MAX / ((uint64_t{1} << width) - 1); }

    static constexpr Mask of(uint64_t word) { return {{word, word, word, word}, {}, 0}; }

    constexpr bool has(uint64_t word) const {
        return ((~(bits[0] & bits[1] & bits[2] & bits[3]) & word) | source) == 0;
    }
};

// A RegTensor of any type. With two parts, the first has the low half of each element, and the second the
// high.
struct Lanes {
    Vector *parts;
    uint8_t part_count, width;
    tk_dtype dtype;
};

template <typename Register>
using Element = typename Register::ActualT;

template <typename Register>
TK_CALL Lanes lanes_of(const Register &tensor) {
    using T = Element<Register>;
    return {const_cast<VectorOf<T> *>(tensor.reg), Register::REG_NUM, sizeof(T), dtype_of<T>};
}

template <typename Register>
constexpr size_t lane_count = BYTES *Register::REG_NUM / sizeof(Element<Register>);

// Whether a mask takes in every lane of a register that has one part.
template <typename Register>
TK_CALL bool is_whole(const Mask &mask) {
    constexpr uint64_t leading = Mask::leading(sizeof(Element<Register>));
    return Register::REG_NUM == 1 && mask.has(leading);
}

template <typename Mode>
constexpr bool merges(Mode mode) {
    if constexpr (std::is_pointer_v<Mode>)
        return mode->mrgMode == MaskMergeMode::MERGING;
    else
        return mode == MaskMergeMode::MERGING;
}

} // namespace tilekey::reg

namespace AscendC::Reg {

template <typename Element>
struct TypeGet {
    using T = tilekey::reg::VectorOf<Element>;
};

template <typename T, const RegTrait &regTrait = RegTraitNumOne>
struct RegTensor { // NOLINT(bugprone-reserved-identifier): clang's own name, in the copy of `reg`
    using ActualT = T;
    using RegType = tilekey::reg::VectorOf<T>;
    static constexpr RegTrait trait = regTrait;
    static constexpr int REG_NUM = regTrait.REG_NUM;
    static_assert(sizeof(T) <= 8 && (REG_NUM == 1 || sizeof(T) >= 4), "a RegTensor cannot hold this type");

    RegType reg[REG_NUM];

    RegTensor() {} // NOLINT(modernize-use-equals-default): as for Vector
    operator RegType &() { return reg[0]; }
};

// Its own type, so that calls on it are found without their namespace.
struct MaskReg : tilekey::reg::Mask {
    constexpr MaskReg() = default;
    constexpr MaskReg(const Mask &mask) : Mask(mask) {}
};

struct AddrReg {
    int32_t bytes = 0;
};

// Takes pairs of a loop's index and its stride in elements.
template <typename T>
constexpr AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1 = 0, uint32_t stride1 = 0,
                                uint16_t index2 = 0, uint32_t stride2 = 0, uint16_t index3 = 0,
                                uint32_t stride3 = 0) {
    uint32_t elements = index0 * stride0 + index1 * stride1 + index2 * stride2 + index3 * stride3;
    return {static_cast<int32_t>(elements * sizeof(T))};
}

} // namespace AscendC::Reg

#endif
