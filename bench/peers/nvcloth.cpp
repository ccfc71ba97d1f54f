#include "engine.hpp"
#include "springs.hpp"

#include <NvCloth/Callbacks.h>
#include <NvCloth/Cloth.h>
#include <NvCloth/Fabric.h>
#include <NvCloth/Factory.h>
#include <NvCloth/Solver.h>
#include <NvClothExt/ClothTetherCooker.h>
#include <foundation/PxErrorCallback.h>
#include <foundation/PxVec4.h>

#include <cstdio>
#include <cstdlib>

// NvCloth sets this constant when it chooses its AVX kernel. A build without that kernel lacks it.
namespace avx {
extern float sOne[8] __attribute__((weak));
}

namespace {

namespace nvc = nv::cloth;
using physx::PxVec3;
using physx::PxVec4;

struct Host : physx::PxAllocatorCallback, physx::PxErrorCallback {
    void *allocate(size_t bytes, const char * /*type*/, const char * /*file*/,
                   int /*line*/) override {
        return std::malloc(bytes);
    }
    void deallocate(void *memory) override {
        std::free(memory);
    }
    void reportError(physx::PxErrorCode::Enum /*code*/, const char *message, const char * /*file*/,
                     int /*line*/) override {
        std::fprintf(stderr, "NvCloth: %s\n", message);
    }
};

template <typename T> nvc::Range<const T> range(const std::vector<T> &items) {
    return {items.data(), items.data() + items.size()};
}

PxVec4 with_w(Vec3 p, float w) {
    return {p.x, p.y, p.z, w};
}

void cook_tethers(const Mesh &mesh, const Springs &springs, Indices &anchors,
                  std::vector<float> &lengths) {
    const auto describe = [](nvc::BoundedData &data, const auto &items) {
        data.data = items.data();
        data.stride = sizeof items[0];
        data.count = uint32_t(items.size());
    };
    nvc::ClothMeshDesc desc;
    describe(desc.points, mesh.points);
    describe(desc.triangles, mesh.triangles);
    describe(desc.invMasses, springs.inverse_masses);
    for (const auto create : {NvClothCreateGeodesicTetherCooker, NvClothCreateSimpleTetherCooker}) {
        const std::unique_ptr<nvc::ClothTetherCooker> cooker(create());
        if (!cooker->cook(desc) || cooker->getCookerStatus() != 0)
            continue;
        anchors.resize(cooker->getNbTethersPerParticle() * mesh.points.size());
        lengths.resize(anchors.size());
        cooker->getTetherData(anchors.data(), lengths.data());
        return;
    }
}

struct Extras {
    bool tethers = false;
    bool thick = false; // self collision keeps particles a whole cell apart
};

class NvClothRun final : public Simulation {
  public:
    NvClothRun(const Scene &scene, uint32_t substeps, Extras extras)
        : scene_(scene), substeps_(substeps), factory_(NvClothCreateFactoryCPU()),
          solver_(factory_->createSolver()) {
        const Springs springs(scene);
        create_fabric(springs, extras.tethers || scene.tethers);
        std::vector<PxVec4> particles;
        for (size_t i = 0; i < scene.mesh.points.size(); i++)
            particles.push_back(with_w(scene.mesh.points[i], springs.inverse_masses[i]));
        radii_ = scene.leash.empty() ? std::vector<float>(particles.size(), 1e6F) : scene.leash;
        for (const uint32_t pin : scene.pins)
            radii_[pin] = 0;

        for (uint32_t i = 0; i < scene.copies; i++) {
            nvc::Cloth *cloth = factory_->createCloth(range(particles), *fabric_);
            set_stiffness(*cloth, springs);
            set_surroundings(*cloth);
            if (scene.self_contact) {
                cloth->setSelfCollisionDistance(extras.thick ? springs.spacing
                                                             : scene.fabric.thickness);
                if (extras.thick)
                    cloth->setRestPositions(range(particles));
            }
            if (scene.worn)
                pose_cloth(*cloth, pose_after(0));
            solver_->addCloth(cloth);
            cloths_.push_back(cloth);
        }
    }

    ~NvClothRun() override {
        for (nvc::Cloth *cloth : cloths_) {
            solver_->removeCloth(cloth);
            delete cloth;
        }
        delete solver_;
        fabric_->decRefCount();
        NvClothDestroyFactory(factory_);
    }

    void step(const Pose &pose) override {
        if (scene_.worn)
            for (nvc::Cloth *cloth : cloths_)
                pose_cloth(*cloth, pose);
        solver_->beginSimulation(frame_seconds);
        for (int i = 0; i < solver_->getSimulationChunkCount(); i++)
            solver_->simulateChunk(i);
        solver_->endSimulation();
    }

    Points positions() override {
        const nvc::Cloth &cloth = *cloths_[0];
        const PxVec3 origin = cloth.getTranslation();
        Points points;
        for (const PxVec4 &p : cloth.getCurrentParticles())
            points.push_back({p.x + origin.x, p.y + origin.y, p.z + origin.z});
        return points;
    }

    Budget budget() override {
        return {substeps_, 1};
    }

