/* What is worked out for each triangle and then summed for each particle: normals, air, and the
 * constant part of bending. */
#include "kernels/reference/reference.h"

static vec3 corner(const cloth_job *job, const record *records, uint32_t triangle, uint32_t k) {
    return record_xyz(records[job->layout.triangles[3 * (size_t)triangle + k]]);
}

/* Along the normal, and twice as long as the area. */
static vec3 area_vector(const cloth_job *job, const record *points, uint32_t triangle) {
    vec3 origin = corner(job, points, triangle, 0);
    return vec3_cross(vec3_sub(corner(job, points, triangle, 1), origin),
                      vec3_sub(corner(job, points, triangle, 2), origin));
}

static record sum_faces(const cloth_job *job, const link_table *links, uint32_t b, uint32_t l) {
    record sum = {0, 0, 0, 0};
    for (uint32_t k = 0; k < links->spans[b].count; k++) {
        uint32_t slot = links->spans[b].first + k;
        record face = job->faces[index_of(links->refs[slot].of[l])];
        real weight = links->weights ? links->weights[slot].of[l] : 1;
        sum = record_of(vec3_step(record_xyz(sum), weight, record_xyz(face)), sum.w + face.w);
    }
    return sum;
}

static void face_areas(const cloth_job *job, uint32_t begin, uint32_t end) {
    for (uint32_t t = begin * BLOCK; t < end * BLOCK; t++)
        job->faces[t] = record_of(area_vector(job, job->particles.start, t), 0);
}

static void sum_normals(const cloth_job *job, uint32_t begin, uint32_t end) {
    EACH_ITEM(b, l, begin, end) {
        vec3 sum = record_xyz(sum_faces(job, &job->layout.fans, b, l));
        job->particles.points[b * BLOCK + l] = record_of(vec3_unit(sum), 0);
    }
}

static void face_normals(const cloth_job *job, uint32_t begin, uint32_t end) {
    for (uint32_t t = begin * BLOCK; t < end * BLOCK; t++)
        job->faces[t] = record_of(vec3_unit(area_vector(job, job->particles.points, t)), 0);
}

/* The bending force without rest curvature: all of it, or only what the rows do not carry. */
static vec3 bending_at(const cloth_job *job, const record *points, uint32_t b, uint32_t l,
                       bool all) {
    const layout *shape = &job->layout;
    const block_plan *plan = &shape->plans[b];
    vec3 force = wing_force(job, points, b, l);
    for (uint32_t k = 0; (all || shape->woven) && k < plan->edges.count; k++) {
        const real bend = shape->bends[plan->first_edge + k].of[l];
        const vec3 other = record_xyz(points[index_of(shape->others[plan->edges.first + k].of[l])]);
        force = vec3_step(force, all ? bend : bend - carried_bend(shape, bend),
                          vec3_sub(other, record_xyz(points[b * BLOCK + l])));
    }
    return force;
}

/* The wings' weights are negative on the whole, so holding their force still for a substep bounds
 * the energy from above. The rows carry the rest.
 *
 * Damping resists the change of the bending force over the substep. The force at the start is
 * turned with the cloth, so that rigid motion meets nothing. */
static void sum_bending(const cloth_job *job, uint32_t begin, uint32_t end) {
    const real viscosity = job->step.viscosity;
    for (uint32_t b = begin; b < end; b++)
        for (uint32_t l = 0; l < job->layout.plans[b].live; l++) {
            vec3 force = bending_at(job, job->particles.points, b, l, false);
            if (viscosity > 0)
                force = vec3_step(
                    vec3_scale(1 + viscosity, force), -viscosity,
                    mat3_apply(job->step.turn, bending_at(job, job->particles.start, b, l, true)));
            if (job->layout.curls.spans)
                force = vec3_add(force, record_xyz(sum_faces(job, &job->layout.curls, b, l)));
            block_set(&job->bend_forces[b], l, force);
        }
}

/* The slope of the volume, so the push has no sum and no torque. */
static void add_pressure(const cloth_job *job, uint32_t begin, uint32_t end) {
    const real share = job->step.pressure / 6;
    for (uint32_t b = begin; b < end; b++)
        for (uint32_t l = 0; l < job->layout.plans[b].live; l++)
            block_set(&job->bend_forces[b], l,
                      vec3_step(block_get(&job->bend_forces[b], l), share * job->outward[b].of[l],
                                record_xyz(sum_faces(job, &job->layout.fans, b, l))));
}

static void list_velocities(const cloth_job *job, uint32_t begin, uint32_t end) {
    EACH_ITEM(b, l, begin, end) {
        vec3 velocity = block_get(&job->particles.motion[b].velocity, l);
        job->particles.points[b * BLOCK + l] = record_of(velocity, 0);
    }
}

/* With relative wind u and normal n, drag is |n.u| u and lift is (n.u) (|u| n - (n.u) u / |u|),
 * each times the area and its coefficient. w bounds how fast that changes with the triangle's
 * velocity. Each corner gets a third. */
static void face_air(const cloth_job *job, uint32_t begin, uint32_t end) {
    EACH_ITEM(b, l, begin, end) {
        const uint32_t t = b * BLOCK + l;
        const record *velocities = job->particles.points;
        vec3 total =
            vec3_add(vec3_add(corner(job, velocities, t, 0), corner(job, velocities, t, 1)),
                     corner(job, velocities, t, 2));
        vec3 u = vec3_step(job->step.wind, REAL(-1.0 / 3), total);
        vec3 area = vec3_scale(REAL(1.0 / 6), area_vector(job, job->particles.start, t));
        real drag = job->layout.air[b].drag[l];
        real lift = job->layout.air[b].lift[l];
        real size = vec3_length(area);
        real flux = vec3_dot(area, u);
        real speed = vec3_length(u);
        real lifting = lift * speed;
        real facing = flux * (size * speed > NO_LENGTH ? 1 / (size * speed) : 0);
        vec3 force = vec3_step(vec3_scale(drag * real_abs(flux) - lift * flux * facing, u),
                               lifting * speed * facing, area);
        job->faces[t] = record_of(force, (drag + drag) * real_abs(flux) + lifting * size);
    }
}

static void sum_pushes(const cloth_job *job, uint32_t begin, uint32_t end) {
    EACH_ITEM(b, l, begin, end) {
        record air =
            job->layout.air ? sum_faces(job, &job->layout.fans, b, l) : (record){0, 0, 0, 0};
        vec3 force =
            vec3_step(record_xyz(air), air.w, block_get(&job->particles.motion[b].velocity, l));
        if (job->host_forces)
            force = vec3_add(force, block_get(&job->host_forces[b], l));
        block_set(&job->pushes[b].xyz, l, force);
        job->pushes[b].w[l] = air.w;
    }
}

void twill_reference_surface(cloth_kernels *table) {
    table->face_areas = face_areas;
    table->sum_normals = sum_normals;
    table->face_normals = face_normals;
    table->sum_bending = sum_bending;
    table->add_pressure = add_pressure;
    table->list_velocities = list_velocities;
    table->face_air = face_air;
    table->sum_pushes = sum_pushes;
}
