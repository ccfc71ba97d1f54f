/* Baking: what is welded, dropped and counted, the masses, and the colouring. */
#include "bake/surface.h"
#include "support/sample.h"

#include <stdlib.h>

static swatch mesh, twin;

static uint32_t add_vertex(vec3 at) {
    strided_set(mesh.positions, 0, mesh.vertex_count, at);
    return mesh.vertex_count++;
}

static void add_triangle(uint32_t a, uint32_t b, uint32_t c) {
    memcpy(mesh.triangles + 3 * mesh.triangle_count++, (uint32_t[]){a, b, c}, 3 * sizeof a);
}

static uint32_t pick(uint64_t *seed, uint32_t count) {
    return (uint32_t)((swatch_random(seed) + 1) / 2 * count);
}

static void a_split_seam_is_welded_unless_that_is_turned_off(void **state) {
    (void)state;
    for (uint32_t weld = 0; weld < 2; weld++) {
        swatch_lay(&mesh, 5, 3, NOTHING, V3(1, 0, 0), V3(0, -0.5, 0));
        swatch_extend(&mesh, 5, 3, V3(0, -0.500001, 0), V3(1, 0, 0), V3(0, -0.5, 0));
        twill_pattern_def def = sample_def(&mesh);
        def.weld = weld;
        const twill_pattern_info info = sample_info(def);
        assert_int_equal(info.vertex_count, 30);
        assert_int_equal(info.welded_vertices, 5 * weld);
        assert_int_equal(info.particle_count, 30 - 5 * weld);
        twill_world *world = swatch_world(DOWN);
        sample_place(world, &mesh, def);
        swatch_pin(&mesh, 0, 5);
        swatch_run(world, 30);
        assert_near(swatch_lowest(&mesh), weld ? -1 : -1 - GRAVITY / 8, 0.03);
        twill_world_destroy(world);
    }
}

static void a_soup_of_triangles_becomes_the_sheet_at_any_scale(void **state) {
    (void)state;
    for (int decade = -3; decade <= 3; decade += 3) {
        const double size = pow(10, decade);
        swatch_lay(&twin, 9, 9, V3(-size / 2, size, 0), V3(size, 0, 0), V3(0, 0, size));
        mesh = twin;
        mesh.vertex_count = 0;
        for (uint32_t corner = 0; corner < 3 * twin.triangle_count; corner++)
            mesh.triangles[corner] = add_vertex(swatch_at(&twin, twin.triangles[corner]));
        const twill_pattern_info info = sample_info(sample_def(&mesh));
        assert_int_equal(info.particle_count, 81);
        assert_int_equal(info.row_count, sample_info(sample_def(&twin)).row_count);
        assert_close(info.area, size * size, 1e-5);
    }
}

static void degenerate_and_repeated_triangles_are_dropped_and_counted(void **state) {
    (void)state;
    sample_level(&mesh, 4);
    twin = mesh;
    const uint32_t lone = add_vertex(V3(7, 8, 9));
    const uint32_t on_edge = add_vertex(V3(0.1, 0, 0));
    add_triangle(0, 0, 5);
    add_triangle(2, 2, 2);
    add_triangle(0, on_edge, 1);
    add_triangle(mesh.triangles[0], mesh.triangles[2], mesh.triangles[1]);
    const twill_pattern_info info = sample_info(sample_def(&mesh));
    assert_int_equal(info.dropped_triangles, 4);
    assert_int_equal(info.triangle_count, 18);
    assert_int_equal(info.unused_vertices, 2);
    assert_int_equal(info.particle_count, 16);

    twill_world *world = sample_start(&mesh, DOWN, 4);
    swatch_pin(&mesh, lone, 1);
    swatch_place(world, &twin);
    swatch_pin(&twin, 0, 4);
    swatch_run(world, 20);
    assert_between(sample_distance(&twin, &mesh), 0, 1e-4);
    assert_at(swatch_at(&mesh, lone), V3(7, 8, 9), 0);
    twill_world_destroy(world);
}

static void curl(swatch *s) {
    for (float *p = s->positions; p != s->positions + 3 * s->vertex_count; p += 3)
        p[1] = p[0] * (1 - p[0]);
    s->fabric.bend[0] = s->fabric.bend[1] = 1e-2F;
}

static void mixed_winding_changes_neither_motion_nor_normals(void **state) {
    (void)state;
    uint64_t seed = 4;
    sample_level(&mesh, 8);
    curl(&mesh);
    twin = mesh;
    for (uint32_t *t = mesh.triangles; t != mesh.triangles + 3 * mesh.triangle_count; t += 3)
        if (swatch_random(&seed) > 0.3)
            memcpy(t, (uint32_t[]){t[0], t[2], t[1]}, 3 * sizeof *t);
    twill_world *world = sample_start(&mesh, DOWN, 8);
    swatch_place(world, &twin);
    swatch_pin(&twin, 0, 8);
    float normals[64][3];
    assert_done(twill_cloth_get_normals(mesh.cloth, normals[0], 0, NULL));
    for (uint32_t v = 0; v < 64; v++)
        assert_between(normals[v][1], 0.7, 1);
    swatch_run(world, 15);
    assert_between(sample_distance(&mesh, &twin), 0, 1e-3);
    twill_world_destroy(world);
}

