/* Bending under paint. A weight between two particles is a sum over terms, whose parts cancel on a
 * flat sheet. Scaled by factors that vary, the weights would no longer cancel, and the sheet would
 * buckle by itself. So each term is scaled as a whole, and they are summed again. */
#include "model/paint.h"

static void scale_blocks(real_block *own, const real_block *baked, uint32_t count, real factor) {
    for (uint32_t slot = 0; baked && slot < count; slot++)
        for (uint32_t l = 0; l < BLOCK; l++)
            own[slot].of[l] = factor * baked[slot].of[l];
}

/* Adds to the weight in the first of a particle's slots that names `item`, if there is one. */
static bool add_weight(const ref_block *refs, real_block *weights, uint32_t count, uint32_t l,
                       uint32_t item, real weight) {
    for (uint32_t k = 0; k < count; k++)
        if (index_of(refs[k].of[l]) == item) {
            weights[k].of[l] += weight;
            return true;
        }
    return false;
}

static void add_link(const link_table *links, uint32_t p, uint32_t item, real weight) {
    const span slots = links->spans[p / BLOCK];
    add_weight(links->refs + slots.first, links->weights + slots.first, slots.count, p % BLOCK,
               item, weight);
}

/* Both ends of a link add the same products in the same order. */
static void add_term(const layout *shape, const bend_term *term, uint32_t at, real factor) {
    const uint32_t p = term->nodes[at];
    const block_plan *plan = &shape->plans[p / BLOCK];
    for (uint32_t k = 0; k < term->node_count; k++) {
        const real weight = -factor * (term->weights[at] * term->weights[k]);
        if (k != at && weight != 0 &&
            !add_weight(shape->others + plan->edges.first, shape->bends + plan->first_edge,
                        plan->edges.count, p % BLOCK, term->nodes[k], weight))
            add_link(&shape->wings, p, term->nodes[k], weight);
    }
    for (uint32_t k = 0; k < term->face_count; k++)
        add_link(&shape->curls, p, term->faces[k], factor * (term->weights[at] * term->curls[k]));
}

void twill_paint_bending(twill_cloth *cloth) {
    const layout *baked = &cloth->pattern->layout;
    const layout *own = &cloth->job.layout;
    const paint_room *room = cloth->paint.room;
    const real *factors = cloth->paint.factors[TWILL_PAINT_BEND];
    const bool varies = twill_paint_varies(cloth, TWILL_PAINT_BEND);
    const real common = varies ? 0 : factors[0];
    scale_blocks(own->bends, baked->bends, baked->edge_slots, common);
    scale_blocks(own->wings.weights, baked->wings.weights, baked->wings.slot_count, common);
    scale_blocks(own->curls.weights, baked->curls.weights, baked->curls.slot_count, common);
    for (uint32_t n = 0; varies && n < room->term_count; n++) {
        const bend_term *term = &room->terms[n];
        real sum = 0;
        for (uint32_t k = 0; k < term->node_count; k++)
            sum += factors[term->nodes[k]];
        for (uint32_t k = 0; k < term->node_count; k++)
            add_term(own, term, k, sum / (real)term->node_count);
    }
}
