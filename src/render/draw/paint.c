#include "render/draw/paint.h"

#include "scene/features.h"

enum { HEAD = 4 };

/* In place of a colour's red. */
#define PLAIN (-1.0F)
#define LEFT_OUT (-2.0F)

static bool continues(const gpi_paint_entry *entry)
{
    const gpi_paint_entry *last = entry - 1;
    return entry->key == last->key + 1 && entry->color[0] == last->color[0] &&
           entry->color[1] == last->color[1] && entry->color[2] == last->color[2];
}

uint32_t gpi_paint_runs(const gpi_paint *paint, gpi_texel *runs)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < paint->count; i++) {
        uint32_t key = paint->entries[i].key;
        if (!i || !continues(&paint->entries[i])) {
            if (runs) runs[count] = (gpi_texel){.words = {key, 0, i}};
            count++;
        }
        if (runs) runs[count - 1].words[1] = key + 1;
    }
    return count;
}

const gpi_features *gpi_texture_of_ids(const gpi_part *part,
                                       const gpi_element_visibility *visibility,
                                       const gp_highlight *only)
{
    if (only) return gpi_item_texture(part, only);
    if (visibility && visibility->set) return visibility->set;
    const gpi_paint *paint = gpi_paint_of(part);
    return paint ? paint->set : NULL;
}

static size_t painted_count(const gpi_feature_styles *styles)
{
    const gpi_paint *paint = gpi_paint_of(styles->part);
    return paint && paint->set == styles->set && !styles->only ? paint->count : 0;
}

static bool is_split(const gpi_feature_styles *styles)
{
    return styles->visibility && styles->visibility->set == styles->set;
}

static size_t listed_count(const gpi_feature_styles *styles)
{
    if (styles->only) return styles->only->element_count;
    return is_split(styles) ? styles->visibility->count - 1 : 0;
}

uint32_t gpi_feature_styles_size(const gpi_feature_styles *styles)
{
    return (uint32_t)(HEAD + listed_count(styles) + painted_count(styles));
}

static bool is_drawn(const gpi_feature_styles *styles, uint32_t index)
{
    return styles->presences >>
               gpi_element_presence(styles->visibility, index, styles->overridden) &
           1;
}

static void write_head(const gpi_feature_styles *styles, size_t count, gpi_texel *texels)
{
    const gpi_features *set = styles->set;
    const gp_texture_use *use = &set->texture;
    double sine = sin(use->rotation), cosine = cos(use->rotation);
    texels[0] = (gpi_texel){0};
    for (uint32_t i = 0; i < set->channel_count; i++)
        texels[0].words[set->channels[i]] += 1U << 8 * i;
    texels[1] =
        gpi_texel_of((gp_vec3){cosine * use->scale[0], sine * use->scale[1], use->offset[0]}, 0);
    texels[2] =
        gpi_texel_of((gp_vec3){-sine * use->scale[0], cosine * use->scale[1], use->offset[1]}, 0);
    bool draws_rest =
        !styles->only && (!is_split(styles) || is_drawn(styles, styles->visibility->count - 1));
    texels[3] = (gpi_texel){.words = {(uint32_t)count}};
    texels[3].numbers[1] = draws_rest ? PLAIN : LEFT_OUT;
}

bool gpi_feature_styles_write(gpi_memory *memory, const gpi_feature_styles *styles,
                              gpi_texel *texels)
{
    const gpi_paint *paint = gpi_paint_of(styles->part);
    size_t listed = listed_count(styles), painted = painted_count(styles);
    uint32_t *ids = GPI_NEW(memory, uint32_t, listed + painted);
    if (!ids) return false;
    for (size_t i = 0; i < listed; i++)
        ids[i] = styles->only ? styles->only->elements[i] : styles->visibility->ids[i];
    for (size_t i = 0; i < painted; i++) ids[listed + i] = paint->entries[i].key;
    size_t count = gpi_sort_ids(ids, listed + painted);
    write_head(styles, count, texels);
    for (size_t i = 0, next = 0; i < count; i++) {
        gpi_texel *entry = &texels[HEAD + i];
        *entry = (gpi_texel){.words = {ids[i]}};
        entry->numbers[1] = PLAIN;
        if (next < painted && paint->entries[next].key == ids[i])
            memcpy(entry, &paint->entries[next++], sizeof *entry);
        if (is_split(styles) && !is_drawn(styles, gpi_visibility_index(styles->visibility, ids[i])))
            entry->numbers[1] = LEFT_OUT;
    }
    gpi_free(ids);
    return true;
}
