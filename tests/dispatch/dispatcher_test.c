#include <tilekey/dispatcher.h>

#include "template/samples.h"

static tk_outline *outline_of(tk_outline_desc desc) {
    tk_outline *outline;
    tk_error error;
    desc.name = "Op";
    ASSERT_OK(tk_outline_new(&desc, NULL, &outline, &error));
    return outline;
}

static tk_outline *outline_of_text(const char *text) {
    tk_source *source;
    tk_error error;
    ASSERT_OK(tk_source_parse("op.cpp", text, strlen(text), NULL, &source, &error));
    tk_outline *outline = outline_of((tk_outline_desc){.source = source});
    tk_source_free(source);
    return outline;
}

static tk_outline *outline_of_template(tk_template *tpl) {
    tk_outline *outline = outline_of((tk_outline_desc){.key_template = tpl});
    tk_template_free(tpl);
    return outline;
}

/* Frees the outline, so that each test also shows that the dispatcher needs it no longer. */
static tk_dispatcher *dispatcher_of(tk_outline *outline, tk_dispatcher_desc desc) {
    tk_dispatcher *dispatcher;
    tk_error error;
    desc.outline = outline;
    ASSERT_OK(tk_dispatcher_new(&desc, NULL, &dispatcher, &error));
    tk_outline_free(outline);
    return dispatcher;
}

typedef struct host {
    size_t calls;
    uint64_t lacking_key, failing_key; /* 0 for none */
    char kernels[32];
} host;

static tk_status bind_by_key(void *context, const tk_dispatch_target *target, void **value, tk_error *error) {
    host *h = context;
    h->calls++;
    if (target->key && target->key == h->failing_key)
        return tk_error_set(error, TK_IO, "the binary is missing");
    *value = &h->kernels[target->key % sizeof h->kernels];
    return target->key && target->key == h->lacking_key ? TK_NO_KERNEL : TK_OK;
}

static const char with_rules[] =
    "struct A { int n; }; struct B { long n; };\n"
    "void k() { REGISTER_TILING_DEFAULT(A);\n"
    "REGISTER_TILING_FOR_TILINGKEY(\"TILING_KEY_VAR >= 10\", B);\n"
    "if (TILING_KEY_IS(0)) {} if (TILING_KEY_IS(10)) {} if (TILING_KEY_IS(20)) {} }";

TEST(listed_keys_get_their_value_and_struct_and_all_others_are_refused) {
    host h = {.lacking_key = 20};
    tk_dispatcher *dispatcher =
        dispatcher_of(outline_of_text(with_rules), (tk_dispatcher_desc){.bind = bind_by_key, .context = &h});
    const tk_dispatch_target *first = tk_dispatcher_lookup(dispatcher, 0),
                             *second = tk_dispatcher_lookup(dispatcher, 10);
    ck_assert(h.calls == 3 && first->value == &h.kernels[0] && second->value == &h.kernels[10]);
    ck_assert(tk_struct_size(first->layout) == 4 && tk_struct_size(second->layout) == 8);
    ck_assert(second->key == 10 && second->selection == SIZE_MAX);
    ck_assert_str_eq(second->struct_name, "B");

    const tk_dispatch_target *targets[5];
    ck_assert_uint_eq(
        tk_dispatcher_lookup_many(dispatcher, (uint64_t[]){10, 11, 0, 20, UINT64_MAX}, 5, targets), 3);
    ck_assert(targets[0] == second && !targets[1] && targets[2] == first && !targets[3] && !targets[4]);

    tk_error error;
    ASSERT_OK(tk_dispatcher_check_key(dispatcher, 10, &error));
    ASSERT_FAILS(tk_dispatcher_check_key(dispatcher, 11, &error), TK_NO_KERNEL, "the nearest key is 10");
    ASSERT_FAILS(tk_dispatcher_check_key(dispatcher, 4, &error), TK_NO_KERNEL, "the nearest key is 0");
    ASSERT_FAILS(tk_dispatcher_check_key(dispatcher, 7, &error), TK_NO_KERNEL, "the nearest key is 10");
    ASSERT_FAILS(tk_dispatcher_check_key(dispatcher, 99, &error), TK_NO_KERNEL, "the nearest key is 10");
    ASSERT_FAILS(tk_dispatcher_check_key(dispatcher, 19, &error), TK_NO_KERNEL, "the nearest key is 10");
    ASSERT_FAILS(tk_dispatcher_check_key(dispatcher, 20, &error), TK_NO_KERNEL, "no kernel was bound");
    tk_dispatcher_free(dispatcher);
}

