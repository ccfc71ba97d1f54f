/* Builds a cloth's levels from its pattern alone, so pins and masses can change freely. */
#include "levels/graph.h"
#include "levels/state.h"

typedef struct builder {
    heap *own;
    heap scratch;
    const twill_pattern *pattern;
    cloth_levels *made;
    uint32_t tie_count;
    graph coupled;        /* the level below: all that the matrix joins, */
    graph adjacent;       /* those that share an edge, */
    const record *places; /* and where they rest */
} builder;

static bool lay_out_ties(builder *b) {
    const layout *shape = &b->pattern->layout;
    level_job *job = &b->made->job;
    const uint32_t blocks = b->pattern->block_count;
    job->system = TAKE(b->own, system_block, blocks);
    for (uint32_t k = 0; job->system && k < blocks; k++) {
        const uint32_t count = shape->plans[k].edges.count + 2 * shape->plans[k].corners.count;
        job->system[k].ties = (span){b->tie_count, count};
        b->tie_count += count;
    }
    tie_slot *tie = job->ties = TAKE(b->own, tie_slot, b->tie_count);
    job->tie_sums = TAKE(b->own, ref_block, b->tie_count);
    job->wing_sums = TAKE(b->own, ref_block, shape->wings.slot_count);
    job->groups = TAKE(b->own, ref_block, blocks);
    job->sums = TAKE(b->own, level_sums, blocks);
    job->trial = TAKE(b->own, record, padded_count(b->pattern) + 1);
    job->unmet[0] = TAKE(b->own, record, padded_count(b->pattern));
    job->unmet[1] = TAKE(b->own, record, padded_count(b->pattern));
    if (b->own->failed)
        return false;
    for (const block_plan *plan = shape->plans; plan < shape->plans + blocks; plan++) {
        for (uint32_t k = 0; k < plan->edges.count; k++, tie++)
            memcpy(tie->other, shape->rows[plan->edges.first + k].other, sizeof tie->other);
        for (uint32_t k = 0; k < 2 * plan->corners.count; k++, tie++)
            memcpy(tie->other, shape->corners[plan->corners.first + k / 2].other[k % 2],
                   sizeof tie->other);
    }
    return true;
}

/* The particle at the other end of a particle's tie or, past its ties, its wing. */
static uint32_t far_end(const builder *b, uint32_t particle, uint32_t k, uint32_t **sum) {
    const level_job *job = &b->made->job;
    const link_table *wings = &b->pattern->layout.wings;
    const span ties = job->system[particle / BLOCK].ties;
    const uint32_t lane = particle % BLOCK;
    if (k < ties.count) {
        *sum = &job->tie_sums[ties.first + k].of[lane];
        return index_of(job->ties[ties.first + k].other[lane]);
    }
    const uint32_t slot = wings->spans[particle / BLOCK].first + k - ties.count;
    *sum = &job->wing_sums[slot].of[lane];
    return index_of(wings->refs[slot].of[lane]);
}

static uint32_t end_total(const builder *b, uint32_t particle, bool wings) {
    return b->made->job.system[particle / BLOCK].ties.count +
           (wings ? b->pattern->layout.wings.spans[particle / BLOCK].count : 0);
}

static bool link_particles(builder *b, bool wings, graph *nodes) {
    const uint32_t count = padded_count(b->pattern);
    const size_t slots = (size_t)b->tie_count + b->pattern->layout.wings.slot_count;
    *nodes = (graph){count, TAKE(&b->scratch, uint32_t, count + 1),
                     TAKE(&b->scratch, uint32_t, slots * BLOCK)};
    if (!nodes->starts || !nodes->links)
        return false;
    for (uint32_t p = 0, at = 0; p < count; nodes->starts[++p] = at)
        for (uint32_t k = 0; k < end_total(b, p, wings); k++) {
            uint32_t *sum;
            const uint32_t other = far_end(b, p, k, &sum);
            if (other < count)
                nodes->links[at++] = other;
        }
    return true;
}

static uint32_t link_between(const group_level *at, uint32_t group, uint32_t other) {
    uint32_t low = at->link_starts[group];
    for (uint32_t high = at->link_starts[group + 1]; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        *(at->links[middle] <= other ? &low : &high) = middle;
    }
    return low;
}

static void join_particles(const builder *b, const uint32_t *group_of) {
    const uint32_t count = padded_count(b->pattern);
    for (uint32_t p = 0; p < count; p++) {
        if (group_of[p] == NONE)
            continue;
        b->made->job.groups[p / BLOCK].of[p % BLOCK] = ref_of(2 * group_of[p]);
        for (uint32_t k = 0; k < end_total(b, p, true); k++) {
            uint32_t *sum;
            const uint32_t other = far_end(b, p, k, &sum);
            if (other < count)
                *sum = link_between(b->made->levels, group_of[p], group_of[other]);
        }
    }
}