/* With nothing acting on it, a mesh of any topology must stay in its rest shape. */
static void assert_at_rest(void) {
    twin = mesh;
    twill_world *world = sample_start(&mesh, NOTHING, 0);
    swatch_run(world, 30);
    assert_between(sample_distance(&mesh, &twin), 0, 1e-3);
    twill_world_destroy(world);
}

static void a_fin_a_bow_tie_and_a_moebius_strip_are_accepted(void **state) {
    (void)state;
    sample_level(&mesh, 5);
    swatch_extend(&mesh, 5, 3, V3(0, 0, 0.5), V3(1, 0, 0), V3(0, 0.5, 0));
    swatch_extend(&mesh, 3, 3, V3(1, 0, 1), V3(0.5, 0.2, 0), V3(0, 0, 0.5));
    assert_int_equal(sample_info(sample_def(&mesh)).non_manifold_edges, 4);
    assert_at_rest();

    swatch_lay(&mesh, 3, 25, V3(-0.1, 0, 0), V3(0.2, 0, 0), V3(0, 0, 1));
    for (float *p = mesh.positions; p != mesh.positions + 3 * mesh.vertex_count; p += 3) {
        const double half = acos(-1) * p[2];
        const double out = 0.5 + p[0] * cos(half);
        strided_set(p, 0, 0, V3(out * cos(2 * half), p[0] * sin(half), out * sin(2 * half)));
    }
    mesh.fabric.bend[0] = mesh.fabric.bend[1] = 1e-3F;
    assert_int_equal(sample_info(sample_def(&mesh)).welded_vertices, 3);
    assert_at_rest();
}

/* Forces in proportion to a third of each vertex's triangles accelerate all alike. */
static void mass_is_lumped_by_area_and_by_panel(void **state) {
    (void)state;
    sample_level(&mesh, 7);
    sample_roughen(&mesh, 7, 6);
    twill_fabric fabrics[2] = {mesh.fabric, mesh.fabric};
    fabrics[1].density = 0.5F;
    uint32_t panels[72];
    float forces[49][3] = {{0}};
    double mass = 0;
    for (uint32_t t = 0; t < 72; t++) {
        const uint32_t *v = mesh.triangles + 3 * t;
        const vec3 origin = swatch_at(&mesh, v[0]);
        const real area = vec3_length(vec3_cross(vec3_sub(swatch_at(&mesh, v[1]), origin),
                                                 vec3_sub(swatch_at(&mesh, v[2]), origin))) /
                          2;
        panels[t] = t >= 30;
        mass += area * fabrics[panels[t]].density;
        for (uint32_t k = 0; k < 3; k++)
            forces[v[k]][1] += (float)area * fabrics[panels[t]].density / 3;
    }
    twill_pattern_def def = sample_def(&mesh);
    def.fabrics = fabrics;
    def.fabric_count = 2;
    def.triangle_fabrics = panels;
    assert_close(sample_info(def).mass, mass, 1e-5);
    twill_world *world = swatch_world(NOTHING);
    sample_place(world, &mesh, def);
    assert_done(twill_cloth_set_forces(mesh.cloth, forces[0], 0, NULL));
    swatch_run(world, 6);
    for (uint32_t v = 0; v < 49; v++)
        assert_close(sample_velocity(&mesh, v).y, 0.1, 1e-3);
    twill_world_destroy(world);
}

static void random_graphs_get_proper_colourings(void **state) {
    (void)state;
    enum {
        NODES = 60
    };
    uint64_t seed = 8;
    for (uint32_t trial = 0; trial < 200; trial++) {
        const uint32_t count = 1 + pick(&seed, NODES);
        bool joined[NODES][NODES] = {{false}};
        for (uint32_t k = pick(&seed, trial % 10 ? 4 * count : 4 * count * count); k > 0; k--) {
            const uint32_t a = pick(&seed, count);
            const uint32_t b = pick(&seed, count);
            joined[a][b] = joined[b][a] = a != b;
        }
        static node_link links[NODES * NODES];
        uint32_t starts[NODES + 1] = {0};
        uint32_t degree = 0;
        for (uint32_t a = 0; a < count; a++) {
            starts[a + 1] = starts[a];
            for (uint32_t b = 0; b < count; b++)
                if (joined[a][b])
                    links[starts[a + 1]++].item = b;
            degree = starts[a + 1] - starts[a] > degree ? starts[a + 1] - starts[a] : degree;
        }
        heap scratch = twill_heap(NULL, NULL);
        uint32_t colours[NODES];
        const uint32_t used = twill_colour_graph(&scratch, &(lists){starts, links}, count, colours);
        assert_in_range(used, 1, degree + 1);
        for (uint32_t a = 0; a < count; a++)
            for (uint32_t b = 0; b < count; b++)
                assert_true(colours[a] < used && !(joined[a][b] && colours[a] == colours[b]));
        twill_heap_release(&scratch);
    }
}

