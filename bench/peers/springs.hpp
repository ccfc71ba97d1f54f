// The peers model cloth as distance constraints. This builds the same ones for all of them.
#pragma once

#include "common/scene.hpp"

struct Springs {
    explicit Springs(const Scene &scene);

    // The share of a bend spring's error that a substep of h seconds removes.
    float bend_share(float h) const;

    // By colour: no two springs of a colour share a particle, so none waits for another's result.
    std::vector<std::vector<Edge>> stretch, bend;
    std::vector<float> inverse_masses; // 0 for a pin
    float mean_mass = 0;               // kg
    float spacing = 0;                 // m, the side of a mean cell
    float bend_stiffness = 0;          // N/m, of a spring between a hinge's wings
};
