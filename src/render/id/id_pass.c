#include "render/id/id_pass.h"

#include "hit/cap.h"
#include "hit/hit.h"

#include "render/passes/caps.h"
#include "render/passes/ties.h"

#include <stdlib.h>

/* Half the side of the narrowed frustum, in pixels. Well under one, so that the rasteriser's grid
 * is far finer than the picture's; well over what floats lose. */
#define PIXEL_REACH (1.0 / 32)

static gp_status start_target(gp_renderer *renderer, gpi_framebuffer *target,
                              const gpi_pass_view *view)
{
    static const GLuint nothing[4];
    gpi_gl *gl = &renderer->device.gl;
    GPI_TRY(gpi_draw_list_upload(gl, &renderer->scratch));
    GPI_TRY(gpi_framebuffer_use(gl, target,
                                (struct gpi_framebuffer_shape){view->width, view->height,
                                                               GPI_FORMAT_WORDS,
                                                               GPI_FORMAT_FLOAT_DEPTH, 0}));
    gpi_pass_view_aim(&renderer->device, view, &renderer->scratch);
    GL(ClearBufferuiv)(GL_COLOR, 0, nothing);
    return gpi_draw_caps(renderer, &renderer->scratch);
}

gp_status gpi_draw_ids(gp_renderer *renderer, gpi_framebuffer *target, const gpi_pass_view *view)
{
    gpi_draw_list *list = &renderer->scratch;
    gpi_draw_list_start(renderer->scene, list, GPI_PASS_IDS, &view->filter,
                        view->filter.view.origin);
    GPI_TRY(gpi_draw_list_add_scene(&renderer->device, renderer->scene, list));
    GPI_TRY(start_target(renderer, target, view));
    GPI_TRY(gpi_contacts_mark(&renderer->device, &renderer->id_contacts, list));
    GPI_TRY(gpi_draw_items(&renderer->device, &renderer->queue, list,
                           (gpi_range){0, list->item_count}, GPI_OPAQUE));
    return list->has_ties ? gpi_draw_tied_ids(renderer, list) : GP_OK;
}

gp_status gpi_draw_view_ids(gp_renderer *renderer, const gpi_pass_view *view)
{
    return gpi_draw_ids(renderer, &renderer->view_ids, view);
}

gp_status gpi_id_request_overlap(gp_renderer *renderer, const gpi_id_request *request, double reach,
                                 gpi_visitor *visitor)
{
    const gpi_hit_filter *filter = &request->view.filter;
    gp_vec2 at = request->pixel;
    GPI_TRY(gpi_accel_sync(renderer->accel, renderer->device.gl.error));
    bool marks = filter->radius >= 0 && gpi_accel_has_points_or_lines(renderer->accel);
    for (int pass = 0; pass <= marks; pass++) {
        if (pass) reach += filter->radius;
        gpi_frustum frustum = gpi_view_frustum(&filter->view, (gp_vec2){at.x - reach, at.y - reach},
                                               (gp_vec2){at.x + reach, at.y + reach});
        visitor->shapes = pass ? GPI_POINTS_AND_LINES : GPI_TRIANGLES;
        /* A cap is decided by faces at any depth. */
        visitor->farthest = filter->cap ? INFINITY : filter->view.farthest;
        gpi_accel_overlap_frustum(renderer->accel, &frustum, visitor);
    }
    return GP_OK;
}

typedef struct gatherer {
    gpi_visitor visitor;
    gp_renderer *renderer;
    gp_status status;
} gatherer;

static bool gather_part(gpi_visitor *visitor, const gpi_posed_part *posed)
{
    gatherer *work = (gatherer *)visitor;
    gpi_draw_list *list = &work->renderer->scratch;
    uint32_t before = list->item_count;
    if (work->status == GP_OK)
        work->status =
            gpi_draw_list_add(&work->renderer->device, list, posed->placement, posed->part);
    return list->item_count > before;
}

static bool gather_elements(gpi_visitor *visitor, const uint32_t *elements, uint32_t count)
{
    gatherer *work = (gatherer *)visitor;
    work->status = gpi_draw_list_add_elements(&work->renderer->device.gl, &work->renderer->scratch,
                                              elements, count);
    return work->status == GP_OK;
}

