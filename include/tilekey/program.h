/* Whole Ascend C programs: compiling them, as `tilekey c++` does, and the launches that they then make. A
 * host that only runs operators needs neither. import.h says what compiling reads from the environment. */
#ifndef TILEKEY_PROGRAM_H
#define TILEKEY_PROGRAM_H

#include <tilekey/import.h>
#include <tilekey/runtime.h>

TK_BEGIN_DECLS

/* ---- Compiling ---- */

typedef struct tk_compile_request {
    size_t struct_size;
    const char *const *words; /* a compiler's arguments: files, -c, -o, -I, --npu-arch and so on */
    size_t word_count;
    const char *const *operators; /* folders, whose aclnn functions the program gets; they are imported */
    size_t operator_count;
    tk_write_fn *answer; /* receives what the compiler says to --version and the like; may be NULL */
    void *answer_context;
} tk_compile_request;

#define TK_COMPILE_REQUEST_INIT TK_SIZED_INIT(tk_compile_request)

/* Writes the objects, the library or the program that the words ask for. The options' platform must be a
 * named one. */
TK_API tk_status tk_program_compile(const tk_compile_request *request, const tk_import_options *options,
                                    tk_error *error);

/* ---- Launching ---- */

/* What checked mode may take a piece of a program's memory for. */
typedef enum tk_memory_use {
    TK_MEMORY_FILLED,  /* it has values, and the kernel must leave no garbage in it */
    TK_MEMORY_NEW,     /* the same, but nothing has written it yet */
    TK_MEMORY_SCRATCH, /* it has values, and may be left with garbage */
    TK_MEMORY_READ_ONLY
} tk_memory_use;

typedef struct tk_memory {
    const char *name; /* for messages */
    void *data;
    size_t size;
    tk_memory_use use;
} tk_memory;

/* A kernel that belongs to no operator. Its tk_args have no inputs, outputs or TilingData: it takes plain
 * pointers from `context`, and tk_view_of_address finds them among `memories`. It may call tk_sync_all. */
typedef struct tk_program_call {
    size_t struct_size;
    const char *name;
    tk_kernel_fn *run;
    void *context;
    uint64_t key;
    size_t blocks;
    size_t workspace; /* in bytes */
    const tk_memory *memories;
    size_t memory_count;
    const tk_platform *platform; /* NULL: the default */

    /* May be NULL. Its watcher hears when blocks run, and findings name no line of its checkouts. */
    const tk_import_options *program;
} tk_program_call;

#define TK_PROGRAM_CALL_INIT TK_SIZED_INIT(tk_program_call)

TK_API tk_status tk_program_launch(tk_runtime *runtime, const tk_program_call *call,
                                   const tk_launch_options *options, tk_error *error);

TK_END_DECLS

#endif