TEST_EACH(a_template_dispatches_as_brute_force_does, 2) {
    static sample known;
    static uint64_t keys[SAMPLE_KEYS];
    static const tk_dispatch_target *targets[SAMPLE_KEYS];
    bool each_key = _i;
    for (uint64_t seed = 0; seed < 30; seed++) {
        sample_make(&known, seed, seed, false);
        size_t key_count = tk_template_key_count(known.tpl);
        size_t target_count = each_key ? key_count : tk_template_selection_count(known.tpl);
        host h = {0};
        tk_dispatcher *dispatcher =
            dispatcher_of(outline_of_template(known.tpl),
                          (tk_dispatcher_desc){.bind = bind_by_key, .context = &h, .each_key = each_key});
        for (uint64_t key = 0; key < SAMPLE_KEYS; key++)
            keys[key] = key;
        ck_assert_uint_eq(h.calls, target_count);
        ck_assert_uint_eq(tk_dispatcher_lookup_many(dispatcher, keys, SAMPLE_KEYS, targets),
                          SAMPLE_KEYS - key_count);
        for (uint64_t key = 0; key < SAMPLE_KEYS; key++) {
            const tk_dispatch_target *target = tk_dispatcher_lookup(dispatcher, key);
            if (target != targets[key] ||
                (target ? (int)target->selection : NO_SELECTION) != known.owners[key] ||
                (target && (each_key ? target->key != key : target->key > key)))
                ck_abort_msg("key %d of sample %d is dispatched wrongly", (int)key, (int)seed);
        }
        tk_dispatcher_free(dispatcher);
    }
}

/* `first` keys in one selection, and the rest of 2^40 in another. */
static tk_outline *split_at(uint64_t first) {
    const uint64_t last = ((uint64_t)1 << 40) - 1;
    return outline_of_template(
        BUILD(PARAMS(UINT("N", 40, RANGES({0, last}))),
              SELECTIONS({CHOICES(CHOICE("N", RANGES({0, first - 1})))},
                         {CHOICES(CHOICE("N", RANGES({first, last}))), .struct_name = "Large"})));
}

TEST(a_template_of_any_size_is_bound_by_selection) {
    const uint64_t split = 1000000007, keys[] = {0, split - 1, split, 4 * split, (uint64_t)1 << 40};
    tk_dispatcher *dispatcher = dispatcher_of(split_at(split), (tk_dispatcher_desc){0});
    const tk_dispatch_target *targets[5];
    ck_assert_uint_eq(tk_dispatcher_lookup_many(dispatcher, keys, 5, targets), 1);
    for (size_t i = 0; i < 4; i++)
        ck_assert(targets[i] == tk_dispatcher_lookup(dispatcher, keys[i]) && targets[i]->selection == i / 2);
    ck_assert(!targets[0]->value && !targets[0]->struct_name && targets[2]->key == split &&
              !targets[2]->layout);
    ck_assert_str_eq(targets[2]->struct_name, "Large");
    tk_error error;
    ASSERT_FAILS(tk_dispatcher_check_key(dispatcher, keys[4], &error), TK_NO_KERNEL, "bit 40 is set");
    tk_dispatcher_free(dispatcher);
}

TEST(a_selection_whose_keys_are_read_as_two_structs_has_two_targets) {
    tk_dispatcher *dispatcher = dispatcher_of(
        outline_of_text("ASCENDC_TPL_ARGS_DECL(Op, ASCENDC_TPL_BOOL_DECL(WIDE, 0, 1),\n"
                        "  ASCENDC_TPL_UINT_DECL(N, 12, ASCENDC_TPL_UI_RANGE, 1, 0, 4095));\n"
                        "ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_BOOL_SEL(WIDE, 0, 1),\n"
                        "  ASCENDC_TPL_UINT_SEL(N, ASCENDC_TPL_UI_RANGE, 1, 0, 4095)));\n"
                        "struct A { int n; }; struct B { long n; };\n"
                        "template <bool WIDE, int N> __global__ __aicore__ void op(GM_ADDR tiling) {\n"
                        "  if constexpr (WIDE) { GET_TILING_DATA_WITH_STRUCT(B, data, tiling); }\n"
                        "  else { GET_TILING_DATA_WITH_STRUCT(A, data, tiling); } }"),
        (tk_dispatcher_desc){0});
    ck_assert_str_eq(tk_dispatcher_lookup(dispatcher, 100)->struct_name, "A");
    ck_assert_str_eq(tk_dispatcher_lookup(dispatcher, 101)->struct_name, "B");
    ck_assert_ptr_eq(tk_dispatcher_lookup(dispatcher, 101), tk_dispatcher_lookup(dispatcher, 1));
    tk_dispatcher_free(dispatcher);
}