static int in_scene_order(const void *one, const void *other)
{
    const gpi_draw_item *a = one, *b = other;
    if (a->placement != b->placement) return a->placement->id < b->placement->id ? -1 : 1;
    return (a->part > b->part) - (a->part < b->part);
}

static gp_status draw_clusters(gp_renderer *renderer, const gpi_id_request *request)
{
    gpi_draw_list *list = &renderer->scratch;
    const gpi_pass_view *view = &request->view;
    gatherer work = {
        {.enter = gather_part, .visit = gather_elements, .whole_clusters = true}, renderer, GP_OK};
    gpi_draw_list_start(renderer->scene, list, GPI_PASS_IDS, &view->filter,
                        view->filter.view.origin);
    GPI_TRY(gpi_id_request_overlap(renderer, request, PIXEL_REACH, &work.visitor));
    GPI_TRY(work.status);
    if (list->item_count > 1)
        qsort(list->items, list->item_count, sizeof *list->items, in_scene_order);
    GPI_TRY(start_target(renderer, &renderer->pixel_ids, view));
    /* So few elements can all be treated as if they tied. */
    for (uint32_t i = 0; i < list->item_count; i++) list->items[i].close = list->items[i].ranges;
    return gpi_draw_tied_ids(renderer, list);
}

gp_status gpi_id_request_init(gpi_id_request *request, const gp_renderer *renderer,
                              const gp_camera *camera, gp_vec2 pixel,
                              const gp_gpu_pick_options *options, gp_error *error)
{
    gpi_pass_view *view = &request->view;
    GPI_TRY(
        gpi_renderer_start_view(view, renderer, camera, options ? &options->pick : NULL, error));
    request->pass = options ? options->pass : GP_ID_PASS_PIXEL;
    if ((uint32_t)request->pass > GP_ID_PASS_VIEW)
        return GPI_FAIL_ARGUMENT(error, "the pass is not a gp_id_pass");
    if (!isfinite(pixel.x) || !isfinite(pixel.y))
        return GPI_FAIL_ARGUMENT(error, "the pixel is not finite");
    request->in_view = gpi_pixel_is_in_view(camera, pixel);
    if (request->pass == GP_ID_PASS_VIEW) {
        view->max = (gp_vec2){view->width, view->height};
        pixel = (gp_vec2){gpi_min(floor(pixel.x), view->width - 1) + 0.5,
                          gpi_min(floor(pixel.y), view->height - 1) + 0.5};
    } else {
        view->min = view->wanted_min = (gp_vec2){pixel.x - PIXEL_REACH, pixel.y - PIXEL_REACH};
        view->max = view->wanted_max = (gp_vec2){pixel.x + PIXEL_REACH, pixel.y + PIXEL_REACH};
        view->width = view->height = 1;
        view->unculled = request->pass == GP_ID_PASS_PIXEL_UNCULLED;
    }
    request->pixel = pixel;
    return GP_OK;
}

gp_status gpi_id_request_draw(gp_renderer *renderer, const gpi_id_request *request, void *id)
{
    gpi_gl *gl = &renderer->device.gl;
    bool whole = request->pass == GP_ID_PASS_VIEW;
    gl->draw_calls = gl->elements = 0;
    GPI_TRY(request->pass == GP_ID_PASS_PIXEL
                ? draw_clusters(renderer, request)
                : gpi_draw_ids(renderer, whole ? &renderer->view_ids : &renderer->pixel_ids,
                               &request->view));
    GL(ReadPixels)
    (whole ? (GLint)request->pixel.x : 0, whole ? (GLint)request->pixel.y : 0, 1, 1,
     GL_RGBA_INTEGER, GL_UNSIGNED_INT, id);
    return GP_OK;
}

void gpi_miss(gp_hit *hit)
{
    gpi_hit_fill(NULL, &(gpi_intersection){0}, hit);
}

void gpi_hit_on(const gpi_surface *surface, gp_vec2 pixel, uint32_t element, bool cap, gp_hit *hit)
{
    gpi_intersection intersection;
    gpi_sheared_ray ray = gpi_pixel_ray(surface->filter->view.camera, pixel);
    gpi_nearest_on_element(surface, pixel, element, &intersection);
    if (cap) gpi_cap_place(surface->filter, &ray, &intersection);
    gpi_hit_fill(surface->filter, &intersection, hit);
}

