#include "search.hpp"

#include <algorithm>
#include <fstream>
#include <sstream>
#include <utility>

namespace {

constexpr uint32_t most_effort = 400;

Scene one_copy(Scene scene) {
    scene.copies = 1;
    return scene;
}

// Processor time for a frame: the least of a few, as the machine may be busy.
double frame_cost(const Variant &variant, const Scene &scene, uint32_t effort) {
    const std::unique_ptr<Simulation> run = variant(one_copy(scene), effort);
    double least = HUGE_VAL;
    for (uint32_t frame = 1; frame <= 8; frame++) {
        const Pose pose = pose_after(frame);
        const double start = thread_seconds();
        run->step(pose);
        least = std::min(least, thread_seconds() - start);
    }
    return least;
}

// Bisection, steered by the rule that strain falls nearly as the square of the effort. It stops
// within 3% of the least effort that holds. `best` is the first trial.
Setting narrow(const Variant &variant, const Scene &scene, double limit, Setting best) {
    uint32_t fails = 0, holds = most_effort + 1;
    for (Setting trial = best;;) {
        const double strain = trial.outcome.mean_strain;
        (strain <= limit ? holds : fails) = trial.effort;
        if (strain <= limit || strain < best.outcome.mean_strain)
            best = trial;
        if (fails == most_effort || (holds <= most_effort && holds - fails <= 1 + holds / 34))
            return best;
        const double guess = trial.effort * std::min(std::pow(strain / limit, 0.55), 4.0);
        const uint32_t margin = std::min(1 + trial.effort / 40, (holds - fails) / 2);
        trial.effort = std::clamp(uint32_t(std::ceil(guess)), fails + margin, holds - margin);
        trial.outcome = observe(variant, scene, trial.effort, limit);
    }
}

// Tells scenes of one name apart, such as two files or two scales.
uint32_t fingerprint(const Scene &scene) {
    const auto *bytes = reinterpret_cast<const char *>(scene.mesh.points.data());
    const std::string_view points(bytes, scene.mesh.points.size() * sizeof(Vec3));
    return uint32_t(std::hash<std::string_view>()(points) + scene.frames);
}

} // namespace

Outcome observe(const Variant &variant, const Scene &scene, uint32_t effort, double limit) {
    const std::unique_ptr<Simulation> run = variant(one_copy(scene), effort);
    const std::vector<Edge> pairs = edges(scene.mesh);
    Outcome outcome;
    Points earlier, previous;
    for (uint32_t frame = 1; frame <= scene.frames; frame++) {
        run->step(pose_after(frame));
        const Points now = run->positions();
        const Strain found = strain(scene.mesh, pairs, now);
        outcome.mean_strain = std::max(outcome.mean_strain, found.mean);
        outcome.p99_strain = std::max(outcome.p99_strain, found.p99);
        const Budget used = run->budget();
        if (used.substeps * used.iterations > outcome.budget.substeps * outcome.budget.iterations)
            outcome.budget = used;
        if (std::isinf(found.mean) ||
            (outcome.mean_strain > limit && frame > 61 && found.mean < 0.7 * outcome.mean_strain))
            break;
        if (scene.swings && frame == 61)
            outcome.energy = energy_kept(scene.mesh, earlier, previous, now);
        if (scene.self_contact && frame % 10 == 0)
            outcome.crossings = std::max(outcome.crossings, crossings(scene.mesh, pairs, now));
        outcome.depth =
            std::max(outcome.depth, double(depth_in_figure(scene, pose_after(frame), now)));
        earlier = std::exchange(previous, now);
    }
    return outcome;
}

Setting search(const Engine &engine, const Scene &scene, double limit) {
    const Variant &first = engine.variants[0];
    Setting best = narrow(first, scene, limit, {0, 8, observe(first, scene, 8, limit)});
    for (uint32_t index = 1; index < engine.variants.size(); index++) {
        // One trial, at the most effort that is still cheaper, rules most variants out. Cost is not
        // in proportion to a small effort, so that is found by measuring.
        const Variant &variant = engine.variants[index];
        const double cost = frame_cost(engine.variants[best.variant], scene, best.effort);
        const double ratio = cost / frame_cost(variant, scene, best.effort);
        uint32_t effort = std::min(uint32_t(0.99 * ratio * best.effort), most_effort);
        while (effort < most_effort && frame_cost(variant, scene, effort + 1) < 0.99 * cost)
            effort++;
        while (effort > 0 && frame_cost(variant, scene, effort) > cost)
            effort--;
        if (effort == 0)
            continue;
        const Setting trial{index, effort, observe(variant, scene, effort, limit)};
        if (trial.outcome.mean_strain <= limit)
            best = narrow(variant, scene, limit, trial);
    }
    return best;
}

SettingsCache::SettingsCache(std::string path) : path_(std::move(path)) {
    std::ifstream file(path_);
    for (std::string key, rest; std::getline(file, key, '\t') && std::getline(file, rest);) {
        Setting s;
        Outcome &o = s.outcome;
        std::istringstream fields(rest);
        if (fields >> s.variant >> s.effort >> o.mean_strain >> o.p99_strain >> o.energy >>
            o.crossings >> o.budget.substeps >> o.budget.iterations >> o.depth)
            known_[key] = s;
    }
}

Setting SettingsCache::find(const Engine &engine, const Scene &scene, double limit) {
    std::ostringstream key;
    key << scene.name << " " << fingerprint(scene) << " " << limit << " " << engine.description;
    const auto found = known_.find(key.str());
    if (found != known_.end() && found->second.variant < engine.variants.size())
        return found->second;
    const Setting s = search(engine, scene, limit);
    const Outcome &o = s.outcome;
    std::ofstream(path_, std::ios::app)
        << key.str() << "\t" << s.variant << " " << s.effort << " " << o.mean_strain << " "
        << o.p99_strain << " " << o.energy << " " << o.crossings << " " << o.budget.substeps << " "
        << o.budget.iterations << " " << o.depth << "\n";
    return s;
}
