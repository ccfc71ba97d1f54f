/* The command's own limits, beside the libraries'. docs/limits.md lists them all. */
#ifndef CLI_LIMITS_H
#define CLI_LIMITS_H

#include "scene/base/limits.h"

enum {
    MAX_SNAPSHOT_BYTES = 2047 << 20,
    MAX_GLB_FRAMES = 4096,
    MAX_GLB_TARGETS = 1 << 18,
    MAX_NAMES = 64,
    MAX_OUTPUTS = 8
};

#endif
