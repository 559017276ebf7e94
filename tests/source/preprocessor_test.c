#include "sources.h"

#define K "#define K(key) TILING_KEY_IS(key);\n"

static const struct {
    const char *text, *keys;
} programs[] = {
    {K "#define A B\n#define B 7\nK(A)\n#undef B\n#define B 8\nK(A)", "7 8 "},
    {K "#define CAT(a, b) a##b\n#define X 1\n#define X2 5\nK(CAT(X, 2)) K(CAT(, 3)) K(CAT(4, ))", "5 3 4 "},
    {K "#define C3(a, b, c) a##b##c\nK(C3(1, , 2)) K(C3(, , 3)) K(C3(4, 5, 6))", "12 3 456 "},
    {K "#define ALL(...) TILING_KEY_LIST(1, ##__VA_ARGS__);\nALL() ALL(2, 3)", "1 2 3 "},
    {K
     "#define SUM(a, rest...) (a + rest)\n#define OPT(a, ...) a __VA_OPT__(+ 10)\nK(SUM(1, 2)) K(OPT(4)) K(OPT(5, x))",
     "3 4 15 "},
    {K "const int SELF = 2;\n#define SELF (SELF + 1)\nK(SELF)", "3 "},
    {K "const int F = 9;\n#define F(x) x\n#define G F\nK(F) K(G(4)) K(F(F(6)))", "9 4 6 "},
    {K "#define APPLY(m, x) m(x)\n#define TWICE(x) (2 * x)\nK(APPLY(TWICE, APPLY(TWICE, 3)))", "12 "},
    {K "K(\n#if 0\n1\n#else\n2\n#endif\n)", "2 "},
    {K "#if 0\n#if 1\nK(1)\n#else\ndon't\n#endif\n#elif 2 > 1\nK(2)\n#elif 1\nK(3)\n#else\nK(4)\n#endif",
     "2 "},
    {K "#define A\n#define HAS defined(A) && !defined B\n#if HAS\nK(1)\n#endif", "1 "},
    {K "#if -1 > 0u and not (true or 1 / 0) == 0 && 'a' == 97\nK(1)\n#endif", "1 "},
    {K "#if __has_include(\"absent.h\") || UNKNOWN(1, 2)\nK(1)\n#elif __cplusplus >= 201703L\nK(2)\n#endif",
     "2 "},
    {K
     "#ifndef TILING_KEY_IS\nK(1)\n#endif\n#define TILING_KEY_IS(x) 0\n#ifdef ASCENDC_TPL_4_BW\nK(2)\n#endif",
     "2 "},
    {K "// K(1)\n/* K(2)\n */ const char *s = \"K(3)\\\"\", *r = R\"x(K(4)\")x\"; char c = '\"'; K(1'000)",
     "1000 "},
    {K "#\n#pragma\n#pragma unroll\n#line 4\n#error stop\n  #  define N 5\nK(N)", "5 "},
};

TEST_EACH(macros_and_conditionals_follow_the_standard, TK_COUNT_OF(programs)) {
    ASSERT_KEYS(programs[_i].text, programs[_i].keys);
    ck_assert_str_eq(findings.text, "");
}

static const char *const savings[] = {
    "#define A 1\n// one\nTILING_KEY_IS(A);\n",
    "#define A 1\r\n// one\r\nTILING_KEY_IS(A);\r\n",
    "#define A 1\r// one\rTILING_KEY_IS(A);\r",
    "\xEF\xBB\xBF#define A 1\n// one\nTILING_KEY_IS(A);",
    "#define A 1 // \xE4\xB8\xAD\xE6\x96\x87\n/* \xD6\xD0\xCE\xC4 */\nTILING_KEY_IS(A);\n",
    "#define A 1\n// in GBK this ends in a backslash: \xD6\xD0\x95\x5C\nTILING_KEY_IS(A);\n",
    "#def\\\nine A 1\nTILING_KEY_IS(A);\n",
    "#define A \\ \r\n 1\r\nTILING_KEY_IS(A); // \xE4\xB8\xAD\\\nTILING_KEY_IS(2);",
    "#define A 1\nputs(\"\x95\x5C\");\nTILING_KEY_IS(A);\n",
};

TEST_EACH(how_a_file_was_saved_changes_nothing, TK_COUNT_OF(savings)) {
    tk_source *source = parse(savings[_i], NULL);
    const tk_kernel_key *key = tk_source_key(source, 0);
    ck_assert_str_eq(key->name, "A");
    ck_assert_uint_eq(key->position.line, 3);
    ck_assert_uint_eq(key->position.column, 15);
    ck_assert_str_eq(keys_of(source), "1 ");
}

TEST(arguments_become_strings) {
    tk_source *source = parse(
        "#define TEXT(x) #x\n#define RULE(n) REGISTER_TILING_FOR_TILINGKEY(TEXT(TILING_KEY_VAR  ==/**/n) \"\" \" + 1\", A)\n"
        "REGISTER_TILING_DEFAULT(D); RULE(3); TEXT(\"\\n\")",
        NULL);
    ck_assert_str_eq(tk_source_rule(source, 0)->expression, "TILING_KEY_VAR == 3 + 1");
    tk_source_free(source);
}

