/* What the libFuzzer targets share. NAME_fuzz.c starts from the inputs in seeds/NAME/. */
#ifndef TK_TESTS_FUZZ_H
#define TK_TESTS_FUZZ_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

/* A property that holds for every input. */
#define REQUIRE(condition)                                                                                   \
    do {                                                                                                     \
        if (!(condition)) {                                                                                  \
            fprintf(stderr, "%s:%d: does not hold: %s\n", __FILE__, __LINE__, #condition);                   \
            abort();                                                                                         \
        }                                                                                                    \
    } while (0)

/* The input as a string, for the caller to free. */
static inline char *fuzz_text(const uint8_t *bytes, size_t length) {
    char *text = strndup((const char *)bytes, length);
    REQUIRE(text);
    return text;
}

#endif
