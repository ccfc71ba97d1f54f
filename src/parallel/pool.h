/* The library's own threads, for a host that has no job system. They sleep between steps. */
#ifndef TWILL_PARALLEL_POOL_H
#define TWILL_PARALLEL_POOL_H

#include "base/memory.h"

typedef struct pool pool;

/* Starts `count` threads, and sets `jobs` to run on them. Its `wait` cancels tasks that have not
 * begun. NULL where memory or threads run out. */
pool *twill_pool_create(heap *from, uint32_t count, twill_jobs *jobs);
void twill_pool_stop(pool *threads);

#endif
