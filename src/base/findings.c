#include <tilekey/findings.h>

#include <string.h>

#include "base/memory.h"

#define ROW(id, name, severity, summary) {name, TK_##severity, summary},

const tk_lint *tk_lint_at(size_t index) {
    static const tk_lint kinds[] = {TK_SOURCE_FINDINGS(ROW)};
    return index < TK_COUNT_OF(kinds) ? &kinds[index] : NULL;
}

const tk_lint *tk_run_finding_at(size_t index) {
    static const tk_lint kinds[] = {TK_RUN_FINDINGS(ROW)};
    return index < TK_COUNT_OF(kinds) ? &kinds[index] : NULL;
}

bool tk_diagnostic_is(const tk_diagnostic *diagnostic, const tk_lint *kind) {
    return diagnostic->name && strcmp(diagnostic->name, kind->name) == 0;
}
