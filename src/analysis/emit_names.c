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
    " typename union unsigned using virtual void volatile wchar_t while xor xor_eq"
    /* The macros and types that the headers themselves use are as good as keywords. */
    " GM_ADDR NULL TILING_KEY_VAR bfloat16_t half int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t"
    " uint64_t ";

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
    return TK_FAIL(
        error, TK_INVALID,
        "C++ can have no %s named '%s': use letters, digits and '_', and no keyword or built-in type", what,
        name);
}

static tk_status check_struct_name(const char *name, tk_error *error) {
    return name ? check_name("struct", name, true, error) : TK_OK;
}

static bool is_entrys_own(const char *name) {
    return strcmp(name, "workspace") == 0 || strcmp(name, "tiling") == 0 || strcmp(name, "tilingData") == 0;
}

static bool names_struct(const tk_outline *outline, const char *name) {
    for (size_t i = 0; i < outline->used_struct_count; i++)
        if (strcmp(outline->used_structs[i], name) == 0)
            return true;
    return false;
}

bool tk_emit_takes_name(const tk_outline *outline, const char *name) {
    const tk_param *param;
    for (size_t i = 0; outline->key_template && (param = tk_template_param(outline->key_template, i)); i++)
        if (strcmp(param->name, name) == 0)
            return true;
    return is_entrys_own(name) || names_struct(outline, name);
}

static tk_status refuse_clash(const char *what, const char *name, tk_error *error) {
    return TK_FAIL(error, TK_EXISTS,
                   "the kernel's entry point has another use for the name of the %s '%s'; rename it", what,
                   name);
}

static tk_status check_entry(const tk_outline *outline, const char *function_name, tk_error *error) {
    const tk_param *param;
    for (size_t i = 0; outline->key_template && (param = tk_template_param(outline->key_template, i)); i++)
        if (is_entrys_own(param->name) || names_struct(outline, param->name) ||
            strcmp(param->name, function_name) == 0)
            return refuse_clash("parameter", param->name, error);
    for (size_t i = 0; i < outline->used_struct_count; i++)
        if (is_entrys_own(outline->used_structs[i]) || strcmp(outline->used_structs[i], function_name) == 0)
            return refuse_clash("struct", outline->used_structs[i], error);
    return check_name("kernel", function_name, false, error);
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
        for (size_t j = 0; j <= index; j++)
            if (strcmp(outline->structs[j].name, field->name) == 0)
                return TK_FAIL(error, TK_EXISTS, "field %s of %s has the name of a struct; rename one",
                               field->name, name);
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
    return tk_needs_entry(outline) ? check_entry(outline, function_name, error) : TK_OK;
}
