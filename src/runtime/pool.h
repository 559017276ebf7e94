/* Threads that help the caller with one piece of work at a time.
 *
 * The caller never waits for a helper to arrive: it offers the work, does it too, and then waits only for the
 * helpers that came. So a sleeping or descheduled thread cannot delay it. */
#ifndef TK_RUNTIME_POOL_H
#define TK_RUNTIME_POOL_H

#include <fenv.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Helpers get the lanes 1, 2 and so on, as they arrive. */
typedef void tk_work_fn(void *context, size_t lane);

typedef struct tk_pool {
    pthread_t *threads; /* the owner's array, with room for all */
    size_t thread_count;
    pid_t process; /* that has the threads: the child of a fork has none of them */
    bool refused;  /* the system would not start a thread, so no more are tried */

    pthread_mutex_t mutex;
    pthread_cond_t offered, finished;
    tk_work_fn *work;
    void *context;
    fenv_t floating_point; /* the caller's, so that a result does not depend on which thread gave it */
    size_t wanted, arrived;
    atomic_size_t working;
    bool closing;
} tk_pool;

void tk_pool_open(tk_pool *pool, pthread_t *threads);
void tk_pool_close(tk_pool *pool);

/* Starts threads until there are `count`, or the system refuses one. */
void tk_pool_grow(tk_pool *pool, size_t count);

void tk_pool_offer(tk_pool *pool, tk_work_fn *work, void *context, size_t helpers);

/* Withdraws the offer, and returns when the helpers that took it have finished. */
void tk_pool_withdraw(tk_pool *pool);

#endif
