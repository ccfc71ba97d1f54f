/* Graphs, and the coarser graphs that joining their nodes gives. */
#ifndef TWILL_BAKE_GRAPH_H
#define TWILL_BAKE_GRAPH_H

#include "base/arena.h"
#include "kernels/level_layout.h"

/* Each node's neighbours. A link is listed at both of its ends, perhaps more than once. */
typedef struct graph {
    uint32_t count;
    uint32_t *starts, *links;
} graph;

/* Nodes sorted into groups. A node that is in none has NO_GROUP. */
typedef struct grouping {
    uint32_t count;
    uint32_t *group_of;
    uint32_t *starts, *members; /* each group's, in rising order */
} grouping;

/* Each of these takes its result from an arena, and gives false when memory runs out. */

/* Fills in the members from `count` and `group_of`. */
bool twill_list_members(arena *from, uint32_t node_count, grouping *groups);

/* The graph of the groups, whose links rise, do not repeat, and include each group itself. */
bool twill_join_graph(arena *from, const graph *fine, const grouping *groups, graph *coarse);

/* Matches each node with its nearest free neighbour, then the pairs likewise, `rounds` times in
 * all. `places` has each node's position, with its weight in w; a node of no weight is left out.
 * `centers` gets the same for each group, and `coarse` their graph. */
bool twill_match(arena *from, const graph *fine, const record *places, uint32_t rounds,
                 grouping *groups, record **centers, graph *coarse);

/* Colours the nodes greedily, so that no two neighbours share a colour. */
bool twill_colour_nodes(arena *from, const graph *nodes, grouping *colours);

#endif
