/* Outliving users' code. It runs in a child process, the ward, where trap.c writes down any crash, exit,
 * exception, loop or overflow, and the parent makes a finding of that. */
#ifndef TK_GUARD_WARD_H
#define TK_GUARD_WARD_H

#include <sys/types.h>

#include "guard/trap.h"

TK_BEGIN_DECLS

enum { TK_WARD_MOST_SECONDS = 1000000, TK_STOPPING_SIGNAL_COUNT = 5 };

/* These end a process from outside, and are no fault of the code that it runs. */
extern const int tk_stopping_signals[TK_STOPPING_SIGNAL_COUNT];

typedef struct tk_ward {
    pid_t id; /* 0 in the child, and before the first fork */
    tk_trap_record *record;
    tk_trap_rules rules;
} tk_ward;

/* Sets both time limits from a user's text, or to their defaults if that is NULL. False if it is no number of
 * seconds from 0.001 to TK_WARD_MOST_SECONDS. */
bool tk_ward_limit(tk_ward *ward, const char *seconds);

/* Returns in both processes. False, with errno set, if there is no child. */
bool tk_ward_fork(tk_ward *ward);

/* Waits for the child to end, and gives its exit status. The record's `fatal` tells of any fault. */
int tk_ward_wait(tk_ward *ward);

/* `place` has the fault's position and callers. `limit_name` is how a user allows more time. */
void tk_fault_report(const tk_fault *fault, const tk_diagnostic *place, const char *limit_name,
                     tk_diagnostic_fn *report, void *context);

TK_END_DECLS

#endif
