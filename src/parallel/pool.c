#include "parallel/pool.h"

#include "base/system.h"

#ifdef _WIN32
#include <windows.h>

typedef HANDLE thread;
typedef struct monitor {
    SRWLOCK lock;
    CONDITION_VARIABLE changed;
} monitor;

#define MONITOR_START                                                                              \
    { SRWLOCK_INIT, CONDITION_VARIABLE_INIT }
#define THREAD_RESULT DWORD WINAPI
#define enter(m) AcquireSRWLockExclusive(&(m)->lock)
#define leave(m) ReleaseSRWLockExclusive(&(m)->lock)
#define sleep_in(m) SleepConditionVariableSRW(&(m)->changed, &(m)->lock, INFINITE, 0)
#define wake_all(m) WakeAllConditionVariable(&(m)->changed)
#define close_monitor(m) (void)(m)
#define start_thread(t, run, with) ((*(t) = CreateThread(NULL, 0, run, with, 0, NULL)) != NULL)
#define join_thread(t) (WaitForSingleObject(t, INFINITE), CloseHandle(t))
#else
#include <pthread.h>

typedef pthread_t thread;
typedef struct monitor {
    pthread_mutex_t lock;
    pthread_cond_t changed;
} monitor;

#define MONITOR_START                                                                              \
    { PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER }
#define THREAD_RESULT void *
#define enter(m) pthread_mutex_lock(&(m)->lock)
#define leave(m) pthread_mutex_unlock(&(m)->lock)
#define sleep_in(m) pthread_cond_wait(&(m)->changed, &(m)->lock)
#define wake_all(m) pthread_cond_broadcast(&(m)->changed)
#define close_monitor(m) (pthread_cond_destroy(&(m)->changed), pthread_mutex_destroy(&(m)->lock))
#define start_thread(t, run, with) (pthread_create(t, NULL, run, with) == 0)
#define join_thread(t) pthread_join(t, NULL)
#endif

typedef struct member {
    pool *threads;
    thread handle;
    bool called; /* its task has not begun */
} member;

struct pool {
    monitor monitor;
    member *members;
    uint32_t count;
    bool stopping;
    twill_task *task;
    void *context;
    shared_u32 running;
    shared_u32 calls; /* counts the times that the members were called or told to stop */
};

/* s. A thread that has slept may take as long as this to get a processor of its own again. So where
 * steps follow each other within it, a member stays awake for the next. Between frames it sleeps.
 */
#define SHORT_WAIT 2e-3

static void stay_awake(pool *threads, uint32_t calls, double until) {
    while (shared_load(&threads->calls) == calls && twill_clock() < until)
        twill_yield();
}

static THREAD_RESULT serve(void *context) {
    member *self = context;
    pool *threads = self->threads;
    double ended = 0;
    enter(&threads->monitor);
    while (!threads->stopping) {
        if (!self->called) {
            sleep_in(&threads->monitor);
            continue;
        }
        self->called = false;
        shared_add(&threads->running, 1);
        leave(&threads->monitor);
        const bool soon = twill_clock() - ended < SHORT_WAIT;
        threads->task(threads->context, (uint32_t)(self - threads->members));
        const uint32_t calls = shared_load(&threads->calls);
        shared_add(&threads->running, UINT32_MAX);
        ended = twill_clock();
        if (soon)
            stay_awake(threads, calls, ended + SHORT_WAIT);
        enter(&threads->monitor);
    }
    leave(&threads->monitor);
    return 0;
}

static void call_members(pool *threads, uint32_t count) {
    enter(&threads->monitor);
    for (uint32_t k = 0; k < threads->count; k++)
        threads->members[k].called = k < count;
    leave(&threads->monitor);
}

static void *start_tasks(void *user, twill_task *task, void *context, uint32_t count) {
    pool *threads = user;
    threads->task = task;
    threads->context = context;
    call_members(threads, count);
    shared_add(&threads->calls, 1);
    wake_all(&threads->monitor);
    return NULL;
}

static void wait_for_tasks(void *user, void *started) {
    pool *threads = user;
    (void)started;
    call_members(threads, 0);
    while (shared_load(&threads->running) > 0)
        twill_yield();
}

pool *twill_pool_create(heap *from, uint32_t count, twill_jobs *jobs) {
    pool *threads = TAKE(from, pool, 1);
    member *members = TAKE(from, member, count);
    if (!threads || !members)
        return NULL;
    threads->monitor = (monitor)MONITOR_START;
    threads->members = members;
    for (; threads->count < count; threads->count++) {
        member *next = &members[threads->count];
        next->threads = threads;
        if (!start_thread(&next->handle, serve, next)) {
            twill_pool_stop(threads);
            return NULL;
        }
    }
    *jobs = (twill_jobs){start_tasks, wait_for_tasks, threads};
    return threads;
}

void twill_pool_stop(pool *threads) {
    enter(&threads->monitor);
    threads->stopping = true;
    leave(&threads->monitor);
    shared_add(&threads->calls, 1);
    wake_all(&threads->monitor);
    for (uint32_t k = 0; k < threads->count; k++)
        join_thread(threads->members[k].handle);
    close_monitor(&threads->monitor);
}
