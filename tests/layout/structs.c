#include "structs.h"

/* Leak checkers take what a global points to as still in use. */
tk_struct *built_structs[256];
static size_t built_count;

const tk_struct *build_struct(tk_struct_desc desc) {
    ck_assert_uint_lt(built_count, TK_COUNT_OF(built_structs));
    tk_error error;
    ASSERT_OK(tk_struct_new(&desc, NULL, &built_structs[built_count], &error));
    return built_structs[built_count++];
}
