/* The bodies' side of their rows with cloth, through a substep. */
#include "bodies/hosts.h"
#include "bodies/state.h"
#include "constraints/contact/rows.h"
#include "constraints/quick/quick.h"
#include "constraints/whole.h"

#include <float.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): `row` is a name */
#define EACH_ROW(row, cloth)                                                                       \
    for (body_row *row = is_coupled(cloth) ? (cloth)->coupling->rows : NULL;                       \
         row && row < (cloth)->coupling->rows + (cloth)->coupling->row_count; row++)
/* NOLINTEND(bugprone-macro-parentheses) */

static const body_guests *ready_guests(const island *first) {
    const body_guests *guests = guests_of(first);
    return guests && guests->ready ? guests : NULL;
}

static void follow_bodies(const island *first) {
    const body_batch *batch = guests_of(first)->batch;
    const twill_body *body = NULL;
    real move[6] = {0};
    EACH_JOINED_CLOTH(cloth, first) {
        EACH_ROW(row, cloth) {
            for (uint32_t i = 0; row->body != body && i < 6; i++)
                move[i] = twill_batch_coast(batch, row->body)[i] +
                          twill_batch_change(batch, row->body)[i];
            body = row->body;
            row->moved = vec3_add(vector_at(move), vec3_cross(axial_of(move + 3), row->arm));
        }
    }
}

void twill_guests_begin_substep(const island *first) {
    const body_guests *guests = ready_guests(first);
    if (!guests)
        return;
    twill_phase_begin(first, TWILL_PHASE_NARROW);
    twill_batch_begin_substep(guests->batch, first->dt);
    EACH_JOINED_CLOTH(cloth, first) {
        if (is_coupled(cloth))
            first->memory->starved |= !twill_find_body_rows(first, cloth);
    }
    follow_bodies(first);
    twill_phase_end(first, TWILL_PHASE_NARROW);
}

/* A direction, and then the wedge of the arm with it. */
static void make_slope(vec3 r, vec3 d, real slope[6]) {
    slope[0] = d.x;
    slope[1] = d.y;
    slope[2] = d.z;
    slope[3] = r.x * d.y - r.y * d.x;
    slope[4] = r.x * d.z - r.z * d.x;
    slope[5] = r.y * d.z - r.z * d.y;
}

static void add_stiffness(real *matrix, real stiffness, vec3 arm, vec3 direction) {
    real slope[6];
    make_slope(arm, direction, slope);
    for (uint32_t i = 0; i < 6; i++)
        for (uint32_t j = 0; j <= i; j++)
            *matrix++ += stiffness * slope[i] * slope[j];
}

static void load_body(const body_row *row, row_push push) {
    real *load = row->body->load;
    real wrench[6];
    make_slope(row->arm, push.force, wrench);
    for (uint32_t i = 0; i < 6; i++)
        load[i] -= wrench[i];
    add_stiffness(load + 6, push.along - push.across, row->arm, row->normal);
    if (push.across > 0) {
        add_stiffness(load + 6, push.across, row->arm, (vec3){1, 0, 0});
        add_stiffness(load + 6, push.across, row->arm, (vec3){0, 1, 0});
        add_stiffness(load + 6, push.across, row->arm, (vec3){0, 0, 1});
    }
}

/* A wild cloth is put back after the step, and must not take the bodies with it. */
static bool is_sound(row_push push) {
    return vec3_dot(push.force, push.force) + vec3_dot(push.error, push.error) < FLT_MAX;
}

void twill_guests_sweep(const island *first) {
    const body_guests *guests = ready_guests(first);
    if (!guests)
        return;
    twill_phase_begin(first, TWILL_PHASE_CONTACT);
    memset(guests->loads, 0, (size_t)guests->count * wrench_reals(3) * sizeof(real));
    EACH_JOINED_CLOTH(cloth, first) {
        EACH_ROW(row, cloth) {
            const row_push push = push_of(cloth, row);
            if (push.along > 0 && is_sound(push))
                load_body(row, push);
        }
    }
    twill_batch_sweep(guests->batch);
    follow_bodies(first);
    twill_phase_end(first, TWILL_PHASE_CONTACT);
}

