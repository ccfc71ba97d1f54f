/* Chords: long rows that keep two particles within their distance along the cloth.
 *
 * Cloth that does not stretch obeys them already, so they change no answer. But a sweep carries
 * tension one edge's length, and a chord carries it dozens. Each round pairs particles of different
 * colours along straight lines in scattered directions, one chord to a particle. */
#include "bake/surface.h"

enum {
    ATTEMPTS = 4
};

/* A straight line across the unfolded faces, along +u from the origin. It is leaving by `side`. */
typedef struct ray {
    uint32_t side;
    uint32_t left_node;
    vec2 left, right;
    uint32_t apex;  /* the node that it met last, */
    vec2 at;        /* and where */
    real off_grain; /* m that it has strayed across the yarns */
} ray;

/* `a` in the frame whose u axis is `axis`, times the axis's length. */
static vec2 seen_along(vec2 a, vec2 axis) {
    return (vec2){vec2_dot(a, axis), vec2_cross(axis, a)};
}

/* Gives false if the direction does not lie in the corner. */
static bool start_ray(const surface *s, uint32_t corner, vec2 direction, ray *r) {
    const face *f = &s->faces[corner / 3];
    const uint32_t k = corner % 3;
    *r = (ray){.side = corner - k + next_corner(k),
               .left_node = f->nodes[previous_corner(k)],
               .left = seen_along(vec2_sub(f->flat[previous_corner(k)], f->flat[k]), direction),
               .right = seen_along(side_of(f, k), direction)};
    return r->left.v > 0 && r->right.v <= 0;
}

/* Unfolds the next face. Gives false at a border or another fabric. */
static bool advance(const surface *s, ray *r) {
    const face *from = &s->faces[r->side / 3];
    const uint32_t entry = from->across[r->side % 3];
    if (entry == NONE || fabric_index(s, &s->faces[entry / 3]) != fabric_index(s, from))
        return false;
    const face *f = &s->faces[entry / 3];
    const uint32_t k = entry % 3;
    const bool starts_left = f->nodes[k] == r->left_node;
    const vec2 side = side_of(f, k);
    const vec2 gate = vec2_sub(r->right, r->left);
    const real inverse = 1 / vec2_dot(side, side);
    vec2 apex = seen_along(vec2_sub(f->flat[previous_corner(k)], f->flat[k]), side);
    real along = starts_left ? apex.u * inverse : 1 - apex.u * inverse;
    real beyond = apex.v * inverse;
    r->apex = f->nodes[previous_corner(k)];
    r->at = (vec2){r->left.u + along * gate.u - beyond * gate.v,
                   r->left.v + along * gate.v + beyond * gate.u};

    const bool on_left = r->at.v > 0;
    vec2 *replaced = on_left ? &r->left : &r->right;
    vec2 heading = seen_along(side, (vec2){gate.u, starts_left ? gate.v : -gate.v});
    r->off_grain += real_min(real_abs(heading.u), real_abs(heading.v)) * inverse *
                    real_abs(r->at.u - replaced->u) / 2;
    *replaced = r->at;
    r->left_node = on_left ? r->apex : r->left_node;
    r->side = entry - k + (on_left == starts_left ? next_corner(k) : previous_corner(k));
    return true;
}

static uint32_t scramble(uint32_t x) {
    x = (x ^ x >> 16) * 0x7FEB352DU;
    x = (x ^ x >> 15) * 0x846CA68BU;
    return x ^ x >> 16;
}

/* Any way at all on isotropic cloth. Woven cloth gives on the bias, so there it follows a yarn. */
static bool aim(const surface *s, uint32_t n, uint32_t random, uint32_t attempt, ray *r) {
    const uint32_t valence = s->corners.starts[n + 1] - s->corners.starts[n];
    const uint32_t pick = scramble(random + attempt);
    const uint32_t corner = s->corners.links[s->corners.starts[n] + pick % valence].item;
    const face *f = &s->faces[corner / 3];
    if (is_woven(s, f)) {
        static const vec2 yarns[4] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
        EACH_LINK(other, s->corners, n) {
            if (start_ray(s, other->item, yarns[(random ^ attempt) % 4], r) &&
                is_woven(s, &s->faces[other->item / 3]))
                return true;
        }
        return false;
    }
    const real share = ((real)(pick >> 24) + REAL(0.5)) / 256;
    const vec2 near = side_of(f, corner % 3);
    const vec2 opposite = side_of(f, next_corner(corner % 3));
    const vec2 toward = {near.u + share * opposite.u, near.v + share * opposite.v};
    const real length = vec2_length(toward);
    return start_ray(s, corner, (vec2){toward.u / length, toward.v / length}, r);
}

