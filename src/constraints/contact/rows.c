/* Makes rows of pairs, and adds them to the particles' loads before each sweep. */
#include "constraints/contact/rows.h"

#include "constraints/contact/recovery.h"
#include "constraints/contact/search.h"
#include "constraints/contact/travel.h"

#include <string.h>

enum {
    START_GRAIN = 8, /* blocks of rows */
    PRESS_GRAIN = 32,
    FEW_ROWS = 1024 /* are loaded sooner than a team is told */
};

static void reduce_vertex_pairs(const island *isle, island_contact *rows) {
    if (!isle->self_contact)
        return;
    pair_list *last = &rows->chunks[rows->chunk_count - 1].vertex_pairs;
    twill_carry_pairs(isle, 1, last);
    memset(rows->rivals, 0, rows->particle_count * sizeof *rows->rivals);
    for (uint32_t rank = 0; rank < 2; rank++)
        for (uint32_t i = 0; i < rows->chunk_count; i++)
            twill_rank_pairs(&rows->chunks[i].vertex_pairs, 0, rank, rows->rivals);
    for (uint32_t i = 0; i < rows->chunk_count; i++)
        twill_keep_winners(&rows->chunks[i].vertex_pairs, 0, rows->rivals);
    twill_carry_pairs(isle, 2, last);
}

static bool can_move(const contact_pair *t) {
    for (uint32_t e = 0; e < end_count(t); e++)
        if (cloth_at(t, e)->particles.points[t->particles[e]].w > 0)
            return true;
    return false;
}

/* Releases a vertex that slips already, if its row would pull it too far in this substep. */
static void release_early(const island *isle, const contact_pair *t) {
    const uint32_t own = t->particles[0];
    if (t->other || t->own > 1 || !(t->cloth->contact->marks[own] & SLIPS) ||
        contact_of(isle)->drive == LEFT_ALONE)
        return;
    const real overlap = real_min(t->distance, t->core) - t->height - vec3_dot(t->normal, t->slip);
    const vec3 pushed = vec3_step(record_xyz(t->cloth->particles.points[own]), overlap, t->normal);
    if (overlap > 0 && twill_would_tear(t->cloth, own, pushed, RELEASED))
        set_marks(t->cloth, own, RELEASED | SUSPECT);
}

static bool gives_way(const contact_pair *t) {
    if (!((t->cloth->contact->marked | cloth_at(t, end_count(t) - 1)->contact->marked) &
          (RELEASED | THREADED)))
        return false;
    const uint32_t marks = pair_marks(t);
    if (!t->other)
        return marks & RELEASED || (marks & THREADED && !t->untangling && twill_bars_way_out(t));
    if (marks & TORN_FREE)
        distrust(t->cloth, t->feature / FEATURES);
    return marks & TORN_FREE;
}

static uint32_t list_count(const island_contact *rows) {
    return 2 * rows->chunk_count + 1;
}

static const pair_list *list_at(const island_contact *rows, uint32_t i) {
    const uint32_t chunks = rows->chunk_count;
    return i < chunks       ? &rows->chunks[i].pairs
           : i < 2 * chunks ? &rows->chunks[i - chunks].vertex_pairs
                            : &rows->untangling;
}

/* Rows with one end go first, so that their blocks fetch one point. */
static void list_rows(const island *isle, island_contact *rows) {
    heap *own = &isle->memory->heap;
    size_t most = 0;
    for (uint32_t i = 0; i < list_count(rows); i++)
        most += list_at(rows, i)->count;
    if (most > TWILL_MAX_CONTACTS) {
        rows->trouble = TWILL_LIMIT_EXCEEDED;
        most = TWILL_MAX_CONTACTS;
    }
    if (most > rows->row_capacity) {
        uint32_t roomy = (uint32_t)(most + most / 2) + 4 * BLOCK;
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): it is an array of pointers */
        if (RESERVE(own, rows->pairs, roomy) && RESERVE(own, rows->blocks, blocks_for(roomy)))
            rows->row_capacity = roomy;
        else
            rows->trouble = TWILL_OUT_OF_MEMORY;
    }
    most = most < rows->row_capacity ? most : rows->row_capacity;
    rows->row_count = 0;
    for (uint32_t i = 0; i < rows->chunk_count; i++)
        for (uint32_t n = 0;
             rows->chunks[i].cloth->contact->marked & SLIPS && n < rows->chunks[i].pairs.count; n++)
            release_early(isle, &rows->chunks[i].pairs.items[n]);
    for (uint32_t several = 0; several < 2; several++) {
        for (uint32_t i = 0; i < list_count(rows); i++) {
            const pair_list *list = list_at(rows, i);
            if (!several && i >= rows->chunk_count)
                break;
            for (uint32_t n = 0; n < list->count && rows->row_count < most; n++)
                if ((end_count(&list->items[n]) > 1) == several && can_move(&list->items[n]) &&
                    !gives_way(&list->items[n]))
                    rows->pairs[rows->row_count++] = &list->items[n];
        }
    }
}

