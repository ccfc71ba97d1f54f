// What self contact costs.
#include "suite.hpp"

#include <algorithm>

namespace {

Figures time_pile(const Scene &scene, const TwillOptions &options) {
    TwillRun run(scene, options);
    Figures figures = time_frames(run, scene.frames);
    figures["contacts"] = double(run.profile().contacts);
    return figures;
}

// One hem of the towel, carried over an arch in 1.5 s and let go.
struct Fold {
    Indices hem;
    uint32_t first_frame;
    float reach, landing; // m

    void drive(twill_cloth *cloth, const Mesh &flat, uint32_t frame) const {
        const auto count = uint32_t(hem.size());
        if (frame == first_frame + 96)
            check(twill_cloth_unpin(cloth, hem.data(), count, last_error()));
        if (frame < first_frame || frame >= first_frame + 90)
            return;
        const float pi = 3.14159265F;
        const float turn = pi * (1 - std::cos(pi * float(frame + 1 - first_frame) / 90)) / 2;
        const Vec3 shift{reach * (1 - std::cos(turn)) / 2,
                         0.12F * std::sin(turn) + landing * turn / pi, 0};
        Points targets;
        for (const uint32_t vertex : hem)
            targets.push_back(flat.points[vertex] + shift);
        check(twill_cloth_move_pins(cloth, hem.data(), &targets[0].x, 0, count, last_error()));
    }
};

// A towel of 700 x 450 mm, folded in thirds.
Figures time_towel(twill_quality quality) {
    Scene scene = plain_scene("towel", grid(57, 37, [](float u, float v) {
                                  return Vec3{0.7F * u, 0.002F, 0.45F * v};
                              }));
    scene.fabric.density = 0.45F;
    scene.fabric.bend[0] = scene.fabric.bend[1] = 5e-6F;
    scene.fabric.thickness = 0.004F;
    scene.fabric.friction = 0.8F;
    scene.floor = scene.self_contact = true;
    const Fold folds[] = {
        {vertices_where(scene.mesh, [](Vec3 p) { return p.x == 0; }), 1, 0.41F, 0.012F},
        {vertices_where(scene.mesh, [](Vec3 p) { return p.x > 0.6999F; }), 109, -0.41F, 0.018F}};
    for (const Fold &fold : folds)
        scene.pins.insert(scene.pins.end(), fold.hem.begin(), fold.hem.end());

    TwillOptions options;
    options.quality = quality;
    options.threads = 2;
    TwillRun run(scene, options);
    Figures figures = time_frames(run, 339, nullptr, [&](uint32_t frame) {
        for (const Fold &fold : folds)
            fold.drive(run.cloth(), scene.mesh, frame);
    });
    const Points folded = run.positions();
    const auto [low, high] =
        std::minmax_element(folded.begin(), folded.end(), [](Vec3 a, Vec3 b) { return a.y < b.y; });
    figures["mm high"] = 1e3 * (high->y - low->y);
    figures["crossings"] = crossings(scene.mesh, edges(scene.mesh), folded);
    return figures;
}

} // namespace

void add_pile() {
    compare_costs(
        "a falling 64 x 64 pile with self contact over one without",
        [](const TwillOptions &options) { return time_pile(pile(64, true), options); },
        [](const TwillOptions &options) { return time_pile(pile(64, false), options); }, {2, 20});

    // The wider sheet has cells of the same size, so it piles up in the same way.
    for (const uint32_t widths : {1U, 10U})
        measure("growth/" + std::to_string(1024 * widths), [widths] {
            Scene scene = pile(32, true, widths);
            scene.frames = 45;
            return time_pile(scene, fixed(2, 20));
        });
    ratio("with self contact, ten times the particles, at 2x20", "growth/10240", "growth/1024");
}

void add_towel() {
    for (const auto &[name, quality] : {std::pair{"default", TWILL_QUALITY_DEFAULT},
                                        std::pair{"accurate", TWILL_QUALITY_ACCURATE}}) {
        measure(name, [quality = quality] { return time_towel(quality); });
        remark({name}, [name = std::string(name)](const std::vector<Figures> &only) {
            const Figures &towel = only[0];
            return "the towel fold on two threads, at " + name + ": " +
                   rounded(1e3 * frame_seconds / towel.at("ms")) + " times as fast as real time, " +
                   rounded(towel.at("mm high"), 1) + " mm high, " +
                   rounded(towel.at("crossings"), 0) + " crossings";
        });
    }
}
