/* A gap is the distance at which a pair rests. An edge is a cloth's typical edge. */
{
    /* Substeps and sweeps in 1/60 s: the least with which friction holds and stacks rest. */
    .on_colliders = {{1, 4}, {2, 4}, {2, 6}, {4, 16}},
    .on_cloth = {{1, 8}, {2, 10}, {2, 12}, {4, 16}},
    /* The most substeps and the fewest sweeps while contact is violent. */
    .on_impact = {{3, 4}, {6, 6}, {6, 8}, {12, 16}},
    /* Edges by which plies may move against each other in a substep. Beyond it the guard costs more
     * than a substep. No margin is wider. */
    .closing_step = REAL(0.5),
    /* A ratio. Colliders and pins do not yield, so their speed counts for this much more. */
    .driven_weight = REAL(2.5),
    /* s, over which the substeps fall again while cloth is driven. One stride of a run then keeps them up for the next. */
    .calming_time = REAL(0.15),

    /* Ratios. A multiplier that is kept whole lets redundant rows push against each other. A substep
     * takes back `recall` of a stuck row's slip, and of an overlap. A row that bears a load gains
     * the stiffness that would bear it within one gap, up to `most_firm` times its own. */
    .rows = {.keep = REAL(0.9),
             .rate = REAL(0.7),
             .recall = REAL(0.2),
             .least_give = REAL(0.25),
             .most_firm = 30},
    /* The same for the normal force between plies that rest. It lags their overlap by the recall
     * less what it forgets, and with more lag a row that bears many particles drives a bounce. What
     * it forgets, over the recall, is how far a stack sinks. */
    .ply_keep = REAL(0.98),
    .ply_recall = REAL(0.04),
    /* Over a row's own m/h^2, for each sweep, as the stretch rows are that it has to resist. The
     * first is for a vertex on a collider; more slows sliding. The second is between plies; more
     * slows a stack that moves as one. No row has less than its own m/h^2. */
    .collider_penalty = REAL(0.5),
    .cloth_penalty = REAL(0.1),
    /* A share of the stretch rows' penalty, while pins or colliders move. Softer rows let taut cloth
     * pull itself through, and leave the work to the guard. */
    .driven_penalty = REAL(0.3),
    /* Over a row's own m/h^2, between pads. One particle there may carry the whole cloth. */
    .grip_penalty = 100,
    /* m/s^2, about gravity. The share of a force that stops a particle harder is an impact, and is
     * not carried into the next substep, where it would make a stack bounce. */
    .impact = 12,
    /* A ratio. While a drape's tension builds up, its last sweep presses too hard and the mean of
     * its sweeps too softly. This blend of them gives its weight within 1%. */
    .mean_share = REAL(0.65),
    /* m/s, the most at which cloth is led out of anything. That speed stays in the cloth, and throws
     * it 5 mm high. */
    .ease_speed = REAL(0.3),
    /* Substeps of backward Euler after a push, counting this one. Prediction remembers two. */
    .touched_substeps = 3,

    /* Edges. Fabric of no thickness still needs a gap to tell its sides apart. */
    .least_thickness = REAL(0.002),
    /* Edges, for a patch that turns by a radian or more. Under 0.05, a pile of thin cloth snags. */
    .crease_gap = REAL(0.08),
    /* Gaps, for edges and triangles on a collider, and for edges on edges of cloth. On a smooth
     * surface the vertices then bear the load alone, and the rest do not fight them. */
    .edge_gap = REAL(0.8),
    .ply_edge_gap = REAL(0.65),
    /* The largest gap between two points of one cloth, as a share of their distance in the rest
     * shape, so that neighbours do not push each other apart. */
    .rest_gap = REAL(0.7),
    /* Edges apart in the rest shape. Cloth that touches itself nearer than this has no friction, which
     * would lock a small crumple in for good, unless something presses it. */
    .fold_reach = 8,
    /* Edges. A stitch passes through the cloth this near it. Less lets a fold hold a dart open. */
    .seam_reach = REAL(2.5),
    /* Edges. A stitch between two panels that is wider is open. Closed ones rest at about half. */
    .open_seam = REAL(0.1),

    /* How far beyond its gap a pair gets a row, for the sweeps may move it from where it was
     * predicted; gravity's drop in a substep is added. It is in edges on a solid, and in gaps between
     * plies, where no gap counts as less than this share of an edge. */
    .margin = REAL(0.3),
    /* The same between the edges of plies, so that flat plies have no such pairs. It is also the
     * reach in edges beyond a triangle's side, where the next triangle is nearer. */
    .side_margin = REAL(0.2),
    /* Edges, on a mesh, whose pairs grow with the square of the reach. */
    .mesh_margin = REAL(0.05),
    /* A ratio and a count. Aiming past a hit lets nearly every pair be decided in two advances. */
    .overshoot = REAL(0.2),
    .advances = 12,
    /* Gaps. A smaller move is no event: a pair keeps its normal, the guard lets a near pair lose this
     * share of its distance, and a vertex that a row pushes out by less has not bounced. */
    .still = REAL(0.25),
    /* Radians across a patch. Plies that turn more are a heap, which the levels would throw apart.
     */
    .flat_turn = REAL(0.5),
    /* The diagonal of a box around unit normals. Under the root of 3, they all face one way. */
    .plain_turn = REAL(1.6),
    /* Gaps. Pairs that stay further apart need no guard until they have moved by what lies between
     * this and the guard's stop. It is under the distance of plies that rest. */
    .safe_gap = REAL(0.7),
    /* The share of that move after which a patch is searched again, before the guard has to. */
    .search_again = REAL(0.8),
    /* A cosine. Normals that are nearer are of one contact, and the others need a row each. */
    .same_contact = REAL(0.8),
    /* A sine. A collider's edge or corner whose neighbours rise more toward the cloth is not what
     * the cloth touches, and its row would be a bump in a smooth surface. Cloth that is this far
     * round a solid mesh's normal is behind it. */
    .ridge_slope = REAL(0.3),

    /* Gaps. The guard lets a pair come this near, and puts it back to twice that. */
    .guard_stop = REAL(0.2),
    /* The guard's passes of pushing, and the pass in which it lets through what impact zones have not
     * stopped. More pushing seldom spares a zone. */
    .push_passes = 4,
    .last_pass = 16,
    /* The same where no pin or collider moves. Zones then always succeed in the end. */
    .last_calm_pass = 64,
    /* Patches of one body that a patch meets in a search, if the body is no finer than the cloth. A
     * heap 30 plies deep has half as many. */
    .most_met = 512,

    /* The strain, beyond what the fabric takes under the tension in N/m, at which colliders release
     * cloth. A curtain that is struck reaches nearly that for a moment. */
    .release_strain = 1,
    .bearable_tension = 100,
    /* Shares of that strain, at which cloth loses its friction, and passes through cloth. Slipping
     * early frees most of what a joint catches. A limb that comes through is undone more easily than
     * a knot. */
    .slip_stretch = REAL(0.16),
    .parting_stretch = REAL(1.08),
    /* The length of a mean of unit normals. Over it, they agree on a way out of a collider. */
    .agreement = REAL(0.5),

    /* A share of a coordinate, which covers its rounding to float. */
    .world_rounding = REAL(1e-6),
}
