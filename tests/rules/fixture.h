/* Building rules from short text: "K == 1 -> A; K > 5 -> B", where K stands for the key. */
#ifndef TK_TESTS_RULES_FIXTURE_H
#define TK_TESTS_RULES_FIXTURE_H

#include <tilekey/rules.h>

#include "support/test.h"

typedef struct fixture {
    tk_rules_desc desc; /* a test may set more before building */
    const tk_allocator *allocator;
    test_log log;
    tk_rules *rules;
} fixture;

/* The default struct is "Default". */
tk_status fixture_build(fixture *f, const char *text, tk_error *error);

/* The struct's name, or the status as text. */
const char *fixture_lookup(const fixture *f, uint64_t key);

#endif
