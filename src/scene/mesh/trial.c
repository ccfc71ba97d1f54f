/* A damaged file can make a decoder crash, loop or take all the memory. So a child process reads it
 * first, under limits, and this one reads it only if the child came back. */
#include "scene/mesh/assembly.h"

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

/* A macro, since the type of a resource's name differs between systems. */
#define LOWER_LIMIT(resource, most)                                                                \
    do {                                                                                           \
        struct rlimit limit;                                                                       \
        if (getrlimit(resource, &limit) == 0 && (most) < limit.rlim_cur) {                         \
            limit.rlim_cur = (most);                                                               \
            (void)setrlimit(resource, &limit);                                                     \
        }                                                                                          \
    } while (0)

typedef struct trial {
    assembly *a;
    asset_reader *read;
} trial;

static bool run_reader(void *user) {
    const trial *t = user;
    return t->read(t->a);
}

/* The allowance grows with the file, and is many times what a sound one takes. */
static _Noreturn void try_reading(trial t) {
    context *ctx = t.a->ctx;
    struct stat status;
    rlim_t size = stat(t.a->request->path, &status) == 0 ? (rlim_t)status.st_size : 0;
    (void)close(STDERR_FILENO);
    ctx->on_warning = NULL;
    const rlim_t seconds = 5 + (size >> 20);
    LOWER_LIMIT(RLIMIT_CORE, (rlim_t){0});
    LOWER_LIMIT(RLIMIT_CPU, seconds);
#ifndef RESERVES_ADDRESSES
    const rlim_t room = ((rlim_t)2 << 30) + 64 * size;
    LOWER_LIMIT(RLIMIT_AS, room);
#endif
    _exit(!run_guarded(ctx, run_reader, &t) && ctx->failure.status == TWILL_OUT_OF_MEMORY);
}

bool survives_reading(assembly *a, asset_reader *read) {
    pid_t child = fork();
    if (child == 0) {
        try_reading((trial){a, read});
    }
    int status = 0;
    pid_t ended = child;
    while (child > 0 && (ended = waitpid(child, &status, 0)) < 0 && errno == EINTR) {
    }
    if (ended < 0) {
        return refuse(a->ctx, "cannot start a process to read it: %s", strerror(errno));
    }
    if (WIFSIGNALED(status)) {
        return refuse(a->ctx, "it is damaged: the reader %s on it",
                      WTERMSIG(status) == SIGXCPU ? "ran past its time limit" : "crashed");
    }
    return status == 0 ||
           refuse(a->ctx, "it is damaged or too large: the reader ran out of memory on it");
}
