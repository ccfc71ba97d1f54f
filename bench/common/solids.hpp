// Scenes of rigid bodies, in terms that every engine takes, and a run of one in Twill.
#pragma once

#include "simulation.hpp"

#include <array>
#include <memory>

// A box has the half size `half`. The others have the radius half.x: a capsule's ends are half.y
// above and below its centre, and a gem is an octahedron.
struct Solid {
    enum Kind {
        sphere,
        box,
        capsule,
        gem
    } kind;
    Vec3 half, position;
    float mass = 1;
    Vec3 velocity{};

    [[nodiscard]] std::array<Vec3, 6> corners() const; // of a gem
};

// A point joint. Bodies start unturned, so an arm is the anchor less a position.
struct Pivot {
    static constexpr uint32_t world = UINT32_MAX;
    uint32_t a, b;
    Vec3 anchor;
};

struct Placing {
    Vec3 position;
    std::array<float, 4> quaternion;
};

struct SolidScene {
    std::string name, fault; // what `error` measures
    std::vector<Solid> solids, walls;
    std::vector<Pivot> pivots;
    bool collides = true;
    uint32_t frames = 60;
    double limit = 0;
    double (*error)(const SolidScene &, const std::vector<Placing> &) = nullptr;
    float friction = 0.5F;
};

SolidScene box_pyramid(uint32_t layers);
SolidScene joint_grid(uint32_t side);
SolidScene mixed_heap(uint32_t count);
SolidScene heavy_stacks();
SolidScene heavy_chains();

class SolidRun {
  public:
    virtual ~SolidRun() = default;
    virtual void step() = 0;
    virtual std::vector<Placing> placings() = 0;
};

class TwillSolids final : public SolidRun {
  public:
    explicit TwillSolids(const SolidScene &scene, Budget budget = {},
                         twill_isa isa = TWILL_ISA_AUTO, uint32_t threads = 1);
    void step() override;
    std::vector<Placing> placings() override;
    [[nodiscard]] twill_world *world() const {
        return world_.get();
    }
    [[nodiscard]] twill_collider *first_wall() const {
        return walls_.at(0);
    }

  private:
    void add(const Solid &solid, const twill_body_settings &settings);

    std::unique_ptr<twill_world, void (*)(twill_world *)> world_{nullptr, twill_world_destroy};
    std::vector<twill_collider *> walls_;
};
