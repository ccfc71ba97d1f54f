/* A search looks along each body's straight path. One that is struck, or bounces, takes another,
 * and may meet a collider that the search never saw. It is then put back to where the heart of it
 * came to that collider. It keeps its velocity, so the next search finds the contact. */
#include "bodies/state.h"
#include "collide/convex/touch.h"
#include "constraints/contact/state.h"

typedef struct passage {
    uint32_t n;
    real travel[MOST_N];
    real radius; /* m, of the heart */
    real span;   /* the share of the world's step that the travel took */
    real share;  /* of the travel that is free */
    real back[MOST_N];
} passage;

static void note_crossing(void *context, const manifold *found) {
    passage *p = context;
    const touch_point *point = found->points;
    real way[MOST_N];
    for (uint32_t i = 0; i < p->n; i++)
        way[i] = p->travel[i] - (i < 3 ? p->span * point->moves[i] : 0);
    const real closing = -dot_n(p->n, found->normal, way);
    /* A heart that is there already, as after the last time, is held only if its centre would pass.
     */
    const real room = real_max(point->gap, 0);
    if (!(room < p->share * closing && (room > 0 || closing > point->gap + p->radius)))
        return;
    p->share = room / closing;
    for (uint32_t i = 0; i < p->n; i++)
        p->back[i] = (1 - p->share) * way[i];
}

static void check_body(const twill_world *world, twill_body *body, const double *from) {
    const uint32_t n = world->dimensions;
    const body_work *work = world->bodies->work;
    const real radius = CONVEX(heart) * body->shape->thickness;
    passage p = {.n = n, .radius = radius, .span = work->last_part / work->dt, .share = 1};
    for (uint32_t i = 0; i < n; i++)
        p.travel[i] = (real)(body->position[i] - from[i]);
    if (!(norm_n(n, p.travel) > radius))
        return;
    /* The centre of a compound may lie outside it, so the heart is that of its first part. */
    shape_part ball = {.kind = PART_SPHERE, .radius = radius, .reach = radius, .plain = true};
    const body_shape heart = {n, 1, &ball, radius, radius};
    double at[MOST_N] = {0};
    double corners[2][MOST_N] = {{0}};
    for (uint32_t i = 0; i < n; i++) {
        at[i] = from[i] + (body->shape->part_count > 1
                               ? dot_n(n, body->frame + (size_t)i * n, body->shape->parts->at)
                               : 0);
        corners[0][i] = at[i] + real_min(p.travel[i], 0) - radius;
        corners[1][i] = at[i] + real_max(p.travel[i], 0) + radius;
    }
    const touch_query query = {0, p.travel, NULL, note_crossing, &p, false};
    const real start = work->searched_at / work->dt;
    for (uint32_t k = 0; k < world->contact->collider_count; k++) {
        const twill_collider *collider = world->contact->colliders[k];
        if (collider->layers & body->settings.layers &&
            twill_collider_near(collider, corners[0], corners[1]))
            twill_collider_touch(&(placed_shape){&heart, at, body->frame}, collider, start,
                                 start + p.span, &query);
    }
    for (uint32_t i = 0; i < n; i++)
        body->position[i] -= p.back[i];
    body->jumped |= p.share < 1;
}

void twill_backstop_begin(const twill_world *world, real start) {
    const world_bodies *all = world->bodies;
    const uint32_t n = world->dimensions;
    all->work->searched_at = start;
    for (uint32_t k = 0; world->contact && k < all->body_count; k++)
        for (uint32_t i = 0; i < n; i++)
            all->work->origins[(size_t)k * n + i] = all->bodies[k]->position[i];
}

void twill_backstop_end(const twill_world *world) {
    const world_bodies *all = world->bodies;
    for (uint32_t k = 0; world->contact && k < all->body_count; k++)
        if (!all->bodies[k]->asleep)
            check_body(world, all->bodies[k], all->work->origins + (size_t)k * world->dimensions);
}
