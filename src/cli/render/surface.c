#include "cli/render/surface.h"

#include "cli/render/tube.h"

#include <string.h>

static const vec3 cloth_colors[] = {{0.80, 0.25, 0.22},
                                    {0.22, 0.45, 0.72},
                                    {0.90, 0.66, 0.20},
                                    {0.25, 0.58, 0.45},
                                    {0.55, 0.38, 0.68}};
static const vec3 lining = {0.97, 0.88, 0.72};
static const vec3 collider_color = {0.66, 0.69, 0.73};

static vec3 linear(vec3 color) {
    return (vec3){color.x * color.x, color.y * color.y, color.z * color.z};
}

static surface cloth_surface(pool *memory, const scene_cloth *cloth, uint32_t index) {
    const mesh *shape = shown_mesh(cloth);
    shape = shape->lines ? tube_create(memory, shape, cloth->rope.radius) : shape;
    size_t floats = 3 * (size_t)shape->vertex_count;
    vec3 color = cloth->color.x >= 0
                     ? cloth->color
                     : cloth_colors[index % (sizeof cloth_colors / sizeof *cloth_colors)];
    surface face = {.name = shape->name,
                    .shape = shape,
                    .vertex_count = shape->vertex_count,
                    .triangle_count = shape->triangle_count,
                    .positions = NEW(memory, float, floats),
                    .front = linear(color),
                    .back = linear(lerp(color, lining, 0.55))};
    memcpy(face.positions, shape->positions, floats * sizeof(float));
    surface_connect(memory, &face, shape->triangles);
    return face;
}

static vec3 hull_support(placed_mesh source, vec3 direction) {
    vec3 best = load3(source.shape->positions, 0);
    for (uint32_t i = 1; i < source.shape->vertex_count; i++) {
        vec3 point = load3(source.shape->positions, i);
        best = dot(sub(point, best), direction) > 0 ? point : best;
    }
    return add(mul(best, source.scale), source.translate);
}

/* The point of a convex collider that is farthest in a direction. */
static vec3 support(const scene_collider *c, vec3 d) {
    double radius_b = c->radius_b > 0 ? c->radius_b : c->radius;
    vec3 half = c->half_size;
    switch (c->shape) {
    case TWILL_SHAPE_SPHERE:
        return add(c->center, mul(d, c->radius));
    case TWILL_SHAPE_CAPSULE:
        return dot(sub(c->b, c->a), d) > c->radius - radius_b ? add(c->b, mul(d, radius_b))
                                                              : add(c->a, mul(d, c->radius));
    case TWILL_SHAPE_BOX:
        return add(c->center,
                   (vec3){copysign(half.x, d.x), copysign(half.y, d.y), copysign(half.z, d.z)});
    default:
        return hull_support(c->source, d);
    }
}

/* Every convex shape is a globe whose vertices are each moved to its support. The grid's first
 * and last rows are the poles, which lie on a capsule's axis. */
static mesh *convex_mesh(pool *memory, const scene_collider *c, uint32_t rows) {
    uint32_t around = 2 * rows;
    mesh *globe = mesh_grid(memory, around + 1, rows, (vec3){0}, (vec3){1, 0, 0}, (vec3){0, 0, 1});
    vec3 pole = is_zero(sub(c->b, c->a)) ? (vec3){0, 1, 0} : unit(sub(c->b, c->a));
    vec3 east = across(pole);
    vec3 north = cross(pole, east);
    for (uint32_t j = 0; j < rows; j++) {
        double polar = 0.5 * j / (rows - 1);
        double out = j == 0 || j == rows - 1 ? 0 : sin_turns(polar);
        for (uint32_t i = 0; i <= around; i++) {
            double turns = (i % around + 0.5) / around;
            vec3 level = add(mul(east, cos_turns(turns)), mul(north, sin_turns(turns)));
            vec3 direction = add(mul(level, out), mul(pole, cos_turns(polar)));
            store3(globe->positions, j * (around + 1) + i, support(c, direction));
        }
    }
    size_t kept = 0;
    for (size_t t = 0; t < globe->triangle_count; t++) {
        if (!is_zero(area_vector(globe->positions, &globe->triangles[3 * t]))) {
            memmove(&globe->triangles[3 * kept++], &globe->triangles[3 * t], 3 * sizeof(uint32_t));
        }
    }
    globe->triangle_count = (uint32_t)kept;
    globe->name = shape_names[c->shape];
    return globe;
}

