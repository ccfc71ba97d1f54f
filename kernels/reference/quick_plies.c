/* Particles as ellipsoids that follow the cloth, and the pairs of them that meet. */
#include "kernels/boxes.h"
#include "kernels/quick_kernels.h"

typedef struct symmetric {
    vec3 diagonal; /* xx, yy, zz */
    vec3 mixed;    /* xy, xz, yz */
} symmetric;

static vec3 times(const symmetric *m, vec3 v) {
    return (vec3){vec3_dot((vec3){m->diagonal.x, m->mixed.x, m->mixed.y}, v),
                  vec3_dot((vec3){m->mixed.x, m->diagonal.y, m->mixed.z}, v),
                  vec3_dot((vec3){m->mixed.y, m->mixed.z, m->diagonal.z}, v)};
}

static symmetric adjugate(const symmetric *m) {
    const vec3 d = m->diagonal;
    const vec3 o = m->mixed;
    return (symmetric){{d.y * d.z - o.z * o.z, d.x * d.z - o.y * o.y, d.x * d.y - o.x * o.x},
                       {o.y * o.z - o.x * d.z, o.x * o.z - o.y * d.y, o.x * o.y - o.z * d.x}};
}

/* The shape is the second moment of the particle's edges. It is flat where the cloth is, long where
 * the cells are, and thick across a crease. `widest` is exact for flat cloth. */
static void pose_cluster(const cluster_layout *cluster, const record *start, const record *end,
                         cluster_pose *pose) {
    for (uint32_t l = 0; l < BLOCK; l++) {
        const vec3 own = record_xyz(start[index_of(cluster->own[l])]);
        symmetric sum = {{0, 0, 0}, {0, 0, 0}};
        real stretch = 0;
        for (uint32_t k = 0; k < RING; k++) {
            const vec3 e = vec3_sub(record_xyz(start[index_of(cluster->ring[k][l])]), own);
            sum.diagonal = vec3_add(sum.diagonal, (vec3){e.x * e.x, e.y * e.y, e.z * e.z});
            sum.mixed = vec3_add(sum.mixed, (vec3){e.x * e.y, e.x * e.z, e.y * e.z});
            stretch = real_max(vec3_dot(e, e) * cluster->over_rests[k][l], stretch);
        }
        const real plump = cluster->plump[l];
        const vec3 d = vec3_scale(cluster->share[l], sum.diagonal);
        const vec3 o = vec3_scale(cluster->share[l], sum.mixed);
        const real mean = REAL(0.5) * (d.x + d.y + d.z);
        const real spread = REAL(0.5) * vec3_dot(d, d) + vec3_dot(o, o) - mean * mean;
        const real shape[SYMMETRIC] = {d.x + plump, d.y + plump, d.z + plump, o.x, o.y, o.z};
        block_set(&pose->at[0], l, own);
        block_set(&pose->at[1], l, record_xyz(end[index_of(cluster->own[l])]));
        for (uint32_t k = 0; k < SYMMETRIC; k++)
            pose->shape[k][l] = shape[k];
        pose->widest[l] = mean + real_sqrt(real_max(spread, 0)) + plump;
        pose->stretch[l] = stretch;
    }
}

static symmetric shape_of(const cluster_pose *pose, uint32_t l) {
    const real(*s)[BLOCK] = pose->shape;
    return (symmetric){{s[0][l], s[1][l], s[2][l]}, {s[3][l], s[4][l], s[5][l]}};
}

/* Along the path, d' (A + B)^-1 d is a t^2 + 2 b t + c. The matrix is scaled to a trace of 1, or
 * its determinant would leave the range of a float. */
static bool try_pair(const cluster_pair *pair, vec3 d, vec3 end, near_pair *found) {
    const symmetric own = shape_of(pair->own, found->lane);
    const symmetric other = shape_of(pair->other, found->other);
    const symmetric sum = {vec3_add(own.diagonal, other.diagonal),
                           vec3_add(own.mixed, other.mixed)};
    const real scale = 1 / (sum.diagonal.x + sum.diagonal.y + sum.diagonal.z);
    const symmetric unit = {vec3_scale(scale, sum.diagonal), vec3_scale(scale, sum.mixed)};
    const symmetric inverse = adjugate(&unit);
    const real over =
        scale / times(&unit, (vec3){inverse.diagonal.x, inverse.mixed.x, inverse.mixed.y}).x;

    const vec3 move = vec3_sub(end, d);
    const vec3 away = times(&inverse, d);
    const vec3 turning = times(&inverse, move);
    const real a = over * vec3_dot(move, turning) + NO_LENGTH;
    const real b = over * vec3_dot(move, away);
    const real c = over * vec3_dot(d, away);
    const real early = real_sqrt(real_max(b * b - a * (c - 1), 0));
    const real t = real_min(real_max(-(b + early) / a, 0), 1);
    found->normal = vec3_unit(vec3_step(away, t, turning));
    found->gap = real_sqrt(vec3_dot(found->normal, times(&sum, found->normal)));
    found->overlap = c;
    return c + t * (b + b + t * a) < pair->margin && 0 < found->gap;
}

/* On its way a pair's squared distance is no less than the least of d0.d0, d0.d1 and d1.d1. A pair
 * for which only the first is small is parting. */
static uint32_t meet_clusters(const cluster_pair *pair, near_pair *found, uint32_t room) {
    uint32_t count = 0;
    for (uint32_t j = 0; j < BLOCK; j++) {
        const vec3 from = vec3_add(block_get(&pair->other->at[0], j), pair->shift);
        const vec3 to = vec3_add(block_get(&pair->other->at[1], j), pair->shift);
        if (!boxes_meet(pair->sweep, (const box[]){box_at(from), box_at(to)}))
            continue;
        for (uint32_t l = 0; l < BLOCK && count < room; l++) {
            const vec3 d0 = vec3_sub(block_get(&pair->own->at[0], l), from);
            const vec3 d1 = vec3_sub(block_get(&pair->own->at[1], l), to);
            const real reach = pair->margin * (pair->own->widest[l] + pair->other->widest[j]);
            near_pair tried = {.lane = l, .other = j};
            if (pair->allowed[j] >> l & 1 && real_min(vec3_dot(d0, d1), vec3_dot(d1, d1)) < reach &&
                try_pair(pair, d0, d1, &tried))
                found[count++] = tried;
        }
    }
    return count;
}

void twill_reference_quick_plies(quick_kernels *table) {
    table->pose_cluster = pose_cluster;
    table->meet_clusters = meet_clusters;
}
