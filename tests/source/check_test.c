/* Mostly the near misses that must stay silent: the manual's examples draw each diagnostic. */
#include "sources.h"

#define TEMPLATE                                                                                             \
    SHORTHAND                                                                                                \
    "DECL(UINT(MODE, 2, 0, 1), UINT(HAS_BIAS, 1, 0, 1)) ASCENDC_TPL_SEL(ONE(PICK(MODE, 0), PICK(HAS_BIAS, 0, 1)));\n"
#define DEFAULT                                                                                              \
    "struct Head { int a; }; struct Data { Head head; int b; }; using Same = Data; REGISTER_TILING_DEFAULT(Data);\n"
#define RULE(text, name) "REGISTER_TILING_FOR_TILINGKEY(\"" text "\", " name ");\n"
#define READ(name) " GET_TILING_DATA_WITH_STRUCT(" name ", d, t); "

static const struct {
    const char *text, *names;
} files[] = {
    {"if (TILING_KEY_IS(1)) { sort(); } if (TILING_KEY_IS(1)) { gather(); }", ""},
    {"TILING_KEY_IS(1); if (TILING_KEY_IS(1)) { if (TILING_KEY_IS(1)) {} }", ""},
    {"if (TILING_KEY_IS(1) && small) {} else if (TILING_KEY_IS(1)) {}", ""},
    {"#if X == DT_FLOAT\nTILING_KEY_IS(1);\n#endif\n#if X == DT_INT8\nTILING_KEY_IS(1);\n#endif", ""},
    {"if (TILING_KEY_IS(1)) a(); else if (other) b(); else if (TILING_KEY_IS(1)) c();", "repeated-key "},
    {"TILING_KEY_LIST(1, 2); TILING_KEY_IS(2);", "repeated-key "},
    {"if (TILING_KEY_IS(1) || TILING_KEY_IS(1)) {}", "repeated-key "},
    {"#define A 1\n#define B 1\nif (TILING_KEY_IS(A)) {} if (TILING_KEY_IS(B)) {}", "repeated-key "},
    {"const int A = 1; TILING_KEY_IS(A); TILING_KEY_IS(2UL);", "misread-key "},

    {DEFAULT "if (TILING_KEY_IS(1)) {" READ("Same") "} else if (TILING_KEY_IS(2)) {" READ("Head") "}", ""},
    {DEFAULT "if (TILING_KEY_IS(1)) {" READ("Other") READ("::Data") "}", ""},
    {DEFAULT RULE("TILING_KEY_VAR == 2", "B") "if (TILING_KEY_LIST(1, 2)) { if (TILING_KEY_IS(2)) {" READ(
         "B") "} else {" READ("Data") "} }",
     ""},
    {DEFAULT RULE("TILING_KEY_VAR == 2", "Head") "if (TILING_KEY_IS(2)) {" READ("Data") "}",
     "struct-mismatch "},
    {DEFAULT RULE("TILING_KEY_VAR == 2", "B") "TILING_KEY_IS(1);\n#ifdef MORE\nTILING_KEY_IS(2);\n#endif",
     ""},
    {DEFAULT "#if X == DT_FLOAT\n" RULE("1 == TILING_KEY_VAR", "A") "#endif\n#if X == DT_INT8\n" RULE(
         "1 == TILING_KEY_VAR", "B") "#endif",
     "unresolved unresolved "},
    {"#if X == DT_FLOAT\nREGISTER_TILING_DEFAULT(A);\n#endif\n#if X == DT_INT8\nREGISTER_TILING_DEFAULT(B);\n#endif",
     "unresolved "},
    {"#ifdef NEW\nREGISTER_TILING_DEFAULT(A);\n#endif\n" RULE("1 == TILING_KEY_VAR", "B"), "unresolved "},
    {DEFAULT "#ifdef RARE\n" RULE("TILING_KEY_VAR = 1", "A") "#endif", "lone-equals "},
    {"#if __CCE_AICORE__ == 220\nTILING_KEY_IS(1); TILING_KEY_IS(1);\n#endif", "repeated-key "},
    {"__global__ void op() { TILING_KEY_LIST(1, 2); KERNEL_TASK_TYPE(1, KERNEL_TYPE_AIC_ONLY); }",
     "mixed-kernel-types "},

    {TEMPLATE
     "template <int A> __global__ void helper() {} template <int mode, bool hasBias, int N = 1> __global__ void op() {}",
     ""},
    {SHORTHAND "DECL(ASCENDC_TPL_FORMAT_DECL(F, ASCENDC_TPL_INPUT(0)))\n"
               "ASCENDC_TPL_SEL(ONE(ASCENDC_TPL_FORMAT_SEL(F, C_FORMAT_ND))); k = GET_TPL_TILING_KEY(2);",
     "unlisted-values "},
    {TEMPLATE "template <PARAMS> __global__ void op() {}", ""},
    {TEMPLATE "template <bool hasBias, int mode> __global__ void op() {}", "argument-order "},
    {TEMPLATE DEFAULT "template <int Kind, bool B> __global__ void op() {" RULE("Kind == 0", "Data") "}",
     "unresolved "},
    {TEMPLATE
     "k = GET_TPL_TILING_KEY(pick<int, 2>(x), a < b); GET_TPL_TILING_KEY(args...); ASCENDC_TPL_SEL_PARAM(context, 0, b);",
     ""},
    {TEMPLATE "ASCENDC_TPL_SEL_PARAM(context, mode);", "argument-count "},
    {TEMPLATE "k = GET_TPL_TILING_KEY(static_cast<int>(info.hasBias_), x ? y : mode);", "argument-order "},
    {TEMPLATE "k = GET_TPL_TILING_KEY(2, b);", "undeclared-value "},
    {TEMPLATE "k = GET_TPL_TILING_KEY(1, b);", "no-kernel "},
    {TEMPLATE
     "c->SetTilingKey(4); c.SetTilingKey(1); c->SetTilingKey(key); SetTilingKey(3); c->SetTilingKey(-1);",
     "no-kernel "},
    {SHORTHAND "DECL(UINT(A, 1, 0)) ASCENDC_TPL_SEL(ONE(PICK(A, 0), ASCENDC_TPL_TILING_STRUCT_SEL(S)));\n"
               "template <int A> __global__ void op() {" READ("S") "}",
     "no-default "},
    {SHORTHAND
     "DECL(UINT(A, 1, 0, 1)) ASCENDC_TPL_SEL(\n#ifdef __CCE_AICORE__\nONE(PICK(A, 0))\n#else\nONE(PICK(A, 0)), ONE(PICK(A, 0, 1))\n#endif\n);",
     "unresolved "},
};

