#include <stdalign.h>
#include <stdio.h>

#include "structs.h"

/* The offset of each field, then the size. */
static void assert_places(const tk_struct *layout, const size_t *places, size_t count) {
    ck_assert_uint_eq(tk_struct_field_count(layout), count - 1);
    for (size_t i = 0; i + 1 < count; i++)
        ck_assert_uint_eq(tk_struct_field(layout, i)->offset, places[i]);
    ck_assert_ptr_null(tk_struct_field(layout, count - 1));
    ck_assert_uint_eq(tk_struct_size(layout), places[count - 1]);
}

#define ASSERT_PLACES(layout, ...) assert_places(layout, ITEMS(size_t, __VA_ARGS__))

#define MIXED_FIELDS                                                                                         \
    FIELDS(FIELD("a", UINT8), FIELD("b", INT64), FIELD("c", INT16, .count = 3),                              \
           FIELD("d", FLOAT, .align = 16), FIELD("e", BOOL))
#define MIXED_MEMBERS                                                                                        \
    uint8_t a;                                                                                               \
    int64_t b;                                                                                               \
    int16_t c[3];                                                                                            \
    alignas(16) float d;                                                                                     \
    bool e
#define MIXED_PLACES(type)                                                                                   \
    offsetof(type, a), offsetof(type, b), offsetof(type, c), offsetof(type, d), offsetof(type, e),           \
        sizeof(type)

struct natural {
    MIXED_MEMBERS;
};
#pragma pack(push, 2)
struct __attribute__((aligned(32))) capped {
    MIXED_MEMBERS;
};
#pragma pack(pop)
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the padding is what is tested */
struct nesting {
    char a;
    struct capped b[2];
    char c;
    double d __attribute__((packed));
    int32_t e[0];
};

TEST(plain_structs_fall_as_this_compiler_puts_them) {
    const tk_struct *capped = STRUCT(MIXED_FIELDS, .pack = 2, .align = 32);
    ASSERT_PLACES(STRUCT(MIXED_FIELDS), MIXED_PLACES(struct natural));
    ASSERT_PLACES(capped, MIXED_PLACES(struct capped));
    ck_assert_uint_eq(tk_struct_alignment(capped), alignof(struct capped));
    ASSERT_PLACES(
        STRUCT(FIELDS(FIELD("a", CHAR), FIELD("b", STRUCT, .nested = capped, .count = 2), FIELD("c", CHAR),
                      FIELD("d", DOUBLE, .packed = true), FIELD("e", INT32, .is_array = true))),
        MIXED_PLACES(struct nesting));
}

TEST(tiling_def_aligns_nested_structs_and_its_size_to_8) {
    const tk_struct *inner = STRUCT(.style = TK_STRUCT_TILING_DEF, FIELDS(FIELD("a", UINT8)));
    ASSERT_PLACES(inner, 0, 8);
    ASSERT_PLACES(STRUCT(.style = TK_STRUCT_TILING_DEF,
                         FIELDS(FIELD("a", UINT8), FIELD("b", FLOAT16, .count = 3), FIELD("c", UINT8),
                                FIELD("d", STRUCT, .nested = inner), FIELD("e", UINT32))),
                  0, 2, 8, 16, 24, 32);
}

TEST(empty_structs) {
    ASSERT_PLACES(STRUCT(.style = TK_STRUCT_TILING_DEF), 0);
    ASSERT_PLACES(STRUCT(), 1);
    ASSERT_PLACES(STRUCT(.align = 8), 8);
}

TEST(only_a_base_that_is_no_pod_lends_its_tail_padding) {
    const tk_struct *pod = STRUCT(FIELDS(FIELD("a", INT64), FIELD("b", INT8)));
    const tk_struct *non_pod = STRUCT(FIELDS(FIELD("a", INT64), FIELD("b", INT8)), .non_pod = true);
    const tk_struct *derived = STRUCT(BASES(pod), FIELDS(FIELD("c", INT16)));
    ASSERT_PLACES(derived, 0, 8, 16, 24);
    ASSERT_PLACES(STRUCT(BASES(non_pod), FIELDS(FIELD("c", INT16))), 0, 8, 10, 16);
    ASSERT_PLACES(STRUCT(BASES(derived), FIELDS(FIELD("d", INT8))), 0, 8, 16, 18, 24);

    const tk_struct *holder = STRUCT(FIELDS(FIELD("x", STRUCT, .nested = non_pod), FIELD("y", INT8)));
    ASSERT_PLACES(STRUCT(BASES(holder), FIELDS(FIELD("z", INT8))), 0, 16, 17, 24);
    ASSERT_PLACES(STRUCT(BASES(STRUCT(FIELDS(FIELD("x", INT8))), pod), .pack = 2), 0, 2, 10, 18);
}

