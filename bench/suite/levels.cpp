// Scenes that sweeps alone find hard: the time to get each right, with the levels and without.
#include "suite.hpp"

#include <algorithm>
#include <numeric>

namespace {

// A search for enough substeps gives up after this long, so that ten of them end in good time.
constexpr double patience_seconds = 7;

// Runs a scene, and adds "error": how far off it is, as a share of what is allowed.
using Trial = Figures (*)(TwillOptions);

// A run that keeps its positions after every frame, for judging.
struct Film {
    std::vector<Points> frames;
    Figures figures;

    Film(TwillRun &run, uint32_t count, const std::function<Points()> &look) {
        figures = time_frames(run, count, [&](uint32_t /*frame*/) { frames.push_back(look()); });
        frames.push_back(look());
    }
    Film(TwillRun &run, uint32_t count) : Film(run, count, [&] { return run.positions(); }) {}

    Figures judged(std::initializer_list<double> errors) {
        const bool finite = std::isfinite(std::accumulate(errors.begin(), errors.end(), 0.0));
        figures["error"] = finite ? std::max(errors) : HUGE_VAL;
        return figures;
    }
};

Vec3 mean(const Points &points, size_t first, size_t count) {
    const auto begin = points.begin() + long(first);
    return (1 / float(count)) * std::accumulate(begin, begin + long(count), Vec3{});
}

void add_masses(TwillRun &run, const Indices &vertices, float each) {
    const std::vector<float> masses(vertices.size(), each);
    check(twill_cloth_set_masses(run.cloth(), vertices.data(), masses.data(),
                                 uint32_t(vertices.size()), last_error()));
}

// A strip overhangs its clamp by 0.1 m, with weight x length^3 = bend. The heavy elastica's drop
// over its reach is then 0.12456, and 15% is allowed.
Figures stiff_strip(TwillOptions options) {
    Scene scene = plain_scene("strip", sheet(11, 23, 0.05F, 0.11F));
    scene.fabric.bend[0] = scene.fabric.bend[1] = scene.fabric.density * gravity * 1e-3F;
    scene.pins = vertices_where(scene.mesh, [](Vec3 p) { return p.z < 0.0125F; });
    options.linear_damping = 12;
    TwillRun run(scene, options);
    Film film(run, 150);
    const Vec3 tip = mean(film.frames.back(), 242, 11);
    return film.judged({std::abs(-tip.y / (tip.z - 0.01) / 0.12456 - 1) / 0.15});
}

// A 1 m banner swings a bar of 1,000 times its mass. It may lengthen by 1%, and must swing up.
Figures heavy_hem(TwillOptions options) {
    Scene scene = plain_scene("banner", sheet(8, 40, 0.2F, 1));
    scene.pins = vertices_where(scene.mesh, [](Vec3 p) { return p.z == 0; });
    TwillRun run(scene, options);
    add_masses(run, vertices_where(scene.mesh, [](Vec3 p) { return p.z == 1; }), 5);
    Film film(run, 120);
    float longest = 0, furthest = 0;
    for (const Points &frame : film.frames) {
        const Vec3 hem = mean(frame, 312, 8);
        longest = std::max(longest, std::hypot(hem.y, hem.z));
        furthest = std::max(furthest, -hem.z);
    }
    return film.judged({(longest - 1) / 0.01, (1 - furthest) / 0.2});
}

// 5 kg on a curtain's free corner. Mean strain may reach 1%, and the corner must drop 0.9 to 1.05
// m.
Figures corner_weight(TwillOptions options) {
    const Scene scene = curtain(32);
    TwillRun run(scene, options);
    add_masses(run, {1023}, 5);
    Film film(run, 120);
    const std::vector<Edge> pairs = edges(scene.mesh);
    double peak = 0, drop = 0;
    for (const Points &frame : film.frames) {
        peak = std::max(peak, strain(scene.mesh, pairs, frame).mean);
        drop = std::max(drop, -double(frame.back().y));
    }
    return film.judged({peak / 0.01, (drop - 1) / 0.05, (1 - drop) / 0.1});
}

// A stiff plate tumbles with no gravity. After 2 s its angular momentum may be off by 5%.
Figures tumbling_plate(TwillOptions options) {
    Scene scene = plain_scene("plate", sheet(24, 16, 0.3F, 0.2F, 0.2F));
    scene.fabric.bend[0] = scene.fabric.bend[1] = 1e-2F;
    const std::vector<float> areas = vertex_areas(scene.mesh);
    const auto momentum = [&](const Points &x, const Points &v) {
        Vec3 total{};
        for (size_t i = 0; i < x.size(); i++)
            total = total + areas[i] * cross(x[i] - Vec3{0.15F, 0, 0.1F}, v[i]);
        return total;
    };
    Points velocities;
    for (const Vec3 &p : scene.mesh.points)
        velocities.push_back(cross({2, 1, 0.5F}, p - Vec3{0.15F, 0, 0.1F}));
    const Vec3 start = momentum(scene.mesh.points, velocities), none{};
    TwillRun run(scene, options);
    check(twill_world_set_gravity(run.world(), &none.x, last_error()));
    check(twill_cloth_set_velocities(run.cloth(), &velocities[0].x, 0, last_error()));
    Film film(run, 120);
    const Points &before = film.frames.end()[-2], &after = film.frames.back();
    for (size_t i = 0; i < velocities.size(); i++)
        velocities[i] = (1 / frame_seconds) * (after[i] - before[i]);
    return film.judged({length(momentum(after, velocities) - start) / length(start) / 0.05});
}

// 30 plies land at 1 m/s. The height may be off by 10%, and after 0.5 s the speed may be 6 mm/s.
Figures tall_stack(TwillOptions options) {
    const uint32_t plies = 30;
    const auto ply = [](uint32_t n) {
        const float height = 0.05F + 0.0031F * float(n);
        return grid(
            9, 9,
            [=](float u, float v) {
                return Vec3{0.2F * u, height, 0.2F * v};
            },
            0.2F, n);
    };
    Scene scene = plain_scene("stack", ply(0));
    scene.fabric.thickness = 0.003F;
    scene.fabric.friction = 0.6F;
    scene.floor = scene.self_contact = true;
    TwillRun run(scene, options);
    std::vector<twill_cloth *> cloths{run.cloth()};
    for (uint32_t n = 1; n < plies; n++)
        cloths.push_back(run.add_cloth(ply(n)));
    Film film(run, 60, [&] {
        Points all;
        for (const twill_cloth *cloth : cloths)
            for (const Vec3 &p : positions_of(cloth, 81))
                all.push_back(p);
        return all;
    });
    const Points &last = film.frames.back();
    const double height = mean(last, last.size() - 81, 81).y - mean(last, 0, 81).y;
    double travel = 0;
    for (size_t frame = 31; frame < film.frames.size(); frame++)
        for (size_t i = 0; i < last.size(); i++)
            travel += length(film.frames[frame][i] - film.frames[frame - 1][i]);
    const double speed = travel / double(last.size()) / 0.5;
    return film.judged({std::abs(height / (0.003 * (plies - 1)) - 1) / 0.1, speed / 0.006});
}

// 1, 2, 3, 4, 6, 8, 12...
uint32_t rung(uint32_t index) {
    return index < 1 ? 1 : (index % 2 ? 2U : 3U) << ((index - 1) / 2);
}

class Search {
  public:
    Search(Trial trial, const TwillOptions &options) : trial_(trial), options_(options) {}

