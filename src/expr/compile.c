/* The stages in order: text, syntax, terms, bytecode. */
#include <stdalign.h>
#include <string.h>

#include "base/error.h"
#include "base/options.h"
#include "expr/program.h"

tk_status tk_compile_syntax(const tk_syntax *syntax, tk_arena *scratch, tk_expr **out, tk_error *error) {
    tk_term_builder builder = {.arena = scratch};
    const tk_term *term = tk_optimise(&builder, syntax);
    if (builder.out_of_memory)
        return TK_FAIL_NO_MEMORY(error);
    tk_syntax_warn(syntax);
    TK_TRY(tk_generate(term, scratch, out, error));
    (*out)->is_unsigned = syntax->root->is_unsigned;
    return TK_OK;
}

tk_status tk_expr_compile(const char *text, const tk_expr_options *options, tk_expr **out, tk_error *error) {
    if (out)
        *out = NULL;
    if (!text || !out)
        return TK_FAIL(error, TK_INVALID, "tk_expr_compile needs text, and a place for the result");
    tk_expr_options given;
    TK_TRY(TK_READ_OPTIONS(&given, options, names, error));

    alignas(max_align_t) char buffer[8192];
    tk_arena arena = tk_arena_in(buffer, sizeof buffer, given.allocator);
    tk_syntax syntax = {.text = text,
                        .length = strnlen(text, TK_EXPR_MAX_LENGTH + 1),
                        .has_key = true,
                        .names = given.names,
                        .reporter = TK_REPORTER(&given)};
    tk_status status = tk_syntax_parse(&syntax, &arena, error);
    if (status == TK_OK)
        status = tk_compile_syntax(&syntax, &arena, out, error);
    tk_arena_free(&arena);
    return status;
}

void tk_expr_free(tk_expr *expr) {
    if (expr)
        tk_free(&expr->allocator, expr);
}

bool tk_expr_is_unsigned(const tk_expr *expr) {
    return expr->is_unsigned;
}
