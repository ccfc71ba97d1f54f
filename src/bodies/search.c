/* Finds each body's manifolds. A pair that has hardly moved keeps those that it has, and new ones
 * take over the forces of the old. A body writes only to its own, so workers share the bodies. */
#include "bodies/points.h"
#include "collide/convex/touch.h"
#include "constraints/contact/state.h"

enum {
    GRAIN = 16 /* bodies */
};

/* What a search says of a body. */
enum {
    STIRRED = 1,
    RELINKED = 2
};

#define FIRST_BODY_KEY 0x80000000U
#define LAST_KEY UINT32_MAX

typedef struct search {
    twill_world *world;
    body_work *work;
    real start, end; /* s */
} search;

/* One body's part in it. Its old manifolds with the partner in hand are `old` to `old_end`. */
typedef struct body_search {
    const search *all;
    search_scratch *scratch;
    twill_body *body, *other;
    twill_collider *collider;
    uint32_t old, old_end, filled; /* bytes */
    bool stirred;                  /* by something that has changed */
} body_search;

uint32_t twill_contact_key(const body_contact *contact) {
    return other_of(contact) ? FIRST_BODY_KEY + other_of(contact)->index
                             : collider_of(contact)->index;
}

static bool is_changing(const twill_collider *collider) {
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-*): the same bits are meant */
    const bool moves = memcmp(&collider->poses[0], &collider->poses[1], sizeof(rigid)) != 0;
    return moves || collider->deforming || collider->fresh;
}

FORCE_INLINE void bound_body(uint32_t n, const search *all, uint32_t index) {
    const body_tuning *table = &all->world->tuning->bodies;
    const twill_body *body = all->world->bodies->bodies[index];
    const real seconds = all->end - all->start;
    real *low = all->work->boxes + (size_t)index * 2 * n;
    real *high = low + n;
    if (!body->settings.layers) {
        low[0] = 1;
        high[0] = 0;
        return;
    }
    const real turning = all->work->turnings[index] =
        real_min(seconds * norm_n(planes_of(n), body->spin), 1) * turning_reach(body);
    real pull[MOST_N];
    for (uint32_t i = 0; i < n; i++)
        pull[i] =
            body->push[i] / body->mass + body->settings.gravity_scale * gravity_on(all->world, i);
    const real thickness = body->shape->thickness;
    const real margin = all->work->margins[index] =
        table->margin * thickness + seconds * seconds / 2 * norm_n(n, pull) + turning +
        real_min(seconds * norm_n(n, body->velocity), table->speed_margin * thickness);
    twill_shape_bounds(body->shape, body->frame, low, high);
    for (uint32_t i = 0; i < n; i++) {
        const real at = (real)body->position[i];
        const real slack = margin + 2 * FLT_EPSILON * real_abs(at);
        low[i] = at + (low[i] - slack + real_min(seconds * body->velocity[i], 0));
        high[i] = at + (high[i] + slack + real_max(seconds * body->velocity[i], 0));
    }
}

static void bound_bodies(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const search *all = context;
    (void)worker;
    for (uint32_t k = begin; k < end; k++) {
        if (k + AHEAD < end && all->world->bodies->bodies[k]->settings.layers)
            prefetch_body(all->world->dimensions, all->world->bodies->bodies[k + AHEAD]);
        WITH_N(all->world->dimensions, bound_body, all, k);
    }
}

/* NULL if memory ran out. */
static void *append(body_search *s, uint32_t bytes) {
    search_scratch *scratch = s->scratch;
    if (s->filled + bytes > scratch->room) {
        if (!RESERVE(&s->all->world->heap, scratch->contacts, 2 * (size_t)(s->filled + bytes))) {
            scratch->starved = true;
            return NULL;
        }
        scratch->room = 2 * (size_t)(s->filled + bytes);
    }
    s->filled += bytes;
    return scratch->contacts + s->filled - bytes;
}

