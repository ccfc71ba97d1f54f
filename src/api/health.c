/* How a cloth is doing, in figures and in words. Nothing here feeds the state. */
#include "api/sized.h"
#include "constraints/contact/contact.h"
#include "constraints/quick/quick.h"
#include "model/world.h"

#include <stdio.h>

typedef struct strain_sum {
    double total, unexplained;
    real most, most_unexplained;
} strain_sum;

static void add_strain(strain_sum *sum, real strain, real share) {
    sum->total += real_max(strain, 0);
    sum->unexplained += (1 - share) * real_max(strain, 0);
    sum->most = real_max(strain, sum->most);
    sum->most_unexplained = real_max((1 - share) * strain, sum->most_unexplained);
}

static vec3 position_of(const twill_cloth *cloth, uint32_t particle) {
    return record_xyz(cloth->particles.start[particle]);
}

/* A spring with the stiffness `own` is given no more than `most`. */
static real explained_share(real most, real own) {
    return real_min(most / own, 1);
}

/* A rope has no penalty, and takes all of its own stiffness. */
static real explained_edge(const twill_cloth *cloth, real inverse_masses, real spring) {
    if (cloth->pattern->rope)
        return cloth->pattern->fabrics->stretch[0] < TWILL_HARD ? 1 : 0;
    return explained_share(cloth->pace.used_penalty / inverse_masses, spring);
}

static void add_edges(const twill_cloth *cloth, uint32_t p, strain_sum *sum) {
    const layout *shape = &cloth->job.layout;
    const block_plan *plan = &shape->plans[p / BLOCK];
    const real_block *inverse_masses = cloth->job.inverse_masses;
    const uint32_t l = p % BLOCK;
    for (uint32_t k = 0; k < plan->edges.count && (shape->springs || !shape->woven); k++) {
        const real scale = shape->scales[plan->first_edge + k].of[l];
        const real spring = shape->springs ? shape->springs[plan->first_edge + k].of[l] : RIGID;
        if (scale == 0 || spring == 0)
            continue;
        const uint32_t other = index_of(shape->others[plan->edges.first + k].of[l]);
        const vec3 d = vec3_sub(position_of(cloth, other), position_of(cloth, p));
        const real w =
            inverse_masses[p / BLOCK].of[l] + inverse_masses[other / BLOCK].of[other % BLOCK];
        add_strain(sum, real_sqrt(scale * vec3_dot(d, d)) - 1,
                   w > 0 ? explained_edge(cloth, w, spring) : 0);
    }
}

static void add_yarns(const twill_cloth *cloth, uint32_t t, strain_sum *sum) {
    const weave_block *weave = &cloth->job.layout.weave[t / BLOCK];
    const uint32_t *corners = cloth->pattern->triangles[t];
    const uint32_t l = t % BLOCK;
    const vec3 d0 = vec3_sub(position_of(cloth, corners[1]), position_of(cloth, corners[0]));
    const vec3 d1 = vec3_sub(position_of(cloth, corners[2]), position_of(cloth, corners[0]));
    for (int row = WARP; row <= WEFT && weave->stiffness[row][l] > 0; row++) {
        const real(*weights)[BLOCK] = row == WARP ? weave->warp : weave->weft;
        const vec3 yarn = vec3_step(vec3_scale(weights[0][l], d0), weights[1][l], d1);
        add_strain(sum, vec3_length(yarn) - 1,
                   explained_share(cloth->pace.used_penalty * weave->inertia[row][l],
                                   weave->stiffness[row][l]));
    }
}

