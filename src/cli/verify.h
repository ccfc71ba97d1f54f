#ifndef CLI_VERIFY_H
#define CLI_VERIFY_H

#include "scene/play/simulation.h"

/* Small scenes that use each kind of row and collider between them. NULL past the last. */
const char *verify_case_name(uint32_t index);
bool verify_case_build(scene *s, void *index); /* a scene_builder, given a uint32_t */

/* Both have been read. Failing, it names the first vertex that differs. */
bool verify_agreement(const simulation *reference, const simulation *other);

#endif
