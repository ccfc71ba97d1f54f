// What the comparison needs to know about an engine.
#pragma once

#include "common/simulation.hpp"

#include <memory>

// One way to set an engine up. The search raises `effort` until the cloth is stiff enough.
using Variant = std::function<std::unique_ptr<Simulation>(const Scene &, uint32_t effort)>;

struct Engine {
    std::string name;
    std::string description;       // its version and kernel, or why it is missing
    std::vector<Variant> variants; // the likeliest first; none if it is missing
    std::function<bool(const Scene &)> runs;
    bool is_twill = false;
    bool searched = true; // false where the effort is ignored
};

// Each is built only if CMake found the peer.
std::vector<Engine> nvcloth_engines();
Engine jolt_engine();
Engine bullet_engine();
