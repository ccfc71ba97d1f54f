/* A small job system on POSIX threads. It stands in for an engine's, and knows nothing of Twill. */
#ifndef EXAMPLES_POOL_H
#define EXAMPLES_POOL_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    POOL_THREADS = 3
};

typedef void pool_job(void *context, uint32_t index);

typedef struct pool {
    pthread_t threads[POOL_THREADS];
    pthread_mutex_t lock;
    pthread_cond_t changed;
    pool_job *job;
    void *context;
    uint32_t count, taken, finished;
    bool closing;
} pool;

void pool_open(pool *jobs);
void pool_close(pool *jobs);

/* Has job(context, i) run for each i below `count`. One batch runs at a time. */
void pool_submit(pool *jobs, pool_job *job, void *context, uint32_t count);
void pool_finish(pool *jobs);

#endif
