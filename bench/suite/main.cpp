#include "suite.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdio>
#include <set>

namespace {

struct Group {
    const char *name, *about;
    void (*add)();
};

constexpr Group groups[] = {
    {"kernels", "a visit and a frame for each kernel, from 256 to 262,144 particles", add_kernels},
    {"bake", "time to bake, and bytes for a particle", add_bake},
    {"woven", "a woven sweep beside an edge sweep, for each kernel", add_woven},
    {"million", "a million particles beside 10,000", add_million},
    {"threads", "one large cloth, and 100 capes, on one thread and on two", add_threads},
    {"cape", "leashes, tethers, wind and 16 capsules beside the bare cape", add_cape},
    {"controls", "skinning alone, paint and a change of mesh, beside a frame", add_controls},
    {"skirt", "a skirt on a deforming body beside the bare skirt", add_skirt},
    {"pile", "a falling pile with and without self contact, and how it grows", add_pile},
    {"towel", "the towel fold on two threads, beside real time", add_towel},
    {"bodies", "rigid bodies on each kernel and on two threads, their growth and bytes",
     add_bodies},
    {"grains", "a column of balls with levels, with plain sweeps and with a shock pass",
     add_grains},
    {"levels", "the levels beside plain substeps, and what auto chooses", add_levels}};

struct Suite {
    bool smoke = false;
    bool failed = false;
    std::string prefix;
    std::map<std::string, Figures> results;
    std::vector<std::function<void()>> remarks;
};

Suite &suite() {
    static Suite only;
    return only;
}

// Shows each measurement once, at its least over the repetitions, in the order they were added.
class LeastReporter final : public benchmark::ConsoleReporter {
  public:
    LeastReporter() : ConsoleReporter(OO_None) {}

    void ReportRuns(const std::vector<Run> &runs) override {
        for (const Run &run : runs) {
            if (run.run_type == Run::RT_Aggregate)
                continue;
            Run &least = least_.try_emplace(run.family_index, run).first->second;
            if (run.real_accumulated_time < least.real_accumulated_time)
                least = run;
        }
    }

    void Finalize() override {
        for (auto &[index, run] : least_) {
            Figures figures{{"ms", 1e3 * run.real_accumulated_time}};
            for (const auto &[name, counter] : run.counters)
                figures[name] = counter.value;
            if (run.iterations > 0 && figures["ms"] > 0)
                suite().results[run.run_name.function_name] = figures;
            run.run_name = {run.run_name.function_name, {}, {}, {}, {}, {}, {}, {}};
            run.cpu_accumulated_time = run.real_accumulated_time;
            ConsoleReporter::ReportRuns({run});
        }
    }

  private:
    std::map<int64_t, Run> least_;
};

void print_usage() {
    std::puts("usage: ./dev bench [GROUPS] [--smoke] [--benchmark_...]\n");
    for (const Group &group : groups)
        std::printf("  %-8s %s\n", group.name, group.about);
    std::puts(
        "\nWith no group, all run. Each measurement is the least of three, taken in a random\n"
        "order; Google Benchmark's flags change that. --smoke only checks that they work.");
}

int run_groups(std::set<std::string> chosen) {
    const bool all = chosen.empty();
    for (const Group &group : groups)
        if (all || chosen.erase(group.name) > 0) {
            suite().prefix = std::string(group.name) + "/";
            group.add();
        }
    if (!chosen.empty()) {
        std::fprintf(stderr, "%s is no group or option; try --help\n", chosen.begin()->c_str());
        return 2;
    }
    benchmark::AddCustomContext("twill", std::string(twill_version()) + ", " +
                                             twill_isa_name(kernels().back()));
    LeastReporter reporter;
    benchmark::RunSpecifiedBenchmarks(&reporter);
    std::puts("");
    for (const auto &print : suite().remarks)
        print();
    return hashes_agree() && !suite().failed ? 0 : 1;
}

} // namespace

bool smoke() {
    return suite().smoke;
}

