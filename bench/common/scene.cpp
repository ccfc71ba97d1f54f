#include "scene.hpp"

#include <algorithm>
#include <filesystem>

Pose pose_after(uint32_t frame) {
    Pose pose;
    figure_pose(float(frame) * frame_seconds, pose.data());
    return pose;
}

Vec3 transformed(const twill_transform &transform, Vec3 point) {
    const float *q = transform.rotation, *t = transform.translation;
    const Vec3 axis{q[0], q[1], q[2]};
    return point + 2 * cross(axis, cross(axis, point) + q[3] * point) + Vec3{t[0], t[1], t[2]};
}

Vec3 copy_offset(uint32_t copy) {
    const uint32_t row = copy / 25;
    return {2 * float(copy % 25), 0, -3 * float(row)};
}

Scene plain_scene(const std::string &name, Mesh mesh) {
    Scene scene;
    scene.name = name;
    scene.mesh = std::move(mesh);
    scene.fabric.size = sizeof scene.fabric;
    scene.fabric.density = 0.2F;
    scene.fabric.stretch[0] = scene.fabric.stretch[1] = TWILL_HARD;
    scene.fabric.bend[0] = scene.fabric.bend[1] = 1e-5F;
    scene.fabric.thickness = 0.002F;
    scene.fabric.friction = 0.4F;
    return scene;
}

Scene curtain(uint32_t side, bool irregular, float size) {
    const Mesh mesh = sheet(side, side, size, size, irregular ? 0.3F : 0);
    Scene scene = plain_scene((irregular ? "irregular" : "curtain") + std::to_string(side),
                              irregular ? shuffled(mesh) : mesh);
    scene.pins = vertices_where(scene.mesh, [](Vec3 p) { return p.z == 0; });
    scene.swings = true;
    return scene;
}

Scene hung_by_corners(uint32_t side) {
    Scene scene = curtain(side);
    scene.name = "corners" + std::to_string(side);
    scene.pins = {0, side - 1};
    return scene;
}

Scene garment(const std::string &name, Mesh mesh) {
    Scene scene = plain_scene(name, std::move(mesh));
    const Points &x = scene.mesh.points;
    const auto [low, high] =
        std::minmax_element(x.begin(), x.end(), [](Vec3 a, Vec3 b) { return a.y < b.y; });
    const float level = high->y - 0.05F * (high->y - low->y);
    scene.pins = vertices_where(scene.mesh, [level](Vec3 p) { return p.y >= level; });
    scene.frames = 120;
    return scene;
}

Scene garment_from(const std::string &argument) {
    const size_t at = std::filesystem::exists(argument) ? std::string::npos : argument.rfind('@');
    const std::filesystem::path path = argument.substr(0, at);
    const float scale = at == std::string::npos ? 1 : std::strtof(&argument[at + 1], nullptr);
    if (!(scale > 0))
        throw std::invalid_argument("the scale in " + argument + " must be above 0");
    return garment(path.stem(), read_obj(path, scale));
}

Scene bare_cape(uint32_t columns, uint32_t rows) {
    Scene scene = plain_scene("bare-cape", grid(columns, rows, [](float u, float v) {
                                  float p[3];
                                  figure_cape(u, v, p);
                                  return Vec3{p[0], p[1], p[2]};
                              }));
    for (uint32_t i = 0; i < columns; i++)
        scene.pins.push_back(i);
    scene.worn = true;
    return scene;
}

static std::vector<float> cape_leash(const Mesh &mesh) {
    std::vector<float> radii;
    for (const Vec3 &p : mesh.points)
        radii.push_back(0.7F * (mesh.points[0].y - p.y));
    return radii;
}

Scene full_cape() {
    Scene scene = bare_cape();
    scene.name = "cape";
    scene.capsules = FIGURE_BONES;
    scene.tethers = true;
    scene.wind = {1, 0, -1};
    scene.fabric.drag = 0.5F;
    scene.fabric.lift = 0.2F;
    scene.leash = cape_leash(scene.mesh);
    return scene;
}

