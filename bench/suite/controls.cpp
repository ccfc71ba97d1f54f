// What a game's controls cost, on the still cape.
#include "suite.hpp"

namespace {

// The mean time of a call that is given its number.
Figures time_calls(const std::function<void(uint32_t)> &call) {
    const uint32_t count = smoke() ? 2 : 50;
    call(0);
    const double start = thread_seconds();
    for (uint32_t k = 1; k <= count; k++)
        call(k);
    return {{"ms", 1e3 * (thread_seconds() - start) / count}};
}

Figures time_paint(twill_paint kind, bool varied) {
    const Scene scene = still_cape();
    const TwillRun run(scene, {});
    std::vector<float> factors(varied ? scene.mesh.points.size() : 1, 1);
    return time_calls([&](uint32_t k) {
        factors.back() = float(2 + k);
        check(twill_cloth_paint(run.cloth(), kind, factors.data(), uint32_t(factors.size()),
                                last_error()));
    });
}

Figures time_transfer(bool bound) {
    const Scene fine = still_cape();
    const TwillRun run(fine, {});
    const Pattern coarse = bake(bare_cape(12, 16));
    twill_cloth *from = nullptr;
    check(twill_cloth_create(run.world(), coarse.get(), nullptr, &from, last_error()));
    twill_binding *binding = nullptr;
    if (bound)
        check(twill_binding_create(coarse.get(), &fine.mesh.points[0].x, 0, nullptr, 0,
                                   uint32_t(fine.mesh.points.size()), &binding, last_error()));
    const std::unique_ptr<twill_binding, void (*)(twill_binding *)> kept(binding,
                                                                         twill_binding_destroy);
    return time_calls([&](uint32_t /*k*/) {
        check(twill_cloth_take_motion(run.cloth(), from, binding, last_error()));
    });
}

Figures time_skinned() {
    Scene scene = still_cape();
    scene.leash_scale = 0;
    scene.capsules = 0;
    return {{"ms", time_scene(scene, {}).at("ms")}};
}

} // namespace

void add_controls() {
    const std::pair<std::string, std::function<Figures()>> costs[] = {
        {"skin only", time_skinned},
        {"density", [] { return time_paint(TWILL_PAINT_DENSITY, true); }},
        {"friction", [] { return time_paint(TWILL_PAINT_FRICTION, true); }},
        {"even bend", [] { return time_paint(TWILL_PAINT_BEND, false); }},
        {"uneven bend", [] { return time_paint(TWILL_PAINT_BEND, true); }},
        {"take motion", [] { return time_transfer(false); }},
        {"take motion, bound", [] { return time_transfer(true); }}};
    measure("frame", [] { return time_scene(still_cape(), {}); });
    for (const auto &[name, run] : costs) {
        measure(name, run);
        remark({name, "frame"}, [label = name](const std::vector<Figures> &both) {
            return label + ": " + rounded(100 * both[0].at("ms") / both[1].at("ms"), 1) +
                   "% of a simulated frame";
        });
    }
}
