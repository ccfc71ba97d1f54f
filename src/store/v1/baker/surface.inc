/* A mesh on its way to being a pattern. Its nodes become particles when they are laid out. */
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
    real rest; /* of a distance row; a rest length of 0 means that there is none */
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
    uint32_t particle;
    uint32_t chord_count;
    bool clamped;
} node;

/* A strand's node, with the chord that leads to the next knot. Its last has a rest length of 0. */
typedef struct knot {
    uint32_t node;
    real rest;
} knot;

typedef struct surface {
    const twill_pattern_def *def;
    real size; /* m, the longest side of the bounding box */
    heap scratch;
    uint32_t *node_of; /* for each vertex; NONE if it is unused */
    node *nodes;       /* in Morton order */
    uint32_t node_count;
    face *faces;
    uint32_t face_count;
    lists corners;    /* each node's, numbered like the sides that start at them */
    lists neighbours; /* with bending weights and edge rows */
    knot *knots;      /* one strand after another */
    uint32_t knot_count;
} surface;

static inline uint32_t fabric_index(const surface *s, const face *f) {
    return s->def->triangle_fabrics ? s->def->triangle_fabrics[f->source] : 0;
}

static inline const twill_fabric *fabric_of(const surface *s, const face *f) {
    return s->def->fabrics + fabric_index(s, f);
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

/* Bending energy is the sum over terms of |sum weights x|^2 / 2, where x are nodes' positions. */
enum {
    TERM_NODES = 6
};

typedef struct bend_term {
    uint32_t node_count;
    uint32_t nodes[TERM_NODES];
    real weights[TERM_NODES];
} bend_term;