TEST(an_empty_base_takes_no_room_unless_its_type_would_meet_itself) {
    const tk_struct *empty = STRUCT(), *tagged = STRUCT(BASES(empty), FIELDS(FIELD("a", INT32)));
    ASSERT_PLACES(tagged, 0, 4);
    ASSERT_PLACES(STRUCT(BASES(empty), FIELDS(FIELD("e", STRUCT, .nested = empty))), 1, 2);
    ASSERT_PLACES(STRUCT(BASES(empty), FIELDS(FIELD("t", STRUCT, .nested = tagged))), 4, 8);
    ASSERT_PLACES(STRUCT(BASES(tagged, STRUCT(BASES(empty))), FIELDS(FIELD("b", INT8))), 0, 4, 8);
}

TEST(a_derived_field_hides_its_bases) {
    const tk_struct *layout =
        STRUCT(BASES(STRUCT(FIELDS(FIELD("a", INT32)))), FIELDS(FIELD("a", INT16, .spelling = "short")));
    const tk_field *field;
    tk_error error;
    ASSERT_OK(tk_struct_find(layout, "a", &field, NULL, &error));
    ck_assert_uint_eq(field->offset, 4);
    ck_assert_str_eq(field->spelling, "short");
    ck_assert_str_eq(tk_struct_field(layout, 0)->spelling, "int32_t");
    ck_assert_uint_eq(tk_struct_description(layout)->field_count, 1);
}

static const struct {
    tk_struct_desc desc;
    const char *name, *message;
} faults[] = {
    {{.name = ""}, "bad-name", "needs a name"},
    {{.name = "S", .style = 5}, "bad-name", "plain or tiling_def"},
    {{.name = "S", .field_count = 2}, "bad-field", "gives none"},
    {{.name = "S", FIELDS(FIELD("a.b", INT8))}, "bad-field", "field 1 of S needs a name"},
    {{.name = "S", FIELDS(FIELD("a", STRUCT))}, "bad-field", "field a of S needs either"},
    {{.name = "S", FIELDS({.name = "a", .type = 99})}, "bad-field", "field a of S needs either"},
    {{.name = "S", BASES(NULL)}, "bad-field", "has a base"},
    {{.name = "S", FIELDS(FIELD("a", INT8), FIELD("a", INT8, .position = {"s.h", 4, 2}))},
     "duplicate-field",
     "s.h:4:2: S has two fields named a"},
    {{.name = "S", .pack = 3, .position = {"s.h", 1, 1}}, "bad-alignment", "s.h:1:1: S has a packing of 3"},
    {{.name = "S", .align = 2 * TK_STRUCT_MAX_ALIGN}, "bad-alignment", "up to 4096"},
    {{.name = "S", FIELDS(FIELD("a", INT8, .align = 6))}, "bad-alignment", "field a of S"},
    {{.name = "S", .style = TK_STRUCT_TILING_DEF, .pack = 4}, "bad-alignment", "use plain"},
};

static tk_status try_to_build(const tk_struct_desc *desc, const tk_options *options, tk_error *error) {
    tk_struct *layout;
    tk_status status = tk_struct_new(desc, options, &layout, error);
    tk_struct_free(layout);
    return status;
}

#define TRY(...) try_to_build(&(tk_struct_desc){.name = "S", __VA_ARGS__}, NULL, &error)

TEST_EACH(each_fault_is_named, TK_COUNT_OF(faults)) {
    static test_log log;
    log = (test_log){0};
    tk_options options = {.on_diagnostic = test_log_diagnostic, .diagnostic_context = &log};
    tk_error error;
    ASSERT_FAILS(try_to_build(&faults[_i].desc, &options, &error), TK_INVALID, faults[_i].message);
    ASSERT_CONTAINS(log.text, faults[_i].name);
}