/* The best free partner on the ray: the farthest, or on woven cloth the nearest to the yarn. */
static node_link partner(const surface *s, uint32_t n, uint32_t round, ray r, real least,
                         real most) {
    const bool woven = is_woven(s, &s->faces[r.side / 3]);
    const uint32_t most_steps = 8 * (uint32_t)s->tuning->longest_chord;
    node_link best = {0};
    real best_excess = s->tuning->chord_excess;
    for (uint32_t step = 0; step < most_steps && advance(s, &r) && r.at.u <= most; step++) {
        const node *other = &s->nodes[r.apex];
        if (r.at.u < least || other->chords[round].rest > 0 || other->colour == s->nodes[n].colour)
            continue;
        real distance = vec2_length(r.at);
        real excess =
            woven ? s->tuning->chord_shear * (r.off_grain + real_abs(r.at.v)) / distance : 0;
        if (excess > best_excess)
            continue;
        best_excess = excess;
        if (s->def->grain != TWILL_GRAIN_FLAT)
            distance =
                real_max(distance, vec3_length(vec3_sub(other->position, s->nodes[n].position)));
        best = (node_link){.item = r.apex, .rest = distance * (1 + excess)};
    }
    return best;
}

/* Leaves the fabric's compliance for a unit width in `compliance`. */
static void add_chord(surface *s, uint32_t n, uint32_t round, real length) {
    const uint32_t random = scramble(n * CHORD_ROUNDS + round);
    for (uint32_t attempt = 0; attempt < ATTEMPTS; attempt++) {
        ray r;
        if (!aim(s, n, random, attempt, &r))
            continue;
        real least =
            real_max(s->tuning->shortest_chord * s->pattern->edge, length / (real)(2 + attempt));
        node_link chord = partner(s, n, round, r, least, length);
        if (chord.rest == 0)
            continue;
        /* A share of the chords lies along any one way: half on woven cloth, and on isotropic cloth
         * the mean fourth power of a cosine. */
        const face *f = &s->faces[r.side / 3];
        const float stretch = fabric_of(s, f)->stretch[(random ^ attempt) % 4 / 2];
        chord.compliance =
            stretch >= TWILL_HARD ? 0 : (is_woven(s, f) ? REAL(0.5) : REAL(0.375)) / stretch;
        s->nodes[n].chords[round] = s->nodes[chord.item].chords[round] = chord;
        s->nodes[chord.item].chords[round].item = n;
        return;
    }
}

void twill_add_chords(surface *s) {
    const twill_pattern *pattern = s->pattern;
    const real span_limit = s->tuning->longest_chord * pattern->edge / s->tuning->chord_lengths[0];
    double total = 0;
    for (uint32_t round = 0; round < CHORD_ROUNDS; round++) {
        real length = s->tuning->chord_lengths[round] * real_min(pattern->size, span_limit);
        if (length <= s->tuning->shortest_chord * pattern->edge)
            continue;
        /* In several passes, so that the last nodes do not all find their partners taken. */
        enum {
            PASSES = 7
        };
        for (uint32_t pass = 0; pass < PASSES; pass++)
            for (uint32_t n = pass; n < s->node_count; n += PASSES)
                if (s->nodes[n].chords[round].rest == 0)
                    add_chord(s, n, round, length);
        for (uint32_t n = 0; n < s->node_count; n++)
            total += s->nodes[n].chords[round].rest / 2;
    }
    /* Together, the chords are as stiff as the fabric. */
    const real density = (real)(total / pattern->info.area);
    for (uint32_t n = 0; n < s->node_count; n++)
        for (uint32_t round = 0; round < CHORD_ROUNDS; round++)
            s->nodes[n].chords[round].compliance *= density * s->nodes[n].chords[round].rest;
}
