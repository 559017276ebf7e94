/* The catalogue of findings: each kind of tk_diagnostic that tilekey reports.
 *
 *     if (tk_diagnostic_is(diagnostic, TK_FINDING(PIPE_RACE)))
 *         ...
 *
 * The names are stable, since users switch findings off by them. Later releases add kinds. */
#ifndef TILEKEY_FINDINGS_H
#define TILEKEY_FINDINGS_H

#include <tilekey/base.h>

TK_BEGIN_DECLS

/* A kind of finding. */
typedef struct tk_lint {
    const char *name;     /* that of its diagnostics */
    tk_severity severity; /* the usual one: a milder case may be a warning, and a second place a note */
    const char *summary;
} tk_lint;

// clang-format off
/* What reading and checking sources can report, in the order of the names. */
#define TK_SOURCE_FINDINGS(X)                                                                                \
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
    X(UNLISTED_VALUES, "unlisted-values", WARNING, "a parameter has only a binding, and no values")          \
    X(UNREACHABLE_RULE, "unreachable-rule", WARNING, "no key reaches a rule")                                \
    X(UNREADABLE, "unreadable", ERROR, "a file is binary, past a limit or closed to us")                     \
    X(UNRESOLVED, "unresolved", NOTE, "something cannot be worked out without a header or a -D")             \
    X(UNSCHEDULED_SYNC_ALL, "unscheduled-sync-all", WARNING, "a kernel calls SyncAll outside batch mode")    \
    X(UNUSED_KERNEL_TYPE, "unused-kernel-type", WARNING, "KERNEL_TASK_TYPE names a key that no branch has")  \
    X(VALUE_OUT_OF_RANGE, "value-out-of-range", ERROR, "a value does not fit its parameter")

