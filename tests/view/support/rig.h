/* A view of three unit cubes, seen from (0, 0, 6) at 800 x 600, and a hand to work it. */
#ifndef TEST_RIG_H
#define TEST_RIG_H

#include "test.h"

/* FRONT is at the origin, and its child BEHIND at z = -2. SIDE is at x = 2, and rises to y = 2 in
 * the two seconds of the only clip. So does EYE, which holds the file's camera at z = 8. */
enum { FRONT, BEHIND, SIDE, EYE };

typedef struct rig {
    gp_model *model;
    gp_scene *scene;
    gp_picker *picker;
    gp_renderer *renderer;
    gp_view *view;
    const gp_view_state *state;
    double now;
} rig;

/* Both may be NULL. */
rig rig_create(test_heap *heap, const gp_renderer_options *drawing);
void rig_destroy(rig *with);

#define BIT(event) (1U << GP_EVENT_##event)

#define CHANGE(with, field, value)                                                                 \
    do {                                                                                           \
        gp_view_settings changed = (with)->state->settings;                                        \
        changed.field = (value);                                                                   \
        CHECK_OK(gp_view_set_settings((with)->view, &changed, NULL));                              \
    } while (0)

/* Empties the queue into a sum of BIT values. */
uint32_t rig_events(rig *with);

/* Lets time pass, updates and draws. Returns what the update needed. */
uint32_t rig_frame(rig *with, double seconds);

gp_vec2 rig_pixel(const rig *with, double x, double y, double z);
int32_t rig_node_at(rig *with, gp_vec2 pixel);

void rig_move(rig *with, gp_vec2 pixel);
void rig_click(rig *with, gp_vec2 pixel, uint32_t modifiers);
void rig_drag(rig *with, gp_button button, const gp_vec2 *path, size_t count, uint32_t modifiers);

/* The selected nodes as digits, such as "02". */
const char *rig_selected(rig *with);

static inline gp_target node_target(int32_t node)
{
    return (gp_target){.has_node = true, .node = node, .without_subtree = true};
}

#endif
