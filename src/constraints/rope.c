/* A line is so thinly joined that one solve moves all of it for the price of a few sweeps. So a
 * rope holds any load and any stiffness with no penalty to choose. */
#include "constraints/rope.h"

#include "constraints/rows.h"
#include "kernels/reference/contact_closest.h"

/* With no more lines than this, lanes would only cost memory. The bits do not depend on it. */
enum {
    FEW_LINES = 2
};

static uint32_t work_lanes(const rope_layout *rope) {
    return rope->line_count > FEW_LINES ? BLOCK : 1;
}

bool twill_reserve_rope(twill_cloth *cloth) {
    const twill_pattern *pattern = cloth->pattern;
    const size_t slots = pattern->rope->slot_count;
    cloth->rope.slots = pattern->rope->slots;
    cloth->rope.compliance = pattern->rope->compliance;
    return twill_cloth_reserve_loads(cloth) &&
           RESERVE(&cloth->heap, cloth->pushes, pattern->block_count) &&
           RESERVE(&cloth->heap, cloth->rope.tensions, slots) &&
           RESERVE(&cloth->heap, cloth->rope.work, slots * ROPE_WORK * work_lanes(pattern->rope));
}

budget twill_rope_budget(const island *isle, const twill_cloth *cloth) {
    const rope_tuning *table = &isle->world->tuning->ropes;
    const real least = table->rates[cloth->settings.quality];
    const real rate = real_min(real_max(cloth->scales.flex / table->most_flex, least),
                               isle->world->tuning->pace.most_rate * least);
    return (budget){whole_count(rate * isle->step_dt, TWILL_MAX_SUBSTEPS),
                    (uint32_t)table->newtons[cloth->settings.quality]};
}

real twill_rope_carries(const island *isle, const twill_cloth *cloth, uint32_t particle,
                        bool on_collider) {
    const rope_layout *rope = cloth->pattern->rope;
    if (!rope)
        return 0;
    const rope_tuning *table = &isle->world->tuning->ropes;
    const real_block *tensions = cloth->rope.tensions + rope->places[particle] / BLOCK;
    const uint32_t l = rope->places[particle] % BLOCK;
    const real tension = real_max(tensions[0].of[l], tensions[1].of[l]);
    const real reached = real_sqrt(cloth->scales.flex * isle->dt);
    const real load = real_max(tension, 0) / STANDARD_GRAVITY +
                      table->carried_burden * cloth->levels.survey.burden / (real)rope->line_count;
    return (on_collider ? table->carried_collider : table->carried_pair) * load +
           (on_collider ? table->carried_flex : 1) * reached * fabric_mass(cloth, particle);
}

/* Half of a segment is a cylinder in the wind across it. The drag is implicit, as a triangle's. */
static void blow_on(twill_cloth *cloth, uint32_t p, uint32_t other, vec3 wind) {
    const twill_fabric *fabric = particle_fabric(cloth->pattern, p);
    const record *start = cloth->particles.start;
    const vec3 d = vec3_sub(record_xyz(start[other]), record_xyz(start[p]));
    const vec3 along = vec3_unit(d);
    const vec3 velocity = block_get(&cloth->particles.motion[p / BLOCK].velocity, p % BLOCK);
    const vec3 u = vec3_sub(wind, velocity);
    const vec3 across = vec3_step(u, -vec3_dot(u, along), along);
    const real slope = cloth->world->tuning->bake.air_density / 2 *
                       (fabric->drag * factor_at(cloth, TWILL_PAINT_DRAG, p)) * fabric->thickness *
                       vec3_length(d) * vec3_length(across);
    sum_block *sum = &cloth->pushes[p / BLOCK];
    block_set(
        &sum->xyz, p % BLOCK,
        vec3_step(block_get(&sum->xyz, p % BLOCK), slope, vec3_step(velocity, REAL(0.5), across)));
    sum->w[p % BLOCK] += slope;
}

void twill_blow_on_rope(twill_cloth *cloth) {
    const rope_layout *rope = cloth->pattern->rope;
    const float *own = cloth->settings.wind;
    const vec3 wind = vec3_add(cloth->world->wind, (vec3){own[0], own[1], own[2]});
    for (size_t k = 0; k < rope->segment_count; k++) {
        blow_on(cloth, rope->segments[3 * k], rope->segments[3 * k + 1], wind);
        blow_on(cloth, rope->segments[3 * k + 1], rope->segments[3 * k], wind);
    }
}

