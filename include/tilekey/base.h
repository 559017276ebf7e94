/* What every part of tilekey shares: statuses, errors, diagnostics, memory and options.
 *
 * These hold for the whole API:
 * - The library never prints, exits or aborts, and keeps no mutable global state.
 * - A call that can fail returns a tk_status and, if `error` is not NULL, explains there. On failure it
 *   leaves nothing to free.
 * - Calls copy what they keep: names, arrays and descriptions need only last for the call.
 * - A callback of any kind must return. No C++ exception, longjmp or thread cancellation may leave it: that
 *   is undefined, and leaves a runtime busy and its threads running. Catch inside, and return a status.
 * - Handles are opaque. Many threads may use one through `const` pointers at once. A `tk_*_free` accepts
 *   NULL; where there is a `tk_*_retain`, it drops one reference. */
#ifndef TILEKEY_BASE_H
#define TILEKEY_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TK_VERSION_MAJOR 1
#define TK_VERSION_MINOR 1
#define TK_VERSION_PATCH 0

#define TK_API __attribute__((visibility("default")))
#define TK_PRINTF(text, first) __attribute__((format(printf, text, first)))

#ifdef __cplusplus
#define TK_BEGIN_DECLS extern "C" {
#define TK_END_DECLS }
#else
#define TK_BEGIN_DECLS
#define TK_END_DECLS
#endif

TK_BEGIN_DECLS

/* The version of the library that is running, such as "1.0.0". */
TK_API const char *tk_version(void);

/* ---- Statuses and errors ---- */

/* Later releases may add statuses, so treat any other value as a failure too. */
typedef enum tk_status {
    TK_OK = 0,
    TK_NO_MEMORY,        /* the allocator refused */
    TK_INVALID,          /* an argument or declaration that cannot be right */
    TK_SYNTAX,           /* text or a file that does not parse */
    TK_NOT_FOUND,        /* nothing has that name */
    TK_EXISTS,           /* the name is taken */
    TK_OUT_OF_RANGE,     /* a value, index or size that does not fit where it goes */
    TK_LIMIT,            /* past one of tilekey's stated limits */
    TK_UNSUPPORTED,      /* well formed, but not offered for this dtype, operator or release */
    TK_DIVISION_BY_ZERO, /* an expression divided by zero at this key */
    TK_BAD_SHIFT,        /* an expression shifted by a count outside 0..63 at this key */
    TK_CONFLICT,         /* one key has two meanings */
    TK_NO_KERNEL,        /* the key or the values select no kernel */
    TK_MISMATCH,         /* tensors or attributes that the operator does not take */
    TK_KERNEL_FAULT,     /* a kernel broke a rule of the core */
    TK_SCRIPT_ERROR,     /* a callback or a script failed */
    TK_CANCELLED,        /* the caller stopped the work */
    TK_IO,               /* a file or a writer failed */
    TK_SYSTEM            /* the operating system refused a resource */
} tk_status;

/* A few words on `status`, such as "division by zero". Never NULL. */
TK_API const char *tk_status_text(tk_status status);

/* Why a call failed. Written only on failure, and needs no freeing. The message is printable UTF-8 and
 * may have several lines; one that does not fit ends in "...". */
typedef struct tk_error {
    tk_status status;
    char message[2044];
} tk_error;

/* Fills `error`, which may be NULL, and returns `status`, so that a callback can fail in one statement.
 * An argument may be `error->message` itself, to put context before a message. */
TK_API tk_status tk_error_set(tk_error *error, tk_status status, const char *format, ...) TK_PRINTF(3, 4);

/* ---- Diagnostics ---- */

typedef enum tk_severity { TK_NOTE, TK_WARNING, TK_ERROR } tk_severity;

/* A place in a source. Lines and columns start at 1, and columns count bytes. NULL and 0 mean unknown. */
typedef struct tk_position {
    const char *file;
    uint32_t line;
    uint32_t column;
} tk_position;

/* One finding. It and its strings last only for the callback that receives it. The strings can hold
 * any byte of the user's input: pass them through tk_printable before showing them. */
typedef struct tk_diagnostic {
    tk_severity severity;
    const char *name; /* stable, such as "lone-equals" */
    const char *message;
    const char *note; /* the remedy, or NULL */
    tk_position position;
    const char *source_line; /* the text that `position.column` points into, or NULL; not terminated */
    size_t source_length;
} tk_diagnostic;

typedef void tk_diagnostic_fn(void *context, const tk_diagnostic *diagnostic);

/* Writes `diagnostic` as a compiler would, with its line and a caret, as printable text with no final
 * newline. Cuts what does not fit in `size` bytes, and returns the length written. */
TK_API size_t tk_diagnostic_format(const tk_diagnostic *diagnostic, char *out, size_t size);

/* ---- Memory and options ---- */

/* `reallocate` is realloc with a context: a NULL block allocates, a size of 0 frees, and NULL is failure.
 * A handle calls it until the handle is freed, from whichever threads use the handle. */
typedef struct tk_allocator {
    void *(*reallocate)(void *context, void *block, size_t size);
    void *context;
} tk_allocator;

/* Every option struct starts with these fields. Zero is the default for each field of each struct, and
 * a NULL pointer to one means all defaults.
 *
 * `struct_size` lets a struct grow: its TK_*_INIT macro sets it, and 0 means the first release's size.
 * It also dates the arrays that the struct points to, so their elements can grow with it. */
#define TK_OPTIONS_FIELDS                                                                                    \
    size_t struct_size;                                                                                      \
    const tk_allocator *allocator;   /* NULL: realloc and free */                                            \
    tk_diagnostic_fn *on_diagnostic; /* receives warnings, and errors that have a position */                \
    void *diagnostic_context

/* The options of calls that have none of their own. */
typedef struct tk_options {
    TK_OPTIONS_FIELDS;
} tk_options;

#ifdef __cplusplus
#define TK_SIZED_INIT(type)                                                                                  \
    ([] {                                                                                                    \
        type sized{};                                                                                        \
        sized.struct_size = sizeof sized;                                                                    \
        return sized;                                                                                        \
    }())
#else
#define TK_SIZED_INIT(type)                                                                                  \
    { .struct_size = sizeof(type) }
#endif

#define TK_OPTIONS_INIT TK_SIZED_INIT(tk_options)

/* Receives text or bytes, piece by piece. Returning false ends the call with TK_IO. */
typedef bool tk_write_fn(void *context, const char *bytes, size_t length);

/* ---- Text ---- */

/* Reads a key in decimal, or in hex after 0x. Surrounding space and a C suffix such as UL are allowed. */
TK_API tk_status tk_key_parse(const char *text, uint64_t *key, tk_error *error);

/* Copies `text` with '?' for each byte that is not UTF-8 or could drive a terminal; tabs and newlines stay.
 * `out` may be `text`, and is terminated within `size` bytes. Returns the length written. */
TK_API size_t tk_printable(char *out, size_t size, const char *text, size_t length);

/* One step of a search for "did you mean": returns `candidate` if it is a likely slip for `wanted` and
 * nearer than `best`, which starts as NULL. Otherwise returns `best`. */
TK_API const char *tk_nearer_name(const char *wanted, const char *best, const char *candidate);

TK_END_DECLS

#endif
