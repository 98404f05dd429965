/* The node tree as a flat list, so that showing any stretch of it costs only that stretch. */
#ifndef DESKTOP_TREE_H
#define DESKTOP_TREE_H

#include "legend.h"
#include "stage.h"

typedef struct tree_entry {
    gp_placement placement;
    int32_t node; /* GP_NONE in the entry that heads each of several files */
    uint32_t parent,
        end; /* entries: its parent, or itself at the top; and the one past its subtree */
    uint32_t depth;
    uint32_t presences;       /* see tree_presences */
    uint64_t presences_stamp; /* one more than the view's revision when those were read */
    bool open, selected, counted, matches, name_matches, leads_to_match;
} tree_entry;

typedef struct tree {
    const app_stage *stage;
    legend *properties;
    tree_entry *entries; /* parents before their children */
    uint32_t count;
    uint32_t **entry_of; /* by placement and node */
    uint32_t *rows;      /* the entries that are listed */
    uint32_t row_count, match_count;
    uint32_t *holders; /* of the properties that match: nodes, and what has no row */
    size_t holder_count, holder_room;
    uint64_t selected_parts; /* nodes with a mesh, or their instances */
    char search[128];
    ptrdiff_t reveal; /* a row to scroll to, or -1 */
} tree;

void tree_create(tree *nodes, const app_stage *stage, legend *properties);
void tree_destroy(tree *nodes);

/* Opens and closes the entries that a reload has left in their places, as they were. */
void tree_copy_folds(tree *nodes, const tree *old);

/* Appends a node's Name property, else its name, its mesh's or its number; or the file's name. */
void tree_label(app_text *text, const app_stage *stage, gp_placement placement, int32_t node);

/* A row stands for what a click on the model gives: its node's own mesh. One with none, or with
 * `subtree` any, stands for all below it. */
gp_target tree_target(const tree *nodes, uint32_t entry, bool subtree);

/* Lists what is open; or with a search, what matches or is selected, and their ancestors. */
void tree_list(tree *nodes);

int32_t material_in_variant(const gp_primitive *primitive, int32_t variant);

/* Marks the selection, and with `reveal` opens the way to one of it. */
void tree_select(tree *nodes, const gp_view_state *state, bool reveal);

/* As gp_view_get_presences gives them, for a row. */
uint32_t tree_presences(tree *nodes, gp_view *view, uint32_t entry);

#endif
