/* A viewer without the window: pointers and keys go in; a camera, a hover, a selection and a
 * measurement come out. A host forwards its input, and on each frame that it is woken for:
 *
 *     gp_view_update(view, now, &needs, &error);
 *     while ((event = gp_view_poll(view))) ...
 *     if (needs & GP_VIEW_NEEDS_DRAW) gp_view_draw(view, &error);
 *     if (needs & GP_VIEW_NEEDS_UPDATE) ... wake again for the next frame, else sleep
 *
 * Any input, any setter and any edit of the scene is a reason to wake. The scene stays the
 * caller's to edit: placements, clips, times, variants and overrides are set on it directly.
 * Pixels are the framebuffer's. Only gp_view_update, gp_view_draw, gp_view_draw_pixels and
 * gp_view_destroy use the renderer, and need its context to be current. */
#ifndef GLPICK_VIEW_H
#define GLPICK_VIEW_H

#include "anchor.h"
#include "feature.h"
#include "measure.h"
#include "render.h"

typedef struct gp_view gp_view;

/* Both must watch one scene and outlive the view, which takes over the renderer's two highlight
 * layers. With no renderer the view draws nothing and always picks by the ray. */
GP_API gp_view *gp_view_create(gp_picker *picker, gp_renderer *renderer, gp_error *error);
GP_API void gp_view_destroy(gp_view *view);

/* The framebuffer's size, and how many of its pixels make a CSS pixel or a point. The ratio scales
 * the view's own distances, and the radii, widths and sizes in its settings. At first 800, 600, 1.
 */
GP_API gp_status gp_view_resize(gp_view *view, double width, double height, double pixel_ratio,
                                gp_error *error);

/* Settings */

/* What the left button or one finger does. A drag orbits unless this says otherwise. */
typedef enum gp_tool {
    GP_TOOL_SELECT,   /* a click selects, and steps to what is behind when repeated */
    GP_TOOL_BOX,      /* the same, and a drag selects by a rectangle */
    GP_TOOL_LASSO,    /* the same, and a drag selects by a lasso */
    GP_TOOL_DISTANCE, /* two clicks, snapped */
    GP_TOOL_ANGLE,    /* three clicks, snapped; the second is the corner */
    GP_TOOL_SECTION   /* a click lays the section along a surface; a drag slides it */
} gp_tool;

/* What is hovered and selected. A box or lasso takes whole things of the grain too. */
typedef enum gp_grain {
    GP_GRAIN_OBJECT,
    GP_GRAIN_FACE,
    GP_GRAIN_PIECE,
    GP_GRAIN_ELEMENT,
    GP_GRAIN_FEATURE /* as gp_feature_find gives it, or the object where there is none */
} gp_grain;

/* How the hover is found. The GPU's answers come a frame or so late, and are never waited for. A
 * click needs the surfaces behind too, so it always goes by the ray. */
typedef enum gp_method {
    GP_METHOD_RAY,      /* gp_pick */
    GP_METHOD_ID_PIXEL, /* GP_ID_PASS_PIXEL */
    GP_METHOD_ID_VIEW   /* GP_ID_PASS_VIEW */
} gp_method;

typedef enum gp_axis { GP_AXIS_NONE, GP_AXIS_X, GP_AXIS_Y, GP_AXIS_Z } gp_axis;

typedef struct gp_view_settings {
    gp_tool tool;
    gp_grain grain;
    gp_method method;
    bool select_through, select_inside; /* as in gp_region_options */
    bool no_navigation;                 /* input does not move the camera */
    bool no_hover;                      /* nothing is picked until a click */
    bool no_hover_highlight;            /* hover is reported and not drawn */
    bool no_selection;                  /* clicks are reported and select nothing */
    /* Advances the time of every placement that has a clip. Turning it on when none has one gives
     * each its first. */
    bool playing;
    bool play_once;       /* stops at the end; else loops */
    double speed;         /* negative plays backward; 0 means 1 unless `has_speed` */
    gp_vec3 up;           /* the axis of orbiting; zero means +Y */
    gp_pick_options pick; /* the view chooses `purpose` and `identity_only` */
    gp_face_options face;
    gp_snap_options snap; /* its own `pick` is not used */
    gp_draw_options draw; /* `show` gives the id buffer; `overlays` must last while they are set */
    gp_highlight_style styles[2]; /* by gp_highlight_layer; zeroed means orange and blue */
    /* The seconds that going home, framing, looking at and setting a camera take. The state has the
     * new camera at once, and from the next update on the one on its way there. */
    double ease;
    gp_axis measure_axis; /* distances are taken along it; else Shift locks to the nearest */
    bool has_speed;
    bool select_adds;    /* as if Shift were held, for fingers */
    bool keep_tool;      /* Escape does not go back to GP_TOOL_SELECT */
    bool no_caps;        /* the view's section leaves solids open */
    int32_t feature_set; /* for GP_GRAIN_FEATURE */
    uint32_t reserved[11];
} gp_view_settings;

