/* A view to a viewpoint, with a line for each member and item. */
#include "scene/visibility_edit.h"
#include "view/sync.h"
#include "view/viewpoint.h"
#include "view/visibility_walk.h"
#include "json/dtoa.h"
#include "json/write.h"

typedef struct writer {
    gp_view *view;
    gpi_viewpoint_models models;
    gpi_text out;
    bool after_value;
    const char *list; /* the key of one that has no items yet, and is not written without any */
    bool in_list;
} writer;

static void put(writer *work, const char *text)
{
    gpi_text_put(&work->out, text, strlen(text));
}

/* Starts a member, or with NULL an item, and writes the first of its text. */
static void begin(writer *work, const char *key, const char *text)
{
    if (work->after_value) put(work, ", ");
    if (key) {
        gpi_json_put_string(&work->out, key, strlen(key));
        put(work, ": ");
    }
    put(work, text);
    work->after_value = *text != '{' && *text != '[';
}

static void end(writer *work, const char *bracket)
{
    put(work, bracket);
    work->after_value = true;
}

static void break_line(writer *work, const char *line_start)
{
    if (work->after_value) put(work, ",");
    put(work, line_start);
    work->after_value = false;
}

static void put_number(writer *work, const char *key, double value)
{
    char text[GPI_NUMBER_SIZE + 1];
    size_t size = gpi_format_double(isfinite(value) ? value + 0.0 : 0, text);
    text[size > 2 && memcmp(text + size - 2, ".0", 2) == 0 ? size - 2 : size] = '\0';
    begin(work, key, text);
}

static void put_string(writer *work, const char *key, const char *text)
{
    begin(work, key, "");
    gpi_json_put_string(&work->out, text, strlen(text));
}

static void put_vector(writer *work, const char *key, gp_vec3 value)
{
    begin(work, key, "[");
    put_number(work, NULL, value.x);
    put_number(work, NULL, value.y);
    put_number(work, NULL, value.z);
    end(work, "]");
}

static void put_model(writer *work, gp_placement placement)
{
    uint32_t number = gpi_model_number(work->models, placement);
    if (number) put_number(work, "model", number);
}

static void begin_member(writer *work, const char *key, const char *text)
{
    break_line(work, "\n  ");
    begin(work, key, text);
}

static void begin_item(writer *work)
{
    if (work->list) begin_member(work, work->list, "[");
    work->list = NULL;
    work->in_list = true;
    break_line(work, "\n    ");
    begin(work, NULL, "{");
}

static void end_list(writer *work)
{
    if (work->in_list) end(work, "\n  ]");
    work->list = NULL;
    work->in_list = false;
}

static void put_camera(writer *work)
{
    const gp_view_state *state = &work->view->state;
    const gpi_glide *glide = &work->view->glide;
    /* One that is on its way is saved where it is going. */
    bool moving = glide->moving && !glide->pending;
    const gp_camera *camera = moving ? &glide->to : &state->camera;
    begin_member(work, "camera", "{");
    put_vector(work, "eye", camera->eye);
    put_vector(work, "target", moving ? glide->target : state->target);
    put_vector(work, "up", camera->up);
    put_number(work, "fov", state->fov);
    if (camera->orthographic) put_number(work, "orthoHeight", camera->height / camera->fy);
    if (camera->near_plane != 0) put_number(work, "near", camera->near_plane);
    if (camera->far_plane != 0) put_number(work, "far", camera->far_plane);
    end(work, "}");
    if (state->file_camera == GP_NONE) return;
    begin_member(work, "follows", "{");
    put_model(work, state->camera_placement);
    put_number(work, "camera", state->file_camera);
    end(work, "}");
}

static void put_section(writer *work)
{
    const gp_section *section = &work->view->scene->section;
    if (!section->plane_count) return;
    begin_member(work, "section", "{");
    begin(work, "planes", "[");
    for (uint32_t i = 0; i < section->plane_count; i++) {
        begin(work, NULL, "{");
        put_vector(work, "normal", section->planes[i].normal);
        put_number(work, "offset", section->planes[i].offset);
        end(work, "}");
    }
    end(work, "]");
    begin(work, "cap", section->cap ? "true" : "false");
    end(work, "}");
}