TEST(limits_on_size_members_and_alignment) {
    enum { WORDS = TK_STRUCT_MAX_SIZE / 8 };
    const tk_struct *nothing = STRUCT(.style = TK_STRUCT_TILING_DEF);
    tk_error error;
    ASSERT_OK(TRY(FIELDS(FIELD("a", INT64, .count = WORDS)), .align = TK_STRUCT_MAX_ALIGN));
    ASSERT_FAILS(TRY(FIELDS(FIELD("a", INT64, .count = WORDS), FIELD("b", BOOL))), TK_LIMIT,
                 "16777216 bytes");
    ASSERT_FAILS(TRY(FIELDS(FIELD("a", INT64, .count = SIZE_MAX / 8 + 2))), TK_LIMIT, "16777216 bytes");
    ASSERT_OK(TRY(FIELDS(FIELD("a", STRUCT, .nested = nothing, .count = TK_STRUCT_MAX_MEMBERS))));
    ASSERT_FAILS(TRY(FIELDS(FIELD("a", STRUCT, .nested = nothing, .count = TK_STRUCT_MAX_MEMBERS + 1))),
                 TK_LIMIT, "fields and elements");
}

TEST(limit_on_fields) {
    static tk_field fields[TK_STRUCT_MAX_FIELDS + 1];
    static char names[TK_COUNT_OF(fields)][8];
    for (size_t i = 0; i < TK_COUNT_OF(fields); i++) {
        snprintf(names[i], sizeof names[i], "f%zu", i);
        fields[i] = (tk_field)FIELD(names[i], INT8);
    }
    const tk_struct *full = STRUCT(.fields = fields, .field_count = TK_STRUCT_MAX_FIELDS);
    tk_error error;
    ASSERT_FAILS(TRY(.fields = fields, .field_count = TK_STRUCT_MAX_FIELDS + 1), TK_LIMIT, "limit of 4096");
    ASSERT_FAILS(TRY(BASES(full), FIELDS(FIELD("x", INT8))), TK_LIMIT, "limit of 4096");
}

TEST(limits_on_depth_and_empty_bases) {
    const tk_struct *deep = STRUCT(FIELDS(FIELD("a", INT8))), *empties[TK_STRUCT_MAX_DEPTH];
    for (int depth = 1; depth < TK_STRUCT_MAX_DEPTH; depth++)
        deep = STRUCT(FIELDS(FIELD("a", STRUCT, .nested = deep)));
    tk_error error;
    ASSERT_FAILS(TRY(FIELDS(FIELD("a", STRUCT, .nested = deep))), TK_LIMIT, "deeper than the limit of 32");
    ASSERT_FAILS(TRY(BASES(deep)), TK_LIMIT, "deeper");

    for (size_t i = 0; i < TK_COUNT_OF(empties); i++)
        empties[i] = STRUCT();
    ASSERT_OK(TRY(.bases = empties, .base_count = TK_STRUCT_MAX_DEPTH - 1));
    ASSERT_FAILS(TRY(.bases = empties, .base_count = TK_STRUCT_MAX_DEPTH), TK_LIMIT, "more empty structs");
}

static tk_status build_nested(const tk_allocator *allocator, tk_error *error) {
    static char long_name[3000];
    memset(long_name, 'n', sizeof long_name - 1);
    tk_options options = {.allocator = allocator};
    tk_struct *inner, *outer = NULL;
    tk_status status =
        tk_struct_new(&(tk_struct_desc){.name = long_name, MIXED_FIELDS}, &options, &inner, error);
    tk_struct_desc desc = {.name = "Outer",
                           BASES(inner),
                           .position = {"a.h", 1, 1},
                           FIELDS(FIELD(long_name, STRUCT, .nested = inner, .position = {"a.h", 2, 1}),
                                  FIELD("y", INT8, .position = {long_name, 3, 1}))};
    if (status == TK_OK)
        status = tk_struct_new(&desc, &options, &outer, error);
    tk_struct_free(inner);
    if (status == TK_OK)
        ck_assert_str_eq(tk_struct_field(outer, 0)->name, "a");
    tk_struct_free(outer);
    return status;
}

TEST(building_survives_each_failed_allocation) {
    test_each_allocation_failure(build_nested);
}
