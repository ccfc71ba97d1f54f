/* Leashes and backstops. */
#ifndef TWILL_CONSTRAINTS_LEASH_H
#define TWILL_CONSTRAINTS_LEASH_H

#include "model/island.h"

/* Each makes its arrays if they are not there yet, and gives false when memory runs out. */
bool twill_reserve_leash(twill_cloth *cloth);
bool twill_reserve_pull(twill_cloth *cloth);
bool twill_reserve_skin(twill_cloth *cloth, uint32_t joint_count);

/* Gives the skin the pattern's positions and normals. */
void twill_bind_skin(twill_cloth *cloth);

/* Notes that the host has pinned or released a particle. Gives true if its leash still holds it. */
bool twill_leash_keeps_pin(twill_cloth *cloth, uint32_t particle, bool pinned);

/* Takes the backstops, and the pins that have a leash of no length, to the pose. */
void twill_follow_pose(twill_cloth *cloth);

/* A leash that has no limit keeps none, down to a scale of 0. */
static inline real scaled_radius(const twill_cloth *cloth, real radius) {
    const real scale = cloth->settings.leash_scale;
    return radius < UNLIMITED || scale == 0 ? real_min(scale * radius, UNLIMITED) : UNLIMITED;
}

/* Finds the radii that the leashes are to have, after a change of them or of their scale. */
void twill_scale_leash(twill_cloth *cloth);

/* Whether any has yet to reach that, and one substep of the way there. */
bool twill_leash_is_reeling(twill_cloth *cloth);
void twill_reel_leash(const island *isle, twill_cloth *cloth);

/* Takes a leashed cloth out of the simulation, with its leashes at no length; and puts it back. */
void twill_start_following(twill_cloth *cloth);
void twill_stop_following(twill_cloth *cloth);

/* Whether a leash or a backstop may have a particle on it in this substep. */
bool twill_leash_acts(const twill_cloth *cloth);

/* The centre of a backstop whose vertex is posed at `position`. */
static inline vec3 behind(const cloth_pose *pose, vec3 position, uint32_t b, uint32_t l) {
    return vec3_step(position, -pose->backstop_depths[b].of[l], block_get(&pose->normals[b], l));
}

#endif
