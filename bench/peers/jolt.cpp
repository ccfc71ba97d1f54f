#include "engine.hpp"
#include "springs.hpp"

// Jolt's other headers need this one first.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>
#include <Jolt/Physics/SoftBody/SoftBodyMotionProperties.h>
#include <Jolt/RegisterTypes.h>

namespace {

using Shared = JPH::SoftBodySharedSettings;

enum : JPH::ObjectLayer {
    bone_layer,
    cloth_layer
};

// Cloth meets bones, and nothing else meets anything.
struct Layers : JPH::BroadPhaseLayerInterface,
                JPH::ObjectVsBroadPhaseLayerFilter,
                JPH::ObjectLayerPairFilter {
    JPH::uint GetNumBroadPhaseLayers() const override {
        return 2;
    }
    JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
        return JPH::BroadPhaseLayer(uint8_t(layer));
    }
    bool ShouldCollide(JPH::ObjectLayer layer, JPH::BroadPhaseLayer other) const override {
        return layer == cloth_layer && other.GetValue() == bone_layer;
    }
    bool ShouldCollide(JPH::ObjectLayer layer, JPH::ObjectLayer other) const override {
        return layer != other;
    }
};

JPH::Vec3 to_jolt(Vec3 p) {
    return {p.x, p.y, p.z};
}

JPH::Mat44 to_jolt(const twill_transform &transform) {
    const float *q = transform.rotation, *t = transform.translation;
    return JPH::Mat44::sRotationTranslation({q[0], q[1], q[2], q[3]}, {t[0], t[1], t[2]});
}

void add_skin(Shared &shared, const Scene &scene) {
    shared.mInvBindMatrices.emplace_back(0, JPH::Mat44::sIdentity());
    for (uint32_t i = 0; i < shared.mVertices.size(); i++) {
        const bool pinned = shared.mVertices[i].mInvMass == 0;
        if (!pinned && scene.leash.empty())
            continue;
        Shared::Skinned skinned(i, pinned ? 0 : scene.leash[i], FLT_MAX, 40);
        skinned.mWeights[0] = {0, 1};
        shared.mSkinnedConstraints.push_back(skinned);
    }
    shared.CalculateSkinnedConstraintNormals();
}

struct Setup {
    float softness; // a little compliance can steady Jolt: this is a share of an edge's 2 h^2 / m
    bool own_order; // of the edges
};

JPH::Ref<Shared> cloth_settings(const Scene &scene, float h, Setup setup) {
    const Springs springs(scene);
    JPH::Ref<Shared> shared = new Shared;
    for (size_t i = 0; i < scene.mesh.points.size(); i++) {
        const Vec3 p = scene.mesh.points[i];
        shared->mVertices.emplace_back(JPH::Float3(p.x, p.y, p.z), JPH::Float3(0, 0, 0),
                                       springs.inverse_masses[i]);
    }
    for (const Triangle &t : scene.mesh.triangles)
        shared->AddFace({t[0], t[1], t[2]});
    if (scene.tethers) {
        const Shared::VertexAttributes tied(0, 0, FLT_MAX, Shared::ELRAType::GeodesicDistance);
        shared->CreateConstraints(&tied, 1, Shared::EBendType::None);
    }
    if (scene.worn)
        add_skin(*shared, scene);

    JPH::Array<Shared::Edge> by_colour;
    const auto add = [&](const std::vector<std::vector<Edge>> &colours, float compliance) {
        for (const std::vector<Edge> &colour : colours)
            for (const auto &[a, b] : colour)
                by_colour.emplace_back(a, b, compliance);
    };
    add(springs.bend, 1 / springs.bend_stiffness);
    add(springs.stretch, setup.softness * 2 / springs.mean_mass * h * h);
    shared->mEdgeConstraints = by_colour;
    shared->CalculateEdgeLengths();
    by_colour = shared->mEdgeConstraints;
    shared->Optimize();
    // Optimize chains edges that wait on each other, so colour order is faster, and is safe on one
    // thread. But Jolt solves skin and tethers between its own groups of edges, which colour order
    // does not keep. So both orders are tried, and Jolt is given the better.
    if (!setup.own_order)
        shared->mEdgeConstraints = by_colour;
    return shared;
}