static void measure_particles(const twill_cloth *cloth, twill_health *health) {
    const twill_pattern *pattern = cloth->pattern;
    strain_sum strain = {0};
    double speeds = 0;
    double energy = 0;
    for (uint32_t p = 0; p < padded_count(pattern); p++) {
        if (pattern->vertex_of[p] == NONE)
            continue;
        const float speed =
            (float)vec3_length(block_get(&cloth->particles.motion[p / BLOCK].velocity, p % BLOCK));
        speeds += speed;
        energy += (double)cloth->particles.masses[p] * speed * speed / 2;
        health->max_speed = speed > health->max_speed ? speed : health->max_speed;
        add_edges(cloth, p, &strain);
    }
    for (uint32_t t = 0; pattern->layout.weave && t < pattern->triangle_count; t++)
        add_yarns(cloth, t, &strain);
    for (uint32_t b = 0; b < pattern->block_count; b++)
        health->clamped_moves += cloth->job.clamps[b];
    health->kinetic_energy = (float)energy;
    health->mean_speed = (float)(speeds / pattern->info.particle_count);
    health->mean_strain = (float)(strain.total / pattern->scales.strain_rows);
    health->residual = (float)(strain.unexplained / pattern->scales.strain_rows);
    health->max_strain = (float)strain.most;
    health->warnings |= 2 * strain.most_unexplained > 1 ? (uint32_t)TWILL_WARNING_OVERSTRETCHED : 0;
}

static real widest_stitch(const twill_cloth *cloth) {
    real widest = 0;
    for (uint32_t k = 0; k < cloth->pattern->stitch_count; k++)
        widest = real_max(stitch_gap(cloth, &cloth->pattern->stitches[k]), widest);
    return widest;
}

/* Substeps that the fabric's bending needs, over those that the last step took. */
static real bending_shortfall(const twill_cloth *cloth) {
    if (cloth->budget.iterations == 0 || cloth->levels.mesh || cloth->pattern->rope)
        return 0;
    return cloth->scales.flex * cloth->pace.last_dt /
           (cloth->world->tuning->resolved_flex * real_sqrt((real)cloth->budget.iterations));
}

/* While the budget can still rise, a passing excess is no fault of the settings. */
static bool is_stretched(const twill_cloth *cloth, real residual) {
    const quality_tuning *quality = quality_of(cloth);
    const bool rising =
        cloth->settings.iterations == 0 &&
        (real)cloth->budget.iterations <
            quality->most_iterations * real_min(quality->rate * cloth->pace.last_dt, 1);
    return cloth->budget.substeps > 0 &&
           residual > (rising ? 2 * quality->strain : quality->strain);
}

static void measure(const twill_cloth *cloth, twill_health *health) {
    *health = (twill_health){.size = sizeof *health,
                             .substeps = cloth->budget.substeps,
                             .iterations = cloth->budget.iterations,
                             .multilevel = cloth->levels.used,
                             .asleep = cloth->asleep,
                             .seam_gap = (float)widest_stitch(cloth),
                             .recoveries = cloth->recoveries,
                             .pops = cloth->pops,
                             .skipped_time = is_idle(cloth) ? 0 : (float)cloth->world->skipped_time,
                             .bytes = cloth->heap.bytes};
    measure_particles(cloth, health);
    twill_contact_health(cloth, health);
    twill_quick_health(cloth, health);
    if (is_stretched(cloth, health->residual))
        health->warnings |= TWILL_WARNING_STRETCHED;
    if (bending_shortfall(cloth) > 1)
        health->warnings |= TWILL_WARNING_UNRESOLVED;
    if (cloth->pace.watch.gains >= cloth->world->tuning->watch.spans)
        health->warnings |= TWILL_WARNING_GAINING;
    if (cloth->recovered)
        health->warnings |= TWILL_WARNING_RECOVERED;
    if (health->skipped_time > 0)
        health->warnings |= TWILL_WARNING_CUT_SHORT;
}

twill_status twill_cloth_get_health(const twill_cloth *cloth, twill_health *health,
                                    twill_error *error) {
    REQUIRE(cloth);
    TRY(CHECK_SIZED("health", health, error));
    twill_health whole;
    measure(cloth, &whole);
    twill_give_sized(health, &whole);
    return TWILL_OK;
}