  private:
    // Bending goes first, so that a substep ends on the constraints that strain is measured on.
    void create_fabric(const Springs &springs, bool tethers) {
        const Points &x = scene_.mesh.points;
        Indices phases, ends, pairs, anchors, corners;
        std::vector<float> rest, reach;
        for (const auto *kind : {&springs.bend, &springs.stretch})
            for (const std::vector<Edge> &colour : *kind) {
                for (const auto &[a, b] : colour) {
                    pairs.insert(pairs.end(), {a, b});
                    rest.push_back(length(x[a] - x[b]));
                }
                phases.push_back(uint32_t(ends.size()));
                ends.push_back(uint32_t(rest.size()));
            }
        for (const Triangle &t : scene_.mesh.triangles)
            corners.insert(corners.end(), t.begin(), t.end());
        if (tethers)
            cook_tethers(scene_.mesh, springs, anchors, reach);
        fabric_ =
            factory_->createFabric(uint32_t(x.size()), range(phases), range(ends), range(rest), {},
                                   range(pairs), range(anchors), range(reach), range(corners));
    }

    // At its default stiffness frequency of 10 Hz, a stiffness of 1 is far from rigid.
    void set_stiffness(nvc::Cloth &cloth, const Springs &springs) const {
        const float frequency = float(substeps_) / frame_seconds;
        cloth.setSolverFrequency(frequency);
        cloth.setStiffnessFrequency(frequency);
        std::vector<nvc::PhaseConfig> configs;
        for (uint32_t phase = 0; phase < fabric_->getNumPhases(); phase++) {
            configs.emplace_back(uint16_t(phase));
            if (phase < springs.bend.size())
                configs.back().mStiffness = springs.bend_share(1 / frequency);
        }
        cloth.setPhaseConfig(range(configs));
    }

    void set_surroundings(nvc::Cloth &cloth) const {
        cloth.setGravity({0, -gravity, 0});
        cloth.setWindVelocity({scene_.wind.x, scene_.wind.y, scene_.wind.z});
        cloth.setFluidDensity(1.2F);
        // Its coefficients are not the textbook's. This scale makes the forces match, which
        // check_air tests.
        const float scale = frame_seconds / float(substeps_) / 6;
        cloth.setDragCoefficient(scale * scene_.fabric.drag);
        cloth.setLiftCoefficient(scale * scene_.fabric.lift);
        cloth.setFriction(scene_.fabric.friction);
        if (scene_.floor) {
            cloth.setPlanes(range<PxVec4>({{0, 1, 0, -scene_.fabric.thickness / 2}}), 0, 0);
            cloth.setConvexes(range<uint32_t>({1}), 0, 0);
        }
    }

    // The cloth lives in a frame that follows the chest, as NvCloth intends.
    void pose_cloth(nvc::Cloth &cloth, const Pose &pose) {
        const float *shift = pose[FIGURE_CHEST].translation;
        const Vec3 origin{shift[0], shift[1], shift[2]};
        cloth.setTranslation({origin.x, origin.y, origin.z});
        const nvc::Range<PxVec4> limits = cloth.getMotionConstraints();
        for (uint32_t i = 0; i < limits.size(); i++) {
            const Vec3 rest = scene_.mesh.points[i];
            const bool free = radii_[i] >= 1e6F;
            limits[i] =
                with_w(free ? rest : transformed(pose[FIGURE_CHEST], rest) - origin, radii_[i]);
        }
        spheres_.clear();
        for (uint32_t bone = 0; bone < scene_.capsules; bone++) {
            twill_collider_def def{};
            figure_capsule(bone, &def);
            for (const float *end : {def.a, def.b})
                spheres_.push_back(
                    with_w(transformed(pose[bone], {end[0], end[1], end[2]}) - origin,
                           def.radius + scene_.fabric.thickness / 2));
        }
        cloth.setSpheres(range(spheres_), 0, cloth.getNumSpheres());
        for (uint32_t bone = cloth.getNumCapsules(); bone < scene_.capsules; bone++)
            cloth.setCapsules(range<uint32_t>({2 * bone, 2 * bone + 1}), bone, bone);
    }

    Scene scene_;
    uint32_t substeps_;
    nvc::Factory *factory_;
    nvc::Solver *solver_;
    nvc::Fabric *fabric_ = nullptr;
    std::vector<nvc::Cloth *> cloths_;
    std::vector<float> radii_;
    std::vector<PxVec4> spheres_;
};

Engine engine(const std::string &name, const std::string &description, Extras extras,
              bool (*suits)(const Scene &)) {
    const Variant variant = [extras](const Scene &scene, uint32_t substeps) {
        return std::make_unique<NvClothRun>(scene, substeps, extras);
    };
    // Its indices have 16 bits.
    const auto runs = [suits](const Scene &s) {
        return s.mesh.points.size() < 65520 && s.leash_scale == 1 && suits(s);
    };
    return {name, description, {variant}, runs};
}

} // namespace

std::vector<Engine> nvcloth_engines() {
    static Host host;
    nvc::InitializeNvCloth(&host, &host, nullptr, nullptr);
    const bool wide = avx::sOne != nullptr && avx::sOne[0] == 1;
    const std::string what = wide ? "NvCloth, AVX kernel" : "NvCloth, 128-bit kernel";
    return {engine("nvcloth", what, {}, [](const Scene &) { return true; }),
            engine("nvcloth-tethers", what + ", with tethers", {true, false},
                   [](const Scene &s) { return !s.tethers && !s.pins.empty(); }),
            engine("nvcloth-thick", what + ", with particles kept a cell apart", {false, true},
                   [](const Scene &s) { return s.self_contact; })};
}
