#include <stdio.h>

#include <tilekey/tilekey.h>

int main(int count, char **words) {
    tk_op *op;
    tk_error error;
    if (tk_import(words[count - 1], NULL, &op, NULL, &error) != TK_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    puts(tk_op_name(op));
    tk_op_free(op);
    return 0;
}
