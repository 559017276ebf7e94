#include "guard.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <tilekey/findings.h>

enum { HOST_SECONDS = 10, KERNEL_SECONDS = 300, MOST_SECONDS = 1000000 };

static cli_ward command;
static const char *operator_folder;
static tk_import_options import_options; /* for telling the author's files from the checkouts' */

/* ---- Children ---- */

/* These end a command from outside, and are no fault of the operator's. */
static const int stopping_signals[] = {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM};
enum { STOPPING_SIGNAL_COUNT = sizeof stopping_signals / sizeof stopping_signals[0] };

cli_ward cli_ward_new(void) {
    return (cli_ward){.rules = command.rules};
}

bool cli_ward_fork(cli_ward *ward) {
    if (!ward->record) {
        void *shared =
            mmap(NULL, sizeof *ward->record, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        if (shared == MAP_FAILED)
            return false;
        ward->record = shared;
    }
    memset(ward->record, 0, sizeof *ward->record);
    fflush(NULL);
    signal(SIGCHLD, SIG_DFL); /* if that were ignored, there would be no status to wait for */
    pid_t parent = getpid(), id = fork();
    if (id == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        if (getppid() != parent)
            _exit(CLI_FAILED);
        cli_trap_set(ward->record, &ward->rules);
    }
    ward->id = id > 0 ? id : 0;
    return id >= 0;
}

int cli_ward_wait(cli_ward *ward) {
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(ward->id, &status, 0));
    ward->id = 0;
    int number = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    for (size_t i = 0; WIFSIGNALED(status) && i < STOPPING_SIGNAL_COUNT; i++)
        if (number == stopping_signals[i]) {
            signal(number, SIG_DFL);
            raise(number);
        }

    /* No trap sees _exit or SIGKILL. */
    cli_trap_record *record = ward->record;
    if (record->fatal.cause == CLI_NO_FAULT && (WIFSIGNALED(status) || record->threads_inside)) {
        record->fatal.cause = WIFSIGNALED(status) ? CLI_SIGNAL : CLI_EXIT;
        record->fatal.number = number;
        if (record->threads_inside)
            memcpy(record->fatal.stage, record->stage, sizeof record->stage);
    }
    return record->fatal.cause == CLI_NO_FAULT ? number : CLI_FAILED;
}

/* ---- Where a fault lies ---- */

/* A sweep meets the same frames thousands of times, and finding their lines takes a process. */
typedef struct place {
    uintptr_t offsets[CLI_FAULT_MAX_FRAMES];
    tk_diagnostic found;
    struct place *next;
} place;

static void keep_place(void *context, const tk_diagnostic *placed) {
    tk_diagnostic *kept = context;
    *kept = (tk_diagnostic){.position = placed->position, .source_length = placed->source_length};
    if (placed->position.file)
        kept->position.file = cli_format("%s", placed->position.file);
    if (placed->source_line)
        kept->source_line =
            memcpy(cli_alloc(kept->source_length + 1, 1), placed->source_line, kept->source_length);
    if (placed->note)
        kept->note = cli_format("%s", placed->note);
}

static tk_diagnostic place_of(const cli_fault *fault) {
    static place *known;
    place sought = {.next = known};
    for (size_t i = 0; i < fault->frame_count; i++)
        sought.offsets[i] = fault->frames[i].offset;
    for (const place *each = known; each; each = each->next)
        if (memcmp(each->offsets, sought.offsets, sizeof sought.offsets) == 0)
            return each->found;

    tk_import_options options = import_options;
    options.on_diagnostic = keep_place;
    options.diagnostic_context = &sought.found;
    tk_import_report(operator_folder, &options, fault->frames, fault->frame_count, &(tk_diagnostic){0}, NULL);
    known = memcpy(cli_alloc(1, sizeof sought), &sought, sizeof sought);
    return sought.found;
}

/* ---- What it is ---- */

