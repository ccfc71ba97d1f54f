#include "engine.hpp"
#include "springs.hpp"

#include <BulletSoftBody/btSoftBody.h>

namespace {

// The soft body steps by itself, since a dynamics world would only add collision work.
class BulletRun final : public Simulation {
  public:
    BulletRun(const Scene &scene, Budget budget) : budget_(budget) {
        const Springs springs(scene);
        std::vector<btVector3> points;
        std::vector<btScalar> masses;
        for (size_t i = 0; i < scene.mesh.points.size(); i++) {
            const Vec3 p = scene.mesh.points[i];
            points.emplace_back(p.x, p.y, p.z);
            masses.push_back(springs.inverse_masses[i] > 0 ? 1 / springs.inverse_masses[i] : 0);
        }
        info_.m_gravity = {0, -gravity, 0};
        info_.m_sparsesdf.Initialize();
        body_ =
            std::make_unique<btSoftBody>(&info_, int(points.size()), points.data(), masses.data());
        body_->m_cfg.piterations = int(budget.iterations);
        body_->m_cfg.collisions = 0;

        btSoftBody::Material *weak = body_->appendMaterial();
        weak->m_kLST = springs.bend_share(substep()) / float(budget.iterations);
        add_links(springs.bend, weak);
        add_links(springs.stretch, body_->m_materials[0]);
        // Huge leaves spare it from refitting its tree of nodes, which nothing here reads.
        for (int i = 0; i < body_->m_nodes.size(); i++) {
            btDbvtVolume everywhere = btDbvtVolume::FromCR({0, 0, 0}, 1e4F);
            body_->m_ndbvt.update(body_->m_nodes[i].m_leaf, everywhere);
        }
    }

    void step(const Pose & /*pose*/) override {
        for (uint32_t i = 0; i < budget_.substeps; i++) {
            body_->predictMotion(substep());
            body_->solveConstraints();
        }
    }

    Points positions() override {
        Points points;
        for (int i = 0; i < body_->m_nodes.size(); i++) {
            const btVector3 &p = body_->m_nodes[i].m_x;
            points.push_back({p.x(), p.y(), p.z()});
        }
        return points;
    }

    Budget budget() override {
        return budget_;
    }

  private:
    float substep() const {
        return frame_seconds / float(budget_.substeps);
    }

    void add_links(const std::vector<std::vector<Edge>> &colours, btSoftBody::Material *material) {
        for (const std::vector<Edge> &colour : colours)
            for (const auto &[a, b] : colour)
                body_->appendLink(int(a), int(b), material);
    }

    Budget budget_;
    btSoftBodyWorldInfo info_;
    std::unique_ptr<btSoftBody> body_;
};

} // namespace

Engine bullet_engine() {
    Engine engine{"bullet",
                  "Bullet " + std::to_string(btGetVersion() / 100) + "." +
                      std::to_string(btGetVersion() % 100) +
                      ", links in colour order, collisions off",
                  {},
                  [](const Scene &scene) { return !scene.has_contact() && !scene.worn; }};
    for (const uint32_t iterations : {3U, 2U, 4U})
        engine.variants.emplace_back([iterations](const Scene &scene, uint32_t substeps) {
            return std::make_unique<BulletRun>(scene, Budget{substeps, iterations});
        });
    return engine;
}
