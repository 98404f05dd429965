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

#include "face.h"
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

/* What is hovered and selected. A box or lasso takes elements for all but GP_GRAIN_OBJECT. */
typedef enum gp_grain { GP_GRAIN_OBJECT, GP_GRAIN_FACE, GP_GRAIN_PIECE, GP_GRAIN_ELEMENT } gp_grain;

/* How the hover is found. The GPU's answers come a frame or so late, and are never waited for. A
 * click needs the surfaces behind too, so it always goes by the ray. */
typedef enum gp_method {
    GP_METHOD_RAY,      /* gp_pick */
    GP_METHOD_ID_PIXEL, /* GP_ID_PASS_PIXEL */
    GP_METHOD_ID_VIEW   /* GP_ID_PASS_VIEW */
} gp_method;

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
    double speed;         /* 0 means 1; negative plays backward */
    gp_vec3 up;           /* the axis of orbiting; zero means +Y */
    gp_pick_options pick; /* the view chooses `purpose` and `identity_only` */
    gp_face_options face;
    gp_snap_options snap; /* its own `pick` is not used */
    gp_draw_options draw; /* `show` gives the id buffer; `overlays` must last while they are set */
    gp_highlight_style styles[2]; /* by gp_highlight_layer; zeroed means orange and blue */
    uint64_t reserved[8];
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
    double distance; /* between the first two */
    double angle;    /* at the second of three */
    gp_vec2 label;   /* the pixel to write the value at */
    uint64_t reserved[4];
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

    gp_hit click;       /* the last one's; a miss once the selection has changed another way */
    uint32_t depth;     /* how many things lie in front of it */
    uint32_t modifiers; /* held at that click */

    /* Whole targets, or some elements of one primitive, in the order of gp_selection. */
    const gp_highlight *selection;
    size_t selection_count;
    uint64_t selection_revision; /* grows when it changes, whoever changed it */

    gp_measurement measurement;

    gp_vec3 section_normal; /* as given to gp_view_set_section, with unit length; or zero */
    double section_position;

    size_t presence_count; /* the changes that gp_view_show_all would undo */
    bool dragging;
    uint64_t reserved[16];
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
    GP_VIEW_NEEDS_UPDATE = 2 /* a clip is playing, or the GPU owes an answer */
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
    GP_EVENT_MEASURE,  /* measurement: a point was added, or all were cleared */
    GP_EVENT_SECTION,  /* section_normal, section_position */
    GP_EVENT_PRESENCE, /* something was hidden, ghosted, isolated or shown */
    GP_EVENT_SETTINGS  /* settings: by a key, or because `play_once` came to the end */
} gp_view_event;

/* Takes the next event. Each kind waits in the queue at most once, in the order above, so poll
 * after each input to see every click. */
GP_API gp_view_event gp_view_poll(gp_view *view);

/* The camera. At first, and after gp_view_home, it keeps the standard view of the whole scene as
 * placements come and go and the size changes, until something else moves it. */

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

/* The selection, and what is done with it */

typedef enum gp_select_mode { GP_SELECT_REPLACE, GP_SELECT_ADD, GP_SELECT_TOGGLE } gp_select_mode;

/* The items are copied. Toggling elements removes them if all are selected, and else adds them.
 * What belongs to a placement leaves the selection when that is removed. */
GP_API gp_status gp_view_select(gp_view *view, const gp_highlight *items, size_t count,
                                gp_select_mode mode, gp_error *error);

/* Highlights a target as if it were hovered, as for a row of a list. NULL ends that. */
GP_API gp_status gp_view_point_out(gp_view *view, const gp_target *target, gp_error *error);

/* Sets the presence of targets, or with `others` of everything else: GP_PRESENCE_HIDDEN then
 * isolates. NULL for `targets` means those of the selection, which is cleared if it is hidden.
 * Only the `presence` of an override is touched, so the caller's colours and materials stay.
 * Selected elements stand for their whole primitive. */
GP_API gp_status gp_view_set_presence(gp_view *view, const gp_target *targets, size_t count,
                                      gp_presence presence, bool others, gp_error *error);

/* Gives back the presences that were there before gp_view_set_presence. */
GP_API gp_status gp_view_show_all(gp_view *view, gp_error *error);

/* Makes the scene's section one capped plane, and keeps what `normal` points to. `position` runs
 * across the scene's bounds, from 0 with nothing cut to 1 with all. A zero normal removes it. */
GP_API gp_status gp_view_set_section(gp_view *view, gp_vec3 normal, double position,
                                     gp_error *error);

GP_API void gp_view_clear_measurement(gp_view *view);

#endif