/* Keys change settings too, so start from those in gp_view_get_state. */
GP_API gp_status gp_view_set_settings(gp_view *view, const gp_view_settings *settings,
                                      gp_error *error);

/* State */

/* Its points are anchored to the surface, and follow the pose. */
typedef struct gp_measurement {
    uint32_t count; /* points; until it is complete, the last may be the one under the pointer */
    bool complete;
    bool has_label; /* there is a value to show, and `label` is in front of the eye */
    gp_vec3 points[3];
    double distance;  /* between the first two */
    double angle;     /* at the second of three */
    gp_vec2 label;    /* the pixel to write the value at */
    gp_vec3 unlocked; /* the second point, before it was moved onto `axis` */
    gp_axis axis;
} gp_measurement;

typedef struct gp_view_state {
    gp_view_settings settings;
    double pixel_ratio;

    gp_camera camera;
    gp_vec3 target; /* on the camera's axis, at the depth of what was last orbited or framed */
    double fov;     /* vertical; when orthographic, the one to go back to */
    gp_placement camera_placement; /* of the file's camera that is followed, or GP_NONE */
    int32_t file_camera;

    gp_vec2 pointer;    /* where it last was */
    gp_hit hover;       /* a miss while dragging, and when the pointer has left */
    gp_snapped snapped; /* under the pointer, with a measuring tool */

    gp_hit click;   /* the last one's, as it is now; a miss once the selection changes otherwise */
    uint32_t depth; /* how many things lie in front of it */
    uint32_t modifiers; /* held at that click */

    /* Whole targets, or some elements of one primitive, in the order of gp_selection. */
    const gp_highlight *selection;
    size_t selection_count;
    uint64_t selection_revision; /* grows when it changes, whoever changed it */

    gp_measurement measurement; /* the one that is being made, or was just made */

    gp_vec3 section_normal;  /* of the scene's section when that is one plane; else zero */
    double section_position; /* changes as the bounds grow, since the plane stays */

    size_t presence_count; /* 0 when gp_view_show_all has nothing to undo */
    bool dragging;
    uint64_t presence_revision; /* grows when the view hides or shows something */
    gp_presence isolation;      /* what the last isolation made of the others, or 0 */
    uint32_t measurement_count; /* see gp_view_measurement */
    gp_vec2 click_pixel;
    uint64_t reserved[12];
} gp_view_state;

/* Always at the same address. What it points to holds until the next call on the view or edit of
 * the scene. The hover and the measurement are as of the last gp_view_update. */
GP_API const gp_view_state *gp_view_get_state(gp_view *view);

/* Input. These cannot fail: an error in the work that they start comes from gp_view_update. */

typedef enum gp_modifier {
    GP_MODIFIER_SHIFT = 1,
    GP_MODIFIER_CONTROL = 2,
    GP_MODIFIER_ALT = 4
} gp_modifier;

typedef enum gp_pointer_action {
    GP_POINTER_MOVE,
    GP_POINTER_DOWN,
    GP_POINTER_UP,
    GP_POINTER_LEAVE, /* ends the hover; a drag goes on */
    GP_POINTER_CANCEL /* ends a drag, with no click or selection */
} gp_pointer_action;

/* The first three are the DOM's numbers. Of a move, only whether it is a touch matters. */
typedef enum gp_button {
    GP_BUTTON_LEFT,
    GP_BUTTON_MIDDLE,
    GP_BUTTON_RIGHT,
    GP_BUTTON_TOUCH
} gp_button;

/* `id` tells fingers apart. `modifiers` is a sum of gp_modifier values; pass Command as control. */
GP_API void gp_view_pointer(gp_view *view, gp_pointer_action action, int32_t id, gp_button button,
                            double x, double y, uint32_t modifiers);

