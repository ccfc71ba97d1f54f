/* Picks the contacts that the levels join. */
#include "constraints/contact/rows.h"
#include "multilevel/stack.h"

static uint32_t end_of(const island_contact *rows, uint32_t row, uint32_t end) {
    return index_of(rows->blocks[row / BLOCK].points[end][row % BLOCK]);
}

static void list_places(const island *isle, stack *s) {
    for (uint32_t k = 0; k < isle->cloth_count; k++) {
        const twill_cloth *cloth = isle->cloths[k];
        const vec3 shift = place_sub(cloth->origin, isle->cloths[0]->origin);
        for (uint32_t p = 0; p < padded_count(cloth->pattern); p++)
            s->places[cloth->contact->first + p] =
                record_of(vec3_add(record_xyz(cloth->particles.points[p]), shift),
                          cloth->particles.aims[p / BLOCK].inertia[p % BLOCK]);
    }
}

/* It bears a force, or lies so close that undoing the deepest overlap will give it one. */
static bool is_pressed(const island_contact *rows, uint32_t row, real gap, real deepest) {
    return rows->blocks[row / BLOCK].normal_force[row % BLOCK] > 0 ||
           gap < LEVELS(near_gap) * rows->pairs[row]->skin + LEVELS(overlap_share) * deepest;
}

/* Gravity may have moved one side and not the other, as when the lower ply is held up. */
static bool is_slow(const island *isle, const contact_pair *t) {
    const real most =
        (LEVELS(slow_speed) + vec3_length(isle->world->gravity) * isle->dt) * isle->dt;
    return vec3_dot(t->slip, t->slip) < most * most;
}

/* Each particle takes the normal of the row in which it has most weight. */
static void join_ends(const island_contact *rows, uint32_t row, stack *s) {
    const contact_pair *t = rows->pairs[row];
    for (uint32_t e = 0; e < end_count(t); e++) {
        const uint32_t p = end_of(rows, row, e);
        if (s->places[p].w > 0 && real_abs(t->weights[e]) > s->normals[p].w) {
            s->joined += s->normals[p].w == 0;
            s->normals[p] = record_of(t->normal, real_abs(t->weights[e]));
        }
    }
}

static bool holds_up_stack(const island_contact *rows, uint32_t row, const stack *s) {
    const contact_pair *t = rows->pairs[row];
    bool holds = true;
    for (uint32_t e = 0; holds && e < t->own; e++) {
        const uint32_t p = end_of(rows, row, e);
        holds = s->normals[p].w > 0 || !(s->places[p].w > 0) || t->weights[e] == 0;
    }
    return holds;
}

/* Most of its plies meet at creases, so the few flat places are not held from below alone. */
static bool is_heap(const island_contact *rows) {
    uint32_t flat = 0;
    uint32_t creased = 0;
    for (uint32_t b = 0; b < blocks_for(rows->row_count); b++) {
        flat += count_bits(rows->blocks[b].flat);
        creased += count_bits(rows->blocks[b].between_plies & ~rows->blocks[b].flat);
    }
    return creased > flat;
}

/* Rows on colliders join nothing, so a stack can land on one at any speed. */
static void pick_rows(const island *isle, const island_contact *rows, stack *s) {
    const real deepest = twill_measure_gaps(isle, s->gaps);
    uint32_t count = 0;
    bool loaded = false;
    for (uint32_t b = 0; b < blocks_for(rows->row_count); b++)
        for (uint64_t left = rows->blocks[b].flat; left;) {
            const uint32_t row = b * BLOCK + take_bit(&left);
            if (is_pressed(rows, row, s->gaps[row], deepest) && is_slow(isle, rows->pairs[row])) {
                s->sources[count++] = row;
                join_ends(rows, row, s);
            }
        }
    for (uint32_t row = 0; count > 0 && row < rows->row_count; row++)
        if (!(rows->blocks[row / BLOCK].between_plies >> row % BLOCK & 1) &&
            holds_up_stack(rows, row, s) && is_pressed(rows, row, s->gaps[row], deepest))
            s->sources[count++] = row;
    for (uint32_t k = 0; k < count; k++) {
        const uint32_t row = s->sources[k];
        s->overlap = real_max(-s->gaps[row] / rows->pairs[row]->skin, s->overlap);
        loaded =
            loaded || s->gaps[row] < 0 || rows->blocks[row / BLOCK].normal_force[row % BLOCK] > 0;
    }
    s->layout.row_count = loaded ? count : 0;
}

