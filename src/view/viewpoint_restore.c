/* A viewpoint to a view. What can fail comes first, and is made beside the old state so that it can
 * be undone without allocating. */
#include "scene/target.h"
#include "scene/visibility_edit.h"
#include "view/measurement.h"
#include "view/orbit.h"
#include "view/sync.h"
#include "view/viewpoint_read.h"
#include "view/visibility.h"
#include "json/read.h"

/* What a placement had before. */
typedef struct kept {
    int32_t clip, variant;
    double time;
    uint8_t *visibility;
    gpi_table divisions;
} kept;

/* What takes effect once nothing can fail. */
typedef struct outcome {
    gp_camera camera;
    gp_vec3 target;
    double fov;
    gp_placement camera_placement;
    int32_t file_camera;
    gp_presence isolation;
    gpi_measurement *measurements;
    uint32_t measurement_count;
} outcome;

static bool is_viewpoint(const gpi_document *document)
{
    const char *format =
        gpi_json_string(document, gpi_json_member(document, document->root, "format"));
    return format && strcmp(format, GPI_VIEWPOINT_FORMAT) == 0;
}

bool gp_is_viewpoint(const char *json, size_t size)
{
    static const char mark[] = "\"" GPI_VIEWPOINT_FORMAT "\"";
    for (size_t at = 0; json && at + strlen(mark) <= size; at++)
        if (json[at] == '"' && memcmp(json + at, mark, strlen(mark)) == 0) return true;
    return false;
}

static const gpi_json *top(gpi_viewpoint_reader *work, const char *key, uint32_t type)
{
    return gpi_viewpoint_member(work, work->document.root, key, type);
}

static void restore_poses(gpi_viewpoint_reader *work)
{
    gp_scene *scene = work->view->scene;
    const gpi_json *poses = top(work, "poses", GPI_JSON_ARRAY), *pose;
    for (uint32_t i = 0; i < work->models.count && (pose = gpi_viewpoint_object(work, poses, i));
         i++) {
        gp_error cause;
        gp_placement id = work->models.ids[i];
        int32_t clip = gpi_viewpoint_index(work, pose, "clip");
        int32_t variant = gpi_viewpoint_index(work, pose, "variant");
        double time = gpi_viewpoint_number(work, pose, "time", 0);
        gp_status status = gp_scene_set_animation(scene, id, clip, time, &cause);
        if (status == GP_OK) status = gp_scene_set_variant(scene, id, variant, &cause);
        gpi_viewpoint_check(work, pose, status, &cause);
    }
}

static void read_camera(gpi_viewpoint_reader *work, outcome *next)
{
    const gp_camera *now = &work->view->state.camera;
    const gpi_json *camera = top(work, "camera", GPI_JSON_OBJECT);
    if (!camera) gpi_viewpoint_expect(work, work->document.root, "camera", "an object");
    gp_vec3 eye = gpi_viewpoint_vector(work, camera, "eye");
    next->target = gpi_viewpoint_vector(work, camera, "target");
    next->fov = gpi_viewpoint_number(work, camera, "fov", GPI_PI / 4);
    if (!(next->fov > 0 && next->fov < GPI_PI))
        gpi_viewpoint_expect(work, camera, "fov", "in radians, between 0 and pi");
    gp_camera_options lens = {now->width, now->height, .fov = next->fov};
    if (gpi_json_member(&work->document, camera, "up"))
        lens.up = gpi_viewpoint_vector(work, camera, "up");
    lens.ortho_height = gpi_viewpoint_number(work, camera, "orthoHeight", 0);
    lens.orthographic = lens.ortho_height != 0;
    lens.near_plane = gpi_viewpoint_number(work, camera, "near", 0);
    lens.far_plane = gpi_viewpoint_number(work, camera, "far", 0);
    gp_error cause;
    gpi_viewpoint_check(work, camera,
                        gp_camera_look_at(eye, next->target, &lens, &next->camera, &cause), &cause);

    const gpi_json *follows = top(work, "follows", GPI_JSON_OBJECT);
    next->file_camera = gpi_viewpoint_index(work, follows, "camera");
    if (!follows) return;
    if (next->file_camera == GP_NONE) gpi_viewpoint_expect(work, follows, "camera", "a number");
    next->camera_placement = gpi_viewpoint_model(work, follows);
    gp_camera posed;
    gpi_viewpoint_check(work, follows,
                        gp_scene_camera(work->view->scene, next->camera_placement,
                                        next->file_camera, now->width, now->height, &posed, &cause),
                        &cause);
}

