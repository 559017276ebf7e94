/* Tokens. Every spelling is interned as a symbol, so a token is small, comparing two is comparing
 * pointers, and finding a name's macro takes no lookup. */
#ifndef TK_SOURCE_TOKEN_H
#define TK_SOURCE_TOKEN_H

#include <tilekey/layout.h>

#include "base/memory.h"

// clang-format off
#define TK_OPERATOR_WORDS(X)                                                                                 \
    X(SCOPE, "::") X(PASTE, "##") X(ELLIPSIS, "...") X(ARROW, "->") X(SHIFT_LEFT, "<<") X(SHIFT_RIGHT, ">>") \
    X(LESS_EQUAL, "<=") X(GREATER_EQUAL, ">=") X(EQUAL, "==") X(NOT_EQUAL, "!=") X(AND, "&&") X(OR, "||")

#define TK_KEYWORDS(X)                                                                                       \
    X(ALIGNAS, "alignas") X(ATTRIBUTE, "__attribute__") X(AUTO, "auto") X(BOOL, "bool") X(CHAR, "char")      \
    X(CLASS, "class") X(CONST, "const") X(CONSTEXPR, "constexpr") X(DEFAULT, "default")                      \
    X(DOUBLE, "double") X(ELSE, "else") X(ENUM, "enum") X(EXTERN, "extern") X(FALSE, "false")                \
    X(FLOAT, "float") X(FRIEND, "friend") X(GLOBAL, "__global__") X(IF, "if") X(INLINE, "inline")            \
    X(INT, "int") X(LONG, "long") X(MUTABLE, "mutable") X(NAMESPACE, "namespace") X(OPERATOR, "operator")    \
    X(PRIVATE, "private") X(PROTECTED, "protected") X(PUBLIC, "public") X(SHORT, "short")                    \
    X(RETURN, "return")                                                                                      \
    X(SIGNED, "signed") X(SIZEOF, "sizeof") X(ALIGNOF, "alignof") X(STATIC, "static")                        \
    X(STATIC_ASSERT, "static_assert") X(STATIC_CAST, "static_cast") X(STRUCT, "struct")                      \
    X(TEMPLATE, "template") X(TRUE, "true") X(TYPEDEF, "typedef") X(TYPENAME, "typename") X(UNION, "union")  \
    X(UNSIGNED, "unsigned") X(USING, "using") X(VIRTUAL, "virtual") X(VOLATILE, "volatile")

/* These are ordinary names outside the preprocessor. */
#define TK_DIRECTIVE_WORDS(X)                                                                                \
    X(DEFINE, "define") X(DEFINED, "defined") X(ELIF, "elif") X(ENDIF, "endif") X(ERROR, "error")            \
    X(HAS_INCLUDE, "__has_include") X(IFDEF, "ifdef") X(IFNDEF, "ifndef") X(INCLUDE, "include")              \
    X(PRAGMA, "pragma") X(PRAGMA_OPERATOR, "_Pragma") X(UNDEF, "undef") X(VA_ARGS, "__VA_ARGS__")            \
    X(VA_OPT, "__VA_OPT__")

/* The vendor's macros stay unexpanded, for the readers. The entries of a template come first: the kinds of
 * parameter in the order of tk_param_kind, declared and then selected, and then a selection's properties. */
#define TK_VENDOR_WORDS(X)                                                                                   \
    X(UINT_DECL, "ASCENDC_TPL_UINT_DECL") X(BOOL_DECL, "ASCENDC_TPL_BOOL_DECL")                              \
    X(DTYPE_DECL, "ASCENDC_TPL_DTYPE_DECL") X(DATATYPE_DECL, "ASCENDC_TPL_DATATYPE_DECL")                    \
    X(FORMAT_DECL, "ASCENDC_TPL_FORMAT_DECL") X(KERNEL_TYPE_DECL, "ASCENDC_TPL_KERNEL_TYPE_DECL")            \
    X(UINT_SEL, "ASCENDC_TPL_UINT_SEL") X(BOOL_SEL, "ASCENDC_TPL_BOOL_SEL")                                  \
    X(DTYPE_SEL, "ASCENDC_TPL_DTYPE_SEL") X(DATATYPE_SEL, "ASCENDC_TPL_DATATYPE_SEL")                        \
    X(FORMAT_SEL, "ASCENDC_TPL_FORMAT_SEL") X(SHARED_KERNEL_TYPE_SEL, "ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL")  \
    X(KERNEL_TYPE_SEL, "ASCENDC_TPL_KERNEL_TYPE_SEL") X(DETERMINISTIC_SEL, "ASCENDC_TPL_DETERMINISTIC_SEL")  \
    X(STRUCT_SEL, "ASCENDC_TPL_TILING_STRUCT_SEL")                                                           \
    X(ARGS_DECL, "ASCENDC_TPL_ARGS_DECL") X(ARGS_SEL, "ASCENDC_TPL_ARGS_SEL") X(SEL, "ASCENDC_TPL_SEL")      \
    X(REGISTER_DEFAULT, "REGISTER_TILING_DEFAULT") X(REGISTER_RULE, "REGISTER_TILING_FOR_TILINGKEY")         \
    X(REGISTER_NONE, "REGISTER_NONE_TILING") X(KEY_IS, "TILING_KEY_IS") X(KEY_LIST, "TILING_KEY_LIST")       \
    X(TASK_TYPE, "KERNEL_TASK_TYPE") X(TASK_TYPE_DEFAULT, "KERNEL_TASK_TYPE_DEFAULT")                        \
    X(GET_DATA, "GET_TILING_DATA") X(GET_DATA_WITH_STRUCT, "GET_TILING_DATA_WITH_STRUCT")                    \
    X(GET_POINTER_WITH_STRUCT, "GET_TILING_DATA_PTR_WITH_STRUCT")                                            \
    X(BEGIN_DEF, "BEGIN_TILING_DATA_DEF") X(END_DEF, "END_TILING_DATA_DEF")                                  \
    X(FIELD, "TILING_DATA_FIELD_DEF") X(FIELD_ARRAY, "TILING_DATA_FIELD_DEF_ARR")                            \
    X(FIELD_STRUCT, "TILING_DATA_FIELD_DEF_STRUCT") X(DATA_CLASS, "REGISTER_TILING_DATA_CLASS")              \
    X(GET_TPL_KEY, "GET_TPL_TILING_KEY") X(SEL_PARAM, "ASCENDC_TPL_SEL_PARAM")                               \
    X(TPL_INPUT, "ASCENDC_TPL_INPUT") X(TPL_OUTPUT, "ASCENDC_TPL_OUTPUT")