TEST_EACH(a_file_draws_just_its_findings, TK_COUNT_OF(files)) {
    test_enter_scratch_folder();
    write_text("op.cpp", files[_i].text);
    const char *names = check_path(".");
    ck_assert_msg(strcmp(names, files[_i].names) == 0, "wanted \"%s\", got:\n%s", files[_i].names,
                  findings.text);
}

#define DEF(name, fields) "BEGIN_TILING_DATA_DEF(" name ") " fields " END_TILING_DATA_DEF;\n"
#define SYNCS "__global__ void op() { AscendC::SyncAll<true>(); }"
#define FIELD(type, name) "TILING_DATA_FIELD_DEF(" type ", " name ");"

static const struct {
    const char *host, *kernel, *message;
} operators[] = {
    {"c->SetTilingKey(2);",
     "TILING_KEY_IS(1);\n#if X\n#define Y\n#endif\n#ifdef Y\n#elif Z\nTILING_KEY_IS(2);\n#endif", NULL},
    {"c->SetTilingKey(2);", "TILING_KEY_IS(1);\n#if 0\nTILING_KEY_IS(2);\n#endif", "no kernel has the key 2"},
    {"c->SetTilingKey(2);", "__global__ void op() {}", "no kernel has the key 2"},
    {"c->SetBlockDim(n); // c->SetScheduleMode(1);", SYNCS, "never asks for batch mode"},
    {"c->SetBlockDim(8); c->SetScheduleMode(0);", SYNCS, "never asks for batch mode"},
    {"c->SetBlockDim(8); c->SetScheduleMode(mode);", SYNCS, NULL},
    {"c->SetBlockDim(8);\n#ifdef NEW\nc->SetScheduleMode(1);\n#endif", SYNCS, NULL},
    {"const int ONE = 1; c->SetBlockDim(ONE);", SYNCS, NULL},
    {"TileElsewhere(c);", SYNCS, NULL},
    {"c->SetBlockDim(8);", "void SyncAll(); __global__ void op() { pipes.SyncAll(); }", NULL},
    {DEF("Tiling", FIELD("int", "a") FIELD("int", "b")), "struct Tiling { int renamed; };", NULL},
    {DEF("Tiling", FIELD("int", "a") FIELD("int", "b")), "struct Tiling { int b, a; };",
     "b is at byte 0, but the host's b at 4"},
    {DEF("Tiling", FIELD("int", "a")), "struct Tiling { float a; };",
     "a is 4 bytes of float, but the host's a is 4 of int"},
    {DEF("Tiling", FIELD("int", "a")), "struct Tiling { int a, b; };", "the host has no field b"},
    {"struct In { long x; }; struct Tiling { In in; };", "struct In { int x; }; struct Tiling { In in; };",
     "x is 4 bytes"},
    {"#include \"shared.h\"",
     "#pragma pack(push, 1)\n#include \"shared.h\"\n#pragma pack(pop)\nREGISTER_TILING_DEFAULT(Shared);",
     "b is at byte 1"},
    {"struct Params { long a; };", "struct Params { int a; };", NULL},
    {DEF("A", "") DEF("B", "") "REGISTER_TILING_DATA_CLASS(Op_1, A)", "if (TILING_KEY_IS(1)) {" READ("B") "}",
     "reads B, but registers A at op/op_host/tiling.cpp:3"},
    {DEF("A", "") DEF("B", "TILING_DATA_FIELD_DEF_STRUCT(A, a)") "REGISTER_TILING_DATA_CLASS(Op_1, B)",
     "if (TILING_KEY_IS(1)) {" READ("A") "}", NULL},
};

