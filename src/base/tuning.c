/* A constant with no unit is a ratio. Those marked "searched" come from `./dev bench tune`, and
 * docs/method.md explains the formulas that they appear in. */
#include "base/tuning.h"

#include "twill/twill.h"

TUNING twill_tuning = {
    /* m. Split seams are closer, and a fine mesh's vertices are farther apart. */
    .bake.weld_distance = REAL(1e-4),
    /* A triangle's height over its longest side, below which float cannot give its normal. */
    .bake.least_height = REAL(1e-5),
    /* Of a neighbour's mass. A far lighter particle would make its rows too soft to hold. */
    .bake.least_mass = REAL(0.05),
    /* Independent hinges are this much too soft, on the mean of regular and irregular meshes. */
    .bake.hinge_scale = REAL(1.13),
    /* rad. A smaller rest angle is rounding, and flat cloth needs no normals. */
    .bake.flat_angle = REAL(2e-4),
    /* The cosine of half a rest angle. A sharper crease flutters, so it gets no hinge. */
    .bake.sharpest_fold = REAL(0.8),
    /* A sum of cotangents. A hinge with more would be stiffer than sweeps can settle. */
    .bake.sliver_weight = 40,
    /* How far woven bending keeps to its plain reading of the curvature; and the size of a reading,
     * which is 1.7 on a regular mesh, beyond which a face is too distorted to correct. */
    .bake.unmixing_caution = REAL(0.5),
    .bake.worst_reading = 10,
    /* The ratio of principal stretches beyond which UVs say nothing of the grain. */
    .bake.uv_distortion = 2,
    /* A yarn's modulus in compression over the shear modulus. A hard yarn would lock a drape.
     * It is one figure for all fabrics, chosen by trial on the three in docs/validation.md. */
    .bake.crush = REAL(0.125),
    /* kg/m^3. */
    .bake.air_density = REAL(1.2),
    /* The sine of the angle from a triangle to a render vertex's normal. A flatter frame would
     * magnify the cloth's motion over twenty times. */
    .bake.least_tilt = REAL(0.05),

    /* A cell is the side of a square with a particle's share of the area. A chord should span this
     * many, and at most that many: longer ones cost less, but go slack where cloth curves. */
    .bake.strands.length = REAL(2.5),
    .bake.strands.longest = 7,
    /* Cells. A particle that is farther from every strand starts another. */
    .bake.strands.width = REAL(0.45),
    /* The tangents of the largest angle from a chord to its strand's line. One that strays from a
     * yarn stiffens the shear. */
    .bake.strands.slope = REAL(0.3),
    .bake.strands.woven_slope = REAL(0.12),
    /* A cosine. A strand ends where it would turn more. */
    .bake.strands.turn = REAL(0.7),
    /* In the choice of a chord, what weighs as much as a slope of 1: a cell off the length, another
     * strand at its end, and reaching a clamp, without which a strand holds nothing up. */
    .bake.strands.length_cost = REAL(0.025),
    .bake.strands.sharing_cost = REAL(0.15),
    .bake.strands.clamp_reward = REAL(0.1),
    /* Strands through one particle. More would pad its whole block. */
    .bake.strands.most_sharing = 4,
    /* Particles. Sweeps cross a shorter strand by themselves. */
    .bake.strands.fewest_knots = 5,

    /* 1/3 is BDF2. A little less damps what the sweeps leave. Searched. */
    .rows.history = REAL(0.327),
    /* A strain. With this much unexplained, half of the history is dropped. */
    .rows.starved_strain = REAL(0.2),
    /* A substep over the last, beyond which the last one's forces are not trusted. */
    .rows.longest_ratio = 4,
    /* The least share of the last correction that the first guess repeats. With few sweeps any
     * makes woven cloth shake; the qualities and the levels raise it where there are enough. */
    .rows.warm_start = 0,
    /* Of an edge's m/h^2, for each sweep. More is stiffer, but leaves motion behind. Searched. */
    .rows.penalty = REAL(0.82),
    /* Fewer sweeps still get the penalty of this many, or the cloth would fall through itself. */
    .rows.fewest_iterations = 3,
    /* Over an edge's. Searched, but for the stitch's: with less, a dress's seams stay open. */
    .rows.chord_penalty = REAL(0.6),
    .rows.yarn_penalty = REAL(0.55),
    .rows.shear_penalty = REAL(0.55),
    .rows.stitch_penalty = 4,
    /* The share of its gap that a stitch keeps in a substep. With less, panels that meet overshoot
     * and tangle. */
    .rows.stitch_forgiveness = REAL(0.92),
    /* Edges. A stitch that is wider is not drawn shut, since a body may be in its way. */
    .rows.stitch_reach = 3,
    /* Over the stitches as they are drawn. A pleat has several at one particle. */
    .rows.stitch_passes = 6,
    /* The fewest that a quality gives sewn cloth. With fewer, a woven panel bounces on its seam. */
    .rows.stitch_iterations = 6,
    /* The least penalty, over a row's tension over its length. Below that, the multiplier grows
     * faster than it acts, and the row runs away. */
    .rows.tension_penalty = REAL(1.5),
    .rows.yarn_tension_penalty = 6,
    /* The most by which that multiplies a penalty. A starved budget needs tens. */
    .rows.most_penalty = 100,
    /* The shares of its multiplier and of its error that a row keeps from the last substep.
     * Searched. Retention must be the smaller, or hanging cloth rings for ever. */
    .rows.retention = REAL(0.72),
    .rows.forgiveness = REAL(0.8),
    /* Of the forgiveness, for an edge that is too short. With less, a resting edge chatters. */
    .rows.slack_share = 1,
    /* Of a multiplier's update and of a visit's move. Searched; beyond 1.2, cloth hops on a floor.
     */
    .rows.gain = REAL(0.96),
    .rows.relaxation = REAL(1.18),
    /* m/s^2. A multiplier that gives a mean particle less is dropped before it is subnormal. */
    .rows.least_acceleration = REAL(1e-9),
    /* The longest move, over the mean length of a particle's edges. */
    .rows.trust = 1,
    /* Damping's time constant at 1, over the time to fall one bending length. It stops a plucked
     * strip in about two swings. */
    .rows.damping_time = REAL(0.2),
    /* The bending stiffness, over m/h^2, that one sweep settles. */
    .rows.settled_bending = 1,
    /* Of its length. A shorter chord is off, so that cloth folds freely. */
    .rows.chord_slack = REAL(0.9),
    /* The modulus that sweeps reach alone, over density (sweeps edge / dt)^2. Chords make up the
     * rest of the fabric's, and are off where that is under the share that follows. */
    .rows.solver_modulus = 1,
    .rows.least_chord_share = REAL(0.1),
    /* Described in `substep`, and searched. With a gain over 1, hanging cloth shakes. */
    .rows.strand_lead = REAL(0.45),
    .rows.strand_gain = REAL(1.1),
    .rows.strand_tautness = REAL(4.5),
    .rows.strand_give = REAL(0.2),
    /* Substeps of backward Euler after a leash or a backstop acts, so that it does not bounce. */
    .rows.leash_substeps = 3,
    /* A cosine. A backstop whose normal turns more in one step jumps, since its straight path would
     * cut through the cloth. */
    .rows.backstop_turn = REAL(0.9),

    /* 120 substeps a second are the fewest that keep 0.95 of a curtain's energy. The first steps
     * take more iterations, since cloth that is let go takes up its weight at once. */
    .qualities[TWILL_QUALITY_FAST] = {REAL(0.05), 60, 960, REAL(0.2), REAL(0.1), 5, 3, 16, 0},
    .qualities[TWILL_QUALITY_DEFAULT] = {REAL(0.01), 120, 7680, REAL(0.5), REAL(0.35), 8, 3, 32, 0},
    .qualities[TWILL_QUALITY_STIFF] = {REAL(0.001), 180, 7680, REAL(0.6), REAL(0.35), 10, 6, 96, 0},
    .qualities[TWILL_QUALITY_ACCURATE] = {REAL(0.001), 240, 61440, 3, REAL(0.3), 16, 16, 64,
                                          REAL(0.9)},

    /* Shares of the quality's strain. Iterations rise above the first, and fall where fewer would
     * stay under the second. The gap keeps them from hunting. */
    .pace.raise_at = REAL(0.48),
    .pace.lower_at = REAL(0.42),
    /* s for which fewer must have been enough. */
    .pace.patience = REAL(0.04),
    /* s by which a growing strain is looked ahead, since more iterations take a few steps to act.
     */
    .pace.foresight = REAL(0.03),
    /* A strain under this share of the last step's is being mended already. */
    .pace.falling = REAL(0.95),
    /* The share of the iterations that is left when they fall. */
    .pace.easing = REAL(0.85),

    /* A cloth's sizes. Cloths whose paths come this near share an island, since a whip's tip
     * outruns what drives it. */
    .island_margin = REAL(0.125),
    /* m/s and s: under 0.1 mm in a frame, for longer than a cape's turn at the end of a swing. */
    .sleep_speed = REAL(0.004),
    .sleep_time = REAL(0.5),
    /* Flex times the substep, over the root of the iterations, above which a drape is visibly
     * too limp. */
    .resolved_flex = 2,

    /* s. In a longer step the limits on a pop grow with it, since ordinary moves do. */
    .pops.usual_step = REAL(1.0 / 60),
    /* Of the last step's speed. A step that differs by less, beyond the limit, goes on with it. */
    .pops.same_share = REAL(0.25),
    /* Of a move. A rigid change that leaves more of it is no help. */
    .pops.most_misfit = REAL(0.5),
    /* rad, about. A smaller turn is taken as none, which saves fitting it. */
    .pops.slight_turn = REAL(0.05),
    /* Of how far apart pins are in the pattern. Closer together, they tell nothing of a turn. */
    .pops.least_spread = REAL(0.3),
    /* A cloth's sizes from its pins, within which other things may follow its pop. */
    .pops.reach = 2,

    .contact =
#include "base/contact_tuning.inc"
        ,
    .quick =
#include "base/quick_tuning.inc"
        ,
    .levels =
#include "base/level_tuning.inc"
        ,
};
