#include "render/draw/paint.h"

_Static_assert(GPI_ID_SLOTS == 2 * GPI_MOST_SETS, "a slot for each set that hides or paints");

enum { SET_SIZE = 3 };

bool gpi_item_takes(const gpi_item_styles *styles, uint32_t paint, float opacity)
{
    if (!styles->shades) return opacity == 1 || opacity >= styles->least_opacity;
    if (styles->share == GPI_SHARE_MAIN || GPI_SHARE_FADED + paint < styles->share)
        return opacity == 1;
    return opacity > 0 && (GPI_SHARE_FADED + paint != styles->share || opacity < 1);
}

/* What a list is made from: a division, a paint, or else the item's `only`. */
typedef struct source {
    const gpi_features *set;
    const gpi_division *division;
    const gpi_paint *paint;
    uint32_t paint_index;
} source;

/* A highlight needs no paint, and so has room. */
static uint32_t find_sources(const gpi_item_styles *styles, source found[GPI_ID_SLOTS])
{
    uint32_t count = 0;
    for (uint32_t i = 0; styles->visibility && i < styles->visibility->count; i++) {
        const gpi_division *division = &styles->visibility->items[i];
        if (division->set) found[count++] = (source){division->set, .division = division};
    }
    if (styles->only) found[count++] = (source){.set = gpi_item_set(styles->part, styles->only)};
    for (uint32_t i = 0; !styles->only && i <= GPI_MOST_SETS; i++) {
        const gpi_paint *paint = gpi_item_paint(styles, i);
        if (paint && paint->set) found[count++] = (source){paint->set, NULL, paint, i};
    }
    return count;
}

GPI_FETCHED_LATER void gpi_item_id_sets(const gpi_item_styles *styles,
                                        const gpi_features *sets[GPI_ID_SLOTS])
{
    source sources[GPI_ID_SLOTS];
    for (uint32_t i = find_sources(styles, sources); i--;) sets[i] = sources[i].set;
}

/* A list is its count, the look of all that it leaves out, and then each run and its look. */
typedef struct writer {
    gpi_texel *texels; /* or NULL */
    uint32_t size, start;
} writer;

static void put_run(writer *out, uint32_t first, uint32_t last, gpi_texel look)
{
    if (out->texels) {
        out->texels[out->size] = (gpi_texel){.words = {first, last}};
        out->texels[out->size + 1] = look;
        out->texels[out->start].words[0] = (out->size - out->start) / 2;
    }
    out->size += 2;
}

static void begin_list(writer *out, gpi_texel rest)
{
    out->start = out->size;
    put_run(out, 0, 0, rest);
}

static gpi_texel plain_look(bool is_drawn)
{
    return (gpi_texel){{GPI_OWN_COLOR, 0, 0, is_drawn}};
}

static gpi_texel word_look(const gpi_item_styles *styles, uint64_t word)
{
    gp_presence presence = gpi_visibility_apply((uint8_t)word, styles->overridden);
    return (gpi_texel){{-2 - (float)(word >> 8), 0, 0, (float)(styles->presences >> presence & 1)}};
}

static void put_division(writer *out, const gpi_item_styles *styles, const gpi_division *division)
{
    const uint32_t *ids = division->ids;
    uint32_t count = division->count - (ids != NULL);
    uint64_t rest = gpi_word_at(division, count);
    begin_list(out, word_look(styles, rest));
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        uint64_t word = gpi_word_at(division, end++);
        while (!ids && end < count && gpi_word_at(division, end) == word) end++;
        if (word != rest)
            put_run(out, ids ? ids[first] : first, ids ? ids[first] : end - 1,
                    word_look(styles, word));
    }
}

static gpi_texel paint_look(const gpi_item_styles *styles, const source *from,
                            const gpi_paint_run *run)
{
    float opacity = styles->shades ? run->opacity : 1;
    return (gpi_texel){{run->color[0], run->color[1], run->color[2],
                        gpi_item_takes(styles, from->paint_index, run->opacity) ? opacity : 0}};
}

static void put_list(writer *out, const gpi_item_styles *styles, const source *from)
{
    if (from->division) {
        put_division(out, styles, from->division);
    } else if (from->paint) {
        const gpi_paint_run *run = from->paint->runs, *end = run + from->paint->count;
        begin_list(out, plain_look(gpi_item_takes(styles, from->paint_index, 1)));
        for (; run < end; run++) put_run(out, run->first, run->last, paint_look(styles, from, run));
    } else {
        const uint32_t *id = styles->only->elements, *end = id + styles->only->element_count;
        begin_list(out, plain_look(false));
        for (; id < end; id++) put_run(out, *id, *id, plain_look(true));
    }
}

/* How a fragment finds its id. */
static void write_set(const gpi_features *set, gpi_texel texels[SET_SIZE])
{
    const gp_texture_use *use = &set->texture;
    double sine = sin(use->rotation), cosine = cos(use->rotation);
    texels[0] = (gpi_texel){0};
    for (uint32_t i = 0; i < (use->has_texture ? set->channel_count : 4); i++)
        texels[0].words[use->has_texture ? set->channels[i] : i] += 1U << 8 * i;
    texels[1] = gpi_texel_of(
        (gp_vec3){cosine * use->scale[0], sine * use->scale[1], use->offset[0] + GPI_UV_NUDGE}, 0);
    texels[2] = gpi_texel_of(
        (gp_vec3){-sine * use->scale[0], cosine * use->scale[1], use->offset[1] + GPI_UV_NUDGE}, 0);
    texels[2].words[3] = !use->has_texture;
}

GPI_FETCHED_LATER uint32_t gpi_item_id_lists(const gpi_item_styles *styles, gpi_texel *texels)
{
    source sources[GPI_ID_SLOTS];
    writer out = {texels, 0, 0};
    for (uint32_t i = 0, count = find_sources(styles, sources); i < count; i++) {
        if (texels) write_set(sources[i].set, texels + out.size);
        out.size += SET_SIZE;
        put_list(&out, styles, &sources[i]);
    }
    /* Elements that have no ids to contend with are left out by the queue. */
    const gpi_division *elements = gpi_division_by(styles->visibility, NULL);
    if (elements && elements->orders) put_division(&out, styles, elements);
    else begin_list(&out, plain_look(true));
    return out.size;
}
