/* Running a GoogleTest program, and reading the events that tilekey/ascendc/test_events.h describes.
 *
 * Cases run in order in one process, as their authors ran them. When it dies, a new one takes the rest. A
 * case is said to crash only if it does so as the first of a process, since an earlier one may have done the
 * harm. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "test.h"

#define EVENT_MARK "tilekey:"

/* Of a case's messages the start is kept, and of its output the end. */
enum { KEPT_BYTES = 16 * 1024 };

typedef struct session {
    cli_test_run *run;
    const cli_test_file *file;
    char *workplace; /* the folder that it runs in */
    char **names;    /* of the cases, as the first process listed them */
    size_t count, done;
    bool is_restarted;
    double since; /* when the case began, or the last one ended */
    char *messages, *output;
    char piece[KEPT_BYTES]; /* what has come since the last zero byte */
    size_t piece_length;
    bool follows_zero;
} session;

static void forget_text(session *s) {
    free(s->messages);
    free(s->output);
    s->messages = s->output = NULL;
    s->since = cli_now();
}

static void conclude(session *s, const char *name, cli_case_verdict verdict) {
    cli_test_add(&s->run->report,
                 &(cli_test_case){s->file, name, verdict, s->messages, s->output, cli_now() - s->since});
    forget_text(s);
}

/* ---- Events ---- */

static void take_event(session *s, char letter, const char *text) {
    if (letter == 'L' && !s->is_restarted) {
        s->names = cli_resize(s->names, s->count + 1, sizeof *s->names);
        s->names[s->count++] = cli_format("%s", text);
    } else if (letter == 'D' && !s->is_restarted) {
        cli_test_add(&s->run->report, &(cli_test_case){.file = s->file,
                                                       .name = text,
                                                       .verdict = CLI_CASE_SKIPPED,
                                                       .cause = "its name disables it"});
    } else if (letter == 'M' && (!s->messages || strlen(s->messages) < KEPT_BYTES)) {
        cli_append(&s->messages, "\n", "%s", text);
    } else if (letter == 'B') {
        if (s->messages) /* from setting up or tearing down a suite */
            conclude(s, NULL, CLI_CASE_FAILED);
        forget_text(s);
    } else if (letter && strchr("PFS", letter) && s->done < s->count) {
        conclude(s, s->names[s->done++],
                 letter == 'P'   ? CLI_CASE_PASSED
                 : letter == 'F' ? CLI_CASE_FAILED
                                 : CLI_CASE_SKIPPED);
    }
}

static void take_piece(session *s) {
    s->piece[s->piece_length] = '\0';
    s->piece_length = 0;
    if (s->follows_zero && strncmp(s->piece, EVENT_MARK, strlen(EVENT_MARK)) == 0) {
        const char *event = s->piece + strlen(EVENT_MARK);
        take_event(s, *event, event + (*event != '\0'));
    } else if (*s->piece) {
        cli_append(&s->output, "", "%s", s->piece);
        size_t length = strlen(s->output);
        if (length > KEPT_BYTES)
            memmove(s->output, s->output + length - KEPT_BYTES, KEPT_BYTES + 1);
    }
}

static void take_bytes(session *s, const char *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (bytes[i])
            s->piece[s->piece_length++] = bytes[i];
        if (!bytes[i] || s->piece_length == sizeof s->piece - 1) {
            take_piece(s);
            s->follows_zero = !bytes[i];
        }
    }
}

/* ---- Processes ---- */

/* The flags come through stdin, since the names of the remaining cases may not fit in an argument. */
static void become_program(const session *s, const char *program, int output) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    dup2(memfd_create("flags", MFD_CLOEXEC), STDIN_FILENO);
    dprintf(STDIN_FILENO, "--gtest_repeat=1\n--gtest_shuffle=0\n--gtest_filter=%s",
            s->is_restarted ? "" : s->run->filter);
    for (size_t i = s->done; i < s->count; i++)
        dprintf(STDIN_FILENO, "%s:", s->names[i]);
    setenv("TILEKEY_TEST_EVENTS", "1", true);
    if (s->run->is_checked)
        setenv("TILEKEY_CHECKED", "1", true);
    if (chdir(s->workplace) == 0)
        execl(program, program, "--gtest_flagfile=/dev/stdin", (char *)NULL);
    dprintf(STDERR_FILENO, "cannot run %s: %s\n", program, strerror(errno));
    _exit(127);
}

