/* Sorts a world's cloths into islands, and shares those among the workers. */
#include "collide/tree.h"
#include "constraints/contact/contact.h"
#include "model/attachment.h"
#include "step/step.h"

/* Blocks below which waking the workers, or splitting one island among them, costs more than it
 * saves. The bits do not depend on it. */
enum {
    WORTH_SHARING = 48
};

/* A cloth while the islands are formed. */
typedef struct island_link {
    box reach;
    uint32_t parent; /* a cloth of the same island with a lower index, or itself */
    uint32_t island;
} island_link;

typedef struct island_search {
    island_link *links; /* for each cloth */
    sited *order;       /* the cloth of each leaf */
    box_tree tree;      /* around what those with self contact can reach */
} island_search;

bool twill_reserve_islands(twill_world *world, uint32_t cloth_count) {
    heap *own = &world->heap;
    const uint32_t capacity = cloth_count + world->threads;
    /* NOLINTBEGIN(bugprone-sizeof-expression): these are arrays of pointers */
    if (!RESERVE(own, world->sorted, cloth_count) || !RESERVE(own, world->islands, capacity) ||
        !RESERVE(own, world->schedule, cloth_count) || !RESERVE(own, world->search, 1) ||
        !RESERVE(own, world->search->links, cloth_count) ||
        !RESERVE(own, world->search->order, cloth_count) ||
        !twill_tree_reserve(own, &world->search->tree, cloth_count))
        return false;
    /* NOLINTEND(bugprone-sizeof-expression) */
    for (; world->island_capacity < capacity; world->island_capacity++) {
        heap first = twill_heap(&own->allocator, &world->allocator_lock);
        island_memory *memory = TAKE(&first, island_memory, 1);
        if (!memory)
            return false;
        *memory = (island_memory){.heap = first, .stack.from = &memory->heap};
        world->islands[world->island_capacity].memory = memory;
    }
    return true;
}

void twill_release_islands(twill_world *world) {
    for (uint32_t k = 0; k < world->island_capacity; k++)
        twill_heap_release(&world->islands[k].memory->heap);
}

static bool meets_cloth(const twill_cloth *cloth) {
    return cloth->settings.self_contact && !is_left_out(cloth);
}

/* Around all that the cloth can reach in this step. Whatever strikes cloth
 * can throw it at twice its own speed. */
box twill_cloth_reach(const twill_cloth *cloth, real dt) {
    const twill_pattern *pattern = cloth->pattern;
    box bounds = box_at(record_xyz(cloth->particles.start[0]));
    real squared_move = 0;
    for (uint32_t b = 0; b < pattern->block_count; b++)
        for (uint32_t l = 0; l < pattern->layout.plans[b].live; l++) {
            const vec3 at = record_xyz(cloth->particles.start[b * BLOCK + l]);
            const vec3 move =
                is_pinned(cloth, b * BLOCK + l)
                    ? vec3_sub(block_get(&cloth->job.pin_goals[b], l), at)
                    : vec3_scale(dt, block_get(&cloth->particles.motion[b].velocity, l));
            bounds = box_with(bounds, at);
            squared_move = real_max(vec3_dot(move, move), squared_move);
        }
    const real drop = vec3_length(cloth->world->gravity) * dt * dt;
    const real margin = cloth->world->tuning->island_margin * pattern->size;
    const vec3 origin = place_sub(cloth->origin, (place){0, 0, 0});
    const real rounding = TUNED(world_rounding) * vec3_length(origin);
    const real travel = real_min(2 * real_sqrt(squared_move), UNLIMITED);
    bounds = box_grow(box_shift(bounds, origin), travel + drop + margin + rounding);
    return box_grow(bounds, 2 * twill_collider_travel(cloth, bounds));
}

static uint32_t root_of(island_link *links, uint32_t k) {
    while (links[k].parent != k)
        k = links[k].parent = links[links[k].parent].parent;
    return k;
}

