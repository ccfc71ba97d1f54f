#include "cli/options.h"

#include "cli/base/message.h"
#include "cli/base/system.h"
#include "cli/output/output.h"

#include <stdlib.h>
#include <string.h>

typedef struct flag flag;
typedef bool flag_parser(const flag *f, const char *word, options *given);

struct flag {
    const char *name;
    const char *value; /* as the help shows it; NULL for a switch */
    uint32_t commands;
    const char *help;
    flag_parser *parse;
    size_t offset;
    double low, high;
    const char *const *names;
};

static void *target(const flag *f, options *given) {
    return (char *)given + f->offset;
}

/* Reads `count` numbers with `separator` between them. */
static bool numbers_in(const flag *f, const char *word, char separator, int count, double *values) {
    const char *at = word;
    for (int i = 0; i < count; i++) {
        char *end;
        values[i] = strtod(at, &end);
        if (end == at || *end != (i + 1 < count ? separator : 0) || isnan(values[i])) {
            return fail("it takes %s, not \"%.80s\"", count > 1 ? f->value : "a number", word);
        }
        if (values[i] < f->low || values[i] > f->high) {
            return fail("%.10g is outside the limits of %.10g to %.10g", values[i], f->low,
                        f->high);
        }
        at = end + 1;
    }
    return true;
}

static bool parse_switch(const flag *f, const char *word, options *given) {
    (void)word;
    *(bool *)target(f, given) = true;
    return true;
}

static bool parse_text(const flag *f, const char *word, options *given) {
    *(const char **)target(f, given) = word;
    return word[0] || fail("it is empty");
}

static bool parse_number(const flag *f, const char *word, options *given) {
    return numbers_in(f, word, 0, 1, target(f, given));
}

static bool parse_whole(const flag *f, const char *word, options *given) {
    double value;
    if (!numbers_in(f, word, 0, 1, &value)) {
        return false;
    }
    *(uint32_t *)target(f, given) = (uint32_t)value;
    return value == floor(value) || fail("%s is not a whole number", word);
}

static bool parse_choice(const flag *f, const char *word, options *given) {
    return choose(command_context(), word, f->names, target(f, given));
}

static bool parse_output(const flag *f, const char *word, options *given) {
    (void)f;
    const output_format *format;
    if (given->output_count == MAX_OUTPUTS) {
        return fail("the limit is %d outputs", MAX_OUTPUTS);
    }
    given->outputs[given->output_count++] = word;
    return output_format_for(word, &format);
}

static bool parse_without(const flag *f, const char *word, options *given) {
    (void)f;
    for (int i = 0; i < MAX_NAMES; i++) {
        if (!given->without[i]) {
            given->without[i] = word;
            return true;
        }
    }
    return fail("the limit is %d nodes; a scene can list more", MAX_NAMES);
}

static bool parse_isa(const flag *f, const char *word, options *given) {
    const char *names[32] = {0};
    for (int i = 0; i < 31 && twill_isa_name((twill_isa)i); i++) {
        names[i] = twill_isa_name((twill_isa)i);
    }
    return choose(command_context(), word, names, target(f, given));
}

static bool parse_vector(const flag *f, const char *word, options *given) {
    double v[3] = {0};
    bool ok = numbers_in(f, word, ',', 3, v);
    memcpy(target(f, given), v, sizeof v);
    return ok;
}

static bool parse_size(const flag *f, const char *word, options *given) {
    double size[2];
    if (!numbers_in(f, word, 'x', 2, size)) {
        return false;
    }
    given->width = (uint32_t)size[0];
    given->height = (uint32_t)size[1];
    return true;
}

static bool parse_view(const flag *f, const char *word, options *given) {
    static const char *const names[] = {"front", "right", "back", "left", "top", "bottom", NULL};
    static const double named[][2] = {{0, 0}, {90, 0}, {180, 0}, {270, 0}, {0, 90}, {0, -90}};
    double angles[2];
    uint32_t index;
    if (choose(command_context(), word, names, &index)) {
        memcpy(angles, named[index], sizeof angles);
    } else if (!strchr(word, ',')) {
        return fail_in("it takes AZIMUTH,ELEVATION or a name");
    } else if (!numbers_in(f, word, ',', 2, angles)) {
        return false;
    }
    given->azimuth = angles[0];
    given->elevation = angles[1];
    return fabs(angles[1]) <= 90 || fail("the elevation must be from -90 to 90");
}

static bool parse_pin(const flag *f, const char *word, options *given) {
    given->bare.pin = same_ignoring_case(word, "none") ? NAN : 0.05;
    if (same_ignoring_case(word, "top") || same_ignoring_case(word, "none")) {
        return true;
    }
    return strncmp(word, "top:", 4) == 0
               ? numbers_in(f, word + 4, 0, 1, &given->bare.pin)
               : fail("it takes top, top:SHARE or none, not \"%.80s\"", word);
}

