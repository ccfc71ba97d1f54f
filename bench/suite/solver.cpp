// The sweep itself: kernels, sizes, fabrics and threads, all at a fixed budget.
#include "suite.hpp"

#include <algorithm>
#include <cstdio>
#include <set>

namespace {

// For each scene, the hashes that its runs ended with.
std::map<std::string, std::set<uint64_t>> &endings() {
    static std::map<std::string, std::set<uint64_t>> all;
    return all;
}

Figures time_and_hash(const Scene &scene, const TwillOptions &options, uint32_t frames) {
    TwillRun run(scene, options);
    run.step(pose_after(0)); // the first step touches fresh memory
    Figures figures = time_frames(run, frames);
    const auto particles = double(scene.mesh.points.size());
    figures["bytes/particle"] = double(run.bytes()) / particles;
    endings()[scene.name + " for " + std::to_string(frames) + " frames"].insert(
        twill_world_hash(run.world()));
    return figures;
}

std::vector<uint32_t> sides() {
    return smoke() ? std::vector<uint32_t>{16, 64} : std::vector<uint32_t>{16, 64, 128, 256, 512};
}

std::string mesh_name(uint32_t side, bool irregular) {
    return (irregular ? "irregular/" : "regular/") + std::to_string(side * side);
}

// Measures a scene on every kernel, and prints each one's speed-up over the reference.
void on_every_kernel(const std::string &name, const std::function<Scene()> &scene, Budget budget,
                     uint32_t frames) {
    std::vector<std::string> names;
    for (const twill_isa isa : kernels()) {
        names.push_back(name + "/" + twill_isa_name(isa));
        const TwillOptions options = fixed(budget.substeps, budget.iterations, isa);
        measure(names.back(), [=] { return time_and_hash(scene(), options, frames); });
    }
    remark(names, [name](const std::vector<Figures> &each) {
        std::string line = name + ", speed-up over the reference:";
        for (size_t i = 1; i < each.size(); i++)
            line += std::string(i > 1 ? ", " : " ") + twill_isa_name(kernels()[i]) + " " +
                    rounded(each[0].at("ms") / each[i].at("ms"));
        return line;
    });
}

Scene woven_curtain() {
    Scene scene = curtain(64, true);
    scene.name = "woven";
    scene.fabric.stretch[0] = 7000;
    scene.fabric.stretch[1] = 2000;
    scene.fabric.shear = 30;
    scene.fabric.bend[1] = 5e-6F;
    return scene;
}

void on_two_threads(const std::string &name, const std::function<Scene()> &scene) {
    for (const uint32_t threads : {1U, 2U}) {
        TwillOptions options = fixed(1, 24);
        options.threads = threads;
        measure(name + "/" + std::to_string(threads),
                [=] { return time_and_hash(scene(), options, 45); });
    }
    ratio(name + ", speed-up on two threads", name + "/1", name + "/2");
}

} // namespace

void add_kernels() {
    for (const bool irregular : {false, true})
        for (const uint32_t side : sides())
            on_every_kernel(
                mesh_name(side, irregular), [=] { return curtain(side, irregular); }, {1, 16},
                std::clamp(131072 / (side * side), 1U, 120U));
}

void add_bake() {
    for (const bool irregular : {false, true}) {
        for (const uint32_t side : sides())
            measure(mesh_name(side, irregular), [=] {
                const Scene scene = curtain(side, irregular);
                const double start = thread_seconds();
                const Pattern pattern = bake(scene);
                const double seconds = thread_seconds() - start;
                TwillRun run(scene, fixed(1, 1));
                run.step(pose_after(0));
                return Figures{{"ms", 1e3 * seconds},
                               {"ns/particle", 1e9 * seconds / (side * side)},
                               {"bytes/particle", double(run.bytes()) / (side * side)}};
            });
        const std::string small = mesh_name(64, irregular);
        const std::string large = mesh_name(sides().back(), irregular);
        ratio("baking, for a particle, " + large + " over " + small, large, small, "ns/particle");
        remark({small}, [small](const std::vector<Figures> &only) {
            return small +
                   ", a pattern and one cloth: " + rounded(only[0].at("bytes/particle"), 0) +
                   " bytes a particle";
        });
    }
}

void add_woven() {
    on_every_kernel(
        "edges", [] { return curtain(64, true); }, {1, 32}, 30);
    on_every_kernel("yarns", woven_curtain, {1, 32}, 30);
    for (const twill_isa isa : kernels()) {
        const std::string kernel = twill_isa_name(isa);
        ratio("a woven sweep over an edge sweep, " + kernel, "yarns/" + kernel, "edges/" + kernel,
              "ns/visit");
    }
}

void add_million() {
    measure("10000", [] { return time_and_hash(curtain(100), fixed(1, 24), 60); });
    measure("1000000", [] { return time_and_hash(curtain(smoke() ? 50 : 1000), fixed(1, 24), 3); });
    ratio("a million particles over 10,000, time for a visit", "1000000", "10000", "ns/visit");
    ratio("a million particles over 10,000, bytes for each", "1000000", "10000", "bytes/particle");
}

void add_threads() {
    on_two_threads("one-cloth", [] { return curtain(160, true); });
    on_two_threads("100-capes", [] { return crowd(100); });
}

bool hashes_agree() {
    bool agree = true;
    for (const auto &[scene, hashes] : endings())
        if (hashes.size() > 1) {
            std::printf("%s ended with %zu different hashes\n", scene.c_str(), hashes.size());
            agree = false;
        }
    if (agree && !endings().empty())
        std::printf("Every kernel, thread count and repetition gave the same hash, in %zu scenes\n",
                    endings().size());
    return agree;
}
