#include "model/coupling.h"

bool twill_reserve_coupling(twill_cloth *cloth) {
    if (cloth->coupling && cloth->coupling->seen)
        return true;
    const uint32_t count = padded_count(cloth->pattern);
    /* A rope has fewer segments than particles. */
    const size_t features = 2 * (size_t)count + cloth->pattern->triangle_count;
    if (!RESERVE(&cloth->heap, cloth->coupling, 1) || !twill_cloth_reserve_loads(cloth))
        return false;
    cloth_coupling *c = cloth->coupling;
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): it is an array of pointers */
    if (!RESERVE(&cloth->heap, c->first, features) || !RESERVE(&cloth->heap, c->pinned_to, count) ||
        !RESERVE(&cloth->heap, c->seen, count))
        return false;
    memset(c->first, 0xFF, features * sizeof *c->first);
    return true;
}

void twill_index_body_pins(const twill_cloth *cloth) {
    const cloth_coupling *c = cloth->coupling;
    for (uint32_t p = 0; c->pinned_to && p < padded_count(cloth->pattern); p++)
        c->pinned_to[p] = NULL;
    for (uint32_t k = 0; c->pinned_to && k < c->pin_count; k++)
        c->pinned_to[c->rows[k].feature] = c->rows[k].body;
}

void twill_uncouple_body(const twill_body *body) {
    for (uint32_t i = 0; i < body->world->cloth_count; i++) {
        twill_cloth *cloth = body->world->cloths[i];
        cloth_coupling *c = cloth->coupling;
        if (!c)
            continue;
        const uint32_t count = c->row_count;
        c->pin_count = c->row_count = c->near_count = 0;
        for (uint32_t k = 0; k < count; k++) {
            if (c->rows[k].body == body)
                continue;
            c->pin_count += c->rows[k].part == NONE;
            c->rows[c->row_count++] = c->rows[k];
        }
        if (c->row_count < count) {
            twill_index_body_pins(cloth);
            twill_cloth_wake(cloth);
        }
    }
}

void twill_uncouple_cloth(const twill_cloth *cloth) {
    for (uint32_t k = 0; cloth->coupling && k < cloth->coupling->row_count; k++)
        wake_body(cloth->coupling->rows[k].body);
}
