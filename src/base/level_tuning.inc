/* A cloth's flex is the frequency of one particle's bending times the substep. Its burden is the
 * mass that it carries beside its lightest fabric. A gap is the distance at which a pair rests. */
{
    /* Rounds of matching in pairs: for the first level of a mesh, for that of a stack, and for each
     * level above. Groups of 8 halve a mesh's cost and lose little. In a stack they would spread
     * across the plies, which do not pass a load sideways. */
    .mesh_rounds = 3,
    .stack_rounds = 2,
    .rounds = 2,
    /* A ratio of distances. A node joins a pair sooner than match one that is this much farther. */
    .pair_reach = 2,
    /* Counts and ratios. Rigid groups bend only where they meet, so a level is stiffer than the
     * cloth and its moves fall short. A second visit and a boost make up for that. A stack has no
     * search to correct an overshoot, so it takes less. */
    .mesh_visits = 2,
    .mesh_boost = REAL(1.4),
    .stack_visits = 1,
    .stack_boost = REAL(1.1),
    /* Shares of a stiffness: two roundings of a float, and what keeps a line of particles from
     * turning freely about itself. */
    .rounding = REAL(2.4e-7),
    .regularity = REAL(1e-6),
    /* A share of a leash's squared radius, which covers the rounding of a point that is on it. */
    .on_limit = REAL(1e-3),

    /* Newton steps in a substep: at least so many, if it has the sweeps, and one for every
     * `spacing` sweeps. With fewer than 3, light cloth beside a weight is left unsettled. */
    .least_newtons = 4,
    .spacing = 4,
    /* Cycles, of successive Newton steps, that share the groups' matrices. These cost two, but
       older ones leave light cloth to gain energy. */
    .cycles_per_coupling = 2,
    /* Cycles in a Newton step: the least, and more for each root of the flex, which grows as the
     * cells that bending reaches across. */
    .least_cycles = 1,
    .flex_cycles = REAL(0.6),
    .most_cycles = 64,
    /* A share of gravity's drop in a substep. A cycle that is worth a smaller move is the last. */
    .accuracy = REAL(0.005),
    /* The same share, and a count. Under a burden, a search takes up to so many more cycles while
     * each is worth a larger move. Without them, cloth that snaps taut between weights gains
     * energy. */
    .unsettled = 1,
    .spare_cycles = 4,

    /* Of the integrator's history, under a burden. That damps a swing by as much as the error of a
     * few Newton steps can drive it. */
    .lost_history = REAL(0.018),
    /* What the penalty gains. The first is over the burden's m/h^2 for each particle's mass, in
     * square cloth, and catches a falling weight; more would crease the slack cloth like paper. The
     * second is over the square of the bending's frequency, which would shrink the edges. */
    .burden = REAL(1.6),
    .bending = REAL(0.01),
    /* What a row on a collider gains: over the m/h^2 of as many particles as the flex, and over the
     * burden's. With much less, stiff cloth rattles on a point; with much more, loaded cloth does.
     */
    .contact_flex = 15,
    .contact_burden = REAL(0.3),

    /* m/s. Plies that meet or slide faster, beyond what gravity adds in a substep, are not joined.
     */
    .slow_speed = REAL(0.1),
    /* A contact counts as pressed within this many gaps, plus this share of the deepest overlap,
     * so that all of a stack that lands is stopped at once. */
    .near_gap = REAL(0.05),
    .overlap_share = REAL(0.1),
    /* A cosine. Plies lie on each other where their normal is this near to gravity. */
    .upright = REAL(0.5),
    /* The share of the most friction under which a row counts as stuck. */
    .stuck_share = REAL(0.9),
    /* m/s at which a whole stack may swell. That speed stays in it, and throws it 0.5 mm high. */
    .ease_speed = REAL(0.1),
    /* Over a particle's m/h^2, for each ply. A chain's multipliers settle soonest with a penalty
     * that grows as its length. One cycle cannot balance a much higher one, and the stack shakes.
     */
    .stack_penalty = REAL(0.25),
    /* A ratio. Neighbours that move against each other meet up to three times their own bending. */
    .caution = REAL(1.5),
    /* Cycles in a pass over a stack: the least, more for each ply, and that many times more again
     * where a row is a whole gap deep, as at a landing. */
    .least_stack_cycles = 4,
    .ply_cycles = REAL(0.5),
    .overlap_cycles = 2,
    .most_stack_cycles = 256,

    /* Below this flex, sweeps resolve a cloth's bending. */
    .least_flex = 2,
    /* With its mesh's levels a cloth keeps this share of its substeps, unless it is `accurate`, and
     * takes at least so many sweeps. One substep that converges keeps as much energy as two that do
     * not. */
    .rate_share = REAL(0.5),
    .least_sweeps = 8,
    /* Times of one sweep, as measured in 256-bit lanes: a substep's own passes, a Newton step's,
     * and a cycle. */
    .substep_cost = 4,
    .newton_cost = 10,
    .cycle_cost = 10,
    /* The share of its further cycles that a search takes: under half at rest, and all in a swing.
     */
    .cycle_share = REAL(0.6),
    /* A ratio, fitted to weights on banners and curtains: the sweeps that hold a burden, over the
     * cells that sound would cross in a step in cloth just stiff enough for its heaviest particle.
     */
    .load_sweeps = REAL(1.6),
    /* Plies that each sweep of a substep can hold up, and the share of a stack's particles that
     * must lie higher than that before `auto` joins it. */
    .sweep_plies = REAL(0.5),
    .deep_share = REAL(0.1),
}
