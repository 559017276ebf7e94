/* Every kind of finding, with those that templates, structs, expressions and rules report themselves. The
 * names are stable: users switch findings off by them. */
#ifndef TK_SOURCE_LINTS_H
#define TK_SOURCE_LINTS_H

#include <tilekey/source.h>

// clang-format off
#define TK_LINTS(X)                                                                                          \
    X(ARGUMENT_COUNT, "argument-count", ERROR, "GET_TPL_TILING_KEY lacks a parameter, or has one too many")  \
    X(ARGUMENT_ORDER, "argument-order", WARNING, "a parameter's name stands in another parameter's place")   \
    X(BAD_ALIGNMENT, "bad-alignment", ERROR, "an alignment that no struct can have")                         \
    X(BAD_ARGUMENTS, "bad-arguments", ERROR, "one of the vendor's macros has the wrong arguments")           \
    X(BAD_BINDING, "bad-binding", ERROR, "a parameter that cannot be bound to a tensor is")                  \
    X(BAD_CONSTANT, "bad-constant", ERROR, "a value is no integer constant")                                 \
    X(BAD_DIRECTIVE, "bad-directive", ERROR, "a preprocessor directive is malformed or out of place")        \
    X(BAD_FIELD, "bad-field", ERROR, "a field that no struct can have")                                      \
    X(BAD_MODE, "bad-mode", ERROR, "a uint's mode or ranges are malformed")                                  \
    X(BAD_NAME, "bad-name", ERROR, "a parameter has no usable name")                                         \
    X(BAD_NUMBER, "bad-number", ERROR, "a number in a rule is malformed or too large")                       \
    X(BAD_WIDTH, "bad-width", ERROR, "a parameter's width is not in 1..64")                                  \
    X(CHAINED_COMPARISON, "chained-comparison", WARNING, "a < K < b compares 0 or 1 with b")                 \
    X(CONFLICTING_CLASS, "conflicting-class", ERROR, "REGISTER_TILING_DATA_CLASS gives one name two structs")\
    X(CONFLICTING_DEFAULT, "conflicting-default", ERROR, "a kernel has two default structs")                 \
    X(CONSTANT_CONDITION, "constant-condition", WARNING, "a rule or a part of it is always true or false")   \
    X(DUPLICATE_FIELD, "duplicate-field", ERROR, "two fields have one name")                                 \
    X(DUPLICATE_PARAM, "duplicate-param", ERROR, "a parameter is declared or selected twice")                \
    X(DUPLICATE_VALUE, "duplicate-value", ERROR, "a value is listed twice")                                  \
    X(EMPTY_TEMPLATE, "empty-template", ERROR, "a template has no parameters or no selections")              \
    X(EXPRESSION_LIMIT, "expression-limit", ERROR, "a rule is too long or too deeply nested")                \
    X(EXPRESSION_SYNTAX, "expression-syntax", ERROR, "a rule does not parse")                                \
    X(INVALID_KEY, "invalid-key", ERROR, "a selection has the key 2^64 - 1")                                 \
    X(KERNEL_PARAMS, "kernel-params", ERROR, "a kernel's template parameters are not the declared ones")     \
    X(KEY_TOO_WIDE, "key-too-wide", ERROR, "the parameters take more than 64 bits")                          \
    X(KIND_MISMATCH, "kind-mismatch", ERROR, "a parameter is selected as another kind than it is declared")  \
    X(LAYOUT_MISMATCH, "layout-mismatch", WARNING, "host and kernel lay a struct out differently")           \
    X(LONE_EQUALS, "lone-equals", ERROR, "a rule has = for ==")                                              \
    X(MISPLACED_MACRO, "misplaced-macro", WARNING, "a _DECL macro in a selection, or the reverse")           \
    X(MISREAD_KEY, "misread-key", WARNING, "the vendor's build takes another key from this text")            \
    X(MISREAD_VALUE, "misread-value", WARNING, "the vendor's enumerator takes other values from this text")  \
    X(MISSING_COMMA, "missing-comma", ERROR, "a comma is missing in a template")                             \
    X(MISSING_PARAM, "missing-param", ERROR, "a selection leaves a parameter out")                           \
    X(MISSING_WRAPPER, "missing-wrapper", ERROR, "part of a template lacks the macro around it")             \
    X(MIXED_KERNEL_TYPES, "mixed-kernel-types", ERROR, "kernel types are given in two ways, or only in part")\
    X(NAME_IN_RULE, "name-in-rule", WARNING, "a rule names a constant, which the vendor's build reads as 0") \
    X(NO_DEFAULT, "no-default", ERROR, "a kernel has rules but no REGISTER_TILING_DEFAULT")                  \
    X(NO_KERNEL, "no-kernel", WARNING, "the host sets a constant key for which there is no kernel")          \
    X(NO_VALUES, "no-values", ERROR, "a parameter has no values")                                            \
    X(OUTSIDE_MASK, "outside-mask", WARNING, "a masked value is compared with one outside the mask")         \
    X(PRECEDENCE, "precedence", WARNING, "K & 0xFF == 3 means K & (0xFF == 3)")                              \
    X(PROVED_APART, "proved-apart", NOTE, "z3 has proved that two rules share no key")                       \
    X(REPEATED_KEY, "repeated-key", WARNING, "a kernel tests or lists one key twice")                        \
    X(REPEATED_TEMPLATE, "repeated-template", WARNING, "a second template, which the vendor's build ignores")\
    X(REVERSED_RANGE, "reversed-range", ERROR, "a range ends before it starts")                              \
    X(RULE_CONFLICT, "rule-conflict", ERROR, "a key has two structs")                                        \
    X(RULE_DISAGREES, "rule-disagrees", WARNING, "a rule gives a template's key another struct than it has") \
    X(RULE_FAULT, "rule-fault", ERROR, "a rule divides by zero or shifts too far at one of the keys")        \
    X(SCRIPT_FAILED, "script-failed", ERROR, "a Lua file raises an error")                                   \
    X(SELECTION_OVERLAP, "selection-overlap", ERROR, "two selections share a key")                           \
    X(SHARED_GUARD, "shared-guard", WARNING, "a header is skipped, because another has the same guard")      \
    X(SKIPPED_BRANCH, "skipped-branch", NOTE, "more keys or selections lie behind a -D that was not given")  \
    X(STRAY_TOKEN, "stray-token", ERROR, "a template has a comma too many, or other text")                   \
    X(STRUCT_LIMIT, "struct-limit", ERROR, "a struct is past a limit")                                       \
    X(STRUCT_MISMATCH, "struct-mismatch", WARNING, "a branch reads another struct than its key registers")   \
    X(TEMPLATE_LIMIT, "template-limit", ERROR, "a template is past a limit")                                 \
    X(TOO_MANY_VALUES, "too-many-values", ERROR, "a uint has more values than its width can number")         \
    X(UNBALANCED_PACK, "unbalanced-pack", WARNING, "a #pragma pack is never undone, or is popped unpushed")  \
    X(UNCLOSED, "unclosed", ERROR, "a comment, macro call or TilingData definition never ends")              \
    X(UNDECIDED_OVERLAP, "undecided-overlap", WARNING, "two rules may share a key")                          \
    X(UNDECLARED_VALUE, "undeclared-value", ERROR, "a value is selected or passed, but was never declared")  \
    X(UNKNOWN_CONSTANT, "unknown-constant", ERROR, "a value names something that is defined nowhere")        \
    X(UNKNOWN_KERNEL_TYPE, "unknown-kernel-type", ERROR, "a number that is no kernel type")                  \
    X(UNKNOWN_NAME, "unknown-name", ERROR, "a rule names something that is no parameter or constant")        \
    X(UNKNOWN_PARAM, "unknown-param", ERROR, "a selection names a parameter that was never declared")        \
    X(UNREACHABLE_RULE, "unreachable-rule", WARNING, "no key reaches a rule")                                \
    X(UNREADABLE, "unreadable", ERROR, "a file is binary, past a limit or closed to us")                     \
    X(UNRESOLVED, "unresolved", NOTE, "something cannot be worked out without a header or a -D")             \
    X(UNUSED_KERNEL_TYPE, "unused-kernel-type", WARNING, "KERNEL_TASK_TYPE names a key that no branch has")  \
    X(VALUE_OUT_OF_RANGE, "value-out-of-range", ERROR, "a value does not fit its parameter")
// clang-format on

/* An index for tk_lint_at. */
typedef enum tk_lint_id {
#define TK_LINT_ENUMERATOR(id, name, severity, summary) LINT_##id,
    TK_LINTS(TK_LINT_ENUMERATOR)
#undef TK_LINT_ENUMERATOR
} tk_lint_id;

bool tk_diagnostic_is(const tk_diagnostic *diagnostic, tk_lint_id lint);

#endif
