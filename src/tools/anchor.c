#include "base/error.h"
#include "hit/hit.h"
#include "tools/occlusion.h"

#include <glpick/anchor.h>

#include <inttypes.h>
#include <stdio.h>

#define TEXT_PREFIX "glpick-anchor:"

enum { SAMPLES = 16 };

static uint64_t mix_element(uint64_t hash, const gpi_geometry *geometry, uint32_t element)
{
    uint32_t vertices[3], words[3];
    gpi_geometry_element(geometry, element, vertices);
    for (uint32_t i = 0; i < geometry->corners; i++) {
        memcpy(words, gpi_stream_at(geometry->positions, vertices[i]), sizeof words);
        /* Exporters differ over the sign of zero. */
        for (int k = 0; k < 3; k++) hash = gpi_hash(hash + (words[k] << 1 ? words[k] : 0) + 1);
    }
    return hash;
}

/* Saved anchors hold this, so it can never change. */
static uint64_t fingerprint(const gpi_geometry *geometry, uint32_t element)
{
    /* The caller's geometry may change in every way, and its anchors stay on their elements. */
    if (!geometry->primitive) return gpi_hash(geometry->corners);
    uint64_t count = geometry->element_count;
    uint64_t hash = mix_element(gpi_hash(count * 4 + geometry->corners), geometry, element);
    for (uint64_t i = 0; i < SAMPLES; i++)
        hash = mix_element(hash, geometry, (uint32_t)((count - 1) * i / (SAMPLES - 1)));
    return hash;
}

/* To the precision of weights that went through floats. */
static bool are_weights(const double w[3])
{
    return gpi_min(gpi_min(w[0], w[1]), w[2]) >= -1e-5 && fabs(w[0] + w[1] + w[2] - 1) <= 1e-5;
}

gp_status gp_anchor_from_hit(gp_picker *picker, const gp_hit *hit, gp_anchor *anchor,
                             gp_error *error)
{
    gpi_posed_part posed;
    GPI_TRY(gpi_hit_require(picker, hit, &posed, error));
    if (hit->kind == GP_HIT_CAP)
        return GPI_FAIL_ARGUMENT(error, "a section's cap is no surface to anchor on");
    if (!are_weights(hit->barycentric))
        return GPI_FAIL_ARGUMENT(error, "the hit has no weights: pick it without identity_only");
    *anchor = (gp_anchor){.model = fingerprint(posed.pose.geometry, hit->element),
                          .node = hit->node,
                          .instance = hit->instance,
                          .primitive = hit->primitive,
                          .element = hit->element,
                          .back_face = hit->back_face};
    memcpy(anchor->weights, hit->barycentric, sizeof anchor->weights);
    return GP_OK;
}

static gp_status require_fit(const gp_picker *picker, gp_placement placement,
                             const gp_anchor *anchor, gpi_posed_part *posed, gp_error *error)
{
    gp_hit hit = {.kind = GP_HIT_TRIANGLE,
                  .placement = placement,
                  .node = anchor->node,
                  .instance = anchor->instance,
                  .primitive = anchor->primitive,
                  .element = anchor->element};
    gp_error cause = {0};
    const char *fault = NULL;
    if (gpi_hit_require(picker, &hit, posed, &cause) != GP_OK) fault = cause.message;
    else if (anchor->model != fingerprint(posed->pose.geometry, anchor->element))
        fault = "it was made on other geometry";
    else if (!are_weights(anchor->weights)) fault = "its weights do not lie on an element";
    if (!fault) return GP_OK;
    GPI_FAIL_ARGUMENT(error, "the anchor does not fit the model: %s", fault);
    return GP_ERROR_ARGUMENT;
}

/* Fills in what a camera sees of an anchor. */
static void look_at(gp_picker *picker, const gpi_hit_filter *filter, const gpi_posed_part *posed,
                    const gp_anchor *anchor, gp_anchor_state *state)
{
    /* What lets a ray through its own part does not hide the anchor. */
    gp_pick_options drawn = *filter->options;
    drawn.filter = NULL;
    drawn.through_glass = false;
    gpi_hit_filter own = *filter;
    own.options = &drawn;
    /* An anchor that was snapped to a cut stays on the side that is kept. */
    for (uint32_t i = 0; i < own.plane_count; i++)
        own.planes[i].offset += 1e-9 * gpi_length(gpi_sub(state->position, filter->view.origin));

    gpi_surface surface;
    bool can_hit = gpi_surface_init(&surface, &own, posed);
    const gpi_resolved_material *resolved = &surface.part_filter.resolved;
    bool passes =
        (resolved->presence == GP_PRESENCE_GHOST || resolved->presence == GP_PRESENCE_PASSIVE) &&
        (resolved->flags & filter->flags) == filter->flags;
    if (passes) surface.part_filter.tests_alpha = false;
    gp_vec3 corners[3];
    gpi_intersection target;
    gpi_surface_corners(&surface, anchor->element, corners);
    const double *w = anchor->weights;
    gpi_point_on_element(&surface, anchor->element, corners, (gp_vec3){w[0], w[1], w[2]}, &target);
    /* On an edge, the triangle beside it may be the one that is seen. */
    if (w[0] == 0 || w[1] == 0 || w[2] == 0) target.back_face = false;

    const gp_camera *camera = filter->view.camera;
    if (camera->orthographic || target.point.z > 0)
        state->pixel = gpi_view_space_pixel(camera, target.point);
    state->in_view = gpi_point_is_in_view(&filter->view, target.point);
    state->hidden = !state->in_view || !(can_hit || passes) ||
                    !gpi_surface_accepts(&surface, &target) ||
                    gpi_is_occluded(picker, filter, &target);
}

