/* A cloth's motion as a whole. */
#include "model/world.h"

static vec3 total(const vec3_block *sums, real scale) {
    vec3 sum = {0, 0, 0};
    for (uint32_t l = 0; l < BLOCK; l++)
        sum = vec3_add(sum, block_get(sums, l));
    return vec3_scale(scale, sum);
}

/* A little is added to the inertia, so that a body drawn out to a line has a spin too. */
vec3 twill_spin_of(vec3 momentum, vec3 squares, vec3 products) {
    const real trace = (squares.x + squares.y + squares.z) * (1 + REAL(1e-5));
    if (!(trace > NO_LENGTH))
        return (vec3){0, 0, 0};
    const vec3 x = vec3_scale(1 / trace, (vec3){trace - squares.x, -products.x, -products.y});
    const vec3 y = vec3_scale(1 / trace, (vec3){-products.x, trace - squares.y, -products.z});
    const vec3 z = vec3_scale(1 / trace, (vec3){-products.y, -products.z, trace - squares.z});
    const mat3 cofactors = {vec3_cross(y, z), vec3_cross(z, x), vec3_cross(x, y)};
    const real determinant = vec3_dot(x, cofactors.x);
    return vec3_scale(determinant > REAL(1e-6) ? 1 / (trace * determinant) : 0,
                      mat3_apply(cofactors, momentum));
}

/* The rigid motion that has the momentum of what `kernel` sums. A body that is `held` at the pivot
 * only turns about it. */
static cloth_motion fit_motion(twill_cloth *cloth, cloth_kernel *kernel, vec3 pivot, bool held) {
    moments sums = {0};
    cloth_job *job = twill_cloth_job(cloth);
    job->whole.moments = &sums;
    job->whole.pivot = pivot;
    job->whole.held = held;
    kernel(job, 0, cloth->pattern->block_count);
    job->whole.moments = NULL;

    real mass = 0;
    real energy = 0;
    real fastest = 0;
    for (uint32_t l = 0; l < BLOCK; l++) {
        mass += sums.mass[l];
        energy += sums.energy[l] / 2;
        fastest = real_max(sums.fastest[l], fastest);
    }
    const vec3 c = total(&sums.position, held ? 0 : 1 / mass);
    const vec3 velocity = total(&sums.velocity, held ? 0 : 1 / mass);
    const vec3 of_center =
        vec3_add(vec3_cross(c, velocity),
                 vec3_cross(total(&sums.travel, 1 / mass), total(&sums.glide, 1 / mass)));
    const vec3 momentum = vec3_sub(total(&sums.spin, 1 / mass), of_center);
    const vec3 squares =
        vec3_sub(total(&sums.squares, 1 / mass), (vec3){c.x * c.x, c.y * c.y, c.z * c.z});
    const vec3 products =
        vec3_sub(total(&sums.products, 1 / mass), (vec3){c.x * c.y, c.x * c.z, c.y * c.z});
    const vec3 spin = twill_spin_of(momentum, squares, products);
    const real all = vec3_dot(squares, (vec3){1, 1, 1}) + vec3_dot(momentum, (vec3){1, 1, 1}) +
                     vec3_dot(spin, spin) + fastest;
    return (cloth_motion){vec3_add(pivot, c), velocity,      spin, mass, energy,
                          real_sqrt(fastest), all - all == 0};
}

cloth_motion twill_cloth_motion(twill_cloth *cloth) {
    return fit_motion(cloth, cloth->world->kernels.cloth.measure, (vec3){0, 0, 0}, false);
}

cloth_motion twill_cloth_drift(twill_cloth *cloth, uint32_t pin) {
    const vec3 pivot = pin == NONE ? cloth->pace.center : record_xyz(cloth->particles.points[pin]);
    return fit_motion(cloth, cloth->world->kernels.cloth.measure_drift, pivot, pin != NONE);
}
