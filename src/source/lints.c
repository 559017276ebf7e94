#include "source/lints.h"

#include <string.h>

#include "base/memory.h"

const tk_lint *tk_lint_at(size_t index) {
#define LINT(id, name, severity, summary) {name, TK_##severity, summary},
    static const tk_lint lints[] = {TK_LINTS(LINT)};
#undef LINT
    return index < TK_COUNT_OF(lints) ? &lints[index] : NULL;
}

bool tk_diagnostic_is(const tk_diagnostic *diagnostic, tk_lint_id lint) {
    return strcmp(diagnostic->name, tk_lint_at(lint)->name) == 0;
}
