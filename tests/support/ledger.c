#include "support/ledger.h"

#include <stdlib.h>
#include <string.h>

static void *allocate(void *user, size_t bytes, size_t alignment) {
    ledger *accounts = user;
    accounts->requests++;
    if (accounts->requests >= accounts->first_refused &&
        accounts->requests <= accounts->last_refused)
        return NULL;
    void *memory = aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
    if (!memory)
        return NULL;
    accounts->live_bytes += bytes;
    return memset(memory, 0xFF, bytes);
}

static void release(void *user, void *memory, size_t bytes) {
    ((ledger *)user)->live_bytes -= bytes;
    free(memory);
}

twill_allocator ledger_allocator(ledger *accounts) {
    return (twill_allocator){allocate, release, accounts};
}
