// What it costs to put cloth on a character.
#include "suite.hpp"

#include <algorithm>

namespace {

constexpr float full_turn = 6.2831853F;

// A surface around a vertical axis at x = `centre`, from `top` down to `bottom`, facing outward.
Mesh tube(uint32_t around, uint32_t down, float centre, float top, float bottom,
          const std::function<float(float)> &radius) {
    return cleaned(grid(around + 1, down, [&](float u, float v) {
        const float angle = u < 1 ? full_turn * u : 0;
        return Vec3{centre + radius(v) * std::sin(angle), top + (bottom - top) * v,
                    radius(v) * std::cos(angle)};
    }));
}

// A trunk and two legs in 25,000 triangles, skinned to the running figure.
class Body {
  public:
    Body() {
        const auto closed = [](float radius) {
            return [radius](float v) { return radius * std::sqrt(1 - std::pow(2 * v - 1, 8.0F)); };
        };
        add(tube(73, 62, 0, 1.55F, 0.82F, closed(0.16F)), hips);
        add(tube(40, 105, -0.09F, 1, 0.05F, closed(0.07F)), left_thigh);
        add(tube(40, 104, 0.09F, 1, 0.05F, closed(0.07F)), left_thigh + 1);
        posed_ = standing_.points;
    }

    twill_collider *collider_in(twill_world *world) const {
        twill_collider_def def;
        twill_collider_defaults(&def, sizeof def);
        def.shape = TWILL_SHAPE_MESH;
        def.positions = &standing_.points[0].x;
        def.vertex_count = uint32_t(standing_.points.size());
        def.triangles = standing_.triangles[0].data();
        def.triangle_count = uint32_t(standing_.triangles.size());
        twill_collider *collider = nullptr;
        check(twill_collider_create(world, &def, &collider, last_error()));
        return collider;
    }

    void skin(const Pose &pose) {
        root_.translation[2] = pose[hips].translation[2];
        for (size_t i = 0; i < posed_.size(); i++) {
            const Vec3 p = standing_.points[i];
            const uint32_t bone = bones_[i];
            const float thigh = bone == hips ? 0 : std::clamp((1 - p.y) / 0.2F, 0.0F, 1.0F);
            const float shin = bone == hips ? 0 : std::clamp((0.62F - p.y) / 0.2F, 0.0F, 1.0F);
            posed_[i] = (1 - thigh) * transformed(pose[hips], p) +
                        (thigh - shin) * transformed(pose[bone], p) +
                        shin * transformed(pose[bone + 2], p) - Vec3{0, 0, root_.translation[2]};
        }
    }

    void hand_to(twill_collider *collider) const {
        check(twill_collider_move(collider, &root_, last_error()));
        check(twill_collider_deform(collider, &posed_[0].x, 0, last_error()));
    }

    // How many of the cloth's edges pass through the body.
    uint32_t crossed_by(const Mesh &cloth, const Points &positions) const {
        Points both;
        for (const Vec3 &p : posed_)
            both.push_back(transformed(root_, p));
        both.insert(both.end(), positions.begin(), positions.end());
        std::vector<Edge> pairs = edges(cloth);
        for (Edge &edge : pairs)
            edge = {edge[0] + uint32_t(posed_.size()), edge[1] + uint32_t(posed_.size())};
        return crossings(standing_, pairs, both);
    }

    size_t triangle_count() const {
        return standing_.triangles.size();
    }

  private:
    // In the figure, a shin comes two bones after its thigh.
    static constexpr uint32_t hips = 1, left_thigh = 2;

    void add(const Mesh &part, uint32_t bone) {
        const auto first = uint32_t(standing_.points.size());
        standing_.points.insert(standing_.points.end(), part.points.begin(), part.points.end());
        bones_.resize(standing_.points.size(), bone);
        for (const Triangle &t : part.triangles)
            standing_.triangles.push_back({first + t[0], first + t[1], first + t[2]});
    }

    Mesh standing_;
    Indices bones_;
    Points posed_;
    twill_transform root_{{0, 0, 0}, {0, 0, 0, 1}};
};

Scene skirt() {
    Scene scene = plain_scene(
        "skirt", tube(40, 25, 0, 1.05F, 0.5F, [](float v) { return 0.17F + 0.25F * v; }));
    scene.pins = vertices_where(scene.mesh, [](Vec3 p) { return p.y > 1.049F; });
    scene.worn = true;
    return scene;
}

Figures time_skirt_on_body(const TwillOptions &options) {
    const Scene scene = skirt();
    TwillRun run(scene, options);
    Body body;
    twill_collider *collider = body.collider_in(run.world());
    Figures figures = time_frames(
        run, scene.frames, [&](uint32_t frame) { body.skin(pose_after(frame)); },
        [&](uint32_t /*frame*/) { body.hand_to(collider); });
    figures["triangles"] = double(body.triangle_count());
    figures["crossings"] = body.crossed_by(scene.mesh, run.positions());
    figures["contacts"] = double(run.profile().contacts);
    return figures;
}

} // namespace

void add_cape() {
    compare_costs(
        "a 32 x 32 cape with leashes, tethers, wind and 16 capsules over the bare cape",
        [](const TwillOptions &options) { return time_scene(full_cape(), options); },
        [](const TwillOptions &options) { return time_scene(bare_cape(), options); }, {2, 20});
}

void add_skirt() {
    compare_costs(
        "a 1,000-particle skirt on a deforming body over the bare skirt", time_skirt_on_body,
        [](const TwillOptions &options) { return time_scene(skirt(), options); }, {2, 20});
}