static int put_words(const twill_cloth *cloth, const twill_health *health, twill_warning warning,
                     char *text, size_t capacity) {
    const double shortfall = bending_shortfall(cloth);
    switch (warning) {
    case TWILL_WARNING_STRETCHED:
        return snprintf(
            text, capacity,
            "the cloth is stretched %.*f%% more than its fabric allows, where its quality aims at "
            "%.2g%%: %u substeps of %u iterations are too few, or pins pull it apart. Raise the "
            "quality, substeps or iterations, or tether cloth that hangs from pins",
            health->residual < 0.1F ? 2 : 0, 100.0 * health->residual,
            100.0 * quality_of(cloth)->strain, health->substeps, health->iterations);
    case TWILL_WARNING_UNRESOLVED:
        return snprintf(
            text, capacity,
            "the substep is %.1f times too long for the fabric's bending on this mesh, so it will "
            "not drape as measured. Use at least %.0f substeps, a higher quality, multilevel, or a "
            "coarser mesh",
            shortfall, ceil(shortfall * health->substeps));
    case TWILL_WARNING_GAINING:
        return snprintf(text, capacity,
                        "the cloth has gained energy for %.1f s with nothing to drive it, and its "
                        "kinetic energy is "
                        "now %.3g J. Raise the quality or the substeps",
                        (double)(cloth->pace.watch.gains * cloth->world->tuning->watch.span),
                        (double)health->kinetic_energy);
    case TWILL_WARNING_RECOVERED:
        return snprintf(
            text, capacity,
            "the last step did not stay finite, so the cloth was put back where it was, at rest "
            "(%u times so far). Look for huge forces, masses, speeds or moves of pins",
            health->recoveries);
    case TWILL_WARNING_CUT_SHORT:
        return snprintf(
            text, capacity,
            "the step of %.4g s was cut short, and only %.4g s of it was simulated. Take shorter "
            "steps, or raise the world's longest_step",
            (double)(health->skipped_time + cloth->world->longest_step),
            (double)cloth->world->longest_step);
    case TWILL_WARNING_CROSSED:
        return snprintf(
            text, capacity,
            "%u edges pass through a triangle, and are being drawn back. If that lasts, untangle "
            "the start pose, and keep pins and panels that are sewn clear of other cloth",
            health->crossings);
    case TWILL_WARNING_PIERCED:
        return snprintf(text, capacity,
                        "the cloth is through a collider at %u vertices and triangles, by up to "
                        "%.1f mm, and is "
                        "being led out. If that lasts, move its pins, its leash or its start pose "
                        "clear of the collider",
                        health->pierced, 1000.0 * health->penetration);
    case TWILL_WARNING_OVERSTRETCHED:
        return snprintf(text, capacity,
                        "an edge is %.1f times its rest length. Look for cloth that is caught on a "
                        "collider, or "
                        "pins that pull it apart",
                        1.0 + health->max_strain);
    case TWILL_WARNING_CAPPED:
        return snprintf(text, capacity,
                        "so much was near the cloth that its search was cut short, and it may have "
                        "crossed. Look "
                        "for a jump of its pins or of a collider, and teleport them instead");
    case TWILL_WARNING_CROWDED:
        return snprintf(
            text, capacity,
            "plies started closer than their thickness, and are eased apart. Start them farther "
            "apart, or lower the fabric's thickness");
    }
    return 0;
}

twill_status twill_cloth_explain(const twill_cloth *cloth, twill_warning warning, char *text,
                                 size_t capacity, twill_error *error) {
    REQUIRE(text);
    const unsigned bit = (unsigned)warning;
    if (bit == 0 || bit > TWILL_WARNING_GAINING || (bit & (bit - 1)) != 0)
        return REFUSE(error, "warning is %u, which is not one twill_warning", bit);
    if (capacity == 0)
        return REFUSE(error, "capacity is 0");
    twill_health health = {.size = sizeof health};
    TRY(twill_cloth_get_health(cloth, &health, error));
    if (!(health.warnings & bit) || put_words(cloth, &health, warning, text, capacity) <= 0)
        text[0] = '\0';
    return TWILL_OK;
}
