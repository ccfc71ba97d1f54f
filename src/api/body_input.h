/* The host's numbers for bodies and joints, checked and taken in. Call these in the library's
 * floating-point mode. */
#ifndef TWILL_API_BODY_INPUT_H
#define TWILL_API_BODY_INPUT_H

#include "api/sized.h"
#include "base/system.h"
#include "model/body.h"

#include <string.h>

/* Returns what `call` gives, made in the library's floating-point mode. */
#define RETURN_EXACTLY(call)                                                                       \
    do {                                                                                           \
        const float_mode saved = twill_enter_float_mode();                                         \
        const twill_status gave = (call);                                                          \
        twill_leave_float_mode(saved);                                                             \
        return gave;                                                                               \
    } while (0)

/* Each of `count` numbers must be from -most to most. */
twill_status twill_check_numbers(const char *name, const float *values, uint32_t count, float most,
                                 twill_error *error);

bool twill_all_zero(const float *values, uint32_t count);

/* Gives n x n numbers from a matrix or a quaternion, either of which may be all 0. `owner` starts
 * the names in a message. */
twill_status twill_take_rotation(const twill_world *world, const char *owner, const float *matrix,
                                 const float *quaternion, double *rotation, twill_error *error);

/* Takes from row `row` of n numbers its parts along the rows before it, which have length 1, and
 * scales it to length 1. Gives the length that it had before that scaling. */
double twill_straighten_row(uint32_t n, double *rows, uint32_t row);

/* Checks a state, and then gives it to the body. With `keeps_pose`, it takes only the motion. */
twill_status twill_take_body_state(twill_body *body, const twill_body_state *state, bool keeps_pose,
                                   twill_error *error);

#endif
