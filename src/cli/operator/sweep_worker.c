/* The worker is a fork, so a job's pointers mean the same on both sides, and its state is sent as bytes. */
#include "sweep_worker.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* For a hasty job. Only computing counts towards the first, so a busy machine makes no plan look slow. */
static const double HASTY_COMPUTING_SECONDS = 0.05, HASTY_SECONDS = 2;

static bool put(int socket, const void *bytes, size_t size) {
    for (ssize_t sent; size > 0; size -= (size_t)sent, bytes = (const char *)bytes + sent)
        if ((sent = TEMP_FAILURE_RETRY(send(socket, bytes, size, MSG_NOSIGNAL))) < 0)
            return false;
    return true;
}

static bool get(int socket, void *bytes, size_t size) {
    for (ssize_t got; size > 0; size -= (size_t)got, bytes = (char *)bytes + got)
        if ((got = TEMP_FAILURE_RETRY(recv(socket, bytes, size, MSG_WAITALL))) <= 0)
            return false;
    return true;
}

static _Noreturn void serve(tk_ward *ward, int socket) {
    /* What the operator prints would come thousands of times, and in the middle of the report. */
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
    double seconds = ward->rules.host_seconds;
    ward->rules.survives_overflow = true;
    for (tk_sweep_job job; get(socket, &job, sizeof job) && get(socket, job.state, job.size);) {
        bool is_hasty = job.pace == TK_SWEEP_HASTY;
        ward->rules.host_seconds = is_hasty && HASTY_SECONDS < seconds ? HASTY_SECONDS : seconds;
        if (is_hasty)
            dup2(STDOUT_FILENO, STDERR_FILENO);
        tk_trap_limit_computing(is_hasty ? HASTY_COMPUTING_SECONDS : 0);
        job.run(job.state);
        tk_trap_limit_computing(0);
        put(socket, job.state, job.size);
    }
    _exit(CLI_OK);
}

static bool start(cli_worker *worker) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    bool has_started = tk_ward_fork(&worker->ward), is_child = has_started && worker->ward.id == 0;
    close(ends[!is_child]);
    if (is_child)
        serve(&worker->ward, ends[1]);
    if (!has_started)
        close(ends[0]);
    worker->socket = ends[0];
    return has_started;
}

cli_worker cli_worker_new(void) {
    return (cli_worker){.ward = cli_ward_new()};
}

void cli_worker_stop(cli_worker *worker) {
    if (worker->ward.id == 0)
        return;
    close(worker->socket);
    tk_ward_wait(&worker->ward);
}

tk_status cli_worker_run(cli_worker *worker, const tk_sweep_job *job, tk_error *error) {
    if (job->pace == TK_SWEEP_AFRESH)
        cli_worker_stop(worker);
    if (worker->ward.id == 0 && !start(worker))
        return tk_error_set(error, TK_SYSTEM, "cannot start a process for the operator: %s", strerror(errno));

    tk_trap_record *record = worker->ward.record;
    record->overflow.cause = TK_NO_FAULT;
    if (put(worker->socket, job, sizeof *job) && put(worker->socket, job->state, job->size) &&
        get(worker->socket, job->state, job->size)) {
        if (record->overflow.cause != TK_NO_FAULT)
            cli_report_fault(&record->overflow, job->on_fault, job->state);
        return TK_OK;
    }
    cli_worker_stop(worker);
    if (record->fatal.cause == TK_NO_FAULT)
        return tk_error_set(error, TK_SYSTEM, "the process that tries the cases ended, and left no reason");
    cli_report_fault(&record->fatal, job->on_fault, job->state);
    return TK_OK;
}
