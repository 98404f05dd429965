/* The view's parts. Those that input calls are passed `&view->error`, which the next
 * gp_view_update reports. */
#ifndef GPI_VIEW_VIEW_H
#define GPI_VIEW_VIEW_H

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"

#include <glpick/anchor.h>
#include <glpick/view.h>

#include <string.h>

/* What a hit stands for at the current grain. */
typedef struct gpi_thing {
    bool exists;
    gp_highlight highlight; /* its elements are `element` or those of `face` */
    uint32_t element;
    /* The last face or piece that was found, which any pose and any node of its mesh can reuse. */
    gp_face face;
    gp_placement face_placement;
    int32_t face_mesh, face_primitive;
} gpi_thing;

typedef enum gpi_drag {
    GPI_DRAG_NONE, /* also a press that has not moved far enough to be more than a click */
    GPI_DRAG_IDLE, /* does nothing more until everything is let go */
    GPI_DRAG_ORBIT,
    GPI_DRAG_PAN,
    GPI_DRAG_PINCH,
    GPI_DRAG_BOX,
    GPI_DRAG_LASSO,
    GPI_DRAG_SECTION
} gpi_drag;

typedef struct gpi_press {
    int32_t id;
    gp_button button;
    gp_vec2 pixel;
} gpi_press;

typedef struct gpi_pin {
    gp_placement placement;
    bool anchored; /* a point on a cap is on no surface, and stays where it is */
    gp_anchor anchor;
} gpi_pin;

typedef struct gpi_presence_change {
    gp_target target;
    gp_presence before, after;
} gpi_presence_change;

/* What is out of date. */
enum {
    GPI_STALE_PICTURE = 1,
    GPI_STALE_HOVER = 2,
    GPI_STALE_SELECTION_LAYER = 4,
    GPI_STALE_HOVER_LAYER = 8,
    GPI_STALE_STYLES = 16,
    GPI_STALE_TICKET = 32 /* its answer is no longer wanted */
};

struct gp_view {
    gp_view_state state;
    gpi_memory memory;
    gp_scene *scene;
    gp_picker *picker;
    gp_renderer *renderer;
    gp_error error;
    uint32_t stale, events;
    uint64_t revision, list_revision; /* the scene's, when last seen */

    bool was_playing;
    double now;

    bool at_home;
    gp_box bounds; /* the scene's, when it was last framed or its placements changed */
    gp_vec3 pivot;

    gpi_press presses[2];
    uint32_t press_count, press_modifiers;
    gpi_drag drag;
    gp_vec2 *path; /* a lasso, or two corners of a box */
    size_t path_count;
    bool pointer_inside;

    gpi_thing hovered, clicked;
    bool has_ticket, pointing;
    uint32_t ticket;
    gp_highlight pointed;

    bool can_step; /* nothing but the pose has changed since the last click */
    gp_vec2 click_pixel;
    gp_hit click_front;

    gpi_pin pins[3];
    uint32_t pin_count;

    gp_box section_bounds;
    gp_plane section_plane; /* as the scene holds it */

    gpi_presence_change *changes;          /* state.presence_count of them, oldest first */
    size_t isolation_start, isolation_end; /* those of the last isolation */

    gp_overlay *overlays;
    size_t overlay_count;
};

static inline void gpi_view_raise(gp_view *view, gp_view_event event)
{
    view->events |= 1U << event;
}

static inline bool gpi_view_measures(const gp_view *view)
{
    gp_tool tool = view->state.settings.tool;
    return tool == GP_TOOL_DISTANCE || tool == GP_TOOL_ANGLE;
}

static inline bool gpi_view_is_cut(const gp_view *view)
{
    return gpi_largest(view->state.section_normal) > 0;
}

static inline double gpi_pixel_distance(gp_vec2 a, gp_vec2 b)
{
    return gpi_length((gp_vec3){a.x - b.x, a.y - b.y, 0});
}

/* view.c */
extern const gp_hit gpi_view_miss;
void gpi_view_sync(gp_view *view); /* catches up with edits of the scene */
double gpi_view_pixels(const gp_view *view, double size, double usual); /* 0 means `usual` */
gp_pick_options gpi_view_pick_options(const gp_view *view, gp_purpose purpose);
gp_hit gpi_view_pick(gp_view *view, gp_vec2 pixel, gp_purpose purpose);
gp_box gpi_view_scene_bounds(gp_view *view);

/* play.c */
void gpi_view_cue(gp_view *view);
bool gpi_view_play(gp_view *view, double now); /* true while something is playing */

/* camera.c */
void gpi_view_settle_camera(gp_view *view); /* for a camera that is at home or follows the file's */
double gpi_view_depth(const gp_view *view, gp_vec3 point);
double gpi_view_pixel_size(const gp_view *view, gp_vec3 point);  /* in metres */
void gpi_view_grab(gp_view *view, gp_vec2 pixel, bool to_orbit); /* chooses the pivot */
void gpi_view_orbit(gp_view *view, double yaw, double pitch);
void gpi_view_pan(gp_view *view, double x, double y);
void gpi_view_zoom(gp_view *view, double factor);

/* input.c */
void gpi_view_set_drag(gp_view *view, gpi_drag drag);
void gpi_view_tap(gp_view *view, gp_vec2 pixel, uint32_t modifiers);

/* hover.c */
void gpi_thing_find(gp_view *view, const gp_hit *hit, gpi_thing *thing);
bool gpi_thing_holds(const gpi_thing *thing, const gp_hit *hit);
void gpi_view_hover(gp_view *view);
void gpi_view_forget_hover(gp_view *view);

/* selection.c */
void gpi_view_prune_selection(gp_view *view);
gp_box gpi_view_selection_bounds(gp_view *view);

/* click.c */
void gpi_view_user_select(gp_view *view, const gp_highlight *items, size_t count,
                          gp_select_mode mode);
void gpi_view_click(gp_view *view, gp_vec2 pixel, uint32_t modifiers);
void gpi_view_select_path(gp_view *view);

/* ruler.c */
void gpi_view_snap(gp_view *view, gp_vec2 pixel);
void gpi_view_pin(gp_view *view, gp_vec2 pixel);
void gpi_view_measure(gp_view *view);

/* section.c */
void gpi_view_user_section(gp_view *view, gp_vec3 normal, double position);
void gpi_view_section_at(gp_view *view, gp_vec2 pixel);
void gpi_view_slide_section(gp_view *view, double x, double y);
void gpi_view_section_corners(const gp_view *view, gp_vec3 corners[4]);
void gpi_view_sync_section(gp_view *view, bool placements_changed);

#endif
