/* The half of the guard that lives beside an imported operator's code. After a fault nothing in that process
 * can be trusted, so it only writes down what happened, in memory that its parent shares, and ends. */
#ifndef TK_CLI_TRAP_H
#define TK_CLI_TRAP_H

#include <stdatomic.h>

#include <tilekey/watch.h>

enum { CLI_FAULT_MAX_FRAMES = 64 };

typedef enum cli_fault_cause {
    CLI_NO_FAULT,
    CLI_SIGNAL,
    CLI_STACK_OVERFLOW,
    CLI_EXIT,
    CLI_THROW,
    CLI_TIMEOUT,
    CLI_OVERFLOW
} cli_fault_cause;

typedef struct cli_fault {
    cli_fault_cause cause;
    int number; /* the signal, or the exit status */
    uintptr_t address;
    double seconds;
    char stage[32]; /* such as "tiling"; empty outside the operator's code */
    char text[512];
    tk_frame frames[CLI_FAULT_MAX_FRAMES];
    size_t frame_count;
    char objects[16384]; /* what the frames point to */
} cli_fault;

typedef struct cli_trap_record {
    atomic_int threads_inside; /* with `stage`, all that is left after _exit or SIGKILL */
    char stage[32];
    cli_fault fatal;
    cli_fault overflow; /* the first that was survived */
} cli_trap_record;

typedef struct cli_trap_rules {
    double host_seconds, kernel_seconds;
    bool survives_overflow;
} cli_trap_rules;

/* Call it again after a fork. It reads `given` whenever the operator's code is entered. */
void cli_trap_set(cli_trap_record *shared, const cli_trap_rules *given);

/* A timeout once the process has computed for that much longer; 0 takes it back. */
void cli_trap_limit_computing(double seconds);

void cli_trap_tell(void *context, tk_watch_event event, const char *text);

#endif
