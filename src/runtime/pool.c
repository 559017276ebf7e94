#include "runtime/pool.h"

#include <signal.h>
#include <unistd.h>

#include "base/assert.h"
#include "runtime/clock.h"

static void *serve(void *argument) {
    tk_pool *pool = argument;
    pthread_mutex_lock(&pool->mutex);
    while (!pool->closing) {
        if (pool->arrived == pool->wanted) {
            pthread_cond_wait(&pool->offered, &pool->mutex);
            continue;
        }
        TK_ASSERT(pool->arrived < pool->wanted);
        size_t lane = ++pool->arrived, missing = pool->wanted - lane;
        tk_work_fn *work = pool->work;
        void *context = pool->context;
        pool->working++;
        pthread_mutex_unlock(&pool->mutex);

        /* Each helper wakes two more, so the caller pays for only one. */
        for (size_t i = 0; i < 2 && i < missing; i++)
            pthread_cond_signal(&pool->offered);
        fesetenv(&pool->floating_point);
        work(context, lane);

        pthread_mutex_lock(&pool->mutex);
        if (--pool->working == 0)
            pthread_cond_signal(&pool->finished);
    }
    pthread_mutex_unlock(&pool->mutex);
    return NULL;
}

void tk_pool_open(tk_pool *pool, pthread_t *threads) {
    *pool = (tk_pool){.threads = threads,
                      .process = getpid(),
                      .mutex = PTHREAD_MUTEX_INITIALIZER,
                      .offered = PTHREAD_COND_INITIALIZER,
                      .finished = PTHREAD_COND_INITIALIZER};
}

/* After a fork the mutex and the conditions may be held for ever, by threads that were not copied. */
static void forget_parents_threads(tk_pool *pool) {
    if (pool->process != getpid())
        tk_pool_open(pool, pool->threads);
}

void tk_pool_close(tk_pool *pool) {
    forget_parents_threads(pool);
    pthread_mutex_lock(&pool->mutex);
    TK_ASSERT(pool->working == 0);
    pool->closing = true;
    pthread_mutex_unlock(&pool->mutex);
    pthread_cond_broadcast(&pool->offered);
    for (size_t i = 0; i < pool->thread_count; i++)
        pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->finished);
    pthread_cond_destroy(&pool->offered);
    pthread_mutex_destroy(&pool->mutex);
}

void tk_pool_grow(tk_pool *pool, size_t count) {
    if (pool->thread_count >= count || pool->refused)
        return;
    forget_parents_threads(pool);
    /* A thread inherits the mask, and the host's signals should reach only the host's threads. */
    sigset_t blocked, usual;
    sigfillset(&blocked);
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &usual);
    while (pool->thread_count < count && !pool->refused) {
        pool->refused = pthread_create(&pool->threads[pool->thread_count], NULL, serve, pool) != 0;
        pool->thread_count += !pool->refused;
    }
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
}

void tk_pool_offer(tk_pool *pool, tk_work_fn *work, void *context, size_t helpers) {
    size_t thread_count = pool->thread_count;
    forget_parents_threads(pool);
    tk_pool_grow(pool, thread_count);

    pthread_mutex_lock(&pool->mutex);
    TK_ASSERT(pool->working == 0 && pool->arrived == pool->wanted); /* the last offer was withdrawn */
    pool->work = work;
    pool->context = context;
    fegetenv(&pool->floating_point);
    pool->wanted = helpers;
    pool->arrived = 0;
    pthread_mutex_unlock(&pool->mutex);
    pthread_cond_signal(&pool->offered);
}

void tk_pool_withdraw(tk_pool *pool) {
    pthread_mutex_lock(&pool->mutex);
    pool->wanted = pool->arrived;
    pthread_mutex_unlock(&pool->mutex);

    for (uint64_t start = tk_now_ns(); tk_now_ns() - start < TK_SPIN_NS;)
        if (pool->working == 0)
            return;
    pthread_mutex_lock(&pool->mutex);
    while (pool->working > 0)
        pthread_cond_wait(&pool->finished, &pool->mutex);
    pthread_mutex_unlock(&pool->mutex);
}
