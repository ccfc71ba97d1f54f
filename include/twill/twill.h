/* Twill: cloth on the CPU. This header brings in the whole public API.
 *
 * A mesh is baked once into a pattern. A cloth is one moving instance of a pattern. A world steps
 * its cloths and colliders together.
 *
 * Units are SI, and a default is given in [brackets]. Vertices keep the caller's numbering. A
 * stride is the distance in bytes from one vector to the next; 0 means tightly packed. Arrays are
 * copied, so the caller may free them.
 *
 * A struct whose first member is `size` can grow in later releases. Fill it with its defaults
 * function, or set `size` to its sizeof before a call that writes it. The library reads and writes
 * only that many bytes, so a program works with every later library.
 *
 * A call that can fail returns a status and takes a twill_error, which may be NULL. A refused call
 * changes nothing. One thread at a time may use a world and what it holds. Separate worlds share
 * nothing but patterns, which any number of threads may use at once. */
#ifndef TWILL_TWILL_H
#define TWILL_TWILL_H

#include "attachment.h"
#include "base.h"
#include "body.h"
#include "body_query.h"
#include "character.h"
#include "cloth.h"
#include "collider.h"
#include "controls.h"
#include "fabric.h"
#include "health.h"
#include "joint.h"
#include "pattern.h"
#include "query.h"
#include "render.h"
#include "rope.h"
#include "snapshot.h"
#include "world.h"

/* Of this header. twill_version gives the library's. */
#define TWILL_VERSION_MAJOR 1
#define TWILL_VERSION_MINOR 1
#define TWILL_VERSION_PATCH 0

#endif