/* False where nothing is hit. A context that was lost may give any id. */
static bool find_part(const gp_scene *scene, gpi_id id, gpi_posed_part *posed)
{
    posed->placement = id.part ? gpi_scene_find(scene, (gp_placement)(id.placement / 2)) : NULL;
    if (!posed->placement || id.part > posed->placement->part_count) return false;
    posed->part = &posed->placement->parts[id.part - 1];
    return id.element < posed->part->geometry->element_count;
}

gp_status gp_renderer_pick(gp_renderer *renderer, const gp_camera *camera, gp_vec2 pixel,
                           const gp_gpu_pick_options *options, gp_hit *hit, gp_error *error)
{
    gpi_id_request request;
    gpi_id id = {0};
    GPI_TRY(gpi_id_request_init(&request, renderer, camera, pixel, options, error));
    if (!hit) return GPI_FAIL_ARGUMENT(error, "no hit was given to fill");
    gp_status status = gpi_renderer_enter(renderer, error);
    if (status == GP_OK && request.in_view) status = gpi_id_request_draw(renderer, &request, &id);
    GPI_TRY(gpi_renderer_leave(renderer, status));
    gpi_miss(hit);
    gpi_posed_part posed;
    gpi_surface surface;
    if (!find_part(renderer->scene, id, &posed)) return GP_OK;
    gpi_part_pose(posed.placement, posed.part, &posed.pose);
    if (gpi_surface_init(&surface, &request.view.filter, &posed))
        gpi_hit_on(&surface, request.pixel, id.element, id.placement & 1, hit);
    return GP_OK;
}

/* The texels were read into the start of `ids`, so they are spread from the end. */
static void spread_ids(const gp_scene *scene, const gpi_hit_filter *filter, gp_id *ids,
                       size_t count)
{
    const gpi_part *last = NULL;
    gpi_part_filter part_filter = {0};
    while (count--) {
        gpi_id id;
        gpi_posed_part posed;
        memcpy(&id, (const char *)ids + count * sizeof id, sizeof id);
        ids[count] = (gp_id){GP_NONE, GP_NONE, GP_NONE, GP_NONE, GP_NONE, 0, {0}};
        if (!find_part(scene, id, &posed)) continue;
        if (posed.part != last)
            gpi_part_filter_init(filter, posed.placement, posed.part, &part_filter);
        last = posed.part;
        if (!part_filter.blocks)
            ids[count] = (gp_id){.placement = posed.placement->id,
                                 .node = last->node,
                                 .instance = last->instance,
                                 .primitive = last->primitive,
                                 .element = (int32_t)id.element,
                                 .depth = id.depth};
    }
}

gp_status gp_renderer_read_ids(gp_renderer *renderer, const gp_camera *camera, uint32_t x,
                               uint32_t y, uint32_t width, uint32_t height,
                               const gp_pick_options *options, gp_id *ids, gp_error *error)
{
    gpi_pass_view view;
    GPI_TRY(gpi_renderer_start_view(&view, renderer, camera, options, error));
    if (!ids || (uint64_t)x + width > view.width || (uint64_t)y + height > view.height)
        return GPI_FAIL_ARGUMENT(error, "ids need an array, and a rectangle within the view");
    gpi_gl *gl = &renderer->device.gl;
    GPI_TRY(gpi_scene_check_piles(renderer->scene, error));
    view.max = (gp_vec2){view.width, view.height};
    if (view.filter.options->radius == 0) gpi_pass_view_set_sizes(&view, 0, 0);
    view.wanted_min = (gp_vec2){x, y};
    view.wanted_max = (gp_vec2){x + width, y + height};
    gl->draw_calls = gl->elements = 0;
    gp_status status = gpi_renderer_enter(renderer, error);
    if (status == GP_OK) status = gpi_draw_view_ids(renderer, &view);
    if (status == GP_OK) GL(ReadPixels)
    ((GLint)x, (GLint)y, (GLsizei)width, (GLsizei)height, GL_RGBA_INTEGER, GL_UNSIGNED_INT, ids);
    GPI_TRY(gpi_renderer_leave(renderer, status));
    spread_ids(renderer->scene, &view.filter, ids, (size_t)width * height);
    return GP_OK;
}
