#include "render/draw/paint.h"

#include "scene/features.h"

enum { HEAD = 4 };

typedef enum list_kind { ONLY, VISIBILITY, PAINT, KIND_COUNT } list_kind;

bool gpi_item_takes(const gpi_item_styles *styles, bool by_ids, float opacity)
{
    if (!styles->shades) return opacity == 1 || opacity >= styles->least_opacity;
    switch (styles->share) {
    case GPI_SHARE_MAIN: return opacity == 1;
    case GPI_SHARE_FADED_ELEMENTS: return opacity > 0 && (by_ids || opacity < 1);
    case GPI_SHARE_FADED_IDS: return by_ids ? opacity > 0 && opacity < 1 : opacity == 1;
    default: return opacity > 0;
    }
}

/* A highlight needs no paint, so there are never three. */
static const gpi_features *set_of(const gpi_item_styles *styles, list_kind kind)
{
    if (kind == ONLY) return styles->only ? gpi_item_set(styles->part, styles->only) : NULL;
    if (kind == VISIBILITY) return styles->visibility ? styles->visibility->set : NULL;
    const gpi_paint *paint = styles->only ? NULL : gpi_item_paint(styles, true);
    return paint ? paint->set : NULL;
}

GPI_FETCHED_LATER void gpi_item_id_sets(const gpi_item_styles *styles, const gpi_features *sets[2])
{
    sets[0] = sets[1] = NULL;
    for (list_kind kind = ONLY; kind < KIND_COUNT; kind++)
        if (set_of(styles, kind)) sets[sets[0] != NULL] = set_of(styles, kind);
}

static gpi_paint_run plain_run(uint32_t id, bool is_drawn)
{
    return (gpi_paint_run){id, id, {GPI_OWN_COLOR}, is_drawn};
}

static uint32_t run_count(const gpi_item_styles *styles, list_kind kind)
{
    if (kind == ONLY) return (uint32_t)styles->only->element_count;
    if (kind == VISIBILITY) return styles->visibility->count - 1;
    return (uint32_t)gpi_item_paint(styles, true)->count;
}

/* The one past the last stands for all the ids that are not listed. */
static gpi_paint_run run_at(const gpi_item_styles *styles, list_kind kind, uint32_t i, bool is_rest)
{
    if (kind == ONLY) return plain_run(is_rest ? 0 : styles->only->elements[i], !is_rest);
    if (kind == VISIBILITY)
        return plain_run(is_rest ? 0 : styles->visibility->ids[i],
                         styles->presences >>
                                 gpi_element_presence(styles->visibility, i, styles->overridden) &
                             1);
    gpi_paint_run run = is_rest ? plain_run(0, true) : gpi_item_paint(styles, true)->runs[i];
    if (!gpi_item_takes(styles, true, run.opacity)) run.opacity = 0;
    else if (!styles->shades) run.opacity = 1;
    return run;
}

static void write_head(const gpi_features *set, uint32_t count, gpi_texel *texels)
{
    const gp_texture_use *use = &set->texture;
    double sine = sin(use->rotation), cosine = cos(use->rotation);
    texels[0] = (gpi_texel){0};
    for (uint32_t i = 0; i < (use->has_texture ? set->channel_count : 4); i++)
        texels[0].words[use->has_texture ? set->channels[i] : i] += 1U << 8 * i;
    texels[1] =
        gpi_texel_of((gp_vec3){cosine * use->scale[0], sine * use->scale[1], use->offset[0]}, 0);
    texels[2] =
        gpi_texel_of((gp_vec3){-sine * use->scale[0], cosine * use->scale[1], use->offset[1]}, 0);
    texels[1].words[3] = count;
    texels[2].words[3] = !use->has_texture;
}

GPI_FETCHED_LATER uint32_t gpi_item_id_lists(const gpi_item_styles *styles, gpi_texel *texels)
{
    uint32_t size = 0;
    for (list_kind kind = ONLY; kind < KIND_COUNT; kind++) {
        if (!set_of(styles, kind)) continue;
        uint32_t count = run_count(styles, kind);
        if (texels) write_head(set_of(styles, kind), count, texels + size);
        for (uint32_t i = 0; texels && i <= count; i++) {
            gpi_paint_run run = run_at(styles, kind, i, i == count);
            gpi_texel *look = texels + size + (i < count ? HEAD + 2 * i + 1 : HEAD - 1);
            *look = (gpi_texel){{run.color[0], run.color[1], run.color[2], run.opacity}};
            if (i < count) look[-1] = (gpi_texel){.words = {run.first, run.last}};
        }
        size += HEAD + 2 * count;
    }
    return size;
}