    // The quickest budget that is right, or the nearest that patience allows. With 16 sweeps it
    // doubles the substeps until they are enough. Each count of sweeps then starts from the most
    // substeps that could be quicker than the best so far, and takes fewer while they are right.
    Budget run() {
        uint32_t top = 0;
        while (patient() && rung(top) <= TWILL_MAX_SUBSTEPS / 2 && !attempt({rung(top), 16}))
            top += top == 0 ? 1 : 2;
        for (const uint32_t sweeps : {16U, 4U, 2U, 8U, 64U}) {
            uint32_t index = 0;
            while (rung(index) <= TWILL_MAX_SUBSTEPS && work({rung(index), sweeps}) < work(best_))
                index++;
            while (index > 0 && patient() && attempt({rung(index - 1), sweeps}))
                index--;
        }
        return best_;
    }

  private:
    // A substep costs about two sweeps beside its own.
    static uint32_t work(Budget budget) {
        return budget.substeps * (budget.iterations + 2);
    }

    bool patient() const {
        return !smoke() && thread_seconds() - start_ < patience_seconds;
    }

    bool attempt(Budget budget) {
        options_.budget = budget;
        const Figures figures = trial_(options_);
        const std::pair rank{std::max(figures.at("error"), 1.0), figures.at("ms")};
        if (rank < best_rank_) {
            best_rank_ = rank;
            best_ = budget;
        }
        return rank.first <= 1;
    }

