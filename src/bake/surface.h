/* A mesh on its way to being a pattern. Its nodes become particles when they are laid out. */
#ifndef TWILL_BAKE_SURFACE_H
#define TWILL_BAKE_SURFACE_H

#include "bake/pattern.h"

typedef struct vec2 {
    real u, v;
} vec2;

static inline vec2 vec2_sub(vec2 a, vec2 b) {
    return (vec2){a.u - b.u, a.v - b.v};
}

static inline real vec2_dot(vec2 a, vec2 b) {
    return a.u * b.u + a.v * b.v;
}

static inline real vec2_cross(vec2 a, vec2 b) {
    return a.u * b.v - a.v * b.u;
}

static inline real vec2_length(vec2 a) {
    return real_sqrt(vec2_dot(a, a));
}

static inline uint32_t next_corner(uint32_t k) {
    return k == 2 ? 0 : k + 1;
}

static inline uint32_t previous_corner(uint32_t k) {
    return k == 0 ? 2 : k - 1;
}

/* Side k runs from corner k to the next. Side k of face f has the number 3 f + k. */
typedef struct face {
    uint32_t nodes[3];
    uint32_t across[3]; /* the side that each meets; NONE at a border or a non-manifold edge */
    vec2 flat[3];       /* the rest shape, counter-clockwise, with the warp along u */
    real area;
    real saturation; /* 1/s^2, the penalty at which its yarns have all their stiffness */
    uint32_t source; /* the caller's triangle */
    bool flipped;    /* its last two corners are the caller's, swapped */
} face;

static inline vec2 side_of(const face *f, uint32_t k) {
    return vec2_sub(f->flat[next_corner(k)], f->flat[k]);
}

/* One entry of a node's list: another node, a face or a corner, with what joins them. */
typedef struct link {
    uint32_t item;
    real weight;
    real rest;         /* m, of an edge; 0 where there is none */
    real spring;       /* N/m, of the isotropic faces beside it */
    uint32_t sides[2]; /* of the woven ones, each numbered from 1; 0 for none */
} node_link;

typedef struct lists {
    uint32_t *starts; /* for each node, and one more */
    node_link *links;
} lists;

#define EACH_LINK(at, of, node)                                                                    \
    for (const node_link *(at) = (of).links + (of).starts[node];                                   \
         (at) != (of).links + (of).starts[(node) + 1]; (at)++)

typedef struct node {
    vec3 position;
    real mass;
    uint32_t vertex; /* the first that was welded into it */
    uint32_t colour;
    uint32_t zone; /* nodes of one colour are laid out zone by zone */
    uint32_t particle;
    real bend; /* N/m, the sum of its bending weights */
    uint32_t chord_count;
    bool clamped;
} node;

/* A strand's node, with the chord that leads to the next knot. Its last has a rest length of 0. */
typedef struct knot {
    uint32_t node;
    real rest, compliance, saturation;
    real weight; /* the mass that it stands for, over its node's own */
} knot;

typedef struct surface {
    const twill_pattern_def *def;
    const bake_tuning *tuning;
    twill_pattern *pattern; /* gets the counts and scales as they are found */
    heap scratch;
    uint32_t *node_of; /* for each vertex; NONE if it is unused */
    node *nodes;       /* in Morton order */
    uint32_t node_count;
    face *faces;
    uint32_t face_count;
    lists corners;    /* each node's, numbered like the sides that start at them */
    lists neighbours; /* with bending weights and edge rows */
    lists curls;      /* faces, with the weight of their normals in the node's bending force */
    knot *knots;      /* one strand after another */
    uint32_t knot_count;
    bool curved;
} surface;

static inline uint32_t fabric_index(const surface *s, const face *f) {
    return s->def->triangle_fabrics ? s->def->triangle_fabrics[f->source] : 0;
}

static inline const twill_fabric *fabric_of(const surface *s, const face *f) {
    return s->pattern->fabrics + fabric_index(s, f);
}

static inline const face *first_face(const surface *s, uint32_t n) {
    return &s->faces[s->corners.links[s->corners.starts[n]].item / 3];
}

static inline bool is_woven(const surface *s, const face *f) {
    return fabric_of(s, f)->shear > 0;
}

/* Along the normal in the start pose, and twice as long as the area. */
static inline vec3 face_vector(const surface *s, const face *f) {
    vec3 origin = s->nodes[f->nodes[0]].position;
    return vec3_cross(vec3_sub(s->nodes[f->nodes[1]].position, origin),
                      vec3_sub(s->nodes[f->nodes[2]].position, origin));
}

/* Bending energy is the sum over terms of |sum weights x - sum curls n|^2 / 2, where x are nodes'
 * positions and n are faces' unit normals. */
enum {
    TERM_NODES = 6,
    TERM_FACES = 4
};

typedef struct bend_term {
    uint32_t node_count, face_count;
    uint32_t nodes[TERM_NODES], faces[TERM_FACES];
    real weights[TERM_NODES], curls[TERM_FACES];
} bend_term;

/* Writes at most three terms that belong to the face, and gives their number. */
uint32_t twill_bend_terms(const surface *s, uint32_t face_index, bend_term terms[3]);

/* The stages, in order. Each gives false when memory runs out. */
bool twill_weld(surface *s);      /* nodes and faces */
bool twill_connect(surface *s);   /* across, winding, corners */
void twill_flatten(surface *s);   /* rest shapes, grain, masses */
bool twill_link_rows(surface *s); /* neighbours and curls */
bool twill_spin_strands(surface *s);
bool twill_colour(surface *s);
bool twill_lay_out(surface *s);
bool twill_lay_out_strands(surface *s);

/* Stores a woven face's gradients and stiffnesses, and sets its saturation. */
void twill_weave_face(const surface *s, uint32_t index);

/* kg, of the two ends of an edge. */
static inline real reduced_mass(const surface *s, uint32_t a, uint32_t b) {
    return 1 / (1 / s->nodes[a].mass + 1 / s->nodes[b].mass);
}

static inline span take_slots(uint32_t *total, uint32_t count) {
    *total += count;
    return (span){*total - count, count};
}

static inline void fill_refs(record_ref *refs, record_ref with) {
    for (uint32_t l = 0; l < BLOCK; l++)
        refs[l] = with;
}

/* Colours any graph whose lists are symmetric, and gives the number of colours, or 0 when memory
 * runs out. */
uint32_t twill_colour_graph(heap *scratch, const lists *graph, uint32_t count, uint32_t *colours);

#endif
