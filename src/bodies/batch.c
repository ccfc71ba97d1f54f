/* The order of a batch's substep. */
#include "bodies/state.h"
#include "model/island.h"

enum {
    GRAIN = 8 /* blocks: a few microseconds */
};

body_batch *twill_batch_create(heap *from, twill_world *world) {
    body_batch *batch = TAKE(from, body_batch, 1);
    if (batch) {
        batch->world = world;
        batch->memory.from = batch->scratch.from = from;
    }
    return batch;
}

budget twill_body_budget(const twill_world *world, real dt) {
    const body_tuning *table = &world->tuning->bodies;
    const budget set = world->body_budget;
    return (budget){set.substeps ? set.substeps : whole_count(dt * table->rate, TWILL_MAX_SUBSTEPS),
                    set.iterations ? set.iterations : table->iterations};
}

static void run(body_batch *batch, body_kernel *kernel, uint32_t count) {
    twill_team_for(batch->crew, batch->worker, count, GRAIN, kernel, &batch->job);
}

/* The list after the colours' is the world's. */
static void weigh(body_batch *batch, uint32_t list) {
    batch->job.blocks = batch->lists + batch->list_starts[list];
    batch->job.colour = list < batch->colour_count ? list : WEIGH_SIDE_A;
    run(batch, batch->kernels->weigh, batch->list_starts[list + 1] - batch->list_starts[list]);
}

static void resist(body_batch *batch, bool adds_links) {
    batch->job.adds_links = adds_links;
    run(batch, batch->kernels->resist, batch->block_count);
}

static void spread(body_batch *batch, const uint32_t *nodes, uint32_t node_count) {
    batch->job.nodes = nodes;
    batch->job.node_count = node_count;
    run(batch, batch->kernels->spread, batch->block_count);
}

/* A load is linear about the change at which it was set. */
static void weigh_loads(body_batch *batch, bool fresh) {
    const uint32_t n = batch->job.n;
    const uint32_t d = freedoms_of(n);
    for (uint32_t k = 0; k < batch->load_count; k++) {
        const uint32_t link = batch->job.link_blocks * BLOCK + k;
        const twill_body *body = batch->bodies[side_a_of(&batch->job, link)];
        const real *change = twill_batch_change(batch, body);
        real *at = batch->loaded_at + k * d;
        real *wrench = wrench_of(n, &batch->job, link);
        if (fresh)
            memcpy(at, change, d * sizeof(real));
        memcpy(wrench, body->load, wrench_reals(n) * sizeof(real));
        for (uint32_t i = 0; i < d; i++)
            for (uint32_t j = 0; j < d; j++)
                wrench[i] -= body->load[d + triangle_at(i, j)] * (change[j] - at[j]);
    }
}

bool twill_batch_begin_step(body_batch *batch, twill_body *const *bodies, uint32_t count,
                            bool unchanged, real start, team *crew, uint32_t worker) {
    const twill_world *world = batch->world;
    const uint32_t n = world->dimensions;
    const bool keeps = unchanged && batch->laid_out && !crew == !batch->crew;
    batch->kernels = n == 3 ? &world->kernels.bodies_3d : &world->kernels.bodies;
    batch->crew = crew;
    batch->worker = worker;
    batch->opens_step = start == 0;
    if (!keeps) {
        batch->job = (body_job){.n = n};
        batch->laid_out = twill_batch_lay_out(batch, bodies, count);
    }
    batch->job.rule = world->tuning->bodies.rule;
    batch->job.time = start;
    batch->job.elapsed = 0;
    batch->ready = batch->laid_out;
    if (batch->ready) {
        twill_batch_pack(batch);
        twill_batch_weigh_piles(batch);
    }
    return batch->ready;
}

void twill_batch_begin_substep(body_batch *batch, real dt) {
    if (!batch->ready)
        return;
    batch->job.dt = dt;
    batch->job.time += dt;
    batch->job.elapsed += dt;
    batch->iteration = 0;
    run(batch, batch->kernels->predict, batch->block_count);
    run(batch, batch->kernels->start, batch->job.link_blocks);
}

void twill_batch_sweep(body_batch *batch) {
    if (!batch->ready)
        return;
    body_job *job = &batch->job;
    const body_kernels *kernels = batch->kernels;
    const body_groups *groups = &batch->groups;
    weigh_loads(batch, true);
    if (batch->iteration == 0 && groups->island_count > 0) {
        job->blocks = NULL;
        job->colour = WEIGH_PILES;
        run(batch, kernels->weigh, groups->finest && !job->sums ? job->link_blocks : 0);
        kernels->assemble(job, groups);
    }
    job->moves_multipliers = batch->iteration++ > 0;
    job->gives_wrenches = groups->finest != NULL;
    if (job->sums && job->gives_wrenches)
        memset(job->residuals, 0, sizeof(real) * slot_count(batch) * padded(freedoms_of(job->n)));
    if (job->moves_multipliers || job->gives_wrenches)
        run(batch, kernels->update, batch->job.link_blocks);
    if (groups->finest) {
        resist(batch, true);
        kernels->piles(job, groups);
        spread(batch, groups->finest->parents, groups->finest->node_count);
        weigh_loads(batch, false);
    }
    for (uint32_t c = 0; c < batch->colour_count; c++) {
        job->first_slot = batch->colour_blocks[c] * BLOCK;
        weigh(batch, c);
        run(batch, kernels->visit, batch->colour_blocks[c + 1] - batch->colour_blocks[c]);
    }
    if (groups->island_count > 0) {
        if (groups->wall_count > 0 && !job->sums)
            weigh(batch, batch->colour_count);
        job->blocks = NULL;
        job->colour = WEIGH_SIDE_A;
        weigh_loads(batch, false);
        resist(batch, false);
        kernels->islands(job, groups);
        spread(batch, groups->islands, groups->island_count);
    }
}

void twill_batch_end_substep(body_batch *batch) {
    if (!batch->ready)
        return;
    const body_job *job = &batch->job;
    run(batch, batch->kernels->settle, batch->job.link_blocks);
    run(batch, batch->kernels->finish, batch->block_count);
    for (uint32_t k = 0; k < batch->load_count; k++)
        twill_batch_unpack_body(batch, side_a_of(job, job->link_blocks * BLOCK + k));
}

void twill_batch_end_step(body_batch *batch) {
    if (batch->ready && batch->job.elapsed > 0)
        twill_batch_unpack(batch);
    batch->ready = false;
}

const real *twill_batch_coast(const body_batch *batch, const twill_body *body) {
    return batch->job.coasts + (size_t)body->slot * padded(freedoms_of(batch->job.n));
}

real *twill_batch_change(const body_batch *batch, const twill_body *body) {
    return batch->job.changes + (size_t)body->slot * padded(freedoms_of(batch->job.n));
}