/* A limit that a particle is past acts as a stiff spring. `side` is 1 where it must stay inside the
 * sphere, and -1 outside. */
static void load_limit(const twill_cloth *cloth, uint32_t p, const sphere_block *spheres,
                       real side) {
    if (!spheres)
        return;
    particle_load *load = &cloth->particles.loads[p];
    const vec3 arm = vec3_sub(record_xyz(cloth->particles.points[p]),
                              block_get(&spheres[p / BLOCK].center, p % BLOCK));
    const real excess = vec3_length(arm) - spheres[p / BLOCK].radius[p % BLOCK];
    if (!(side * excess > 0))
        return;
    const real stiffness = cloth->world->tuning->ropes.limit_penalty * load->force.w;
    const vec3 n = vec3_unit(arm);
    const vec3 kn = vec3_scale(stiffness, n);
    const real curve = excess > 0 ? stiffness * excess / vec3_length(arm) : 0;
    load->force = record_of(vec3_step(record_xyz(load->force), -excess, kn), load->force.w);
    load->diagonal.x += kn.x * n.x + curve * (1 - n.x * n.x);
    load->diagonal.y += kn.y * n.y + curve * (1 - n.y * n.y);
    load->diagonal.z += kn.z * n.z + curve * (1 - n.z * n.z);
    load->mixed = record_of(vec3_step(record_xyz(load->mixed), stiffness - curve,
                                      (vec3){n.x * n.y, n.x * n.z, n.y * n.z}),
                            0);
}

static void load_inertia(const cloth_job *job, uint32_t begin, uint32_t end) {
    const particles *all = &job->particles;
    for (uint32_t p = begin * BLOCK; p < end * BLOCK; p++) {
        const aim_block *aim = &all->aims[p / BLOCK];
        const real inertia = aim->inertia[p % BLOCK];
        const vec3 lag = vec3_sub(block_get(&aim->coast, p % BLOCK), record_xyz(all->points[p]));
        particle_load *load = &all->loads[p];
        load->force = record_of(vec3_step(record_xyz(load->force), inertia, lag), inertia);
        load->diagonal =
            record_of(vec3_add(record_xyz(load->diagonal), (vec3){inertia, inertia, inertia}), 0);
    }
}

/* What the springs have left of a limit is taken away at the end. */
static void keep_limit(const twill_cloth *cloth, uint32_t p, const sphere_block *spheres,
                       real side) {
    record *point = &cloth->particles.points[p];
    if (!spheres || !(point->w > 0))
        return;
    const vec3 center = block_get(&spheres[p / BLOCK].center, p % BLOCK);
    const vec3 arm = vec3_sub(record_xyz(*point), center);
    const real radius = spheres[p / BLOCK].radius[p % BLOCK];
    if (side * (vec3_length(arm) - radius) > 0)
        *point = record_of(vec3_step(center, radius, vec3_unit(arm)), point->w);
}

static void on_limits(const twill_cloth *cloth,
                      void (*work)(const twill_cloth *cloth, uint32_t p,
                                   const sphere_block *spheres, real side)) {
    const cloth_job *job = &cloth->job;
    for (uint32_t p = 0; (job->tethers || job->leashes.now) && p < cloth->pattern->vertex_count;
         p++) {
        work(cloth, p, job->tethers, 1);
        work(cloth, p, job->backstops.now, -1);
        work(cloth, p, job->leashes.now, 1);
    }
}

typedef struct rope_call {
    rope_kernels kernels;
    rope_job job;
} rope_call;

static void call_solve(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const rope_call *call = context;
    (void)worker;
    call->kernels.solve(&call->job, begin, end);
}

