/* The shapes of rigid bodies, and where they touch. */
{
    /* Of a hull's size. Its points are shaken by the first, so that no n + 1 lie in one plane, and
     * one that stands out by less than the second is no corner. That is well over a float's error. */
    .joggle = REAL(1e-7),
    .standing = REAL(3e-6),
    /* Of a hull's least width: corners this near a facet belong to it. */
    .coplanar = REAL(1e-4),
    /* Of a hull's size, the least width. Under it, rounding would decide the facets. */
    .flattest = REAL(1e-4),

    /* Of a pair's size: a distance is known to a few roundings of a float. */
    .rounding = REAL(1e-6),
    /* Of the smaller part's reach. An overlapping pair is drawn this far apart to find its normal. */
    .lift = REAL(1e-3),
    /* Lifts of overlap, under which a pair starts from its last normal. A deeper one starts from that
     * of copies of this size. */
    .shallow = 30,
    .shrunk = REAL(0.9),
    /* Of the smaller part's reach. A facet is the normal unless its points miss the depth by more. */
    .face_slack = REAL(1e-3),
    /* Of the smaller part's reach. A facet clips this much wider than it is, so that equal boxes in
     * a stack keep their own corners. */
    .widening = REAL(0.002),
    /* A cosine. A facet that leans farther from the normal has no points to add. */
    .upright = REAL(0.3),
    /* A squared sine, under which two capsules lie along each other and get two points. */
    .parallel = REAL(0.01),
    /* In the choice of points, one that is a tenth of the manifold's width up counts half. */
    .lifted = 10,
    /* Of the smaller part's reach: nearer points are one. */
    .same_point = REAL(0.01),

    /* Thicknesses of travel, over which a pair is followed to where it meets, and the gap at which
     * it has. A slower pair's normal hardly turns on the way. */
    .fast = REAL(0.5),
    .arrived = REAL(0.02),
    /* Thicknesses: the radius of the ball in a body that is never let through a collider. */
    .heart = REAL(0.5),
    /* A sine. A mesh's edge or vertex does not push along a normal that the mesh climbs this fast. */
    .rise = REAL(0.01),
    /* A cosine, of 0.8 degrees: triangles whose normals are nearer share a manifold. */
    .same_normal = REAL(0.9999),
}
