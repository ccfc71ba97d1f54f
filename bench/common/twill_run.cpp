#include "twill_run.hpp"

#include <stdexcept>

namespace {

twill_transform shifted(twill_transform transform, Vec3 offset) {
    transform.translation[0] += offset.x;
    transform.translation[1] += offset.y;
    transform.translation[2] += offset.z;
    return transform;
}

// Every vertex follows one joint, the chest.
void add_leash(twill_cloth *cloth, const std::vector<float> &radii) {
    twill_leash_def leash;
    twill_leash_defaults(&leash, sizeof leash);
    leash.radii = radii.data();
    check(twill_cloth_set_leash(cloth, &leash, last_error()));
    const Indices joints(4 * radii.size(), 0);
    std::vector<float> weights(joints.size(), 0);
    for (size_t i = 0; i < radii.size(); i++)
        weights[4 * i] = 1;
    check(twill_cloth_set_skin(cloth, joints.data(), weights.data(), 1, last_error()));
}

} // namespace

twill_error *last_error() {
    static twill_error error;
    return &error;
}

void check(twill_status status) {
    if (status != TWILL_OK)
        throw std::runtime_error(last_error()->message);
}

std::vector<twill_isa> kernels() {
    std::vector<twill_isa> isas(twill_isa_list(nullptr, 0));
    twill_isa_list(isas.data(), uint32_t(isas.size()));
    return isas;
}

Pattern bake(const Scene &scene) {
    twill_pattern_def def;
    twill_pattern_defaults(&def, sizeof def);
    def.positions = &scene.mesh.points[0].x;
    def.vertex_count = uint32_t(scene.mesh.points.size());
    def.triangles = scene.mesh.triangles[0].data();
    def.triangle_count = uint32_t(scene.mesh.triangles.size());
    def.fabrics = &scene.fabric;
    def.clamped = scene.pins.data();
    def.clamped_count = uint32_t(scene.pins.size());
    twill_pattern *pattern = nullptr;
    check(twill_pattern_create(&def, &pattern, last_error()));
    return {pattern, twill_pattern_destroy};
}

Points positions_of(const twill_cloth *cloth, size_t vertex_count) {
    Points points(vertex_count);
    check(twill_cloth_get_positions(cloth, &points[0].x, 0, last_error()));
    return points;
}

TwillRun::TwillRun(const Scene &scene, const TwillOptions &options)
    : scene_(scene), threads_(options.threads), pattern_(bake(scene)),
      pin_targets_(scene.pins.size()) {
    twill_world_def def;
    twill_world_defaults(&def, sizeof def);
    def.isa = options.isa;
    def.threads = options.threads;
    def.wind[0] = scene.wind.x;
    def.wind[1] = scene.wind.y;
    def.wind[2] = scene.wind.z;
    twill_world *created = nullptr;
    check(twill_world_create(&def, &created, last_error()));
    world_.reset(created);

    twill_cloth_defaults(&settings_, sizeof settings_);
    settings_.quality = options.quality;
    settings_.substeps = options.budget.substeps;
    settings_.iterations = options.budget.iterations;
    settings_.multilevel = options.multilevel;
    settings_.linear_damping = options.linear_damping;
    settings_.contact = options.contact;
    settings_.leash_scale = scene.leash_scale;
    settings_.tethers = scene.tethers;
    settings_.self_contact = scene.self_contact;
    for (uint32_t i = 0; i < scene.copies; i++)
        add_copy(copy_offset(i));

    if (scene.floor) {
        twill_collider_def floor;
        twill_collider_defaults(&floor, sizeof floor);
        floor.shape = TWILL_SHAPE_PLANE;
        floor.friction = scene.fabric.friction;
        twill_collider *collider = nullptr;
        check(twill_collider_create(world(), &floor, &collider, last_error()));
    }
}

void TwillRun::add_copy(Vec3 offset) {
    Copy copy{offset, nullptr, std::vector<twill_collider *>(scene_.capsules)};
    check(twill_cloth_create(world(), pattern_.get(), &settings_, &copy.cloth, last_error()));
    const twill_transform place = shifted({{0, 0, 0}, {0, 0, 0, 1}}, offset);
    if (!copies_.empty())
        check(twill_cloth_teleport(copy.cloth, &place, false, last_error()));
    if (!scene_.leash.empty())
        add_leash(copy.cloth, scene_.leash);
    for (uint32_t bone = 0; bone < scene_.capsules; bone++) {
        twill_collider_def def;
        twill_collider_defaults(&def, sizeof def);
        figure_capsule(bone, &def);
        def.transform = place;
        check(twill_collider_create(world(), &def, &copy.capsules[bone], last_error()));
    }
    copies_.push_back(copy);
}

twill_cloth *TwillRun::add_cloth(const Mesh &mesh) {
    Scene other = scene_;
    other.mesh = mesh;
    other.pins.clear();
    twill_cloth *added = nullptr;
    check(twill_cloth_create(world(), bake(other).get(), &settings_, &added, last_error()));
    return added;
}

void TwillRun::pose_copy(const Copy &copy, const Pose &pose) {
    const twill_transform chest = shifted(pose[FIGURE_CHEST], copy.offset);
    const size_t moved = scene_.leash_scale > 0 ? scene_.pins.size() : 0;
    for (size_t i = 0; i < moved; i++)
        pin_targets_[i] = transformed(chest, scene_.mesh.points[scene_.pins[i]]);
    check(twill_cloth_move_pins(copy.cloth, scene_.pins.data(), &pin_targets_[0].x, 0,
                                uint32_t(moved), last_error()));
    if (!scene_.leash.empty()) {
        float matrix[16];
        figure_matrix(&chest, matrix);
        check(twill_cloth_set_joints(copy.cloth, matrix, 1, last_error()));
    }
    for (size_t bone = 0; bone < copy.capsules.size(); bone++) {
        const twill_transform place = shifted(pose[bone], copy.offset);
        check(twill_collider_move(copy.capsules[bone], &place, last_error()));
    }
}

void TwillRun::step(const Pose &pose) {
    if (scene_.worn)
        for (const Copy &copy : copies_)
            pose_copy(copy, pose);
    check(twill_world_step(world(), frame_seconds, last_error()));
}

Points TwillRun::positions() {
    return positions_of(cloth(), scene_.mesh.points.size());
}

twill_health TwillRun::health() const {
    twill_health health{};
    health.size = sizeof health;
    check(twill_cloth_get_health(cloth(), &health, last_error()));
    return health;
}

Budget TwillRun::budget() {
    const twill_health now = health();
    return {now.substeps, now.iterations};
}

twill_profile TwillRun::profile() const {
    twill_profile profile{};
    profile.size = sizeof profile;
    check(twill_world_get_profile(world(), &profile, last_error()));
    return profile;
}

size_t TwillRun::bytes() const {
    twill_pattern_info info{};
    info.size = sizeof info;
    check(twill_pattern_get_info(pattern_.get(), &info, last_error()));
    return info.bytes + health().bytes;
}