/* Zooms to a pixel: in when `notches` is positive. A notch is about 100 of the DOM's pixels. */
GP_API void gp_view_wheel(gp_view *view, double x, double y, double notches);

typedef enum gp_key {
    GP_KEY_BACKSPACE = 8, /* pass Delete as this too */
    GP_KEY_ENTER = 13,
    GP_KEY_ESCAPE = 27,
    GP_KEY_LEFT = 0x110000, /* past Unicode */
    GP_KEY_RIGHT,
    GP_KEY_UP,
    GP_KEY_DOWN,
    GP_KEY_HOME
} gp_key;

/* A press or a repeat of a gp_key, or of the character that it types, in either case. False when
 * the view has no use for it, and the host should pass it on. */
GP_API bool gp_view_key(gp_view *view, uint32_t key, uint32_t modifiers);

/* Lines of English for a help screen, each some input, a tab, and what it does. */
GP_API const char *gp_view_help(void);

/* Frames and events */

typedef enum gp_view_needs {
    GP_VIEW_NEEDS_DRAW = 1,  /* the picture differs from the last gp_view_draw's */
    GP_VIEW_NEEDS_UPDATE = 2 /* a clip plays, the camera eases, or the GPU owes an answer */
} gp_view_needs;

/* Plays clips up to `now`, in seconds on any steady clock, and brings the hover and the measurement
 * up to date. `needs` gets a sum of gp_view_needs values, on failure too. */
GP_API gp_status gp_view_update(gp_view *view, double now, uint32_t *needs, gp_error *error);

/* The scene with its highlights and overlays; the second as gp_renderer_draw_pixels does. */
GP_API gp_status gp_view_draw(gp_view *view, gp_error *error);
GP_API gp_status gp_view_draw_pixels(gp_view *view, uint8_t *rgba, gp_error *error);

/* What the user did, and where in gp_view_state the result is. Setters cause none, though the
 * hover follows whatever comes under the pointer. */
typedef enum gp_view_event {
    GP_EVENT_NONE,
    GP_EVENT_HOVER,    /* hover: it is over another thing of the grain, or over none */
    GP_EVENT_CLICK,    /* click: with a selecting tool, on something or on nothing */
    GP_EVENT_SELECT,   /* selection */
    GP_EVENT_CAMERA,   /* camera */
    GP_EVENT_MEASURE,  /* measurement: a point was added, or a measurement removed */
    GP_EVENT_SECTION,  /* section_normal, section_position */
    GP_EVENT_PRESENCE, /* something was hidden, ghosted, isolated or shown */
    GP_EVENT_SETTINGS  /* settings: by a key, or because `play_once` came to the end */
} gp_view_event;

/* Takes the next event. Each kind waits in the queue at most once, in the order above, so poll
 * after each input to see every click. */
GP_API gp_view_event gp_view_poll(gp_view *view);

/* The camera. At first, and after gp_view_home, it keeps the standard view of the whole scene as
 * placements come and go and the size changes, until something else moves it. */

/* The lens is the last that was set, and never a file's camera's. */
GP_API void gp_view_home(gp_view *view);

/* Keeps the direction, and fits the selection, or everything when there is none or `all` is set. */
GP_API void gp_view_frame(gp_view *view, bool all);

/* Keeps the lens. */
GP_API gp_status gp_view_look_at(gp_view *view, gp_vec3 eye, gp_vec3 target, gp_error *error);

/* A `fov` of 0 keeps it. Switching the projection keeps the size of what is at the target. */
GP_API gp_status gp_view_set_lens(gp_view *view, double fov, bool orthographic, gp_error *error);

/* Any camera; it is resized to the view. Its near and far planes hold until the camera moves. */
GP_API gp_status gp_view_set_camera(gp_view *view, const gp_camera *camera, gp_error *error);

/* Follows one of the file's cameras through its animation, until something else moves the view. */
GP_API gp_status gp_view_follow_camera(gp_view *view, gp_placement placement, int32_t file_camera,
                                       gp_error *error);

/* Each range is a least and a most. With any of them the view turns about its target and zooms to
 * it, wherever the pointer is. */
typedef struct gp_orbit_options {
    bool has_azimuth, has_elevation, has_distance, no_pan;
    double azimuth[2];   /* about the up axis: 0 is the front, and pi / 2 the right */
    double elevation[2]; /* 0 is level, and pi / 2 straight above */
    double distance[2];  /* from the target; when orthographic, that of a lens that sees as much */
    uint64_t reserved[4];
} gp_orbit_options;