/* The old manifold of the same parts that faces most nearly the same way, or NULL. */
FORCE_INLINE body_contact *forerunner(uint32_t n, const body_search *s, const body_contact *made) {
    body_contact *best = NULL;
    real best_cosine = s->all->world->tuning->bodies.same_side;
    for (uint32_t at = s->old; at < s->old_end;) {
        body_contact *old = contact_at(s->body, at);
        if (!old)
            break;
        const real cosine = dot_n(n, old->data, made->data);
        at += contact_bytes(n, old);
        if (old->data[MANIFOLD_DRIFT(n)] >= 0 && old->part_a == made->part_a &&
            (collider_of(made) || old->part_b == made->part_b) && cosine > best_cosine) {
            best = old;
            best_cosine = cosine;
        }
    }
    return best;
}

FORCE_INLINE void take_manifold(uint32_t n, body_search *s, const manifold *found) {
    const body_contact head = {.partner = s->other ? (void *)s->other : s->collider,
                               .part_a = (uint16_t)found->part_a,
                               .part_b = (uint16_t)found->part_b,
                               .count = (uint8_t)found->count,
                               .walled = !s->other,
                               .moving = s->collider && is_changing(s->collider)};
    body_contact *made = append(s, contact_bytes(n, &head));
    if (!made)
        return;
    memset(made, 0, contact_bytes(n, &head));
    *made = head;
    real *data = made->data;
    data[MANIFOLD_RADII(n)] = s->body->shape->parts[found->part_a].radius;
    data[MANIFOLD_RADII(n) + 1] = s->other ? s->other->shape->parts[found->part_b].radius : 0;
    /* The velocities of a moving collider hold for this step alone. */
    data[MANIFOLD_DRIFT(n)] = head.moving ? TWILL_MAX_COORDINATE : 0;
    data[MANIFOLD_CLOSING(n)] = -1;
    const touch_point *deepest = found->points;
    for (uint32_t p = 0; p < found->count; p++) {
        const touch_point *from = &found->points[p];
        real *point = contact_point(made, n, p);
        deepest = from->gap < deepest->gap ? from : deepest;
        for (uint32_t i = 0; i < n; i++) {
            point[POINT_ARM + i] = from->arm_a[i];
            point[POINT_OFFSET(n) + i] = from->gap * found->normal[i];
        }
        for (uint32_t i = 0; head.moving && i < n && i < 3; i++)
            point[POINT_REALS(n) + i] = from->moves[i] / s->all->work->dt;
    }
    for (uint32_t i = 0; i < n; i++) {
        data[MANIFOLD_NORMAL + i] = found->normal[i];
        data[MANIFOLD_SHIFT(n) + i] = s->other ? deepest->arm_b[i] - deepest->arm_a[i] : 0;
    }
    body_contact *old = forerunner(n, s, made);
    if (old)
        inherit(n, old, made);
}

static void on_manifold(void *context, const manifold *found) {
    body_search *s = context;
    WITH_N(s->all->world->dimensions, take_manifold, s, found);
}

/* Moves on to the old manifolds with this key. Those that it passes have lost their partner. */
FORCE_INLINE void seek(uint32_t n, body_search *s, uint32_t key) {
    s->old = s->old_end;
    for (const body_contact *old = contact_at(s->body, s->old_end);
         old && twill_contact_key(old) <= key; old = contact_at(s->body, s->old_end)) {
        s->old_end += contact_bytes(n, old);
        if (twill_contact_key(old) < key) {
            s->old = s->old_end;
            s->stirred |= has_touched(n, old);
        }
    }
}

/* Whether a pair that has moved by `drift` since it was last met stays within what the margins
 * allow for. `travel` is the body's against its partner. */
FORCE_INLINE bool is_calm(uint32_t n, const body_search *s, const real *travel, real drift) {
    const twill_body *a = s->body;
    const twill_body *b = s->other;
    const real *turnings = s->all->work->turnings;
    const real ahead = norm_n(n, travel) + turnings[a->index] + (b ? turnings[b->index] : 0);
    return drift + ahead < s->all->world->tuning->bodies.drift * pair_thickness(a, b);
}

/* Whether the old manifolds will do. */
FORCE_INLINE bool is_settled(uint32_t n, const body_search *s, const real *travel) {
    const twill_body *a = s->body;
    const twill_body *b = s->other;
    if (b ? a->jumped || b->jumped : a->jumped || is_changing(s->collider))
        return false;
    if (a->asleep && (!b || b->asleep))
        return true;
    return s->old < s->old_end &&
           is_calm(n, s, travel, contact_at(a, s->old)->data[MANIFOLD_DRIFT(n)]);
}

