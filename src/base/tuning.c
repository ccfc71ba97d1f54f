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
    /* Times an edge's bending weight, that its row carries in woven cloth. Some of that cloth's
     * wings have positive weights, which the rows must bound. */
    .bake.woven_bending = REAL(1.5),
    /* The ratio of principal stretches beyond which UVs say nothing of the grain. */
    .bake.uv_distortion = 2,
    /* How far a woven face may be stiffer than its sides' rows bound. At 4/3 it would ring for
       ever. */
    .bake.weave_excess = REAL(1.15),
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
    .bake.strands.width = REAL(0.38),
    /* The tangent of the largest angle from a chord to its strand's line. */
    .bake.strands.slope = REAL(0.3),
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

    /* A substep over the last, beyond which the last one's forces are not trusted. */
    .rows.longest_ratio = 4,
    /* s in which rows stiffen to suit shorter substeps. At once, that would throw strained cloth.
     */
    .rows.usual_time = REAL(0.1),
    /* A strain. With this much unexplained, half of the history is dropped. */
    .rows.starved_strain = REAL(0.2),
    /* The stiffness that N sweeps can bear, over N^2 times a row's m/h^2. More leaves motion
       behind. */
    .rows.penalty = REAL(0.6),
    /* What a visit is told of the second half of its rows' stiffness: the first over N, and the
     * second. With less the sweeps overshoot, and swinging cloth gains energy. */
    .rows.caution = REAL(0.75),
    .rows.least_caution = REAL(0.1),
    /* With 0, slack edges and shear are as viscous as they are stiff; with 1, nothing damps them.
     */
    .rows.trend = REAL(0.9),
    /* The square of the flex times the substep, with damping. The qualities keep undamped cloth
     * under it. */
    .rows.stiff_wings = 12,
    /* Of its stiffness, for an edge that is too short. More locks a drape. */
    .rows.slack_share = REAL(0.2),
    /* A yarn's modulus in compression over the shear modulus. A hard yarn would lock a drape.
     * It is one figure for all fabrics, chosen by trial on the three in docs/validation.md. */
    .rows.crush = REAL(0.125),
    /* That stiffness is at most this many times one particle's in bending. Real cloth buckles
     * within a coarse cell, and a stiffer cell keeps a turned-up hem from falling. */
    .rows.buckling = 40,
    /* Damping's time constant at 1, over the time to fall one bending length. It stops a plucked
     * strip in about two swings. */
    .rows.damping_time = REAL(0.2),
    /* Substeps of backward Euler after a leash or a backstop acts, so that it does not bounce. */
    .rows.leash_substeps = 3,
    /* A cosine. A backstop whose normal turns more in one step jumps, since its straight path would
     * cut through the cloth. */
    .rows.backstop_turn = REAL(0.9),
    /* Of a stitch's m/h^2, for each sweep. With less, a dress's seams stay open. */
    .rows.stitch_penalty = 2,
    /* The share of its multiplier that a stitch keeps for the next substep. */
    .rows.stitch_retention = REAL(0.72),
    /* s in which the last of a gap closes. With less, panels that meet overshoot and tangle. */
    .rows.stitch_time = REAL(0.09),
    /* Edges. A stitch that is wider is not drawn shut, since a body may be in its way. */
    .rows.stitch_reach = 3,
    /* Over the stitches as they are drawn. A pleat has several at one particle. */
    .rows.stitch_passes = 6,
    /* The fewest that a quality gives sewn cloth. With fewer, a woven panel bounces on its seam. */
    .rows.stitch_iterations = 6,
    /* m/s^2. A multiplier that gives a mean particle less is dropped before it is subnormal. */
    .rows.least_acceleration = REAL(1e-9),
    /* Sizes of the cloth in a second. Rounding to float stirs up as much, and weightless cloth
     * would wander off with it. */
    .rows.least_speed = REAL(2e-5),

    /* Described in strand_rule, and searched. Retention must be under forgiveness, or hanging cloth
     * rings for ever. Here `penalty` and `reached` are shares of the edges' penalty. */
    .strands = {.lead = REAL(0.45),
                .retention = REAL(0.72),
                .forgiveness = REAL(0.85),
                .slack = REAL(0.8),
                .tautness = REAL(4.5),
                .give = REAL(0.2),
                .penalty = REAL(0.5),
                .taut_penalty = 4,
                .reached = REAL(0.5)},

    /* 60 substeps a second keep 0.95 of a curtain's energy. The first steps take more
     * iterations, since cloth that is let go takes up its weight at once. */
    .qualities[TWILL_QUALITY_FAST] = {REAL(0.05), 60, REAL(0.15), REAL(0.1), 5, 3, 16},
    .qualities[TWILL_QUALITY_DEFAULT] = {REAL(0.01), 60, REAL(0.25), REAL(0.35), 6, 4, 40},
    .qualities[TWILL_QUALITY_STIFF] = {REAL(0.001), 180, REAL(0.5), REAL(0.35), 15, 8, 96},
    .qualities[TWILL_QUALITY_ACCURATE] = {REAL(0.001), 240, REAL(2.7), REAL(0.3), 18, 12, 96},

    /* Over a quality's least rate: the most substeps that a fine or stiff mesh gets. */
    .pace.most_rate = 128,
    /* Over the least iterations: the most in a substep of cloth that nothing touches. Beyond that,
     * more substeps hold it better for the same work. */
    .pace.sweeps = REAL(2.5),
    /* The most where something does, if that is more. With 40, stiff cloth that swings in and out
     * of contact gains energy. */
    .pace.touched_sweeps = 24,
    /* The share of the quality's strain above which the penalty rises, and the share of that below
     * which it falls. The gap keeps it from hunting, which would pump a bounce. */
    .pace.aim = REAL(0.6),
    .pace.band = REAL(0.7),
    /* s: by which a growing strain is looked ahead, and in which the penalty rises and falls. */
    .pace.foresight = REAL(0.08),
    .pace.rise_time = REAL(0.03),
    .pace.ease_time = 2,
    /* s for which a higher penalty must be needed before it lasts. A whip's crack is briefer. */
    .pace.peak_time = REAL(0.5),
    /* The least penalty of woven cloth, over the square of its flex. Cloth that shears more easily
     * than that drapes too limply. */
    .pace.woven = 16,

    /* Health warns when the peak of the energy has risen by this share of the kinetic energy in so
     * many spans of so many s in a row. A swing's own ups and downs last less. What would lift
     * the cloth by less than so many m is no gain: a resting drape settles by as much. */
    .watch = {.span = REAL(0.5), .share = REAL(0.02), .lift = REAL(1e-4), .spans = 4},

    /* A cloth's sizes. Cloths whose paths come this near share an island, since a whip's tip
     * outruns what drives it. */
    .island_margin = REAL(0.125),
    /* m/s and s: under 0.1 mm in a frame, for longer than a cape's turn at the end of a swing. */
    .sleep_speed = REAL(0.004),
    .sleep_time = REAL(0.5),
    /* Flex times the substep, over the root of the iterations, above which a drape is visibly
     * too limp. */
    .resolved_flex = 2,
    /* A cloth's sizes. Pins that lie nearer to a line tell nothing of a turn about it. */
    .least_arm = REAL(0.003),
    /* A cloth's sizes. A longer leash holds nothing back, so paying it out can end there. */
    .slack_leash = 2,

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

    /* For each quality: a rope's substeps in a second, and the Newton steps in each. */
    .ropes.rates = {60, 120, 240, 480},
    .ropes.newtons = {3, 3, 4, 4},
    /* Flex times the substep. With more, float would lose a particle's inertia beside its bending.
     */
    .ropes.most_flex = 400,
    /* m/s, in steel. No rope is stiffer, so one that pins pull taut has a tension. */
    .ropes.sound_speed = 5000,
    /* Of a diagonal entry: a few of float's roundings, which keeps the pivots' signs. */
    .ropes.rounding = REAL(4e-7),
    /* rad, about. A segment that turns by this in one Newton step grows by a fifth. */
    .ropes.most_turn = REAL(0.7),
    /* Of a particle's inertia, for a leash or a backstop that it is past. */
    .ropes.limit_penalty = 100,
    /* rad, about, and a count. A line takes Newton steps until one turns it less, or so many. */
    .ropes.settled_turn = REAL(0.1),
    .ropes.most_steps = 8,
    /* A particle has a row on another rope if it has this share of the point that is nearest. With
     * less, rows push particles that cannot part the ropes, and a heap never rests. */
    .ropes.least_share = REAL(0.1),
    /* A rope's load is the mass that its tension would hold up, and this share of its burden. */
    .ropes.carried_burden = REAL(0.3),
    /* The shares of that load which a row stops: on a collider, and on another rope. With more, a
     * rope that slides over a bar sticks and jumps. */
    .ropes.carried_collider = REAL(0.07),
    .ropes.carried_pair = REAL(0.2),
    /* Particles that a row on a collider stops too, for each root of the flex. */
    .ropes.carried_flex = 10,
    /* Of the stiffness that all this gives a row, for its friction. With less, a rope creeps. */
    .ropes.carried_grip = REAL(0.3),
    /* m. A shorter segment has no direction. */
    .ropes.least_length = REAL(1e-6),
    /* m/s at which a rope's attachments close: a mesh's default. */
    .ropes.sewing_speed = REAL(0.5),

    /* That pressure may give hard fabric, unless the quality allows less. */
    .pressure.strain = REAL(0.005),
    /* What a visit is told of its rows' stiffness, and the fewest sweeps in a substep. With fewer,
     * a ball that rocks gains speed. */
    .pressure.caution = REAL(0.7),
    .pressure.sweeps = 12,
    /* Of the tension, for a row on a collider: about what holds a vertex in a taut net. With less,
     * a squeezed ball sinks in and is thrown out. Quick contact's friction has a share of that. */
    .pressure.contact = 4,
    .pressure.grip = REAL(0.3),
    /* The most that such a row stops, over the mass of the cloth. With much more, the errors of the
     * sweeps drive a hard ball along the floor. */
    .pressure.contact_mass = 8,
    /* Rolling resistance over weight, about that of a tyre on a road. */
    .pressure.rolling = REAL(0.015),
    /* Of the tension over the strain and a particle's mass: 2 / sqrt(3), for even triangles. */
    .pressure.penalty = REAL(1.15),
    /* The mean strain of elastic fabric at which the gas gives way. At 1 a ball has no size at
     * which it rests. Until it has swollen, a shape counts as at least this share of its ball's
     * radius. */
    .pressure.most_strain = REAL(0.5),
    .pressure.least_radius = REAL(0.1),
    /* Of an edge. A closed mesh that is thinner has no inside to go by. */
    .pressure.flat = REAL(1e-3),
    /* Of a cloth's inertia, for a pin in a move of the whole. */
    .pressure.pin_stiffness = REAL(1e5),

    /* Over an attachment's own m/dt^2, and over that of the load that it carries. With less, a
     * heavy load opens it; more would slow the cloth there. */
    .attachments.penalty = 8,
    .attachments.carried = 1,
    /* s for which it stays as firm as its last load. If that followed a swing, it would drive it.
     */
    .attachments.memory = 10,
    /* How many times its stiffness a visit is told of, since both ends may move at once. */
    .attachments.caution = 2,
    /* The share of its multiplier that it keeps for the next substep. */
    .attachments.retention = REAL(0.9),
    /* s in which the last of a gap closes. */
    .attachments.closing_time = REAL(0.02),
    /* Thicknesses between attached cloths that meet by exact contact. */
    .attachments.clearance = REAL(1.5),

    /* Of a cloth's size. A cast that comes this near has hit, so none slips between triangles. */
    .casts.rounding = REAL(1e-6),
    /* Newton steps toward one triangle. Each halves what is left of the way to a grazing touch. */
    .casts.most_steps = 32,

    .convex =
#include "base/convex_tuning.inc"
        ,
    .coupling =
#include "base/coupling_tuning.inc"
        ,
    .contact =
#include "base/contact_tuning.inc"
        ,
    .quick =
#include "base/quick_tuning.inc"
        ,
    .levels =
#include "base/level_tuning.inc"
        ,
    .bodies =
#include "base/body_tuning.inc"
        ,
};
