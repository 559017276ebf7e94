// The calls that give a result for each lane. Most are the library's own loops, so that a register call and
// a vector call agree in every bit.
#ifndef TILEKEY_ASCENDC_REG_ARITHMETIC_H
#define TILEKEY_ASCENDC_REG_ARITHMETIC_H

#include <tilekey/ascendc/reg/arrange.h>

namespace tilekey::reg {

// A call's arithmetic on 256 bytes. `dst` may be a source.
using Loop = void (*)(void *dst, const void *a, const void *b);

// How a result depends on the operands, and so which of its bytes garbage reaches.
enum class Reach : uint8_t { LANE, LANE_AND_DST, BYTE, AS_AND, AS_OR };

void compute(Loop loop, Reach reach, Lanes dst, const Vector *a, const Vector *b, const Mask &mask,
             bool merging);
void compute_in_library(tk_vector_op op, tk_dtype dtype, void *dst, const void *a, const void *b,
                        size_t count);

void compare(Mask &dst, tk_relation relation, Lanes a, Lanes b, const Mask &mask);
void add_with_carry(Mask &carry, Lanes dst, Lanes a, Lanes b, const Mask *carried, bool subtracts,
                    const Mask &mask);
void take_magnitudes(Lanes dst, Lanes complex, const Mask &mask);

// ---- Operations ----

enum Kinds { INTEGERS = 1, FLOATS = 2, COMPLEXES = 4, OTHERS = 8, REALS = 3, NUMBERS = 7, ANYTHING = 15 };

template <typename T>
constexpr int kind_of =
    std::is_integral_v<T> &&dtype_of<T> != TK_BOOL                                           ? INTEGERS
    : std::is_floating_point_v<T> || dtype_of<T> == TK_FLOAT16 || dtype_of<T> == TK_BFLOAT16 ? FLOATS
    : dtype_of<T> == TK_COMPLEX32 || dtype_of<T> == TK_COMPLEX64                             ? COMPLEXES
                                                                                             : OTHERS;

template <tk_vector_op op, Reach its_reach = Reach::LANE>
struct InLibrary {
    static constexpr Reach reach = its_reach;

    template <typename T>
    static void loop(void *dst, const void *a, const void *b) {
        compute_in_library(op, dtype_of<T>, dst, a, b, BYTES / sizeof(T));
    }
};

// `Formula::of` gives one lane.
template <typename Formula, Reach its_reach = Reach::LANE>
struct Inline {
    static constexpr Reach reach = its_reach;

    template <typename T>
    TK_CALL static void loop(void *dst, const void *a, const void *b) {
        using Lane = std::conditional_t<reach == Reach::LANE, T, uint64_t>;
        TK_EACH_LANE
        for (size_t i = 0; i < BYTES / sizeof(Lane); i++)
            static_cast<Lane *>(dst)[i] =
                Formula::of(static_cast<const Lane *>(a)[i], static_cast<const Lane *>(b)[i]);
    }
};

// On floats these cost less than the way to the library would.
template <typename Formula, tk_vector_op op>
struct InlineForFloat {
    static constexpr Reach reach = Reach::LANE;

