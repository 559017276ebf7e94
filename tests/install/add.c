/* Runs the built-in Add. It is C11 and C++17 at once, so that one program tries every way of linking. */
#include <stdio.h>
#include <stdlib.h>

#include <tilekey/tilekey.h>

static tk_error error;

static void check(tk_status status) {
    if (status != TK_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    tk_registry *registry;
    tk_runtime *runtime;
    tk_op *add;
    check(tk_registry_new(NULL, &registry, &error));
    check(tk_registry_add_builtins(registry, NULL, &error));
    check(tk_registry_get_op(registry, "Add", &add, &error));
    check(tk_runtime_new(NULL, &runtime, &error));

    int32_t values[2][3] = {{1, 2, 3}, {10, 20, 30}};
    const int64_t length = 3;
    tk_tensor_info info = tk_tensor_info_nd(TK_INT32, 1, &length);
    tk_tensor *x1, *x2, *y;
    check(tk_tensor_wrap(&info, values[0], sizeof values[0], NULL, NULL, NULL, &x1, &error));
    check(tk_tensor_wrap(&info, values[1], sizeof values[1], NULL, NULL, NULL, &x2, &error));

    tk_input inputs[] = {{"x1", x1, NULL}, {"x2", x2, NULL}};
    tk_call call = TK_CALL_INIT;
    call.inputs = inputs;
    call.input_count = 2;
    check(tk_run(runtime, add, &call, NULL, &y, &error));
    const int32_t *sum = (const int32_t *)tk_tensor_data(y);
    printf("%d %d %d\n", sum[0], sum[1], sum[2]);

    tk_tensor_free(y);
    tk_tensor_free(x2);
    tk_tensor_free(x1);
    tk_op_free(add);
    tk_runtime_free(runtime);
    tk_registry_free(registry);
    return EXIT_SUCCESS;
}
