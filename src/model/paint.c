#include "model/paint.h"

static bool reserve_room(twill_cloth *cloth) {
    return RESERVE(&cloth->heap, cloth->paint.room, 1);
}

/* Makes `own` a copy of `baked`, if there is such an array. */
static bool copy_once(heap *from, void *own, const void *baked, size_t count, size_t item_size) {
    void *copy;
    memcpy((void *)&copy, own, sizeof copy);
    if (copy || !baked)
        return true;
    copy = twill_heap_take(from, count, item_size);
    if (copy)
        memcpy(copy, baked, count * item_size);
    memcpy(own, (const void *)&copy, sizeof copy);
    return copy != NULL;
}

static bool reserve_figures(twill_cloth *cloth, twill_paint kind) {
    const layout *baked = &cloth->pattern->layout;
    const uint32_t faces = blocks_for(cloth->pattern->triangle_count);
    const rope_layout *rope = cloth->pattern->rope;
    if (rope && kind == TWILL_PAINT_BEND &&
        !copy_once(&cloth->heap, (void *)&cloth->paint.room->rope_slots, rope->slots,
                   rope->slot_count, sizeof *rope->slots))
        return false;
#define COPY(array, count)                                                                         \
    copy_once(&cloth->heap, (void *)&cloth->paint.room->own.array, baked->array, count,            \
              sizeof *baked->array)
    if (kind == TWILL_PAINT_DENSITY || kind == TWILL_PAINT_STRETCH)
        return COPY(springs, baked->edge_slots) && COPY(woven, baked->edge_slots) &&
               COPY(weave, faces) && COPY(strands.slots, baked->strands.slot_count);
    if (kind == TWILL_PAINT_BEND)
        return COPY(bends, baked->edge_slots) && COPY(wings.weights, baked->wings.slot_count) &&
               COPY(curls.weights, baked->curls.slot_count);
    return kind == TWILL_PAINT_FRICTION || COPY(air, faces);
#undef COPY
}

bool twill_reserve_paint(twill_cloth *cloth, twill_paint kind) {
    return reserve_room(cloth) &&
           RESERVE(&cloth->heap, cloth->paint.room->factors[kind],
                   padded_count(cloth->pattern) + 1) &&
           reserve_figures(cloth, kind);
}

bool twill_reserve_vertex_layers(twill_cloth *cloth) {
    return reserve_room(cloth) &&
           RESERVE(&cloth->heap, cloth->paint.room->layers, padded_count(cloth->pattern) + 1);
}

bool twill_paint_varies(const twill_cloth *cloth, twill_paint kind) {
    const real *factors = cloth->paint.factors[kind];
    for (uint32_t p = 0; factors && p < padded_count(cloth->pattern); p++)
        if (cloth->pattern->vertex_of[p] != NONE && factors[p] != factors[0])
            return true;
    return false;
}

static real face_factor(const twill_cloth *cloth, twill_paint kind, uint32_t t) {
    const uint32_t *corners = cloth->pattern->triangles[t];
    return (factor_at(cloth, kind, corners[0]) + factor_at(cloth, kind, corners[1]) +
            factor_at(cloth, kind, corners[2])) /
           3;
}

static void paint_air(const twill_cloth *cloth) {
    const air_block *baked = cloth->pattern->layout.air;
    for (uint32_t t = 0; baked && t < cloth->pattern->triangle_count; t++) {
        air_block *own = &cloth->job.layout.air[t / BLOCK];
        const uint32_t l = t % BLOCK;
        own->drag[l] = baked[t / BLOCK].drag[l] * face_factor(cloth, TWILL_PAINT_DRAG, t);
        own->lift[l] = baked[t / BLOCK].lift[l] * face_factor(cloth, TWILL_PAINT_LIFT, t);
    }
}

/* A face's rows may be only as stiff as its lightest corner can bear. */
static void paint_weave(const twill_cloth *cloth, uint32_t t) {
    const weave_block *baked = &cloth->pattern->layout.weave[t / BLOCK];
    weave_block *own = &cloth->job.layout.weave[t / BLOCK];
    const real stretch = face_factor(cloth, TWILL_PAINT_STRETCH, t);
    const uint32_t l = t % BLOCK;
    real lightest = TWILL_MAX_FACTOR;
    for (int k = 0; k < 3; k++)
        lightest = real_min(factor_at(cloth, TWILL_PAINT_DENSITY, cloth->pattern->triangles[t][k]),
                            lightest);
    for (int row = 0; row < WEAVE_ROWS; row++) {
        own->stiffness[row][l] = real_min(stretch * baked->stiffness[row][l], RIGID);
        own->inertia[row][l] = lightest * baked->inertia[row][l];
    }
}

/* Undoes side_number. */
static uint32_t side_triangle(uint32_t side) {
    return side / (3 * BLOCK) * BLOCK + side % BLOCK;
}