static void assert_refused(tk_outline *outline, tk_dispatcher_desc desc, tk_status wanted, const char *part) {
    tk_dispatcher *dispatcher;
    tk_error error;
    desc.outline = outline;
    ASSERT_FAILS(tk_dispatcher_new(&desc, NULL, &dispatcher, &error), wanted, part);
    ck_assert_ptr_null(dispatcher);
    tk_outline_free(outline);
}

TEST(what_cannot_be_dispatched_is_refused_by_cause) {
    const tk_dispatcher_desc plain = {0};
    assert_refused(NULL, plain, TK_INVALID, "needs an outline");
    assert_refused(outline_of_text("REGISTER_TILING_DEFAULT(A);"), plain, TK_NOT_FOUND, "has no template");
    assert_refused(outline_of_text("void k() { REGISTER_TILING_DEFAULT(A); if (TILING_KEY_IS(1)) {}\n"
                                   "REGISTER_TILING_FOR_TILINGKEY(\"TILING_KEY_VAR == 1\", B);\n"
                                   "REGISTER_TILING_FOR_TILINGKEY(\"TILING_KEY_VAR & 1\", C); }"),
                   plain, TK_CONFLICT, "two structs");
    assert_refused(outline_of_text(with_rules),
                   (tk_dispatcher_desc){.bind = bind_by_key, .context = &(host){.failing_key = 10}}, TK_IO,
                   "binding key 10: the binary is missing");
}

static tk_outline *outline_with_keys(uint64_t count) {
    return outline_of_template(BUILD(PARAMS(UINT("N", 32, RANGES({1, count}))),
                                     SELECTIONS({CHOICES(CHOICE("N", RANGES({1, count})))})));
}

TEST(keys_are_bound_one_by_one_up_to_the_limit) {
    const tk_dispatcher_desc each = {.each_key = true};
    tk_dispatcher *dispatcher = dispatcher_of(outline_with_keys(TK_DISPATCHER_MAX_KEYS), each);
    ck_assert_uint_eq(tk_dispatcher_lookup(dispatcher, TK_DISPATCHER_MAX_KEYS - 1)->key,
                      TK_DISPATCHER_MAX_KEYS - 1);
    tk_dispatcher_free(dispatcher);
    assert_refused(outline_with_keys(TK_DISPATCHER_MAX_KEYS + 1), each, TK_LIMIT,
                   "bind its selections instead");
}

static tk_outline *shared_outline;

static tk_status make_and_dispatch(const tk_allocator *allocator, tk_error *error) {
    tk_dispatcher *dispatcher;
    tk_status status = tk_dispatcher_new(&(tk_dispatcher_desc){.outline = shared_outline},
                                         &(tk_options){.allocator = allocator}, &dispatcher, error);
    if (status != TK_OK)
        return status;
    const test_allocator *counter = allocator->context;
    size_t requests = counter->requests;
    const tk_dispatch_target *target;
    for (uint64_t key = 0; key < 32; key++) {
        tk_dispatcher_lookup_many(dispatcher, &key, 1, &target);
        ck_assert((tk_dispatcher_check_key(dispatcher, key, error) == TK_OK) == (target != NULL));
    }
    ck_assert_uint_eq(counter->requests, requests);
    tk_dispatcher_free(dispatcher);
    return TK_OK;
}

TEST_EACH(only_making_one_allocates_and_that_may_fail_anywhere, 3) {
    shared_outline = _i == 0   ? outline_of_text(with_rules)
                     : _i == 1 ? outline_of_template(build(&add_desc))
                               : split_at(7);
    test_each_allocation_failure(make_and_dispatch);
    tk_outline_free(shared_outline);
}