void measure(const std::string &name, const std::function<Figures()> &run) {
    const auto body = [run](benchmark::State &state) {
        try {
            while (state.KeepRunning())
                for (const auto &[figure, value] : run()) {
                    if (figure == "ms")
                        state.SetIterationTime(value / 1e3);
                    else
                        state.counters[figure] = value;
                }
        } catch (const std::exception &error) {
            suite().failed = true;
            state.SkipWithError(error.what());
        }
    };
    benchmark::RegisterBenchmark((suite().prefix + name).c_str(), body)
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
}

Figures time_scene(const Scene &scene, const TwillOptions &options) {
    TwillRun run(scene, options);
    return time_frames(run, scene.frames);
}

Figures time_frames(TwillRun &run, uint32_t frames, const FrameHook &prepare,
                    const FrameHook &drive) {
    const auto now = run.threads() > 1 ? wall_seconds : thread_seconds;
    frames = smoke() ? 2 : frames;
    double seconds = 0, visits = 0, sweeps = 0;
    for (uint32_t frame = 1; frame <= frames; frame++) {
        const Pose pose = pose_after(frame);
        if (prepare)
            prepare(frame);
        const double start = now();
        if (drive)
            drive(frame);
        run.step(pose);
        seconds += now() - start;
        const twill_profile profile = run.profile();
        visits += double(profile.visits);
        sweeps += double(profile.visits) / double(profile.particles);
    }
    return {{"ms", 1e3 * seconds / frames},
            {"ns/visit", 1e9 * seconds / visits},
            {"sweeps", sweeps / frames}};
}

void remark(const std::vector<std::string> &names,
            const std::function<std::string(const std::vector<Figures> &)> &line) {
    suite().remarks.emplace_back([prefix = suite().prefix, names, line] {
        std::vector<Figures> found;
        for (const std::string &name : names) {
            if (suite().results.count(prefix + name) == 0)
                return;
            found.push_back(suite().results[prefix + name]);
        }
        std::puts(line(found).c_str());
    });
}

void ratio(const std::string &label, const std::string &over, const std::string &under,
           const std::string &figure) {
    remark({over, under}, [label, figure](const std::vector<Figures> &both) {
        return label + ": " + rounded(both[0].at(figure) / both[1].at(figure)) + " times";
    });
}

std::string rounded(double value, int decimals) {
    char text[64];
    std::snprintf(text, sizeof text, "%.*f", decimals, value);
    return text;
}

TwillOptions fixed(uint32_t substeps, uint32_t iterations, twill_isa isa) {
    TwillOptions options;
    options.budget = {substeps, iterations};
    options.multilevel = TWILL_MULTILEVEL_OFF;
    options.isa = isa;
    return options;
}

void compare_costs(const std::string &label,
                   const std::function<Figures(const TwillOptions &)> &with,
                   const std::function<Figures(const TwillOptions &)> &without, Budget budget) {
    const auto both = [&](const std::string &setting, const TwillOptions &options) {
        measure("with/" + setting, [=] { return with(options); });
        measure("without/" + setting, [=] { return without(options); });
        ratio(label + ", at " + setting, "with/" + setting, "without/" + setting);
    };
    both("default", {});
    TwillOptions quick;
    quick.contact = TWILL_CONTACT_QUICK;
    measure("with/quick", [=] { return with(quick); });
    ratio(label + ", at default with quick contact", "with/quick", "without/default");
    both(std::to_string(budget.substeps) + "x" + std::to_string(budget.iterations),
         fixed(budget.substeps, budget.iterations));
}

int main(int argc, char **argv) {
    std::vector<std::string> words(argv, argv + argc);
    const auto given = [&](const char *flag) {
        return std::count(words.begin(), words.end(), flag);
    };
    if (given("--help") > 0) {
        print_usage();
        return 0;
    }
    suite().smoke = given("--smoke") > 0;
    // Defaults go first, so that the user's own flags override them.
    words.insert(words.begin() + 1,
                 {smoke() ? "--benchmark_repetitions=1" : "--benchmark_repetitions=3",
                  "--benchmark_enable_random_interleaving=true"});
    std::vector<char *> left(words.size());
    std::transform(words.begin(), words.end(), left.begin(),
                   [](std::string &w) { return w.data(); });
    int count = int(left.size());
    benchmark::Initialize(&count, left.data());
    std::set<std::string> chosen(left.begin() + 1, left.begin() + count);
    chosen.erase("--smoke");
    return run_groups(chosen);
}
