/* Follows pairs along their paths by conservative advancement. The plane between the closest points
 * separates two convex features. Their gap across it is a concave function of time, so it lies
 * above its chord, and time can safely advance to where the chord reaches the goal. */
#include "kernels/contact_kernels.h"
#include "kernels/reference/contact_closest.h"
#include "kernels/reference/solid.h"

static real advance(real time, real gap, real final_gap, real goal) {
    return time + (1 - time) * ratio_or_zero(real_max(gap - goal, 0), gap - final_gap);
}

static real gap_across(bool edges, vec3 normal, const vec3 points[3]) {
    real second = vec3_dot(normal, points[0]);
    real far_side = real_max(vec3_dot(normal, points[1]), vec3_dot(normal, points[2]));
    return edges ? real_min(second, 0) - far_side : -real_max(second, far_side);
}

static vec3 weighted(const closest *c, const vec3 points[3]) {
    vec3 sum = vec3_step(vec3_scale(c->weights[1], points[0]), c->weights[2], points[1]);
    return vec3_step(sum, c->weights[3], points[2]);
}

static closest closest_of(bool edges, const vec3 points[3]) {
    return edges ? closest_on_edges(points) : closest_on_triangle(points);
}

static void fetch_pair(const record *records, const pair_block *pairs, uint32_t lane,
                       vec3 points[3]) {
    vec3 first = record_xyz(records[index_of(pairs->points[0][lane])]);
    for (uint32_t i = 0; i < 3; i++)
        points[i] = vec3_sub(record_xyz(records[index_of(pairs->points[i + 1][lane])]), first);
}

static bool approach_pair(bool edges, const vec3 start[3], const vec3 end[3],
                          const approach_rule *rule, approach_block *found, uint32_t lane) {
    closest c = closest_of(edges, start);
    real distance = c.distance;
    real stop = real_min(rule->stop, (1 - rule->give) * distance);
    real goal = (1 - rule->overshoot) * stop;
    real gap = gap_across(edges, c.normal, start);
    real final_gap = gap_across(edges, c.normal, end);
    found->tight |= (uint32_t)(real_min(gap, final_gap) < rule->safe) << lane;
    vec3 moves[3];
    real farthest = 0;
    for (uint32_t i = 0; i < 3; i++) {
        moves[i] = vec3_sub(end[i], start[i]);
        farthest = real_max(farthest, vec3_dot(moves[i], moves[i]));
    }
    real time = 0;
    bool clear = goal <= final_gap && farthest < rule->still * rule->still;
    for (uint32_t n = 0; n < rule->advances && !clear; n++) {
        if (!(final_gap < real_max(rule->reach, goal)))
            return false;
        clear = goal <= final_gap;
        time = clear ? 1 : advance(time, gap, final_gap, goal);
        vec3 now[3];
        for (uint32_t i = 0; i < 3; i++)
            now[i] = 0 < time ? vec3_step(start[i], time, moves[i]) : start[i];
        c = closest_of(edges, now);
        gap = gap_across(edges, c.normal, now);
        final_gap = gap_across(edges, c.normal, end);
        if (gap <= stop)
            break;
    }
    if (clear && !(c.distance < rule->reach))
        return false;
    vec3 apart = weighted(&c, start);
    for (uint32_t i = 0; i < 4; i++)
        found->weights[i][lane] = c.weights[i];
    block_set(&found->normal, lane, c.normal);
    block_set(&found->slip, lane, vec3_sub(weighted(&c, end), apart));
    found->height[lane] = vec3_dot(c.normal, apart);
    found->distance[lane] = distance;
    found->order[lane] = clear ? c.distance : time - 1;
    found->interior |= (uint32_t)c.interior << lane;
    return true;
}

static uint32_t approach_pairs(bool edges, const patch_pose *poses, const pair_block *pairs,
                               uint32_t count, const approach_rule *rule, approach_block *found) {
    const record *records = (const record *)poses;
    uint32_t lanes = 0;
    found->interior = found->tight = 0;
    for (uint32_t lane = 0; lane < count; lane++) {
        vec3 start[3];
        vec3 end[3];
        fetch_pair(records, pairs, lane, start);
        fetch_pair(records + BLOCK, pairs, lane, end);
        lanes |= (uint32_t)approach_pair(edges, start, end, rule, found, lane) << lane;
    }
    return lanes;
}

static uint32_t approach_triangles(const patch_pose *poses, const pair_block *pairs, uint32_t count,
                                   const approach_rule *rule, approach_block *found) {
    return approach_pairs(false, poses, pairs, count, rule, found);
}

static uint32_t approach_edges(const patch_pose *poses, const pair_block *pairs, uint32_t count,
                               const approach_rule *rule, approach_block *found) {
    return approach_pairs(true, poses, pairs, count, rule, found);
}

static bool approach_point(const solid *shape, vec3 start, vec3 move, const approach_rule *rule,
                           approach_block *found, uint32_t lane) {
    vec3 normal = {0, 0, 0};
    real distance = leave(shape, start, &normal);
    real give = rule->give * rule->stop;
    real stop = real_min(rule->stop, distance - give);
    real goal = stop - rule->overshoot * give;
    real gap = distance;
    real time = 0;
    bool clear = false;
    for (uint32_t n = 0; n < rule->advances; n++) {
        real final_gap = gap + (1 - time) * vec3_dot(normal, move);
        if (!(final_gap < (0 < rule->reach ? rule->reach : goal)))
            return false;
        clear = goal <= final_gap;
        time = clear ? 1 : advance(time, gap, final_gap, goal);
        gap = leave(shape, vec3_step(start, time, move), &normal);
        if (clear || gap <= stop)
            break;
    }
    if (clear && !(gap < rule->reach))
        return false;
    block_set(&found->normal, lane, normal);
    block_set(&found->slip, lane, move);
    found->height[lane] = gap - time * vec3_dot(normal, move);
    found->distance[lane] = distance;
    return true;
}

static uint32_t approach_solid(const patch_pose *pose, const solid *shape, uint32_t count,
                               const approach_rule *rule, approach_block *found) {
    uint32_t lanes = 0;
    for (uint32_t lane = 0; lane < count; lane++) {
        vec3 start = block_get(&pose->at[0], lane);
        vec3 move = vec3_sub(block_get(&pose->at[1], lane), start);
        lanes |= (uint32_t)approach_point(shape, start, move, rule, found, lane) << lane;
    }
    return lanes;
}

void twill_reference_contact_approach(contact_kernels *table) {
    table->approach_triangles = approach_triangles;
    table->approach_edges = approach_edges;
    table->approach_solid = approach_solid;
}
