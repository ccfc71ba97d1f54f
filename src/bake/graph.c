#include "bake/graph.h"

#include "base/sort.h"
#include "base/tuning.h"

#include <float.h>
#include <string.h>

static uint32_t *take_unset(arena *from, uint32_t count) {
    uint32_t *items = CARVE(from, uint32_t, count);
    if (items)
        memset(items, 0xFF, count * sizeof *items);
    return items;
}

bool twill_list_members(arena *from, uint32_t node_count, grouping *groups) {
    uint32_t *starts = groups->starts = CARVE(from, uint32_t, (size_t)groups->count + 2);
    groups->members = CARVE(from, uint32_t, node_count);
    if (!starts || !groups->members)
        return false;
    for (uint32_t n = 0; n < node_count; n++)
        if (groups->group_of[n] != NO_GROUP)
            starts[groups->group_of[n] + 2]++;
    for (uint32_t g = 0; g < groups->count; g++)
        starts[g + 2] += starts[g + 1];
    for (uint32_t n = 0; n < node_count; n++)
        if (groups->group_of[n] != NO_GROUP)
            groups->members[starts[groups->group_of[n] + 1]++] = n;
    return true;
}

/* Enters each group in the lists of its neighbours, or only counts. Groups come in rising order,
 * so the lists need no sorting. */
static void enter_groups(const graph *fine, const grouping *groups, uint32_t *last, uint32_t *ends,
                         uint32_t *links) {
    memset(last, 0xFF, groups->count * sizeof *last);
    for (uint32_t g = 0; g < groups->count; g++)
        for (uint32_t m = groups->starts[g]; m < groups->starts[g + 1]; m++) {
            const uint32_t node = groups->members[m];
            for (uint32_t k = fine->starts[node]; k <= fine->starts[node + 1]; k++) {
                const uint32_t other =
                    k < fine->starts[node + 1] ? groups->group_of[fine->links[k]] : g;
                if (other == NO_GROUP || last[other] == g)
                    continue;
                last[other] = g;
                if (links)
                    links[ends[other]] = g;
                ends[other]++;
            }
        }
}

bool twill_join_graph(arena *from, const graph *fine, const grouping *groups, graph *coarse) {
    *coarse = (graph){groups->count, CARVE(from, uint32_t, (size_t)groups->count + 2), NULL};
    uint32_t *last = CARVE(from, uint32_t, groups->count);
    if (!coarse->starts || !last)
        return false;
    enter_groups(fine, groups, last, coarse->starts + 2, NULL);
    for (uint32_t g = 0; g < groups->count; g++)
        coarse->starts[g + 2] += coarse->starts[g + 1];
    coarse->links = CARVE(from, uint32_t, coarse->starts[groups->count + 1]);
    if (coarse->links)
        enter_groups(fine, groups, last, coarse->starts + 1, coarse->links);
    return coarse->links != NULL;
}

/* The nearest neighbour that is still unmatched, unless a matched one is much nearer. */
static uint32_t partner_of(const graph *nodes, const record *places, const uint32_t *group_of,
                           uint32_t node) {
    uint32_t best = NO_GROUP;
    real nearest = 0;
    for (uint32_t k = nodes->starts[node]; k < nodes->starts[node + 1]; k++) {
        const uint32_t other = nodes->links[k];
        if (other == node || !(places[other].w > 0))
            continue;
        const vec3 d = vec3_sub(record_xyz(places[other]), record_xyz(places[node]));
        const real scale = group_of[other] == NO_GROUP ? 1 : LEVELS(pair_reach);
        const real squared = scale * scale * vec3_dot(d, d);
        if (best == NO_GROUP || squared < nearest) {
            best = other;
            nearest = squared;
        }
    }
    return best;
}

/* The cell of a grid that a share of the way falls in, whatever that share is. */
static uint32_t cell_at(real share) {
    return share > 0 ? (uint32_t)(real_min(share, 1) * 1023) : 0;
}