void twill_solve_rope(const island *isle, twill_cloth *cloth) {
    const twill_pattern *pattern = cloth->pattern;
    const rope_layout *rope = pattern->rope;
    const particles *p = &cloth->particles;
    rope_call call = {isle->world->kernels.rope,
                      {.slots = cloth->rope.slots,
                       .spans = rope->spans,
                       .line_count = rope->line_count,
                       .work_lanes = work_lanes(rope),
                       .work = cloth->rope.work,
                       .tensions = cloth->rope.tensions,
                       .start = p->start,
                       .points = p->points,
                       .loads = p->loads,
                       .compliance = cloth->rope.compliance,
                       .viscosity = cloth->job.step.viscosity,
                       .turn = cloth->job.step.turn,
                       .rounding = isle->world->tuning->ropes.rounding,
                       .most_turn = isle->world->tuning->ropes.most_turn,
                       .settled_turn = isle->world->tuning->ropes.settled_turn,
                       .most_steps = (uint32_t)isle->world->tuning->ropes.most_steps}};
    if (call.job.work_lanes < BLOCK)
        twill_reference_rope(&call.kernels);
    twill_run_on_particles(isle, cloth, load_inertia);
    on_limits(cloth, load_limit);
    twill_team_for(isle->crew, isle->worker, blocks_for(rope->line_count), 1, call_solve, &call);
    memset(p->loads, 0, padded_count(pattern) * sizeof *p->loads);
    memset(p->loaded, 0, pattern->block_count * sizeof *p->loaded);
    if (isle->iteration + 1 == isle->budget.iterations)
        on_limits(cloth, keep_limit);
}

/* Of the segment that leads to a slot: its vector over its rest length. */
static vec3 slope_at(const twill_cloth *cloth, const rope_slot *slot, uint32_t l) {
    const record *points = cloth->particles.start;
    return vec3_scale(slot->over_rest[l],
                      vec3_sub(record_xyz(points[index_of(slot->particle[l])]),
                               record_xyz(points[index_of(slot[-1].particle[l])])));
}

vec3 twill_rope_force(const twill_cloth *cloth, uint32_t particle) {
    const rope_layout *rope = cloth->pattern->rope;
    const uint32_t l = rope->places[particle] % BLOCK;
    vec3 force = {0, 0, 0};
    for (uint32_t after = 0; after < 2; after++) {
        const uint32_t at = rope->places[particle] / BLOCK + after;
        const rope_slot *slot = &cloth->rope.slots[at];
        const vec3 own = slope_at(cloth, slot, l);
        const vec3 bent =
            vec3_sub(vec3_scale(slot[-1].hinge[l], vec3_sub(own, slope_at(cloth, slot - 1, l))),
                     vec3_scale(slot->hinge[l], vec3_sub(slope_at(cloth, slot + 1, l), own)));
        const vec3 pull = vec3_step(vec3_scale(cloth->rope.tensions[at].of[l], vec3_unit(own)),
                                    slot->over_rest[l], bent);
        force = vec3_step(force, after ? 1 : -1, pull);
    }
    return force;
}

rope_gap twill_rope_gap(const twill_cloth *cloth, uint32_t p, const twill_cloth *other,
                        uint32_t q) {
    const record *own = cloth->particles.start;
    const record *theirs = other->particles.start;
    const vec3 from = record_xyz(own[p]);
    const vec3 shift = vec3_sub(place_sub(other->origin, cloth->origin), from);
    rope_gap least = {{0, 0, 0}, UNLIMITED};
    for (uint32_t k = 0; k < 4; k++) {
        const uint32_t after[2] = {k % 2, k / 2};
        if (rope_rest(cloth->pattern->rope, p, after[0]) == 0 ||
            rope_rest(other->pattern->rope, q, after[1]) == 0)
            continue;
        const vec3 ends[3] = {vec3_sub(record_xyz(own[p + 2 * after[0] - 1]), from),
                              vec3_add(record_xyz(theirs[q]), shift),
                              vec3_add(record_xyz(theirs[q + 2 * after[1] - 1]), shift)};
        const closest near = closest_on_edges(ends);
        const real share = real_min(near.weights[0], -near.weights[2]);
        if (near.distance < least.centers && share > twill_tuning.ropes.least_share &&
            near.distance > 0)
            least = (rope_gap){near.normal, near.distance};
    }
    return least;
}

static void save(twill_world *world, stream *s) {
    for (uint32_t k = 0; k < world->cloth_count; k++) {
        const twill_cloth *cloth = world->cloths[k];
        if (cloth->pattern->rope)
            STREAM_ITEMS(s, cloth->rope.tensions, cloth->pattern->rope->slot_count);
    }
}

const row_kind twill_rope_rows = {.save = save};