static const char *const axis_names[] = {"x", "y", "z", NULL};

#define AT(member) .offset = offsetof(options, member)
#define WITHIN(least, most) .low = (least), .high = (most)
#define ANY_RUN (FOR_RUN | FOR_DEMO)
#define ANY_STEPS (FOR_RUN | FOR_DEMO | FOR_LAB)

static const flag flags[] = {
    {"out", "FILE", ANY_STEPS, "write .pc2, .obj, .glb, .png or .gif; may be repeated",
     .parse = parse_output},
    {"report", "FILE", ANY_RUN, "write timings, warnings and forces as JSON", parse_text,
     AT(report)},
    {"contacts", NULL, ANY_RUN, "add the last frame's contacts to the report", parse_switch,
     AT(contacts)},
    {"frames", "N", ANY_STEPS | FOR_VERIFY, "frames to simulate; 0 only loads and bakes",
     parse_whole, AT(overrides.frames), WITHIN(0, MAX_FRAMES)},
    {"fps", "N", FOR_RUN, "frames in a second [60]", parse_number, AT(overrides.fps),
     WITHIN(MIN_FPS, MAX_FPS)},
    {"wind", "X,Y,Z", ANY_RUN, "air velocity, m/s", parse_vector, AT(wind), WITHIN(-1e4, 1e4)},
    {"quality", "NAME", ANY_STEPS | FOR_VERIFY, "fast, default, stiff or accurate", parse_choice,
     AT(overrides.quality), .names = quality_names},
    {"substeps", "N", ANY_STEPS | FOR_VERIFY, "in a frame, instead of the quality's choice",
     parse_whole, AT(overrides.substeps), WITHIN(1, TWILL_MAX_SUBSTEPS)},
    {"iterations", "N", ANY_STEPS | FOR_VERIFY, "in a substep, instead of the quality's choice",
     parse_whole, AT(overrides.iterations), WITHIN(1, TWILL_MAX_ITERATIONS)},
    {"multilevel", "WHEN", ANY_STEPS | FOR_VERIFY, "auto, on or off [auto]", parse_choice,
     AT(overrides.multilevel), .names = multilevel_names},
    {"contact", "KIND", ANY_STEPS, "exact, or quick for games [exact]", parse_choice,
     AT(overrides.contact), .names = contact_names},
    {"threads", "N", ANY_STEPS | FOR_VERIFY, "[the processors, up to 8]", parse_whole, AT(threads),
     WITHIN(1, TWILL_MAX_THREADS)},
    {"isa", "NAME", ANY_STEPS, "a kernel that `twill info` lists [the fastest]", parse_isa,
     AT(isa)},
    {"save", "FILE", ANY_RUN, "store the state after the last frame", parse_text, AT(save)},
    {"resume", "FILE", ANY_RUN, "start from a stored state, at its time", parse_text, AT(resume)},
    {"profile", NULL, ANY_RUN, "print the time of each phase", parse_switch, AT(profile)},
    {"trace", "FILE", ANY_RUN, "write a trace that Perfetto opens", parse_text, AT(trace)},
    {"view", "AZ,EL", ANY_STEPS, "degrees, or front, back, left, right, top or bottom", parse_view,
     WITHIN(-360, 360)},
    {"size", "WxH", ANY_STEPS, "of pictures [960x720; a GIF 480x360]", parse_size,
     WITHIN(MIN_PICTURE_SIDE, MAX_PICTURE_SIDE)},
    {"follow", NULL, ANY_RUN, "keep the camera on the cloth as it travels", parse_switch,
     AT(follow)},
    {"quiet", NULL, ANY_RUN, "leave out the line of timings", parse_switch, AT(quiet)},
    {"fabric", "FABRIC", ANY_STEPS, "a preset, figures as in denim,bend=2e-5/1e-5, or a .json",
     parse_text, AT(fabric)},
    {"cells", "N", FOR_LAB, "along the strip, or the disc's radius [20]", parse_whole, AT(cells),
     WITHIN(5, 200)},
    {"json", NULL, FOR_INFO | FOR_LAB, "print JSON", parse_switch, AT(json)},
    {"pin", "top[:SHARE]", FOR_MESH, "pin the top of its height [a twentieth]", parse_pin,
     WITHIN(0, 1)},
    {"scale", "N", FOR_MESH, "to metres: 0.001 for millimetres", parse_number, AT(bare.scale),
     WITHIN(1e-9, 1e9)},
    {"up", "AXIS", FOR_MESH, "x, y or z [y]", parse_choice, AT(bare.up), .names = axis_names},
    {"cloth", "NODE", FOR_MESH, "the cloth in a glTF or FBX; the rest is its collider", parse_text,
     AT(bare.cloth)},
    {"without", "NODE", FOR_MESH, "leave a node out, such as a prop; may be repeated",
     .parse = parse_without},
    {"animation", "NAME", FOR_MESH, "one of the file's animations", parse_text, AT(bare.animation)},
    {"leash", "METRES", FOR_MESH, "limit from the animated pose, times any painted red",
     parse_number, AT(bare.leash), WITHIN(0, 1e9)},
    {"body", "MESH", FOR_MESH, "a collider, in the same units", parse_text, AT(bare.body)},
    {"floor", "HEIGHT", FOR_MESH, "a level plane, m", parse_number, AT(bare.floor),
     WITHIN(-1e9, 1e9)},
    {"self-contact", NULL, FOR_MESH, "keep it from passing through itself", parse_switch,
     AT(bare.self_contact)},
    {"tethers", NULL, FOR_MESH, "limit each vertex's distance from the pins", parse_switch,
     AT(bare.tethers)},
    {"warp", "X,Y,Z", FOR_MESH, "the direction of the warp [the u axis, or x]", parse_vector,
     AT(bare.warp), WITHIN(-1e9, 1e9)},
    {"flat-uvs", NULL, FOR_MESH, "take the UVs as the flat pattern and rest shape", parse_switch,
     AT(bare.flat_uvs)},
    {"linear-damping", "N", FOR_MESH, "1/s, to settle a pose", parse_number,
     AT(bare.linear_damping), WITHIN(0, 1e9)},
    {"render-mesh", "MESH", FOR_MESH, "a finer mesh that follows it, for the outputs", parse_text,
     AT(bare.render_mesh)},
    {"help", NULL, UINT32_MAX & ~(uint32_t)FOR_MESH, "show this", parse_switch, AT(help)}};

