/* For speed.py: step STEPS REPEATS prints the least processor time of a step, and the last hash. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <twill/twill.h>

static double now(void) {
    struct timespec time;
    (void)clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

int main(int count, char **arguments) {
    if (count != 3)
        return 2;
    const long steps = strtol(arguments[1], NULL, 10), repeats = strtol(arguments[2], NULL, 10);
    const float points[] = {0, 0, 0, 1, 0, 0, 0, 0, 1};
    const uint32_t corners[] = {0, 1, 2};
    twill_pattern_def mesh;
    twill_pattern_defaults(&mesh, sizeof mesh);
    mesh.positions = points;
    mesh.vertex_count = 3;
    mesh.triangles = corners;
    mesh.triangle_count = 1;
    twill_world_def def;
    twill_world_defaults(&def, sizeof def);
    twill_cloth_settings settings;
    twill_cloth_defaults(&settings, sizeof settings);
    settings.substeps = settings.iterations = 1;

    twill_error error;
    twill_pattern *pattern = NULL;
    twill_world *world = NULL;
    twill_cloth *cloth = NULL;
    bool failed = twill_pattern_create(&mesh, &pattern, &error) ||
                  twill_world_create(&def, &world, &error) ||
                  twill_cloth_create(world, pattern, &settings, &cloth, &error) ||
                  twill_cloth_pin(cloth, corners, 2, &error);
    double least = HUGE_VAL;
    for (long repeat = 0; repeat < repeats && !failed; repeat++) {
        double start = now();
        for (long k = 0; k < steps && !failed; k++)
            failed = twill_world_step(world, 1.0F / 60, &error);
        least = fmin(least, (now() - start) / (double)steps);
    }
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    else
        printf("%g %016llx\n", least, (unsigned long long)twill_world_hash(world));
    twill_world_destroy(world);
    twill_pattern_destroy(pattern);
    return failed;
}