/* A vertex slides from one feature to the next, so its contact is known by its normal. */
static const cached_contact *recall(const contact_pair *t) {
    const cloth_contact *c = t->cloth->contact;
    if (t->own > 1)
        return t->cached == NONE ? NULL : &c->cache[t->cached];
    for (uint32_t at = c->first_cached[t->feature]; at != NONE; at = c->cache[at].next) {
        const cached_contact *m = &c->cache[at];
        if (m->body == t->body && vec3_dot(m->normal, t->normal) > TUNED(same_contact))
            return m;
    }
    return NULL;
}

/* Whether the cloth is squeezed between two rigid pads that face each other. */
static bool is_gripped(const island *isle, const contact_pair *t) {
    const cloth_contact *c = t->cloth->contact;
    if (t->other || t->untangling || !(real_abs(t->distance - t->core) < REAL(0.9) * t->skin) ||
        isle->world->contact->colliders[t->body]->deforming)
        return false;
    for (uint32_t at = c->first_cached[t->feature]; at != NONE; at = c->cache[at].next)
        if (!(c->cache[at].body & CLOTH_BODY) &&
            vec3_dot(c->cache[at].normal, t->normal) < -TUNED(same_contact))
            return true;
    return false;
}

/* Whether a pair only rests or slides. A stiff row would drag it along, or make pressed plies
 * squirm. */
static bool is_resting(const contact_pair *t) {
    return real_abs(vec3_dot(t->normal, t->slip)) <
               TUNED(still) * (t->skin + vec3_length(t->slip)) &&
           t->distance - t->core > t->skin / 2;
}

/* The part of two plies' relative motion that only comes from their turning together, a gap apart.
 * It is no slip: friction that fought it would wind a roll of cloth ever tighter. */
static vec3 turning(const contact_pair *t) {
    /* Two sides of the triangle, or the two edges. The normal turns to stay square to both. */
    const uint32_t ends[2][2] = {{t->own == 1 ? 3 : 0, 1}, {t->own == 3 ? 0 : 3, 2}};
    vec3 side[2];
    real tilt[2];
    for (uint32_t k = 0; k < 2; k++) {
        const uint32_t a = t->particles[ends[k][0]];
        const uint32_t b = t->particles[ends[k][1]];
        const record *start = cloth_at(t, ends[k][0])->particles.start;
        const record *points = cloth_at(t, ends[k][0])->particles.points;
        side[k] = vec3_sub(record_xyz(start[b]), record_xyz(start[a]));
        tilt[k] = vec3_dot(
            t->normal, vec3_sub(side[k], vec3_sub(record_xyz(points[b]), record_xyz(points[a]))));
    }
    /* Parallel edges say nothing of a turn about themselves, so the diagonal is raised a little. */
    const real first = REAL(1.02) * vec3_dot(side[0], side[0]);
    const real second = REAL(1.02) * vec3_dot(side[1], side[1]);
    const real mixed = vec3_dot(side[0], side[1]);
    const real determinant = first * second - mixed * mixed;
    if (!(determinant > 0))
        return (vec3){0, 0, 0};
    const vec3 turn = vec3_step(vec3_scale(second * tilt[0] - mixed * tilt[1], side[0]),
                                first * tilt[1] - mixed * tilt[0], side[1]);
    return vec3_scale(real_min(t->distance, t->skin) / determinant,
                      vec3_step(turn, -vec3_dot(turn, t->normal), t->normal));
}

/* Flat triangles catch on a ridge where smooth cloth would slide, as if its friction were higher by
 * the slope between the two. This gives that slope's sine, to be taken off again. */
static real facet_slope(const contact_pair *t) {
    const adjacency *fans = &t->cloth->contact->shared->fans;
    vec3 smooth = {0, 0, 0};
    for (uint32_t e = 0; e < t->own; e++) {
        vec3 sum = {0, 0, 0};
        for (uint32_t i = fans->starts[t->particles[e]]; i < fans->starts[t->particles[e] + 1]; i++)
            sum = vec3_add(sum, triangle_normal(t->cloth, fans->items[i]));
        smooth = vec3_step(smooth, t->weights[e], vec3_unit(sum));
    }
    return vec3_length(vec3_cross(vec3_unit(smooth), t->normal));
}

