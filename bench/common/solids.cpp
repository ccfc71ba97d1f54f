#include "solids.hpp"

#include "twill_run.hpp"

#include <algorithm>
#include <cmath>

namespace {

using Placings = std::vector<Placing>;

Vec3 anchor_on(const SolidScene &scene, const Placings &now, uint32_t body, Vec3 anchor) {
    if (body == Pivot::world)
        return anchor;
    const auto &[x, y, z, w] = now[body].quaternion;
    const Vec3 arm = anchor - scene.solids[body].position;
    const Vec3 twice = 2 * cross({x, y, z}, arm);
    return now[body].position + arm + w * twice + cross({x, y, z}, twice);
}

// The joints' mean gap, over a link's length of 1 m.
double stretch(const SolidScene &scene, const Placings &now) {
    double gaps = 0;
    for (const auto &[a, b, anchor] : scene.pivots)
        gaps += length(anchor_on(scene, now, a, anchor) - anchor_on(scene, now, b, anchor));
    return gaps / double(scene.pivots.size());
}

// The most that a box has sunk, over the height of the whole. The last is at the top.
double sinking(const SolidScene &scene, const Placings &now) {
    float most = 0;
    for (size_t k = 0; k < now.size(); k++)
        most = std::max(most, scene.solids[k].position.y - now[k].position.y);
    return most / (scene.solids.back().position.y + scene.solids.back().half.y);
}

// The mean overlap of the spheres that press on each other or on the floor, over their width.
double overlap(const SolidScene &scene, const Placings &now) {
    const float width = 2 * scene.solids[0].half.x;
    Points centres;
    for (size_t k = 0; k < now.size(); k++)
        if (scene.solids[k].kind == Solid::sphere)
            centres.push_back(now[k].position);
    std::sort(centres.begin(), centres.end(), [](Vec3 a, Vec3 b) { return a.x < b.x; });
    double sum = 0;
    double count = 0;
    const auto add = [&](float depth) {
        sum += std::max(depth, 0.0F);
        count += depth > 0 ? 1 : 0;
    };
    for (auto a = centres.begin(); a != centres.end(); ++a) {
        add(width / 2 - a->y);
        for (auto b = a + 1; b != centres.end() && b->x < a->x + width; ++b)
            add(width - length(*a - *b));
    }
    return sum / std::max(count, 1.0) / width;
}

Solid ground() {
    return {Solid::box, {100, 2, 100}, {0, -2, 0}};
}

void put(float *to, Vec3 from) {
    to[0] = from.x;
    to[1] = from.y;
    to[2] = from.z;
}

} // namespace

std::array<Vec3, 6> Solid::corners() const {
    const float r = half.x;
    return {{{r, 0, 0}, {-r, 0, 0}, {0, r, 0}, {0, -r, 0}, {0, 0, r}, {0, 0, -r}}};
}

SolidScene box_pyramid(uint32_t layers) {
    SolidScene scene{"pyramid", "sinking", {}, {ground()}, {}, true, 60, 0.001, sinking};
    for (uint32_t level = 0; level < layers; level++)
        for (uint32_t side = layers - level, k = 0; k < side * side; k++) {
            const uint32_t row = k / side;
            const auto at = [&](uint32_t cell) { return 2 * float(cell) - float(side - 1); };
            scene.solids.push_back(
                {Solid::box, {1, 1, 1}, {at(k % side), float(2 * level + 1), at(row)}, 8000});
        }
    return scene;
}

SolidScene joint_grid(uint32_t side) {
    SolidScene scene{"grid", "stretch", {}, {}, {}, false, 40, 0.01, stretch};
    for (uint32_t k = 0; k < side * side; k++) {
        const uint32_t column = k / side;
        const Vec3 at{float(column), -float(k % side), 0};
        scene.solids.push_back({Solid::sphere, {0.4F, 0, 0}, at, 1, {0, 0, 0.03F * at.y}});
        scene.pivots.push_back({k, k % side > 0 ? k - 1 : Pivot::world, at + Vec3{0, 0.5F, 0}});
        if (column > 0)
            scene.pivots.push_back({k, k - side, at - Vec3{0.5F, 0, 0}});
    }
    return scene;
}

SolidScene mixed_heap(uint32_t count) {
    SolidScene scene{"heap", "overlap", {}, {ground()}, {}, true, 120, 0.01, overlap};
    const auto side = uint32_t(std::lround(std::sqrt(count / 8.0)));
    const float pitch = 1.1F;
    const float wall = pitch * float(side) / 2 + 1.1F;
    for (const float sign : {-1.0F, 1.0F}) {
        scene.walls.push_back({Solid::box, {1, 10, wall}, {sign * wall, 10, 0}});
        scene.walls.push_back({Solid::box, {wall, 10, 1}, {0, 10, sign * wall}});
    }
    const Vec3 halves[] = {{0.45F, 0, 0}, {0.4F, 0.25F, 0.3F}, {0.25F, 0.2F, 0}, {0.45F, 0, 0}};
    uint32_t seed = 1;
    const auto random = [&] { return (seed = seed * 1664525 + 1013904223) >> 16; };
    const auto at = [&](uint32_t cell) {
        return pitch * (float(cell) - float(side - 1) / 2) + float(random() % 200) / 1000 - 0.1F;
    };
    for (uint32_t k = 0; k < count; k++) {
        const uint32_t kind = k == 0 ? 0 : random() % 4;
        const uint32_t level = k / (side * side);
        scene.solids.push_back({Solid::Kind(kind),
                                halves[kind],
                                {at(k % side), 0.5F + 0.92F * float(level), at(k / side % side)},
                                200});
    }
    return scene;
}

