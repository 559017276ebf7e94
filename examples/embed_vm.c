/* Embeds the expression VM: compile a rule once, then evaluate it at one key, or at many. */
#include <inttypes.h>
#include <stdio.h>

#include <tilekey/tilekey.h>

enum { KEYS = 4 };

int main(int argc, char **argv) {
    const char *rule = argc > 1 ? argv[1] : "TILING_KEY_VAR / 100 % 10 == 3 && (TILING_KEY_VAR & 1)";
    tk_expr *expr;
    tk_error error;
    if (tk_expr_compile(rule, NULL, &expr, &error) != TK_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }

    uint64_t keys[KEYS] = {10301, 10302, 10401, 20311}, values[KEYS], first;
    tk_status status = tk_expr_eval(expr, keys[0], &first);
    if (status == TK_OK)
        status = tk_expr_eval_many(expr, keys, KEYS, values);
    tk_expr_free(expr);

    printf("%s: %s\n", rule, tk_status_text(status));
    for (int i = 0; status == TK_OK && i < KEYS; i++)
        printf("  key %" PRIu64 " gives %" PRIu64 "\n", keys[i], values[i]);
    return status != TK_OK || values[0] != first;
}
