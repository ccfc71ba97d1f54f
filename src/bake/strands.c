/* Strands: nearly straight chains of particles, along which a substep solves for tension at once.
 *
 * Their links are chords: rows that keep two particles a few cells apart within their distance
 * along the cloth. Cloth that does not stretch obeys them already. Edges would not do as links,
 * because on most meshes they zigzag, and woven cloth has no edge rows. */
#include "bake/ray.h"

/* Cloth carries its weight toward the nearest clamp. With no clamp, the yarns are the best guess.
 */
typedef enum family {
    RADIAL,
    ALONG_WARP,
    ALONG_WEFT,
    FAMILY_COUNT
} family;

typedef struct spinner {
    surface *s;
    family kind;
    uint32_t *order;   /* nodes, from the clamps outward */
    uint32_t *nearest; /* each node's clamped node; NONE if its piece of cloth has none */
    uint32_t *uses;    /* strands of this family through each node */
    bool *covered;     /* whether one passes near it */
    real *burdens;
} spinner;

/* Spreads from the clamped nodes. Each node takes the nearest of its neighbours' clamps. */
static void find_clamps(const spinner *w) {
    const surface *s = w->s;
    uint32_t count = 0;
    for (uint32_t n = 0; n < s->node_count; n++) {
        w->nearest[n] = s->nodes[n].clamped ? n : NONE;
        w->covered[n] = s->nodes[n].clamped;
        if (s->nodes[n].clamped)
            w->order[count++] = n;
    }
    for (uint32_t at = 0; at < count; at++) {
        const uint32_t n = w->order[at];
        real least = 0;
        EACH_LINK(corner, s->corners, n) {
            for (uint32_t k = 0; k < 3; k++) {
                const uint32_t other = s->faces[corner->item / 3].nodes[k];
                if (!w->covered[other])
                    w->order[count++] = other;
                w->covered[other] = true;
                if (s->nodes[n].clamped || w->nearest[other] == NONE)
                    continue;
                const vec3 arm =
                    vec3_sub(s->nodes[w->nearest[other]].position, s->nodes[n].position);
                if (w->nearest[n] == NONE || vec3_dot(arm, arm) < least) {
                    least = vec3_dot(arm, arm);
                    w->nearest[n] = w->nearest[other];
                }
            }
        }
    }
    for (uint32_t n = 0; n < s->node_count; n++)
        if (w->nearest[n] == NONE)
            w->order[count++] = n;
}

/* Where a growing strand has got to. */
typedef struct tip {
    uint32_t node;
    vec3 focus;   /* the clamp that a radial strand points at */
    vec3 heading; /* of the last link, in the start pose */
} tip;

/* The family's direction on a face, as a unit vector there and in space. It is 0 if the family
 * does not run on the face. */
static vec2 direction_on(const spinner *w, const face *f, const tip *from, vec3 *in_space) {
    const surface *s = w->s;
    const vec3 origin = s->nodes[f->nodes[0]].position;
    const vec3 first = vec3_sub(s->nodes[f->nodes[1]].position, origin);
    const vec3 second = vec3_sub(s->nodes[f->nodes[2]].position, origin);
    const vec3 u = vec3_unit(vec3_step(vec3_scale(f->flat[2].v, first), -f->flat[1].v, second));
    const vec3 v = vec3_unit(vec3_step(vec3_scale(f->flat[1].u, second), -f->flat[2].u, first));
    const bool radial = w->nearest[f->nodes[0]] != NONE;
    const vec3 arm = vec3_sub(from->focus, s->nodes[from->node].position);
    vec2 way = {(real)(w->kind == ALONG_WARP), (real)(w->kind == ALONG_WEFT)};
    if (w->kind == RADIAL)
        way = (vec2){vec3_dot(arm, u), vec3_dot(arm, v)};
    const real length = vec2_length(way);
    const real scale = length > 0 && radial == (w->kind == RADIAL) ? 1 / length : 0;
    *in_space = vec3_step(vec3_scale(scale * way.u, u), scale * way.v, v);
    return (vec2){scale * way.u, scale * way.v};
}

typedef struct candidate {
    uint32_t node;
    real cost, distance;
    ray start;
    const face *on;
    vec2 heading; /* on that face */
} candidate;

static real cell_at(const surface *s, uint32_t n) {
    return real_sqrt(s->nodes[n].mass / fabric_of(s, first_face(s, n))->density);
}