static void restore_section(gpi_viewpoint_reader *work)
{
    const gpi_json *given = top(work, "section", GPI_JSON_OBJECT), *plane;
    const gpi_json *planes = gpi_viewpoint_member(work, given, "planes", GPI_JSON_ARRAY);
    if (given && (!planes || planes->size > GP_SECTION_PLANES))
        gpi_viewpoint_expect(work, given, "planes", "an array of up to six");
    gp_section section = gp_scene_get_section(work->view->scene);
    section.cap = gpi_viewpoint_flag(work, given, "cap");
    for (section.plane_count = 0; (plane = gpi_viewpoint_object(work, planes, section.plane_count));
         section.plane_count++) {
        section.planes[section.plane_count].normal = gpi_viewpoint_vector(work, plane, "normal");
        section.planes[section.plane_count].offset =
            gpi_viewpoint_number(work, plane, "offset", NAN);
    }
    gp_error cause;
    gpi_viewpoint_check(work, planes,
                        gp_scene_set_section(work->view->scene, given ? &section : NULL, &cause),
                        &cause);
}

static void restore_item(gpi_viewpoint_reader *work, const gpi_json *object, gpi_item_role role,
                         uint8_t kept_bits, uint8_t added)
{
    gp_scene *scene = work->view->scene;
    gp_highlight item;
    gp_error cause;
    work->element_count = 0;
    if (!gpi_viewpoint_item(work, object, role, &item)) return;
    bool excepts =
        item.element_count && gpi_viewpoint_member(work, object, "except", GPI_JSON_ARRAY);
    if (excepts) item.element_count = gpi_sort_ids(work->elements, item.element_count);
    if (!gpi_viewpoint_check(work, object, gpi_visibility_prepare(scene, &item, &cause), &cause))
        return;
    gpi_placement *placement = gpi_scene_find(scene, item.target.placement);
    gpi_target_parts parts = gpi_target_parts_of(placement, &item.target);
    for (const gpi_part *part; (part = gpi_target_next(&parts));) {
        if (excepts) gpi_visibility_edit_others(placement, part, &item, kept_bits, added);
        else gpi_visibility_edit(placement, part, &item, kept_bits, added);
    }
}

static void restore_list(gpi_viewpoint_reader *work, const gpi_json *list, gp_presence presence)
{
    uint8_t kept_bits = presence == GP_PRESENCE_HIDDEN ? (uint8_t)~GPI_VISIBILITY_PRESENCE : 0;
    const gpi_json *object;
    for (uint32_t i = 0; (object = gpi_viewpoint_object(work, list, i)); i++)
        restore_item(work, object, GPI_ITEM_PRESENCE, kept_bits, (uint8_t)presence);
}

/* `out` is the byte of what the isolation leaves out. */
static void restore_steps(gpi_viewpoint_reader *work, const gpi_json *list, uint8_t out)
{
    const gpi_json *object;
    for (uint32_t i = 0; (object = gpi_viewpoint_object(work, list, i)); i++) {
        const gpi_json *name = gpi_viewpoint_member(work, object, "as", GPI_JSON_STRING);
        const char *as = gpi_json_string(&work->document, name);
        uint8_t byte = 0;
        for (size_t n = 0; as && n < GPI_COUNT_OF(gpi_presence_lists); n++)
            if (strcmp(as, gpi_presence_lists[n].key) == 0)
                byte = (uint8_t)gpi_presence_lists[n].presence;
        if (as && !byte)
            gpi_viewpoint_expect(work, name, "as", "a list's name, such as \"hidden\"");
        if (gpi_viewpoint_flag(work, object, "leftOut")) byte |= out;
        restore_item(work, object, GPI_ITEM_STEP, 0, byte);
    }
}