TEST(dtypes_are_macros_only_once_a_define_names_one) {
    const char *text =
        "#if X == DT_FLOAT16\nTILING_KEY_IS(1);\n#endif\n#if X == DT_BF16\nTILING_KEY_IS(2);\n#endif\n"
        "#ifndef FORMAT_ND\n#define FORMAT_ND\n#endif\n#if FORMAT_ND == 2\nTILING_KEY_IS(3);\n#endif\n";
    ASSERT_KEYS(text, "1 2 ");
    ck_assert_str_eq(keys_of(parse(text, "X=DT_BF16")), "2 3 ");
    ck_assert_str_eq(keys_of(parse(text, "X=27")), "");
}

TEST(defines_take_every_form) {
    ck_assert_str_eq(keys_of(parse("TILING_KEY_IS(A);", "A")), "1 ");
    ck_assert_str_eq(keys_of(parse("TILING_KEY_IS(A 2);", "A=")), "2 ");
    ck_assert_str_eq(keys_of(parse("TILING_KEY_IS(F(2));", "F(x)=x==2")), "1 ");
    tk_source *source;
    tk_error error;
    tk_source_options options = {.defines = (const char *[]){"A-B=1", NULL}, .define_count = 1};
    ASSERT_FAILS(tk_source_parse("op.h", "", 0, &options, &source, &error), TK_INVALID,
                 "cannot define 'A-B=1'");
    options.define_count = 2;
    ASSERT_FAILS(tk_source_parse("op.h", "", 0, &options, &source, &error), TK_INVALID, "define 1 is NULL");
}

static const struct {
    const char *text, *message;
} slips[] = {
    {"#if 1\n", "op.cpp:1:2: error: this conditional has no #endif"},
    {"#endif\n", "no #if is open here"},
    {"#if 0\n#else\n#else\n#endif\n", "op.cpp:3:2: error: this conditional has had its #else"},
    {"#ifdef\n#endif\n", "a macro's name must follow"},
    {"#define 1 2\n", "a macro's name must follow"},
    {"#define F(a b) a\n", "cannot read this macro's parameters"},
    {"#if 1 / 0\n#endif\n", "cannot evaluate this condition"},
    {"#define F(a) a\nF(1", "op.cpp:2:1: error: the arguments of F never end"},
    {"int a; /* open", "op.cpp:1:8: error: this comment never ends"},
    {"#pragma pack(3)\n", "#pragma pack takes 1, 2, 4, 8 or 16"},
    {"#pragma pack(pop)\n", "has no push to undo"},
    {"#pragma pack(1)\n", "this packing is never undone"},
    {"#pragma pack(push, 1)\n#pragma pack()\n", "op.cpp:1:9: warning: #pragma pack(push) is never popped"},
};

TEST_EACH(a_slip_is_reported_and_reading_goes_on, TK_COUNT_OF(slips)) {
    tk_source_free(parse(slips[_i].text, NULL));
    ASSERT_CONTAINS(findings.text, slips[_i].message);
    ck_assert_uint_eq(findings.diagnostics, 1);
}

static const struct {
    const char *text, *cause;
} causes[] = {
    {"TILING_KEY_IS(A);", "define it, include its header"},
    {"#include \"kernel_operator.h\"\n#include <vector>\nTILING_KEY_IS(A);\n#include \"late.h\"",
     "define it, include its header"},
    {"#include \"nowhere.h\"\nTILING_KEY_IS(A);",
     "it may be in \"nowhere.h\" (op.cpp:1), which was not found"},
    {"#include HEADER\nTILING_KEY_IS(A);", "it may be in \"HEADER\""},
    {"#if X > 1 && Y\n#define A 1\n#endif\nTILING_KEY_IS(A);",
     "the branch at op.cpp:1, which depends on -DX, -DY"},
    {"#ifdef X\n#define Y 1\n#endif\n#if Y\nconst int A = 1;\n#endif\nTILING_KEY_IS(A);",
     "op.cpp:4, which depends on -DX"},
    {"#ifdef X\n#include \"nowhere.h\"\n#endif\nTILING_KEY_IS(A);",
     "it may be included by the branch at op.cpp:1"},
    {"#if CHIP == 2\nTILING_KEY_IS(1);\n#endif",
     "has no TILING_KEY_IS; it is in the branch at op.cpp:1, which depends on -DCHIP"},
    {"const int B = C + 1, A = B;\nTILING_KEY_IS(A);",
     "op.cpp:1:15: cannot work out a key: unknown constant 'C'"},
};

TEST_EACH(what_is_unknown_comes_with_its_cause, TK_COUNT_OF(causes)) {
    tk_source *source = parse(causes[_i].text, NULL);
    tk_error error;
    ck_assert_int_ne(tk_source_keys_known(source, &error), TK_OK);
    ASSERT_CONTAINS(error.message, causes[_i].cause);
    ck_assert_str_eq(keys_of(source), "");
}
