/* A rigid body against a mesh. Each triangle is met as a flat hull. An edge or a vertex pushes only
 * where the surface bends away from the body, so nothing trips on a seam. All is done in the
 * collider's space, measured from the body. */
#define FIXED_AXES 3
#include "collide/convex/approach.h"
#include "collide/convex/flat.h"

enum {
    MOST_OPEN = 8,  /* manifolds that are gathered at once */
    WIDEST_FAN = 12 /* triangles that are looked at each way round a vertex */
};

/* The points of triangles that push the same way. */
typedef struct gathering {
    real normal[3], moved[3];
    vec3 own; /* how far the mesh deforms there in the whole step */
    uint32_t count;
    spot points[MOST_SPOTS];
} gathering;

typedef struct mesh_search {
    const twill_collider *mesh;
    const touch_query *query;
    real time, until, thickness;
    quat turn;
    vec3 origin; /* the body's */
    point_source source;
    convex body; /* the part in hand */
    uint32_t part, sent, open;
    bool held; /* some triangle overlaps it and pushes it out */
    gathering gatherings[MOST_OPEN];
} mesh_search;

static vec3 corner_at(const mesh_search *s, uint32_t corner) {
    return source_point(&s->source, s->mesh->triangles[corner]);
}

static uint32_t turned_corner(uint32_t corner, uint32_t by) {
    return corner / 3 * 3 + (corner + by) % 3;
}

static real slope(vec3 from, vec3 to, vec3 normal) {
    return vec3_dot(normal, vec3_unit(vec3_sub(to, from)));
}

/* Whether a triangle around a corner climbs along the normal. */
static bool fan_rises(const mesh_search *s, uint32_t corner, vec3 normal) {
    const uint32_t *across = s->mesh->part->across;
    const vec3 top = corner_at(s, corner);
    for (uint32_t way = 0; way < 2; way++) {
        uint32_t side = across[turned_corner(corner, 2 * way)];
        for (uint32_t k = 0; k < WIDEST_FAN && side != NONE && side / 3 != corner / 3; k++) {
            if (slope(top, corner_at(s, turned_corner(side, 2)), normal) > CONVEX(rise))
                return true;
            const vec3 start = vec3_sub(corner_at(s, side), top);
            const vec3 end = vec3_sub(corner_at(s, turned_corner(side, 1)), top);
            side = across[turned_corner(side, vec3_dot(start, start) < vec3_dot(end, end) ? 2 : 1)];
        }
    }
    return false;
}

/* Whether the surface climbs along the normal, beside the edge or vertex that is highest on it. */
static bool is_hidden(const mesh_search *s, uint32_t triangle, const vec3 corners[3], vec3 normal) {
    uint32_t top = 0;
    for (uint32_t k = 1; k < 3; k++)
        top = vec3_dot(normal, vec3_sub(corners[k], corners[top])) > 0 ? k : top;
    const real ahead = slope(corners[top], corners[(top + 1) % 3], normal);
    const real behind = slope(corners[top], corners[(top + 2) % 3], normal);
    if (real_max(ahead, behind) < -CONVEX(rise))
        return fan_rises(s, 3 * triangle + top, normal);
    const uint32_t side = ahead > behind ? top : (top + 2) % 3;
    const uint32_t beyond = s->mesh->part->across[3 * triangle + side];
    if (beyond == NONE)
        return false;
    const vec3 edge = vec3_unit(vec3_sub(corners[(side + 1) % 3], corners[side]));
    const vec3 out = vec3_sub(corner_at(s, turned_corner(beyond, 2)), corners[side]);
    return vec3_dot(normal, vec3_unit(vec3_step(out, -vec3_dot(out, edge), edge))) > CONVEX(rise);
}