FORCE_INLINE void meet(uint32_t n, body_search *s, twill_body *b, twill_collider *collider) {
    const search *all = s->all;
    const twill_body *a = s->body;
    real travel[MOST_N];
    for (uint32_t i = 0; i < n; i++)
        travel[i] = (all->end - all->start) * (a->velocity[i] - (b ? b->velocity[i] : 0));
    s->other = b;
    s->collider = collider;
    seek(n, s, b ? FIRST_BODY_KEY + b->index : collider->index);
    const bool had = s->old < s->old_end;
    if (is_settled(n, s, travel)) {
        void *to = had ? append(s, s->old_end - s->old) : NULL;
        if (to)
            memcpy(to, a->contacts + s->old, s->old_end - s->old);
        return;
    }
    const real *margins = all->work->margins;
    /* Boxes that stand in rows graze those across the corner, and can bear nothing there. */
    const bool skips_grazes = b && !had && is_calm(n, s, travel, 0);
    const touch_query query = {margins[a->index] + margins[b ? b->index : a->index],
                               travel,
                               had ? contact_at(a, s->old)->data : NULL,
                               on_manifold,
                               s,
                               skips_grazes};
    const placed_shape own = {a->shape, a->position, a->frame};
    const uint32_t before = s->filled;
    if (b)
        twill_shapes_touch(&own, &(placed_shape){b->shape, b->position, b->frame}, &query);
    else
        twill_collider_touch(&own, collider, all->start / all->work->dt, all->end / all->work->dt,
                             &query);
    s->stirred |= had || s->filled > before;
}

static bool are_jointed(const twill_body *a, const twill_body *b) {
    for (const twill_joint *joint = a->joints; joint && b->joints; joint = next_joint(joint, a))
        if (!joint->broken && (joint->bodies[0] == b || joint->bodies[1] == b))
            return true;
    return false;
}

static bool lies_alike(const body_contact *a, const body_contact *b) {
    return a->partner == b->partner && a->count == b->count && a->moving == b->moving &&
           a->firm == b->firm;
}

/* Gives the body its new manifolds. False if a layout would differ with them. */
FORCE_INLINE bool hand_over(uint32_t n, body_search *s) {
    twill_body *body = s->body;
    bool same = s->filled == body->contact_bytes;
    for (uint32_t at = 0; at < s->filled;) {
        body_contact *made = (body_contact *)(void *)(s->scratch->contacts + at);
        made->firm = other_of(made) && is_firm(n, &s->all->world->tuning->bodies.rule, body, made);
        same = same && lies_alike(made, contact_at(body, at));
        at += contact_bytes(n, made);
    }
    if (s->filled > body->contact_bytes && !RESERVE(&body->heap, body->contacts, s->filled)) {
        s->scratch->starved = true;
        s->filled = 0;
    }
    if (s->filled > 0)
        memcpy(body->contacts, s->scratch->contacts, s->filled);
    body->contact_bytes = s->filled;
    return same;
}

FORCE_INLINE void search_body(uint32_t n, const search *all, uint32_t index, uint32_t worker) {
    const body_work *work = all->work;
    const world_contact *fixed = all->world->contact;
    twill_body *const *bodies = all->world->bodies->bodies;
    twill_body *body = bodies[index];
    body_search s = {.all = all, .scratch = &work->scratch[worker], .body = body};
    double corners[2][MOST_N] = {{0}};
    for (uint32_t i = 0; i < 2 * n; i++)
        corners[i / n][i % n] = work->boxes[(size_t)index * 2 * n + i];
    const real *low = work->boxes + (size_t)index * 2 * n;
    const box own = {{low[0], low[1], low[n - 1]}, {low[n], low[n + 1], low[2 * n - 1]}};
    for (uint32_t k = 0; fixed && k < fixed->collider_count; k++) {
        twill_collider *collider = fixed->colliders[k];
        if ((n != 3 || boxes_overlap(own, work->collider_boxes[k])) &&
            collider->layers & body->settings.layers &&
            twill_collider_near(collider, corners[0], corners[1]))
            meet(n, &s, NULL, collider);
    }
    for (uint32_t p = work->broad.starts[index]; p < work->broad.starts[index + 1]; p++) {
        twill_body *other = bodies[work->broad.partners[p]];
        if (other->settings.layers & body->settings.layers && !are_jointed(body, other))
            meet(n, &s, other, NULL);
    }
    seek(n, &s, LAST_KEY);
    work->marks[index] = (uint8_t)((s.stirred ? STIRRED : 0) | (hand_over(n, &s) ? 0 : RELINKED));
}

