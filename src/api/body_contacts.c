/* Where bodies touch, and where they began or ceased to. */
#include "api/body_input.h"

static twill_status check_list(const twill_world *world, const twill_body_contact *contacts,
                               size_t contact_size, uint32_t capacity, const uint32_t *count,
                               twill_error *error) {
    REQUIRE(world);
    REQUIRE(count);
    if (capacity == 0)
        return TWILL_OK;
    REQUIRE(contacts);
    return twill_check_size("contact_size", contact_size, LEAST_SIZE(*contacts), sizeof *contacts,
                            error);
}

/* Gives false for a point that does not press. */
static bool describe(twill_body *body, body_contact *contact, uint32_t index,
                     twill_body_contact *out) {
    const uint32_t n = body->world->dimensions;
    const real *point = contact_point(contact, n, index);
    real pressure = 0;
    *out = (twill_body_contact){.body = body,
                                .other_body = other_of(contact),
                                .collider = collider_of(contact),
                                .depth = (float)-point_gap(n, contact, point)};
    for (uint32_t i = 0; i < n; i++) {
        pressure += point[POINT_FORCE(n) + i] * contact->data[i];
        out->position[i] = (float)(body->position[i] + point[POINT_ARM + i]);
        out->normal[i] = (float)contact->data[i];
        out->force[i] = (float)point[POINT_FORCE(n) + i];
    }
    return pressure > 0;
}

twill_status twill_world_get_body_contacts(const twill_world *world, twill_body_contact *contacts,
                                           size_t contact_size, uint32_t capacity, uint32_t *count,
                                           twill_error *error) {
    TRY(check_list(world, contacts, contact_size, capacity, count, error));
    const float_mode mode = twill_enter_float_mode();
    *count = 0;
    for (uint32_t k = 0; k < body_count_of(world); k++)
        EACH_CONTACT(world->bodies->bodies[k], world->dimensions, contact)
            for (uint32_t p = 0; p < contact->count; p++) {
                twill_body_contact whole;
                if (describe(world->bodies->bodies[k], contact, p, &whole) && (*count)++ < capacity)
                    memcpy((char *)contacts + (*count - 1) * contact_size, &whole, contact_size);
            }
    twill_leave_float_mode(mode);
    return TWILL_OK;
}

twill_status twill_world_get_body_events(const twill_world *world, twill_body_contact *contacts,
                                         size_t contact_size, uint32_t capacity, uint32_t *count,
                                         twill_error *error) {
    TRY(check_list(world, contacts, contact_size, capacity, count, error));
    *count = world->bodies ? world->bodies->event_count : 0;
    for (uint32_t k = 0; k < *count && k < capacity; k++)
        memcpy((char *)contacts + k * contact_size, &world->bodies->events[k], contact_size);
    return TWILL_OK;
}
