#include "report.hpp"

#include <algorithm>
#include <cstdio>
#include <numeric>

namespace {

const char *missed(const Contest &contest, const Row &row) {
    return row.setting.outcome.mean_strain <= strain_limit(contest.quality) ? ""
                                                                            : " (over the limit)";
}

} // namespace

double Row::mean_ms() const {
    return 1e3 * std::accumulate(seconds.begin(), seconds.end(), 0.0) / double(seconds.size());
}

double Row::worst_ms() const {
    std::vector<double> sorted = seconds;
    std::sort(sorted.begin(), sorted.end());
    return 1e3 * sorted[sorted.size() * 99 / 100];
}

const char *quality_name(twill_quality quality) {
    return std::array{"fast", "default", "stiff", "accurate"}.at(quality);
}

void print_table(const Contest &contest) {
    const Scene &scene = *contest.scene;
    std::printf("\n%s at %s: %u x %zu particles, %u frames, peak mean strain under %g%%\n\n",
                scene.name.c_str(), quality_name(contest.quality), scene.copies,
                scene.mesh.points.size(), scene.frames, 100 * strain_limit(contest.quality));
    std::printf("| engine          |  setting | ms a frame | worst ms | relative | mean strain | "
                "99th percentile | %-9s | mm in body |\n",
                scene.self_contact ? "crossings" : "energy");
    std::printf("| --------------- | -------: | ---------: | -------: | -------: | ----------: | "
                "--------------: | --------: | ---------: |\n");
    for (const Row &row : contest.rows) {
        const Outcome &o = row.setting.outcome;
        const std::string setting =
            std::to_string(o.budget.substeps) + "x" + std::to_string(o.budget.iterations);
        std::printf("| %-15s | %8s | %10.3f | %8.3f | %8.2f | %10.3f%% | %14.2f%% | ",
                    row.engine->name.c_str(), setting.c_str(), row.mean_ms(), row.worst_ms(),
                    row.mean_ms() / contest.rows[0].mean_ms(), 100 * o.mean_strain,
                    100 * o.p99_strain);
        if (scene.self_contact)
            std::printf("%9u", o.crossings);
        else if (scene.swings)
            std::printf("%9.2f", o.energy);
        else
            std::printf("%9s", "");
        if (scene.capsules > 0)
            std::printf(" | %10.1f |%s\n", 1e3 * o.depth, missed(contest, row));
        else
            std::printf(" | %10s |%s\n", "", missed(contest, row));
    }
}

void print_ratios(const std::vector<Contest> &contests, const std::string &peer) {
    const char *gap = "\n";
    for (const Contest &contest : contests)
        for (const Row &ours : contest.rows)
            for (const Row &theirs : contest.rows) {
                if (!ours.engine->is_twill || theirs.engine->name != peer)
                    continue;
                std::printf("%s%s at %s: %s%s is %.2f times as fast as %s%s; %.2f in the worst "
                            "frame\n",
                            gap, contest.scene->name.c_str(), quality_name(contest.quality),
                            ours.engine->name.c_str(), missed(contest, ours),
                            theirs.mean_ms() / ours.mean_ms(), peer.c_str(),
                            missed(contest, theirs), theirs.worst_ms() / ours.worst_ms());
                gap = "";
            }
}