static real friction_of(const island *isle, const contact_pair *t, bool gripped) {
    const bool holds = gripped || (t->other && contact_of(isle)->drive == LEFT_ALONE);
    if (t->untangling || pair_marks(t) & (holds ? THREADED : SLIPS | THREADED))
        return 0;
    const bool on_ridge = !t->other && t->own > 1 && t->cached != NONE && !gripped;
    return on_ridge ? real_max(t->friction - facet_slope(t), 0) : t->friction;
}

static void fill_row(const island *isle, const contact_pair *t, contact_block *b, uint32_t lane) {
    uint32_t ends = end_count(t);
    for (uint32_t e = 0; e < ends; e++) {
        b->points[e][lane] = ref_of(cloth_at(t, e)->contact->first + t->particles[e]);
        b->weights[e][lane] = t->weights[e];
    }
    b->ends = ends > b->ends ? ends : b->ends;
    b->between_plies |= (uint32_t)(t->other != NULL) << lane;
    b->flat |= (uint32_t)(t->other && lies_flat(t)) << lane;
    block_set(&b->normal, lane, t->normal);
    block_set(&b->offset, lane,
              t->other && !t->untangling ? vec3_sub(t->slip, turning(t)) : t->slip);
    b->clearance[lane] = t->height - row_target(t, isle->dt);
    const bool gripped = is_gripped(isle, t);
    b->friction[lane] = friction_of(isle, t, gripped);
    real penalty = t->other ? TUNED(cloth_penalty) : ends == 1 ? TUNED(collider_penalty) : 0;
    b->stiffness[lane] =
        real_max(penalty * (real)isle->budget.iterations, gripped ? TUNED(grip_penalty) : 1);
    if (contact_of(isle)->drive >= (t->other ? SQUEEZED : CARRIED) && !is_resting(t))
        b->stiffness[lane] =
            real_max(b->stiffness[lane],
                     TUNED(driven_penalty) * t->cloth->job.step.penalty * isle->dt * isle->dt);
    const cached_contact *m = t->untangling ? NULL : recall(t);
    if (m) {
        const real more = t->other ? TUNED(ply_keep) / TUNED(rows).keep - 1 : 0;
        const vec3 force = vec3_step(m->force, more * vec3_dot(m->force, t->normal), t->normal);
        block_set(&b->tangent_force, lane, vec3_scale(m->lasting, force));
        block_set(&b->anchor, lane, m->anchor);
        b->spread[lane] = m->lasting * vec3_dot(m->force, m->normal) / t->skin;
    }
}

/* What the loops over blocks share. */
typedef struct row_pass {
    const island *isle;
    const island_contact *rows;
    const contact_kernels *kernels;
    const record *points;
    real rate;
} row_pass;

static row_pass prepare_pass(const island *isle, real rate) {
    const island_contact *rows = contact_of(isle);
    for (uint32_t i = 0; isle->cloth_count > 1 && i < isle->cloth_count; i++) {
        const twill_cloth *cloth = isle->cloths[i];
        memcpy(rows->joined + cloth->contact->first, cloth->particles.points,
               padded_count(cloth->pattern) * sizeof(record));
    }
    return (row_pass){isle, rows, &isle->world->kernels.contact,
                      isle->cloth_count > 1 ? rows->joined : isle->cloths[0]->particles.points,
                      rate};
}

static void start_blocks(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const row_pass *pass = context;
    const island_contact *rows = pass->rows;
    for (uint32_t i = begin; i < end; i++) {
        contact_block *b = &rows->blocks[i];
        memset(b, 0, offsetof(contact_block, forces));
        for (uint32_t row = i * BLOCK; row < rows->row_count && row < (i + 1) * BLOCK; row++)
            fill_row(pass->isle, rows->pairs[row], b, row % BLOCK);
        pass->kernels->start_contacts(b, 1, pass->points, &TUNED(rows));
        for (uint32_t row = i * BLOCK; row < rows->row_count && row < (i + 1) * BLOCK; row++)
            if (!rows->pairs[row]->other)
                b->stiffness[row % BLOCK] += rows->pairs[row]->cloth->levels.carried_mass /
                                             (pass->isle->dt * pass->isle->dt);
    }
}

static bool add_ends(heap *from, bucket *to, contact_ends ends) {
    if (to->count == to->capacity) {
        if (!RESERVE(from, to->ends, 2 * to->count + BLOCK))
            return false;
        to->capacity = 2 * to->count + BLOCK;
    }
    to->ends[to->count++] = ends;
    return true;
}

