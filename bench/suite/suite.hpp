// The benchmarks of Twill alone. A group adds its measurements, and the lines that compare them.
#pragma once

#include "common/twill_run.hpp"

#include <map>

// "ms" is the time, for a frame unless the measurement says otherwise.
using Figures = std::map<std::string, double>;

// With --smoke every benchmark runs only far enough to show that it works.
bool smoke();

// Adds a measurement, named within the current group.
void measure(const std::string &name, const std::function<Figures()> &run);

// Steps through `frames`, and gives the time of a frame and of a visit. `prepare` is the host's own
// work before a frame, which is not timed. `drive` hands its result to Twill, and is timed.
using FrameHook = std::function<void(uint32_t frame)>;
Figures time_frames(TwillRun &run, uint32_t frames, const FrameHook &prepare = nullptr,
                    const FrameHook &drive = nullptr);
Figures time_scene(const Scene &scene, const TwillOptions &options);

// Prints `label`, then one figure of measurement `over` divided by that of `under`.
void ratio(const std::string &label, const std::string &over, const std::string &under,
           const std::string &figure = "ms");

// Prints a line made from the figures of the named measurements, if they all ran.
void remark(const std::vector<std::string> &names,
            const std::function<std::string(const std::vector<Figures> &)> &line);

std::string rounded(double value, int decimals = 2);

// A budget that the quality and the levels cannot change, so that two runs do the same sweeps.
TwillOptions fixed(uint32_t substeps, uint32_t iterations, twill_isa isa = TWILL_ISA_AUTO);

// Times two scenes at the default quality, with quick contact too, and at `budget`. Prints the
// ratios.
void compare_costs(const std::string &label,
                   const std::function<Figures(const TwillOptions &)> &with,
                   const std::function<Figures(const TwillOptions &)> &without, Budget budget);

void add_kernels();
void add_bake();
void add_woven();
void add_million();
void add_threads();
void add_cape();
void add_controls();
void add_skirt();
void add_pile();
void add_towel();
void add_levels();
void add_bodies();
void add_grains();

// False if two kernels, or two thread counts, ended a scene with different hashes.
bool hashes_agree();
