#include "select.h"

#include "frames.h"
#include "hit.h"
#include "picture.h"

#include <math.h>
#include <stdlib.h>

#define ELEMENTS_SAID 12

typedef struct outline {
    gp_vec2 *corners;
    size_t count;
} outline;

static outline outline_of(const app_settings *settings)
{
    const double *rect = settings->rect.items, *lasso = settings->lasso.items;
    outline shape = {.count = rect ? 4 : settings->lasso.count / 2};
    shape.corners = app_zeroed(shape.count, sizeof(gp_vec2));
    for (size_t i = 0; i < shape.count; i++)
        shape.corners[i] = rect ? (gp_vec2){rect[(i + 1) & 2], rect[1 + (i & 2)]}
                                : (gp_vec2){lasso[2 * i], lasso[2 * i + 1]};
    return shape;
}

static void add_item(invocation *run, marks *marked, const gp_selected *item)
{
    app_text *out = &run->out;
    mark_object(run, marked, item);
    if (!run->settings.json) {
        app_say_object(out, run->stage.scene, item->placement, item->node, item->instance);
        if (run->settings.triangles)
            app_say(out, ", primitive %d, %zu element%s:", item->primitive, item->element_count,
                    item->element_count == 1 ? "" : "s");
        for (size_t i = 0; i < item->element_count && i < ELEMENTS_SAID; i++)
            app_say(out, " %u", item->elements[i]);
        app_say(out, item->element_count > ELEMENTS_SAID ? " ...\n" : "\n");
        return;
    }
    app_json *json = &run->json;
    json_begin_object(json, NULL);
    app_json_node(json, run->stage.models[item->placement], item->node);
    json_index(json, "instance", item->instance);
    json_index(json, "placement", item->placement);
    json_string(json, "name",
                gp_model_name(run->stage.models[item->placement], GP_KIND_NODE, item->node));
    if (run->settings.triangles) {
        json_index(json, "primitive", item->primitive);
        json_integers(json, "elements", item->elements, item->element_count);
    }
    json_end_object(json);
}

static void select_on_cpu(invocation *run, const outline *shape, marks *marked)
{
    const app_settings *settings = &run->settings;
    gp_region_options options = {.through = settings->through,
                                 .inside = settings->inside,
                                 .elements = settings->triangles,
                                 .point_size = settings->draw.point_size,
                                 .line_width = settings->draw.line_width,
                                 .pick = settings->pick};
    gp_selection selection = {0};
    gp_picker *picker = invocation_picker(run);
    const gp_camera *camera = &run->stage.camera;
    check(run, settings->rect.items
                   ? gp_select_rect(picker, camera, shape->corners[0], shape->corners[2], &options,
                                    &selection, &run->cause)
                   : gp_select_lasso(picker, camera, shape->corners, shape->count, &options,
                                     &selection, &run->cause));
    for (size_t i = 0; i < selection.count; i++) add_item(run, marked, &selection.items[i]);
    gp_selection_free(&selection);
}

/* By the even-odd rule. */
static bool holds(const outline *shape, double x, double y)
{
    bool inside = false;
    gp_vec2 a = shape->corners[shape->count - 1];
    for (size_t i = 0; i < shape->count; a = shape->corners[i++]) {
        gp_vec2 b = shape->corners[i];
        inside ^= (a.y > y) != (b.y > y) && x < a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x);
    }
    return inside;
}

static int compare_parts(const gp_id *a, const gp_id *b)
{
    if (a->placement != b->placement) return a->placement - b->placement;
    if (a->node != b->node) return a->node - b->node;
    return a->instance != b->instance ? a->instance - b->instance : a->primitive - b->primitive;
}

static int compare_ids(const void *one, const void *other)
{
    const gp_id *a = one, *b = other;
    int order = compare_parts(a, b);
    return order ? order : a->element - b->element;
}

/* Whether a pixel is in a shape, by its centre or by being crossed by the outline. */
static bool takes(const outline *shape, bool by_center, double x, double y)
{
    if (by_center) return holds(shape, x, y);
    gp_vec2 a = shape->corners[shape->count - 1];
    for (size_t i = 0; i < shape->count; a = shape->corners[i++]) {
        gp_vec2 b = shape->corners[i];
        double aside = (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);
        if (fmin(a.x, b.x) < x + 0.5 && fmax(a.x, b.x) >= x - 0.5 && fmin(a.y, b.y) < y + 0.5 &&
            fmax(a.y, b.y) >= y - 0.5 && 2 * fabs(aside) <= fabs(b.x - a.x) + fabs(b.y - a.y))
            return true;
    }
    return false;
}

/* What the id buffer holds at the region's pixel centres, or along its outline when it has none. */
static void select_on_gpu(invocation *run, const outline *shape, marks *marked)
{
    gp_id *ids = gpu_read_ids(run, &run->settings.pick);
    size_t width = (size_t)run->stage.camera.width, count = 0, taken = 0;
    for (int by_center = 1; by_center >= 0 && !taken; by_center--) {
        for (size_t i = 0; i < width * (size_t)run->stage.camera.height; i++) {
            size_t row = i / width;
            if (!takes(shape, by_center, (double)(i % width) + 0.5, (double)row + 0.5)) continue;
            taken++;
            gp_id id = ids[i];
            if (!run->settings.triangles) id.primitive = id.element = GP_NONE;
            if (id.node != GP_NONE && (!count || compare_ids(&id, &ids[count - 1])))
                ids[count++] = id;
        }
    }
    qsort(ids, count, sizeof *ids, compare_ids);

    uint32_t *elements = app_resize(NULL, count, sizeof *elements);
    for (size_t first = 0, i = 0; first < count; first = i) {
        const gp_id *id = &ids[first];
        gp_selected item = {id->placement, id->node, id->instance, id->primitive, elements, 0, {0}};
        for (; i < count && !compare_parts(id, &ids[i]); i++)
            if (ids[i].element != GP_NONE && (i == first || ids[i].element != ids[i - 1].element))
                elements[item.element_count++] = (uint32_t)ids[i].element;
        add_item(run, marked, &item);
    }
    free(elements);
    free(ids);
}

void command_select(invocation *run)
{
    const app_settings *settings = &run->settings;
    if (!settings->rect.items && !settings->lasso.items)
        fail(run, APP_USAGE, "give a region, with --rect X0,Y0,X1,Y1 or --lasso X,Y,X,Y,...");
    frames list;
    open_one_frame(run, &list);

    outline shape = outline_of(settings);
    marks marked = {0};
    if (settings->json) {
        json_begin_object(&run->json, NULL);
        json_begin_array(&run->json, "objects");
    }
    if (settings->method == APP_METHOD_GPU) select_on_gpu(run, &shape, &marked);
    else select_on_cpu(run, &shape, &marked);
    if (settings->json) {
        json_end_array(&run->json);
        json_end_object(&run->json);
        json_end_line(&run->json);
    } else if (!run->out.size) {
        app_say(&run->out, "nothing\n");
    }

    for (size_t i = 0; i < shape.count; i++)
        mark_line(run, &marked, shape.corners[i], shape.corners[(i + 1) % shape.count]);
    picture_write(run, settings->output, &marked);
    free(shape.corners);
    frames_close(run, &list);
}
