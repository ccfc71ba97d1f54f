// Finds the cheapest setting with which an engine keeps a scene under a strain.
#pragma once

#include "engine.hpp"

#include <map>

// What a whole run looked like. None of it depends on the clock.
struct Outcome {
    double mean_strain = 0, p99_strain = 0; // the peak of each over the frames
    double energy = 0;                      // the share kept after 1 s, if the scene swings
    uint32_t crossings = 0;                 // the most in any tenth frame, with self contact
    double depth = 0;                       // m, the most that a vertex was inside the figure
    Budget budget;                          // the dearest frame's
};

struct Setting {
    uint32_t variant = 0, effort = 0;
    Outcome outcome;
};

// A run that has passed `limit` ends once its strain is falling again.
Outcome observe(const Variant &variant, const Scene &scene, uint32_t effort, double limit);

// Where no setting reaches `limit`, gives the nearest.
Setting search(const Engine &engine, const Scene &scene, double limit);

// Searches are slow and the peers do not change, so their results are kept in a text file.
class SettingsCache {
  public:
    explicit SettingsCache(std::string path);
    Setting find(const Engine &engine, const Scene &scene, double limit);

  private:
    std::string path_;
    std::map<std::string, Setting> known_;
};
