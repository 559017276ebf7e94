/* Running the compiler, several times at once, for whatever the cache lacks. */
#ifndef TK_IMPORT_STEPS_H
#define TK_IMPORT_STEPS_H

#include "import/compile/builder.h"

#define TK_STAND_IN_DEPTH "/1/2/3/4/5/6"
#define TK_STAND_IN_MAX_CLIMB 6

/* A header that is written for one step. Its name is as an #include has it, and may start with "../". */
typedef struct tk_stand_in {
    const char *name, *text;
} tk_stand_in;

typedef TK_ARRAY(tk_stand_in) tk_stand_ins;

typedef struct tk_step {
    const char *source;     /* the file that is compiled, whose includes become inputs; NULL for linking */
    tk_paths arguments;     /* after the compiler's name, and without -o */
    const char *suffix;     /* of the product's name */
    tk_paths inputs;        /* outside the cache; a product's name already says what it is made of */
    tk_stand_ins stand_ins; /* sought after every other folder */
    tk_stand_ins overlay;   /* by absolute name: read in place of the source, and of files in -I folders */
    const char *output;     /* where to put the product, if not in the cache; the step is then always run */
    bool has_kernels;       /* though the source lies in no op_kernel */

    const char *product; /* NULL if the compiler failed, or was not run since another step had failed */
    tk_paths read;       /* every file outside the cache that it was made from */
    const char *log;     /* what it printed, if it failed */
} tk_step;

/* A compiler's failure is not this call's: see each step. This fails if a process cannot be started, the
 * cache cannot be written, or the caller cancels. */
tk_status tk_steps_run(tk_builder *builder, tk_step *steps, size_t count);

#endif
