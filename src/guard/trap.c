#include "guard/trap.h"

#include <execinfo.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "runtime/clock.h"

enum { HANDLER_STACK_SIZE = 128 * 1024, STACK_REACH = 64 * 1024 };

static tk_trap_record *record;
static const tk_trap_rules *rules;
static double computing_seconds;
static double launch_time; /* of the latest */

/* What a thread needs before it runs the operator's code. */
typedef struct lookout {
    timer_t timer;
    bool has_timer;
    int depth;
    double seconds;
    const char *stage;
    char handler_stack[HANDLER_STACK_SIZE]; /* since the thread's own may be what has run out */
} lookout;

static _Thread_local lookout *own;
static pthread_key_t lookout_key;

/* ---- Writing a fault down ---- */

static void copy_text(char *to, size_t size, const char *from) {
    size_t length = strnlen(from, size - 1);
    memcpy(to, from, length);
    to[length] = '\0';
}

/* The frame after `trampoline` was interrupted by a signal. Every other is at a return address. */
static void keep_frames(tk_fault *fault, void *const *addresses, const void *trampoline) {
    const char *last = NULL;
    size_t start = 0, end = 0, i = 0;
    for (; i < TK_FAULT_MAX_FRAMES && addresses[i]; i++) {
        bool was_interrupted = i > 0 && addresses[i - 1] == trampoline;
        tk_frame frame = tk_frame_of((char *)addresses[i] - !was_interrupted);
        if (frame.object != last) {
            last = frame.object;
            start = end;
            if ((end += strlen(last) + 1) > sizeof fault->objects)
                break;
            memcpy(fault->objects + start, last, end - start);
        }
        fault->frames[i] = (tk_frame){fault->objects + start, frame.offset};
    }
    fault->frame_count = i;
}

static int count_threads(int change) {
    return __atomic_add_fetch(&record->threads_inside, change, __ATOMIC_SEQ_CST);
}

static void describe(tk_fault *fault, tk_fault_cause cause, const char *text) {
    const char *stage = own && own->depth ? own->stage : count_threads(0) ? record->stage : "";
    copy_text(fault->stage, sizeof fault->stage, stage);
    copy_text(fault->text, sizeof fault->text, text);
    fault->cause = cause;
}

/* Walking a damaged stack may fault again, which comes back here and makes do with the frames so far. */
static _Noreturn void end_with(tk_fault_cause cause, int number, const char *text, const void *address,
                               const void *trampoline) {
    static atomic_flag is_taken = ATOMIC_FLAG_INIT;
    static _Thread_local int attempts;
    static void *addresses[TK_FAULT_MAX_FRAMES];
    static const void *first_trampoline;
    if (++attempts == 1) {
        while (atomic_flag_test_and_set(&is_taken))
            pause();
        record->fatal.number = number;
        record->fatal.address = (uintptr_t)address;
        record->fatal.seconds = number == SIGPROF ? computing_seconds : own ? own->seconds : 0;
        describe(&record->fatal, cause, text);
        if (rules->before_ending)
            rules->before_ending();
        first_trampoline = trampoline;
        backtrace(addresses, TK_FAULT_MAX_FRAMES);
    }
    if (attempts <= 2)
        keep_frames(&record->fatal, addresses, first_trampoline);
    _exit(EXIT_FAILURE);
}

static void note_overflow(const char *text) {
    if (!rules->survives_overflow)
        end_with(TK_FAULT_OVERFLOW, 0, text, NULL, NULL);
    if (record->overflow.cause != TK_NO_FAULT)
        return;
    void *addresses[TK_FAULT_MAX_FRAMES] = {0};
    describe(&record->overflow, TK_FAULT_OVERFLOW, text);
    backtrace(addresses, TK_FAULT_MAX_FRAMES);
    keep_frames(&record->overflow, addresses, NULL);
}

static bool is_at_end_of_stack(const void *address, const ucontext_t *context) {
#if defined(__x86_64__)
    uintptr_t top = (uintptr_t)context->uc_mcontext.gregs[REG_RSP];
#elif defined(__aarch64__)
    uintptr_t top = context->uc_mcontext.sp;
#else
    uintptr_t top = (uintptr_t)context;
#endif
    return (uintptr_t)address + STACK_REACH - top < STACK_REACH + 4096;
}