static void search_bodies(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const search *all = context;
    twill_body *const *bodies = all->world->bodies->bodies;
    for (uint32_t k = begin; k < end; k++) {
        const broad_phase *broad = &all->work->broad;
        if (k + 1 < end) {
            prefetch(bodies[k + 1]->contacts, bodies[k + 1]->contact_bytes);
            for (uint32_t p = broad->starts[k + 1]; p < broad->starts[k + 2]; p++)
                prefetch_body(all->world->dimensions, bodies[broad->partners[p]]);
        }
        all->work->marks[k] = 0;
        if (bodies[k]->settings.layers || bodies[k]->contact_bytes > 0)
            WITH_N(all->world->dimensions, search_body, all, k, worker);
    }
}

/* Whether all sleep, with nothing that could wake them. */
static bool is_quiet(const twill_world *world) {
    for (uint32_t k = 0; k < world->bodies->body_count; k++)
        if (!world->bodies->bodies[k]->asleep)
            return false;
    for (uint32_t k = 0; world->contact && k < world->contact->collider_count; k++)
        if (is_changing(world->contact->colliders[k]))
            return false;
    return true;
}

/* A plane, or a collider that changes, has no box here: each body asks it. */
static bool bound_colliders(twill_world *world) {
    const uint32_t count = world->contact ? world->contact->collider_count : 0;
    body_work *work = world->bodies->work;
    if (!RESERVE(&world->heap, work->collider_boxes, count + 1))
        return false;
    for (uint32_t k = 0; k < count; k++) {
        const twill_collider *collider = world->contact->colliders[k];
        box around = box_grow(box_at((vec3){0, 0, 0}), FLT_MAX);
        if (collider->shape != TWILL_SHAPE_PLANE && !is_changing(collider)) {
            around = twill_collider_bounds(collider, 0, (place){0, 0, 0});
            around = box_grow(around, 4 * FLT_EPSILON *
                                          (vec3_length(around.low) + vec3_length(around.high)));
        }
        work->collider_boxes[k] = around;
    }
    return true;
}

void twill_bodies_search(twill_world *world, real start, real end, team *crew, uint32_t worker) {
    const uint32_t count = world->bodies->body_count;
    const island whole = {.world = world, .worker = worker};
    body_work *work = world->bodies->work;
    search all = {world, work, start, end};
    if (is_quiet(world))
        return;
    if (!bound_colliders(world)) {
        work->starved = true;
        return;
    }
    twill_phase_begin(&whole, TWILL_PHASE_BROAD);
    twill_team_for(crew, worker, count, 4 * GRAIN, bound_bodies, &all);
    const bool paired =
        twill_broad_search(&world->heap, &work->broad, world->dimensions, work->boxes, count,
                           &world->kernels.contact, crew, worker);
    twill_phase_end(&whole, TWILL_PHASE_BROAD);
    work->starved |= !paired;
    if (!paired)
        return;

    twill_phase_begin(&whole, TWILL_PHASE_NARROW);
    twill_team_for(crew, worker, count, GRAIN, search_bodies, &all);
    for (uint32_t k = 0; k < count; k++) {
        twill_body *body = world->bodies->bodies[k];
        body->jumped = false;
        world->bodies->relinked |= (work->marks[k] & RELINKED) != 0;
        if (body->asleep && work->marks[k] & STIRRED)
            wake_body(body);
    }
    for (uint32_t w = 0; w < world->threads; w++) {
        work->starved |= work->scratch[w].starved;
        work->scratch[w].starved = false;
    }
    twill_phase_end(&whole, TWILL_PHASE_NARROW);
}
