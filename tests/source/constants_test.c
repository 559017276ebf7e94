#include "sources.h"

#include <inttypes.h>
#include <stdio.h>

/* The compiler that builds this test gives the right value. */
#define SAME_AS_C(expression)                                                                                \
    { #expression, (uint64_t)(expression) }

static const struct {
    const char *text;
    uint64_t value;
} expressions[] = {
    SAME_AS_C(1 + 2 * 3 - 8 / 3 % 2),
    SAME_AS_C(010 + 0x10 + 10u),
    SAME_AS_C(~0u),
    SAME_AS_C(~0ul),
    SAME_AS_C(-1),
    SAME_AS_C(0xFFFFFFFF + 1),
    SAME_AS_C(4294967295 + 1),
    SAME_AS_C(1u - 2),
    SAME_AS_C(1u - 2l),
    SAME_AS_C(-7 / 2),
    SAME_AS_C(-7 % 2),
    SAME_AS_C(7 / -2),
    SAME_AS_C(-8 >> 1),
    SAME_AS_C(1ull << 63 >> 3),
    SAME_AS_C(3u << 31),
    SAME_AS_C((uint8_t)300),
    SAME_AS_C((int8_t)200),
    SAME_AS_C((unsigned short)-1),
    SAME_AS_C((short)65535),
    SAME_AS_C((unsigned long long int)-1),
    SAME_AS_C((bool)4 + +1),
    SAME_AS_C((uint8_t)255 + (uint8_t)1),
    SAME_AS_C((6 & 3) | (8 ^ 1)),
    SAME_AS_C((1 < 2) + (2 <= 2) * 2 + (3 > 4) * 4 + (-1 >= 0) * 8),
    SAME_AS_C((1 == 1) + (1 != 1) + !0 + (2 && 0) + (0 || 3)),
    SAME_AS_C(0   ? 1
              : 2 ? 3
                  : 4),
    SAME_AS_C('a'),
    SAME_AS_C(sizeof(long) + sizeof(uint16_t) + sizeof(double)),
    SAME_AS_C(10000000000000000001u),
    {"-1 < 0u", 0},
    {"1 ? -1 : 0u", UINT32_MAX},
    {"0b101 + 1'000", 1005},
    {"true + true", 2},
    {"alignof(int)", 4},
    {"static_cast<uint8_t>(257) + uint16_t(65537) + int{1} + std::uint32_t(1)", 4},
    {"ge::DT_BF16 + C_FORMAT_ND + KERNEL_TYPE_MIX_AIC_1_2", 36},
    {"sizeof(AscendC::tiling::TCubeTiling)", 200},
};

TEST_EACH(expressions_have_their_cpp_values, TK_COUNT_OF(expressions)) {
    char text[256], wanted[32];
    snprintf(text, sizeof text, "TILING_KEY_IS(%s);", expressions[_i].text);
    snprintf(wanted, sizeof wanted, "%" PRIu64 " ", expressions[_i].value);
    ASSERT_KEYS(text, wanted);
}

static const struct {
    const char *declarations, *names, *values;
} scopes[] = {
    {"static constexpr int A = 1, B{A + 1}; inline const auto C = 3u; uint8_t const D = 260;", "A, B, C, D",
     "1 2 3 4 "},
    {"enum { A, B, C = 10, D }; enum class E : uint8_t { A = 5, B = A + 1, };", "B, D, E::B", "1 11 6 "},
    {"enum Big { A = 0x100000000, B }; enum Wide { C = 0x80000000 };", "Big::B, C, sizeof(Big), sizeof(Wide)",
     "4294967297 2147483648 8 4 "},
    {"namespace a::b { const int X = 1; } namespace a { const int X = 2; } const int X = 3;",
     "a::b::X, a::X, ::X", "1 2 3 "},
    {"namespace a { const int X = 1; namespace { const int Y = 2; } inline namespace v { const int Z = 3; } } using namespace a;",
     "X, Y, Z", "1 2 3 "},
    {"namespace a { const int X = 1, Y = 2; } namespace b = a; using a::Y;", "b::X, Y", "1 2 "},
    {"struct S { static constexpr int N = 4; enum K { M = N * 2 }; }; struct T : S {};",
     "S::N, S::K::M + 1, T::M", "4 9 8 "},
    {"typedef uint8_t Byte; using Small = Byte; constexpr Small A = 257; extern \"C\" { const int B = 2; }",
     "A, B", "1 2 "},
    {"const int A = 1; void f(const int A = 5) { const int A = 6; } template <class T> struct S { static const int A = 7; };",
     "A", "1 "},
    {"UNKNOWN_MACRO(x) namespace n { OP_ADD(y) constexpr int A = 1; }", "n::A", "1 "},
    {"namespace a {} namespace b { using namespace a; } namespace a { using namespace b; const int X = 1; }",
     "b::X", "1 "},
};

TEST_EACH(names_are_found_in_their_scopes, TK_COUNT_OF(scopes)) {
    char text[512];
    snprintf(text, sizeof text, "%s\nvoid op() { TILING_KEY_LIST(%s); }", scopes[_i].declarations,
             scopes[_i].names);
    ASSERT_KEYS(text, scopes[_i].values);
}

TEST(a_local_constant_counts_only_from_its_declaration) {
    ASSERT_KEYS("const int A = 1; void op() { TILING_KEY_IS(A); const int A = 2; TILING_KEY_IS(A); }",
                "1 2 ");
}

static const struct {
    const char *text, *message;
} faults[] = {
    {"1 / 0", "division by zero"},
    {"1 << 32", "the count is out of range"},
    {"1.5", "not a 64-bit integer: '1.5'"},
    {"99999999999999999999", "not a 64-bit integer"},
    {"1 +", "a value is missing after '+'"},
    {"1 2", "cannot have '2'"},
    {"(float)1", "not an integer type"},
    {"static_cast<Mode>(1)", "unknown type 'Mode'"},
    {"sizeof 1", "only a type"},
    {"sizeof(Other)", "unknown type 'Other'"},
    {"Key(1)", "unknown macro or function 'Key'"},
    {"1 ? 2", "missing after '2'"},
    {"'\\n'", "cannot have"},
    {"\"1\"", "cannot have"},
    {"static_cast(1)", "cannot have '('"},
};

TEST_EACH(no_value_is_guessed, TK_COUNT_OF(faults)) {
    char text[256];
    snprintf(text, sizeof text, "TILING_KEY_IS(%s);", faults[_i].text);
    ASSERT_KEYS(text, "");
    ASSERT_CONTAINS(findings.text, faults[_i].message);
}
