#include "springs.hpp"

#include <algorithm>
#include <numeric>

namespace {

std::vector<std::vector<Edge>> by_colour(std::vector<Edge> left,
                                         const std::vector<float> &inverse_masses) {
    std::vector<std::vector<Edge>> colours;
    while (!left.empty()) {
        std::vector<bool> taken(inverse_masses.size());
        std::vector<Edge> colour, later;
        for (const Edge &edge : left) {
            if (inverse_masses[edge[0]] + inverse_masses[edge[1]] == 0)
                continue;
            const bool free = !taken[edge[0]] && !taken[edge[1]];
            (free ? colour : later).push_back(edge);
            if (free)
                taken[edge[0]] = taken[edge[1]] = true;
        }
        colours.push_back(colour);
        left = later;
    }
    return colours;
}

} // namespace

Springs::Springs(const Scene &scene) {
    const std::vector<float> areas = vertex_areas(scene.mesh);
    for (const float area : areas)
        inverse_masses.push_back(1 / (area * scene.fabric.density));
    for (const uint32_t pin : scene.pins)
        inverse_masses[pin] = 0;
    stretch = by_colour(edges(scene.mesh), inverse_masses);
    bend = by_colour(hinge_wings(scene.mesh), inverse_masses);

    const float area = std::accumulate(areas.begin(), areas.end(), 0.0F);
    mean_mass = area * scene.fabric.density / float(areas.size());
    spacing = std::sqrt(2 * area / float(scene.mesh.triangles.size()));

    // A spring across a flat hinge has no stiffness at small angles, so match the fabric's energy
    // at a right angle, where the wings have come closer by 1 - cos 45 degrees.
    const float angle = 1.5708F, shortening = 0.2929F * spacing;
    bend_stiffness = scene.fabric.bend[0] * angle * angle / (shortening * shortening);
}

float Springs::bend_share(float h) const {
    const float ratio = bend_stiffness * h * h * 2 / mean_mass;
    return ratio / (1 + ratio);
}
