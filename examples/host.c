/* Twill inside an engine that has its own jobs, allocator and profiler, and that rolls back.
 * docs/integration.md walks through this file. */
#include "common.h"
#include "figure.h"
#include "pool.h"

#include <stdalign.h>

enum {
    RUNNERS = 6,
    COLUMNS = 16,
    ROWS = 24,
    VERTICES = COLUMNS * ROWS
};
enum {
    SAVED_FRAME = 20,
    LAST_FRAME = 40
};

typedef struct vertex {
    float position[3], normal[3], uv[2];
} vertex;

typedef struct runner {
    twill_cloth *cape;
    twill_collider *bones[FIGURE_TRUNK_AND_LEGS];
    float lane; /* m along x */
    vertex vertices[VERTICES];
} runner;

typedef struct engine {
    pool jobs;
    size_t live_bytes;
    uint32_t zones[POOL_THREADS + 1], open_zones[POOL_THREADS + 1];
    twill_world *world;
    runner runners[RUNNERS];
} engine;

static void *allocate(void *user, size_t bytes, size_t alignment) {
    alignment = alignment < alignof(void *) ? alignof(void *) : alignment;
    void *memory = aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
    ((engine *)user)->live_bytes += memory ? bytes : 0;
    return memory;
}

static void release(void *user, void *memory, size_t bytes) {
    ((engine *)user)->live_bytes -= bytes;
    free(memory);
}

static void *start_tasks(void *user, twill_task *task, void *context, uint32_t count) {
    pool *jobs = &((engine *)user)->jobs;
    pool_submit(jobs, task, context, count);
    return jobs;
}

static void wait_for_tasks(void *user, void *started) {
    (void)user;
    pool_finish(started);
}

static void begin_zone(void *user, const char *name, uint32_t worker) {
    (void)name; /* a real profiler would label its zone with this */
    ((engine *)user)->open_zones[worker]++;
    ((engine *)user)->zones[worker]++;
}

static void end_zone(void *user, const char *name, uint32_t worker) {
    (void)name;
    ((engine *)user)->open_zones[worker]--;
}

static void create_world(engine *host) {
    twill_world_def def;
    twill_world_defaults(&def, sizeof def);
    def.threads = POOL_THREADS + 1;
    def.jobs = (twill_jobs){start_tasks, wait_for_tasks, host};
    def.allocator = (twill_allocator){allocate, release, host};
    def.profiler = (twill_profiler){begin_zone, end_zone, host};
    check(twill_world_create(&def, &host->world, &failure));
}

/* The asset pipeline's job. It gives bytes for the game to ship. */
static void *bake_cape(size_t *bytes) {
    grid mesh = grid_create(COLUMNS, ROWS, figure_cape);
    const twill_fabric fabric = preset("cotton");
    const twill_pattern_def def = grid_pattern_def(&mesh, &fabric);
    twill_pattern *pattern;
    check(twill_pattern_create(&def, &pattern, &failure));
    check(twill_pattern_save(pattern, NULL, 0, bytes, &failure));
    void *asset = malloc(*bytes);
    expect(asset != NULL, "enough memory for the asset");
    check(twill_pattern_save(pattern, asset, *bytes, bytes, &failure));
    twill_pattern_destroy(pattern);
    grid_destroy(&mesh);
    return asset;
}

/* The collar follows the chest, and the rest hangs free. */
static void skin_cape(twill_cloth *cape) {
    static uint32_t joints[VERTICES][4];
    static float weights[VERTICES][4], radii[VERTICES];
    for (uint32_t i = 0; i < VERTICES; i++) {
        weights[i][0] = 1;
        radii[i] = i < COLUMNS ? 0 : 2;
    }
    const twill_leash_def leash = {.size = sizeof leash, .radii = radii};
    check(twill_cloth_set_leash(cape, &leash, &failure));
    check(twill_cloth_set_skin(cape, joints[0], weights[0], 1, &failure));
}

static void spawn(engine *host, runner *who, twill_pattern *pattern) {
    const twill_transform place = {{who->lane, 0, 0}, {0, 0, 0, 1}};
    check(twill_cloth_create(host->world, pattern, NULL, &who->cape, &failure));
    check(twill_cloth_teleport(who->cape, &place, false, &failure));
    skin_cape(who->cape);
    for (uint32_t i = 0; i < FIGURE_TRUNK_AND_LEGS; i++) {
        twill_collider_def capsule;
        twill_collider_defaults(&capsule, sizeof capsule);
        figure_capsule(i, &capsule);
        capsule.transform = place;
        check(twill_collider_create(host->world, &capsule, &who->bones[i], &failure));
    }
}

