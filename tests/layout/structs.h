/* Short ways to describe structs. */
#ifndef TK_TESTS_LAYOUT_STRUCTS_H
#define TK_TESTS_LAYOUT_STRUCTS_H

#include <tilekey/layout.h>

#include "support/test.h"

#define ITEMS(type, ...) (type const[]){__VA_ARGS__}, sizeof((type const[]){__VA_ARGS__}) / sizeof(type)
#define FIELD(called, of_type, ...)                                                                          \
    { .name = called, .type = TK_FIELD_##of_type, __VA_ARGS__ }
#define FIELDS(...) .fields = ITEMS(tk_field, __VA_ARGS__)
#define BASES(...) .bases = ITEMS(const tk_struct *, __VA_ARGS__)

/* A struct named S, which lasts until the test ends. Fails the test if the description is refused. */
const tk_struct *build_struct(tk_struct_desc desc);
#define STRUCT(...) build_struct((tk_struct_desc){.name = "S", __VA_ARGS__})

#endif
