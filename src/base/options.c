#include "base/options.h"

#include <string.h>

#include "base/error.h"
#include "base/memory.h"

/* No struct comes near this, so a larger size is an uninitialised one. */
enum { IMPLAUSIBLE_SIZE = 4096 };

tk_status tk_options_read(void *out, size_t size, size_t first_size, const void *given, tk_error *error) {
    memset(out, 0, size);
    if (given) {
        size_t given_size;
        memcpy(&given_size, given, sizeof given_size);
        if (given_size == 0)
            given_size = first_size;
        if (given_size < first_size || given_size > IMPLAUSIBLE_SIZE)
            return TK_FAIL(error, TK_INVALID,
                           "struct_size is %zu, not %zu: start from the struct's TK_*_INIT macro", given_size,
                           size);
        for (size_t i = size; i < given_size; i++)
            if (((const char *)given)[i] != 0)
                return TK_FAIL(error, TK_UNSUPPORTED, "an option is set that tilekey %s does not have",
                               tk_version());
        memcpy(out, given, TK_MIN(given_size, size));
    }
    memcpy(out, &size, sizeof size);
    return TK_OK;
}