/* Reads until the process has ended, and gives its status. False if it ran out of time first. */
static bool follow(session *s, pid_t child, int output, int *status) {
    struct pollfd pipe = {.fd = output, .events = POLLIN};
    bool has_ended = false;
    while (cli_now() - s->since < (double)s->run->timeout) {
        char bytes[4096];
        /* A process that a test started may keep the pipe open, so its closing is not waited for. */
        has_ended = has_ended || waitpid(child, status, WNOHANG) == child;
        if (poll(&pipe, 1, has_ended ? 0 : pipe.fd < 0 ? 1 : 100) <= 0) {
            if (has_ended)
                return true;
            continue;
        }
        ssize_t got = read(output, bytes, sizeof bytes);
        if (got > 0)
            take_bytes(s, bytes, (size_t)got);
        else
            pipe.fd = -1;
    }
    if (!has_ended) {
        kill(child, SIGKILL);
        waitpid(child, status, 0);
    }
    return has_ended;
}

/* Blames the case that was running or about to, or else the file. */
static void conclude_death(session *s, bool is_in_time, int status) {
    if (!is_in_time)
        cli_append(&s->messages, "\n", "it was stopped after %" PRIu64 " s; --timeout allows more",
                   s->run->timeout);
    else if (WIFSIGNALED(status))
        cli_append(&s->messages, "\n", "it was ended by a signal: %s", strsignal(WTERMSIG(status)));
    else
        cli_append(&s->messages, "\n", "it exited with status %d", WEXITSTATUS(status));
    conclude(s, s->done < s->count ? s->names[s->done++] : NULL,
             is_in_time ? CLI_CASE_CRASHED : CLI_CASE_TIMED_OUT);
}

/* False if no process could be started. */
static bool run_remaining(session *s, const char *program) {
    int ends[2], status = 0;
    size_t first = s->done, failed_before = s->run->report.counts[CLI_CASE_FAILED];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    pid_t child = fork();
    if (child == 0)
        become_program(s, program, ends[1]);
    close(ends[1]);
    forget_text(s);
    bool is_in_time = child > 0 && follow(s, child, ends[0], &status);
    close(ends[0]);
    if (child < 0)
        return false;
    take_piece(s);

    bool has_failed = s->messages || s->run->report.counts[CLI_CASE_FAILED] > failed_before;
    bool has_ended_well = s->done == s->count && WIFEXITED(status) && WEXITSTATUS(status) <= has_failed;
    bool deserves_own_process = is_in_time && s->done > first && s->done < s->count;
    if (has_ended_well && s->messages)
        conclude(s, NULL, CLI_CASE_FAILED);
    else if (!has_ended_well && !deserves_own_process)
        conclude_death(s, is_in_time, status);
    s->is_restarted = true;
    return true;
}

/* The vendor runs a test in ROOT/build/tests/ut/FOLDER. It seeks its data from there, and writes there. So
 * `mirror` gets such a folder, and a link to everything else in the root. */
static char *make_workplace(const char *mirror, const char *root) {
    static const char *const folders[] = {"build", "tests", "ut", "run"};
    char *path = cli_format("%s", mirror);
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        cli_append(&path, "/", "%s", folders[i]);
        mkdir(path, 0700);
    }
    DIR *listing = opendir(root);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        char *real = cli_format("%s/%s", root, entry->d_name),
             *link = cli_format("%s/%s", mirror, entry->d_name);
        (void)!symlink(real, link);
        free(real);
        free(link);
    }
    if (listing)
        closedir(listing);
    return path;
}

void cli_test_run_program(cli_test_run *run, const cli_test_file *file, const char *program,
                          const char *root) {
    char *mirror = cli_make_temporary();
    session s = {.run = run, .file = file, .workplace = mirror ? make_workplace(mirror, root) : NULL};
    size_t reported_before = json_array_size(run->report.cases);
    bool has_started;
    do
        has_started = mirror && run_remaining(&s, program);
    while (has_started && s.done < s.count);

    if (!has_started) {
        cli_append(&s.messages, "\n", "cannot start a process: %s", strerror(errno));
        conclude(&s, NULL, CLI_CASE_CRASHED);
    } else if (json_array_size(run->report.cases) == reported_before && strcmp(run->filter, "*") == 0) {
        cli_append(&s.messages, "\n", "it has no GoogleTest cases");
        conclude(&s, NULL, CLI_CASE_SKIPPED);
    }
    forget_text(&s);
    for (size_t i = 0; i < s.count; i++)
        free(s.names[i]);
    free(s.names);
    free(s.workplace);
    cli_remove_temporary(mirror);
}