    Trial trial_;
    TwillOptions options_;
    double start_ = thread_seconds();
    Budget best_{1, 16};
    std::pair<double, double> best_rank_{HUGE_VAL, HUGE_VAL};
};

std::string described(const std::string &what, const Figures &figures) {
    return what + " " + rounded(figures.at("ms"), 3) + " ms (" + rounded(figures.at("sweeps"), 0) +
           " sweeps" + (figures.at("error") <= 1 ? ")" : ", NOT within the limit)");
}

void add_scene(const std::string &name, Trial trial) {
    const std::pair<const char *, twill_multilevel> modes[] = {{"on", TWILL_MULTILEVEL_ON},
                                                               {"off", TWILL_MULTILEVEL_OFF},
                                                               {"auto", TWILL_MULTILEVEL_AUTO}};
    for (const auto &[mode, multilevel] : modes) {
        TwillOptions options;
        options.multilevel = multilevel;
        measure(name + "/default/" + mode, [=] { return trial(options); });
        if (multilevel == TWILL_MULTILEVEL_AUTO)
            continue;
        measure(name + "/enough/" + mode, [=, found = std::make_shared<Budget>()] {
            *found = found->substeps > 0 ? *found : Search(trial, options).run();
            TwillOptions chosen = options;
            chosen.budget = *found;
            return trial(chosen);
        });
    }
    remark({name + "/enough/on", name + "/enough/off"}, [name](const std::vector<Figures> &runs) {
        return name + ", to reach the limit: " + described("levels", runs[0]) + ", " +
               described("plain substeps", runs[1]) + ": " +
               rounded(runs[0].at("ms") / runs[1].at("ms")) + " of the time";
    });
    remark({name + "/default/auto", name + "/default/on", name + "/default/off"},
           [name](const std::vector<Figures> &runs) {
               // The better choice is the one that is right; between equals, the quicker.
               const auto rank = [](const Figures &f) {
                   return std::pair{f.at("error") > 1, f.at("ms")};
               };
               const double better = std::min(rank(runs[1]), rank(runs[2])).second;
               return name + ", at default: " + described("auto", runs[0]) + ", " +
                      described("on", runs[1]) + ", " + described("off", runs[2]) +
                      ": auto takes " + rounded(runs[0].at("ms") / better) +
                      " of the better one's time";
           });
}

} // namespace

void add_levels() {
    add_scene("stiff-strip", stiff_strip);
    add_scene("heavy-hem", heavy_hem);
    add_scene("corner-weight", corner_weight);
    add_scene("tumbling-plate", tumbling_plate);
    add_scene("tall-stack", tall_stack);

    const auto plain_curtain = [](twill_multilevel multilevel) {
        TwillOptions options;
        options.multilevel = multilevel;
        return [options] { return time_scene(curtain(64), options); };
    };
    measure("curtain/auto", plain_curtain(TWILL_MULTILEVEL_AUTO));
    measure("curtain/off", plain_curtain(TWILL_MULTILEVEL_OFF));
    ratio("the plain 64 x 64 curtain at default, auto over off", "curtain/auto", "curtain/off");
}
