// Times each engine at its cheapest setting that keeps a scene's limit of sinking or stretch.
#include "rigid.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numeric>

namespace {

// The search for a peer's setting ends once it takes this many times as long as Twill.
constexpr double most_ratio = 8;

struct Trial {
    const RigidEngine *engine;
    Budget budget;
    double error = 0;
    std::vector<double> seconds; // each frame's least

    [[nodiscard]] double ms() const {
        return 1e3 * std::accumulate(seconds.begin(), seconds.end(), 0.0) / double(seconds.size());
    }
};

// The first half is not judged, so a peer's warm start has time to build up.
void run(const SolidScene &scene, Trial &trial) {
    const std::unique_ptr<SolidRun> world = trial.engine->start(scene, trial.budget);
    const bool first = trial.seconds.empty();
    for (uint32_t frame = 0; frame < scene.frames && trial.error <= scene.limit; frame++) {
        const double start = thread_seconds();
        world->step();
        const double spent = thread_seconds() - start;
        if (first)
            trial.seconds.push_back(spent);
        trial.seconds[frame] = std::min(trial.seconds[frame], spent);
        if (first && 2 * frame >= scene.frames && frame % 4 == 3) {
            const double error = scene.error(scene, world->placings());
            trial.error = error <= trial.error ? trial.error : error;
        }
    }
}

Trial cheapest(const SolidScene &scene, const RigidEngine &engine, double most_ms) {
    Trial trial{};
    for (const Budget budget : engine.ladder) {
        trial = {&engine, budget, 0, {}};
        run(scene, trial);
        if (trial.error <= scene.limit || trial.ms() > most_ms)
            break;
    }
    return trial;
}

void contest(const SolidScene &scene, const std::vector<RigidEngine> &engines, long repeats) {
    std::vector<Trial> trials;
    trials.reserve(engines.size());
    for (const RigidEngine &engine : engines)
        trials.push_back(
            cheapest(scene, engine, trials.empty() ? HUGE_VAL : most_ratio * trials[0].ms()));
    for (long repeat = 1; repeat < repeats; repeat++)
        for (Trial &trial : trials)
            run(scene, trial);
    std::printf("\n%s: %zu bodies and %zu joints, with %s under %g%%\n", scene.name.c_str(),
                scene.solids.size(), scene.pivots.size(), scene.fault.c_str(), 100 * scene.limit);
    for (const Trial &trial : trials)
        std::printf("  %-13s %2u x %-3u %8.2f ms  %s %6.3f%%  %5.2f times Twill's%s\n",
                    trial.engine->name.c_str(), trial.budget.substeps, trial.budget.iterations,
                    trial.ms(), scene.fault.c_str(), 100 * trial.error, trial.ms() / trials[0].ms(),
                    trial.error <= scene.limit ? "" : ", and still over the limit");
}

std::unique_ptr<SolidRun> start_twill(const SolidScene &scene, Budget budget) {
    return std::make_unique<TwillSolids>(scene, budget);
}

} // namespace

void compare_bodies(const std::set<std::string> &scenes, const std::set<std::string> &engines,
                    long repeats) {
    std::vector<RigidEngine> present{
        {"twill", start_twill, {{1, 2}, {1, 3}, {1, 4}, {2, 3}, {2, 4}, {4, 4}, {8, 4}}},
        {"twill-default", start_twill, {{2, 4}}}};
#ifdef HAVE_JOLT
    present.push_back(jolt_bodies());
#endif
#ifdef HAVE_BULLET
    present.push_back(bullet_bodies());
#endif
#ifdef HAVE_BOX3D
    present.push_back(box3d_bodies());
#endif
    const auto unwanted = [&](const RigidEngine &engine) {
        return !engines.empty() && engines.count(engine.name) == 0;
    };
    present.erase(std::remove_if(present.begin() + 1, present.end(), unwanted), present.end());
    for (const SolidScene &scene :
         {box_pyramid(15), joint_grid(100), mixed_heap(5000), heavy_stacks(), heavy_chains()})
        if (scenes.empty() || scenes.count(scene.name) > 0)
            contest(scene, present, repeats);
}
