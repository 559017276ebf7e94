/* Importing an Ascend C operator as it is written. Its folder is compiled with the system's C++ compiler,
 * against tilekey's own headers, and becomes an ordinary tk_op.
 *
 * Importing runs the operator's code in this process, so import only what you trust.
 *
 * It reads the environment: CXX names the compiler; TILEKEY_WITH lists more checkouts, between colons; the
 * cache is the folder `tilekey` in XDG_CACHE_HOME, or else in ~/.cache; TILEKEY_CACHE_MIB caps it;
 * TILEKEY_KERNEL_FLAGS has more flags for compiling kernels, such as "-O0 -g". */
#ifndef TILEKEY_IMPORT_H
#define TILEKEY_IMPORT_H

#include <tilekey/op.h>
#include <tilekey/platform.h>
#include <tilekey/watch.h>

TK_BEGIN_DECLS

/* Past this size, what was used longest ago leaves the cache. */
#define TK_IMPORT_CACHE_MIB 2048

/* A kernel is compiled for one signature and one key. Those that importing does not build, a launch does. */
typedef enum tk_import_kernels {
    TK_KERNELS_WHEN_LAUNCHED,
    TK_KERNELS_FIRST, /* that of the first signature and its lowest key */
    TK_KERNELS_ALL
} tk_import_kernels;

typedef struct tk_import_options {
    TK_OPTIONS_FIELDS;
    /* The chip to choose sources for. NULL: the first of 910B and 950 that the OpDef configures, else the
     * first that it names. */
    const tk_platform *platform;
    const char *name; /* the operator, such as "AddCustom", if the folder has several */

    const char *const *checkouts; /* that have headers and sources which the operator uses, such as opbase */
    size_t checkout_count;
    const char *const *defines; /* "NAME" or "NAME=VALUE", as after -D */
    size_t define_count;
    const char *const *include_folders; /* as after -I */
    size_t include_folder_count;

    /* Both are called before each run of the compiler, on the thread that imports or launches, for as long as
     * the operator lives. They may be NULL. `file` is NULL for linking, and `count` grows as more work is
     * found. Returning false ends with TK_CANCELLED. */
    bool (*on_progress)(void *context, const char *file, size_t done, size_t count);
    void (*on_command)(void *context, const char *const *words); /* they end in NULL */
    void *context;

    tk_watcher watcher;   /* may be zeroed */
    bool checks_overflow; /* builds the host so that the watcher hears of signed overflow */

    tk_import_kernels kernels;
} tk_import_options;

#define TK_IMPORT_OPTIONS_INIT TK_SIZED_INIT(tk_import_options)

/* Builds whatever the cache lacks, and loads the operator. If nothing has changed, it starts no process. Any
 * number of threads and processes may import at once. `platform` may be NULL; it receives the chip. That is
 * the default of the operator's calls, which can name no chip of another family. */
TK_API tk_status tk_import(const char *folder, const tk_import_options *options, tk_op **out,
                           tk_platform *platform, tk_error *error);

typedef enum tk_test_kind {
    TK_TESTS_HOST,   /* GoogleTest files for tiling and inference, under tests/ut */
    TK_TESTS_KERNEL, /* GoogleTest files under tests/ut/op_kernel */
    TK_TESTS_SYSTEM  /* tables of calls, named *kernel*.csv, under tests/st */
} tk_test_kind;

/* One file of an operator's tests. It lasts only for the call that it is given to. */
typedef struct tk_test_file {
    const char *name;            /* its path within the operator's folder */
    const char *root;            /* of the repository, where a test may seek its data */
    const tk_platform *platform; /* the caller's, or else the chip that the file is for */
    const char *program;         /* the path of a GoogleTest program, or NULL */
    const char *golden;          /* the path of a table's golden.py, or NULL */
    const char *cause;           /* why there is neither */
    bool has_failed;             /* to build; otherwise a file with a cause was left out */
} tk_test_file;

typedef void tk_test_file_fn(void *context, const tk_test_file *file);

/* Gives each file of that kind to `take`, having built a GoogleTest file with the system's GoogleTest. It
 * runs none, but for a kernel's test it imports the operator. A file that does not build is no failure of
 * this call. */
TK_API tk_status tk_import_tests(const char *folder, tk_test_kind kind, const tk_import_options *options,
                                 tk_test_file_fn *take, void *context, tk_error *error);

/* Hands `finding` to the options' on_diagnostic, at the innermost of `frames` that lies in the author's own
 * files, and with that line's callers in its note. `frames` start with the innermost, and may be from another
 * process that imported `folder` with the same checkouts. For a whole program, `folder` is NULL. It runs
 * addr2line. */
TK_API tk_status tk_import_report(const char *folder, const tk_import_options *options,
                                  const tk_frame *frames, size_t count, const tk_diagnostic *finding,
                                  tk_error *error);

TK_END_DECLS

#endif