static void restore_visibility(gpi_viewpoint_reader *work, outcome *next)
{
    gp_scene *scene = work->view->scene;
    const gpi_json *isolated = top(work, "isolated", GPI_JSON_OBJECT);
    const char *others =
        gpi_json_string(&work->document, gpi_json_member(&work->document, isolated, "others"));
    if (others && strcmp(others, "hidden") == 0) next->isolation = GP_PRESENCE_HIDDEN;
    else if (others && strcmp(others, "ghost") == 0) next->isolation = GP_PRESENCE_GHOST;
    else if (isolated) gpi_viewpoint_expect(work, isolated, "others", "\"hidden\" or \"ghost\"");
    uint8_t out = !next->isolation                       ? 0
                  : next->isolation == GP_PRESENCE_GHOST ? GPI_VISIBILITY_GHOSTED_OUT
                                                         : GPI_VISIBILITY_HIDDEN_OUT;
    for (uint32_t i = 0; out && i < work->models.count; i++) {
        gpi_placement *placement = gpi_scene_find(scene, work->models.ids[i]);
        gp_error cause;
        if (!gpi_visibility_reserve(&scene->memory, placement))
            gpi_viewpoint_check(work, NULL, gpi_fail_memory(&cause), &cause);
        else memset(placement->visibility, out, placement->part_count);
    }
    restore_list(work, gpi_viewpoint_member(work, isolated, "items", GPI_JSON_ARRAY),
                 GP_PRESENCE_INHERIT);
    for (size_t i = 0; i < GPI_COUNT_OF(gpi_presence_lists); i++)
        restore_list(work, top(work, gpi_presence_lists[i].key, GPI_JSON_ARRAY),
                     gpi_presence_lists[i].presence);
    restore_steps(work, top(work, "steps", GPI_JSON_ARRAY), out);
}

/* In a new export an anchor may not fit, or lie on another part. Its point then stays put. */
static gp_measure_point read_point(gpi_viewpoint_reader *work, const gpi_json *object)
{
    gp_measure_point point = {.placement = GP_NONE};
    point.position = gpi_viewpoint_vector(work, object, "position");
    const gpi_json *anchor = gpi_viewpoint_member(work, object, "anchor", GPI_JSON_STRING);
    if (anchor || work->models.count) point.placement = gpi_viewpoint_model(work, object);
    gp_error cause;
    gp_anchor_state now;
    const char *text = gpi_json_string(&work->document, anchor);
    point.has_anchor =
        anchor &&
        gpi_viewpoint_check(work, anchor, gp_anchor_from_text(text, &point.anchor, &cause),
                            &cause) &&
        !gp_anchor_locate(work->view->picker, point.placement, &point.anchor, NULL, NULL, &now,
                          NULL) &&
        gp_measure_distance(now.position, point.position) <=
            1e-6 + 1e-9 * gpi_length(point.position);
    return point;
}

static void read_measurements(gpi_viewpoint_reader *work, outcome *next)
{
    const gpi_json *list = top(work, "measurements", GPI_JSON_ARRAY), *object, *point;
    for (; (object = gpi_viewpoint_object(work, list, next->measurement_count));
         next->measurement_count++) {
        gp_error cause;
        if (!GPI_RESERVE(&work->view->memory, next->measurements, next->measurement_count + 1)) {
            gpi_viewpoint_check(work, NULL, gpi_fail_memory(&cause), &cause);
            return;
        }
        gpi_measurement *one = &next->measurements[next->measurement_count];
        *one = (gpi_measurement){.shown.complete = true};
        const gpi_json *points = gpi_viewpoint_member(work, object, "points", GPI_JSON_ARRAY);
        if (gpi_json_count(points) < 2 || gpi_json_count(points) > 3)
            gpi_viewpoint_expect(work, object, "points", "two, or three for an angle");
        while ((point = gpi_viewpoint_object(work, points, one->point_count)))
            one->points[one->point_count++] = read_point(work, point);
        const char *axis = gpi_json_string(
            &work->document, gpi_viewpoint_member(work, object, "axis", GPI_JSON_STRING));
        if (!axis || strcmp(axis, "none") == 0) continue;
        if (*axis >= 'x' && *axis <= 'z' && !axis[1] && one->point_count == 2)
            one->shown.axis = (gp_axis)(GP_AXIS_X + (*axis - 'x'));
        else gpi_viewpoint_expect(work, object, "axis", "\"x\", \"y\" or \"z\", for two points");
    }
}

static void restore_selection(gpi_viewpoint_reader *work)
{
    const gpi_json *list = top(work, "selected", GPI_JSON_ARRAY), *object;
    gp_highlight *items = NULL;
    gp_error cause;
    uint32_t count = 0;
    work->element_count = 0;
    while ((object = gpi_viewpoint_object(work, list, count))) {
        if (GPI_RESERVE(&work->view->memory, items, count + 1))
            gpi_viewpoint_item(work, object, GPI_ITEM_SELECTED, &items[count++]);
        else gpi_viewpoint_check(work, NULL, gpi_fail_memory(&cause), &cause);
    }
    /* The elements have moved as they grew. */
    for (size_t i = 0, at = 0; work->error.status == GP_OK && i < count;
         at += items[i++].element_count)
        if (items[i].element_count) items[i].elements = work->elements + at;
    if (work->error.status == GP_OK)
        gpi_viewpoint_check(work, list,
                            gp_view_select(work->view, items, count, GP_SELECT_REPLACE, &cause),
                            &cause);
    gpi_free(items);
}

