/* The half of the guard that lives beside users' code. After a fault nothing in that process
 * can be trusted, so it only writes down what happened, in memory that its parent shares, and ends. */
#ifndef TK_GUARD_TRAP_H
#define TK_GUARD_TRAP_H

#include <tilekey/watch.h>

TK_BEGIN_DECLS

enum { TK_FAULT_MAX_FRAMES = 64 };

typedef enum tk_fault_cause {
    TK_NO_FAULT,
    TK_FAULT_SIGNAL,
    TK_FAULT_STACK_OVERFLOW,
    TK_FAULT_EXIT,
    TK_FAULT_THROW,
    TK_FAULT_TIMEOUT,
    TK_FAULT_OVERFLOW
} tk_fault_cause;

typedef struct tk_fault {
    tk_fault_cause cause;
    int number; /* the signal, or the exit status */
    uintptr_t address;
    double seconds;
    char stage[32]; /* such as "tiling"; empty outside the operator's code */
    char text[512];
    tk_frame frames[TK_FAULT_MAX_FRAMES];
    size_t frame_count;
    char objects[16384]; /* what the frames point to */
} tk_fault;

typedef struct tk_trap_record {
    int threads_inside; /* changed atomically; with `stage`, all that is left after _exit or SIGKILL */
    char stage[32];
    tk_fault fatal;
    tk_fault overflow; /* the first that was survived */
} tk_trap_record;

typedef struct tk_trap_rules {
    double host_seconds, kernel_seconds;
    bool survives_overflow;
    void (*before_ending)(void); /* may be NULL; it is called in a signal handler */
} tk_trap_rules;

/* Call it again after a fork. It reads `given` whenever the operator's code is entered. */
void tk_trap_set(tk_trap_record *shared, const tk_trap_rules *given);

/* A timeout once the process has computed for that much longer; 0 takes it back. */
void tk_trap_limit_computing(double seconds);

void tk_trap_tell(void *context, tk_watch_event event, const char *text);

TK_END_DECLS

#endif
