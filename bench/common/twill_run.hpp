// A scene in Twill, through the public API alone.
#pragma once

#include "simulation.hpp"

#include <memory>

struct TwillOptions {
    twill_quality quality = TWILL_QUALITY_DEFAULT;
    Budget budget;
    twill_multilevel multilevel = TWILL_MULTILEVEL_AUTO;
    twill_isa isa = TWILL_ISA_AUTO;
    uint32_t threads = 1;
    float linear_damping = 0;
    twill_contact_kind contact = TWILL_CONTACT_EXACT;
};

// Where a call leaves its message, and the test that throws it as std::runtime_error.
twill_error *last_error();
void check(twill_status status);

// The kernels that run here: scalar first, fastest last.
std::vector<twill_isa> kernels();

using Pattern = std::unique_ptr<twill_pattern, void (*)(twill_pattern *)>;
Pattern bake(const Scene &scene);

class TwillRun final : public Simulation {
  public:
    TwillRun(const Scene &scene, const TwillOptions &options);

    void step(const Pose &pose) override;
    Points positions() override;
    Budget budget() override;

    // Adds a cloth of the scene's fabric with another mesh, and returns it.
    twill_cloth *add_cloth(const Mesh &mesh);

    twill_world *world() const {
        return world_.get();
    }
    twill_cloth *cloth() const {
        return copies_[0].cloth;
    }
    uint32_t threads() const {
        return threads_;
    }
    twill_profile profile() const;

    // Of the pattern and the first cloth.
    size_t bytes() const;

  private:
    struct Copy {
        Vec3 offset;
        twill_cloth *cloth;
        std::vector<twill_collider *> capsules;
    };

    void add_copy(Vec3 offset);
    void pose_copy(const Copy &copy, const Pose &pose);
    twill_health health() const;

    Scene scene_;
    uint32_t threads_;
    twill_cloth_settings settings_{};
    Pattern pattern_;
    std::unique_ptr<twill_world, void (*)(twill_world *)> world_{nullptr, twill_world_destroy};
    std::vector<Copy> copies_;
    Points pin_targets_;
};

Points positions_of(const twill_cloth *cloth, size_t vertex_count);
