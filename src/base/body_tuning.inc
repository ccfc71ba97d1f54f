/* A thickness is the radius of a ball that fits in a body's thinnest part. */
{
    /* With fewer than four sweeps, a bounce loses a sixth of its height. */
    .rate = 120,
    .iterations = 4,
    /* One search serves a step at 50 Hz or more. */
    .search_rate = 50,

    /* The share of a multiplier that goes on to the next substep, and of an error that one substep
     * takes back. With more of either, chains gain energy. */
    .rule.retention = REAL(0.8),
    .rule.recovery = REAL(0.05),
    /* m/s, the most at which an overlap is pushed apart. */
    .rule.recovery_speed = 1,
    /* Over the m/h^2 of the pair's reduced mass or inertia. */
    .rule.touch_penalty = 4,
    .rule.joint_penalty = 4,
    /* s^2/m: the mass that a row's penalty gains for each newton that it bears. This is 0.3 of the
     * mass of that weight. All of it shakes a stack. */
    .rule.load_penalty = REAL(0.3) / STANDARD_GRAVITY,
    /* Times the rest of the penalty. Rows that cannot all be met would otherwise stiffen without end.
     * Near 1 / least_pivot, rounding hides the body's own mass. */
    .rule.most_load = REAL(2e4),
    /* The share of its pile's heaviest column that the penalty of a slow point gains. */
    .rule.pile_penalty = REAL(0.5),
    /* m/s. A slower point may join a pile, and only a faster one bounces. */
    .rule.slow_speed = REAL(0.5),
    .rule.bounce_speed = 1,
    /* Scales G h^2 / I. A joint's arm leans half way at 1/4, well before it would shake at 4. */
    .rule.sway = 4,
    /* Passes of coasting: the fewest, and how many more for each radian of a substep's turn. At
     * 50 rad/s, four lose a fifth of the energy in 10 s. */
    .rule.least_passes = 4,
    .rule.passes = 20,
    /* rad in a substep, times the unevenness of the inertia. The passes diverge near 2. */
    .rule.most_turn = 1,
    /* That turn squared, times the largest inertia over the least. Above 3D the passes diverge near
     * 20. */
    .rule.most_gain = 8,
    /* Of a body's largest moment. A rod 10 times as long as it is wide has this about its axis. */
    .rule.thin_share = REAL(0.02),
    /* Of a diagonal entry: some tens of the rounding that a pivot can gather. */
    .rule.least_pivot = REAL(4e-6),
    .rule.most_speed = TWILL_MAX_SPEED,

    /* Thicknesses. Each body looks this far for contacts, and as much farther as it moves, up to
     * the second, in case what it follows is stopped. */
    .margin = REAL(0.04),
    .speed_margin = REAL(0.5),
    /* Thicknesses of the thinner body. A smaller gap touches, and a pair that has moved less keeps
     * its manifolds. That must be well inside the margins. */
    .rule.near = REAL(0.01),
    .drift = REAL(0.02),
    /* A cosine between normals, above which a manifold takes over an old one's forces. */
    .same_side = REAL(0.7),

    /* Edges of a level, for each node of the level below. Groups are matched again until there are
     * fewer, so all the levels cost less than the bodies do. Pairs are enough for a column. */
    .level_share = REAL(0.6),

    /* m/s at its farthest point, and s: under 0.2 mm in a frame. */
    .sleep_speed = REAL(0.01),
    .sleep_time = REAL(0.5),
    /* The most by which given axes may be off perpendicular, or a rotation's rows off unit length.
     * Three decimals pass. */
    .skew = REAL(0.005),
}