static void link_cloths(twill_world *world, uint32_t count, real dt) {
    island_link *links = world->search->links;
    sited *order = world->search->order;
    box_tree *tree = &world->search->tree;
    for (uint32_t i = 0; i < count; i++) {
        const box reach = links[order[i].item].reach =
            twill_cloth_reach(world->cloths[order[i].item], dt);
        const vec3 at = box_center(reach);
        order[i] = (sited){{(float)at.x, (float)at.y, (float)at.z}, order[i].item};
    }
    twill_tree_order(order, count, BLOCK);
    (void)twill_tree_reserve(&world->heap, tree, count); /* it has the room */
    for (uint32_t i = 0; i < count; i++)
        box_set(&tree->blocks[i / BLOCK], i % BLOCK, links[order[i].item].reach);
    twill_tree_fit(tree);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t a = order[i].item;
        const box sweep[2] = {links[a].reach, links[a].reach};
        tree_walk walk;
        twill_tree_walk(&walk, &world->kernels.contact, (moving_tree){tree, tree, NULL}, sweep,
                        i + 1);
        for (uint32_t leaf = 0; twill_tree_next(&walk, &leaf);) {
            const uint32_t b = order[leaf].item;
            const uint32_t roots[2] = {root_of(links, a), root_of(links, b)};
            if (world->cloths[a]->settings.layers & world->cloths[b]->settings.layers)
                links[roots[roots[0] < roots[1]]].parent = roots[roots[0] >= roots[1]];
        }
    }
}

/* Chains the islands that attachments join. The links' parents serve again, for islands. */
static void join_islands(twill_world *world) {
    island_link *links = world->search->links;
    for (uint32_t i = 0; i < world->island_count; i++)
        links[i].parent = i;
    for (uint32_t k = 0; k < world->attachment_count; k++) {
        twill_cloth *const *cloths = world->attachments[k].cloths;
        for (uint32_t side = 0; side < 2; side++)
            if (cloths[side]->pose.following && cloths[!side]->asleep)
                twill_cloth_wake(cloths[!side]);
        if (is_left_out(cloths[0]) || is_left_out(cloths[1]))
            continue;
        const uint32_t roots[2] = {root_of(links, links[cloths[0]->index].island),
                                   root_of(links, links[cloths[1]->index].island)};
        links[roots[roots[0] < roots[1]]].parent = roots[roots[0] >= roots[1]];
    }
    for (uint32_t i = world->island_count; i-- > 0;) {
        island *first = &world->islands[root_of(links, i)];
        island *isle = &world->islands[i];
        if (first == isle)
            continue;
        isle->led = true;
        isle->next = first->next;
        first->next = isle;
    }
}

void twill_form_islands(twill_world *world, real dt) {
    if (!world->search)
        return;
    island_link *links = world->search->links;
    uint32_t meeting = 0;
    for (uint32_t k = 0; k < world->cloth_count; k++) {
        links[k].parent = k;
        if (meets_cloth(world->cloths[k]))
            world->search->order[meeting++].item = k;
    }
    if (meeting > 1)
        link_cloths(world, meeting, dt);

    world->island_count = 0;
    for (uint32_t k = 0; k < world->cloth_count; k++) {
        if (is_left_out(world->cloths[k]))
            continue;
        const uint32_t root = root_of(links, k);
        links[k].island = root == k ? world->island_count++ : links[root].island;
        island *isle = &world->islands[links[k].island];
        if (root == k)
            *isle = (island){.world = world,
                             .memory = isle->memory,
                             .self_contact = world->cloths[k]->settings.self_contact};
        isle->cloth_count++;
    }
    for (uint32_t i = 0, first = 0; i < world->island_count; i++) {
        world->islands[i].cloths = world->sorted + first;
        first += world->islands[i].cloth_count;
        world->islands[i].cloth_count = 0;
    }
    for (uint32_t quick = 0; quick < 2; quick++)
        for (uint32_t k = 0; k < world->cloth_count; k++)
            if (!is_left_out(world->cloths[k]) && is_quick(world->cloths[k]) == quick) {
                island *isle = &world->islands[links[k].island];
                isle->cloths[isle->cloth_count++] = world->cloths[k];
            }
    if (world->attachment_count > 0)
        join_islands(world);
}

static uint64_t busy_blocks(twill_cloth *const *cloths, uint32_t count) {
    uint64_t blocks = 0;
    for (uint32_t k = 0; k < count; k++)
        blocks += is_idle(cloths[k]) ? 0 : cloths[k]->pattern->block_count;
    return blocks;
}

team *twill_crew_for_step(const twill_world *world) {
    return busy_blocks(world->cloths, world->cloth_count) >= WORTH_SHARING ? world->crew : NULL;
}

uint32_t twill_schedule_islands(twill_world *world) {
    const uint64_t total = busy_blocks(world->cloths, world->cloth_count);
    uint32_t large = 0;
    for (uint32_t i = 0; i < world->island_count; i++) {
        island *isle = &world->islands[i];
        uint64_t blocks = 0;
        for (const island *part = isle; part && !isle->led; part = part->next)
            blocks += busy_blocks(part->cloths, part->cloth_count);
        world->schedule[i] = isle;
        if (blocks >= WORTH_SHARING && blocks * world->threads > total) {
            world->schedule[i] = world->schedule[large];
            world->schedule[large++] = isle;
        }
    }
    return large;
}
