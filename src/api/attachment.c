/* The call that attaches two cloths. */
#include "model/attachment.h"
#include "api/given.h"
#include "base/system.h"

#include <stdio.h>

/* `set` is NULL to check it and no more. */
static twill_status take_row(twill_cloth *const cloths[2], const twill_attachment *given,
                             uint32_t row, attachment_set *set, twill_error *error) {
    for (uint32_t side = 0; side < 2; side++) {
        char name[48];
        cloth_spot spot;
        (void)snprintf(name, sizeof name, "attachments[%u].%s", row, side ? "other_spot" : "spot");
        TRY(twill_take_spot(name, cloths[side], side ? &given->other_spot : &given->spot, &spot,
                            error));
        for (uint32_t k = 0; set && k < 3; k++) {
            set->blocks[row / BLOCK].corners[side][k][row % BLOCK] = ref_of(spot.particles[k]);
            set->blocks[row / BLOCK].weights[side][k][row % BLOCK] = spot.weights[k];
        }
    }
    if (!(given->length >= 0 && given->length <= TWILL_MAX_COORDINATE))
        return REFUSE(error, "attachments[%u].length is %g; it must be from 0 to %g", row,
                      (double)given->length, (double)TWILL_MAX_COORDINATE);
    if (set)
        set->lengths[row] = given->length;
    return TWILL_OK;
}

static twill_status attach(twill_cloth *const cloths[2], const twill_attachment *given,
                           uint32_t count, twill_error *error) {
    for (uint32_t row = 0; row < count; row++)
        TRY(take_row(cloths, &given[row], row, NULL, error));
    if (count > 0 && !twill_reserve_attachments(cloths, 0, count))
        return NO_MEMORY(error, "the attachments");
    twill_part_cloths(cloths[0], cloths[1]);
    attachment_set *set = count > 0 ? twill_open_attachments(cloths, 0, count) : NULL;
    for (uint32_t row = 0; row < count; row++)
        (void)take_row(cloths, &given[row], row, set, NULL);
    for (uint32_t side = 0; set && side < 2; side++)
        twill_cloth_wake(cloths[side]);
    twill_relist_attachments(cloths[0]->world, count > 0);
    return TWILL_OK;
}

twill_status twill_cloth_attach(twill_cloth *cloth, twill_cloth *other,
                                const twill_attachment *attachments, uint32_t count,
                                twill_error *error) {
    REQUIRE(cloth);
    REQUIRE(other);
    if (count > 0)
        REQUIRE(attachments);
    if (cloth == other)
        return REFUSE(error, "other is the cloth itself; stitches join a cloth to itself");
    if (cloth->world != other->world)
        return REFUSE(error, "other is in another world");
    if (count > TWILL_MAX_VERTICES)
        return FAIL(error, TWILL_LIMIT_EXCEEDED, "count is %u; the limit is %u", count,
                    TWILL_MAX_VERTICES);
    const float_mode mode = twill_enter_float_mode();
    const twill_status status = attach((twill_cloth *[]){cloth, other}, attachments, count, error);
    twill_leave_float_mode(mode);
    return status;
}