/* Ordinary names of the vendor's, whose uses are checked. */
#define TK_CALL_WORDS(X)                                                                                     \
    X(SET_KEY, "SetTilingKey") X(SET_BLOCKS, "SetBlockDim") X(SET_SCHEDULE, "SetScheduleMode")               \
    X(SCHEDMODE, "__schedmode__") X(SYNC_ALL, "SyncAll")

#define TK_KNOWN_WORDS(X)                                                                                    \
    TK_OPERATOR_WORDS(X) TK_KEYWORDS(X) TK_DIRECTIVE_WORDS(X) TK_CALL_WORDS(X) TK_VENDOR_WORDS(X)
// clang-format on

/* What a symbol is. A punctuator of one character is that character. */
enum {
    W_END = 0,
    W_NAME = 128,
    W_NUMBER,
    W_STRING,
    W_CHARACTER,
    W_OTHER,
#define TK_WORD_ENUMERATOR(name, spelling) W_##name,
    TK_KNOWN_WORDS(TK_WORD_ENUMERATOR) W_COUNT
#undef TK_WORD_ENUMERATOR
};

static inline bool tk_word_is_vendor_macro(int word) {
    return word >= W_UINT_DECL;
}

static inline bool tk_word_reads_struct(int word) {
    return word == W_GET_DATA_WITH_STRUCT || word == W_GET_POINTER_WITH_STRUCT;
}

/* True for a name that a declaration may use. */
static inline bool tk_word_is_plain_name(int word) {
    return word == W_NAME || (word >= W_DEFINE && !tk_word_is_vendor_macro(word));
}

/* What the toolkit's headers would have made of a name. */
typedef enum tk_vendor_name {
    BUILTIN_NONE,
    BUILTIN_MACRO,      /* ASCENDC_TPL_UI_LIST */
    BUILTIN_CONSTANT,   /* C_DT_FLOAT, which #if does not see */
    BUILTIN_ENUMERATOR, /* DT_FLOAT, which #if sees once a -D names one */
    BUILTIN_SCALAR,     /* uint32_t; the value is a tk_field_type */
    BUILTIN_STRUCT,     /* TCubeTiling; the value is an index into the vendor's structs */
    BUILTIN_SCHEDULER   /* atvoss's BroadcastSch */
} tk_vendor_name;

typedef struct tk_symbol {
    const char *text;
    uint32_t length;
    uint32_t id; /* from 1 */
    uint32_t builtin_value;
    uint8_t builtin;
    uint8_t word;
    bool is_name;
    bool is_chip_macro : 1;
    bool is_past_ascii : 1;

    /* The rest belongs to the unit that is being read, which clears it. */
    bool expanding;
    const struct tk_macro *macro;
    const struct tk_branch *skipped_in; /* a branch that was not taken, and defines the name */
} tk_symbol;

enum {
    TOKEN_STARTS_LINE = 1,
    TOKEN_AFTER_SPACE = 2,
    TOKEN_FINAL = 4,     /* names a macro, but may never be expanded */
    TOKEN_ENDS_MACRO = 8 /* no real token: the expansion of `symbol` ends here */
};

/* A byte of a file, counted from 1 through all the files of a workspace. */
typedef uint32_t tk_location;

typedef struct tk_token {
    tk_symbol *symbol;
    tk_location location;
    uint32_t origin : 28; /* the id of the macro that names the value which this token is part of, or 0 */
    uint32_t flags : 4;
} tk_token;

typedef TK_ARRAY(tk_token) tk_tokens;

/* Some tokens, and a cursor over them. */
typedef struct tk_phrase {
    const tk_token *at, *end;
} tk_phrase;

static inline tk_phrase tk_phrase_of(const tk_tokens *tokens) {
    return tokens->count ? (tk_phrase){tokens->items, tokens->items + tokens->count} : (tk_phrase){0};
}

static inline size_t tk_phrase_length(tk_phrase span) {
    return (size_t)(span.end - span.at);
}

static inline int tk_phrase_word(tk_phrase span, size_t ahead) {
    return ahead < tk_phrase_length(span) ? span.at[ahead].symbol->word : W_END;
}

static inline bool tk_phrase_accept(tk_phrase *span, int word) {
    if (span->at == span->end || span->at->symbol->word != word)
        return false;
    span->at++;
    return true;
}

#endif
