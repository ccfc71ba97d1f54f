// One run of one scene in one engine, and the clocks that time it.
#pragma once

#include "scene.hpp"

#include <ctime>

// 0 leaves the choice to Twill's quality. The peers need both.
struct Budget {
    uint32_t substeps = 0, iterations = 0;
};

class Simulation {
  public:
    virtual ~Simulation() = default;

    // Hands the engine the figure's pose at the end of the frame, and steps. All of it is timed.
    virtual void step(const Pose &pose) = 0;

    // Of the first copy.
    virtual Points positions() = 0;

    // What the last step used.
    virtual Budget budget() = 0;
};

inline double clock_seconds(clockid_t clock) {
    timespec now{};
    clock_gettime(clock, &now);
    return double(now.tv_sec) + 1e-9 * double(now.tv_nsec);
}

// This thread's processor time, which other programs disturb less than they do the wall clock.
inline double thread_seconds() {
    return clock_seconds(CLOCK_THREAD_CPUTIME_ID);
}

inline double wall_seconds() {
    return clock_seconds(CLOCK_MONOTONIC);
}
