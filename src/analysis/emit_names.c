/* What a registration may have, and Ascend C may not. */
#include <ctype.h>
#include <string.h>

#include "analysis/emit.h"
#include "base/error.h"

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
    for (const char *found = keywords; length && (found = memmem(found, strlen(found), text, length));
         found++)
        if (found[-1] == ' ' && found[length] == ' ')
            return 0;
    return isdigit((unsigned char)text[0]) ? 0 : length;
}

static tk_status check_name(const char *what, const char *name, bool may_be_qualified, tk_error *error) {
    const char *part = name;
    size_t length;
    while ((length = identifier_length(part)) && may_be_qualified && strncmp(part + length, "::", 2) == 0)
        part += length + 2;
    if (length > 0 && part[length] == '\0')
        return TK_OK;
    return TK_FAIL(error, TK_INVALID,
                   "C++ can have no %s named '%s': use letters, digits and '_', and no keyword", what, name);
}

static tk_status check_struct_name(const char *name, tk_error *error) {
    return name ? check_name("struct", name, true, error) : TK_OK;
}

static tk_status check_template(const tk_template *tpl, tk_error *error) {
    for (size_t i = 0; i < tk_template_param_count(tpl); i++)
        TK_TRY(check_name("parameter", tk_template_param(tpl, i)->name, false, error));
    for (size_t i = 0; i < tk_template_selection_count(tpl); i++)
        TK_TRY(check_struct_name(tk_template_selection(tpl, i)->struct_name, error));
    return TK_OK;
}

static tk_status check_struct(const tk_outline *outline, size_t index, tk_error *error) {
    const tk_struct *layout = outline->structs[index].layout;
    const char *name = tk_struct_name(layout);
    tk_struct_style style = tk_struct_description(layout)->style;
    for (size_t i = 0; i < index; i++)
        if (strcmp(outline->structs[i].name, name) == 0)
            return TK_FAIL(error, TK_EXISTS, "two structs are named %s; rename one", name);
    TK_TRY(check_struct_name(name, error));
    const tk_field *field;
    for (size_t i = 0; (field = tk_struct_field(layout, i)); i++) {
        TK_TRY(check_name("field", field->name, false, error));
        if (field->nested && tk_struct_description(field->nested)->style != style)
            return TK_FAIL(error, TK_UNSUPPORTED,
                           "%s and its field %s are structs of different styles, which Ascend C cannot nest",
                           name, field->name);
        if (field->nested && field->is_array && style == TK_STRUCT_TILING_DEF)
            return TK_FAIL(
                error, TK_UNSUPPORTED,
                "field %s of %s is an array of structs, for which tiling_def has no macro; use plain",
                field->name, name);
    }
    return TK_OK;
}

tk_status tk_emit_check_names(const tk_outline *outline, const char *op_name, const char *function_name,
                              tk_error *error) {
    if (outline->key_template) {
        TK_TRY(check_name("template", tk_template_name(outline->key_template), false, error));
        TK_TRY(check_template(outline->key_template, error));
    }
    for (size_t i = 0; i < outline->struct_count; i++)
        TK_TRY(check_struct(outline, i, error));
    for (size_t i = 0; outline->rules && i < tk_rules_struct_count(outline->rules); i++)
        TK_TRY(check_struct_name(tk_rules_struct_name(outline->rules, i), error));
    for (size_t i = 0; outline->op && tk_op_operand(outline->op, NULL, i); i++)
        TK_TRY(check_name("tensor", tk_op_operand(outline->op, NULL, i)->name, false, error));
    TK_TRY(check_name("operator", op_name, false, error));
    return tk_needs_entry(outline) ? check_name("kernel", function_name, false, error) : TK_OK;
}
