// The scenes that the tuning table is judged by, and what each must achieve.
#pragma once

#include "common/twill_run.hpp"

struct Trial {
    std::string name;
    Scene scene;
    twill_quality quality;
    double least_energy = 0; // the share kept after 1 s, if the scene swings
    double most_speed = 0;   // m/s at the end, if the scene must come to rest
    Budget budget{};
};

// Only `ms` depends on the clock.
struct Result {
    double strain = 0;                       // the peak over the frames of the mean
    double energy = 0, most_energy = 0;      // after 1 s, and at any time
    double speed = 0;                        // the mean over the last half second
    double substeps = 0, sweeps = 0, ms = 0; // for a frame
};

std::vector<Trial> standard_trials();
Result run_trial(const Trial &trial, Budget budget, bool trace);

// The logarithm of the work, plus a steep price for each promise that is broken or nearly so.
// A fixed budget is charged for the work that would keep the strain's limit.
double score(const Trial &trial, const Result &result, bool fixed_budget);