/* Limits input and the standard view, and moves the camera within them. NULL removes them. */
GP_API gp_status gp_view_set_limits(gp_view *view, const gp_orbit_options *limits, gp_error *error);

/* The selection, and what is done with it */

typedef enum gp_select_mode { GP_SELECT_REPLACE, GP_SELECT_ADD, GP_SELECT_TOGGLE } gp_select_mode;

/* The selection is a set, however its members were named: an item that others cover is left out,
 * and toggling a member of a larger item leaves the rest of that. Toggling removes an item if all
 * of it is selected, or all of its node's own mesh, and else adds it. The items are copied. What
 * belongs to a placement leaves the selection when that is removed. */
GP_API gp_status gp_view_select(gp_view *view, const gp_highlight *items, size_t count,
                                gp_select_mode mode, gp_error *error);

/* Of exactly what is selected, in the current pose; empty when that is nothing. */
GP_API gp_box gp_view_selection_bounds(gp_view *view);

/* Highlights a target as if it were hovered, as for a row of a list. NULL ends that. */
GP_API gp_status gp_view_point_out(gp_view *view, const gp_target *target, gp_error *error);

/* The same for items, which may be faces, pieces or features. They are copied, and none ends it. */
GP_API gp_status gp_view_point_out_items(gp_view *view, const gp_highlight *items, size_t count,
                                         gp_error *error);

/* Sets the presence of items, or with `others` of everything else: GP_PRESENCE_HIDDEN then
 * isolates, in place of the last isolation. NULL means the selection, which is cleared if it is
 * hidden. The last word on a part holds, however it was named. None of this is an override: setting
 * and clearing those changes nothing here, and what one hides comes back only when it is shown or
 * isolated. */
GP_API gp_status gp_view_set_visibility(gp_view *view, const gp_highlight *items, size_t count,
                                        gp_presence presence, bool others, gp_error *error);

/* The same for whole targets. */
GP_API gp_status gp_view_set_presence(gp_view *view, const gp_target *targets, size_t count,
                                      gp_presence presence, bool others, gp_error *error);

/* Undoes all that those two did. */
GP_API gp_status gp_view_show_all(gp_view *view, gp_error *error);

/* The presences among a target's parts, overrides counted: a sum of 1 << gp_presence. */
GP_API uint32_t gp_view_get_presences(gp_view *view, const gp_target *target);

/* The same among items, which may be faces, pieces or features. One that names nothing has none.
 * Where a primitive is divided both by elements and by ids, it may count too many. */
GP_API uint32_t gp_view_get_item_presences(gp_view *view, const gp_highlight *items, size_t count);

/* Lists what the view has given a presence, or for GP_PRESENCE_INHERIT what the isolation kept.
 * Fills up to `capacity` items, and returns how many there are. Their elements hold until the next
 * call. Of a set of features it lists only ids that were named; a viewpoint has the rest too. */
GP_API size_t gp_view_list_visibility(gp_view *view, gp_presence presence, gp_highlight *items,
                                      size_t capacity);

/* Makes the scene's section one plane, and keeps what `normal` points to. `position` runs
 * across the scene's bounds, from 0 with nothing cut to 1 with all. A zero normal removes it. */
GP_API gp_status gp_view_set_section(gp_view *view, gp_vec3 normal, double position,
                                     gp_error *error);

/* Measurements, from the oldest. One goes with any placement that it has a point on. */

/* NULL past the last. It holds as the state does. */
GP_API const gp_measurement *gp_view_measurement(gp_view *view, uint32_t index);

typedef struct gp_measure_point {
    gp_placement placement;
    bool has_anchor; /* else it stays at its position, as a point on a cap does */
    gp_anchor anchor;
    gp_vec3 position;
    uint64_t reserved[2];
} gp_measure_point;

/* False when there is no such point. */
GP_API bool gp_view_get_measure_point(gp_view *view, uint32_t measurement, uint32_t index,
                                      gp_measure_point *point);

/* A distance between two points, perhaps along an axis, or the angle at the second of three. */
GP_API gp_status gp_view_add_measurement(gp_view *view, const gp_measure_point *points,
                                         size_t count, gp_axis axis, gp_error *error);

GP_API void gp_view_remove_measurement(gp_view *view, uint32_t index);

/* Removes them all. */
GP_API void gp_view_clear_measurement(gp_view *view);

#endif
