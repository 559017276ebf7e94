/* What the tests of the source reader share. */
#ifndef TK_TESTS_SOURCES_H
#define TK_TESTS_SOURCES_H

#include <tilekey/layout.h>
#include <tilekey/rules.h>
#include <tilekey/source.h>
#include <tilekey/template.h>

#include "support/test.h"

/* The diagnostics of the last call below. */
extern test_log findings;

/* Both must succeed. `define` may be NULL. */
tk_source *parse(const char *text, const char *define);
tk_source *load(const char *path, const char *define);

void write_text(const char *path, const char *text);

/* Checks a file or a tree, and returns the names of its findings, with a space after each. */
const char *check_path(const char *path);

/* The keys of a source, its template's or else its kernel's, with a space after each. Frees the source. */
const char *keys_of(tk_source *source);

#define ASSERT_KEYS(text, keys) ck_assert_str_eq(keys_of(parse(text, NULL)), keys)

/* Short names for the template macros. */
#define SHORTHAND                                                                                            \
    "#define DECL(...) ASCENDC_TPL_ARGS_DECL(Op, __VA_ARGS__);\n"                                            \
    "#define UINT(name, bits, ...) ASCENDC_TPL_UINT_DECL(name, bits, ASCENDC_TPL_UI_LIST, __VA_ARGS__)\n"    \
    "#define PICK(name, ...) ASCENDC_TPL_UINT_SEL(name, ASCENDC_TPL_UI_LIST, __VA_ARGS__)\n"                 \
    "#define ONE(...) ASCENDC_TPL_ARGS_SEL(__VA_ARGS__)\n"

#endif
