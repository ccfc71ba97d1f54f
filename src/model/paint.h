/* Fabric that changes while it runs. A painted cloth has its own copy of each baked figure that its
 * factors change, so a step does no more work than before. */
#ifndef TWILL_MODEL_PAINT_H
#define TWILL_MODEL_PAINT_H

#include "bake/rope.h"
#include "bake/surface.h"
#include "model/cloth.h"

/* The arrays of a cloth that has ever been painted. It keeps them when the paint is removed. */
typedef struct paint_room {
    real *factors[PAINT_KINDS];
    uint32_t *layers;
    layout own;       /* only the arrays of figures */
    bend_term *terms; /* on particles; NULL until bending differs from one to the next */
    uint32_t term_count;
    rope_slot *rope_slots;
} paint_room;

/* A mass or a stretch stiffness cannot be 0. */
static inline float least_factor(twill_paint kind) {
    return kind == TWILL_PAINT_DENSITY || kind == TWILL_PAINT_STRETCH ? 1 / TWILL_MAX_FACTOR : 0;
}

/* Each makes its arrays if they are not there yet, and gives false when memory runs out. Bending
 * that varies also needs the terms. */
bool twill_reserve_paint(twill_cloth *cloth, twill_paint kind);
bool twill_reserve_vertex_layers(twill_cloth *cloth);

/* Whether one kind of factor differs from particle to particle. */
bool twill_paint_varies(const twill_cloth *cloth, twill_paint kind);

/* Finds the figures that follow from the kinds whose bits are set, but for the masses. */
void twill_apply_paint(twill_cloth *cloth, uint32_t kinds);

/* Between the files that implement that. */
void twill_paint_bending(twill_cloth *cloth);
void twill_paint_rope(twill_cloth *cloth);

#endif