    template <typename T>
    TK_CALL static void loop(void *dst, const void *a, const void *b) {
        std::conditional_t<std::is_same_v<T, float>, Inline<Formula>, InLibrary<op>>::template loop<T>(dst, a,
                                                                                                       b);
    }
};

#define TK_FORMULA(Name, ...)                                                                                \
    struct Name {                                                                                            \
        template <typename T>                                                                                \
        TK_CALL static T of(T a, [[maybe_unused]] T b) {                                                     \
            return static_cast<T>(__VA_ARGS__);                                                              \
        }                                                                                                    \
    };

template <typename T>
constexpr Bits<T> top_bit = std::is_signed_v<T> ? Bits<T>{1} << (8 * sizeof(T) - 1) : 0;

// A signed lane keeps its sign bit, unless it is shifted by more than its width.
template <typename T>
TK_CALL Bits<T> shifted_left(Bits<T> a, Bits<T> by) {
    auto moved = static_cast<Bits<T>>(by < 8 * sizeof(T) ? a << by : 0);
    return by > 8 * sizeof(T) ? 0 : (a & top_bit<T>) | (moved & ~top_bit<T>);
}

// As in the library, a NaN wins, and +0 is above -0: of two that are equal, `a > b` takes each in turn.
TK_CALL float larger(float a, float b) {
    uint32_t both = bit_cast<uint32_t>(a > b ? a : b) & bit_cast<uint32_t>(b > a ? b : a);
    return bit_cast<float>(both | (__builtin_isunordered(a, b) ? AscendC::F32_NAN : 0));
}

// clang-format off
TK_FORMULA(Larger, larger(a, b))
TK_FORMULA(Sum, a + b) TK_FORMULA(Difference, a - b) TK_FORMULA(Product, a * b) TK_FORMULA(Quotient, a / b)
TK_FORMULA(Both, a & b) TK_FORMULA(Either, a | b) TK_FORMULA(Unlike, a ^ b) TK_FORMULA(Inverse, ~a)
TK_FORMULA(BinaryLog, std::log2(float(a))) TK_FORMULA(DecimalLog, std::log10(float(a)))
TK_FORMULA(HighProduct, std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>{a} * b >> 32)
TK_FORMULA(LeftShift, shifted_left<T>(a, b))
TK_FORMULA(RightShift, Bits<T>(b) < 8 * sizeof(T) ? a >> b : a >> (8 * sizeof(T) - 1) >> 1)
// clang-format on
#undef TK_FORMULA

                    using Adding = InlineForFloat<Sum, TK_VECTOR_ADD>;
using Subtracting = InlineForFloat<Difference, TK_VECTOR_SUB>;
using Multiplying = InlineForFloat<Product, TK_VECTOR_MUL>;
using Dividing = InlineForFloat<Quotient, TK_VECTOR_DIV>;
using Maximising = InlineForFloat<Larger, TK_VECTOR_MAX>;
using Accumulating = InLibrary<TK_VECTOR_MUL_ADD_DST, Reach::LANE_AND_DST>;

// ---- Applying them ----

template <typename Operation, typename T>
TK_SHARED void loop_of(void *dst, const void *a, const void *b) {
    Operation::template loop<T>(dst, a, b);
}

template <typename Operation, typename Register>
TK_SHARED void apply(Register &dst, const Vector *a, const Vector *b, const Mask &mask, bool merging) {
    constexpr Loop loop = loop_of<Operation, Element<Register>>;
    Vector &out = dst.reg[0];
    if (!is_whole<Register>(mask) || (a->state | b->state) != Vector::SOUND ||
        (Operation::reach == Reach::LANE_AND_DST && out.state != Vector::SOUND))
        return compute(loop, Operation::reach, lanes_of(dst), a, b, mask, merging);
    out.state = Vector::SOUND;
    loop(out.values, a->values, b->values);
}

template <typename Operation, typename Register>
TK_SHARED void apply(Register &dst, const Vector *a, Element<Register> scalar, const Mask &mask,
                     bool merging) {
    Register copies;
    fill(copies, scalar);
    apply<Operation>(dst, a, copies.reg, mask, merging);
}

} // namespace tilekey::reg

