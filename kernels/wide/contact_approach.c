/* Conservative advancement in lanes. A lane that is decided keeps its time, so it goes on giving
 * the same answer while the others advance. */
#include "kernels/lanes/lanes.h"

#include "kernels/contact_kernels.h"
#include "kernels/wide/solid.h"

typedef struct closest_lanes {
    lanes weights[4];
    vec3_lanes normal;
    lanes distance;
    mask interior;
} closest_lanes;

/* Where each lane stands on its path. */
typedef struct progress {
    lanes time;
    mask going, alive, clear;
} progress;

FORCE_INLINE lanes ratio_or_zero(lanes a, lanes b) {
    return keep(less(zeros(), b), quot(a, b));
}

FORCE_INLINE lanes clamp_to_unit(lanes a) {
    return smaller(larger(a, zeros()), splat(1));
}

FORCE_INLINE void set_separation(closest_lanes *c, vec3_lanes apart, vec3_lanes across) {
    vec3_lanes unit = unit3(choose3(c->interior, across, apart));
    lanes along = dot3(unit, apart);
    c->normal = scale3(choose(less(along, zeros()), splat(-1), splat(1)), unit);
    c->distance = magnitude(along);
}

FORCE_INLINE vec3_lanes nearest_on_side(vec3_lanes a, vec3_lanes side, lanes *share) {
    *share = clamp_to_unit(ratio_or_zero(neg(dot3(a, side)), dot3(side, side)));
    return step3(a, *share, side);
}

FORCE_INLINE closest_lanes closest_on_triangle(const vec3_lanes corners[3]) {
    vec3_lanes a = corners[0];
    vec3_lanes ab = sub3(corners[1], a);
    vec3_lanes ac = sub3(corners[2], a);
    lanes v;
    lanes share;
    vec3_lanes nearest = nearest_on_side(a, ab, &v);
    vec3_lanes other = nearest_on_side(a, ac, &share);
    mask nearer = less(dot3(other, other), dot3(nearest, nearest));
    nearest = choose3(nearer, other, nearest);
    v = choose(nearer, zeros(), v);
    lanes w = keep(nearer, share);
    other = nearest_on_side(corners[1], sub3(ac, ab), &share);
    nearer = less(dot3(other, other), dot3(nearest, nearest));
    nearest = choose3(nearer, other, nearest);
    v = choose(nearer, sub(splat(1), share), v);
    w = choose(nearer, share, w);

    vec3_lanes across = cross3(ab, ac);
    lanes inverse = inverse_or_zero(dot3(across, across));
    lanes face_v = mul(dot3(cross3(ac, a), across), inverse);
    lanes face_w = mul(dot3(cross3(a, ab), across), inverse);
    closest_lanes c;
    c.interior = both(both(less(zeros(), inverse), less_equal(zeros(), face_v)),
                      both(less_equal(zeros(), face_w), less_equal(add(face_v, face_w), splat(1))));
    v = choose(c.interior, face_v, v);
    w = choose(c.interior, face_w, w);
    c.weights[0] = splat(1);
    c.weights[1] = sub(add(v, w), splat(1));
    c.weights[2] = neg(v);
    c.weights[3] = neg(w);
    set_separation(&c, scale3(splat(-1), choose3(c.interior, a, nearest)), across);
    return c;
}

FORCE_INLINE mask inside_unit(lanes a) {
    return both(less(zeros(), a), less(a, splat(1)));
}

FORCE_INLINE closest_lanes closest_on_edges(const vec3_lanes ends[3]) {
    vec3_lanes first = ends[0];
    vec3_lanes second = sub3(ends[2], ends[1]);
    vec3_lanes across = cross3(first, second);
    lanes s = ratio_or_zero(dot3(cross3(ends[1], second), across), dot3(across, across));
    vec3_lanes from = sub3(scale3(clamp_to_unit(s), first), ends[1]);
    lanes t = ratio_or_zero(dot3(from, second), dot3(second, second));
    closest_lanes c;
    c.interior = both(inside_unit(s), inside_unit(t));
    t = clamp_to_unit(t);
    vec3_lanes other = step3(ends[1], t, second);
    s = clamp_to_unit(ratio_or_zero(dot3(other, first), dot3(first, first)));
    c.weights[0] = sub(splat(1), s);
    c.weights[1] = s;
    c.weights[2] = sub(t, splat(1));
    c.weights[3] = neg(t);
    set_separation(&c, sub3(scale3(s, first), other), across);
    return c;
}

