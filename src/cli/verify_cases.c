#include "cli/verify.h"

#include <string.h>

/* Scenes are written with ' for ". Odd sizes leave each lane width a partial block. */
#define SHEET                                                                                      \
    "'grid': {'columns': 19, 'rows': 13, 'jitter': 0.3, 'u': [0.6, 0, 0], 'v': [0, 0, 0.4]}"
#define EDGE "'box': {'min': [-9, -9, -1], 'max': [9, 9, 0]}"
#define SWING                                                                                      \
    "'keys': [{'time': 0}, {'time': 0.5, 'translate': [0.1, 0.1, 0], 'rotate': [0, 1, 0, 3]}]"
#define FLOOR "{'type': 'plane', 'point': [0, -0.2, 0]}"

static const struct {
    const char *name;
    const char *keys;
} cases[] = {
    {"hard", "'cloths': [{" SHEET ", 'fabric': {}, 'pins': [{" EDGE "}]}]"},
    {"soft", "'solver': {'quality': 'fast'}, 'cloths': [{" SHEET ", 'spin': [1, 2, 0],"
             "'fabric': {'stretch': 50, 'bend': 1e-3, 'damping': 0.5}, 'linear_damping': 1,"
             "'pins': [{'vertices': [0, 18], 'release': 0.3, " SWING "}]}]"},
    {"starved",
     "'solver': {'substeps': 1, 'iterations': 1, 'multilevel': 'off'}, 'cloths': [{" SHEET
     ", 'velocity': [0, 30, 9], 'pins': [{'vertices': [0]}], 'fabric': {}}]"},
    {"large", "'frames': 6, 'cloths': [{'grid': {'columns': 83, 'rows': 79, 'jitter': 0.2},"
              "'pins': [{" EDGE "}]}]"},
    {"woven", "'cloths': [{" SHEET ", 'warp': [1, 0, 0.4], 'pins': [{" EDGE "}], 'fabric':"
              "{'stretch': [8000, 2000], 'shear': 30, 'bend': [2e-5, 5e-6]}}, {" SHEET
              ", 'flat_uvs': true, 'fabric': 'denim', 'pins': [{'vertices': [0, 18]}]}]"},
    {"wind", "'wind': [3, 4, 9], 'cloths': [{" SHEET ", 'fabric': {'drag': 1, 'lift': 0.5},"
             "'pins': [{" EDGE "}]}]"},
    {"character",
     "'cloths': [{" SHEET ", 'tethers': true, 'pins': [{" EDGE "}], 'render_mesh': {'grid': {}},"
     "'leash': {'radius': 0.1, 'backstop_radius': 0.2, 'backstop_distance': 0.01},"
     "'forces': [{'vertices': [246], 'force': [0, 0.1, 0]}],"
     "'root': {'linear_inertia': 0.5, 'angular_inertia': 0.3, " SWING "}}]"},
    {"shapes", "'cloths': [{" SHEET "}], 'colliders': [" FLOOR ","
               "{'type': 'sphere', 'center': [0.1, -0.1, 0.1], 'radius': 0.07, " SWING "},"
               "{'type': 'capsule', 'a': [0.3, -0.1, 0], 'b': [0.3, -0.1, 0.4], 'radius': 0.01, "
               "'radius_b': 0.04},"
               "{'type': 'box', 'center': [0.5, -0.15, 0.1], 'half_size': [0.05, 0.05, 0.05]},"
               "{'type': 'hull', 'points': [[0.4, -0.2, 0.3], [0.6, -0.2, 0.25], [0.5, -0.2, 0.45],"
               "[0.5, -0.08, 0.33]]}]"},
    {"mesh",
     "'cloths': [{" SHEET "}], 'colliders': [{'type': 'mesh', " SWING ", 'grid': {'columns': 7,"
     "'rows': 9, 'corner': [0.1, -0.05, 0], 'u': [0.3, -0.05, 0], 'v': [0, 0, 0.5]}}]"},
    {"plies",
     "'colliders': [" FLOOR "], 'cloths': [{'self_contact': true, 'grid': {'columns': 11,"
     "'rows': 19, 'jitter': 0.3, 'corner': [0.1, -0.19, 0.2], 'u': [0.2, 0, 0],"
     "'v': [0, 0.4, 0.03]}}, {" SHEET ", 'translate': [0, 0.25, 0], 'self_contact': true}]"},
    {"levels", "'solver': {'substeps': 1, 'iterations': 8, 'multilevel': 'on'}, 'cloths': [{" SHEET
               ", 'fabric': {'bend': 1e-3}, 'pins': [{" EDGE "}],"
               "'masses': [{'vertices': [246], 'add': 2}]}]"},
    {"stack", "'solver': {'substeps': 1, 'iterations': 8, 'multilevel': 'on'}, 'colliders': [" FLOOR
              "], 'cloths': [{" SHEET ", 'translate': [0, -0.19, 0], 'self_contact': true}, {" SHEET
              ", 'translate': [0.01, -0.18, 0.01], 'self_contact': true}]"},
    {"seam", "'cloths': [{" SHEET ", 'pins': [{'vertices': [9]}], 'sewing_speed': 2,"
             "'stitches': [[228, 246, 227, 0], [209, 227, 208, 0.5], [190, 208, 189, 0.25]]}]"},
    {"sleep", "'sleep': true, 'frames': 90, 'cloths': [{" SHEET ", 'translate': [0, -0.199, 0]}],"
              "'colliders': [{'type': 'plane', 'point': [0, -0.2, 0],"
              "'keys': [{'time': 1.3}, {'time': 1.5, 'translate': [0, 0.05, 0]}]}]"}};

const char *verify_case_name(uint32_t index) {
    return index < sizeof cases / sizeof *cases ? cases[index].name : NULL;
}

bool verify_case_build(scene *s, void *index) {
    const char *keys = cases[*(uint32_t *)index].keys;
    s->frames = 36;
    size_t length = strlen(keys);
    char *text = NEW(&s->memory, char, length + 3);
    text[0] = '{';
    for (size_t i = 0; i < length; i++) {
        text[i + 1] = (char)(keys[i] == '\'' ? '"' : keys[i]);
    }
    text[length + 1] = '}';
    return scene_parse(s, (bytes){text, length + 2});
}