static void put_poses(writer *work)
{
    work->list = "poses";
    for (uint32_t i = 0; i < work->models.count; i++) {
        const gpi_placement *placement = gpi_scene_find(work->view->scene, work->models.ids[i]);
        begin_item(work);
        if (placement->animation != GP_NONE) {
            put_number(work, "clip", placement->animation);
            put_number(work, "time", placement->time);
        }
        if (placement->variant != GP_NONE) put_number(work, "variant", placement->variant);
        end(work, "}");
    }
    end_list(work);
}

/* Leaves the item open, for its runs. */
static void put_target(writer *work, const gp_target *target)
{
    begin_item(work);
    put_model(work, target->placement);
    if (target->has_material) put_number(work, "material", target->material);
    if (!target->has_node) return;
    const gp_node *node =
        gp_model_node(gp_scene_model(work->view->scene, target->placement), target->node);
    put_number(work, "node", target->node);
    if (node->name) put_string(work, "name", node->name);
    if (target->has_instance) put_number(work, "instance", target->instance);
    if (target->has_primitive) put_number(work, "primitive", target->primitive);
    if (target->without_subtree && node->child_count) begin(work, "withoutSubtree", "true");
}

typedef struct run {
    uint32_t first, count;
} run;

static void end_run(writer *work, run *open)
{
    if (!open->count) return;
    begin(work, NULL, "[");
    put_number(work, NULL, open->first);
    put_number(work, NULL, open->count);
    end(work, "]");
}

static void add_to_run(writer *work, run *open, uint32_t element)
{
    if (open->count && element - open->first == open->count) {
        open->count++;
        return;
    }
    end_run(work, open);
    *open = (run){element, 1};
}

static void put_selection(writer *work)
{
    const gp_view_state *state = &work->view->state;
    work->list = "selected";
    for (size_t i = 0; i < state->selection_count; i++) {
        const gp_highlight *item = &state->selection[i];
        put_target(work, &item->target);
        if (item->has_feature_set) put_number(work, "featureSet", item->feature_set);
        if (item->element_count) begin(work, "runs", "[");
        run open = {0, 0};
        for (size_t n = 0; n < item->element_count; n++) add_to_run(work, &open, item->elements[n]);
        end_run(work, &open);
        end(work, item->element_count ? "]}" : "}");
    }
    end_list(work);
}

/* A set's ids that were never named share one byte. Where that one is wanted, the item lists the
 * ids that it leaves out. It is left open, unless it names nothing. */
static bool put_split_part(writer *work, const gpi_visibility_walk *walk, const gp_highlight *item)
{
    bool excepts = item->has_feature_set && gpi_visibility_walk_takes(walk, walk->count);
    uint32_t listed = 0;
    for (uint32_t i = 0; i < walk->count; i++)
        listed += gpi_visibility_walk_takes(walk, i) != excepts;
    if (!listed && !excepts) return false;
    put_target(work, &item->target);
    if (listed && item->has_feature_set) put_number(work, "featureSet", item->feature_set);
    if (listed) begin(work, excepts ? "except" : "runs", "[");
    run open = {0, 0};
    for (uint32_t i = 0; i < walk->count; i++)
        if (gpi_visibility_walk_takes(walk, i) != excepts)
            add_to_run(work, &open, gpi_visibility_walk_id(walk, i));
    end_run(work, &open);
    if (listed) end(work, "]");
    return true;
}

static void put_visibility(writer *work, gp_presence presence)
{
    for (uint32_t i = 0; i < work->models.count; i++) {
        gpi_visibility_walk walk = gpi_visibility_walk_of(
            gpi_scene_find(work->view->scene, work->models.ids[i]), presence);
        for (gp_highlight item; gpi_visibility_walk_next(&walk, &item);) {
            if (!walk.split) put_target(work, &item.target);
            else if (walk.split->orders || !put_split_part(work, &walk, &item)) continue;
            end(work, "}");
        }
    }
    end_list(work);
}

static void put_step(writer *work, const gpi_part *part, const gpi_division *division,
                     uint64_t word)
{
    gpi_visibility_walk walk = {part->placement, UINT8_MAX, (uint8_t)word,
                                .order = (uint32_t)(word >> 8)};
    gp_highlight item;
    gpi_visibility_walk_enter(&walk, part, division, &item);
    if (!put_split_part(work, &walk, &item)) return;
    for (size_t i = 0; i < GPI_COUNT_OF(gpi_presence_lists); i++)
        if (gpi_presence_lists[i].presence == (word & GPI_VISIBILITY_PRESENCE))
            put_string(work, "as", gpi_presence_lists[i].key);
    if (walk.value > GPI_VISIBILITY_PRESENCE) begin(work, "leftOut", "true");
    end(work, "}");
}

