#include "trials.hpp"

#include <algorithm>
#include <cstdio>
#include <utility>

namespace {

Scene in_fabric(Scene scene, const char *preset) {
    check(twill_fabric_preset(&scene.fabric, preset, last_error()));
    scene.fabric.drag = scene.fabric.lift = 0;
    return scene;
}

Scene damped(Scene scene) {
    scene.fabric.damping = 1;
    return scene;
}

// A tube with a waist, which buckles as it takes its own weight.
Scene gown() {
    return garment(
        "gown",
        cleaned(grid(
            49, 40,
            [](float u, float v) {
                const float angle = u < 1 ? 6.2831853F * u : 0;
                const float radius = 0.1F + 1.2F * (v - 0.3F) * (v - 0.3F);
                return Vec3{radius * std::cos(angle), 0.7F * (1 - v), radius * std::sin(angle)};
            },
            0.25F)));
}

// It starts as it would hang, so all of its motion is the solver's own.
Scene hanging(uint32_t columns, uint32_t rows, float jitter, float drop = 1) {
    Mesh mesh = sheet(columns, rows, drop * float(columns - 1) / float(rows - 1), drop, jitter);
    for (Vec3 &p : mesh.points)
        p = {p.x, -p.z, 0};
    Scene scene = plain_scene("hanging", mesh);
    scene.pins = vertices_where(mesh, [](Vec3 p) { return p.y == 0; });
    scene.frames = 150;
    return scene;
}

double mean_speed(const Points &before, const Points &after) {
    double sum = 0;
    for (size_t i = 0; i < before.size(); i++)
        sum += length(after[i] - before[i]);
    return sum / (double(before.size()) * frame_seconds);
}

double over(double value, double limit) {
    return std::max(std::log(value / limit), 0.0);
}

} // namespace

std::vector<Trial> standard_trials() {
    const twill_quality usual = TWILL_QUALITY_DEFAULT;
    const double still = 0.001;
    return {{"curtain24", curtain(24, false, 0.6F), usual, 0.83},
            {"curtain64", curtain(64), usual, 0.95},
            {"irregular64", curtain(64, true), usual, 0.95},
            {"curtain128", curtain(128), usual, 0.95},
            {"irregular90", curtain(90, true), usual, 0.95},
            {"stiff44", curtain(44, true), TWILL_QUALITY_STIFF, 0.95},
            {"corners48", hung_by_corners(48), usual, 0.9},
            {"stiff64", curtain(64), TWILL_QUALITY_STIFF, 0.95},
            {"fast64", curtain(64), TWILL_QUALITY_FAST, 0.8},
            {"accurate32", curtain(32), TWILL_QUALITY_ACCURATE, 0.97},
            {"cotton40", in_fabric(curtain(40, true), "cotton"), usual, 0.9},
            {"damped40", damped(curtain(40, true)), usual, 0.8},
            {"gown", gown(), usual},
            {"cape", bare_cape(), usual},
            {"strip", hanging(6, 100, 0.25F), usual, 0, still},
            {"chain", hanging(2, 21, 0), usual, 0, still, {1, 20}},
            {"square8", hanging(8, 8, 0, 0.3F), usual, 0, still},
            {"square16", hanging(16, 16, 0, 0.3F), usual, 0, still},
            {"square32", hanging(32, 32, 0, 0.3F), usual, 0, still},
            {"cotton16", in_fabric(hanging(16, 16, 0, 0.3F), "cotton"), usual, 0, still},
            {"banner", hanging(40, 40, 0.25F), usual, 0, still},
            {"damped-banner", damped(in_fabric(hanging(24, 40, 0.25F), "wool")), usual, 0, still},
            {"accurate-banner", in_fabric(hanging(12, 20, 0.25F), "cotton"), TWILL_QUALITY_ACCURATE,
             0, still},
            {"cotton-banner", in_fabric(hanging(24, 40, 0.25F), "cotton"), usual, 0, still}};
}

Result run_trial(const Trial &trial, Budget budget, bool trace) {
    const Scene &scene = trial.scene;
    TwillOptions options;
    options.quality = trial.quality;
    options.budget = trial.budget.iterations > 0 ? trial.budget : budget;
    TwillRun run(scene, options);
    const std::vector<Edge> pairs = edges(scene.mesh);
    const double share = 1.0 / scene.frames;
    const uint32_t last_frames = 30;
    Result result;
    Points earlier, previous = scene.mesh.points;
    for (uint32_t frame = 1; frame <= scene.frames; frame++) {
        const Pose pose = pose_after(frame);
        const double start = thread_seconds();
        run.step(pose);
        result.ms += share * 1e3 * (thread_seconds() - start);
        const Budget used = run.budget();
        result.substeps += share * used.substeps;
        result.sweeps += share * used.substeps * used.iterations;

        const Points now = run.positions();
        const double found = strain(scene.mesh, pairs, now).mean;
        const double energy =
            scene.swings && frame > 1 ? energy_kept(scene.mesh, earlier, previous, now) : 0;
        const double speed = mean_speed(previous, now);
        result.strain = std::max(result.strain, found);
        result.most_energy = std::max(result.most_energy, energy);
        result.energy = frame == 61 ? energy : result.energy;
        result.speed += frame + last_frames > scene.frames ? speed / last_frames : 0;
        if (trace)
            std::printf("%4u  %ux%-3u strain %.3f%%  energy %.3f  %.5f m/s\n", frame, used.substeps,
                        used.iterations, 100 * found, energy, speed);
        earlier = std::exchange(previous, now);
    }
    return result;
}

double score(const Trial &trial, const Result &result, bool fixed_budget) {
    const double margin = 0.8;
    const double passes_in_a_substep = 0.7; // as dear as that many sweeps
    const double limit = margin * strain_limit(trial.quality);
    double price = fixed_budget && trial.most_speed == 0 ? std::log(result.strain / limit) / 2
                                                         : 4 * over(result.strain, limit);
    if (trial.scene.swings)
        price += 20 * (over(trial.least_energy, result.energy) + over(result.most_energy, 1.015));
    if (trial.most_speed > 0)
        price += 0.1 * over(result.speed, trial.most_speed);
    const double total = std::log(result.sweeps + passes_in_a_substep * result.substeps) + price;
    return std::isfinite(total) ? total : 1e3;
}