/* Goes through space in order, so that the pairs leave few gaps, and lie in memory as in space. */
static keyed *in_order(arena *from, const record *places, uint32_t count) {
    keyed *order = CARVE(from, keyed, 2 * (size_t)count);
    if (!order)
        return NULL;
    vec3 low = {FLT_MAX, FLT_MAX, FLT_MAX};
    vec3 high = vec3_scale(-1, low);
    for (uint32_t n = 0; n < count; n++) {
        if (!(places[n].w > 0))
            continue;
        low = vec3_min(low, record_xyz(places[n]));
        high = vec3_max(high, record_xyz(places[n]));
    }
    const vec3 size = vec3_sub(high, low);
    const real scale = 1 / real_max(real_max(size.x, size.y), real_max(size.z, FLT_MIN));
    for (uint32_t n = 0; n < count; n++) {
        const vec3 at = vec3_scale(scale, vec3_sub(record_xyz(places[n]), low));
        order[n] = (keyed){twill_morton(cell_at(at.x), cell_at(at.y), cell_at(at.z)), n, 0};
    }
    twill_sort(order, order + count, count);
    return order;
}

/* A node whose neighbours are all taken joins the nearest pair, so matching never stalls on a
 * graph that has links. */
static bool match_once(arena *from, const graph *nodes, const record *places, grouping *pairs) {
    *pairs = (grouping){.group_of = take_unset(from, nodes->count)};
    const keyed *order = in_order(from, places, nodes->count);
    if (!pairs->group_of || !order)
        return false;
    for (uint32_t k = 0; k < nodes->count; k++) {
        const uint32_t node = order[k].item;
        if (pairs->group_of[node] != NO_GROUP || !(places[node].w > 0))
            continue;
        const uint32_t other = partner_of(nodes, places, pairs->group_of, node);
        if (other != NO_GROUP && pairs->group_of[other] == NO_GROUP)
            pairs->group_of[other] = pairs->count++;
        pairs->group_of[node] = other != NO_GROUP ? pairs->group_of[other] : pairs->count++;
    }
    return twill_list_members(from, nodes->count, pairs);
}

static record *centers_of(arena *from, const record *places, const grouping *groups) {
    record *centers = CARVE(from, record, groups->count);
    for (uint32_t g = 0; centers && g < groups->count; g++) {
        vec3 sum = {0, 0, 0};
        real weight = 0;
        for (uint32_t m = groups->starts[g]; m < groups->starts[g + 1]; m++) {
            const record member = places[groups->members[m]];
            sum = vec3_step(sum, member.w, record_xyz(member));
            weight += member.w;
        }
        centers[g] = record_of(vec3_scale(1 / weight, sum), weight);
    }
    return centers;
}

bool twill_match(arena *from, const graph *fine, const record *places, uint32_t rounds,
                 grouping *groups, record **centers, graph *coarse) {
    *coarse = *fine;
    for (uint32_t round = 0; round < rounds; round++) {
        grouping pairs;
        const graph before = *coarse;
        if (!match_once(from, &before, places, &pairs) ||
            !twill_join_graph(from, &before, &pairs, coarse))
            return false;
        places = *centers = centers_of(from, places, &pairs);
        if (!places)
            return false;
        if (round == 0)
            groups->group_of = pairs.group_of;
        for (uint32_t n = 0; round > 0 && n < fine->count; n++)
            if (groups->group_of[n] != NO_GROUP)
                groups->group_of[n] = pairs.group_of[groups->group_of[n]];
    }
    groups->count = coarse->count;
    return twill_list_members(from, fine->count, groups);
}

bool twill_colour_nodes(arena *from, const graph *nodes, grouping *colours) {
    *colours = (grouping){.group_of = take_unset(from, nodes->count)};
    uint32_t *barred_for = take_unset(from, nodes->count);
    if (!colours->group_of || !barred_for)
        return false;
    for (uint32_t n = 0; n < nodes->count; n++) {
        for (uint32_t k = nodes->starts[n]; k < nodes->starts[n + 1]; k++)
            if (colours->group_of[nodes->links[k]] != NO_GROUP)
                barred_for[colours->group_of[nodes->links[k]]] = n;
        uint32_t colour = 0;
        while (barred_for[colour] == n)
            colour++;
        colours->group_of[n] = colour;
        colours->count = colour < colours->count ? colours->count : colour + 1;
    }
    return twill_list_members(from, nodes->count, colours);
}
