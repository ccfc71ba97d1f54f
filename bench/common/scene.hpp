// Scenes, described so that any engine can run them.
#pragma once

#include "figure.h"
#include "mesh.hpp"

#include <twill/twill.h>

constexpr float frame_seconds = 1.0F / 60;
constexpr float gravity = 9.81F;

using Pose = std::array<twill_transform, FIGURE_BONES>;

struct Scene {
    std::string name;
    Mesh mesh;
    twill_fabric fabric{};
    Indices pins;
    uint32_t frames = 180;
    bool swings = false; // released level and hinged at z = 0, so the energy kept has a meaning
    bool floor = false;  // at y = 0
    bool self_contact = false;
    bool tethers = false;
    Vec3 wind{};

    bool worn = false;        // the pins and the leash follow the running figure's chest
    uint32_t capsules = 0;    // how many of the figure's bones the cloth meets
    std::vector<float> leash; // a radius for each vertex, or empty
    float leash_scale = 1;    // at 0 the cloth only follows its skin
    uint32_t copies = 1;      // each with a figure of its own

    bool has_contact() const {
        return floor || self_contact || capsules > 0;
    }
};

// The figure at the end of `frame` frames.
Pose pose_after(uint32_t frame);
Vec3 transformed(const twill_transform &transform, Vec3 point);

// Copies stand in rows, too far apart to touch.
Vec3 copy_offset(uint32_t copy);

// A mesh in inextensible fabric of 0.2 kg/m^2 with weak bending, and nothing else.
Scene plain_scene(const std::string &name, Mesh mesh);

// A level square, pinned along one edge. An irregular one is also numbered at random.
Scene curtain(uint32_t side, bool irregular = false, float size = 1);
Scene hung_by_corners(uint32_t side);

// A mesh pinned by the top twentieth of its height.
Scene garment(const std::string &name, Mesh mesh);

// The same, from "FILE.obj" or "FILE.obj@SCALE".
Scene garment_from(const std::string &argument);

// A cape on the running figure: alone, and with leashes, tethers, wind and 16 capsules.
Scene bare_cape(uint32_t columns = 32, uint32_t rows = 32);
Scene full_cape();

// The full cape with no air, since what the air costs differs so much between engines.
Scene still_cape();

// A skirt and a cape, as one mesh, on the trunk and legs of the running figure.
Scene dressed(bool self_contact);

// m, the deepest that any of the points is inside one of the scene's capsules.
float depth_in_figure(const Scene &scene, const Pose &pose, const Points &points);

// Capes of 16 x 24, each on the trunk and legs of its own figure.
Scene crowd(uint32_t copies);

// 200 characters with capes, by distance. The 20 nearest have the still cape. The next 60 have a
// coarse one on half the leash, which meets only the trunk and legs. On the last 120 that only
// follows its skin.
std::array<Scene, 3> characters();

// A wavy sheet that falls edge first on the floor. It is `widths` times as wide as it is tall.
Scene pile(uint32_t side, bool self_contact, uint32_t widths = 1);

// Of a scene that swings: 1 at the start, and 0 when it hangs at rest. The poses are a frame apart.
double energy_kept(const Mesh &mesh, const Points &before, const Points &now, const Points &after);

// The mean strain that a quality promises to stay under.
double strain_limit(twill_quality quality);