static bool is_stuck(const island_contact *rows, uint32_t row) {
    const contact_block *b = &rows->blocks[row / BLOCK];
    const real most = LEVELS(stuck_share) * b->friction[row % BLOCK] * b->normal_force[row % BLOCK];
    return vec3_length(block_get(&b->tangent_force, row % BLOCK)) < most;
}

/* Where a vertex lies on a triangle or under one, the corner nearest to it is its partner. */
static void find_supports(const island *isle, const island_contact *rows, const stack *s,
                          uint32_t *below) {
    const vec3 down = vec3_unit(isle->world->gravity);
    for (uint32_t p = 0; p < rows->particle_count; p++) {
        below[p] = NONE;
        s->feet[p] = p;
    }
    for (uint32_t k = 0; k < s->layout.row_count; k++) {
        const contact_pair *t = rows->pairs[s->sources[k]];
        const real rise = -vec3_dot(down, t->normal);
        if (!t->other || t->own > 1 || !(real_abs(rise) > LEVELS(upright)))
            continue;
        uint32_t nearest = 1;
        for (uint32_t e = 2; e < LOOSE_ENDS; e++)
            nearest = t->weights[e] < t->weights[nearest] ? e : nearest;
        const uint32_t upper = end_of(rows, s->sources[k], rise > 0 ? 0 : nearest);
        const bool stuck = is_stuck(rows, s->sources[k]);
        if (stuck || s->feet[upper] == upper)
            below[upper] = end_of(rows, s->sources[k], rise > 0 ? nearest : 0);
        s->feet[upper] = stuck ? below[upper] : s->feet[upper];
    }
}

/* Walks down from each particle to one whose ply is known, and then numbers the way it came. A way
 * that meets itself ends there. */
static void count_plies(const island *isle, const uint32_t *below, uint32_t *plies, stack *s) {
    const real reach = LEVELS(sweep_plies) * (real)isle->budget.iterations;
    for (uint32_t p = 0; p < s->layout.block_count * BLOCK; p++) {
        uint32_t length = 0;
        uint32_t at = p;
        for (; at != NONE && plies[at] == 0; at = below[at], length++)
            plies[at] = NONE;
        const uint32_t base = at == NONE || plies[at] == NONE ? 0 : plies[at];
        for (at = p; length > 0; at = below[at], length--)
            plies[at] = base + length;
        s->plies = plies[p] > s->plies ? plies[p] : s->plies;
        s->buried += (real)(plies[p] - 1) > reach;
    }
}

/* Follows each particle's `feet` down, for as long as the plies get lower. */
static void find_feet(const uint32_t *plies, stack *s) {
    for (uint32_t p = 0; p < s->layout.block_count * BLOCK; p++) {
        uint32_t lowest = p;
        while (plies[s->feet[lowest]] < plies[lowest])
            lowest = s->feet[lowest];
        s->feet[p] = lowest;
    }
}

bool twill_find_stack(const island *isle, arena *from, stack *found) {
    const island_contact *rows = contact_of(isle);
    if (!isle->self_contact || !rows || rows->row_count == 0 || is_heap(rows))
        return false;
    *found = (stack){.layout = {.block_count = rows->particle_count / BLOCK}};
    found->places = CARVE(from, record, rows->particle_count);
    found->normals = CARVE(from, record, rows->particle_count);
    found->sources = CARVE(from, uint32_t, rows->row_count);
    found->gaps = CARVE(from, real, rows->row_count);
    found->feet = CARVE(from, uint32_t, rows->particle_count);
    uint32_t *below = CARVE(from, uint32_t, rows->particle_count);
    uint32_t *plies = CARVE(from, uint32_t, rows->particle_count);
    if (from->failed)
        return false;
    list_places(isle, found);
    pick_rows(isle, rows, found);
    if (found->layout.row_count == 0)
        return false;
    find_supports(isle, rows, found, below);
    count_plies(isle, below, plies, found);
    find_feet(plies, found);
    return found->joined > 0;
}
