/* Normals, air, and the constant part of bending. */
#include "kernels/wide/wide.h"

FORCE_INLINE vec3_lanes corner(const cloth_job *job, const record *records, size_t t, uint32_t k) {
    return fetch_corner(records, &job->layout, t, k).xyz;
}

FORCE_INLINE vec3_lanes area_vector(const cloth_job *job, const record *points, size_t t) {
    vec3_lanes origin = corner(job, points, t, 0);
    return cross3(sub3(corner(job, points, t, 1), origin), sub3(corner(job, points, t, 2), origin));
}

FORCE_INLINE record_lanes sum_faces(const cloth_job *job, const link_table *links, uint32_t b,
                                    uint32_t l, bool weighted) {
    const span slots = links->spans[b];
    record_lanes sum = {zeros3(), zeros()};
    for (uint32_t slot = slots.first; slot < slots.first + slots.count; slot++) {
        record_lanes face = fetch(job->faces, links->refs[slot].of + l);
        sum.xyz = weighted ? step3(sum.xyz, load(links->weights[slot].of + l), face.xyz)
                           : add3(sum.xyz, face.xyz);
        sum.w = add(sum.w, face.w);
    }
    return sum;
}

static void face_areas(const cloth_job *job, uint32_t begin, uint32_t end) {
    for (size_t t = item_at(begin, 0); t < item_at(end, 0); t += LANES)
        store_records(job->faces + t, area_vector(job, job->particles.start, t), zeros());
}

static void sum_normals(const cloth_job *job, uint32_t begin, uint32_t end) {
    EACH_PART(b, l, begin, end) {
        vec3_lanes sum = sum_faces(job, &job->layout.fans, b, l, false).xyz;
        store_records(job->particles.points + item_at(b, l), unit3(sum), zeros());
    }
}

static void face_normals(const cloth_job *job, uint32_t begin, uint32_t end) {
    for (size_t t = item_at(begin, 0); t < item_at(end, 0); t += LANES)
        store_records(job->faces + t, unit3(area_vector(job, job->particles.points, t)), zeros());
}

FORCE_INLINE vec3_lanes bending_at(const cloth_job *job, const record *points, uint32_t b,
                                   uint32_t l, bool all) {
    const layout *shape = &job->layout;
    const block_plan *plan = &shape->plans[b];
    const vec3_lanes own = load_own(points, b, l).xyz;
    vec3_lanes force = wing_force(&shape->wings, points, own, b, l, is_streamed(job));
    for (uint32_t k = 0; (all || shape->woven) && k < plan->edges.count; k++) {
        const lanes bend = load(shape->bends[plan->first_edge + k].of + l);
        force = step3(force, all ? bend : sub(bend, carried_bend(shape, bend, true)),
                      sub3(fetch(points, shape->others[plan->edges.first + k].of + l).xyz, own));
    }
    return force;
}

static void sum_bending(const cloth_job *job, uint32_t begin, uint32_t end) {
    const real viscosity = job->step.viscosity;
    EACH_LIVE_PART(job, b, l, begin, end) {
        vec3_lanes force = bending_at(job, job->particles.points, b, l, false);
        if (viscosity > 0)
            force =
                step3(scale3(splat(1 + viscosity), force), splat(-viscosity),
                      apply3(&job->step.turn, bending_at(job, job->particles.start, b, l, true)));
        if (job->layout.curls.spans)
            force = add3(force, sum_faces(job, &job->layout.curls, b, l, true).xyz);
        store3(&job->bend_forces[b], l, force);
    }
}

static void add_pressure(const cloth_job *job, uint32_t begin, uint32_t end) {
    const lanes share = splat(job->step.pressure / 6);
    EACH_LIVE_PART(job, b, l, begin, end) {
        store3(&job->bend_forces[b], l,
               step3(load3(&job->bend_forces[b], l), mul(share, load(job->outward[b].of + l)),
                     sum_faces(job, &job->layout.fans, b, l, false).xyz));
    }
}

static void list_velocities(const cloth_job *job, uint32_t begin, uint32_t end) {
    EACH_PART(b, l, begin, end) {
        store_records(job->particles.points + item_at(b, l),
                      load3(&job->particles.motion[b].velocity, l), zeros());
    }
}

static void face_air(const cloth_job *job, uint32_t begin, uint32_t end) {
    EACH_PART(b, l, begin, end) {
        const size_t t = item_at(b, l);
        const record *velocities = job->particles.points;
        vec3_lanes total = add3(add3(corner(job, velocities, t, 0), corner(job, velocities, t, 1)),
                                corner(job, velocities, t, 2));
        vec3_lanes u = step3(splat3(job->step.wind), splat(REAL(-1.0 / 3)), total);
        vec3_lanes area = scale3(splat(REAL(1.0 / 6)), area_vector(job, job->particles.start, t));
        lanes drag = load(job->layout.air[b].drag + l);
        lanes lift = load(job->layout.air[b].lift + l);
        lanes size = length3(area);
        lanes flux = dot3(area, u);
        lanes speed = length3(u);
        lanes lifting = mul(lift, speed);
        lanes most = mul(size, speed);
        lanes facing =
            mul(flux, choose(less(splat(NO_LENGTH), most), quot(splat(1), most), zeros()));
        lanes along = sub(mul(drag, magnitude(flux)), mul(mul(lift, flux), facing));
        vec3_lanes force = step3(scale3(along, u), mul(mul(lifting, speed), facing), area);
        store_records(job->faces + t, force,
                      add(mul(add(drag, drag), magnitude(flux)), mul(lifting, size)));
    }
}

static void sum_pushes(const cloth_job *job, uint32_t begin, uint32_t end) {
    EACH_PART(b, l, begin, end) {
        record_lanes air = {zeros3(), zeros()};
        if (job->layout.air)
            air = sum_faces(job, &job->layout.fans, b, l, false);
        vec3_lanes force = step3(air.xyz, air.w, load3(&job->particles.motion[b].velocity, l));
        if (job->host_forces)
            force = add3(force, load3(&job->host_forces[b], l));
        store3(&job->pushes[b].xyz, l, force);
        store(job->pushes[b].w + l, air.w);
    }
}

void WIDE(_surface)(cloth_kernels *table) {
    table->face_areas = face_areas;
    table->sum_normals = sum_normals;
    table->face_normals = face_normals;
    table->sum_bending = sum_bending;
    table->add_pressure = add_pressure;
    table->list_velocities = list_velocities;
    table->face_air = face_air;
    table->sum_pushes = sum_pushes;
}
