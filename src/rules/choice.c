#include "rules/choice.h"

tk_status tk_choose_struct(const tk_template *key_template, const tk_rules *rules, uint64_t key,
                           const char **name, tk_error *error) {
    size_t selection;
    *name = NULL;
    if (rules && !key_template)
        return tk_rules_lookup(rules, key, name) == TK_OK ? TK_OK : tk_rules_check_key(rules, key, error);
    if (key_template && tk_template_decode(key_template, key, NULL, &selection, NULL) == TK_OK)
        *name = tk_template_selection(key_template, selection)->struct_name;
    if (!*name && rules)
        *name = tk_rules_struct_name(rules, 0);
    return TK_OK;
}
