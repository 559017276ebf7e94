#include <pthread.h>

#include <tilekey/registry.h>

#include "runtime/rig.h"

static const tk_template *template_named(const char *name) {
    const tk_value_list both = {.values = TK_ITEMS(uint64_t, 0, 1)};
    return rig_template((tk_template_desc){
        .name = name,
        .params = TK_ITEMS(tk_param, {.name = "B", .kind = TK_PARAM_BOOL, .list = both}),
        .selections =
            TK_ITEMS(tk_selection, {.choices = TK_ITEMS(tk_choice, {.param = "B", .list = both})})});
}

static void assert_names(const tk_registry *registry, const char *wanted) {
    char names[256] = "", *end = names;
    const char *last = NULL;
    tk_op *op;
    tk_template *key_template;
    while (tk_registry_next(registry, last, &op, &key_template)) {
        last = op ? tk_op_name(op) : tk_template_name(key_template);
        end = stpcpy(stpcpy(end, last), op ? "() " : "<> ");
        tk_op_free(op);
        tk_template_free(key_template);
    }
    ck_assert_str_eq(names, wanted);
}

TEST(operators_and_templates_share_sorted_names) {
    tk_error error;
    tk_registry *registry;
    tk_op *op;
    tk_template *found;
    const tk_template *keys = template_named("Keys");
    ASSERT_OK(tk_registry_new(NULL, &registry, &error));
    ASSERT_OK(tk_registry_add_op(
        registry, rig_op((tk_op_desc){.name = "Scale", X_TO_Y, .key_template = keys}), false, &error));
    ASSERT_OK(tk_registry_add_op(registry, rig_op((tk_op_desc){.name = "Abs", X_TO_Y}), false, &error));
    ASSERT_OK(tk_registry_add_template(registry, keys, false, &error));
    assert_names(registry, "Abs() Keys<> Scale() ");

    ASSERT_OK(tk_registry_get_template(registry, "Scale", &found, &error));
    ck_assert_ptr_eq(found, keys);
    tk_template_free(found);
    ASSERT_FAILS(tk_registry_get_op(registry, "scale", &op, &error), TK_NOT_FOUND, "did you mean 'Scale'?");
    ASSERT_FAILS(tk_registry_get_op(registry, "Keys", &op, &error), TK_NOT_FOUND, "is a template");
    ASSERT_FAILS(tk_registry_get_op(registry, NULL, &op, &error), TK_INVALID, "NULL");
    ASSERT_FAILS(tk_registry_get_template(registry, "Abs", &found, &error), TK_NOT_FOUND, "has no template");
    ASSERT_FAILS(tk_registry_add_template(registry, template_named("Abs"), false, &error), TK_EXISTS,
                 "an operator named 'Abs'");

    ASSERT_OK(tk_registry_add_template(registry, template_named("Abs"), true, &error));
    ASSERT_OK(tk_registry_remove(registry, "Keys", &error));
    ASSERT_FAILS(tk_registry_remove(registry, "Keys", &error), TK_NOT_FOUND,
                 "no operator or template is named 'Keys'");
    assert_names(registry, "Abs<> Scale() ");
    tk_registry_free(registry);
}

static void *replace_and_look_up(void *registry) {
    size_t planned = 0;
    tk_tensor_info x = tk_tensor_info_nd(TK_INT8, 0, NULL);
    for (int i = 0; i < 200; i++) {
        tk_op *op, *found;
        tk_plan *plan = NULL;
        tk_op_new(&(tk_op_desc){.name = "Shared", X_TO_Y}, NULL, &op, NULL);
        tk_registry_add_op(registry, op, true, NULL);
        tk_op_free(op);
        if (tk_registry_get_op(registry, "Shared", &found, NULL) == TK_OK)
            planned +=
                tk_plan_new(found, &(tk_call){.inputs = INPUTS({.info = &x})}, NULL, &plan, NULL) == TK_OK;
        tk_op_free(found);
        tk_plan_free(plan);
    }
    return planned == 200 ? registry : NULL;
}

TEST(threads_replace_an_operator_while_others_plan_it) {
    tk_error error;
    tk_registry *registry;
    ASSERT_OK(tk_registry_new(NULL, &registry, &error));
    pthread_t threads[4];
    for (size_t i = 0; i < TK_COUNT_OF(threads); i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, replace_and_look_up, registry), 0);
    for (size_t i = 0; i < TK_COUNT_OF(threads); i++) {
        void *result;
        pthread_join(threads[i], &result);
        ck_assert_ptr_eq(result, registry);
    }
    tk_registry_free(registry);
}