static void take_signal(int number, siginfo_t *about, void *context) {
    tk_fault_cause cause = number == SIGALRM || number == SIGPROF ? TK_FAULT_TIMEOUT : TK_FAULT_SIGNAL;
    if (number == SIGSEGV && is_at_end_of_stack(about->si_addr, context))
        cause = TK_FAULT_STACK_OVERFLOW;
    end_with(cause, number, "", about->si_addr, __builtin_return_address(0));
}

static void take_exit(int status, void *unused) {
    (void)unused;
    if (count_threads(0))
        end_with(TK_FAULT_EXIT, status, "", NULL, NULL);
}

/* ---- Threads and their clocks ---- */

static void dismiss(void *block) {
    lookout *leaving = block;
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    if (leaving->has_timer)
        timer_delete(leaving->timer);
    own = NULL;
    free(leaving);
}

static void post_lookout(void) {
    if (!own) {
        if (!(own = calloc(1, sizeof *own)))
            end_with(TK_FAULT_SIGNAL, SIGKILL, "", NULL, NULL); /* as if the system had found no memory */
        pthread_setspecific(lookout_key, own);
        sigaltstack(&(stack_t){.ss_sp = own->handler_stack, .ss_size = sizeof own->handler_stack}, NULL);
    }
    /* A worker starts with its signals blocked, and would never hear its timer. */
    sigset_t timeouts;
    sigemptyset(&timeouts);
    sigaddset(&timeouts, SIGALRM);
    pthread_sigmask(SIG_UNBLOCK, &timeouts, NULL);
    struct sigevent alarm = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGALRM};
    alarm._sigev_un._tid = gettid();
    own->has_timer = timer_create(CLOCK_MONOTONIC, &alarm, &own->timer) == 0;
}

static struct timespec timespec_of(double seconds) {
    return (struct timespec){(time_t)seconds, (long)((seconds - (double)(time_t)seconds) * 1e9)};
}

static void set_timer(double seconds) {
    if (own->has_timer)
        timer_settime(own->timer, 0, &(struct itimerspec){.it_value = timespec_of(seconds)}, NULL);
}

static double now(void) {
    return (double)tk_now_ns() / 1e9;
}

static void enter(const char *stage, double seconds, double spent) {
    if (!own)
        post_lookout();
    if (own->depth++ > 0)
        return;
    own->stage = stage;
    own->seconds = seconds;
    if (count_threads(1) == 1)
        copy_text(record->stage, sizeof record->stage, stage);
    set_timer(fmax(seconds - spent, 1e-9));
}

static void leave(void) {
    if (--own->depth > 0)
        return;
    set_timer(0);
    count_threads(-1);
}

void tk_trap_tell(void *context, tk_watch_event event, const char *text) {
    (void)context;
    switch (event) {
    case TK_WATCH_ENTER_HOST: enter(text, rules->host_seconds, 0); break;
    case TK_WATCH_ENTER_KERNEL:
        enter(text, rules->kernel_seconds, launch_time ? now() - launch_time : 0);
        break;
    case TK_WATCH_LAUNCH: launch_time = now(); break;
    case TK_WATCH_LEAVE: leave(); break;
    case TK_WATCH_OVERFLOW: note_overflow(text); break;
    case TK_WATCH_THROW: end_with(TK_FAULT_THROW, 0, text, NULL, NULL);
    }
}

void tk_trap_limit_computing(double seconds) {
    struct timespec limit = timespec_of(seconds);
    computing_seconds = seconds;
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {limit.tv_sec, limit.tv_nsec / 1000}}, NULL);
}

static void install_handlers(void) {
    static const int numbers[] = {SIGABRT, SIGALRM, SIGBUS, SIGFPE, SIGILL,
                                  SIGPROF, SIGSEGV, SIGSYS, SIGTRAP};
    struct sigaction action = {.sa_sigaction = take_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    sigaddset(&action.sa_mask, SIGALRM);
    sigaddset(&action.sa_mask, SIGPROF);
    for (size_t i = 0; i < sizeof numbers / sizeof numbers[0]; i++)
        sigaction(numbers[i], &action, NULL);
    on_exit(take_exit, NULL);
    pthread_key_create(&lookout_key, dismiss);
    /* Its first call loads the unwinder, which a handler must not do. */
    backtrace((void *[1]){0}, 1);
}

void tk_trap_set(tk_trap_record *shared, const tk_trap_rules *given) {
    if (!record)
        install_handlers();
    record = shared;
    rules = given;
    post_lookout();
}
