/* An expression or a source, and the passes over keys that tilekey bench times for it. */
#ifndef TK_CLI_BENCH_PASSES_H
#define TK_CLI_BENCH_PASSES_H

#include <tilekey/dispatcher.h>

#include "bench.h"
#include "defines.h"
#include "source/loader.h"

typedef struct cli_key_work {
    const char *text;
    cli_defines defines;
    tk_expr *expr; /* NULL for a source */

    cli_source source;
    tk_dispatcher *dispatcher; /* NULL if only the rules can be asked */
    uint64_t *values;          /* for each key, those of the template's parameters */

    const uint64_t *keys;
    size_t key_count;
} cli_key_work;

/* Returns the exit status. The work starts zeroed, and is closed either way. */
int cli_open_key_work(const cli_args *args, const char *operand, cli_key_work *work);
void cli_close_key_work(cli_key_work *work);

/* Whether every pass would answer for the key. */
tk_status cli_try_key(const cli_key_work *work, uint64_t key, tk_error *error);

/* For a key that the user named, which a source must answer. Returns the exit status. */
int cli_admit_key(cli_key_work *work, uint64_t key);

/* Gives the subject its timings, and the facts that go with them. The keys must outlast those. */
void cli_add_passes(cli_key_work *work, const uint64_t *keys, size_t count, cli_subject *subject);

#endif