/* A step for each word, the oldest first. */
static void put_part_steps(writer *work, const gpi_part *part, const gpi_divisions *split)
{
    for (uint64_t done = 0, next = 0;; done = next) {
        const gpi_division *holder = NULL;
        for (const gpi_division *each = split->items; each < split->items + split->count; each++) {
            for (uint32_t i = 0; i < each->count; i++) {
                uint64_t word = gpi_word_at(each, i);
                if (word > done && (!holder || word < next)) next = word, holder = each;
            }
        }
        if (!holder) return;
        put_step(work, part, holder, next);
    }
}

/* Where a primitive is divided in several ways, the order matters. */
static void put_steps(writer *work)
{
    work->list = "steps";
    for (uint32_t i = 0; i < work->models.count; i++) {
        const gpi_placement *placement = gpi_scene_find(work->view->scene, work->models.ids[i]);
        for (uint32_t n = 0; placement->divisions.count && n < placement->part_count; n++) {
            const gpi_divisions *split = gpi_divisions_of(placement, &placement->parts[n]);
            if (split && split->count > 1) put_part_steps(work, &placement->parts[n], split);
        }
    }
    end_list(work);
}

static void put_presences(writer *work)
{
    gp_presence others = work->view->state.isolation;
    if (others) {
        begin_member(work, "isolated", "{");
        put_string(work, "others", others == GP_PRESENCE_GHOST ? "ghost" : "hidden");
        begin(work, "items", "[");
        work->in_list = true;
        put_visibility(work, GP_PRESENCE_INHERIT);
        end(work, "}");
    }
    for (size_t i = 0; i < GPI_COUNT_OF(gpi_presence_lists); i++) {
        work->list = gpi_presence_lists[i].key;
        put_visibility(work, gpi_presence_lists[i].presence);
    }
    put_steps(work);
}

static void put_point(writer *work, const gp_measure_point *point)
{
    gp_anchor_state now = {.position = point->position};
    begin(work, NULL, "{");
    put_model(work, point->placement);
    if (point->has_anchor && !gp_anchor_locate(work->view->picker, point->placement, &point->anchor,
                                               NULL, NULL, &now, NULL)) {
        char text[GP_ANCHOR_TEXT_SIZE];
        gp_anchor_to_text(&point->anchor, text);
        put_string(work, "anchor", text);
    }
    put_vector(work, "position", now.position);
    end(work, "}");
}

static void put_measurements(writer *work)
{
    work->list = "measurements";
    for (uint32_t i = 0; i < work->view->state.measurement_count; i++) {
        const gpi_measurement *one = &work->view->measurements[i];
        if (!one->shown.complete) continue;
        begin_item(work);
        if (one->shown.axis) put_string(work, "axis", (char[]){" xyz"[one->shown.axis], 0});
        begin(work, "points", "[");
        for (uint32_t n = 0; n < one->point_count; n++) put_point(work, &one->points[n]);
        end(work, "]}");
    }
    end_list(work);
}

size_t gp_view_save_viewpoint(gp_view *view, gp_placement first, char *text, size_t capacity)
{
    gpi_view_sync(view);
    writer work = {view, gpi_number_models(view, first), .out = {text, capacity, 0}};
    bool fits = work.models.ids != NULL;
    for (uint32_t i = 0; fits && i < work.models.count; i++) {
        gpi_placement *placement = gpi_scene_find(view->scene, work.models.ids[i]);
        fits = !placement->visibility || gpi_visibility_reserve(&view->scene->memory, placement);
    }
    if (fits) {
        begin(&work, NULL, "{");
        begin_member(&work, "format", "\"" GPI_VIEWPOINT_FORMAT "\"");
        begin_member(&work, "version", "1");
        put_camera(&work);
        put_section(&work);
        put_poses(&work);
        put_presences(&work);
        put_selection(&work);
        put_measurements(&work);
        put(&work, "\n}\n");
    }
    gpi_free(work.models.ids);
    return gpi_text_end(&work.out);
}