/* A good link is straight, short, and ends at a node that no other strand uses. */
static void consider(const spinner *w, const tip *from, const candidate *way, uint32_t n, vec2 at,
                     real tilt, candidate *best) {
    const surface *s = w->s;
    const strand_tuning *t = &s->tuning->strands;
    const node *here = &s->nodes[from->node];
    const node *there = &s->nodes[n];
    if (!(at.u > 0) || (there->clamped && here->clamped))
        return;
    const real cells = at.u / cell_at(s, from->node);
    const real slope = real_abs(at.v / at.u + tilt);
    const real cost = slope + t->length_cost * real_abs(cells - t->length) +
                      (there->clamped ? -t->clamp_reward : t->sharing_cost * (real)w->uses[n]);
    if (cost < best->cost && slope < t->slope &&
        (there->clamped || (real)w->uses[n] < t->most_sharing))
        *best = (candidate){n, cost, vec2_length(at), way->start, way->on, way->heading};
}

/* Enough steps to cross a link's length of slivers; a fan of them ends the ray. */
enum {
    MOST_STEPS = 64
};

static void follow(const spinner *w, const tip *from, const candidate *way, real tilt,
                   candidate *best) {
    const surface *s = w->s;
    const real most = s->tuning->strands.longest * cell_at(s, from->node);
    ray r = way->start;
    consider(w, from, way, r.left_node, r.left, tilt, best);
    consider(w, from, way, way->on->nodes[r.side % 3], r.right, tilt, best);
    for (uint32_t step = 0; step < MOST_STEPS && advance_ray(s, &r) && r.at.u <= most; step++) {
        consider(w, from, way, r.apex, r.at, tilt, best);
        if (s->nodes[r.apex].clamped && best->node == r.apex)
            return;
    }
}

/* Looks a little to each side, since a ray that runs along a border may leave by it. */
static candidate next_node(const spinner *w, const tip *from) {
    const surface *s = w->s;
    const real lean = REAL(0.01);
    candidate best = {.node = NONE, .cost = 1};
    if (s->corners.starts[from->node + 1] - s->corners.starts[from->node] > MOST_STEPS)
        return best; /* a hub ends a strand, or each one that reached it would search its fan */
    EACH_LINK(corner, s->corners, from->node) {
        candidate way = {.on = &s->faces[corner->item / 3]};
        vec3 in_space;
        const vec2 d = direction_on(w, way.on, from, &in_space);
        way.heading = d;
        const real agreement = vec3_dot(in_space, from->heading);
        const real sign = agreement < 0 ? -1 : 1;
        for (int side = -1; side <= 1 && sign * agreement > s->tuning->strands.turn; side += 2) {
            const real tilt = lean * (real)side;
            const real scale = sign / real_sqrt(1 + tilt * tilt);
            const vec2 leaning = {scale * (d.u - tilt * d.v), scale * (d.v + tilt * d.u)};
            if (start_ray(s, corner->item, leaning, &way.start))
                follow(w, from, &way, tilt, &best);
        }
    }
    return best;
}

static void cover(const spinner *w, uint32_t from, const candidate *link) {
    const surface *s = w->s;
    const real width = s->tuning->strands.width * cell_at(s, from);
    ray r = link->start;
    w->covered[r.left_node] |= r.left.v < width;
    w->covered[link->on->nodes[r.side % 3]] |= -r.right.v < width;
    for (uint32_t step = 0; step < MOST_STEPS && advance_ray(s, &r) && r.at.u <= link->distance;
         step++)
        w->covered[r.apex] |= real_abs(r.at.v) < width;
}

static real inverse_modulus(float modulus) {
    return modulus >= TWILL_HARD ? 0 : 1 / modulus;
}

/* m/N, of a strip of unit width that is cut along `way` and is free to narrow. */
static real compliance_along(const twill_fabric *fabric, vec2 way) {
    const real warp = way.u * way.u;
    const real weft = way.v * way.v;
    if (fabric->shear == 0)
        return inverse_modulus(fabric->stretch[WARP]);
    return warp * warp * inverse_modulus(fabric->stretch[WARP]) +
           weft * weft * inverse_modulus(fabric->stretch[WEFT]) + warp * weft / fabric->shear;
}

/* For now a knot's compliance is the fabric's, for a unit width. */
static knot knot_toward(const spinner *w, uint32_t from, const candidate *link) {
    const surface *s = w->s;
    const real apart =
        vec3_length(vec3_sub(s->nodes[link->node].position, s->nodes[from].position));
    const real rest =
        s->def->grain == TWILL_GRAIN_FLAT ? link->distance : real_max(link->distance, apart);
    return (knot){.node = from,
                  .rest = rest,
                  .compliance = compliance_along(fabric_of(s, link->on), link->heading)};
}