static surface collider_surface(pool *memory, const scene_collider *c, uint32_t rows) {
    if (c->shape == TWILL_SHAPE_PLANE) {
        return (surface){.name = "plane"};
    }
    placed_mesh source = c->source;
    if (c->shape != TWILL_SHAPE_MESH) {
        source = (placed_mesh){.shape = convex_mesh(memory, c, rows), .scale = 1};
    }
    uint32_t count = source.shape->vertex_count;
    surface face = {.name = source.shape->name,
                    .vertex_count = count,
                    .triangle_count = source.shape->triangle_count,
                    .positions = NEW(memory, float, 3 * (size_t)count),
                    .start = NEW(memory, float, 3 * (size_t)count),
                    .front = linear(collider_color),
                    .back = linear(collider_color),
                    .creased = true};
    placed_positions(source, 0, NO_MOVE, NULL, count, face.start);
    memcpy(face.positions, face.start, 3 * (size_t)count * sizeof(float));
    surface_connect(memory, &face, source.shape->triangles);
    surface_find_normals(&face);
    return face;
}

/* In 2D a box is given some depth, and in 4D it is cut as the bodies are. */
static surface shown_collider(pool *memory, const scene *s, scene_collider c, uint32_t rows) {
    double off = s->dimensions == 4 ? fabs((double)s->slice_w - c.higher_center[0]) : 0;
    if (s->dimensions == 2) {
        c.half_size.z = lesser(c.half_size.x, c.half_size.y);
    }
    if (off > 0 && c.shape != TWILL_SHAPE_PLANE) {
        if (off > c.radius + c.higher_half_size[0]) {
            return (surface){.name = shape_names[c.shape]};
        }
        c.radius = sqrt(greater(c.radius * c.radius - off * off, 0));
    }
    return collider_surface(memory, &c, rows);
}

stage stage_create(pool *memory, const scene *s) {
    stage set = {.s = s, .count = s->cloth_count + s->collider_count + s->body_count};
    set.surfaces = NEW(memory, surface, set.count);
    for (uint32_t i = 0; i < s->cloth_count; i++) {
        set.surfaces[i] = cloth_surface(memory, &s->cloths[i], i);
    }
    uint32_t rows = s->collider_count <= 8 ? 32 : 16; /* each of many is small in the picture */
    rows = s->collider_count <= 1000 ? rows : 4;
    for (uint32_t i = 0; i < s->collider_count; i++) {
        set.surfaces[s->cloth_count + i] = shown_collider(memory, s, s->colliders[i], rows);
    }
    for (uint32_t i = 0; i < s->body_count; i++) {
        first_body(&set)[i] = body_surface(s, i);
    }
    return set;
}

static void pose_collider(surface *face, const scene_collider *c, double time) {
    rigid now = motion_at(c->path, time);
    if (c->shape == TWILL_SHAPE_MESH && c->source.shape->rig) {
        placed_positions(c->source, time, now, NULL, face->vertex_count, face->positions);
    } else if (c->path.count > 0 && face->vertex_count > 0) {
        for (uint32_t i = 0; i < face->vertex_count; i++) {
            store3(face->positions, i, transform(now, load3(face->start, i)));
        }
    } else {
        return;
    }
    surface_find_normals(face);
}

void stage_pose_cloths(stage *set, const float *positions) {
    const scene *s = set->s;
    for (uint32_t at = 0; at < s->cloth_count; at++) {
        surface *face = &set->surfaces[at];
        const scene_cloth *cloth = &s->cloths[face - set->surfaces];
        const mesh *shown = shown_mesh(cloth);
        if (shown->lines) {
            tube_pose(shown, cloth->rope.radius, positions, face->positions);
        } else {
            memcpy(face->positions, positions, 3 * (size_t)face->vertex_count * sizeof(float));
        }
        positions += 3 * (size_t)shown->vertex_count;
        surface_find_normals(face);
    }
}

void stage_pose(stage *set, const float *positions, double time) {
    const scene *s = set->s;
    set->time = time;
    stage_pose_cloths(set, positions);
    for (uint32_t i = 0; i < s->collider_count; i++) {
        surface *face = &set->surfaces[s->cloth_count + i];
        face->hidden = !span_holds(s, s->colliders[i].present, time * s->fps);
        pose_collider(face, &s->colliders[i], time);
    }
}
