/* Saying what is wrong with a rule, at its place in the user's file. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "rules/ruleset.h"

enum { MESSAGE_SIZE = 1024 };

void tk_rules_report(tk_rules_builder *builder, size_t rule, tk_diagnostic diagnostic, tk_status status) {
    const tk_rule *given = &builder->rules->rules[rule].given;
    char label[32];
    if (given->position.line) {
        size_t offset = diagnostic.position.column ? diagnostic.position.column - 1 : 0;
        diagnostic.position = given->position;
        diagnostic.source_line = NULL;
        diagnostic.source_length = 0;
        for (size_t i = 0; i < offset && diagnostic.position.column; i++) {
            diagnostic.position.line += given->expr[i] == '\n';
            diagnostic.position.column = given->expr[i] == '\n' ? 1 : diagnostic.position.column + 1;
        }
    } else {
        snprintf(label, sizeof label, "rule %zu", rule + 1);
        diagnostic.position = (tk_position){label, 0, diagnostic.position.column};
        diagnostic.source_line = given->expr;
        diagnostic.source_length = strlen(given->expr);
    }

    if (diagnostic.severity == TK_ERROR && builder->finding == TK_OK)
        builder->finding = tk_report_failure(&builder->reporter, &diagnostic, status, &builder->first_error);
    else
        tk_report(&builder->reporter, &diagnostic);
}

void tk_rules_warn(tk_rules_builder *builder, size_t rule, const tk_lint *kind, const char *note,
                   const char *format, ...) {
    tk_message room;
    va_list arguments;
    va_start(arguments, format);
    tk_diagnostic diagnostic = tk_diagnose(&room, kind, (tk_position){0}, format, arguments);
    va_end(arguments);
    diagnostic.note = note;
    tk_rules_report(builder, rule, diagnostic, TK_OK);
}

/* ---- Keys that cannot be looked up ---- */

/* For a conflict, two rules that disagree. Otherwise `second` is the rule that fails. */
typedef struct failure {
    tk_status status;
    tk_rule_pair pair;
} failure;

/* Like a lookup, this puts a fault before a conflict. */
static failure find_failure(const tk_rules *rules, uint64_t key) {
    failure found = {TK_OK, {SIZE_MAX, SIZE_MAX}};
    for (size_t i = 0; i < rules->rule_count; i++) {
        bool matches;
        tk_status status = tk_rules_matches(rules, i, key, &matches);
        if (status != TK_OK)
            return (failure){status, {i, i}};
        if (!matches || found.status != TK_OK)
            continue;
        if (found.pair.first == SIZE_MAX)
            found.pair.first = i;
        else if (rules->rules[i].struct_index != rules->rules[found.pair.first].struct_index)
            found = (failure){TK_CONFLICT, {found.pair.first, i}};
    }
    return found;
}

static void describe(const tk_rules *rules, failure found, uint64_t key, char message[MESSAGE_SIZE]) {
    const tk_compiled_rule *first = &rules->rules[found.pair.first],
                           *second = &rules->rules[found.pair.second];
    if (found.status == TK_CONFLICT)
        snprintf(message, MESSAGE_SIZE,
                 "key %" PRIu64 " has two structs: '%.200s' by \"%.200s\", and '%.200s' by \"%.200s\"", key,
                 first->given.struct_name, first->given.expr, second->given.struct_name, second->given.expr);
    else
        snprintf(message, MESSAGE_SIZE, "key %" PRIu64 " has no struct: %s in the rule \"%.200s\"", key,
                 second->program ? tk_status_text(found.status) : "there is an error", second->given.expr);
}

static void blame(tk_rules_builder *builder, failure found, uint64_t key) {
    bool *blamed = &builder->notes[found.pair.second].blamed;
    if (*blamed || !builder->rules->rules[found.pair.second].program)
        return;
    *blamed = true;

    char message[MESSAGE_SIZE];
    describe(builder->rules, found, key, message);
    bool is_conflict = found.status == TK_CONFLICT;
    tk_diagnostic diagnostic =
        is_conflict ? tk_diagnostic_of(TK_FINDING(RULE_CONFLICT), message,
                                       "the first match does not win: narrow one of the rules")
                    : tk_diagnostic_of(TK_FINDING(RULE_FAULT), message, "guard the operation with && or ?:");
    tk_rules_report(builder, found.pair.second, diagnostic, found.status);
    if (is_conflict && builder->rules->rules[found.pair.first].given.position.line)
        tk_rules_report(builder, found.pair.first,
                        (tk_diagnostic){TK_NOTE, diagnostic.name, .message = "the other rule is here"},
                        TK_OK);
}

void tk_rules_blame(tk_rules_builder *builder, uint64_t key) {
    blame(builder, find_failure(builder->rules, key), key);
}

void tk_rules_blame_pair(tk_rules_builder *builder, tk_rule_pair pair, uint64_t key) {
    blame(builder, (failure){TK_CONFLICT, pair}, key);
}

tk_status tk_rules_check_key(const tk_rules *rules, uint64_t key, tk_error *error) {
    size_t index;
    if (tk_rules_lookup_index(rules, key, &index) == TK_OK)
        return TK_OK;
    char message[MESSAGE_SIZE];
    failure found = find_failure(rules, key);
    describe(rules, found, key, message);
    return TK_FAIL(error, found.status, "%s", message);
}