gp_status gp_anchor_locate(gp_picker *picker, gp_placement placement, const gp_anchor *anchor,
                           const gp_camera *camera, const gp_pick_options *options,
                           gp_anchor_state *state, gp_error *error)
{
    if (!picker || !anchor || !state)
        return GPI_FAIL_ARGUMENT(error, "the picker, the anchor or the state is NULL");
    gpi_posed_part posed;
    GPI_TRY(gpi_scene_require(picker->scene, placement, &posed.placement, error));
    GPI_TRY(require_fit(picker, placement, anchor, &posed, error));
    gp_pick_options seeing = options ? *options : (gp_pick_options){0};
    seeing.purpose = GP_PURPOSE_SEE;
    seeing.identity_only = false;
    gpi_hit_filter filter = {.options = &seeing};
    if (camera) GPI_TRY(gpi_picker_begin(picker, camera, &seeing, &filter, error));

    bool is_triangle = posed.pose.geometry->corners == 3;
    gpi_intersection intersection = {.placement = posed.placement,
                                     .part = posed.part,
                                     .kind = is_triangle ? GP_HIT_TRIANGLE : GP_HIT_LINE,
                                     .element = anchor->element,
                                     .back_face = anchor->back_face};
    memcpy(intersection.weights, anchor->weights, sizeof intersection.weights);
    gp_hit hit;
    gpi_hit_fill(&filter, &intersection, &hit);
    *state = (gp_anchor_state){.position = hit.position, .normal = hit.normal};
    if (camera) look_at(picker, &filter, &posed, anchor, state);
    return GP_OK;
}

/* The text's fields after its version, each a number of so many bits. */
static const struct {
    uint8_t base, bits;
} fields[] = {{16, 64}, {10, 31}, {10, 31}, {10, 31}, {10, 32},
              {10, 1},  {16, 64}, {16, 64}, {16, 64}};

void gp_anchor_to_text(const gp_anchor *anchor, char text[GP_ANCHOR_TEXT_SIZE])
{
    uint64_t w[3];
    memcpy(w, anchor->weights, sizeof w);
    char instance[12] = "-";
    if (anchor->instance != GP_NONE) snprintf(instance, sizeof instance, "%d", anchor->instance);
    snprintf(text, GP_ANCHOR_TEXT_SIZE,
             TEXT_PREFIX "1:%016" PRIx64 ":%d:%s:%d:%u:%d:%016" PRIx64 ":%016" PRIx64
                         ":%016" PRIx64,
             anchor->model, anchor->node, instance, anchor->primitive, anchor->element,
             anchor->back_face, w[0], w[1], w[2]);
}

/* Returns where the field ends, or NULL. A hexadecimal one has exactly 16 digits. */
static const char *read_field(const char *text, size_t field, uint64_t *value)
{
    static const char digits[] = "0123456789abcdef";
    size_t base = fields[field].base, count = 0;
    *value = 0;
    for (const char *digit; count < 17 && (digit = memchr(digits, text[count], base)); count++)
        *value = *value * base + (uint64_t)(digit - digits);
    bool valid = base == 16 ? count == 16 : count > 0 && *value >> fields[field].bits == 0;
    return valid ? text + count : NULL;
}

gp_status gp_anchor_from_text(const char *text, gp_anchor *anchor, gp_error *error)
{
    static const char blanks[] = " \t\r\n";
    enum { INSTANCE = 2 };
    if (text) text += strspn(text, blanks);
    if (!text || strncmp(text, TEXT_PREFIX, strlen(TEXT_PREFIX)) != 0)
        return gpi_fail(error, GP_ERROR_FORMAT, NULL, "an anchor starts with \"" TEXT_PREFIX "\"");
    text += strlen(TEXT_PREFIX);
    if (strncmp(text++, "1:", 2) != 0)
        return gpi_fail(error, GP_ERROR_UNSUPPORTED, NULL,
                        "this release reads anchors of version 1 only");
    uint64_t values[GPI_COUNT_OF(fields)] = {0};
    for (size_t i = 0; text && i < GPI_COUNT_OF(fields); i++) {
        if (*text++ != ':') {
            text = NULL;
        } else if (i == INSTANCE && *text == '-') {
            values[i] = UINT64_MAX;
            text++;
        } else {
            text = read_field(text, i, &values[i]);
        }
    }
    gp_anchor read = {.model = values[0],
                      .node = (int32_t)values[1],
                      .instance = (int32_t)values[INSTANCE],
                      .primitive = (int32_t)values[3],
                      .element = (uint32_t)values[4],
                      .back_face = values[5]};
    memcpy(read.weights, &values[6], sizeof read.weights);
    if (!text || text[strspn(text, blanks)] || !are_weights(read.weights))
        return gpi_fail(error, GP_ERROR_FORMAT, NULL, "the anchor's text is cut short or damaged");
    *anchor = read;
    return GP_OK;
}