static uint32_t colour_of(const twill_pattern *pattern, uint32_t particle) {
    uint32_t colour = 0;
    while (particle / BLOCK >= pattern->colour_ends[colour])
        colour++;
    return colour;
}

static void no_row_of_a_random_mesh_lies_within_one_colour(void **state) {
    (void)state;
    uint64_t seed = 12;
    for (uint32_t trial = 0; trial < 30; trial++) {
        sample_level(&mesh, 4 + trial / 2);
        sample_roughen(&mesh, 4 + trial / 2, trial);
        const uint32_t count = mesh.vertex_count;
        for (uint32_t k = 0; k < 3 * trial; k++)
            add_triangle(pick(&seed, count), pick(&seed, count), pick(&seed, count));
        mesh.fabric.shear = trial % 2 ? 30 : 0;
        twill_pattern *pattern = sample_bake(sample_def(&mesh));
        assert_true(twill_pattern_is_coloured(pattern));
        for (uint32_t t = 0; t < pattern->triangle_count; t++)
            for (uint32_t k = 0; k < 3; k++)
                assert_int_not_equal(colour_of(pattern, pattern->triangles[t][k]),
                                     colour_of(pattern, pattern->triangles[t][(k + 1) % 3]));
        twill_pattern_destroy(pattern);
    }
}

typedef enum crowding {
    FAN,  /* triangles round one vertex */
    BOOK, /* round one edge */
    HEAP  /* all in one place, each with its own vertices */
} crowding;

static twill_status bake_crowded(crowding kind, uint32_t count, twill_pattern_info *info) {
    float *positions = calloc(9 * (size_t)count, sizeof *positions);
    uint32_t *triangles = calloc(3 * (size_t)count, sizeof *triangles);
    for (uint32_t t = 0; t < count; t++) {
        const double angles[2] = {6.0 * t / count, 6.0 * (t + 1) / count};
        const double at = kind == HEAP ? 0 : angles[0];
        strided_set(positions, 0, 3 * t + 1, V3(cos(at), 0, sin(at)));
        strided_set(positions, 0, 3 * t + 2,
                    kind == FAN ? V3(cos(angles[1]), 0, sin(angles[1])) : V3(0, 1, 0));
        for (uint32_t k = 3 * t; k < 3 * t + 3; k++)
            triangles[k] = k;
    }
    sample_level(&mesh, 2);
    mesh.fabric.shear = kind == FAN ? 30 : 0;
    twill_pattern_def def = sample_def(&mesh);
    def.positions = positions;
    def.triangles = triangles;
    def.vertex_count = 3 * count;
    def.triangle_count = count;
    twill_pattern *pattern = NULL;
    const twill_status status = twill_pattern_create(&def, &pattern, &refusal);
    if (pattern)
        assert_done(twill_pattern_get_info(pattern, info, NULL));
    twill_pattern_destroy(pattern);
    free(positions);
    free(triangles);
    return status;
}

/* A weld that took the square of 240,000 vertices would run for minutes. */
static void crowded_meshes_bake_in_linear_space(void **state) {
    (void)state;
    twill_pattern_info info = {.size = sizeof info};
    assert_done(bake_crowded(HEAP, 80000, &info));
    assert_int_equal(info.particle_count, 3);
    for (int kind = FAN; kind <= BOOK; kind++) {
        assert_done(bake_crowded((crowding)kind, TWILL_MAX_VALENCE / 8, &info));
        const size_t bytes = info.bytes;
        assert_done(bake_crowded((crowding)kind, TWILL_MAX_VALENCE, &info));
        assert_int_equal(info.triangle_count, TWILL_MAX_VALENCE);
        assert_between(info.bytes, 4 * bytes, 9 * bytes);
        assert_between(info.colour_count, 3, 12);
        assert_fails(bake_crowded((crowding)kind, TWILL_MAX_VALENCE + 1, &info),
                     TWILL_LIMIT_EXCEEDED, "valence");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_split_seam_is_welded_unless_that_is_turned_off),
        cmocka_unit_test(a_soup_of_triangles_becomes_the_sheet_at_any_scale),
        cmocka_unit_test(degenerate_and_repeated_triangles_are_dropped_and_counted),
        cmocka_unit_test(mixed_winding_changes_neither_motion_nor_normals),
        cmocka_unit_test(a_fin_a_bow_tie_and_a_moebius_strip_are_accepted),
        cmocka_unit_test(mass_is_lumped_by_area_and_by_panel),
        cmocka_unit_test(random_graphs_get_proper_colourings),
        cmocka_unit_test(no_row_of_a_random_mesh_lies_within_one_colour),
        cmocka_unit_test(crowded_meshes_bake_in_linear_space),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