SolidScene heavy_stacks() {
    SolidScene scene{"heavy-stacks", "sinking", {}, {ground()}, {}, true, 120, 0.01, sinking};
    for (uint32_t k = 0; k < 300; k++) {
        const uint32_t level = k % 3;
        const uint32_t row = k / 30;
        const Vec3 at{float(2 * (k / 3 % 10)), float(level) + 0.5F, float(2 * row)};
        scene.solids.push_back({Solid::box, {0.5F, 0.5F, 0.5F}, at, level == 2 ? 1000.0F : 1});
    }
    return scene;
}

SolidScene heavy_chains() {
    SolidScene scene{"heavy-chains", "stretch", {}, {}, {}, false, 180, 0.01, stretch};
    for (uint32_t k = 0; k < 400; k++) {
        const uint32_t link = k % 20;
        const uint32_t chain = k / 20;
        const Vec3 end{float(link), 0, float(chain)};
        scene.solids.push_back(
            {Solid::box, {0.5F, 0.1F, 0.1F}, end + Vec3{0.5F, 0, 0}, link == 19 ? 1000.0F : 1});
        scene.pivots.push_back({k, link > 0 ? k - 1 : Pivot::world, end});
    }
    return scene;
}

TwillSolids::TwillSolids(const SolidScene &scene, Budget budget, twill_isa isa, uint32_t threads) {
    twill_world_def def;
    twill_world *made = nullptr;
    twill_world_defaults(&def, sizeof def);
    def.isa = isa;
    def.threads = threads;
    def.timing = true;
    check(twill_world_create(&def, &made, last_error()));
    world_.reset(made);
    check(twill_world_set_body_budget(made, budget.substeps, budget.iterations, last_error()));
    for (const Solid &wall : scene.walls) {
        twill_collider_def box;
        twill_collider_defaults(&box, sizeof box);
        box.shape = TWILL_SHAPE_BOX;
        box.friction = scene.friction;
        put(box.center, wall.position);
        put(box.half_size, wall.half);
        check(twill_collider_create(made, &box, &walls_.emplace_back(), last_error()));
    }
    twill_body_settings settings;
    twill_body_settings_defaults(&settings, sizeof settings);
    settings.friction = scene.friction;
    settings.layers = scene.collides ? 1 : 0;
    for (const Solid &solid : scene.solids)
        add(solid, settings);
    for (const auto &[a, b, anchor] : scene.pivots) {
        twill_joint_def point;
        twill_joint *joint = nullptr;
        twill_joint_defaults(&point, sizeof point);
        point.a = twill_world_body(made, a);
        point.b = twill_world_body(made, b);
        put(point.anchor, anchor);
        check(twill_joint_create(made, &point, &joint, last_error()));
    }
}

void TwillSolids::add(const Solid &solid, const twill_body_settings &settings) {
    const twill_shape shapes[] = {TWILL_SHAPE_SPHERE, TWILL_SHAPE_BOX, TWILL_SHAPE_CAPSULE,
                                  TWILL_SHAPE_HULL};
    const std::array<Vec3, 6> corners = solid.corners();
    twill_part part;
    twill_body_state state;
    twill_body *body = nullptr;
    twill_part_defaults(&part, sizeof part);
    twill_body_state_defaults(&state, sizeof state);
    part.shape = shapes[solid.kind];
    part.radius = solid.half.x;
    part.a[1] = -solid.half.y;
    part.b[1] = solid.half.y;
    part.points = &corners[0].x;
    part.point_count = uint32_t(corners.size());
    put(part.half_size, solid.half);
    put(state.position, solid.position);
    put(state.velocity, solid.velocity);
    const twill_body_def def{sizeof def, &part, 1, solid.mass, 0, &state, &settings};
    check(twill_body_create(world(), &def, &body, last_error()));
}

void TwillSolids::step() {
    check(twill_world_step(world(), frame_seconds, last_error()));
}

std::vector<Placing> TwillSolids::placings() {
    std::vector<Placing> all(twill_world_body_count(world()));
    for (uint32_t k = 0; k < all.size(); k++) {
        twill_body_arrays to{};
        to.size = sizeof to;
        to.positions = &all[k].position.x;
        to.quaternions = all[k].quaternion.data();
        check(twill_world_read_bodies(world(), k, 1, &to, last_error()));
    }
    return all;
}
