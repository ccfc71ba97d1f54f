// Scores the tuning table, and searches for a better one. The score counts work, not time, so it is
// the same on every machine.
#include "common/program.hpp"
#include "knobs.h"
#include "trials.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <sstream>

namespace {

const char *const usage = R"(usage: ./dev bench tune [options] [NAME=VALUE]...
  NAME=VALUE      changes one constant of src/base/tuning.c; --list names them
  --search A,B    varies these constants in turn, and keeps each change that lowers the score
  --rounds N      of the search, each with half the step of the last [3]
  --trials A,B    runs only these [all]
  --obj FILE@S    adds a mesh, scaled by S and hung by its top twentieth, as the trial "obj"
  --budget SxI    fixes the substeps and iterations; 0 leaves one to the quality
  --trace         prints every frame
)";

struct Options {
    std::vector<Trial> trials = standard_trials();
    std::vector<size_t> searched;
    long rounds = 3;
    Budget budget;
    bool trace = false;
};

std::vector<std::string> split(const std::string &text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);)
        parts.push_back(part);
    return parts;
}

size_t knob_named(const std::string &name) {
    for (size_t index = 0; index < knob_count(); index++)
        if (name == knob_name(index))
            return index;
    throw std::invalid_argument("there is no constant " + name);
}

std::vector<Trial> only(const std::vector<Trial> &trials, const std::string &list) {
    std::vector<Trial> kept;
    for (const std::string &name : split(list, ',')) {
        const size_t before = kept.size();
        std::copy_if(trials.begin(), trials.end(), std::back_inserter(kept),
                     [&](const Trial &trial) { return trial.name == name; });
        if (kept.size() == before)
            throw std::invalid_argument("there is no trial " + name);
    }
    return kept;
}

void set_option(Options &options, const std::string &flag, const std::string &value) {
    if (flag == "--search")
        for (const std::string &name : split(value, ','))
            options.searched.push_back(knob_named(name));
    else if (flag == "--rounds")
        options.rounds = std::stol(value);
    else if (flag == "--trials")
        options.trials = only(options.trials, value);
    else if (flag == "--obj")
        options.trials.push_back({"obj", garment_from(value), TWILL_QUALITY_DEFAULT});
    else if (flag == "--budget" && split(value, 'x').size() == 2)
        options.budget = {uint32_t(std::stoul(value)), uint32_t(std::stoul(split(value, 'x')[1]))};
    else
        throw std::invalid_argument("cannot use " + flag + " " + value);
}

Options parse(const std::vector<std::string> &words) {
    Options options;
    for (size_t k = 0; k < words.size(); k++) {
        const std::vector<std::string> sides = split(words[k], '=');
        if (words[k] == "--trace")
            options.trace = true;
        else if (sides.size() == 2)
            knob_set(knob_named(sides[0]), std::stod(sides[1]));
        else if (++k < words.size())
            set_option(options, words[k - 1], words[k]);
        else
            throw std::invalid_argument("cannot use " + words.back());
    }
    return options;
}

double total_score(const Options &options, bool print) {
    double total = 0;
    for (const Trial &trial : options.trials) {
        const Result r = run_trial(trial, options.budget, print && options.trace);
        const double points = score(trial, r, options.budget.iterations > 0);
        total += points;
        if (print)
            std::printf("%-15s strain %6.3f%%  energy %.3f, most %.3f  last %.4f m/s  "
                        "%4.1f substeps %5.1f sweeps %6.3f ms  score %.3f\n",
                        trial.name.c_str(), 100 * r.strain, r.energy, r.most_energy, r.speed,
                        r.substeps, r.sweeps, r.ms, points);
    }
    return total / double(options.trials.size());
}

// A share that is near 1 steps by its distance from 1, which is what matters about it.
double stepped(double value, double step) {
    return value + step * (value > 0.8 && value < 1 ? 3 * (1 - value) : value);
}

void search(const Options &options) {
    double best = total_score(options, false);
    for (long round = 0; round < options.rounds; round++)
        for (const size_t knob : options.searched) {
            const double step = std::ldexp(0.16, -static_cast<int>(round));
            const double first = knob_value(knob);
            double kept = first;
            for (const double way : {step, -step}) {
                for (bool better = kept == first; better;) {
                    knob_set(knob, stepped(kept, way));
                    const double found = total_score(options, false);
                    better = found < best;
                    kept = better ? knob_value(knob) : kept;
                    best = std::min(best, found);
                }
            }
            knob_set(knob, kept);
            std::printf("%s=%.3f  score %.3f\n", knob_name(knob), kept, best);
        }
}

} // namespace

int main(int argc, char **argv) {
    return run_program(argc, argv, usage, [](const std::vector<std::string> &words) {
        if (words.size() == 1 && words[0] == "--list") {
            for (size_t index = 0; index < knob_count(); index++)
                std::printf("%s=%g\n", knob_name(index), knob_value(index));
            return;
        }
        const Options options = parse(words);
        if (!options.searched.empty())
            search(options);
        std::printf("score %.3f\n", total_score(options, true));
    });
}