static void send(mesh_search *s, gathering *g) {
    manifold made;
    real origin[3];
    twill_thin_out_3d(g->points, &g->count, CONVEX(same_point) * s->thickness);
    made.part_a = s->part;
    made.part_b = s->sent++;
    made.count = g->count;
    scale(3, 1, g->normal, made.normal);
    vec3_put(origin, vec3_scale(-1, s->origin));
    fill_manifold(3, g->points, g->moved, origin, &made);
    vec3_put(made.normal, quat_rotate(s->turn, vec3_at(g->normal)));
    for (touch_point *p = made.points; p < made.points + made.count; p++) {
        if (collider_moves(s->mesh) && s->until > s->time)
            vec3_put(p->moves, vec3_scale(1 / (s->until - s->time),
                                          twill_collider_carries(s->mesh, vec3_at(p->arm_b), g->own,
                                                                 s->time, s->until)));
        vec3_put(p->arm_a, quat_rotate(s->turn, vec3_at(p->arm_a)));
        vec3_put(p->arm_b, quat_rotate(s->turn, vec3_at(p->arm_b)));
    }
    s->query->found(s->query->context, &made);
}

static void gather(mesh_search *s, const meeting *m, vec3 own) {
    gathering *g = s->gatherings;
    gathering *end = g + (s->open < MOST_OPEN ? s->open : MOST_OPEN);
    const vec3 still = vec3_scale(CONVEX(arrived) * s->thickness, (vec3){1, 1, 1});
    while (g < end && !(dot(3, g->normal, m->normal) > CONVEX(same_normal) &&
                        boxes_overlap(box_at(vec3_abs(vec3_sub(own, g->own))), (box){{0}, still})))
        g++;
    if (g == end) {
        g = &s->gatherings[s->open % MOST_OPEN];
        if (s->open++ >= MOST_OPEN)
            send(s, g);
        g->count = 0;
        g->own = own;
        scale(3, 1, m->normal, g->normal);
        scale(3, m->time, m->travel, g->moved);
    }
    for (uint32_t k = 0; k < m->points.count; k++) {
        if (g->count == MOST_SPOTS)
            twill_thin_out_3d(g->points, &g->count, 0);
        g->points[g->count++] = m->points.items[k];
    }
}

static void meet_triangle(mesh_search *s, uint32_t triangle, const box *near, vec3 travel,
                          real margin) {
    const twill_collider *mesh = s->mesh;
    const real share = s->until - s->time;
    vec3 corners[3];
    vec3 moves[3] = {{0}};
    vec3 own = {0};
    for (uint32_t k = 0; k < 3; k++) {
        const uint32_t vertex = mesh->triangles[3 * triangle + k];
        corners[k] = source_point(&s->source, vertex);
        if (mesh->deforming)
            moves[k] =
                vec3_sub(record_xyz(mesh->points[1][vertex]), record_xyz(mesh->points[0][vertex]));
        own = vec3_step(own, REAL(1.0 / 3), moves[k]);
    }
    box bounds = box_at(corners[0]);
    real stray = 0;
    for (uint32_t k = 0; k < 3; k++) {
        bounds = box_with(box_with(bounds, corners[k]), vec3_step(corners[k], share, moves[k]));
        stray = real_max(stray, share * vec3_length(vec3_sub(moves[k], own)));
    }
    flat_hull flat;
    convex other;
    if (!boxes_overlap(bounds, *near) || !make_flat(corners, &flat, &other))
        return;
    convex body = s->body;
    const real front = dot(3, flat.planes, body.at) - flat.planes[3];
    const uint32_t facet = front < 0;
    meeting m;
    m.margin = margin + stray;
    m.thickness = s->thickness;
    m.hint = flat.planes + (size_t)4 * facet;
    vec3_put(m.travel, vec3_step(travel, -share, own));
    if (!twill_meet_3d(&body, &other, &m))
        return;
    const real facing = dot(3, m.normal, flat.planes);
    if (mesh->closed && front < 0 && facing < 0)
        return;
    if (real_abs(facing) < 1 - CONVEX(rounding) &&
        is_hidden(s, triangle, corners, vec3_at(m.normal))) {
        /* The triangle beside it bears that. This one still bears what is over its face. */
        const real depth = real_min(m.gap, 0) - m.margin;
        scale(3, 1, m.hint, m.normal);
        twill_clip_pair_3d(&body, &other, facet, &m);
        if (least_gap(&m.points) < depth || (mesh->closed && front < 0))
            return;
    }
    s->held |= m.time == 0 && least_gap(&m.points) < 0;
    rewind_points(3, &m);
    if (m.points.count > 0)
        gather(s, &m, own);
}

