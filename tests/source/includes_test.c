#include "sources.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* In the order in which they are tried, for an include in repo/math/add/op_kernel/arch35/body.h. */
static const char *const places[] = {"repo/math/add/op_kernel/arch35",
                                     "given",
                                     "repo/math/add/op_kernel",
                                     "repo/math/add/op_host",
                                     "repo/math/add/common",
                                     "repo/math/common/op_kernel",
                                     "repo/common/inc",
                                     "repo/common/inc/op_host",
                                     "repo/common/include/kernel",
                                     "repo"};

TEST(headers_are_sought_in_order) {
    test_enter_scratch_folder();
    write_text("repo/.git/HEAD", "");
    write_text("repo/math/add/op_kernel/add.cpp", "#include \"arch35/body.h\"\nTILING_KEY_IS(PLACE);");
    write_text("repo/math/add/op_kernel/arch35/body.h", "#define NAME <place.h>\n#include NAME");
    write_text("common/place.h", "#define PLACE 99");
    tk_source_options options = {.include_folders = (const char *[]){"given"}, .include_folder_count = 1};
    for (size_t i = TK_COUNT_OF(places) + 1; i-- > 0;) {
        char path[128], text[32], wanted[8] = "";
        if (i < TK_COUNT_OF(places)) {
            snprintf(path, sizeof path, "%s/place.h", places[i]);
            snprintf(text, sizeof text, "#define PLACE %zu", i);
            snprintf(wanted, sizeof wanted, "%zu ", i);
            write_text(path, text);
        }
        tk_source *source;
        tk_error error;
        ASSERT_OK(tk_source_load("repo/math/add/op_kernel/add.cpp", &options, &source, &error));
        ck_assert_str_eq(keys_of(source), wanted);
    }
}

TEST(other_operators_are_found_as_installed) {
    test_enter_scratch_folder();
    write_text("repo/.git/HEAD", "");
    write_text("repo/math/triu/op_kernel/arch35/x.h", "#define NEAR 1\n#include \"../../pad/y.h\"");
    write_text("repo/conversion/pad/op_kernel/y.h", "#define FAR 2");
    write_text("repo/math/tril/op_kernel/tril.cpp",
               "#include \"../triu/arch35/x.h\"\nTILING_KEY_LIST(NEAR, FAR);");
    ck_assert_str_eq(keys_of(load("repo/math/tril/op_kernel/tril.cpp", NULL)), "1 2 ");
}

TEST(guards_and_pragma_once_end_a_cycle) {
    test_enter_scratch_folder();
    write_text("a.h",
               "#pragma once\n#include \"b.h\"\n#include \"link.h\"\nREGISTER_TILING_DATA_CLASS(A, A)");
    write_text(
        "b.h",
        "#if !defined(B_H)\n#define B_H\n#include \"./a.h\"\n#include \"b.h\"\nREGISTER_TILING_DATA_CLASS(B, B)\n#endif");
    write_text("list.h", "#ifndef LIST\n#define LIST\n#else\nTILING_KEY_IS(N);\n#endif");
    write_text("op.cpp",
               "#include \"a.h\"\n#include \"b.h\"\n#include \"list.h\"\n#define N 1\n#include \"list.h\"\n"
               "#undef B_H\n#include \"b.h\"\n#include \"/dev/null\"\n#include \"pipe.h\"");
    ck_assert(symlink("a.h", "link.h") == 0 && mkfifo("pipe.h", 0600) == 0);
    tk_source *source = load("op.cpp", NULL);
    ck_assert_str_eq(tk_source_data_class(source, 1)->position.file, "a.h");
    ck_assert_str_eq(tk_source_data_class(source, 2)->op, "B");
    ck_assert_ptr_null(tk_source_data_class(source, 3));
    ck_assert_str_eq(keys_of(source), "1 ");

    tk_error error;
    ASSERT_FAILS(tk_source_load("pipe.h", NULL, &source, &error), TK_IO,
                 "is a pipe, and nothing was written");
    ASSERT_FAILS(tk_source_load("absent.h", NULL, &source, &error), TK_IO, "absent.h");
}