/* A pin ends on its place, and a row that has sunk too deep is put back. */
static void put_back(const twill_cloth *cloth, const body_row *row, vec3 error) {
    const real depth = -vec3_dot(error, row->normal) - row->leeway;
    if (row->part != NONE && !(depth > 0))
        return;
    const vec3 lack = row->part == NONE ? vec3_scale(-1, error) : vec3_scale(depth, row->normal);
    real give = 0;
    for (uint32_t e = 0; e < row->ends; e++)
        give += row->weights[e] * row->weights[e] * cloth->particles.start[row->particles[e]].w;
    for (uint32_t e = 0; e < row->ends && give > 0; e++) {
        record *point = &cloth->particles.points[row->particles[e]];
        const real share = row->weights[e] * cloth->particles.start[row->particles[e]].w / give;
        *point = record_of(vec3_step(record_xyz(*point), share, lack), point->w);
    }
}

static void note_touch(const twill_cloth *cloth, body_row *row) {
    vec3 point = {0, 0, 0};
    uint32_t heaviest = 0;
    for (uint32_t e = 0; e < row->ends; e++) {
        point = vec3_step(point, row->weights[e],
                          record_xyz(cloth->particles.points[row->particles[e]]));
        heaviest = row->weights[e] > row->weights[heaviest] ? e : heaviest;
    }
    row->nearest = row->particles[heaviest];
    row->position = place_sub(place_add(cloth->origin, point), (place){0, 0, 0});
    row->depth = real_max(row->depth - vec3_dot(row_error_of(cloth, row), row->normal), 0);
}

/* Keeps the pins, and the rows that press. */
static void finish_rows(twill_cloth *cloth) {
    cloth_coupling *c = cloth->coupling;
    uint32_t kept = 0;
    for (uint32_t at = 0; at < c->row_count; at++) {
        body_row *row = &c->rows[at];
        const row_push push = push_of(cloth, row);
        if (!is_sound(push))
            row->force = (vec3){0, 0, 0};
        else
            put_back(cloth, row, push.error);
        if (row->part != NONE) {
            if (!(vec3_dot(row->force, row->normal) > 0))
                continue;
            note_touch(cloth, row);
            const vec3 slip =
                vec3_step(push.error, -vec3_dot(push.error, row->normal), row->normal);
            row->held = push.across < row->stiffness
                            ? (vec3){0, 0, 0}
                            : vec3_step(slip, 1 - TUNED(rows).recall, row->held);
        }
        for (uint32_t e = 0; e < row->ends; e++)
            mark_touched(cloth, row->particles[e]);
        c->rows[kept++] = *row;
    }
    c->row_count = kept;
    /* A Newton step carries a push through the whole cloth, so all of it must forget its history.
     */
    for (uint32_t p = 0; kept > 0 && cloth->levels.mesh && p < padded_count(cloth->pattern); p++)
        mark_touched(cloth, p);
}

/* Whether anything but bodies and other cloth acts on the cloths. */
static bool are_cloths_held(const island *first) {
    EACH_JOINED_CLOTH(cloth, first) {
        if (cloth->levels.survey.pin_count > 0 || cloth->job.leashes.now ||
            cloth->job.controls.frequencies || cloth->attached.first ||
            twill_quick_meets_colliders(cloth))
            return true;
    }
    for (const island *isle = first; isle; isle = isle->next) {
        const island_contact *rows = contact_of(isle);
        for (uint32_t r = 0; rows && r < rows->row_count; r++)
            if (!rows->pairs[r]->other)
                return true;
    }
    return false;
}

/* Marks the roots of the islands of bodies that cloth pushes. False if there are none, or if one of
 * them meets the world. */