TEST_EACH(host_and_kernel_are_compared, TK_COUNT_OF(operators)) {
    test_enter_scratch_folder();
    write_text("op/op_kernel/shared.h", "struct Shared { char a; int b; };");
    write_text("op/op_host/tiling.cpp", operators[_i].host);
    write_text("op/op_kernel/op.cpp", operators[_i].kernel);
    check_path("op");
    ck_assert_msg(findings.diagnostics == (operators[_i].message != NULL), "%s", findings.text);
    ASSERT_CONTAINS(findings.text, operators[_i].message ? operators[_i].message : "");
}

TEST(a_host_file_alone_is_checked_against_its_kernels) {
    test_enter_scratch_folder();
    write_text("op/op_host/tiling.cpp", "const int KEY = 2; c->SetTilingKey(KEY);");
    ck_assert_str_eq(check_path("op/op_host/tiling.cpp"), "");
    write_text("op/op_kernel/op.cpp", "TILING_KEY_IS(1); TILING_KEY_IS(1);");
    ck_assert_str_eq(check_path("op/op_host/tiling.cpp"), "no-kernel ");
}

TEST(batch_mode_is_sought_in_files_that_the_check_was_not_given) {
    test_enter_scratch_folder();
    write_text("op/op_kernel/op.cpp", SYNCS);
    write_text("op/op_host/tiling.cpp", "#include \"../../base/base.h\"\nc->SetBlockDim(8);");
    write_text("base/base.h", "void Finish();");
    ck_assert_str_eq(check_path("op"), "unscheduled-sync-all ");
    write_text("base/base.cpp", "void Finish() { c->SetScheduleMode(1); }");
    ck_assert_str_eq(check_path("op"), "");
}

TEST(a_header_is_checked_once_and_where_it_is_included) {
    test_enter_scratch_folder();
    write_text("keys.h", "TILING_KEY_IS(KEY); TILING_KEY_IS(0x10);");
    write_text("a.cpp", "#define KEY 1\n#include \"keys.h\"");
    write_text("b.cpp", "#define KEY 2\n#include \"keys.h\"");
    write_text("selections.h", SHORTHAND "ASCENDC_TPL_SEL(ONE(PICK(A, 0)));");
    write_text(".hidden/c.cpp", "#endif");
    ck_assert_str_eq(check_path("."), "misread-key unresolved ");
    ck_assert_str_eq(check_path("selections.h"), "empty-template ");
}

TEST(the_rest_of_a_tree_is_checked_after_a_file_is_refused) {
    test_enter_scratch_folder();
    test_write_file("a.cpp", "\177ELF\0", 5);
    write_text("b.cpp", "#include \"b.cpp\"\n#include \"b.cpp\"");
    write_text("c.cpp", "#endif");
    ck_assert_str_eq(check_path("."), "unreadable unreadable bad-directive ");
    ASSERT_CONTAINS(findings.text, "a.cpp is binary");
    ASSERT_CONTAINS(findings.text, "include cycle");
}

static bool stop_at_second(void *context, const char *path, size_t index, size_t count) {
    ck_assert_uint_eq(count, 3);
    test_log_write(context, path, strlen(path));
    return index == 0;
}

TEST(a_check_reports_progress_and_can_be_cancelled) {
    test_enter_scratch_folder();
    write_text("a.h", "");
    write_text("b.cpp", "");
    write_text("c.asc", "");
    static test_log seen;
    tk_check_hooks hooks = {.context = &seen, .on_file = stop_at_second};
    tk_error error;
    ASSERT_FAILS(tk_check((const char *[]){"."}, 1, NULL, &hooks, &error), TK_CANCELLED, "cancelled");
    ck_assert_str_eq(seen.text, "b.cppc.asc");
    ASSERT_FAILS(tk_check((const char *[]){"absent"}, 1, NULL, NULL, &error), TK_IO, "absent");
}

TEST(lints_are_listed_by_name) {
    for (size_t i = 1; tk_lint_at(i); i++)
        ck_assert_str_lt(tk_lint_at(i - 1)->name, tk_lint_at(i)->name);
}