/* Appends knots from the tip onward, and the last with no chord. Gives false without memory. */
static bool grow(const spinner *w, tip at) {
    surface *s = w->s;
    for (;;) {
        if (!RESERVE(&s->scratch, s->knots, s->knot_count + 2))
            return false;
        const candidate link =
            s->nodes[at.node].clamped ? (candidate){.node = NONE} : next_node(w, &at);
        if (link.node == NONE)
            break;
        cover(w, at.node, &link);
        s->knots[s->knot_count++] = knot_toward(w, at.node, &link);
        at.heading = vec3_unit(vec3_sub(s->nodes[link.node].position, s->nodes[at.node].position));
        at.node = link.node;
        w->covered[at.node] = true;
        w->uses[at.node]++;
    }
    s->knots[s->knot_count++] = (knot){.node = at.node};
    return true;
}

/* Turns the newest strand round, and takes off its new last knot. */
static void reverse(surface *s, uint32_t first) {
    knot *knots = s->knots + first;
    const uint32_t count = --s->knot_count - first;
    for (uint32_t k = 0; k < count; k++)
        knots[k].node = knots[k + 1].node;
    for (uint32_t k = 0; 2 * k + 1 < count; k++) {
        const knot kept = knots[k];
        knots[k] = knots[count - 1 - k];
        knots[count - 1 - k] = kept;
    }
}

static bool spin_strand(const spinner *w, uint32_t seed) {
    surface *s = w->s;
    const uint32_t first = s->knot_count;
    const bool held = w->nearest[seed] != NONE;
    tip start = {.node = seed, .focus = s->nodes[held ? w->nearest[seed] : seed].position};
    if (vec2_length(direction_on(w, first_face(s, seed), &start, &start.heading)) == 0)
        return true;
    w->uses[seed]++;
    if (!grow(w, start))
        return false;
    reverse(s, first);
    start.heading = vec3_scale(-1, start.heading);
    if (!grow(w, start))
        return false;

    const bool anchored = s->nodes[s->knots[first].node].clamped ||
                          s->nodes[s->knots[s->knot_count - 1].node].clamped;
    if (anchored || (!held && (real)(s->knot_count - first) >= s->tuning->strands.fewest_knots))
        return true;
    while (s->knot_count > first)
        w->uses[s->knots[--s->knot_count].node]--;
    return true;
}

/* A node that is on no strand shares its mass among the strands that pass through its faces. */
static void weigh_knots(const spinner *w, uint32_t first) {
    const surface *s = w->s;
    memset(w->burdens, 0, s->node_count * sizeof *w->burdens);
    for (uint32_t n = 0; n < s->node_count; n++) {
        uint32_t sharers = 0;
        for (int pass = 0; pass < 2 && w->uses[n] == 0 && !s->nodes[n].clamped; pass++)
            EACH_LINK(corner, s->corners, n) {
                const uint32_t other =
                    s->faces[corner->item / 3].nodes[next_corner(corner->item % 3)];
                if (pass == 0)
                    sharers += w->uses[other] > 0;
                else if (w->uses[other] > 0)
                    w->burdens[other] += s->nodes[n].mass / (real)sharers;
            }
    }
    for (knot *k = s->knots + first; k != s->knots + s->knot_count; k++) {
        const node *own = &s->nodes[k->node];
        k->weight = (own->mass + w->burdens[k->node]) / (own->mass * (real)w->uses[k->node]);
    }
    /* Together, a family's chords are as stiff as the cloth that they stand for. */
    for (knot *k = s->knots + first; k != s->knots + s->knot_count; k++) {
        if (k->rest == 0)
            continue;
        const knot *own = s->nodes[k->node].clamped ? k + 1 : k;
        const real area = own->weight * cell_at(s, own->node) * cell_at(s, own->node);
        k->saturation = k->compliance * s->nodes[own->node].mass;
        k->compliance *= k->rest * k->rest / area;
    }
}

bool twill_spin_strands(surface *s) {
    const uint32_t count = s->node_count;
    heap *from = &s->scratch;
    spinner w = {s,
                 RADIAL,
                 TAKE(from, uint32_t, count),
                 TAKE(from, uint32_t, count),
                 TAKE(from, uint32_t, count),
                 TAKE(from, bool, count),
                 TAKE(from, real, count)};
    if (!RESERVE(from, s->knots, 1) || from->failed)
        return false;
    find_clamps(&w);
    for (; w.kind < FAMILY_COUNT; w.kind++) {
        const uint32_t first = s->knot_count;
        memset(w.uses, 0, count * sizeof *w.uses);
        memset(w.covered, 0, count * sizeof *w.covered);
        for (uint32_t at = count; at-- > 0;)
            if (!w.covered[w.order[at]] && !s->nodes[w.order[at]].clamped &&
                !spin_strand(&w, w.order[at]))
                return false;
        weigh_knots(&w, first);
    }
    return true;
}