class JoltRun final : public Simulation {
  public:
    JoltRun(const Scene &scene, uint32_t substeps, Setup setup)
        : worn_(scene.worn), simulated_(scene.leash_scale > 0), substeps_(substeps) {
        system_.Init(scene.copies * (scene.capsules + 1), 0, 1024, 1024, layers_, layers_, layers_);
        system_.SetGravity({0, -gravity, 0});
        const JPH::Ref<Shared> shared =
            cloth_settings(scene, frame_seconds / float(substeps), setup);
        for (uint32_t i = 0; i < scene.copies; i++) {
            const JPH::Vec3 offset = to_jolt(copy_offset(i));
            JPH::SoftBodyCreationSettings cloth(shared, offset, JPH::Quat::sIdentity(),
                                                cloth_layer);
            cloth.mNumIterations = substeps;
            cloth.mLinearDamping = 0;
            cloth.mFriction = scene.fabric.friction;
            cloth.mVertexRadius = scene.fabric.thickness / 2;
            cloth.mUpdatePosition = scene.worn;
            cloth.mAllowSleeping = false;
            cloths_.push_back(bodies().CreateSoftBody(cloth));
            motion(*cloths_.back()).SetSkinnedMaxDistanceMultiplier(scene.leash_scale);
            bodies().AddBody(cloths_.back()->GetID(), simulated_ ? JPH::EActivation::Activate
                                                                 : JPH::EActivation::DontActivate);
            for (uint32_t bone = 0; bone < scene.capsules; bone++)
                add_bone(bone, offset);
        }
        system_.OptimizeBroadPhase();
        if (worn_)
            skin(pose_after(0), true);
    }

    // Cloth that only follows its skin is put on it, and is left out of the simulation.
    void step(const Pose &pose) override {
        if (worn_)
            skin(pose, !simulated_);
        for (const Bone &bone : bones_) {
            const JPH::Mat44 place = to_jolt(pose[bone.index]) * bone.standing;
            bone.body->MoveKinematic(place.GetTranslation() + bone.offset, place.GetQuaternion(),
                                     frame_seconds);
        }
        system_.Update(frame_seconds, 1, &scratch_, &jobs_);
    }

    Points positions() override {
        Points points;
        for (const JPH::SoftBodyVertex &vertex : motion(*cloths_[0]).GetVertices()) {
            const JPH::Vec3 p = cloths_[0]->GetCenterOfMassTransform() * vertex.mPosition;
            points.push_back({p.GetX(), p.GetY(), p.GetZ()});
        }
        return points;
    }

    Budget budget() override {
        return {substeps_, 1};
    }

  private:
    struct Bone {
        JPH::Mat44 standing;
        JPH::Vec3 offset;
        JPH::Body *body;
        uint32_t index;
    };

    JPH::BodyInterface &bodies() {
        return system_.GetBodyInterfaceNoLock();
    }

    static JPH::SoftBodyMotionProperties &motion(JPH::Body &cloth) {
        return *static_cast<JPH::SoftBodyMotionProperties *>(cloth.GetMotionProperties());
    }

    void add_bone(uint32_t index, JPH::Vec3 offset) {
        twill_collider_def def{};
        figure_capsule(index, &def);
        const JPH::Vec3 a(def.a[0], def.a[1], def.a[2]), b(def.b[0], def.b[1], def.b[2]);
        const JPH::Quat turn = JPH::Quat::sFromTo(JPH::Vec3::sAxisY(), b - a);
        JPH::BodyCreationSettings settings(new JPH::CapsuleShape((b - a).Length() / 2, def.radius),
                                           (a + b) / 2 + offset, turn, JPH::EMotionType::Kinematic,
                                           bone_layer);
        settings.mAllowSleeping = false;
        settings.mFriction = 0.4F;
        JPH::Body *body = bodies().CreateBody(settings);
        bodies().AddBody(body->GetID(), JPH::EActivation::Activate);
        bones_.push_back(
            {JPH::Mat44::sRotationTranslation(turn, (a + b) / 2), offset, body, index});
    }

    void skin(const Pose &pose, bool snap) {
        for (uint32_t i = 0; i < cloths_.size(); i++) {
            const JPH::Mat44 centre = cloths_[i]->GetCenterOfMassTransform();
            const JPH::Mat44 joint =
                centre.InversedRotationTranslation() *
                to_jolt(pose[FIGURE_CHEST]).PostTranslated(to_jolt(copy_offset(i)));
            motion(*cloths_[i]).SkinVertices(centre, &joint, 1, snap, scratch_);
        }
    }

    bool worn_, simulated_;
    uint32_t substeps_;
    Layers layers_;
    JPH::TempAllocatorImpl scratch_{32U << 20U};
    JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
    JPH::PhysicsSystem system_;
    std::vector<JPH::Body *> cloths_;
    std::vector<Bone> bones_;
};

} // namespace

Engine jolt_engine() {
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory;
    JPH::RegisterTypes();
    Engine engine{"jolt",
                  "Jolt " + std::to_string(JPH_VERSION_MAJOR) + "." +
                      std::to_string(JPH_VERSION_MINOR) +
                      ", edges in colour order or its own; it has no air",
                  {},
                  [](const Scene &scene) { return !scene.floor && !scene.self_contact; }};
    for (const bool own_order : {false, true})
        for (const float softness : {0.0F, 0.1F, 0.2F})
            engine.variants.emplace_back([=](const Scene &scene, uint32_t substeps) {
                return std::make_unique<JoltRun>(scene, substeps, Setup{softness, own_order});
            });
    return engine;
}
