/* Changes of a cloth's state that both the public calls and the step make. */
#include "bake/rope.h"
#include "kernels/bits.h"
#include "model/world.h"

bool twill_cloth_reserve_loads(twill_cloth *cloth) {
    return RESERVE(&cloth->heap, cloth->particles.loads, padded_count(cloth->pattern)) &&
           RESERVE(&cloth->heap, cloth->particles.loaded, cloth->pattern->block_count);
}

bool twill_cloth_reserve_forces(twill_cloth *cloth) {
    return RESERVE(&cloth->heap, cloth->pushes, cloth->pattern->block_count) &&
           RESERVE(&cloth->heap, cloth->forces, cloth->pattern->block_count);
}

bool twill_cloth_reserve_past(twill_cloth *cloth) {
    return RESERVE(&cloth->heap, cloth->past.start, padded_count(cloth->pattern)) &&
           RESERVE(&cloth->heap, cloth->past.shown, padded_count(cloth->pattern));
}

void twill_cloth_wake(twill_cloth *cloth) {
    cloth->asleep = cloth->support_unknown = false;
    cloth->pace.rest_time = 0;
    cloth->pace.watch = (energy_watch){0};
}

void twill_cloth_wake_others(const twill_cloth *cloth) {
    const twill_world *world = cloth->world;
    for (uint32_t k = 0; cloth->settings.self_contact && k < world->cloth_count; k++)
        if (world->cloths[k]->settings.self_contact)
            twill_cloth_wake(world->cloths[k]);
}

static void clear(void *array, size_t count, size_t item_size) {
    if (array)
        memset(array, 0, count * item_size);
}

void twill_cloth_forget_forces(twill_cloth *cloth) {
    const twill_pattern *pattern = cloth->pattern;
    cloth_job *job = &cloth->job;
    for (uint32_t b = 0; b < pattern->block_count; b++) {
        motion_block *motion = &cloth->particles.motion[b];
        *motion = (motion_block){.velocity = motion->velocity};
    }
    clear(job->old_squares, pattern->layout.edge_slots, sizeof *job->old_squares);
    clear(job->old_values, blocks_for(pattern->triangle_count), sizeof *job->old_values);
    clear(job->tensions, pattern->layout.strands.slot_count, sizeof *job->tensions);
    clear(job->stitch_states, blocks_for(pattern->stitch_count), sizeof *job->stitch_states);
    if (pattern->rope)
        clear(cloth->rope.tensions, pattern->rope->slot_count, sizeof *cloth->rope.tensions);
    cloth->pace.center = cloth->pace.spin = (vec3){0, 0, 0};
    cloth->pace.error = cloth->pace.last_dt = 0;
    cloth->solved = false;
    cloth->jumps++;
}

void twill_cloth_stop(twill_cloth *cloth) {
    memset(cloth->particles.motion, 0, cloth->pattern->block_count * sizeof(motion_block));
    twill_cloth_forget_forces(cloth);
    cloth->frame.before_dt = 0;
}

void twill_cloth_count_swept(twill_cloth *cloth, uint32_t p) {
    const cloth_job *job = &cloth->job;
    const block_plan *plan = &job->layout.plans[p / BLOCK];
    const ref_block *others = job->layout.others;
    const uint32_t four = p % BLOCK / 4;
    uint32_t most = 0;
    for (uint32_t l = 4 * four; l < 4 * four + 4; l++) {
        uint32_t count = cloth->pins[p / BLOCK] >> l & 1 ? 0 : plan->edges.count + plan->chords;
        while (count > most && others[plan->edges.first + count - 1].of[l] == job->spare)
            count--;
        most = count > most ? count : most;
    }
    job->swept[p / BLOCK].of[four] = most;
}

void twill_cloth_load_particle(twill_cloth *cloth, uint32_t p, bool pinned) {
    cloth->job.inverse_masses[p / BLOCK].of[p % BLOCK] =
        pinned ? 0 : 1 / cloth->particles.masses[p];
    const uint32_t own = 1U << p % BLOCK;
    cloth->pins[p / BLOCK] = (uint16_t)((cloth->pins[p / BLOCK] & ~own) | (pinned ? own : 0));
    twill_cloth_count_swept(cloth, p);
    cloth->load_changes++;
    twill_cloth_wake(cloth);
}

bool twill_cloth_set_pin(twill_cloth *cloth, uint32_t particle, bool pinned) {
    if (is_pinned(cloth, particle) == pinned)
        return false;
    blocks_set(cloth->job.pin_goals, particle, record_xyz(cloth->particles.start[particle]));
    twill_cloth_load_particle(cloth, particle, pinned);
    return true;
}

box twill_pin_moves(const twill_cloth *cloth) {
    box moves = box_at((vec3){0, 0, 0});
    bool any = false;
    for (uint32_t b = 0; b < cloth->pattern->block_count; b++)
        for (uint64_t left = cloth->pins[b]; left; any = true) {
            const uint32_t p = b * BLOCK + take_bit(&left);
            const vec3 move = vec3_sub(blocks_get(cloth->job.pin_goals, p),
                                       record_xyz(cloth->particles.start[p]));
            moves = any ? box_with(moves, move) : box_at(move);
        }
    return moves;
}

void twill_cloth_aim(twill_cloth *cloth, vec3_block *goals, uint32_t particle, vec3 goal) {
    const vec3 old = blocks_get(goals, particle);
    if (old.x != goal.x || old.y != goal.y || old.z != goal.z)
        twill_cloth_wake(cloth);
    blocks_set(goals, particle, goal);
}

void twill_cloth_find_normals(twill_cloth *cloth, record *positions) {
    const cloth_kernels *kernels = &cloth->world->kernels.cloth;
    cloth_job *job = twill_cloth_job(cloth);
    job->particles.start = positions;
    kernels->face_areas(job, 0, blocks_for(cloth->pattern->triangle_count));
    kernels->sum_normals(job, 0, cloth->pattern->block_count);
}
