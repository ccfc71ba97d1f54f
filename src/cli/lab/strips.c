/* The cantilever and the tension rig. Each tests one strip cut along the warp and one along the
 * weft, side by side. */
#include "cli/base/message.h"
#include "cli/lab/lab.h"

static const char *const directions[] = {"warp", "weft"};

/* Peirce's test slides a strip out until it droops by about 41.5 degrees, which is at this load. */
static const double cantilever_load = 8;

static const double strip_length = 0.2; /* m, between the tension rig's jaws */
static const double strip_width = 0.05;
static const double fast_pull = 98.0665; /* N/m: the 100 gf/cm at which FAST measures E100 */
static const double most_strain = 0.05;  /* a softer fabric is pulled less */

static vec3 row_centre(const lab *bench, uint32_t strip, uint32_t first, uint32_t columns) {
    vec3 sum = {0, 0, 0};
    for (uint32_t i = 0; i < columns; i++) {
        sum = add(sum, load3(bench->loaded->sim.positions,
                             bench->loaded->sim.cloths[strip].first_vertex + first + i));
    }
    return mul(sum, 1.0 / columns);
}

/* From the last clamped row, which is at y = z = 0, to the free end. */
static vec3 free_end(const lab *bench, uint32_t strip, uint32_t columns) {
    uint32_t count = bench->s->cloths[strip].source.shape->vertex_count;
    return row_centre(bench, strip, count - columns, columns);
}

static void add_cantilever(lab *bench, uint32_t strip, uint32_t columns, double length, double x) {
    double cell = length / bench->cells;
    mesh *shape = mesh_grid(&bench->s->memory, columns, bench->cells + 3, (vec3){x, 0, -2 * cell},
                            (vec3){(columns - 1) * cell, 0, 0}, (vec3){0, 0, length + 2 * cell});
    shape->name = directions[strip];
    double damping = 2 * sqrt(norm(bench->s->gravity) / length); /* about critical */
    scene_cloth *specimen = lab_specimen(bench, shape, (vec3){strip, 0, 1 - strip}, damping);
    scene_add_pins(bench->s, specimen, select_range(bench->s, 0, 3 * columns));
}

static void print_cantilever(const lab *bench, uint32_t strip, double length, double droop) {
    double theory = elastica_drop_over_reach(cantilever_load);
    double given = bench->fabric.bend[strip];
    double found = given * cantilever_load / elastica_load(droop);
    if (bench->flags.json) {
        printf("%s\"%s\": {\"overhang\": %.6g, \"drop_over_reach\": %.6g, \"theory\": %.6g, "
               "\"bend_given\": %.6g, \"bend_found\": %.6g}%s",
               strip ? " " : "{", directions[strip], length, droop, theory, given, found,
               strip ? "}\n" : ",\n");
        return;
    }
    if (strip == 0) {
        printf("      overhang   drop/reach  elastica   ratio   bend given      found (N m)\n");
    }
    printf("%s %6.1f mm %12.4f %9.4f %7.3f %12.3e %10.3e\n", directions[strip], 1e3 * length, droop,
           theory, droop / theory, given, found);
}

static uint32_t cantilever_columns(const lab *bench) {
    return bench->cells / 2 + 1;
}

static void set_up_cantilevers(lab *bench) {
    double *lengths = bench->figures;
    for (uint32_t strip = 0; strip < 2; strip++) {
        double weight = bench->fabric.density * norm(bench->s->gravity);
        lengths[strip] = cbrt(cantilever_load * bench->fabric.bend[strip] / weight);
        add_cantilever(bench, strip, cantilever_columns(bench), lengths[strip],
                       0.7 * strip * lengths[0]);
    }
    bench->s->view.azimuth = 60;
}

bool lab_cantilever(lab *bench) {
    if (!(bench->fabric.bend[0] > 0 && bench->fabric.bend[1] > 0)) {
        return fail("the cantilever needs a fabric whose bend is above 0");
    }
    if (!lab_settle(bench, set_up_cantilevers)) {
        return false;
    }
    for (uint32_t strip = 0; strip < 2; strip++) {
        vec3 tip = free_end(bench, strip, cantilever_columns(bench));
        print_cantilever(bench, strip, bench->figures[strip], -tip.y / greater(tip.z, 1e-9));
    }
    return true;
}

/* The weight is spread evenly along the hem, so each corner carries half a share. */
static void add_hanging_strip(lab *bench, uint32_t strip, uint32_t columns, double pull) {
    scene *s = bench->s;
    mesh *shape = mesh_grid(&s->memory, columns, bench->cells + 1, (vec3){0.08 * strip, 0, 0},
                            (vec3){strip_width, 0, 0}, (vec3){0, -strip_length, 0});
    shape->name = directions[strip];
    scene_cloth *specimen = lab_specimen(bench, shape, (vec3){strip, 1 - strip, 0}, 30);
    scene_add_pins(s, specimen, select_range(s, 0, columns));
    uint32_t hem = shape->vertex_count - columns;
    double half_share = pull * strip_width / norm(s->gravity) / (columns - 1) / 2;
    specimen->masses = NEW(&s->memory, mass_group, 2);
    specimen->mass_count = 2;
    for (uint32_t k = 0; k < 2; k++) {
        specimen->masses[k] = (mass_group){select_range(s, hem + k, columns - 1), half_share};
    }
}

static void print_tension(const lab *bench, uint32_t strip, double pull, double strain) {
    double stiffness = bench->fabric.stretch[strip];
    bool hard = stiffness == TWILL_HARD;
    double own_weight = bench->fabric.density * norm(bench->s->gravity) * strip_length / 2;
    double theory = hard ? 0 : (pull + own_weight) / stiffness;
    if (bench->flags.json) {
        printf("%s\"%s\": {\"pull\": %.6g, \"strain\": %.6g, \"theory\": %.6g}%s",
               strip ? " " : "{", directions[strip], pull, strain, theory, strip ? "}\n" : ",\n");
        return;
    }
    if (strip == 0) {
        printf("     pull (N/m)    strain    theory   ratio   stretch given      found (N/m)\n");
    }
    printf("%s %10.2f %8.4f%% %8.4f%%", directions[strip], pull, 100 * strain, 100 * theory);
    if (hard) {
        printf(" %7s %15s\n", "-", "hard");
    } else {
        printf(" %7.3f %15.0f %10.0f\n", strain / theory, stiffness, stiffness * theory / strain);
    }
}

static uint32_t tension_columns(const lab *bench) {
    return bench->cells / 4 + 1;
}

static void set_up_hanging_strips(lab *bench) {
    /* The load is hundreds of times the strip's weight. */
    bench->s->multilevel = TWILL_MULTILEVEL_ON;
    for (uint32_t strip = 0; strip < 2; strip++) {
        bench->figures[strip] = lesser(fast_pull, most_strain * bench->fabric.stretch[strip]);
        add_hanging_strip(bench, strip, tension_columns(bench), bench->figures[strip]);
    }
}

bool lab_tension(lab *bench) {
    if (!lab_settle(bench, set_up_hanging_strips)) {
        return false;
    }
    for (uint32_t strip = 0; strip < 2; strip++) {
        double length = -free_end(bench, strip, tension_columns(bench)).y;
        print_tension(bench, strip, bench->figures[strip], length / strip_length - 1);
    }
    return true;
}
