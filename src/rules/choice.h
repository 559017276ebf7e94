/* The one answer to "which struct does this key use?", as far as a template and rules give it. */
#ifndef TK_RULES_CHOICE_H
#define TK_RULES_CHOICE_H

#include <tilekey/rules.h>
#include <tilekey/template.h>

/* With a template, the struct is the key's selection's, or else the rules' default: as for the vendor, the
 * expressions choose nothing there. Without one, it is what the rules give. Either may be NULL, and `*name`
 * is NULL if neither says. Fails, with the cause, if the rules are wrong at this key. */
tk_status tk_choose_struct(const tk_template *key_template, const tk_rules *rules, uint64_t key,
                           const char **name, tk_error *error);

#endif
