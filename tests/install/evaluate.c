/* The least that a program does to evaluate an expression. */
#include <stdio.h>

#include <tilekey/tilekey.h>

int main(void) {
    tk_expr *rule;
    uint64_t value = 0;
    if (tk_expr_compile("TILING_KEY_VAR / 100 % 10 + 4", NULL, &rule, NULL) == TK_OK) {
        tk_expr_eval(rule, 10301, &value);
        tk_expr_free(rule);
    }
    return printf("%d\n", (int)value) < 0;
}
