/* The rows between cloth and rigid bodies. An edge is the cloth's typical edge. */
{
    /* The fewest sweeps, the most edges that a body passes in a substep, and the most substeps in a
     * second that that may ask for. */
    .iterations = 8,
    .cells = 1,
    .most_rate = 480,
    /* Edges within which a vertex has a row, and a face. A share of their travel is added, in case
     * what they follow is stopped. */
    .margin = REAL(0.25),
    .face_margin = REAL(0.05),
    .speed_margin = REAL(0.5),
    /* Half thicknesses of the cloth. A body that travels half this far is followed to where it
     * meets, so that it slides over what it only passes. */
    .grain = 4,
    /* A face has no row where one corner has this much of the weight. That corner's serves. */
    .own_share = REAL(0.9),
    /* A sine. There is no row whose normal leans this far from the cloth's, but at its border. */
    .steepest = REAL(0.6),
    /* The share of a multiplier that goes on to the next substep, and of the way to its force that
     * it goes after a sweep. */
    .retention = REAL(0.9),
    .rate = REAL(0.7),
    /* The share of an overlap that a substep takes back. With more, a resting body trembles. */
    .recovery = REAL(0.1),
    /* A row's stiffness is a mass over h^2. That is its own for each sweep; and its share of its
     * body's; and in s^2/m, the mass that it gains for each newton that it bears. */
    .own_penalty = REAL(0.5),
    .body_penalty = 2,
    .load_penalty = REAL(0.3) / STANDARD_GRAVITY,
    /* The fewest rows that touch that share a body's mass. One row with all of it would brake a body
     * that a loose fold only brushes. */
    .fewest_sharing = 40,
    /* Of an edge or the body's thickness. Cloth that sinks deeper is put back after the sweeps. */
    .deepest = REAL(0.1),
    /* s, over which cloth grows soft again when its load is gone. */
    .easing_time = REAL(0.5),
    /* Of the cloth's mass. Bodies that weigh more make it take Newton steps. */
    .heavy_share = REAL(0.1),
    /* What a body's mass counts for in the cloth's penalty, beside a burden's. With all of it the
     * strain is a third, and a ball in a hammock trembles by 1 cm/s. */
    .firmness = REAL(0.2),
}
