/* Which fabrics are possible. */
#include "bake/fabric.h"

#include "base/error.h"
#include "kernels/layout.h"

#include <stdio.h>

const twill_fabric twill_default_fabric = {.size = sizeof(twill_fabric),
                                           .density = 0.2F,
                                           .stretch = {TWILL_HARD, TWILL_HARD},
                                           .bend = {1e-5F, 1e-5F},
                                           .thickness = 0.002F,
                                           .friction = 0.4F};

twill_status twill_check_figures(const char *name, const figure *figures, size_t count,
                                 twill_error *error) {
    for (size_t k = 0; k < count; k++) {
        char whole[64];
        (void)snprintf(whole, sizeof whole, "%s.%s", name, figures[k].name);
        TRY(twill_check_range(whole, figures[k].value, figures[k].least, figures[k].most, error));
    }
    return TWILL_OK;
}

twill_status twill_check_fabric(const char *name, const twill_fabric *fabric, twill_error *error) {
    const figure figures[] = {
        {"density", fabric->density, 1e-6F, 1e6F},
        {"stretch (warp)", fabric->stretch[WARP], 1e-6F, TWILL_HARD},
        {"stretch (weft)", fabric->stretch[WEFT], 1e-6F, TWILL_HARD},
        {"shear", fabric->shear, fabric->shear > 0 ? 1e-6F : 0, 1e12F},
        {"bend (warp)", fabric->bend[WARP], 0, 1e6F},
        {"bend (weft)", fabric->bend[WEFT], 0, 1e6F},
        {"thickness", fabric->thickness, 1e-6F, 1e3F},
        {"friction", fabric->friction, 0, 1e3F},
        {"damping", fabric->damping, 0, 1},
        {"drag", fabric->drag, 0, 1e3F},
        {"lift", fabric->lift, 0, 1e3F},
    };
    TRY(twill_check_figures(name, figures, sizeof figures / sizeof *figures, error));
    const char *unequal = fabric->stretch[WARP] != fabric->stretch[WEFT] ? "stretch"
                          : fabric->bend[WARP] != fabric->bend[WEFT]     ? "bend"
                                                                         : NULL;
    if (unequal && fabric->shear == 0)
        return REFUSE(
            error,
            "%s.%s differs between warp and weft, which needs a woven fabric: give it a shear",
            name, unequal);
    return TWILL_OK;
}
