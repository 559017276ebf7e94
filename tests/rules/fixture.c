#include "rules/fixture.h"

#include "expr/sample.h"

tk_status fixture_build(fixture *f, const char *text, tk_error *error) {
    tk_rule rules[32] = {0};
    tk_rules_desc desc = f->desc;
    for (char *rest = sample_spell_key(text); rest && *rest; desc.rule_count++) {
        char *rule = strsep(&rest, ";"), *arrow = strstr(rule, " -> ");
        *arrow = '\0';
        rules[desc.rule_count] = (tk_rule){.expr = rule + (*rule == ' '), .struct_name = arrow + 4};
    }
    desc.rules = rules;
    desc.default_struct = "Default";
    tk_options options = {
        .allocator = f->allocator, .on_diagnostic = test_log_diagnostic, .diagnostic_context = &f->log};
    return tk_rules_new(&desc, &options, &f->rules, error);
}

const char *fixture_lookup(const fixture *f, uint64_t key) {
    const char *name;
    tk_status status = tk_rules_lookup(f->rules, key, &name);
    return status == TK_OK ? name : tk_status_text(status);
}