static void join_groups(const group_level *below, const group_level *at, const uint32_t *group_of) {
    for (uint32_t g = 0; g < below->count; g++)
        for (uint32_t k = below->link_starts[g]; k < below->link_starts[g + 1]; k++)
            below->link_sums[k] = link_between(at, group_of[g], group_of[below->links[k]]);
}

/* Numbers the groups by colour, and gives the level its colours and members. */
static bool colour_level(builder *b, grouping *groups, const record *centers, group_level *at) {
    graph coupled;
    grouping colours;
    uint32_t *number = TAKE(&b->scratch, uint32_t, groups->count);
    record *places = TAKE(&b->scratch, record, groups->count);
    if (!number || !places || !twill_join_graph(&b->scratch, &b->coupled, groups, &coupled) ||
        !twill_colour_nodes(&b->scratch, &coupled, &colours))
        return false;
    for (uint32_t g = 0; g < groups->count; g++) {
        number[colours.members[g]] = g;
        places[g] = centers[colours.members[g]];
    }
    for (uint32_t n = 0; n < b->coupled.count; n++)
        if (groups->group_of[n] != NONE)
            groups->group_of[n] = number[groups->group_of[n]];
    b->places = places;
    at->count = groups->count;
    at->colour_count = colours.count;
    at->colour_ends = TAKE(b->own, uint32_t, colours.count);
    if (!at->colour_ends || !twill_list_members(b->own, b->coupled.count, groups))
        return false;
    memcpy(at->colour_ends, colours.starts + 1, colours.count * sizeof(uint32_t));
    at->member_starts = groups->starts;
    at->members = groups->members;
    return true;
}

static bool link_level(builder *b, const grouping *groups, group_level *at) {
    const graph coupled = b->coupled;
    const graph adjacent = b->adjacent;
    if (!twill_join_graph(b->own, &coupled, groups, &b->coupled) ||
        !twill_join_graph(&b->scratch, &adjacent, groups, &b->adjacent))
        return false;
    at->link_starts = b->coupled.starts;
    at->links = b->coupled.links;
    at->arms = TAKE(b->own, record, coupled.count + 1);
    at->own_links = TAKE(b->own, uint32_t, at->count);
    at->link_sums = TAKE(b->own, uint32_t, at->link_starts[at->count]);
    at->couplings = TAKE(b->own, screw_matrix, at->link_starts[at->count]);
    at->inverses = TAKE(b->own, screw_matrix, at->count);
    at->centers = TAKE(b->own, record, at->count);
    at->loads = TAKE(b->own, screw, at->count);
    at->moves = TAKE(b->own, screw, at->count);
    at->unmet = TAKE(b->own, screw, at->count);
    if (b->own->failed)
        return false;
    for (uint32_t g = 0; g < at->count; g++)
        at->own_links[g] = link_between(at, g, g);
    return true;
}

/* Adds levels until each piece of the cloth is one group. */
static bool add_levels(builder *b) {
    for (uint32_t depth = 0; depth < MOST_LEVELS; depth++) {
        group_level *at = &b->made->levels[depth];
        grouping groups;
        record *centers;
        const uint32_t rounds = depth == 0 ? LEVELS(first_rounds) : LEVELS(rounds);
        if (!twill_match(&b->scratch, &b->adjacent, b->places, rounds, &groups, &centers))
            return false;
        if (depth > 0 && groups.count == b->adjacent.count)
            break;
        if (!colour_level(b, &groups, centers, at) || !link_level(b, &groups, at))
            return false;
        if (depth == 0)
            join_particles(b, groups.group_of);
        else
            join_groups(at - 1, at, groups.group_of);
        b->made->level_count++;
    }
    return true;
}

bool twill_build_levels(twill_cloth *cloth) {
    heap *own = &cloth->heap;
    const struct allocation *before = own->newest;
    const bool failed_before = own->failed;
    own->failed = false;
    builder b = {.own = own,
                 .scratch = twill_heap(&own->allocator, own->lock),
                 .pattern = cloth->pattern,
                 .made = TAKE(own, cloth_levels, 1),
                 .places = cloth->pattern->rest};
    const bool built = b.made && lay_out_ties(&b) && link_particles(&b, true, &b.coupled) &&
                       link_particles(&b, false, &b.adjacent) && add_levels(&b);
    twill_heap_release(&b.scratch);
    own->failed = failed_before;
    (void)before;
    if (!built)
        return false;
    level_job *job = &b.made->job;
    job->cloth = &cloth->job;
    job->levels = b.made->levels;
    job->on_limit = LEVELS(on_limit);
    job->rounding = LEVELS(rounding);
    job->regularity = LEVELS(regularity);
    cloth->levels = b.made;
    return true;
}