static char *describe_signal(const cli_fault *fault) {
    enum { PAGE = 4096 };
    switch (fault->number) {
    case SIGFPE: return cli_format("divides by zero");
    case SIGABRT: return cli_format("aborts");
    case SIGKILL: return cli_format("is killed, perhaps for want of memory");
    case SIGSEGV:
        return fault->address < PAGE
                   ? cli_format("follows a null or wild pointer")
                   : cli_format("touches memory at 0x%" PRIxPTR ", which it may not", fault->address);
    default: return cli_format("is ended by signal %d (%s)", fault->number, strsignal(fault->number));
    }
}

static char *describe(const cli_fault *fault) {
    switch (fault->cause) {
    case CLI_STACK_OVERFLOW: return cli_format("overflows its stack");
    case CLI_EXIT: return cli_format("exits the process, with status %d", fault->number);
    case CLI_THROW: return cli_format("throws an exception%s%s", *fault->text ? ": " : "", fault->text);
    case CLI_TIMEOUT: return cli_format("is still running after %g s", fault->seconds);
    case CLI_OVERFLOW: return cli_format("overflows: %s", fault->text);
    default: return describe_signal(fault);
    }
}

void cli_report_fault(const cli_fault *fault, tk_diagnostic_fn *report, void *context) {
    const tk_lint *kind = fault->cause == CLI_TIMEOUT    ? TK_FINDING(TIMEOUT)
                          : fault->cause == CLI_OVERFLOW ? TK_FINDING(SIGNED_OVERFLOW)
                                                         : TK_FINDING(CRASH);
    char *deed = describe(fault), *note = NULL;
    char *message = cli_format("%s %s", *fault->stage ? fault->stage : "the command", deed);
    tk_diagnostic finding = place_of(fault);
    if (finding.note)
        note = cli_format("%s", finding.note);
    if (fault->cause == CLI_TIMEOUT)
        cli_append(&note, "\nnote: ", "if it is slow and not stuck, allow more with --timeout SECONDS");
    else if (!*fault->stage && !finding.position.file)
        cli_append(&note,
                   "\nnote: ", "the operator's code was not running, but may have damaged memory before");
    finding.severity = kind->severity;
    finding.name = kind->name;
    finding.message = message;
    finding.note = note;
    report(context, &finding);
    free(deed);
    free(message);
    free(note);
}

/* ---- The command ---- */

static int read_rules(const cli_args *args, cli_trap_rules *rules) {
    *rules = (cli_trap_rules){.host_seconds = HOST_SECONDS, .kernel_seconds = KERNEL_SECONDS};
    const char *text = cli_value(args, "timeout");
    if (!text)
        return CLI_OK;
    char *end;
    double seconds = rules->host_seconds = rules->kernel_seconds = strtod(text, &end);
    return !*end && seconds >= 0.001 && seconds <= MOST_SECONDS
               ? CLI_OK
               : cli_usage_error(args, "--timeout takes seconds, from 0.001 to %d, not '%s'", MOST_SECONDS,
                                 text);
}

static void pass_on(int number) {
    if (command.id > 0)
        kill(command.id, number);
}

static _Noreturn void stand_guard(void) {
    for (size_t i = 0; i < STOPPING_SIGNAL_COUNT; i++)
        signal(stopping_signals[i], pass_on);
    int status = cli_ward_wait(&command);
    if (command.record->fatal.cause != CLI_NO_FAULT) {
        if (isatty(STDERR_FILENO))
            fputs(CLI_CLEAR_LINE, stderr);
        cli_report_fault(&command.record->fatal, cli_print_diagnostic, NULL);
    }
    _exit(status);
}

int cli_guard(const cli_args *args, const char *folder, tk_import_options *options) {
    options->watcher.tell = cli_trap_tell;
    if (operator_folder)
        return CLI_OK;
    int status = read_rules(args, &command.rules);
    if (status != CLI_OK)
        return status;
    operator_folder = folder;
    import_options = (tk_import_options)TK_IMPORT_OPTIONS_INIT;
    import_options.checkouts = cli_values(args, "with", &import_options.checkout_count);
    if (!cli_ward_fork(&command))
        return cli_fail("cannot start a process for the operator: %s", strerror(errno));
    if (command.id > 0)
        stand_guard();
    return CLI_OK;
}
