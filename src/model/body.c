/* What follows from a body's state, and the small changes of it that every layer makes. */
#include "model/body.h"

#include "kernels/lanes/lanes1.h"

#include "kernels/bodies/algebra.h"

#include <string.h>

void twill_body_refresh(twill_body *body) {
    const uint32_t n = body->world->dimensions;
    frame_of(n, body->rotor, body->frame);
    spin_of(n, body->frame, body->moments, body->momentum, body->spin);
}

/* Takes the turn in the plane (i j) out of `frame` that clears its column i at row j, and puts it
 * into the rotor. */
static void take_turn(uint32_t n, uint32_t i, uint32_t j, double *frame, real *rotor) {
    const double length =
        sqrt(frame[i * n + i] * frame[i * n + i] + frame[j * n + i] * frame[j * n + i]);
    if (!(length > 0))
        return;
    const double c = frame[i * n + i] / length;
    const double s = frame[j * n + i] / length;
    for (uint32_t m = 0; m < n; m++) {
        const double upper = frame[i * n + m];
        frame[i * n + m] = c * upper + s * frame[j * n + m];
        frame[j * n + m] = c * frame[j * n + m] - s * upper;
    }
    const double half[2] = {c < 0 ? s : 1 + c, c < 0 ? 1 - c : s};
    const double scale = 1 / sqrt(half[0] * half[0] + half[1] * half[1]);
    real turn[MOST_ROTOR] = {(real)(scale * half[0])};
    real old[MOST_ROTOR];
    turn[(1U << i | 1U << j) >> 1] = (real)(-scale * half[1]);
    memcpy(old, rotor, rotor_size(n) * sizeof(real));
    rotor_product(n, old, false, turn, rotor);
}

bool twill_rotor_of(uint32_t n, const double *frame, real *rotor) {
    double left[MOST_N * MOST_N];
    memcpy(left, frame, sizeof(double) * n * n);
    memset(rotor, 0, rotor_size(n) * sizeof(real));
    rotor[0] = 1;
    EACH_PLANE(i, j, n)
        take_turn(n, i, j, left, rotor);
    return left[n * n - 1] > 0;
}

/* Turns two rows or two columns of a matrix. */
static void turn_pair(uint32_t n, double *first, double *second, uint32_t stride, double c,
                      double s) {
    for (uint32_t m = 0; m < n * stride; m += stride) {
        const double old = first[m];
        first[m] = c * old - s * second[m];
        second[m] = s * old + c * second[m];
    }
}

bool twill_find_principal_axes(uint32_t n, double *second, real *axes) {
    double found[MOST_N * MOST_N] = {0};
    bool turned = false;
    EACH(i, n)
        found[i * n + i] = 1;
    for (bool again = true; again; turned |= again) {
        again = false;
        EACH_PLANE(i, j, n) {
            const double off = second[i * n + j];
            if (!(off * off >
                  FLT_EPSILON * FLT_EPSILON * fabs(second[i * n + i] * second[j * n + j])))
                continue;
            const double slope = (second[j * n + j] - second[i * n + i]) / (2 * off);
            const double t = (slope < 0 ? -1 : 1) / (fabs(slope) + sqrt(slope * slope + 1));
            const double c = 1 / sqrt(t * t + 1);
            turn_pair(n, second + i, second + j, n, c, t * c);
            turn_pair(n, second + i * n, second + j * n, 1, c, t * c);
            turn_pair(n, found + i, found + j, n, c, t * c);
            second[i * n + j] = second[j * n + i] = 0;
            again = true;
        }
    }
    EACH(i, n * n)
        axes[i] = (real)found[i];
    return turned;
}

void twill_wake_bodies(twill_world *world) {
    for (uint32_t k = 0; k < body_count_of(world); k++)
        wake_body(world->bodies->bodies[k]);
}

void twill_body_set_frame(twill_body *body, const double *frame) {
    twill_rotor_of(body->world->dimensions, frame, body->rotor);
    twill_body_refresh(body);
}

void twill_body_own_pose(const twill_body *body, own_pose *pose) {
    const uint32_t n = body->world->dimensions;
    EACH(i, n) {
        pose->origin[i] = body->position[i];
        EACH(j, n) {
            double sum = 0;
            EACH(m, n)
                sum += (double)body->frame[i * n + m] * body->axes[j * n + m];
            pose->rotation[i * n + j] = sum;
            pose->origin[i] -= sum * body->center[j];
        }
    }
}

void twill_body_set_own_rotation(twill_body *body, const double *rotation) {
    const uint32_t n = body->world->dimensions;
    double frame[MOST_N * MOST_N] = {0};
    EACH(i, n * n)
        EACH(m, n)
            frame[i] += rotation[i / n * n + m] * body->axes[m * n + i % n];
    twill_body_set_frame(body, frame);
}

void twill_link_joint(twill_joint *joint) {
    for (uint32_t side = 0; side < 2 && joint->bodies[side]; side++) {
        joint->next[side] = joint->bodies[side]->joints;
        joint->bodies[side]->joints = joint;
    }
}

void twill_body_set_spin(twill_body *body, const real *spin) {
    const uint32_t n = body->world->dimensions;
    real own[MOST_PLANES] = {0};
    turn_bivector(n, body->frame, true, spin, own);
    EACH_PLANE(i, j, n)
        own[plane_index(n, i, j)] *= body->moments[i] + body->moments[j];
    turn_bivector(n, body->frame, false, own, body->momentum);
    twill_body_refresh(body);
}

void twill_body_disturb(twill_body *body) {
    wake_body(body);
    EACH_CONTACT(body, body->world->dimensions, contact)
        if (other_of(contact))
            wake_body(other_of(contact));
}

static bool involves(const twill_body *other, const twill_collider *touched, const twill_body *body,
                     const twill_collider *collider) {
    return body ? other == body : touched == collider;
}

void twill_bodies_drop_contacts(twill_world *world, const twill_body *body,
                                const twill_collider *collider) {
    world_bodies *all = world->bodies;
    if (!all)
        return;
    all->relinked = true;
    for (uint32_t k = 0; k < (body ? body->index : all->body_count); k++) {
        twill_body *holder = all->bodies[k];
        uint32_t kept = 0;
        for (uint32_t at = 0, bytes = 0; at < holder->contact_bytes; at += bytes) {
            const body_contact *contact = contact_at(holder, at);
            bytes = contact_bytes(world->dimensions, contact);
            if (involves(other_of(contact), collider_of(contact), body, collider)) {
                wake_body(holder);
                continue;
            }
            if (kept < at)
                memmove(holder->contacts + kept, contact, bytes);
            kept += bytes;
        }
        holder->contact_bytes = kept;
    }
    uint32_t kept = 0;
    for (uint32_t k = 0; k < all->event_count; k++) {
        const twill_body_contact *event = &all->events[k];
        if (event->body != body && !involves(event->other_body, event->collider, body, collider))
            all->events[kept++] = *event;
    }
    all->event_count = kept;
}
