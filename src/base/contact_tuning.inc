/* A gap is the distance at which a pair rests. An edge is a cloth's typical edge. */
{
    /* Substeps and sweeps in 1/60 s: the least with which friction holds and stacks rest. */
    .on_colliders = {{1, 4}, {2, 4}, {2, 6}, {4, 16}},
    .on_cloth = {{1, 8}, {2, 10}, {2, 12}, {4, 16}},
    /* The most substeps and the fewest sweeps while plies hit each other. */
    .on_impact = {{3, 4}, {6, 6}, {6, 8}, {12, 16}},
    /* The step in s that those are for, and the most substeps that contact asks for in a longer. */
    .budget_step = REAL(1.0 / 60),
    .most_substeps = 64,
    /* Edges by which plies may close in a substep. Beyond it the guard costs more than a substep.
     */
    .closing_step = REAL(0.5),

    /* Ratios. A multiplier that is kept whole lets redundant rows push against each other. A row
     * that bears a load gains the stiffness that would bear it within one gap, up to `most_firm`
     * times its own, which a pinch needs. `caution` comes from the solver. */
    .rows = {.keep = REAL(0.9),
             .rate = REAL(0.7),
             .recall = REAL(0.2),
             .least_give = REAL(0.25),
             .most_firm = 30},
    /* Over a row's own m/h^2, for each sweep, as the stretch rows are that it has to resist. The
     * first is for a vertex on a collider; more slows sliding. The second is between plies; more
     * slows a stack that moves as one. */
    .collider_penalty = REAL(0.5),
    .cloth_penalty = REAL(0.1),
    /* Over a row's own m/h^2: the least, and that of an edge or a triangle on a collider, where
     * several rows share each particle. */
    .least_penalty = 1,
    /* m/s^2, about gravity. The share of a force that stops a particle harder is an impact, and is
     * not carried into the next substep, where it would make a stack bounce. */
    .impact = 12,
    /* A ratio. While a drape's tension builds up, its last sweep presses too hard and the mean of
     * its sweeps too softly. This blend of them gives its weight within 1%. */
    .mean_share = REAL(0.65),
    /* The share of an overlap that one substep takes back, and the most in m/s. That speed stays in
     * the cloth, and throws it 5 mm high. */
    .ease_share = REAL(0.2),
    .ease_speed = REAL(0.3),
    /* Gaps. A vertex that a row has pushed further out has overshot; less is just convergence. */
    .rebound_gap = REAL(0.25),
    /* Substeps of backward Euler after a push, counting this one. Prediction remembers two. */
    .touched_substeps = 3,
    /* What gravity adds to a speed in one substep. A particle that falls is past it at once. */
    .rest_speed = REAL(0.7),
    /* A ratio, with self contact. Edges that resist crushing less leave stress locked in a pile,
     * which the sweeps turn into a net force, and the pile crawls away. */
    .slack_share = REAL(0.5),

    /* Edges. Fabric of no thickness still needs a gap to tell its sides apart. */
    .least_thickness = REAL(0.002),
    /* Edges, for a patch that turns by a radian or more. Under 0.05, a pile of thin cloth snags. */
    .crease_gap = REAL(0.08),
    /* Gaps, for edges and triangles on a collider, and for edges on edges of cloth. On a smooth
     * surface the vertices then bear the load alone, and the rest do not fight them. */
    .edge_gap = REAL(0.8),
    .ply_edge_gap = REAL(0.65),
    /* Longest edges of a patch. A round collider of a larger radius meets only vertices. */
    .thin_radius = 1,
    /* Over edge^2/radius, how far a triangle sags between vertices on a ball: up to 1/6. The
     * rest is for rows that give a little. */
    .chord_sag = REAL(0.2),
    /* Shares of the distance between two points in the rest shape: the largest gap between them,
     * so that neighbours do not push each other apart, and the distance at which they get a row. */
    .rest_gap = REAL(0.7),
    .rest_reach = REAL(0.8),
    /* Edges. The largest gap beside a stitch, where the rest shape does not tell what is near. */
    .seam_gap = REAL(0.25),
    /* Edges. A stitch passes through the cloth this near it. Less lets a fold hold a dart open. */
    .seam_reach = REAL(2.5),
    /* Edges. A stitch between two panels that is wider is open. Closed ones rest at about half. */
    .open_seam = REAL(0.1),

    /* Edges. How far beyond its gap a pair gets a row, for the sweeps may move it from where it was
     * predicted. Gravity's drop in a substep is added. A vertex's row on a solid is cheap, and
     * pairs of features grow with the square. */
    .solid_margin = REAL(0.3),
    .mesh_margin = REAL(0.05),
    /* Gaps, the same between plies. Edges reach less than a gap, so flat plies have no such pairs.
     */
    .ply_margin = REAL(0.3),
    .ply_edge_margin = REAL(0.2),
    /* Edges. Those two take a thinner gap to be this, for thin cloth strays no less. */
    .thin_ply = REAL(0.3),
    /* Edges. It bounds the margins when a substep is long. */
    .widest_margin = REAL(0.5),
    /* Edges beyond a triangle's side. Further out, the next triangle is nearer. */
    .side_reach = REAL(0.2),
    /* Gaps. A row takes its normal where the predicted path comes this near, before it crosses. */
    .row_stop = REAL(0.5),
    /* A ratio and a count. Aiming past a hit lets nearly every pair be decided in two advances. */
    .overshoot = REAL(0.2),
    .advances = 12,
    /* Gaps. A pair that moves less has much the same normal at the end, so one look is enough. */
    .still = REAL(0.25),
    /* Radians across a patch. Plies that turn more are a heap, which the levels would throw apart.
     */
    .flat_turn = REAL(0.5),
    /* The diagonal of a box around unit normals. Under the root of 3, they all face one way. */
    .plain_turn = REAL(1.6),
    /* Radians. A rim that turns inward by 15 degrees at each vertex cannot close within 3 patches.
     */
    .notch_angle = REAL(3.4),
    /* Gaps. Pairs that stay further apart need no guard until they have moved by what lies between
     * this and the guard's stop. It is under the distance of plies that rest. */
    .safe_gap = REAL(0.7),
    /* The share of that move after which a patch is searched again, before the guard has to. */
    .search_again = REAL(0.8),
    /* The share of patches beyond which all are searched, since a pair is then met from one side.
     */
    .search_all = REAL(0.5),

    /* Cosines between normals: above the first, a vertex's contact goes on from the last substep;
     * below the second, a feature is touched from another side and gets a second row. */
    .same_contact = REAL(0.85),
    .other_side = REAL(0.7),
    /* A sine. A collider's edge or corner whose neighbours rise more toward the cloth is not what
     * the cloth touches, and its row would be a bump in a smooth surface. */
    .ridge_slope = REAL(0.3),
    /* A cosine. Cloth that is further round a solid mesh's normal is behind the surface. */
    .behind = REAL(-0.3),

    /* The guard lets a pair come to this many gaps, or lose this share of its distance if it starts
     * nearer, and puts it back to this many gaps. */
    .guard_stop = REAL(0.2),
    .guard_give = REAL(0.25),
    .guard_gap = REAL(0.4),
    /* Gaps. A row on a collider that ends nearer is put back, whatever presses on it. */
    .least_gap = REAL(0.3),
    /* Passes of pushing before what is left moves in rigid zones. */
    .guard_passes = 4,
    /* Passes of holding what still hits an open mesh. Each holds one more ring of particles. */
    .holding_passes = 16,

    /* A share of a coordinate, which covers its rounding to float in the tree of colliders. */
    .world_rounding = REAL(1e-6),
    /* Steps. The order of the tree of colliders changes only the speed. */
    .steps_between_orders = 64,
}
