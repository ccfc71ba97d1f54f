/* Leashes and backstops. */
#ifndef TWILL_CONSTRAINTS_LEASH_H
#define TWILL_CONSTRAINTS_LEASH_H

#include "model/cloth.h"

/* Each makes its arrays if they are not there yet, and gives false when memory runs out. */
bool twill_reserve_leash(twill_cloth *cloth);
bool twill_reserve_skin(twill_cloth *cloth, uint32_t joint_count);

/* Gives the skin the pattern's positions and normals. */
void twill_bind_skin(twill_cloth *cloth);

/* Notes that the host has pinned or released a particle. Gives true if its leash still holds it. */
bool twill_leash_keeps_pin(twill_cloth *cloth, uint32_t particle, bool pinned);

/* Takes the backstops, and the pins that have a leash of no length, to the pose. */
void twill_follow_pose(twill_cloth *cloth);

/* Whether a leash or a backstop may have a particle on it in this substep. */
bool twill_leash_acts(const twill_cloth *cloth);

/* The centre of a backstop whose vertex is posed at `position`. */
static inline vec3 behind(const cloth_pose *pose, vec3 position, uint32_t b, uint32_t l) {
    return vec3_step(position, -pose->backstop_depths[b].of[l], block_get(&pose->normals[b], l));
}

#endif