FORCE_INLINE closest_lanes closest_of(bool edges, const vec3_lanes points[3]) {
    return edges ? closest_on_edges(points) : closest_on_triangle(points);
}

FORCE_INLINE lanes gap_across(bool edges, vec3_lanes normal, const vec3_lanes points[3]) {
    lanes second = dot3(normal, points[0]);
    lanes far_side = larger(dot3(normal, points[1]), dot3(normal, points[2]));
    return edges ? sub(smaller(second, zeros()), far_side) : neg(larger(second, far_side));
}

FORCE_INLINE vec3_lanes weighted(const closest_lanes *c, const vec3_lanes points[3]) {
    vec3_lanes sum = step3(scale3(c->weights[1], points[0]), c->weights[2], points[1]);
    return step3(sum, c->weights[3], points[2]);
}

/* The lanes from `lane` that are below `count`, at time 0. */
FORCE_INLINE progress set_out(uint32_t lane, uint32_t count) {
    static const real numbers[BLOCK] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    mask used = less(load(numbers + lane), splat((real)count));
    return (progress){zeros(), used, used, but_not(used, used)};
}

/* Drops the lanes that end beyond `reach` and advances the rest. Says whether any is left. */
FORCE_INLINE bool advance(progress *p, lanes gap, lanes final_gap, lanes goal, lanes reach) {
    mask gone = but_not(p->going, less(final_gap, reach));
    p->alive = but_not(p->alive, gone);
    p->going = but_not(p->going, gone);
    if (!any(p->going))
        return false;
    mask clear = both(p->going, less_equal(goal, final_gap));
    lanes share = ratio_or_zero(larger(sub(gap, goal), zeros()), sub(gap, final_gap));
    lanes later = add(p->time, mul(sub(splat(1), p->time), share));
    p->time = choose(p->going, choose(clear, splat(1), later), p->time);
    p->clear = either(p->clear, clear);
    p->going = but_not(p->going, clear);
    return true;
}

FORCE_INLINE bool hit_all(progress *p, lanes gap, lanes stop) {
    p->going = but_not(p->going, less_equal(gap, stop));
    return !any(p->going);
}

FORCE_INLINE uint32_t found_lanes(const progress *p, lanes distance, real reach) {
    return mask_bits(but_not(p->alive, but_not(p->clear, less(distance, splat(reach)))));
}

FORCE_INLINE void fetch_pairs(const record *records, const pair_block *pairs, uint32_t lane,
                              vec3_lanes points[3]) {
    vec3_lanes first = fetch(records, pairs->points[0] + lane).xyz;
    points[0] = sub3(fetch(records, pairs->points[1] + lane).xyz, first);
    points[1] = sub3(fetch(records, pairs->points[2] + lane).xyz, first);
    points[2] = sub3(fetch(records, pairs->points[3] + lane).xyz, first);
}