static const flag *const flags_end = flags + sizeof flags / sizeof *flags;

/* `word` is "--name" or "--name=value". */
static const flag *find_flag(const char *word, uint32_t command) {
    word = strcmp(word, "-h") == 0 ? "--help" : word;
    size_t length = strcspn(word, "=");
    for (const flag *f = flags; f < flags_end && word[1] == '-'; f++) {
        if ((f->commands & command) && length == strlen(f->name) + 2 &&
            strncmp(word + 2, f->name, length - 2) == 0) {
            return f;
        }
    }
    return NULL;
}

static bool parse_flag(options *given, uint32_t command, char ***word, char **end) {
    const flag *f = find_flag(**word, command);
    if (!f) {
        return fail("this command has no flag %.80s", **word);
    }
    const char *equals = strchr(**word, '=');
    if (f->value ? !equals && *word + 1 == end : equals != NULL) {
        return fail("--%s takes %s", f->name, f->value ? f->value : "no value");
    }
    const char *value = equals ? equals + 1 : NULL;
    if (f->value && !value) {
        value = *++*word;
    }
    if (f->commands == FOR_MESH) {
        given->mesh_flag = f->name;
    }
    return f->parse(f, value, given) || fail_in("--%s", f->name);
}

bool options_parse(options *given, uint32_t command, int count, char **words) {
    *given = (options){.threads = NOT_GIVEN,
                       .isa = TWILL_ISA_AUTO,
                       .width = NOT_GIVEN,
                       .height = NOT_GIVEN,
                       .cells = NOT_GIVEN,
                       .azimuth = NAN,
                       .elevation = NAN,
                       .wind.x = NAN};
    twill_scene_defaults(&given->overrides, sizeof given->overrides);
    twill_bare_mesh_defaults(&given->bare, sizeof given->bare);
    bool flags_over = false;
    for (char **word = words; word < words + count; word++) {
        if (!flags_over && strcmp(*word, "--") == 0) {
            flags_over = true;
        } else if (!flags_over && **word == '-') {
            if (!parse_flag(given, command, &word, words + count)) {
                return false;
            }
        } else if (given->argument || command == FOR_INFO) {
            return fail("\"%.80s\" is one argument too many", *word);
        } else {
            given->argument = *word;
        }
    }
    const double *warp = given->bare.warp;
    if (given->bare.flat_uvs && !is_zero((vec3){warp[0], warp[1], warp[2]})) {
        return fail("with --flat-uvs the warp is the u axis, so leave --warp out");
    }
    return !given->contacts || given->report || fail("--contacts needs --report");
}

void options_describe(FILE *stream, uint32_t command) {
    for (const flag *f = flags; f < flags_end; f++) {
        if (f->commands & command) {
            char usage[64];
            (void)snprintf(usage, sizeof usage, "--%s %s", f->name, f->value ? f->value : "");
            (void)fprintf(stream, "  %-19s %s\n", usage, f->help);
        }
    }
}

twill_world_def options_world(const options *given) {
    twill_world_def def;
    twill_world_defaults(&def, sizeof def);
    def.isa = (twill_isa)given->isa;
    def.threads = given->threads == NOT_GIVEN ? default_threads() : given->threads;
    def.timing = given->profile;
    return def;
}