static bool mark_pushed(const island *first, uint8_t *pushed) {
    const body_guests *guests = guests_of(first);
    bool any = false;
    for (uint32_t k = 0; k < guests->count; k++)
        pushed[guests->bodies[k]->index] = false;
    EACH_JOINED_CLOTH(cloth, first) {
        EACH_ROW(row, cloth) {
            pushed[row->body->root] = true;
            any = true;
        }
    }
    for (uint32_t k = 0; any && k < guests->count; k++) {
        const twill_body *body = guests->bodies[k];
        const body_contact *contact = contact_at(body, 0);
        any = !pushed[body->root] || !((contact && collider_of(contact)) || is_tied_to_world(body));
    }
    return any;
}

/* As six equal masses on its principal axes, which have its inertia. */
static void add_body_to_whole(whole_system *system, const twill_body *body, const real *change,
                              real dt) {
    const real k = body->mass / (6 * dt * dt);
    const vec3 centre = place_sub(centre_of_body(body), system->pivot);
    for (uint32_t i = 0; i < 6; i++) {
        const real *axis = body->frame + i / 2;
        const real length = real_sqrt(3 * body->moments[i / 2] / body->mass);
        const vec3 arm = vec3_scale(i % 2 ? length : -length, (vec3){axis[0], axis[3], axis[6]});
        const vec3 move = vec3_add(vector_at(change), vec3_cross(axial_of(change + 3), arm));
        twill_add_spring_to_whole(system, vec3_add(centre, arm), vec3_scale(-k, move),
                                  (mat3){{k, 0, 0}, {0, k, 0}, {0, 0, k}});
    }
}

/* Rows cannot change the momentum of cloth and bodies that nothing else holds, so any change is an
 * error of the sweeps. One rigid visit to them all undoes it. */
static void visit_as_one(const island *first) {
    const body_guests *guests = guests_of(first);
    uint8_t *pushed = first->world->bodies->work->marks;
    if (are_cloths_held(first) || !mark_pushed(first, pushed))
        return;
    whole_system system = {0};
    EACH_JOINED_CLOTH(cloth, first) {
        if (cloth->supported)
            twill_add_to_whole(&system, cloth);
    }
    for (uint32_t k = 0; system.started && k < guests->count; k++)
        if (pushed[guests->bodies[k]->root])
            add_body_to_whole(&system, guests->bodies[k],
                              twill_batch_change(guests->batch, guests->bodies[k]), first->dt);
    if (!system.started || !twill_solve_whole(&system))
        return;
    EACH_JOINED_CLOTH(cloth, first) {
        if (cloth->supported)
            twill_move_whole(first, &system, cloth);
    }
    const double *x = system.values;
    const vec3 turn = {(real)x[3], (real)x[4], (real)x[5]};
    for (uint32_t k = 0; k < guests->count; k++) {
        const twill_body *body = guests->bodies[k];
        const vec3 swung = vec3_cross(turn, place_sub(centre_of_body(body), system.pivot));
        const real move[6] = {(real)x[0] + swung.x,
                              (real)x[1] + swung.y,
                              (real)x[2] + swung.z,
                              turn.z,
                              -turn.y,
                              turn.x};
        for (uint32_t i = 0; pushed[body->root] && i < 6; i++)
            twill_batch_change(guests->batch, body)[i] += move[i];
    }
}

void twill_guests_end_substep(const island *first) {
    const body_guests *guests = ready_guests(first);
    if (!guests)
        return;
    twill_guests_sweep(first);
    twill_phase_begin(first, TWILL_PHASE_FINISH);
    EACH_JOINED_CLOTH(cloth, first) {
        if (is_coupled(cloth) && cloth->coupling->row_count > 0)
            finish_rows(cloth);
    }
    visit_as_one(first);
    twill_batch_end_substep(guests->batch);
    twill_phase_end(first, TWILL_PHASE_FINISH);
}