static void paint_edge(const twill_cloth *cloth, uint32_t p, uint32_t k) {
    const layout *baked = &cloth->pattern->layout;
    const layout *own = &cloth->job.layout;
    const block_plan *plan = &baked->plans[p / BLOCK];
    const uint32_t edge = plan->first_edge + k;
    const uint32_t l = p % BLOCK;
    const uint32_t other = index_of(baked->others[plan->edges.first + k].of[l]);
    const real mean =
        (factor_at(cloth, TWILL_PAINT_STRETCH, p) + factor_at(cloth, TWILL_PAINT_STRETCH, other)) /
        2;
    if (baked->springs)
        own->springs[edge].of[l] = real_min(mean * baked->springs[edge].of[l], RIGID);
    if (!baked->woven)
        return;
    real most = 0;
    for (int side = 0; side < 2; side++) {
        const uint32_t t = side_triangle(baked->woven[edge].sides[side][l]);
        if (t < cloth->pattern->triangle_count)
            most = real_max(face_factor(cloth, TWILL_PAINT_STRETCH, t), most);
    }
    own->woven[edge].most[l] = most * baked->woven[edge].most[l];
}

static void paint_strands(const twill_cloth *cloth) {
    const strand_table *baked = &cloth->pattern->layout.strands;
    for (uint32_t slot = 0; slot < baked->slot_count; slot++)
        for (uint32_t l = 0; l < BLOCK; l++) {
            const strand_slot *from = &baked->slots[slot];
            strand_slot *to = &cloth->job.layout.strands.slots[slot];
            if (from->rest[l] == 0)
                continue;
            const uint32_t p = index_of(from->particle[l]);
            const real give =
                2 / (factor_at(cloth, TWILL_PAINT_STRETCH, p) +
                     factor_at(cloth, TWILL_PAINT_STRETCH, index_of(from[1].particle[l])));
            to->compliance[l] = give * from->compliance[l];
            to->saturation[l] =
                give * factor_at(cloth, TWILL_PAINT_DENSITY, p) * from->saturation[l];
        }
}

static void paint_rows(const twill_cloth *cloth) {
    const twill_pattern *pattern = cloth->pattern;
    for (uint32_t t = 0; pattern->layout.weave && t < pattern->triangle_count; t++)
        paint_weave(cloth, t);
    for (uint32_t b = 0; b < pattern->block_count; b++)
        for (uint32_t k = 0; k < pattern->layout.plans[b].edges.count; k++)
            for (uint32_t l = 0; l < pattern->layout.plans[b].live; l++)
                paint_edge(cloth, b * BLOCK + l, k);
    paint_strands(cloth);
}

/* What the budget goes by follows from stiffness over mass. */
static void paint_scales(twill_cloth *cloth) {
    const twill_pattern *pattern = cloth->pattern;
    pattern_scales *scales = &cloth->scales;
    double bend = 0;
    double stretch = 0;
    real softest = UNLIMITED;
    for (uint32_t p = 0; p < padded_count(pattern); p++) {
        if (pattern->vertex_of[p] == NONE)
            continue;
        const real lightness = 1 / factor_at(cloth, TWILL_PAINT_DENSITY, p);
        bend += lightness * factor_at(cloth, TWILL_PAINT_BEND, p);
        stretch += lightness * factor_at(cloth, TWILL_PAINT_STRETCH, p);
        softest = real_min(lightness * factor_at(cloth, TWILL_PAINT_STRETCH, p), softest);
    }
    bend /= pattern->info.particle_count;
    *scales = pattern->scales;
    scales->flex *= real_sqrt((real)bend);
    scales->bending_length *= twill_cube_root((real)bend);
    scales->shear_penalty *= (real)(stretch / pattern->info.particle_count);
    scales->stretch_speed *= real_sqrt(softest);
}

static uint32_t kinds_in_use(const twill_cloth *cloth) {
    uint32_t kinds = 0;
    for (uint32_t kind = 0; kind < PAINT_KINDS; kind++)
        kinds |= (uint32_t)(cloth->paint.factors[kind] != NULL) << kind;
    return kinds;
}

void twill_apply_paint(twill_cloth *cloth, uint32_t kinds) {
    const uint32_t rows = 1U << TWILL_PAINT_DENSITY | 1U << TWILL_PAINT_STRETCH;
    const uint32_t bending = 1U << TWILL_PAINT_BEND;
    const uint32_t air = 1U << TWILL_PAINT_DRAG | 1U << TWILL_PAINT_LIFT;
    const uint32_t used = kinds_in_use(cloth);
    const layout *baked = &cloth->pattern->layout;
    const layout *own = &cloth->paint.room->own;
    layout *shape = &cloth->job.layout;
    const layout *from = used & rows ? own : baked;
    shape->springs = from->springs;
    shape->woven = from->woven;
    shape->weave = from->weave;
    shape->strands.slots = from->strands.slots;
    from = used & bending ? own : baked;
    shape->bends = from->bends;
    shape->wings.weights = from->wings.weights;
    shape->curls.weights = from->curls.weights;
    shape->air = (used & air ? own : baked)->air;
    if (used & rows && kinds & rows)
        paint_rows(cloth);
    if (used & kinds & bending)
        twill_paint_bending(cloth);
    if (used & air && kinds & air)
        paint_air(cloth);
    if (kinds & (rows | bending)) {
        if (cloth->pattern->rope)
            twill_paint_rope(cloth);
        paint_scales(cloth);
        cloth->load_changes++;
    }
}
