/* Both C99 and C++. A scene's sheet falls for a second, and should drop by g / 2. */
#include <twill/scene.h>

#include <stdio.h>

int main(void) {
    twill_scene_def def;
    twill_scene_defaults(&def, sizeof def);
    def.text = "{\"cloths\": [{\"grid\": {\"columns\": 2, \"rows\": 2}, \"fabric\": {}}]}";
    twill_scene *scene = NULL;
    twill_scene_error error;
    float positions[12];
    bool failed = twill_scene_load(&def, &scene, &error) || twill_scene_step(scene, 60, &error) ||
                  twill_scene_get_positions(scene, 0, positions, 0, &error);
    twill_scene_destroy(scene);
    if (failed) {
        puts(error.message);
        return 1;
    }
    printf("Reads %s: fell %.2f m\n", twill_mesh_formats(), -positions[1]);
    return positions[1] < -4.8F && positions[1] > -5.0F ? 0 : 1;
}
