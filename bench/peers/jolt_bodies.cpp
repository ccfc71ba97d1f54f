#include "rigid.hpp"

// Jolt's other headers need this one first.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <stdexcept>

namespace {

enum : JPH::ObjectLayer {
    wall_layer,
    solid_layer,
    ghost_layer // meets nothing
};

struct Layers : JPH::BroadPhaseLayerInterface,
                JPH::ObjectVsBroadPhaseLayerFilter,
                JPH::ObjectLayerPairFilter {
    [[nodiscard]] JPH::uint GetNumBroadPhaseLayers() const override {
        return 2;
    }
    [[nodiscard]] JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
        return JPH::BroadPhaseLayer(layer == wall_layer ? 0 : 1);
    }
    [[nodiscard]] bool ShouldCollide(JPH::ObjectLayer layer,
                                     JPH::BroadPhaseLayer /*other*/) const override {
        return layer == solid_layer;
    }
    [[nodiscard]] bool ShouldCollide(JPH::ObjectLayer layer,
                                     JPH::ObjectLayer other) const override {
        return layer == solid_layer || other == solid_layer;
    }
};

JPH::Vec3 to_jolt(Vec3 p) {
    return {p.x, p.y, p.z};
}

JPH::RefConst<JPH::Shape> shape_of(const Solid &solid) {
    if (solid.kind == Solid::sphere)
        return new JPH::SphereShape(solid.half.x);
    if (solid.kind == Solid::capsule)
        return new JPH::CapsuleShape(solid.half.y, solid.half.x);
    if (solid.kind == Solid::box)
        return new JPH::BoxShape(to_jolt(solid.half));
    JPH::Array<JPH::Vec3> points;
    for (const Vec3 corner : solid.corners())
        points.push_back(to_jolt(corner));
    return JPH::ConvexHullShapeSettings(points).Create().Get();
}

class JoltSolids final : public SolidRun {
  public:
    JoltSolids(const SolidScene &scene, Budget budget)
        : friction_(scene.friction), substeps_(int(budget.substeps)) {
        const auto count = JPH::uint(scene.solids.size() + scene.walls.size());
        system_.Init(count, 0, 32 * count, scene.collides ? 16 * count : 1, layers_, layers_,
                     layers_);
        system_.SetGravity({0, -gravity, 0});
        JPH::PhysicsSettings settings;
        settings.mNumVelocitySteps = budget.iterations;
        settings.mNumPositionSteps = budget.iterations < 10 ? 1 : 2;
        settings.mPenetrationSlop = 0.001F; // its own 20 mm would be over every limit
        settings.mAllowSleeping = false;
        settings.mUseLargeIslandSplitter = false; // that serves threads
        system_.SetPhysicsSettings(settings);
        for (const Solid &wall : scene.walls)
            add(wall, wall_layer);
        for (const Solid &solid : scene.solids)
            bodies_.push_back(add(solid, scene.collides ? solid_layer : ghost_layer));
        for (const auto &[a, b, anchor] : scene.pivots) {
            JPH::PointConstraintSettings point;
            point.mPoint1 = point.mPoint2 = to_jolt(anchor);
            system_.AddConstraint(point.Create(
                b == Pivot::world ? JPH::Body::sFixedToWorld : *bodies_[b], *bodies_[a]));
        }
        system_.OptimizeBroadPhase();
    }

    void step() override {
        if (system_.Update(frame_seconds, substeps_, &scratch_, &jobs_) !=
            JPH::EPhysicsUpdateError::None)
            throw std::runtime_error("Jolt ran out of room for contacts");
    }

    std::vector<Placing> placings() override {
        std::vector<Placing> all;
        for (const JPH::Body *body : bodies_) {
            const JPH::RVec3 p = body->GetPosition();
            const JPH::Quat q = body->GetRotation();
            all.push_back(
                {{p.GetX(), p.GetY(), p.GetZ()}, {q.GetX(), q.GetY(), q.GetZ(), q.GetW()}});
        }
        return all;
    }

  private:
    JPH::Body *add(const Solid &solid, JPH::ObjectLayer layer) {
        const bool moves = layer != wall_layer;
        if (moves && shapes_[solid.kind] == nullptr)
            shapes_[solid.kind] = shape_of(solid);
        JPH::BodyCreationSettings def(moves ? shapes_[solid.kind] : shape_of(solid),
                                      to_jolt(solid.position), JPH::Quat::sIdentity(),
                                      moves ? JPH::EMotionType::Dynamic : JPH::EMotionType::Static,
                                      layer);
        def.mFriction = friction_;
        def.mLinearDamping = def.mAngularDamping = 0;
        def.mLinearVelocity = to_jolt(solid.velocity);
        def.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
        def.mMassPropertiesOverride.mMass = solid.mass;
        JPH::BodyInterface &bodies = system_.GetBodyInterfaceNoLock();
        JPH::Body *body = bodies.CreateBody(def);
        bodies.AddBody(body->GetID(),
                       moves ? JPH::EActivation::Activate : JPH::EActivation::DontActivate);
        return body;
    }

    float friction_;
    int substeps_;
    Layers layers_;
    JPH::TempAllocatorImpl scratch_{256 << 20};
    JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
    JPH::PhysicsSystem system_;
    std::array<JPH::RefConst<JPH::Shape>, 4> shapes_; // a scene's bodies of one kind are alike
    std::vector<JPH::Body *> bodies_;
};

} // namespace

RigidEngine jolt_bodies() {
    if (JPH::Factory::sInstance == nullptr) {
        JPH::RegisterDefaultAllocator();
        JPH::Factory::sInstance = new JPH::Factory;
        JPH::RegisterTypes();
    }
    return {"jolt",
            [](const SolidScene &scene, Budget budget) -> std::unique_ptr<SolidRun> {
                return std::make_unique<JoltSolids>(scene, budget);
            },
            {{1, 2},
             {1, 4},
             {1, 6},
             {1, 10},
             {1, 20},
             {2, 10},
             {3, 10},
             {4, 10},
             {8, 10},
             {16, 10},
             {32, 10}}};
}
