/* A damaged file can make Assimp crash, loop or take all the memory. So a child process reads it
 * first, under limits, and this one reads it only if the child came back. */
#include "scene/assimp/import.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define RESERVES_ADDRESSES
#endif
#elif defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define RESERVES_ADDRESSES
#endif

static const struct aiScene *read_with_assimp(const char *path) {
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 0);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    /* Only FBX's units are converted. Anything more would renumber the vertices. */
    unsigned steps = has_extension(path, ".fbx") ? aiProcess_GlobalScale : 0;
    const struct aiScene *file = aiImportFileExWithProperties(path, steps, NULL, settings);
    aiReleasePropertyStore(settings);
    return file;
}

static void lower_limit(unsigned resource, rlim_t most) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && most < limit.rlim_cur) {
        limit.rlim_cur = most;
        (void)setrlimit(resource, &limit);
    }
}

/* The allowance grows with the file, and is many times what a sound one takes. */
static _Noreturn void try_reading(const char *path) {
    struct stat status;
    rlim_t size = stat(path, &status) == 0 ? (rlim_t)status.st_size : 0;
    (void)close(STDERR_FILENO);
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, 5 + (size >> 20));
#ifndef RESERVES_ADDRESSES
    lower_limit(RLIMIT_AS, ((rlim_t)2 << 30) + 64 * size);
#endif
    bool starved = !read_with_assimp(path) && strstr(aiGetErrorString(), "bad_alloc");
    _exit(starved);
}

static bool survives_reading(context *ctx, const char *path) {
    pid_t child = fork();
    if (child == 0) {
        try_reading(path);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) {
        return refuse(ctx, "cannot start a process to read it: %s", strerror(errno));
    }
    if (WIFSIGNALED(status)) {
        return refuse(ctx, "it is damaged: Assimp %s on it",
                      WTERMSIG(status) == SIGXCPU ? "ran past its time limit" : "crashed");
    }
    return status == 0 || refuse(ctx, "it is damaged or too large: Assimp ran out of memory on it");
}

const struct aiScene *import_file(context *ctx, const char *path) {
    if (ctx->isolate && !survives_reading(ctx, path)) {
        return NULL;
    }
    const struct aiScene *file = read_with_assimp(path);
    if (!file) {
        set_failure(ctx, "cannot read it: %s", aiGetErrorString());
    }
    return file;
}
