#include "guard/ward.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <tilekey/findings.h>

enum { HOST_SECONDS = 10, KERNEL_SECONDS = 300 };

const int tk_stopping_signals[] = {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM};

/* ---- The child ---- */

bool tk_ward_limit(tk_ward *ward, const char *seconds) {
    char *end = NULL;
    double given = seconds ? strtod(seconds, &end) : 0;
    ward->rules.host_seconds = seconds ? given : HOST_SECONDS;
    ward->rules.kernel_seconds = seconds ? given : KERNEL_SECONDS;
    return !seconds || (!*end && given >= 0.001 && given <= TK_WARD_MOST_SECONDS);
}

/* If that signal is ignored, there is no status to wait for. */
static void heed_children(void) {
    struct sigaction action;
    if (sigaction(SIGCHLD, NULL, &action) == 0 && action.sa_handler == SIG_IGN)
        signal(SIGCHLD, SIG_DFL);
}

bool tk_ward_fork(tk_ward *ward) {
    if (!ward->record) {
        void *shared =
            mmap(NULL, sizeof *ward->record, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        if (shared == MAP_FAILED)
            return false;
        ward->record = shared;
    }
    memset(ward->record, 0, sizeof *ward->record);
    fflush(NULL);
    heed_children();
    pid_t parent = getpid(), id = fork();
    if (id == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        if (getppid() != parent)
            _exit(EXIT_FAILURE);
        tk_trap_set(ward->record, &ward->rules);
    }
    ward->id = id > 0 ? id : 0;
    return id >= 0;
}

int tk_ward_wait(tk_ward *ward) {
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(ward->id, &status, 0));
    ward->id = 0;
    int number = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    for (size_t i = 0; WIFSIGNALED(status) && i < TK_STOPPING_SIGNAL_COUNT; i++)
        if (number == tk_stopping_signals[i]) {
            signal(number, SIG_DFL);
            raise(number);
        }

    /* No trap sees _exit or SIGKILL. */
    tk_trap_record *record = ward->record;
    if (record->fatal.cause == TK_NO_FAULT && (WIFSIGNALED(status) || record->threads_inside)) {
        record->fatal.cause = WIFSIGNALED(status) ? TK_FAULT_SIGNAL : TK_FAULT_EXIT;
        record->fatal.number = number;
        if (record->threads_inside)
            memcpy(record->fatal.stage, record->stage, sizeof record->stage);
    }
    return record->fatal.cause == TK_NO_FAULT ? number : EXIT_FAILURE;
}

/* ---- Its fault ---- */

static int describe_signal(const tk_fault *fault, char *out, size_t size) {
    enum { PAGE = 4096 };
    switch (fault->number) {
    case SIGFPE: return snprintf(out, size, "divides by zero");
    case SIGABRT: return snprintf(out, size, "aborts");
    case SIGKILL: return snprintf(out, size, "is killed, perhaps for want of memory");
    case SIGSEGV:
        return fault->address < PAGE
                   ? snprintf(out, size, "follows a null or wild pointer")
                   : snprintf(out, size, "touches memory at 0x%" PRIxPTR ", which it may not",
                              fault->address);
    default:
        return snprintf(out, size, "is ended by signal %d (%s)", fault->number, strsignal(fault->number));
    }
}

static int describe(const tk_fault *fault, char *out, size_t size) {
    switch (fault->cause) {
    case TK_FAULT_STACK_OVERFLOW: return snprintf(out, size, "overflows its stack");
    case TK_FAULT_EXIT: return snprintf(out, size, "exits the process, with status %d", fault->number);
    case TK_FAULT_THROW:
        return snprintf(out, size, "throws an exception%s%s", *fault->text ? ": " : "", fault->text);
    case TK_FAULT_TIMEOUT: return snprintf(out, size, "is still running after %g s", fault->seconds);
    case TK_FAULT_OVERFLOW: return snprintf(out, size, "overflows: %s", fault->text);
    default: return describe_signal(fault, out, size);
    }
}

void tk_fault_report(const tk_fault *fault, const tk_diagnostic *place, const char *limit_name,
                     tk_diagnostic_fn *report, void *context) {
    const tk_lint *kind = fault->cause == TK_FAULT_TIMEOUT    ? TK_FINDING(TIMEOUT)
                          : fault->cause == TK_FAULT_OVERFLOW ? TK_FINDING(SIGNED_OVERFLOW)
                                                              : TK_FINDING(CRASH);
    char message[sizeof fault->stage + sizeof fault->text + 64], note[8192];
    size_t length =
        (size_t)snprintf(message, sizeof message, "%s ", *fault->stage ? fault->stage : "the command");
    describe(fault, message + length, sizeof message - length);

    bool is_timeout = fault->cause == TK_FAULT_TIMEOUT;
    const char *advice = is_timeout ? "if it is slow and not stuck, allow more with "
                         : !*fault->stage && !place->position.file
                             ? "the operator's code was not running, but may have damaged memory before"
                             : "";
    snprintf(note, sizeof note, "%s%s%s%s", place->note ? place->note : "",
             place->note && *advice ? "\nnote: " : "", advice, is_timeout ? limit_name : "");

    tk_diagnostic finding = *place;
    finding.severity = kind->severity;
    finding.name = kind->name;
    finding.message = message;
    finding.note = *note ? note : NULL;
    report(context, &finding);
}
