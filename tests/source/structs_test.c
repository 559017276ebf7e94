#include "sources.h"

#include "base/text.h"

/* As "name@offset ... =size". */
static const char *layout_of(const char *source_text, const char *name) {
    static char buffer[2048];
    tk_text text = tk_text_in(buffer, sizeof buffer);
    tk_source *source = parse(source_text, NULL);
    const tk_struct *layout;
    tk_error error;
    if (tk_source_find_struct(source, name, &layout, &error) == TK_OK) {
        const tk_field *field;
        for (size_t i = 0; (field = tk_struct_field(layout, i)); i++)
            tk_text_add(&text, "%s@%zu ", field->name, field->offset);
        tk_text_add(&text, "=%zu", tk_struct_size(layout));
    } else {
        tk_text_add(&text, "%s", error.message);
    }
    tk_source_free(source);
    return buffer;
}

static const struct {
    const char *text, *layout;
} layouts[] = {
    {"struct S { char a; unsigned long b; half c, d[3][2]; bool e; };", "a@0 b@8 c@16 d@18 e@30 =32"},
    {"struct S {};", "=1"},
    {"#pragma pack(push, 2)\nstruct S { char a; int64_t b; };\n#pragma pack(pop)", "a@0 b@2 =10"},
    {"#pragma pack(push, outer, 1)\n#pragma pack(push, 2)\n#pragma pack(pop, outer)\nstruct S { char a; int b; };",
     "a@0 b@4 =8"},
    {"#define N 1\n#pragma pack(N)\nstruct S { char a; int b; };\n#pragma pack()", "a@0 b@1 =5"},
    {"#define PACK _Pragma(\"pack(push, 1)\")\nPACK struct S { char a; int b; }; _Pragma(\"pack(pop)\")",
     "a@0 b@1 =5"},
    {"struct alignas(32) S { char a; alignas(int64_t) char b; char c [[gnu::aligned(16)]]; };",
     "a@0 b@8 c@16 =32"},
    {"struct S { char a; int b; } __attribute__((packed, aligned(2)));", "a@0 b@1 =6"},
    {"struct __attribute__((aligned)) S { char a; int b __attribute__((packed)); };", "a@0 b@1 =16"},
    {"struct B { int64_t a; char b; }; struct S final : public B { char c; };", "a@0 b@8 c@16 =24"},
    {"struct B { int64_t a = 0; char b; }; struct S : B { char c; };", "a@0 b@8 c@9 =16"},
    {"struct B { B() {} int64_t a; char b; }; struct S : B { char c; };", "a@0 b@8 c@9 =16"},
    {"struct B { B() = default; int64_t a; char b; }; struct S : B { char c; };", "a@0 b@8 c@16 =24"},
    {"class B { int64_t a; char b; }; struct S : B { char c; };", "a@0 b@8 c@9 =16"},
    {"typedef struct { char a; int b; } S;", "a@0 b@4 =8"},
    {"namespace n { struct T { char a; }; } using S = n::T;", "a@0 =1"},
    {"typedef int16_t Pair[2]; using Four = Pair[2]; enum class E : uint8_t { N = 3 }; struct S { E e; Four f[(int)E::N]; char z; };",
     "e@0 f@2 z@26 =28"},
    {"struct S { struct In { int x; }; struct Later; In a; struct { char y; } b; enum { A, B } c; const struct In d; };",
     "a@0 b@4 c@8 d@12 =16"},
    {"class S { public: S() : a{1}, b{2} {} ~S(); static const int N = 2; using T = int; friend class F; static_assert(N, \"\");\n"
     "  __aicore__ inline int get() const { int local; return a; } bool operator<(const S &) const; template <class U> void set(U);\n"
     "  int a{0}; private: T b = N > 1 ? 1 : 0, c[N] = {1, 2};; };",
     "a@0 b@4 c@8 =16"},
    {"struct S { int a; TCubeTiling cube; Mc2InitTiling init; ge::DataType t; };",
     "a@0 cube@4 init@204 t@268 =272"},
    {"const int N = 3; BEGIN_TILING_DATA_DEF(In) TILING_DATA_FIELD_DEF(uint8_t, x); END_TILING_DATA_DEF;\n"
     "BEGIN_TILING_DATA_DEF(S) TILING_DATA_FIELD_DEF(int, a) TILING_DATA_FIELD_DEF_STRUCT(In, b);\n"
     "TILING_DATA_FIELD_DEF_ARR(int16_t, N, c); int get() { return 1; } TILING_DATA_FIELD_DEF_STRUCT(SoftMaxTiling, d); END_TILING_DATA_DEF",
     "a@0 b@8 c@16 d@24 =88"},
    {"struct In { int16_t x[3]; }; template <bool A, bool B = false> struct TilingData { char a;\n"
     "  typename std::conditional<A && !B, In, std::nullptr_t>::type b; typename std::conditional<B, In, std::nullptr_t>::type c;\n"
     "  std::conditional_t<B, Unknown, typename std::conditional<(sizeof(In) > 4), char, int>::type> d; char e; };\n"
     "using S = TilingData<true>;",
     "a@0 b@2 c@8 d@16 e@17 =24"},
    {"template <int N> struct PartTilingData { int16_t x[N]; }; struct S { PartTilingData<3> a, b; int c; };",
     "a@0 b@6 c@12 =16"},
};

