#include "collide/contact_tuning.h"

/* A gap is the distance at which a pair rests. An edge is a cloth's typical edge. */
const contact_tuning twill_contact_tuning = {
    /* Substeps and sweeps in 1/60 s: the least with which friction holds and stacks rest. */
    .on_colliders = {{1, 4}, {2, 4}, {2, 6}, {4, 16}},
    .on_cloth = {{1, 8}, {2, 10}, {2, 12}, {4, 16}},
    /* The step in s that those are for, and the most substeps that contact asks for in a longer. */
    .budget_step = REAL(1.0 / 60),
    .most_substeps = 64,
    .closing_step = 0.5F,
    .impact_substeps = {3, 6, 6, 12},
    .impact_sweeps = {4, 6, 8, 16},
    .search_again = 0.8F,
    .search_all = 0.5F,

    /* Ratios. A multiplier that is kept whole lets redundant rows push against each other. */
    .rows = {.keep = REAL(0.9),
             .rate = REAL(0.7),
             .recall = REAL(0.2),
             .least_give = REAL(0.25),
             .most_firm = 30},
    /* Over a row's own m/h^2, for each sweep. It matches the stretch rows that it has to resist. */
    .collider_penalty = REAL(0.6),
    /* Over a row's own m/h^2. Stiffer rows would slow down a stack that moves as one. */
    .cloth_penalty = 1,
    .feature_penalty = 1,
    .edge_gap = 0.8F,
    .ply_edge_gap = 0.65F,
    .impact = 30,
    .firmness = 1,
    .ply_firmness = 1,
    /* The share of an overlap that one substep takes back, and the most in m/s. That speed stays in
     * the cloth, and throws it 5 mm high. */
    .ease_share = REAL(0.2),
    .ease_speed = REAL(0.3),
    /* Substeps of backward Euler after a push, counting this one. Prediction remembers two. */
    .touched_substeps = 3,
    .rest_speed = REAL(0.7),

    /* Edges. Fabric of no thickness still needs a gap to tell its sides apart. */
    .least_thickness = REAL(0.002),
    /* How far beyond its gap a pair gets a row, for the sweeps may move it from where it was
     * predicted. Each is added to gravity's drop in a substep. The first two are in edges: a
     * vertex's row is cheap, and pairs of features grow with the square. The third is in gaps. */
    .solid_margin = REAL(0.3),
    .mesh_margin = REAL(0.05),
    .ply_margin = REAL(0.3),
    /* Edges. It bounds the last two when a substep is long. */
    .widest_margin = REAL(0.5),
    /* Longest edges of a patch. A round collider of a larger radius meets only vertices, and the
     * triangles between them cut into it by less than a sixth of that edge. */
    .thin_radius = 1,
    .mean_share = REAL(0.65),
    .crease_gap = 0.08F,
    .ply_sweep_penalty = 0.1F,
    .thin_ply = 0.3F,
    .chord_sag = 0.15F,
    .edge_margin = 0.25F,
    .ply_edge_margin = 0.2F,
    .rebound_gap = 0.25F,
    .notch_angle = 3.4F,
    .plain_turn = 1.6F,
    /* Shares of the distance between two points in the rest shape: the largest gap between them,
     * so that neighbours do not push each other apart, and the distance at which they get a row. */
    .rest_gap = REAL(0.7),
    .rest_reach = REAL(0.8),
    /* Edges. The largest gap beside a stitch, where the rest shape does not tell what is near. */
    .seam_gap = REAL(0.25),
    /* Edges. A stitch passes through the cloth this near it. Less lets a fold hold a dart open. */
    .seam_reach = REAL(2.5),
    /* Gaps. A row takes its normal where the predicted path comes this near, before it crosses. */
    .row_stop = REAL(0.5),
    /* A ratio and a count. Aiming past a hit lets nearly every pair be decided in two advances. */
    .overshoot = REAL(0.2),
    .advances = 12,
    .still = 0.25F,
    .safe_gap = 0.7F,
    .side_reach = 0.2F,

    /* Cosines between normals: above the first, a vertex's contact goes on from the last substep;
     * below the second, a feature is touched from another side and gets a second row. */
    .same_contact = REAL(0.85),
    .other_side = REAL(0.7),
    /* A sine. A collider's edge or corner whose neighbours rise more toward the cloth is not what
     * the cloth touches, and its row would be a bump in a smooth surface. */
    .ridge_slope = REAL(0.3),
    /* A cosine. Cloth that is further round a solid mesh's normal is behind the surface. */
    .behind = REAL(-0.3),
    /* Triangles looked at around one vertex of a collider, which bounds the time at a fan. */
    .widest_fan = 32,
    /* A mesh is solid if its open rim, squared, is under this many times its area. A body with open
     * eyes and neck is under; a bowl has 6, and a tube 20 radii long has 1.3. */
    .closed_rim = 1,

    /* The guard lets a pair come to this many gaps, or lose this share of its distance if it starts
     * nearer, and puts it back to this many gaps. */
    .guard_stop = REAL(0.2),
    .guard_give = REAL(0.25),
    .guard_gap = REAL(0.4),
    /* Gaps. A row on a collider that ends nearer is put back, whatever presses on it. */
    .least_gap = REAL(0.3),
    /* Passes of pushing before what is left moves in rigid zones. */
    .guard_passes = 4,

    /* A share of a coordinate, which covers its rounding to float in the tree of colliders. */
    .world_rounding = REAL(1e-6),
    /* Steps. The order of the tree of colliders changes only the speed. */
    .steps_between_orders = 64,
};