/* A part whose centre is inside a closed mesh is pushed toward the nearest way out. */
static void lead_out(mesh_search *s) {
    way_out way;
    if (!twill_collider_holds(s->mesh, s->time, vec3_add(s->origin, vec3_at(s->body.at)), &way))
        return;
    meeting m = {.points.count = 1};
    spot *deepest = m.points.items;
    vec3_put(m.normal, way.normal);
    support(3, &s->body, -1, m.normal, deepest->at);
    step(3, deepest->at, -s->body.part->radius, m.normal, deepest->at);
    deepest->gap = dot(3, m.normal, deepest->at) - dot(3, m.normal, s->body.at) - way.depth;
    gather(s, &m, (vec3){0});
}

static void meet_part(mesh_search *s, vec3 travel, real margin) {
    const twill_collider *mesh = s->mesh;
    real ends[2][3];
    for (uint32_t k = 0; k < 6; k++) {
        const real axis[3] = {REAL(k / 2 == 0), REAL(k / 2 == 1), REAL(k / 2 == 2)};
        real point[3];
        support(3, &s->body, k % 2 ? 1 : -1, axis, point);
        ends[k % 2][k / 2] = point[k / 2];
    }
    const box start =
        box_grow((box){vec3_at(ends[0]), vec3_at(ends[1])}, s->body.part->radius + margin);
    const box near = box_union(start, box_shift(start, travel));
    const box sweep[2] = {box_shift(start, s->origin),
                          box_shift(start, vec3_add(s->origin, travel))};
    const real times[2] = {s->time, s->until};
    const moving_tree tree = {&mesh->trees[0], &mesh->trees[mesh->deforming],
                              mesh->deforming ? times : NULL};
    tree_walk walk;
    s->sent = s->open = 0;
    s->held = false;
    twill_tree_walk(&walk, &mesh->world->kernels.contact, tree, sweep, 0);
    for (uint32_t leaf = 0; twill_tree_next(&walk, &leaf);) {
        const patch *p = &mesh->patchwork.patches[leaf];
        for (uint32_t t = 0; t < p->triangle_count; t++)
            meet_triangle(s, p->triangles[t], &near, travel, margin);
    }
    if (mesh->closed && !s->held)
        lead_out(s);
    for (uint32_t k = 0; k < s->open && k < MOST_OPEN; k++)
        send(s, &s->gatherings[k]);
}

void twill_triangles_touch(const placed_shape *a, const twill_collider *b, real time, real until,
                           const touch_query *query) {
    const rigid pose = collider_pose(b, time);
    const quat back = quat_inverse(pose.turn);
    mesh_search s;
    s.mesh = b;
    s.query = query;
    s.time = time;
    s.until = until;
    s.thickness = a->shape->thickness;
    s.turn = pose.turn;
    s.origin = quat_rotate(back, place_sub((place){a->at[0], a->at[1], a->at[2]}, pose.origin));
    s.source = collider_source(b, time, vec3_scale(-1, s.origin));
    const vec3 travel =
        quat_rotate(back, vec3_sub(query->travel ? vec3_at(query->travel) : (vec3){0},
                                   twill_collider_carries(b, s.origin, (vec3){0}, time, until)));
    const real turned = 2 * vec3_length(quat_mul(collider_pose(b, until).turn, back).v);
    const real none[3] = {0};
    real turn[9];
    for (uint32_t k = 0; k < 3; k++) {
        const vec3 axis = quat_rotate(back, (vec3){a->turn[k], a->turn[3 + k], a->turn[6 + k]});
        turn[k] = axis.x;
        turn[3 + k] = axis.y;
        turn[6 + k] = axis.z;
    }
    for (s.part = 0; s.part < a->shape->part_count; s.part++) {
        place_part(3, &a->shape->parts[s.part], none, turn, &s.body);
        meet_part(&s, travel, query->margin + turned * a->shape->reach);
    }
}
