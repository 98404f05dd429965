/* All that tells one shader program from another. */
#ifndef GPI_RENDER_RESOURCES_PROGRAM_KEY_H
#define GPI_RENDER_RESOURCES_PROGRAM_KEY_H

#include "gl/context.h"

/* Each is a macro of the same name in the shaders. */
/* clang-format off */
#define GPI_FEATURES(X) \
    X(POINTS) X(LINES) X(SKIN) X(MORPH) X(COLORS) X(NORMALS) X(TANGENTS) \
    X(CUTOUT) X(NEAREST_ALPHA) X(SIDES) X(SECTION) X(CAP) \
    X(UNLIT) X(BLEND) X(LIGHTS) X(SPECULAR_GLOSSINESS) X(SPECULAR) X(CLEARCOAT) X(SHEEN) \
    X(TRANSMISSION) X(VOLUME) X(DISPERSION) X(IRIDESCENCE) X(ANISOTROPY) \
    X(COMPOSE) X(LOG_DEPTH) X(TIES) X(POINT_QUADS) X(EDGES) X(CORNER_IDS)

#define GPI_FEATURE_BIT(name) GPI_BIT_##name,
#define GPI_FEATURE_FLAG(name) GPI_WITH_##name = 1 << GPI_BIT_##name,
enum { GPI_FEATURES(GPI_FEATURE_BIT) GPI_FEATURE_COUNT };
enum { GPI_FEATURES(GPI_FEATURE_FLAG) };
/* clang-format on */

typedef enum gpi_pass {
    /* These draw parts. */
    GPI_PASS_SHADE,
    GPI_PASS_IDS,
    GPI_PASS_MASK,
    GPI_PASS_COUNT_FACES,
    /* These cover the viewport. */
    GPI_PASS_PRESENT,
    GPI_PASS_SHOW_IDS,
    GPI_PASS_HIGHLIGHT,
    GPI_PASS_PREFILTER,
    GPI_PASS_MARK_INSIDE,
    GPI_PASS_SETTLE,
    GPI_PASS_FIND_EDGES,
    GPI_PASS_SMOOTH_EDGES,
    GPI_PASS_EDGES,
    GPI_PASS_FIND_SHADOW,
    GPI_PASS_SHADOW,
    GPI_PASS_OVERLAY,
    GPI_PASS_COUNT
} gpi_pass;

enum {
    /* The base colour's alpha alone, which decides coverage. */
    GPI_SLOT_ALPHA = GP_TEXTURE_SLOT_COUNT,
    GPI_SLOT_FEATURES, /* feature ids, which are no part of a material */
    GPI_ID_SLOTS = 4,
    GPI_SLOT_COUNT = GPI_SLOT_FEATURES + GPI_ID_SLOTS,
    GPI_MOST_UV_SETS = 12 /* in one material: what the fewest varyings leave room for */
};

/* How a program reads a texture slot: 0 for not at all, else GPI_SLOT_USED and more. */
enum {
    GPI_SLOT_VARYING = 15, /* which of the key's `uv_sets`; all ones for (0, 0) */
    GPI_SLOT_TRANSFORMED = 16,
    GPI_SLOT_USED = 32
};

/* Used slots take texture units in their order, from GPI_UNIT_MATERIAL on. Has no padding. */
typedef struct gpi_program_key {
    uint32_t features;
    uint16_t uv_sets[GPI_MOST_UV_SETS];
    uint8_t slots[GPI_SLOT_COUNT];
    uint8_t uv_count, pass;
} gpi_program_key;

#endif