static void finish(gp_view *view, outcome *next)
{
    gp_view_state *state = &view->state;
    state->isolation = next->isolation;
    gpi_view_visibility_changed(view);
    if (view->scene->section.plane_count) state->settings.no_caps = !view->scene->section.cap;
    gpi_view_sync(view);
    if (next->file_camera != GP_NONE) {
        gp_view_follow_camera(view, next->camera_placement, next->file_camera, NULL);
    } else {
        /* The lens may have been a file's camera's, which going home must leave. */
        double home_fov = view->lens_fov;
        gp_view_set_camera(view, &next->camera, NULL);
        gpi_view_aim(view, next->target);
        state->fov = next->fov;
        view->lens_fov = home_fov;
    }
    gp_view_clear_measurement(view);
    gpi_free(view->measurements);
    view->measurements = next->measurements;
    next->measurements = NULL;
    state->measurement_count = next->measurement_count;
    view->has_current = next->measurement_count > 0;
    gpi_view_measure(view);
}

static void swap_visibility(gpi_placement *placement, kept *other)
{
    kept own = {.visibility = placement->visibility, .divisions = placement->divisions};
    placement->visibility = other->visibility;
    placement->divisions = other->divisions;
    other->visibility = own.visibility;
    other->divisions = own.divisions;
}

static void restore(gpi_viewpoint_reader *work, kept *before)
{
    gp_scene *scene = work->view->scene;
    gp_section section = scene->section;
    outcome next = {0};
    for (uint32_t i = 0; i < work->models.count; i++) {
        gpi_placement *placement = gpi_scene_find(scene, work->models.ids[i]);
        before[i] = (kept){placement->animation, placement->variant, .time = placement->time};
        swap_visibility(placement, &before[i]);
    }
    restore_poses(work);
    read_camera(work, &next);
    restore_section(work);
    restore_visibility(work, &next);
    read_measurements(work, &next);
    restore_selection(work);

    bool failed = work->error.status != GP_OK;
    for (uint32_t i = 0; i < work->models.count; i++) {
        gpi_placement *placement = gpi_scene_find(scene, work->models.ids[i]);
        /* Only a placement's own can be freed. */
        if (!failed) swap_visibility(placement, &before[i]);
        gpi_visibility_free(placement);
        swap_visibility(placement, &before[i]);
        gpi_placement_restyle(scene, placement);
        if (!failed) continue;
        gp_scene_set_animation(scene, placement->id, before[i].clip, before[i].time, NULL);
        gp_scene_set_variant(scene, placement->id, before[i].variant, NULL);
    }
    if (failed) scene->section = section;
    else finish(work->view, &next);
    gpi_free(next.measurements);
}

static gp_status check_version(gpi_viewpoint_reader *work)
{
    if (!is_viewpoint(&work->document))
        return gpi_fail(&work->error, GP_ERROR_FORMAT, NULL,
                        "a viewpoint is JSON whose `format` is \"" GPI_VIEWPOINT_FORMAT "\"");
    if (gpi_viewpoint_number(work, work->document.root, "version", NAN) != 1 && !work->error.status)
        gpi_fail(&work->error, GP_ERROR_UNSUPPORTED, "/version",
                 "this release reads viewpoints of version 1 only");
    return work->error.status;
}

gp_status gp_view_restore_viewpoint(gp_view *view, gp_placement first, const char *json,
                                    size_t size, gp_error *error)
{
    if (!json) return GPI_FAIL_ARGUMENT(error, "no viewpoint was given");
    gpi_view_sync(view);
    gpi_viewpoint_reader work = {.view = view, .models = gpi_number_models(view, first)};
    kept *before = GPI_NEW(&view->memory, kept, work.models.count);
    if (!work.models.ids || !before) gpi_fail_memory(&work.error);
    else if (!gpi_json_read(&view->memory, json, size, &work.document, &work.error) &&
             !check_version(&work))
        restore(&work, before);
    gpi_free(before);
    gpi_free(work.models.ids);
    gpi_free(work.elements);
    gpi_table_free(&work.by_name);
    gpi_json_free(&work.document);
    if (work.error.status != GP_OK && error) *error = work.error;
    return work.error.status;
}