namespace AscendC::Reg {

#define TK_TAKES(Name, Register, kinds)                                                                      \
    using namespace tilekey::reg;                                                                            \
    static_assert(kind_of<Element<Register>> & (kinds), #Name " does not take registers of this type")

#define TK_UNARY(Name, kinds, ...)                                                                           \
    template <typename T = DefaultType, auto mode = MaskMergeMode::ZEROING, typename U>                      \
    TK_CALL void Name(U &dst, U &src, const MaskReg &mask) {                                                 \
        TK_TAKES(Name, U, kinds);                                                                            \
        apply<__VA_ARGS__>(dst, src.reg, src.reg, mask, merges(mode));                                       \
    }

#define TK_BINARY(Name, kinds, ...)                                                                          \
    template <typename T = DefaultType, auto mode = MaskMergeMode::ZEROING, typename U>                      \
    TK_CALL void Name(U &dst, U &src0, U &src1, const MaskReg &mask) {                                       \
        TK_TAKES(Name, U, kinds);                                                                            \
        apply<__VA_ARGS__>(dst, src0.reg, src1.reg, mask, merges(mode));                                     \
    }

#define TK_WITH_SCALAR(Name, kinds, ...)                                                                     \
    template <typename T = DefaultType, typename U, MaskMergeMode mode = MaskMergeMode::ZEROING, typename S> \
    TK_CALL void Name(S &dst, S &src, U scalar, const MaskReg &mask) {                                       \
        TK_TAKES(Name, S, kinds);                                                                            \
        apply<__VA_ARGS__>(dst, src.reg, static_cast<Element<S>>(scalar), mask, merges(mode));               \
    }

#define TK_SHIFT(Name, Formula)                                                                              \
    TK_WITH_SCALAR(Name##s, INTEGERS, Inline<Formula>)                                                       \
    template <typename T = DefaultType, typename U = DefaultType,                                            \
              MaskMergeMode mode = MaskMergeMode::ZEROING, typename S, typename V>                           \
    TK_CALL void Name(S &dst, S &src, V &by, const MaskReg &mask) {                                          \
        TK_TAKES(Name, S, INTEGERS);                                                                         \
        static_assert(lane_count<S> == lane_count<V> && S::REG_NUM == V::REG_NUM,                            \
                      #Name " takes shifts as wide as its elements");                                        \
        apply<Inline<Formula>>(dst, src.reg, by.reg, mask, merges(mode));                                    \
    }

TK_UNARY(Abs, REALS, InLibrary<TK_VECTOR_ABS>)
TK_UNARY(Neg, REALS, InLibrary<TK_VECTOR_NEG>)
TK_UNARY(Relu, REALS, InLibrary<TK_VECTOR_RELU>)
TK_UNARY(Sqrt, FLOATS, InLibrary<TK_VECTOR_SQRT>)
TK_UNARY(Exp, FLOATS, InLibrary<TK_VECTOR_EXP>)
TK_UNARY(Ln, FLOATS, InLibrary<TK_VECTOR_LN>)
TK_UNARY(Log, FLOATS, InLibrary<TK_VECTOR_LN>)
TK_UNARY(Log2, FLOATS, Inline<BinaryLog>)
TK_UNARY(Log10, FLOATS, Inline<DecimalLog>)
TK_UNARY(Not, ANYTHING, Inline<Inverse, Reach::BYTE>)

TK_BINARY(Add, NUMBERS, Adding)
TK_BINARY(Sub, NUMBERS, Subtracting)
TK_BINARY(Mul, NUMBERS, Multiplying)
TK_BINARY(Div, NUMBERS, Dividing)
TK_BINARY(Max, REALS, Maximising)
TK_BINARY(Min, REALS, InLibrary<TK_VECTOR_MIN>)
TK_BINARY(Prelu, FLOATS, InLibrary<TK_VECTOR_LEAKY_RELU>)
TK_BINARY(MulAddDst, REALS, Accumulating)
TK_BINARY(MulDstAdd, REALS, InLibrary<TK_VECTOR_FUSED_MUL_ADD, Reach::LANE_AND_DST>)
TK_BINARY(And, ANYTHING, Inline<Both, Reach::AS_AND>)
TK_BINARY(Or, ANYTHING, Inline<Either, Reach::AS_OR>)
TK_BINARY(Xor, ANYTHING, Inline<Unlike, Reach::BYTE>)

TK_WITH_SCALAR(Adds, NUMBERS, Adding)
TK_WITH_SCALAR(Muls, NUMBERS, Multiplying)
TK_WITH_SCALAR(Maxs, REALS, Maximising)
TK_WITH_SCALAR(Mins, REALS, InLibrary<TK_VECTOR_MIN>)
TK_WITH_SCALAR(LeakyRelu, FLOATS, InLibrary<TK_VECTOR_LEAKY_RELU>)
TK_WITH_SCALAR(Axpy, REALS, Accumulating)

TK_SHIFT(ShiftLeft, LeftShift)
TK_SHIFT(ShiftRight, RightShift)

template <typename T = DefaultType, typename U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING,
          typename S, typename V, typename = std::enable_if_t<!std::is_same_v<S, V>>>
TK_CALL void Abs(S &dst, V &src, const MaskReg &mask) {
    TK_TAKES(Abs, V, COMPLEXES);
    static_assert(2 * sizeof(Element<S>) == sizeof(Element<V>) && kind_of<Element<S>> == FLOATS &&
                      !merges(mode),
                  "Abs of a complex number gives the type of its parts, and does not merge");
    take_magnitudes(lanes_of(dst), lanes_of(src), mask);
}

template <typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, typename U>
TK_CALL void AbsSub(U &dst, U &src0, U &src1, const MaskReg &mask) {
    U difference;
    Sub(difference, src0, src1, mask);
    Abs<T, mode>(dst, difference, mask);
}

// ---- Wide integers ----

#define TK_TAKES_32_BITS(Name)                                                                               \
    TK_TAKES(Name, U, INTEGERS);                                                                             \
    static_assert(sizeof(Element<U>) == 4, #Name " takes integers of 32 bits here")

template <typename T = DefaultType, typename U>
TK_CALL void Mull(U &low, U &high, U &src0, U &src1, const MaskReg &mask) {
    TK_TAKES_32_BITS(Mull);
    U upper;
    apply<Inline<HighProduct>>(upper, src0.reg, src1.reg, mask, false);
    Mul(low, src0, src1, mask);
    high = upper;
}

// In a subtraction, the carry is set if nothing is borrowed.
#define TK_CARRYING(Name, subtracts)                                                                         \
    template <typename T = DefaultType, typename U>                                                          \
    TK_CALL void Name(MaskReg &carry, U &dst, U &src0, U &src1, const MaskReg &mask) {                       \
        TK_TAKES_32_BITS(Name);                                                                              \
        add_with_carry(carry, lanes_of(dst), lanes_of(src0), lanes_of(src1), nullptr, subtracts, mask);      \
    }                                                                                                        \
    template <typename T = DefaultType, typename U>                                                          \
    TK_CALL void Name##C(MaskReg &carry, U &dst, U &src0, U &src1, const MaskReg &carried,                   \
                         const MaskReg &mask) {                                                              \
        TK_TAKES_32_BITS(Name##C);                                                                           \
        add_with_carry(carry, lanes_of(dst), lanes_of(src0), lanes_of(src1), &carried, subtracts, mask);     \
    }

TK_CARRYING(Add, false)
TK_CARRYING(Sub, true)

// ---- Comparing ----

template <typename T = DefaultType, CMPMODE mode = CMPMODE::EQ, typename U>
TK_CALL void Compare(MaskReg &dst, U &src0, U &src1, const MaskReg &mask) {
    TK_TAKES(Compare, U, REALS);
    compare(dst, static_cast<tk_relation>(mode), lanes_of(src0), lanes_of(src1), mask);
}

template <typename T = DefaultType, CMPMODE mode = CMPMODE::EQ, typename U, typename S>
TK_SHARED void Compares(MaskReg &dst, U &src, S scalar, const MaskReg &mask) {
    U copies;
    Duplicate(copies, scalar);
    Compare<T, mode>(dst, src, copies, mask);
}

#undef TK_CARRYING
#undef TK_TAKES_32_BITS
#undef TK_SHIFT
#undef TK_WITH_SCALAR
#undef TK_BINARY
#undef TK_UNARY
#undef TK_TAKES

} // namespace AscendC::Reg

#endif