FORCE_INLINE uint32_t approach_part(bool edges, const record *records, const pair_block *pairs,
                                    uint32_t lane, uint32_t count, const approach_rule *rule,
                                    approach_block *found) {
    vec3_lanes start[3];
    vec3_lanes end[3];
    fetch_pairs(records, pairs, lane, start);
    fetch_pairs(records + BLOCK, pairs, lane, end);
    closest_lanes c = closest_of(edges, start);
    lanes distance = c.distance;
    lanes stop = smaller(splat(rule->stop), mul(splat(1 - rule->give), distance));
    lanes goal = mul(splat(1 - rule->overshoot), stop);
    lanes reach = larger(splat(rule->reach), goal);
    lanes gap = gap_across(edges, c.normal, start);
    lanes final_gap = gap_across(edges, c.normal, end);
    progress p = set_out(lane, count);
    found->tight |= mask_bits(both(p.alive, less(smaller(gap, final_gap), splat(rule->safe))))
                    << lane;
    vec3_lanes moves[3] = {sub3(end[0], start[0]), sub3(end[1], start[1]), sub3(end[2], start[2])};
    lanes farthest = larger(larger(dot3(moves[0], moves[0]), dot3(moves[1], moves[1])),
                            dot3(moves[2], moves[2]));
    p.clear = both(less_equal(goal, final_gap), less(farthest, splat(rule->still * rule->still)));
    p.going = but_not(p.going, p.clear);
    for (uint32_t n = 0; n < rule->advances && advance(&p, gap, final_gap, goal, reach); n++) {
        vec3_lanes now[3];
        for (uint32_t i = 0; i < 3; i++)
            now[i] = choose3(less(zeros(), p.time), step3(start[i], p.time, moves[i]), start[i]);
        c = closest_of(edges, now);
        gap = gap_across(edges, c.normal, now);
        if (hit_all(&p, gap, stop))
            break;
        final_gap = gap_across(edges, c.normal, end);
    }
    uint32_t bits = found_lanes(&p, c.distance, rule->reach);
    if (!bits)
        return 0;
    vec3_lanes apart = weighted(&c, start);
    for (uint32_t i = 0; i < 4; i++)
        store(found->weights[i] + lane, c.weights[i]);
    store3(&found->normal, lane, c.normal);
    store3(&found->slip, lane, sub3(weighted(&c, end), apart));
    store(found->height + lane, dot3(c.normal, apart));
    store(found->distance + lane, distance);
    store(found->order + lane, choose(p.clear, c.distance, sub(p.time, splat(1))));
    found->interior |= (mask_bits(c.interior) & bits) << lane;
    return bits << lane;
}

FORCE_INLINE uint32_t approach_pairs(bool edges, const patch_pose *poses, const pair_block *pairs,
                                     uint32_t count, const approach_rule *rule,
                                     approach_block *found) {
    uint32_t bits = 0;
    found->interior = found->tight = 0;
    for (uint32_t lane = 0; lane < count; lane += LANES)
        bits |= approach_part(edges, (const record *)poses, pairs, lane, count, rule, found);
    return bits;
}

static uint32_t approach_triangles(const patch_pose *poses, const pair_block *pairs, uint32_t count,
                                   const approach_rule *rule, approach_block *found) {
    return approach_pairs(false, poses, pairs, count, rule, found);
}

static uint32_t approach_edges(const patch_pose *poses, const pair_block *pairs, uint32_t count,
                               const approach_rule *rule, approach_block *found) {
    return approach_pairs(true, poses, pairs, count, rule, found);
}

static uint32_t approach_solid(const patch_pose *pose, const solid *shape, uint32_t count,
                               const approach_rule *rule, approach_block *found) {
    uint32_t bits = 0;
    real give = rule->give * rule->stop;
    for (uint32_t lane = 0; lane < count; lane += LANES) {
        vec3_lanes start = load3(&pose->at[0], lane);
        vec3_lanes move = sub3(load3(&pose->at[1], lane), start);
        vec3_lanes normal;
        lanes distance = leave(shape, start, &normal);
        lanes stop = smaller(splat(rule->stop), sub(distance, splat(give)));
        lanes goal = sub(stop, splat(rule->overshoot * give));
        lanes reach = 0 < rule->reach ? splat(rule->reach) : goal;
        lanes gap = distance;
        progress p = set_out(lane, count);
        for (uint32_t n = 0; n < rule->advances; n++) {
            lanes final_gap = add(gap, mul(sub(splat(1), p.time), dot3(normal, move)));
            if (!advance(&p, gap, final_gap, goal, reach))
                break;
            gap = leave(shape, step3(start, p.time, move), &normal);
            if (hit_all(&p, gap, stop))
                break;
        }
        bits |= found_lanes(&p, gap, rule->reach) << lane;
        store3(&found->normal, lane, normal);
        store3(&found->slip, lane, move);
        store(found->height + lane, sub(gap, mul(p.time, dot3(normal, move))));
        store(found->distance + lane, distance);
    }
    return bits;
}

void WIDE(_contact_approach)(contact_kernels *table) {
    table->approach_triangles = approach_triangles;
    table->approach_edges = approach_edges;
    table->approach_solid = approach_solid;
}
