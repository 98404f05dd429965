/* What a view holds, and the queries that all its parts make. Parts that input calls are passed
 * `&view->error`, which the next gp_view_update reports. */
#ifndef GPI_VIEW_STATE_H
#define GPI_VIEW_STATE_H

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "view/hover_target.h"

#include <glpick/view.h>

#include <string.h>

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

typedef struct gpi_measurement {
    gp_measurement shown;
    gp_measure_point points[3];
    uint32_t point_count;
} gpi_measurement;

/* A camera as a turntable has it: see gp_orbit_options. */
typedef struct gpi_orbit {
    gp_vec3 target;
    double azimuth, elevation, distance;
} gpi_orbit;

/* An eased move of the camera. */
typedef struct gpi_glide {
    bool allowed; /* there has been an update since the placements changed */
    bool pending; /* the state has the new camera, and the next update starts the move */
    bool moving;
    double start;
    gpi_orbit from;
    gp_camera to;
    gp_vec3 target;
} gpi_glide;

/* What is out of date. */
enum {
    GPI_STALE_PICTURE = 1,
    GPI_STALE_HOVER = 2,
    GPI_STALE_SELECTION_LAYER = 4,
    GPI_STALE_HOVER_LAYER = 8,
    GPI_STALE_STYLES = 16,
    GPI_STALE_TICKET = 32 /* its answer is no longer wanted */
};

/* The scene's, when a part of the view last caught up with it. */
typedef struct gpi_revisions {
    uint64_t any, list;
} gpi_revisions;

typedef enum gpi_scene_change {
    GPI_SCENE_SAME,
    GPI_SCENE_EDITED,
    GPI_SCENE_RELISTED
} gpi_scene_change;

struct gp_view {
    gp_view_state state;
    gpi_memory memory;
    gp_scene *scene;
    gp_picker *picker;
    gp_renderer *renderer;
    gp_error error;
    uint32_t stale, events;
    gpi_revisions seen, camera_seen, section_seen;

    bool was_playing;
    double now;

    bool at_home;
    gp_box bounds; /* the scene's, when it was last framed or its placements changed */
    gp_vec3 pivot;
    double lens_fov; /* the lens that going home brings back */
    bool lens_orthographic;
    gp_orbit_options limits;
    gpi_glide glide;

    gpi_press presses[2];
    uint32_t press_count, press_modifiers, held_modifiers;
    gpi_drag drag;
    gp_vec2 *path; /* a lasso, or two corners of a box */
    size_t path_count;
    bool pointer_inside;

    gpi_hover_target hovered, clicked;
    bool has_ticket;
    uint32_t ticket;
    gp_highlight *pointed; /* one block: the items, and then their elements */
    size_t pointed_count;

    bool can_step; /* nothing but the pose has changed since the last click */
    gp_hit click_front;

    gpi_measurement *measurements; /* state.measurement_count of them */
    bool has_current;              /* the last is state.measurement */

    gp_box section_bounds;
    gp_plane section_plane; /* as the scene holds it */
    uint64_t section_presence_revision;

    uint32_t *listed; /* the elements that gp_view_list_visibility last gave */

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

/* Whether a measurement has some of its points. */
static inline bool gpi_view_is_measuring(const gp_view *view)
{
    return view->has_current && !view->state.measurement.complete;
}

static inline bool gpi_view_is_cut(const gp_view *view)
{
    return gpi_largest(view->state.section_normal) > 0;
}

static inline double gpi_pixel_distance(gp_vec2 a, gp_vec2 b)
{
    return gpi_length((gp_vec3){a.x - b.x, a.y - b.y, 0});
}

extern const gp_hit gpi_view_miss;
gpi_scene_change gpi_view_catch_up(const gp_view *view, gpi_revisions *seen);
double gpi_view_pixels(const gp_view *view, double size, double usual); /* 0 means `usual` */
gp_pick_options gpi_view_pick_options(const gp_view *view, gp_purpose purpose);
gp_hit gpi_view_pick(gp_view *view, gp_vec2 pixel, gp_purpose purpose);
void gpi_view_find_target(gp_view *view, const gp_hit *hit, gpi_hover_target *found);
gp_box gpi_view_scene_bounds(gp_view *view);

#endif