static uint64_t ends_within(const contact_block *b, uint64_t ends, uint32_t first, uint32_t count) {
    uint64_t within = 0;
    while (ends) {
        uint32_t end = take_bit(&ends);
        within |= (uint64_t)(index_of(b->points[end / BLOCK][end % BLOCK]) - first < count) << end;
    }
    return within;
}

/* Shares out a block's ends, a bucket at a time. */
static void fill_buckets(const island *isle, island_contact *rows, uint32_t block) {
    const contact_block *b = &rows->blocks[block];
    for (uint64_t left = b->moving; left;) {
        uint32_t end = lowest_bit(left);
        const contact_pair *t = rows->pairs[block * BLOCK + end % BLOCK];
        const twill_cloth *cloth = cloth_at(t, end / BLOCK);
        uint32_t part = t->particles[end / BLOCK] / rows->bucket_size;
        uint32_t first = part * rows->bucket_size;
        uint32_t rest = padded_count(cloth->pattern) - first;
        uint64_t ends = rows->bucket_count == 1
                            ? left
                            : ends_within(b, left, cloth->contact->first + first,
                                          rest < rows->bucket_size ? rest : rows->bucket_size);
        if (!add_ends(&isle->memory->heap, &rows->buckets[cloth->contact->first_bucket + part],
                      (contact_ends){ends, block}))
            rows->trouble = TWILL_OUT_OF_MEMORY;
        left &= ~ends;
    }
}

void twill_start_rows(const island *isle) {
    island_contact *rows = contact_of(isle);
    reduce_vertex_pairs(isle, rows);
    list_rows(isle, rows);
    rows->load_count = 0;
    if (rows->row_count == 0)
        return;
    row_pass pass = prepare_pass(isle, 0);
    twill_team_for(isle->crew, isle->worker, blocks_for(rows->row_count), START_GRAIN, start_blocks,
                   &pass);
    /* Each particle adds up its rows in one order, however the particles are shared out. */
    for (uint32_t i = 0; i < rows->bucket_count; i++)
        rows->buckets[i].count = 0;
    for (uint32_t block = 0; block < blocks_for(rows->row_count); block++)
        fill_buckets(isle, rows, block);
}

static void press_blocks(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const row_pass *pass = context;
    pass->kernels->press_contacts(pass->rows->blocks + begin, end - begin, pass->points,
                                  pass->rate);
}

static void load_buckets(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const row_pass *pass = context;
    for (const bucket *b = pass->rows->buckets + begin; b < pass->rows->buckets + end; b++)
        pass->kernels->load_contacts(pass->rows->blocks, b->ends, b->count,
                                     b->cloth->contact->first, &b->cloth->particles);
}

void twill_load_rows(const island *isle, bool first_sweep) {
    row_pass pass = prepare_pass(isle, first_sweep ? 0 : TUNED(rows).rate);
    contact_of(isle)->load_count++;
    team *crew = pass.rows->row_count > FEW_ROWS ? isle->crew : NULL;
    twill_team_for(crew, isle->worker, blocks_for(pass.rows->row_count), PRESS_GRAIN, press_blocks,
                   &pass);
    twill_team_for(crew, isle->worker, pass.rows->bucket_count, 1, load_buckets, &pass);
}

real twill_measure_gaps(const island *isle, real *gaps) {
    const row_pass pass = prepare_pass(isle, 0);
    real deepest = 0;
    for (uint32_t row = 0; row < pass.rows->row_count; row++) {
        const contact_block *b = &pass.rows->blocks[row / BLOCK];
        const uint32_t l = row % BLOCK;
        vec3 sum = block_get(&b->offset, l);
        for (uint32_t e = 0; e < b->ends; e++)
            sum = vec3_step(sum, b->weights[e][l],
                            record_xyz(pass.points[index_of(b->points[e][l])]));
        gaps[row] = vec3_dot(block_get(&b->normal, l), sum);
        deepest = real_max(-gaps[row], deepest);
    }
    return deepest;
}

static void finish_blocks(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const row_pass *pass = context;
    pass->kernels->finish_contacts(pass->rows->blocks + begin, end - begin, pass->points,
                                   &TUNED(rows));
}

void twill_finish_rows(const island *isle) {
    const island_contact *rows = contact_of(isle);
    if (!rows || rows->row_count == 0)
        return;
    row_pass pass = prepare_pass(isle, 0);
    twill_team_for(isle->crew, isle->worker, blocks_for(rows->row_count), PRESS_GRAIN,
                   finish_blocks, &pass);
}
