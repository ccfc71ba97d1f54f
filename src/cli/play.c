/* The frame loop, and the files around it. */
#include "cli/base/message.h"
#include "cli/base/system.h"
#include "cli/commands.h"
#include "cli/output/output.h"
#include "cli/output/report.h"

typedef struct player {
    const options *given;
    pool memory;
    twill_scene *loaded;
    simulation *sim;
    output outputs[MAX_OUTPUTS];
    new_file report, snapshot;
    trace tracer;
    twill_profile profile;
    float *step_times; /* s, for a report */
} player;

static bool spares_inputs(const options *given, const scene *s) {
    const char *paths[MAX_OUTPUTS + 3] = {given->report, given->save, given->trace};
    for (uint32_t i = 0; i < given->output_count; i++) {
        paths[3 + i] = given->outputs[i];
    }
    for (size_t i = 0; i < MAX_OUTPUTS + 3; i++) {
        if (paths[i] && (scene_uses_file(s, paths[i]) ||
                         (given->fabric && same_file(given->fabric, paths[i])))) {
            return fail("%s: it is an input too, and would be lost; choose another name", paths[i]);
        }
    }
    return true;
}

static bool restores(twill_scene *loaded, bytes snapshot, twill_scene_error *error) {
    return twill_scene_restore(loaded, snapshot.data, snapshot.size, error) == TWILL_OK;
}

/* Release 1.0 took a skinned garment's stored pose for its rest shape. A snapshot of that cloth
 * goes on in a scene that does the same. */
static bool resume_as_stored(player *p, scene_source source, const twill_world_def *def,
                             bytes snapshot) {
    bool posed = false;
    for (uint32_t i = 0; i < p->sim->s->cloth_count; i++) {
        posed |= p->sim->s->cloths[i].source.shape->rest != NULL;
    }
    options flags = *p->given;
    flags.overrides.rest_as_stored = true;
    source.quiet = true;
    twill_scene *other = NULL;
    if (!posed || !load_scene(&flags, source, def, &other) || !restores(other, snapshot, NULL)) {
        twill_scene_destroy(other);
        return false;
    }
    other->ctx.on_warning = p->loaded->ctx.on_warning;
    twill_scene_destroy(p->loaded);
    p->loaded = other;
    p->sim = &other->sim;
    add_warning(&other->ctx,
                "%s was saved with the file's stored pose as the rest shape, not its bind pose, "
                "and goes on so",
                flags.resume);
    return true;
}

static bool resume(player *p, scene_source source, const twill_world_def *def) {
    pool scratch = pool_in(command_context());
    bytes snapshot;
    bool ok = file_read(&scratch, p->given->resume, MAX_SNAPSHOT_BYTES, &snapshot) &&
              (restores(p->loaded, snapshot, scene_error()) ||
               resume_as_stored(p, source, def, snapshot) || fail_in("%s", p->given->resume));
    pool_free(&scratch);
    return ok;
}

/* Every file is opened before the first step, so that a wrong path costs no run. */
static bool open_files(player *p) {
    const options *given = p->given;
    for (uint32_t i = 0; i < given->output_count; i++) {
        if (!output_open(&p->outputs[i], given->outputs[i], p->sim)) {
            return false;
        }
    }
    return (!given->report || file_create(given->report, &p->report)) &&
           (!given->save || file_create(given->save, &p->snapshot));
}

static bool sample(player *p) {
    bool read = false;
    for (output *out = p->outputs; out < p->outputs + p->given->output_count; out++) {
        if (!out->format->sample) {
            continue;
        }
        read = read || read_positions(p->loaded);
        if (!read || !out->format->sample(out, p->sim)) {
            return false;
        }
    }
    return true;
}

static bool play_frames(player *p) {
    simulation *sim = p->sim;
    p->step_times = NEW(&p->memory, float, p->given->report ? sim->s->frames : 0);
    bool ok = sample(p);
    for (uint32_t frame = 1; ok && frame <= sim->s->frames; frame++) {
        progress_show("simulating", frame, sim->s->frames);
        ok = twill_scene_step(p->loaded, 1, scene_error()) == TWILL_OK && sample(p) &&
             (!p->given->profile || profile_add(&p->profile, sim)) &&
             (!p->given->trace || trace_flush(&p->tracer));
        if (p->given->report) {
            p->step_times[frame - 1] = (float)sim->last_step_seconds;
        }
    }
    progress_clear();
    return ok;
}

static bool save(player *p) {
    size_t size;
    if (!accepted(twill_world_save(p->sim->world, NULL, 0, &size, library_error()))) {
        return false;
    }
    char *snapshot = NEW(&p->memory, char, size);
    return accepted(twill_world_save(p->sim->world, snapshot, size, &size, library_error())) &&
           file_write(&p->snapshot, snapshot, size);
}

static bool finish_files(player *p) {
    const options *given = p->given;
    bool ok = given->output_count == 0 || read_positions(p->loaded);
    for (output *out = p->outputs; ok && out < p->outputs + given->output_count; out++) {
        ok = out->format->finish(out, p->sim);
    }
    return ok &&
           (!given->report || report_write(&p->report, p->sim, p->step_times, given->contacts)) &&
           (!given->trace || trace_end(&p->tracer)) && (!given->save || save(p));
}

bool play(const options *given, scene_source source, twill_scene **out) {
    player p = {.given = given, .memory = pool_in(command_context())};
    twill_world_def def = options_world(given);
    bool ok = (!given->trace || trace_begin(&p.tracer, given->trace, &def)) &&
              load_scene(given, source, &def, &p.loaded);
    p.sim = ok ? &p.loaded->sim : NULL;
    ok = ok && spares_inputs(given, p.sim->s) && (!given->resume || resume(&p, source, &def)) &&
         open_files(&p) && play_frames(&p) && finish_files(&p);
    if (ok && given->profile) {
        profile_print(&p.profile, p.sim);
    }
    *out = p.loaded;
    pool_free(&p.memory);
    for (uint32_t i = 0; i < given->output_count; i++) {
        output_close(&p.outputs[i]);
    }
    trace_free(&p.tracer);
    return ok;
}

static const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

static void print_timings(const simulation *sim) {
    if (sim->s->cloth_count > 0) {
        printf("%llu particles, ", (unsigned long long)sim->particle_count);
    }
    if (sim->s->body_count > 0) {
        printf("%u %s, ", sim->s->body_count, sim->s->body_count == 1 ? "body" : "bodies");
    }
    printf("%u frame%s on %s with %u thread%s", sim->steps_taken, plural(sim->steps_taken),
           twill_isa_name(twill_world_isa(sim->world)), sim->threads, plural(sim->threads));
    if (sim->steps_taken > 0) {
        printf(": %.2f ms a frame", step_milliseconds(sim));
    }
    if (sim->steps_taken > 0 && sim->s->cloth_count > 0) {
        printf(", %u substep%s of %u iteration%s", sim->substeps, plural(sim->substeps),
               sim->iterations, plural(sim->iterations));
    }
    printf("\n");
}

bool run_scene(const options *given, scene_source source) {
    twill_scene *loaded;
    bool ok = play(given, source, &loaded) && files_commit();
    if (ok && !given->quiet) {
        print_timings(&loaded->sim);
    }
    twill_scene_destroy(loaded);
    return ok;
}
