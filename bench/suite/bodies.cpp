// Rigid bodies: their kernels, their growth and their memory, and the levels of a pile.
#include "common/solids.hpp"
#include "no_piles.h"
#include "suite.hpp"

#include <algorithm>

namespace {

Figures time_solids(const SolidScene &scene, uint32_t frames, twill_isa isa, uint32_t threads = 1) {
    const auto now = threads > 1 ? wall_seconds : thread_seconds;
    TwillSolids run(scene, {}, isa, threads);
    twill_profile profile{};
    profile.size = sizeof profile;
    frames = smoke() ? 1 : frames;
    double seconds = 0;
    double sweeping = 0;
    double bytes = 0;
    for (uint32_t frame = 0; frame < frames; frame++) {
        const double start = now();
        run.step();
        seconds += now() - start;
        check(twill_world_get_profile(run.world(), &profile, last_error()));
        sweeping += profile.phase_seconds[TWILL_PHASE_SWEEP];
        bytes = std::max(bytes, double(profile.bytes));
    }
    return {{"ms", 1e3 * seconds / frames},
            {"substeps_ms", 1e3 * sweeping / frames},
            {"bytes/body", bytes / double(scene.solids.size())}};
}

constexpr uint32_t balls = 128;
constexpr float width = 0.1F;

// From the floor up, each ball that has sunk into the one below is put on top of it, and takes its
// velocity. The one below feels nothing.
void pass_shock(twill_world *world) {
    twill_body_state below{};
    below.position[1] = -width / 2;
    for (uint32_t k = 0; k < balls; k++) {
        twill_body_state own{};
        own.size = sizeof own;
        check(twill_body_get_state(twill_world_body(world, k), &own, last_error()));
        if (own.position[1] < below.position[1] + width) {
            own.position[1] = below.position[1] + width;
            own.velocity[1] = std::max(own.velocity[1], below.velocity[1]);
            check(twill_body_set_state(twill_world_body(world, k), &own, last_error()));
        }
        below = own;
    }
}

enum class Method {
    levels,
    plain,
    shock
};

// The column lands at 1 m/s. Each substep is a step here, so that the shock pass can follow it.
Figures land_column(Method method, uint32_t iterations) {
    SolidScene scene;
    scene.walls.push_back({Solid::box, {1, 1, 1}, {0, -1, 0}});
    scene.friction = 0;
    for (uint32_t k = 0; k < balls; k++)
        scene.solids.push_back(
            {Solid::sphere, {width / 2, 0, 0}, {0, width * (float(k) + 0.5F), 0}, 1, {0, -1, 0}});
    TwillSolids run(scene, {1, iterations});
    if (method != Method::levels)
        turn_piles_off(run.world());
    const uint32_t steps = smoke() ? 2 : 240;
    const float dt = frame_seconds / 2;
    double seconds = 0;
    double impulse = 0;
    float squash = 0;
    for (uint32_t step = 0; step < steps; step++) {
        const double start = thread_seconds();
        check(twill_world_step(run.world(), dt, last_error()));
        if (method == Method::shock)
            pass_shock(run.world());
        seconds += thread_seconds() - start;
        float force[3];
        check(twill_collider_get_force(run.first_wall(), force, nullptr, last_error()));
        impulse -= force[1] * dt;
        squash =
            std::max(squash, scene.solids.back().position.y - run.placings().back().position.y);
    }
    Points velocities(balls);
    twill_body_arrays to{};
    to.size = sizeof to;
    to.velocities = &velocities[0].x;
    check(twill_world_read_bodies(run.world(), 0, balls, &to, last_error()));
    double lost = 0;
    float speed = 0;
    for (const Vec3 velocity : velocities) {
        lost += velocity.y + 1 + gravity * dt * float(steps);
        speed = std::max(speed, length(velocity));
    }
    return {{"ms", 2e3 * seconds / steps},
            {"squash_mm", 1e3 * squash},
            {"mm/s", 1e3 * speed},
            {"floor's share", impulse / lost}};
}

} // namespace

void add_bodies() {
    for (const twill_isa isa : kernels()) {
        const std::string name = twill_isa_name(isa);
        measure("pyramid/" + name, [=] { return time_solids(box_pyramid(15), 20, isa); });
        measure("grid/" + name, [=] { return time_solids(joint_grid(40), 100, isa); });
        for (const std::string scene : {"pyramid/", "grid/"})
            if (isa != TWILL_ISA_SCALAR) {
                ratio("The reference's substeps over those of " + scene + name, scene + "scalar",
                      scene + name, "substeps_ms");
                ratio("The reference's step over that of " + scene + name, scene + "scalar",
                      scene + name);
            }
    }
    measure("pyramid/2 threads",
            [] { return time_solids(box_pyramid(15), 20, TWILL_ISA_AUTO, 2); });
    for (const uint32_t count : {500U, 5000U})
        measure("heap/" + std::to_string(count),
                [=] { return time_solids(mixed_heap(count), 90, TWILL_ISA_AUTO); });
    measure("heap/5000/2 threads",
            [] { return time_solids(mixed_heap(5000), 90, TWILL_ISA_AUTO, 2); });
    ratio("Ten times the bodies", "heap/5000", "heap/500");
    ratio("One thread over two", "heap/5000", "heap/5000/2 threads");
}

void add_grains() {
    measure("levels/2x4", [] { return land_column(Method::levels, 4); });
    measure("levels/2x8", [] { return land_column(Method::levels, 8); });
    measure("plain/2x4", [] { return land_column(Method::plain, 4); });
    measure("plain/2x64", [] { return land_column(Method::plain, 64); });
    measure("shock/2x4", [] { return land_column(Method::shock, 4); });
}