static void load_level(engine *host, const void *asset, size_t bytes) {
    const twill_allocator allocator = {allocate, release, host};
    twill_pattern *pattern;
    check(twill_pattern_load(asset, bytes, &allocator, &pattern, &failure));
    for (int i = 0; i < RUNNERS; i++) {
        host->runners[i].lane = 3 * (float)i;
        spawn(host, &host->runners[i], pattern);
    }
    twill_pattern_destroy(pattern);
}

static void animate(runner *who, float time) {
    twill_transform pose[FIGURE_BONES];
    figure_pose(time, pose);
    for (uint32_t i = 0; i < FIGURE_TRUNK_AND_LEGS; i++) {
        pose[i].translation[0] += who->lane;
        check(twill_collider_move(who->bones[i], &pose[i], &failure));
    }
    float chest[16];
    figure_matrix(&pose[FIGURE_CHEST], chest);
    check(twill_cloth_set_joints(who->cape, chest, 1, &failure));
}

static void choose_detail(runner *who, float distance) {
    twill_cloth_settings settings = {.size = sizeof settings};
    check(twill_cloth_get_settings(who->cape, &settings, &failure));
    settings.quality = distance < 10 ? TWILL_QUALITY_DEFAULT : TWILL_QUALITY_FAST;
    check(twill_cloth_set_settings(who->cape, &settings, &failure));
}

static void draw(runner *who) {
    vertex *out = who->vertices;
    check(twill_cloth_get_positions(who->cape, out->position, sizeof *out, &failure));
    check(twill_cloth_get_normals(who->cape, out->normal, sizeof *out, &failure));
}

static void run_frame(engine *host, int frame) {
    const float time = (float)frame * FRAME_SECONDS;
    for (runner *who = host->runners; who < host->runners + RUNNERS; who++) {
        animate(who, time);
        choose_detail(who, who->lane + 8 * time);
    }
    check(twill_world_step(host->world, FRAME_SECONDS, &failure));
    for (runner *who = host->runners; who < host->runners + RUNNERS; who++)
        draw(who);
}

static void log_warnings(const twill_cloth *cloth) {
    twill_health health = {.size = sizeof health};
    check(twill_cloth_get_health(cloth, &health, &failure));
    for (uint32_t bit = 1; bit <= health.warnings; bit <<= 1) {
        char text[256];
        check(twill_cloth_explain(cloth, (twill_warning)bit, text, sizeof text, &failure));
        if (text[0])
            printf("cloth: %s\n", text);
    }
}

static uint64_t play(engine *host, int first, int last) {
    for (int frame = first; frame <= last; frame++)
        run_frame(host, frame);
    return twill_world_hash(host->world);
}

static void play_and_replay(engine *host) {
    play(host, 1, SAVED_FRAME);
    size_t bytes;
    check(twill_world_save(host->world, NULL, 0, &bytes, &failure));
    void *snapshot = malloc(bytes);
    expect(snapshot != NULL, "enough memory for the snapshot");
    check(twill_world_save(host->world, snapshot, bytes, &bytes, &failure));
    const uint64_t first_time = play(host, SAVED_FRAME + 1, LAST_FRAME);

    check(twill_world_restore(host->world, snapshot, bytes, &failure));
    const uint64_t second_time = play(host, SAVED_FRAME + 1, LAST_FRAME);
    expect(first_time == second_time, "the replay to give the same bits");
    free(snapshot);
    printf("A replay from a snapshot of %zu bytes gave the same bits.\n", bytes);
}

int main(void) {
    static engine host;
    pool_open(&host.jobs);
    create_world(&host);
    size_t bytes;
    void *asset = bake_cape(&bytes);
    load_level(&host, asset, bytes);
    free(asset);

    play_and_replay(&host);
    log_warnings(host.runners[0].cape);
    printf("%d capes hold %zu bytes of the engine's memory.\n", RUNNERS, host.live_bytes);
    uint32_t zones = 0;
    for (int worker = 0; worker <= POOL_THREADS; worker++) {
        expect(host.open_zones[worker] == 0, "every zone to have ended");
        zones += host.zones[worker];
    }
    expect(zones > 0 && host.live_bytes > 0, "Twill to use the profiler and the allocator");

    twill_world_destroy(host.world);
    pool_close(&host.jobs);
    expect(host.live_bytes == 0, "all the memory back");
    return 0;
}
