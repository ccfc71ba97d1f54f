/* A straight line across the faces, as they would lie if they were unfolded flat. */

/* It runs along +u from the origin, and is leaving its face by `side`. */
typedef struct ray {
    uint32_t side;
    uint32_t left_node;
    vec2 left, right; /* the ends of that side */
    uint32_t apex;    /* the node that it met last, */
    vec2 at;          /* and where */
} ray;

/* `a` in the frame whose u axis is `axis`, times the axis's length. */
static inline vec2 seen_along(vec2 a, vec2 axis) {
    return (vec2){vec2_dot(a, axis), vec2_cross(axis, a)};
}

/* Starts at a corner, along a unit direction in its face. Gives false if that leads out of it. */
static inline bool start_ray(const surface *s, uint32_t corner, vec2 direction, ray *r) {
    const face *f = &s->faces[corner / 3];
    const uint32_t k = corner % 3;
    *r = (ray){.side = corner - k + next_corner(k),
               .left_node = f->nodes[previous_corner(k)],
               .left = seen_along(vec2_sub(f->flat[previous_corner(k)], f->flat[k]), direction),
               .right = seen_along(side_of(f, k), direction)};
    return r->left.v > 0 && r->right.v <= 0;
}

/* Unfolds the next face. Gives false at a border. */
static inline bool advance_ray(const surface *s, ray *r) {
    const uint32_t entry = s->faces[r->side / 3].across[r->side % 3];
    if (entry == NONE)
        return false;
    const face *f = &s->faces[entry / 3];
    const uint32_t k = entry % 3;
    const bool starts_left = f->nodes[k] == r->left_node;
    const vec2 side = side_of(f, k);
    const vec2 gate = vec2_sub(r->right, r->left);
    const real inverse = 1 / vec2_dot(side, side);
    const vec2 apex = seen_along(vec2_sub(f->flat[previous_corner(k)], f->flat[k]), side);
    const real along = starts_left ? apex.u * inverse : 1 - apex.u * inverse;
    const real beyond = apex.v * inverse;
    r->apex = f->nodes[previous_corner(k)];
    r->at = (vec2){r->left.u + along * gate.u - beyond * gate.v,
                   r->left.v + along * gate.v + beyond * gate.u};

    const bool on_left = r->at.v > 0;
    *(on_left ? &r->left : &r->right) = r->at;
    r->left_node = on_left ? r->apex : r->left_node;
    r->side = entry - k + (on_left == starts_left ? next_corner(k) : previous_corner(k));
    return true;
}
