#include <stdio.h>

#include <tilekey/tilekey.h>

/* Imports ScaleCustom, and has it double 21. */
int main(int count, char **words) {
    float value = 21;
    tk_tensor_info info = tk_tensor_info_nd(TK_FLOAT32, 0, NULL);
    tk_op *op;
    tk_runtime *runtime;
    tk_tensor *x, *y;
    tk_error error;
    if (tk_import(words[count - 1], NULL, &op, NULL, &error) != TK_OK ||
        tk_runtime_new(NULL, &runtime, &error) != TK_OK ||
        tk_tensor_wrap(&info, &value, sizeof value, NULL, NULL, NULL, &x, &error) != TK_OK ||
        tk_run(runtime, op, &(tk_call){.inputs = TK_ITEMS(tk_input, {.tensor = x})}, NULL, &y, &error) !=
            TK_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("%s %g\n", tk_op_name(op), *(float *)tk_tensor_data(y));
    tk_tensor_free(y);
    tk_tensor_free(x);
    tk_runtime_free(runtime);
    tk_op_free(op);
    return 0;
}