TEST_EACH(structs_are_laid_out_as_the_compiler_does, TK_COUNT_OF(layouts)) {
    ck_assert_str_eq(layout_of(layouts[_i].text, "S"), layouts[_i].layout);
}

static const struct {
    const char *text, *cause;
} refusals[] = {
    {"#include \"other.h\"\nstruct S { Other a; };",
     "op.cpp:2: unknown type 'Other'; it may be in \"other.h\""},
    {"struct In { int a[N]; }; struct S { In in; };", "unknown constant 'N'"},
    {"struct S { FIELDS(x) int a; };", "unknown macro 'FIELDS'"},
    {"struct PACKED S : B { int a; };", "unknown macro 'PACKED'"},
    {"struct S { int a PACKED; };", "cannot read the member at 'a'"},
    {"struct S { int a : 3; };", "bit-field 'a'"},
    {"struct S { union { int a; float b; }; };", "anonymous 'union'"},
    {"union S { int a; };", "cannot lay out a 'union'"},
    {"struct S { int *a; };", "pointer or reference"},
    {"struct S { void (*f)(); };", "no TilingData holds"},
    {"struct S { virtual void f(); };", "no TilingData holds"},
    {"struct S { long double a; };", "no TilingData holds"},
    {"struct S { std::vector<int> a; };", "C++ template 'vector'"},
    {"template <int N> struct T { int a[N]; }; using S = T<2>;", "C++ template 'T'"},
    {"struct S { std::conditional_t<N, int, char> a; };", "C++ template 'conditional_t'"},
    {"struct S { std::conditional<true, int, char> a; };", "C++ template 'conditional'"},
    {"struct S { std::conditional<true, B, char>::type::Inner a; };", "C++ template 'conditional'"},
    {"struct S { std::conditional_t<, , > a; };", "C++ template 'conditional_t'"},
    {"struct B {}; struct S : virtual B { int a; };", "the base at 'virtual'"},
    {"struct S { alignas(N) int a; };", "unknown constant 'N'"},
    {"typedef int A __attribute__((aligned(8))); struct S { A a; };", "aligned typedef 'A'"},
    {"enum E { A } __attribute__((packed)); struct S { E e; };", "a packed 'enum'"},
    {"struct S { int a[-1]; };", "too many elements in 'a'"},
    {"struct S { int a;", "no '}' closes 'S'"},
    {"BEGIN_TILING_DATA_DEF(S) MORE_FIELDS(1); END_TILING_DATA_DEF;", "unknown macro 'MORE_FIELDS'"},
    {"BEGIN_TILING_DATA_DEF(S) TILING_DATA_FIELD_DEF_ARR(int, a); END_TILING_DATA_DEF;", "wrong arguments"},
    {"namespace a { struct S {}; } namespace b { struct S {}; }", "S may be a::S or b::S"},
    {"#ifdef NEW\nBEGIN_TILING_DATA_DEF(S) END_TILING_DATA_DEF;\n#endif",
     "has no struct S; it is in the branch at op.cpp:1"},
};

TEST_EACH(no_offset_is_guessed, TK_COUNT_OF(refusals)) {
    const char *message = layout_of(refusals[_i].text, "S");
    ASSERT_CONTAINS(message, refusals[_i].cause);
}

TEST(a_misspelt_struct_gets_a_suggestion) {
    ck_assert_str_eq(layout_of("namespace n { struct AddTiling {}; }", "AddTilling"),
                     "op.cpp has no struct AddTilling; did you mean AddTiling?");
}

TEST(only_what_may_be_tiling_data_is_listed) {
    tk_source *source = parse(
        "class Kernel { TPipe pipe; }; struct Tools { static int f(); }; struct PtrTiling { int *p; };\n"
        "void f() { struct Local { int a; }; } namespace n { struct Good { int a; }; }\n"
        "struct BadTiling { Other o; };",
        NULL);
    ck_assert_str_eq(tk_source_struct(source, 0)->name, "n::Good");
    ck_assert_uint_eq(tk_source_struct(source, 0)->position.line, 2);
    ck_assert_ptr_null(tk_source_struct(source, 1)->layout);
    ck_assert_str_eq(tk_source_struct(source, 1)->cause, "op.cpp:3: unknown type 'Other'");
    ck_assert_ptr_null(tk_source_struct(source, 2));
    tk_source_free(source);
}

TEST(data_classes_are_read_with_their_keys) {
    tk_source *source = parse(
        "REGISTER_TILING_DATA_CLASS(Add_V2, A) REGISTER_TILING_DATA_CLASS(Add_V2_10000000000000000001, n::B);\n"
        "REGISTER_TILING_DATA_CLASS(Add)",
        NULL);
    const tk_data_class *plain = tk_source_data_class(source, 0), *keyed = tk_source_data_class(source, 1);
    ck_assert(!plain->has_key && keyed->has_key && keyed->key == 10000000000000000001u);
    ck_assert_str_eq(plain->op, "Add_V2");
    ck_assert_str_eq(keyed->op, "Add_V2");
    ck_assert_str_eq(keyed->struct_name, "n::B");
    ck_assert_ptr_null(tk_source_data_class(source, 2));
    ASSERT_CONTAINS(findings.text, "[bad-arguments]");
    tk_source_free(source);
}
