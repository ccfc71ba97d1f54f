#include "pool.h"

#include "common.h"

static void *work(void *argument) {
    pool *jobs = argument;
    pthread_mutex_lock(&jobs->lock);
    while (!jobs->closing) {
        if (jobs->taken == jobs->count) {
            pthread_cond_wait(&jobs->changed, &jobs->lock);
            continue;
        }
        const uint32_t index = jobs->taken++;
        pthread_mutex_unlock(&jobs->lock);
        jobs->job(jobs->context, index);
        pthread_mutex_lock(&jobs->lock);
        if (++jobs->finished == jobs->count)
            pthread_cond_broadcast(&jobs->changed);
    }
    pthread_mutex_unlock(&jobs->lock);
    return NULL;
}

void pool_open(pool *jobs) {
    *jobs = (pool){.closing = false};
    pthread_mutex_init(&jobs->lock, NULL);
    pthread_cond_init(&jobs->changed, NULL);
    for (int i = 0; i < POOL_THREADS; i++)
        expect(pthread_create(&jobs->threads[i], NULL, work, jobs) == 0, "a thread to start");
}

void pool_close(pool *jobs) {
    pthread_mutex_lock(&jobs->lock);
    jobs->closing = true;
    pthread_cond_broadcast(&jobs->changed);
    pthread_mutex_unlock(&jobs->lock);
    for (int i = 0; i < POOL_THREADS; i++)
        pthread_join(jobs->threads[i], NULL);
    pthread_cond_destroy(&jobs->changed);
    pthread_mutex_destroy(&jobs->lock);
}

void pool_submit(pool *jobs, pool_job *job, void *context, uint32_t count) {
    pthread_mutex_lock(&jobs->lock);
    jobs->job = job;
    jobs->context = context;
    jobs->count = count;
    jobs->taken = jobs->finished = 0;
    pthread_cond_broadcast(&jobs->changed);
    pthread_mutex_unlock(&jobs->lock);
}

void pool_finish(pool *jobs) {
    pthread_mutex_lock(&jobs->lock);
    while (jobs->finished < jobs->count)
        pthread_cond_wait(&jobs->changed, &jobs->lock);
    pthread_mutex_unlock(&jobs->lock);
}
