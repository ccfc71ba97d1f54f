/* Both C99 and C++. A triangle falls for a second, and should drop by g / 2. */
#include <twill/twill.h>

#include <stdio.h>

int main(void) {
    float positions[9] = {0, 0, 0, 1, 0, 0, 0, 0, 1};
    const uint32_t triangle[3] = {0, 1, 2};
    twill_pattern_def pattern_def;
    twill_pattern_defaults(&pattern_def, sizeof pattern_def);
    pattern_def.positions = positions;
    pattern_def.vertex_count = 3;
    pattern_def.triangles = triangle;
    pattern_def.triangle_count = 1;
    twill_world_def world_def;
    twill_world_defaults(&world_def, sizeof world_def);

    twill_error error;
    twill_pattern *pattern = NULL;
    twill_world *world = NULL;
    twill_cloth *cloth = NULL;
    bool failed = twill_pattern_create(&pattern_def, &pattern, &error) ||
                  twill_world_create(&world_def, &world, &error) ||
                  twill_cloth_create(world, pattern, NULL, &cloth, &error);
    for (int frame = 0; frame < 60 && !failed; frame++)
        failed = twill_world_step(world, 1.0F / 60, &error) != TWILL_OK;
    failed = failed || twill_cloth_get_positions(cloth, positions, 0, &error);
    twill_world_destroy(world);
    twill_pattern_destroy(pattern);
    if (failed) {
        puts(error.message);
        return 1;
    }
    printf("Twill %s: fell %.2f m\n", twill_version(), -positions[1]);
    return positions[1] < -4.8F && positions[1] > -5.0F ? 0 : 1;
}