static void write_operator(void) {
    test_enter_scratch_folder();
    write_text(
        "add/op_kernel/key.h", SHORTHAND
        "DECL(UINT(N, 2, 4, 8)) ASCENDC_TPL_SEL(ONE(PICK(N, 8)));\nstruct Data { int a; }; using Alias = Data;");
    write_text("add/op_kernel/add.cpp",
               "#include \"key.h\"\ntemplate <int N> __global__ void add() { REGISTER_TILING_DEFAULT(Data);\n"
               "REGISTER_TILING_FOR_TILINGKEY(\"N == 8\", Data); }");
    write_text("add/op_host/add_tiling.cpp", "#include \"key.h\"\nvoid f() { context->SetTilingKey(1); }");
    write_text(
        "add/op_host/old/old.H",
        "BEGIN_TILING_DATA_DEF(Old) TILING_DATA_FIELD_DEF_STRUCT(TopkTiling, t); END_TILING_DATA_DEF;\n"
        "REGISTER_TILING_DATA_CLASS(Add, Old)");
    write_text("add/tests/mock.h", "struct Mock {};");
}

TEST(an_operators_folder_is_one_source) {
    write_operator();
    tk_source *source = load("add/", NULL);
    const tk_rules *rules;
    const tk_struct *layout;
    tk_error error;
    ASSERT_OK(tk_source_rules(source, &rules, &error));
    ASSERT_OK(tk_source_find_struct(source, "Alias", &layout, &error));
    ck_assert_str_eq(tk_source_struct(source, 0)->name, "Data");
    ck_assert_str_eq(tk_source_struct(source, 1)->name, "Old");
    ck_assert_ptr_null(tk_source_struct(source, 2));
    ck_assert_str_eq(tk_source_data_class(source, 0)->op, "Add");
    ck_assert_str_eq(keys_of(source), "1 ");
    ck_assert_str_eq(keys_of(load("add/op_kernel", NULL)), "1 ");
    ASSERT_FAILS(tk_source_load(".", NULL, &source, &error), TK_NOT_FOUND, "is not an operator");
}

TEST(neither_of_two_kernels_for_one_chip_is_chosen) {
    write_operator();
    write_text("add/op_kernel/new/add.cpp", "#include \"key.h\"\n__global__ void add() {}");
    ck_assert_str_eq(keys_of(load("add", NULL)), "1 ");
    write_text("add/op_kernel/new/add.cpp", "__global__ void add() { TILING_KEY_IS(7); }");
    tk_source *source = load("add", NULL);
    tk_error error;
    ASSERT_FAILS(tk_source_keys_known(source, &error), TK_CONFLICT,
                 "name one of them:\n  add/op_kernel/add.cpp\n  add/op_kernel/new/add.cpp");
    ck_assert_str_eq(keys_of(source), "");
}

TEST(the_chip_chooses_among_kernels) {
    write_operator();
    write_text("add/op_kernel/add_apt.cpp", "__global__ void add() { TILING_KEY_IS(7); }");
    ck_assert_str_eq(keys_of(load("add", NULL)), "1 ");
    ck_assert_str_eq(keys_of(load("add", "__NPU_ARCH__=3510")), "7 ");
}

TEST(a_template_that_the_kernel_hides_is_taken_from_its_header) {
    write_operator();
    write_text("add/op_kernel/add.cpp", "#if NEW\n#include \"key.h\"\n#endif\n__global__ void add() {}");
    ck_assert_str_eq(keys_of(load("add", NULL)), "1 ");
}

static tk_status load_operator(const tk_allocator *allocator, tk_error *error) {
    tk_source_options options = {
        .allocator = allocator, .defines = (const char *[]){"A=1"}, .define_count = 1};
    tk_source *source;
    tk_status status = tk_source_load("add", &options, &source, error);
    if (status == TK_OK)
        ck_assert_str_eq(keys_of(source), "1 ");
    return status;
}

static tk_status check_operator(const tk_allocator *allocator, tk_error *error) {
    return tk_check((const char *[]){"add"}, 1, &(tk_source_options){.allocator = allocator}, NULL, error);
}

TEST(loading_survives_each_failed_allocation) {
    write_operator();
    test_each_allocation_failure(load_operator);
}

TEST(checking_survives_each_failed_allocation) {
    write_operator();
    write_text(
        "add/op_kernel/add.cpp",
        "#include \"../other/absent.h\"\n#define CAT(a, b) a##b \\\n #a\n_Pragma(\"pack(push, 1)\")\nenum E { A }; namespace n {}\n"
        "using namespace n; struct B { E e; }; struct Old : B { int t; }; __global__ void add() { CAT(x, y);\n"
        "REGISTER_TILING_DEFAULT(Old); REGISTER_TILING_FOR_TILINGKEY(\"TILING_KEY_VAR == A\", B);\n"
        "if (TILING_KEY_IS(2)) { GET_TILING_DATA_WITH_STRUCT(Other, d, t); } TILING_KEY_IS(NOPE);\n"
        "#if __NPU_ARCH__ == 2201\nTILING_KEY_IS(3);\n#endif\n}");
    test_each_allocation_failure(check_operator);
}
