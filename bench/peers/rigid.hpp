// Rigid bodies in Twill and in its peers. None sleeps, and none has damping.
#pragma once

#include "common/solids.hpp"

#include <set>

struct RigidEngine {
    std::string name;
    std::unique_ptr<SolidRun> (*start)(const SolidScene &, Budget);
    std::vector<Budget> ladder; // its settings, from the cheapest
};

RigidEngine jolt_bodies();
RigidEngine bullet_bodies();
RigidEngine box3d_bodies();

// Prints a table for each chosen scene. An empty set chooses all.
void compare_bodies(const std::set<std::string> &scenes, const std::set<std::string> &engines,
                    long repeats);
