/* An edge is the longest side of a particle's triangles at rest. A cell is the geometric mean of
 * that and the shortest. */
{
    /* For each quality: substeps in a second on colliders, with self contact, and for sewn cloth,
     * whose strands end at its seams; searches for colliders in a second; and the fewest and the
     * most sweeps in a substep. None follows the contacts, so the host can bound the cost. */
    .budgets = {{120, 120, 120, 120, 4, 8},
                {180, 180, 300, 120, 4, 12},
                {240, 240, 360, 240, 6, 24},
                {240, 480, 480, 240, 16, 64}},

    /* Of the second moment of a particle's edges. Under 0.7, the ellipsoids of two meshes of unlike
     * cells leave holes. Over 1.5, they reach past a particle's neighbours. */
    .spread = REAL(0.9),
    /* Cells between plies, unless the fabric is thicker. At 0.6, a sheet that falls in a heap
     * crosses itself as it lands. */
    .ply_gap = REAL(0.75),
    /* Edges from a mesh. Only vertices meet it, and its ridges may be too fine for them to feel. */
    .mesh_gap = REAL(0.3),
    /* A ratio of squared distances. A pair within it gets a row, for the sweeps may move it from
     * where it was predicted. What it has over 1 is that margin on a collider, in edges. */
    .margin = REAL(1.3),

    /* Over a row's own m/h^2. A particle's row on a collider is solved exactly, so it can be stiff.
     * A stiffer one between plies slows a stack that moves as one. Friction has half of that,
     * since more slows the start of a slide. */
    .collider_penalty = 24,
    .ply_penalty = 6,
    /* The share of an overlap that one substep takes back, and the most in m/s. That speed stays in
     * the cloth, so outside a collider it is cut to the same share. */
    .ease_share = REAL(0.25),
    .ease_speed = 1,
    /* An edge over its rest length. A particle's rows weaken from the first, and are gone at the
     * second. With more, a hand that catches a skirt drags it up the body. */
    .give_way = REAL(1.25),
    .let_go = REAL(1.55),

    /* s for which a limb may be through the cloth before the cloth is led off it. A kick's toe is
     * out again sooner. */
    .patience = REAL(0.2),
    /* A slope. Cloth is led to a cone that stands off this much from hanging straight, which clears
     * the legs. It may be led the same share of its drop to its own side. */
    .flare = REAL(0.3),

    /* A cosine between normals, above which a contact goes on from the last substep. */
    .same_side = REAL(0.7),
    /* A share, by which squared distances and cosines must differ not to count as a tie. */
    .tie_break = REAL(0.02),
}
