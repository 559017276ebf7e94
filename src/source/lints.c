#include "source/lints.h"

#include <tilekey/source.h>

#include "base/memory.h"

const tk_lint *tk_lint_at(size_t index) {
#define LINT(id, name, severity, summary) {name, TK_##severity, summary},
    static const tk_lint lints[] = {TK_LINTS(LINT)};
#undef LINT
    return index < TK_COUNT_OF(lints) ? &lints[index] : NULL;
}