/* What evaluating, planning and launching can report, in the order of the names. */
#define TK_RUN_FINDINGS(X)                                                                                   \
    X(AI_CPU, "ai-cpu", NOTE, "the device would leave its vector cores for this call")                       \
    X(ATOMIC_LEFT_ON, "atomic-left-on", WARNING, "a block ends with an atomic mode on")                      \
    X(BAD_ARGUMENT, "bad-argument", ERROR, "a kernel's call makes no sense on any platform")                 \
    X(BLOCK_COUNT, "block-count", ERROR, "a block count that no launch can have")                            \
    X(BLOCK_RACE, "block-race", ERROR, "two blocks use the same bytes with no SyncAll between")              \
    X(BUFFER_CAPACITY, "buffer-capacity", ERROR, "the buffers do not fit the unified buffer")                \
    X(BUFFER_COUNT, "buffer-count", ERROR, "more buffers than the platform can have")                        \
    X(COMPILE_ERROR, "compile-error", ERROR, "the C++ compiler refuses an imported source")                  \
    X(CRASH, "crash", ERROR, "imported code is ended by a signal, an exception or exit")                     \
    X(DROPPED_REMAINDER, "dropped-remainder", ERROR, "the device skips the last part of a count")            \
    X(DTYPE_MISMATCH, "dtype-mismatch", ERROR, "an operand has another dtype than its call needs")           \
    X(EARLY_EXIT, "early-exit", ERROR, "a block ends while others wait in SyncAll")                          \
    X(EXPRESSION_FAULT, "expression-fault", ERROR, "a constant expression divides by zero or shifts too far")\
    X(GLOBAL_OPERAND, "global-operand", ERROR, "global memory where the unified buffer is needed")           \
    X(GUESSED_OUTPUT, "guessed-output", WARNING, "a sweep guesses the outputs of an operator with no inference")\
    X(HEADER_NOT_FOUND, "header-not-found", ERROR, "an imported source includes a header that is nowhere")   \
    X(INPUT_RANGE, "input-range", WARNING, "an input has values at which the device is imprecise")           \
    X(INPUT_WRITTEN, "input-written", ERROR, "a kernel writes to an input")                                  \
    X(LOCAL_RACE, "local-race", ERROR, "a register is loaded from bytes that a store may still be writing")  \
    X(MISALIGNED, "misaligned", ERROR, "an operand does not start where the device needs it to")             \
    X(OPERATOR_LOG, "operator-log", NOTE, "a line that an imported operator's host code logs")               \
    X(OTHER_CHIP, "other-chip", NOTE, "a source gives another answer for another chip")                      \
    X(OUT_OF_BOUNDS, "out-of-bounds", ERROR, "an access goes past its view")                                 \
    X(OVERLAP, "overlap", ERROR, "a destination overlaps a source as the call does not allow")               \
    X(PARAMETER_RANGE, "parameter-range", ERROR, "a number is past what the device takes")                   \
    X(PARTIAL_BLOCK, "partial-block", ERROR, "a row or gap is not whole blocks")                             \
    X(PIPE_RACE, "pipe-race", ERROR, "two calls use the same bytes, and nothing orders them")                \
    X(QUEUE_LEAK, "queue-leak", ERROR, "a queue's buffer is not free when its block ends")                   \
    X(QUEUE_MISUSE, "queue-misuse", ERROR, "a queue is empty or full, or a buffer is not the caller's")      \
    X(RESERVED_TOP, "reserved-top", ERROR, "a call overwrites data at the top of the unified buffer")        \
    X(SHARED_CACHE_LINE, "shared-cache-line", ERROR, "two blocks use SetValue in one cache line")            \
    X(SIGNED_OVERFLOW, "signed-overflow", ERROR, "signed arithmetic in imported host code overflows")        \
    X(SLOW_PLAN, "slow-plan", WARNING, "a sweep gives up on a plan that computes for long")                  \
    X(STALE_CACHE, "stale-cache", ERROR, "the scalar cache and global memory may disagree")                  \
    X(SYNC_ALL_BLOCKS, "sync-all-blocks", ERROR, "SyncAll with more blocks than the platform has cores")     \
    X(TENSOR_SLACK, "tensor-slack", WARNING, "an access goes past a tensor, into its allocation's slack")    \
    X(TILING_SLIP, "tiling-slip", WARNING, "a script's infer or tiling has a likely mistake")                \
    X(TIMEOUT, "timeout", ERROR, "imported code is still running when its time is up")                       \
    X(UNCOMPARED_OUTPUT, "uncompared-output", WARNING, "a sweep's reference gives nothing for an output")    \
    X(UNCOMPARED_STRUCT, "uncompared-struct", WARNING, "a struct cannot be laid out in one of two versions") \
    X(UNDECLARED_SYNC_ALL, "undeclared-sync-all", ERROR, "a C kernel calls SyncAll without saying so")       \
    X(UNDEFINED_SYMBOL, "undefined-symbol", ERROR, "imported code uses what no source defines")              \
    X(UNKNOWN_MASK, "unknown-mask", WARNING, "a call uses a mask that another has left behind")              \
    X(UNPAIRED_FLAG, "unpaired-flag", ERROR, "a flag is waited for and not set, or the reverse")             \
    X(UNSUPPORTED, "unsupported", ERROR, "the platform lacks the call, the dtype or the mode")               \
    X(UNWRITTEN_OUTPUT, "unwritten-output", ERROR, "an output has elements that are unwritten or garbage")   \
    X(UNWRITTEN_READ, "unwritten-read", ERROR, "garbage reaches a scalar, an offset or an atomic copy")      \
    X(USE_AFTER_FREE, "use-after-free", ERROR, "a view is used after its buffer was freed")
// clang-format on

/* The kind with this first column. Each is a function of its own, so a program holds only those it names. */
#define TK_FINDING(id) tk_finding_##id()

#define TK_DEFINE_FINDING(id, name, severity, summary)                                                       \
    static inline const tk_lint *tk_finding_##id(void) {                                                     \
        static const tk_lint kind = {name, TK_##severity, summary};                                          \
        return &kind;                                                                                        \
    }
TK_SOURCE_FINDINGS(TK_DEFINE_FINDING)
TK_RUN_FINDINGS(TK_DEFINE_FINDING)
#undef TK_DEFINE_FINDING

/* The kinds of TK_SOURCE_FINDINGS, and of TK_RUN_FINDINGS. NULL past the end. */
TK_API const tk_lint *tk_lint_at(size_t index);
TK_API const tk_lint *tk_run_finding_at(size_t index);

TK_API bool tk_diagnostic_is(const tk_diagnostic *diagnostic, const tk_lint *kind);

/* A diagnostic of that kind, with no position yet. `note` may be NULL. */
static inline tk_diagnostic tk_diagnostic_of(const tk_lint *kind, const char *message, const char *note) {
    tk_diagnostic diagnostic = {kind->severity, kind->name, message, note, {NULL, 0, 0}, NULL, 0};
    return diagnostic;
}

TK_END_DECLS

#endif
