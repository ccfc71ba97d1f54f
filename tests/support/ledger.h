/* An allocator that keeps accounts, and can refuse. It takes no lock, so a sanitizer shows any two
 * threads that enter it at once. */
#ifndef TWILL_TESTS_LEDGER_H
#define TWILL_TESTS_LEDGER_H

#include "twill/twill.h"

typedef struct ledger {
    uint32_t requests;
    uint32_t first_refused, last_refused; /* requests, counted from 1; 0 and 0 for none */
    size_t live_bytes;
} ledger;

/* Its memory is filled with NaN, so that a read before a write shows. */
twill_allocator ledger_allocator(ledger *accounts);

#endif