Scene still_cape() {
    Scene scene = full_cape();
    scene.name = "still-cape";
    scene.wind = {};
    scene.fabric.drag = scene.fabric.lift = 0;
    return scene;
}

Scene dressed(bool self_contact) {
    Scene scene = bare_cape(24, 32);
    const Mesh skirt = cleaned(grid(41, 25, [](float u, float v) {
        const float angle = u < 1 ? 6.2831853F * u : 0;
        return Vec3{(0.215F + 0.155F * v) * std::sin(angle), 1.05F - 0.5F * v,
                    (0.145F + 0.115F * v) * std::cos(angle)};
    }));
    const auto first = uint32_t(scene.mesh.points.size());
    scene.mesh.points.insert(scene.mesh.points.end(), skirt.points.begin(), skirt.points.end());
    for (const Triangle &t : skirt.triangles)
        scene.mesh.triangles.push_back({first + t[0], first + t[1], first + t[2]});
    for (const uint32_t vertex : vertices_where(skirt, [](Vec3 p) { return p.y > 1.049F; }))
        scene.pins.push_back(first + vertex);
    scene.name = self_contact ? "dressed-self" : "dressed";
    scene.capsules = FIGURE_TRUNK_AND_LEGS;
    scene.self_contact = self_contact;
    return scene;
}

float depth_in_figure(const Scene &scene, const Pose &pose, const Points &points) {
    float deepest = 0;
    for (uint32_t bone = 0; bone < scene.capsules; bone++) {
        twill_collider_def def{};
        figure_capsule(bone, &def);
        const Vec3 a = transformed(pose[bone], {def.a[0], def.a[1], def.a[2]});
        const Vec3 axis = transformed(pose[bone], {def.b[0], def.b[1], def.b[2]}) - a;
        for (const Vec3 &p : points) {
            const float along = std::clamp(dot(p - a, axis) / dot(axis, axis), 0.0F, 1.0F);
            deepest = std::max(deepest, def.radius - length(p - a - along * axis));
        }
    }
    return deepest;
}

Scene crowd(uint32_t copies) {
    Scene scene = bare_cape(16, 24);
    scene.name = "crowd";
    scene.capsules = FIGURE_TRUNK_AND_LEGS;
    scene.copies = copies;
    scene.frames = 90;
    return scene;
}

std::array<Scene, 3> characters() {
    Scene near = still_cape(), middle = bare_cape(12, 16);
    middle.leash = cape_leash(middle.mesh);
    Scene far = middle;
    near.name = "characters-near";
    near.copies = 20;
    middle.name = "characters-middle";
    middle.copies = 60;
    middle.capsules = FIGURE_TRUNK_AND_LEGS;
    middle.tethers = true;
    middle.leash_scale = 0.5F;
    far.name = "characters-far";
    far.copies = 120;
    far.leash_scale = 0;
    return {near, middle, far};
}

Scene pile(uint32_t side, bool self_contact, uint32_t widths) {
    Mesh mesh = sheet(widths * side, side, 0.6F * float(widths), 0.6F, 0.2F);
    for (Vec3 &p : mesh.points)
        p = {p.x, p.z + 0.05F, 0.01F * std::sin(21 * p.z + 4 * p.x)};
    Scene scene = plain_scene("pile" + std::to_string(side), mesh);
    scene.fabric.thickness = 0.003F;
    scene.fabric.friction = 0.6F;
    scene.floor = true;
    scene.self_contact = self_contact;
    scene.frames = 90;
    return scene;
}

double energy_kept(const Mesh &mesh, const Points &before, const Points &now, const Points &after) {
    const std::vector<float> areas = vertex_areas(mesh);
    double energy = 0, available = 0;
    for (size_t i = 0; i < areas.size(); i++) {
        const Vec3 velocity = (0.5F / frame_seconds) * (after[i] - before[i]);
        energy += areas[i] * (dot(velocity, velocity) / 2 + gravity * now[i].y);
        available += areas[i] * gravity * mesh.points[i].z;
    }
    return 1 + energy / available;
}

double strain_limit(twill_quality quality) {
    return std::array{0.05, 0.01, 0.001, 0.001}.at(quality);
}
