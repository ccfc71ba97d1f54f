#include "rigid.hpp"

#include <btBulletDynamicsCommon.h>

#include <cmath>

namespace {

btVector3 to_bullet(Vec3 p) {
    return {p.x, p.y, p.z};
}

std::unique_ptr<btCollisionShape> shape_of(const Solid &solid) {
    if (solid.kind == Solid::sphere)
        return std::make_unique<btSphereShape>(solid.half.x);
    if (solid.kind == Solid::capsule)
        return std::make_unique<btCapsuleShape>(solid.half.x, 2 * solid.half.y);
    if (solid.kind == Solid::box)
        return std::make_unique<btBoxShape>(to_bullet(solid.half));
    // Its margin lies outside the points.
    auto hull = std::make_unique<btConvexHullShape>();
    for (const Vec3 corner : solid.corners())
        hull->addPoint(to_bullet(corner) * (1 - hull->getMargin() / solid.half.x));
    return hull;
}

class BulletSolids final : public SolidRun {
  public:
    BulletSolids(const SolidScene &scene, Budget budget)
        : friction_(scene.friction), substeps_(budget.substeps), walls_(scene.walls.size()) {
        world_.setGravity({0, -gravity, 0});
        world_.getSolverInfo().m_numIterations = int(budget.iterations);
        for (const Solid &wall : scene.walls)
            add(wall, 0, true);
        for (const Solid &solid : scene.solids)
            add(solid, solid.mass, scene.collides);
        for (const auto &[a, b, anchor] : scene.pivots) {
            const btVector3 arm = to_bullet(anchor - scene.solids[a].position);
            joints_.push_back(
                b == Pivot::world
                    ? std::make_unique<btPoint2PointConstraint>(*bodies_[walls_ + a], arm)
                    : std::make_unique<btPoint2PointConstraint>(
                          *bodies_[walls_ + a], *bodies_[walls_ + b], arm,
                          to_bullet(anchor - scene.solids[b].position)));
            world_.addConstraint(joints_.back().get());
        }
    }

    void step() override {
        for (uint32_t s = 0; s < substeps_; s++)
            world_.stepSimulation(frame_seconds / float(substeps_), 0);
    }

    std::vector<Placing> placings() override {
        std::vector<Placing> all;
        for (size_t k = walls_; k < bodies_.size(); k++) {
            const btVector3 p = bodies_[k]->getCenterOfMassPosition();
            const btQuaternion q = bodies_[k]->getOrientation();
            all.push_back({{p.x(), p.y(), p.z()}, {q.x(), q.y(), q.z(), q.w()}});
        }
        return all;
    }

  private:
    void add(const Solid &solid, float mass, bool collides) {
        shapes_.push_back(shape_of(solid));
        btVector3 inertia(0, 0, 0);
        shapes_.back()->calculateLocalInertia(mass, inertia);
        btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, shapes_.back().get(), inertia);
        info.m_startWorldTransform.setOrigin(to_bullet(solid.position));
        info.m_friction = std::sqrt(friction_); // a pair takes the product
        bodies_.push_back(std::make_unique<btRigidBody>(info));
        bodies_.back()->setLinearVelocity(to_bullet(solid.velocity));
        if (mass > 0)
            bodies_.back()->setActivationState(DISABLE_DEACTIVATION);
        if (collides)
            world_.addRigidBody(bodies_.back().get());
        else
            world_.addRigidBody(bodies_.back().get(), 0, 0);
    }

    float friction_;
    uint32_t substeps_;
    size_t walls_;
    std::vector<std::unique_ptr<btCollisionShape>> shapes_;
    std::vector<std::unique_ptr<btRigidBody>> bodies_;
    std::vector<std::unique_ptr<btPoint2PointConstraint>> joints_;
    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btDbvtBroadphase broad_;
    btSequentialImpulseConstraintSolver solver_;
    btDiscreteDynamicsWorld world_{&dispatcher_, &broad_, &solver_, &configuration_};
};

} // namespace

RigidEngine bullet_bodies() {
    return {"bullet",
            [](const SolidScene &scene, Budget budget) -> std::unique_ptr<SolidRun> {
                return std::make_unique<BulletSolids>(scene, budget);
            },
            {{1, 4}, {1, 10}, {1, 20}, {2, 10}, {4, 10}, {8, 10}, {16, 10}, {32, 10}}};
}
