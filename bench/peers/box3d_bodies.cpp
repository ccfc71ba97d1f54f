#include "rigid.hpp"

#include <box3d/box3d.h>

namespace {

// Box3D lowers this to the stiffest that its substeps allow.
constexpr float stiffest_hertz = 1e4F;

b3Vec3 to_box3d(Vec3 p) {
    return {p.x, p.y, p.z};
}

class Box3dSolids final : public SolidRun {
  public:
    Box3dSolids(const SolidScene &scene, Budget budget)
        : friction_(scene.friction), substeps_(int(budget.substeps)) {
        b3WorldDef def = b3DefaultWorldDef();
        def.gravity = {0, -gravity, 0};
        def.enableSleep = def.enableContinuous = false;
        def.contactHertz = stiffest_hertz;
        world_ = b3CreateWorld(&def);
        const b3BodyDef still = b3DefaultBodyDef();
        const b3BodyId fixed = b3CreateBody(world_, &still);
        for (const Solid &wall : scene.walls)
            add(wall, b3_staticBody, true);
        for (const Solid &solid : scene.solids)
            bodies_.push_back(add(solid, b3_dynamicBody, scene.collides));
        for (const auto &[a, b, anchor] : scene.pivots) {
            b3SphericalJointDef joint = b3DefaultSphericalJointDef();
            joint.base.bodyIdA = b == Pivot::world ? fixed : bodies_[b];
            joint.base.bodyIdB = bodies_[a];
            joint.base.localFrameA.p =
                to_box3d(b == Pivot::world ? anchor : anchor - scene.solids[b].position);
            joint.base.localFrameB.p = to_box3d(anchor - scene.solids[a].position);
            joint.base.constraintHertz = stiffest_hertz;
            b3CreateSphericalJoint(world_, &joint);
        }
    }

    ~Box3dSolids() override {
        b3DestroyWorld(world_);
    }

    void step() override {
        b3World_Step(world_, frame_seconds, substeps_);
    }

    std::vector<Placing> placings() override {
        std::vector<Placing> all;
        for (const b3BodyId body : bodies_) {
            const b3Pos p = b3Body_GetPosition(body);
            const b3Quat q = b3Body_GetRotation(body);
            all.push_back({{p.x, p.y, p.z}, {q.v.x, q.v.y, q.v.z, q.s}});
        }
        return all;
    }

  private:
    b3BodyId add(const Solid &solid, b3BodyType type, bool collides) {
        b3BodyDef def = b3DefaultBodyDef();
        def.type = type;
        def.position = {solid.position.x, solid.position.y, solid.position.z};
        def.linearVelocity = to_box3d(solid.velocity);
        const b3BodyId body = b3CreateBody(world_, &def);
        b3ShapeDef shape = b3DefaultShapeDef();
        shape.baseMaterial.friction = friction_;
        if (!collides)
            shape.filter.maskBits = 0;
        const auto [x, y, z] = solid.half;
        b3ShapeId made{};
        if (solid.kind == Solid::sphere) {
            const b3Sphere sphere{{0, 0, 0}, x};
            made = b3CreateSphereShape(body, &shape, &sphere);
        } else if (solid.kind == Solid::capsule) {
            const b3Capsule capsule{{0, -y, 0}, {0, y, 0}, x};
            made = b3CreateCapsuleShape(body, &shape, &capsule);
        } else if (solid.kind == Solid::box) {
            const b3BoxHull box = b3MakeBoxHull(x, y, z);
            made = b3CreateHullShape(body, &shape, &box.base);
        } else {
            std::vector<b3Vec3> points;
            for (const Vec3 corner : solid.corners())
                points.push_back(to_box3d(corner));
            b3HullData *hull = b3CreateHull(points.data(), 6, 6);
            made = b3CreateHullShape(body, &shape, hull);
            b3DestroyHull(hull);
        }
        if (type == b3_dynamicBody)
            b3Shape_SetDensity(made, shape.density * solid.mass / b3Body_GetMass(body), true);
        return body;
    }

    float friction_;
    int substeps_;
    b3WorldId world_{};
    std::vector<b3BodyId> bodies_;
};

} // namespace

RigidEngine box3d_bodies() {
    RigidEngine engine{"box3d",
                       [](const SolidScene &scene, Budget budget) -> std::unique_ptr<SolidRun> {
                           return std::make_unique<Box3dSolids>(scene, budget);
                       },
                       {}};
    for (const uint32_t substeps : {1U, 2U, 3U, 4U, 6U, 8U, 12U, 16U, 24U, 32U, 48U, 64U})
        engine.ladder.push_back({substeps, 1});
    return engine;
}
