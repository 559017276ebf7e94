#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "ascend.h"

static const char keywords[] =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t class compl"
    " const const_cast constexpr continue decltype default delete do double dynamic_cast else enum explicit"
    " export extern false float for friend goto if inline int long mutable namespace new noexcept not not_eq"
    " nullptr operator or or_eq private protected public register reinterpret_cast return short signed sizeof"
    " static static_assert static_cast struct switch template this thread_local throw true try typedef typeid"
    " typename union unsigned using virtual void volatile wchar_t while xor xor_eq ";

/* The length of the identifier that `text` starts with; 0 if it starts with none, or with a keyword. */
static size_t identifier_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    char *word = cli_format(" %.*s ", (int)length, text);
    bool usable = !isdigit((unsigned char)text[0]) && !strstr(keywords, word);
    free(word);
    return usable ? length : 0;
}

static bool check_name(const char *what, const char *name, bool may_be_qualified) {
    const char *part = name;
    size_t length;
    while ((length = identifier_length(part)) && may_be_qualified && strncmp(part + length, "::", 2) == 0)
        part += length + 2;
    if (length > 0 && part[length] == '\0')
        return true;
    cli_fail("C++ can have no %s named '%s': use letters, digits and '_', and no keyword", what, name);
    return false;
}

static bool check_struct_name(const char *name) {
    return !name || check_name("struct", name, true);
}

static bool check_template(const tk_template *tpl) {
    bool ok = check_name("template", tk_template_name(tpl), false);
    for (size_t i = 0; ok && i < tk_template_param_count(tpl); i++)
        ok = check_name("parameter", tk_template_param(tpl, i)->name, false);
    for (size_t i = 0; ok && i < tk_template_selection_count(tpl); i++)
        ok = check_struct_name(tk_template_selection(tpl, i)->struct_name);
    return ok;
}

static bool check_struct(const cli_source *source, size_t index) {
    const tk_struct *layout = source->structs[index].layout;
    for (size_t i = 0; i < index; i++) {
        if (strcmp(source->structs[i].name, tk_struct_name(layout)) == 0) {
            cli_fail("two structs are named %s; rename one", tk_struct_name(layout));
            return false;
        }
    }
    bool ok = check_struct_name(tk_struct_name(layout));
    for (size_t i = 0; ok && i < tk_struct_field_count(layout); i++) {
        const tk_field *field = tk_struct_field(layout, i);
        ok = check_name("field", field->name, false);
        if (ok && field->nested &&
            tk_struct_description(field->nested)->style != tk_struct_description(layout)->style) {
            cli_fail("%s and its field %s are structs of different styles, which Ascend C cannot nest",
                     tk_struct_name(layout), field->name);
            ok = false;
        } else if (ok && field->nested && field->is_array &&
                   tk_struct_description(layout)->style == TK_STRUCT_TILING_DEF) {
            cli_fail("field %s of %s is an array of structs, for which tiling_def has no macro; use plain",
                     field->name, tk_struct_name(layout));
            ok = false;
        }
    }
    return ok;
}

int cli_check_ascend_names(const cli_source *source, const char *op_name) {
    bool ok = !source->tpl || check_template(source->tpl);
    for (size_t i = 0; ok && i < source->struct_count; i++)
        ok = check_struct(source, i);
    for (size_t i = 0; ok && source->rules && i < tk_rules_struct_count(source->rules); i++)
        ok = check_struct_name(tk_rules_struct_name(source->rules, i));
    for (size_t i = 0; ok && source->op && tk_op_operand(source->op, NULL, i); i++)
        ok = check_name("tensor", tk_op_operand(source->op, NULL, i)->name, false);
    char *function_name = cli_snake_case(op_name);
    ok = ok && check_name("operator", op_name, false) &&
         (!cli_needs_entry(source) || check_name("kernel", function_name, false));
    free(function_name);
    return ok ? CLI_OK : CLI_FAILED;
}

char *cli_snake_case(const char *name) {
    char *snake = cli_alloc(2 * strlen(name) + 1, 1), *end = snake;
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        bool starts_word =
            end > snake && isupper(*at) && at[-1] != '_' && (!isupper(at[-1]) || islower(at[1]));
        if (starts_word)
            *end++ = '_';
        *end++ = (char)tolower(*at);
    }
    return snake;
}
