/* Cusick's rig: a disc of fabric hangs over a smaller one. The drape coefficient is the share of
 * the overhanging ring that its shadow still covers. */
#include "cli/base/message.h"
#include "cli/lab/lab.h"
#include "cli/render/raster.h"

static const double specimen_radius = 0.15; /* m */
static const double support_radius = 0.09;
static const double least_fold = 0.003; /* m, from hollow to crest */

/* A disc that is exactly flat would have no reason to fold one way or another. */
static const double unevenness = 1e-5; /* m */

enum {
    SHADOW_PIXELS = 1600
};

/* Going round from the deepest hollow, a fold is each rise and fall by more than `least`. */
uint32_t count_folds(const double *radii, uint32_t count, double least) {
    uint32_t start = 0;
    for (uint32_t i = 0; i < count; i++) {
        start = radii[i] < radii[start] ? i : start;
    }
    uint32_t folds = 0;
    bool rising = false;
    double extreme = radii[start];
    for (uint32_t i = 1; i <= count; i++) {
        double radius = radii[(start + i) % count];
        extreme = rising ? greater(extreme, radius) : lesser(extreme, radius);
        if (fabs(radius - extreme) > least) {
            folds += rising;
            rising = !rising;
            extreme = radius;
        }
    }
    return folds;
}

static double shadow_area(pool *memory, const lab *bench) {
    size_t pixels = (size_t)SHADOW_PIXELS * SHADOW_PIXELS;
    lens above = {.right = {1, 0, 0},
                  .down = {0, 0, 1},
                  .toward = {0, 1, 0},
                  .scale = SHADOW_PIXELS / (2.2 * specimen_radius),
                  .width = SHADOW_PIXELS,
                  .height = SHADOW_PIXELS};
    raster shadow = {above, NEW(memory, float, pixels), NULL};
    stage set = stage_create(memory, bench->s);
    stage_pose(&set, bench->loaded->sim.positions, 0);
    raster_draw(&shadow, &set, NEW(memory, vec3, bench->loaded->sim.vertex_count));
    double covered = 0;
    for (size_t i = 0; i < pixels; i++) {
        covered += shadow.heights[i] > NOTHING;
    }
    return covered / (above.scale * above.scale);
}

static uint32_t folds_of_rim(pool *memory, const lab *bench) {
    uint32_t count = 6 * bench->cells;
    double *radii = NEW(memory, double, count);
    for (uint32_t i = 0; i < count; i++) {
        vec3 p = load3(bench->loaded->sim.positions, bench->loaded->sim.vertex_count - count + i);
        radii[i] = sqrt(p.x * p.x + p.z * p.z);
    }
    return count_folds(radii, count, least_fold);
}

static void set_up_disc(lab *bench) {
    uint32_t held_rings = bench->cells * 3 / 5;
    uint32_t held = 1 + 3 * held_rings * (held_rings + 1);
    mesh *shape = mesh_disc(&bench->s->memory, specimen_radius, bench->cells);
    for (uint32_t v = held; v < shape->vertex_count; v++) {
        shape->positions[3 * v + 1] = (float)(unevenness * scatter(v));
    }
    /* The warp is off the mesh's own axes, so that the mesh does not favour it. */
    scene_cloth *specimen = lab_specimen(bench, shape, (vec3){1, 0, 0.3}, 8);
    scene_add_pins(bench->s, specimen, select_range(bench->s, 0, held));
    bench->s->view.elevation = 40;
}

bool lab_drape(lab *bench) {
    if (bench->cells % 5 != 0) {
        return fail("--cells must be a multiple of 5, so that a ring lies on the support's edge");
    }
    if (bench->flags.output_count == 0) {
        bench->flags.outputs[bench->flags.output_count++] = "drape.png";
    }
    if (!lab_settle(bench, set_up_disc)) {
        return false;
    }
    pool scratch = pool_in(command_context());
    uint32_t folds = folds_of_rim(&scratch, bench);
    double support = support_radius * support_radius;
    double coefficient = (shadow_area(&scratch, bench) / PI - support) /
                         (specimen_radius * specimen_radius - support);
    pool_free(&scratch);
    if (bench->flags.json) {
        printf("{\"coefficient\": %.4f, \"folds\": %u}\n", coefficient, folds);
    } else {
        printf("drape coefficient %.3f, %u folds; see %s\n", coefficient, folds,
               bench->flags.outputs[0]);
    }
    return true;
}
