/* Structs that start with their size, in and out. The rest of the library sees only whole structs
 * of its own size.
 *
 * A new field goes at the end of its struct, and its default must give what callers had before. It
 * must start at or after the sizeof of the last release, since older callers leave anything in
 * their tail padding: fill that with an `unused` member first. tests/releases tries that. */
#ifndef TWILL_API_SIZED_H
#define TWILL_API_SIZED_H

#include "base/error.h"

#define END_OF(type, field) (offsetof(type, field) + sizeof(((type *)0)->field))

/* Where the fields of release 1.0 end. */
/* clang-format off */
#define LEAST_SIZE(object)                                                                         \
    _Generic((object),                                                                             \
        twill_fabric: END_OF(twill_fabric, lift),                                                  \
        twill_fast_report: END_OF(twill_fast_report, thickness),                                   \
        twill_kes_report: END_OF(twill_kes_report, friction),                                      \
        twill_pattern_def: END_OF(twill_pattern_def, allocator),                                   \
        twill_pattern_info: END_OF(twill_pattern_info, bytes),                                     \
        twill_world_def: END_OF(twill_world_def, timing),                                          \
        twill_cloth_settings: END_OF(twill_cloth_settings, paused),                                \
        twill_leash_def: END_OF(twill_leash_def, backstop_distances),                              \
        twill_collider_def: END_OF(twill_collider_def, layers),                                    \
        twill_contact: END_OF(twill_contact, force),                                               \
        twill_rope_def: END_OF(twill_rope_def, allocator),                                         \
        twill_cast: END_OF(twill_cast, layers),                                                    \
        twill_hit: END_OF(twill_hit, distance),                                                    \
        twill_render_mesh: END_OF(twill_render_mesh, tangent_stride),                              \
        twill_part: END_OF(twill_part, quaternion),                                                \
        twill_body_state: END_OF(twill_body_state, angular_velocity),                              \
        twill_body_settings: END_OF(twill_body_settings, events),                                  \
        twill_body_def: offsetof(twill_body_def, settings) + sizeof(void *),                       \
        twill_body_info: END_OF(twill_body_info, asleep),                                          \
        twill_body_arrays: END_OF(twill_body_arrays, rotors),                                      \
        twill_body_contact: END_OF(twill_body_contact, speed),                                     \
        twill_slice: END_OF(twill_slice, detail),                                                  \
        twill_body_cast: END_OF(twill_body_cast, layers),                                          \
        twill_body_hit: END_OF(twill_body_hit, distance),                                          \
        twill_joint_settings: END_OF(twill_joint_settings, break_torque),                          \
        twill_joint_def: offsetof(twill_joint_def, settings) + sizeof(void *),                     \
        twill_joint_state: END_OF(twill_joint_state, broken),                                      \
        twill_health: END_OF(twill_health, bytes),                                                 \
        twill_profile: END_OF(twill_profile, bytes))
/* clang-format on */

/* Refuses a size that no release up to this one has. `name` is that of the size itself. */
twill_status twill_check_size(const char *name, size_t size, size_t least, size_t most,
                              twill_error *error);

/* Checks the caller's struct, and copies it over the start of `own` unless that is NULL. */
twill_status twill_take_sized(const char *name, const void *given, size_t least, size_t most,
                              void *own, twill_error *error);

/* Writes as much of `own` as the caller's checked struct holds. */
void twill_give_sized(void *given, const void *own);

#define CHECK_SIZED(name, given, error)                                                            \
    twill_take_sized(name, given, LEAST_SIZE(*(given)), sizeof *(given), NULL, error)

/* Fill `own` first: it keeps the fields that the caller's release lacks. */
#define TAKE_SIZED(name, given, own, error)                                                        \
    twill_take_sized(name, given, LEAST_SIZE(*(given)), sizeof *(given), own, error)

/* Copies as much of `defaults` as the caller's struct holds, and sets its size. */
void twill_give_defaults(void *sized, size_t size, const void *defaults, size_t defaults_size);

#endif
