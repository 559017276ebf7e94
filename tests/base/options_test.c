#include "base/options.h"
#include "support/test.h"

/* tk_options as a later release might have it. */
typedef struct grown_options {
    TK_OPTIONS_FIELDS;
    uint64_t added;
} grown_options;

TEST(a_zero_size_means_the_first_release) {
    tk_error error;
    grown_options given = {.diagnostic_context = &error, .added = 7}, read;
    ASSERT_OK(TK_READ_OPTIONS(&read, &given, diagnostic_context, &error));
    ck_assert_ptr_eq(read.diagnostic_context, &error);
    ck_assert_uint_eq(read.added, 0);
}

TEST(a_newer_struct_is_taken_unless_it_uses_a_newer_field) {
    tk_error error;
    grown_options given = TK_SIZED_INIT(grown_options);
    tk_options read;
    ASSERT_OK(TK_READ_OPTIONS(&read, &given, diagnostic_context, &error));
    given.added = 1;
    ASSERT_FAILS(TK_READ_OPTIONS(&read, &given, diagnostic_context, &error), TK_UNSUPPORTED, tk_version());
}

TEST(a_wrong_size_is_refused) {
    tk_error error;
    tk_options given = {.struct_size = 3}, read;
    ASSERT_FAILS(TK_READ_OPTIONS(&read, &given, diagnostic_context, &error), TK_INVALID, "struct_size is 3");
}
