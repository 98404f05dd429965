#include "render/resources/program.h"

#include "render/resources/material.h"

#include "shaders.inc"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MOST_CHUNKS = 28 };

typedef struct shader_text {
    char header[8192];
    const char *chunks[MOST_CHUNKS]; /* the header first */
    int chunk_count;
} shader_text;

#define PASS(name) (1U << GPI_PASS_##name)

enum {
    PARTS = PASS(SHADE) | PASS(IDS) | PASS(MASK) | PASS(COUNT_FACES),
    SCREENS = PASS(PRESENT) | PASS(SHOW_IDS) | PASS(HIGHLIGHT) | PASS(PREFILTER) |
              PASS(MARK_INSIDE) | PASS(SETTLE) | PASS(FIND_EDGES) | PASS(SMOOTH_EDGES) |
              PASS(EDGES) | PASS(FIND_SHADOW) | PASS(SHADOW),
    ALL = PARTS | SCREENS | PASS(OVERLAY),
    VERTEX = 1,
    FRAGMENT = 2,
    BOTH = 3
};

/* In the order that they are joined. One with features is taken when the key has any of them. */
static const struct {
    const char *text;
    uint32_t stages, passes, features;
} chunks[] = {
    {glsl_frame, BOTH, ALL, 0},
    {glsl_varyings, BOTH, PARTS, 0},
    {glsl_ties, BOTH, PARTS, GPI_WITH_TIES},
    {glsl_deform, VERTEX, PARTS, 0},
    {glsl_vertex, VERTEX, PARTS, 0},
    {glsl_screen, VERTEX, SCREENS, 0},
    {glsl_features, FRAGMENT, PARTS, 0},
    {glsl_coverage, FRAGMENT, PARTS, 0},
    {glsl_cap, FRAGMENT, ALL, GPI_WITH_CAP},
    {glsl_count_faces, FRAGMENT, PASS(COUNT_FACES), 0},
    {glsl_mark_inside, FRAGMENT, PASS(MARK_INSIDE), 0},
    {glsl_settle, FRAGMENT, PASS(SETTLE), 0},
    {glsl_ids, FRAGMENT, PASS(IDS), 0},
    {glsl_edge_buffer, FRAGMENT, PASS(IDS) | PASS(FIND_EDGES), GPI_WITH_EDGES},
    {glsl_mask, FRAGMENT, PASS(MASK), 0},
    {glsl_atlas, FRAGMENT, PASS(SHADE) | PASS(PREFILTER), 0},
    {glsl_prefilter, FRAGMENT, PASS(PREFILTER), 0},
    {glsl_surface, FRAGMENT, PASS(SHADE), 0},
    {glsl_brdf, FRAGMENT, PASS(SHADE), 0},
    {glsl_specular_glossiness, FRAGMENT, PASS(SHADE), GPI_WITH_SPECULAR_GLOSSINESS},
    {glsl_specular, FRAGMENT, PASS(SHADE), GPI_WITH_SPECULAR},
    {glsl_iridescence, FRAGMENT, PASS(SHADE), GPI_WITH_IRIDESCENCE},
    {glsl_anisotropy, FRAGMENT, PASS(SHADE), GPI_WITH_ANISOTROPY},
    {glsl_volume, FRAGMENT, PASS(SHADE), GPI_WITH_VOLUME},
    {glsl_transmission, FRAGMENT, PASS(SHADE), GPI_WITH_TRANSMISSION},
    {glsl_sheen, FRAGMENT, PASS(SHADE), GPI_WITH_SHEEN},
    {glsl_clearcoat, FRAGMENT, PASS(SHADE), GPI_WITH_CLEARCOAT},
    {glsl_lights, FRAGMENT, PASS(SHADE), GPI_WITH_LIGHTS},
    {glsl_shade, FRAGMENT, PASS(SHADE), 0},
    {glsl_tone, FRAGMENT, PASS(PRESENT) | PASS(HIGHLIGHT) | PASS(EDGES) | PASS(OVERLAY), 0},
    {glsl_present, FRAGMENT, PASS(PRESENT), 0},
    {glsl_show_ids, FRAGMENT, PASS(SHOW_IDS), 0},
    {glsl_highlight, FRAGMENT, PASS(HIGHLIGHT), 0},
    {glsl_find_edges, FRAGMENT, PASS(FIND_EDGES), 0},
    {glsl_smooth_edges, FRAGMENT, PASS(SMOOTH_EDGES), 0},
    {glsl_edges, FRAGMENT, PASS(EDGES), 0},
    {glsl_find_shadow, FRAGMENT, PASS(FIND_SHADOW), 0},
    {glsl_shadow, FRAGMENT, PASS(SHADOW), 0},
    {glsl_overlay, BOTH, PASS(OVERLAY), 0},
};

#define FEATURE_NAME(name) #name,
static const char *const feature_names[] = {GPI_FEATURES(FEATURE_NAME)};

uint64_t gpi_hash_words(const void *words, size_t size)
{
    uint64_t hash = size;
    for (size_t at = 0; at < size; at += 4) {
        uint32_t word = 0;
        memcpy(&word, (const char *)words + at, sizeof word);
        hash = gpi_hash(hash + word + 1);
    }
    return hash;
}

__attribute__((format(printf, 2, 3))) static void add(shader_text *source, const char *format, ...)
{
    size_t used = strlen(source->header);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(source->header + used, sizeof source->header - used, format, arguments);
    va_end(arguments);
}

/* NAME_TEXEL is a slot's texel, or white; a slot in use also has NAME_UV and NAME_MAP. */
static void define_slot(shader_text *source, uint32_t slot, uint32_t use)
{
    const char *name = gpi_slot_name(slot);
    uint32_t varying = use & GPI_SLOT_VARYING;
    if (!use) {
        add(source, "#define %s_TEXEL vec4(1.0)\n", name);
        return;
    }
    add(source, "uniform highp sampler2D %s_MAP;\n", name);
    add(source, "#define %s_TEXEL texture(%s_MAP,%s_UV)\n#define %s_UV ", name, name, name, name);
    if (use & GPI_SLOT_TRANSFORMED) add(source, "transform_uv(%uu,", gpi_transform_offset(slot));
    const char *pair = varying % 2 ? "zw" : "xy";
    if (varying == GPI_SLOT_VARYING) add(source, "vec2(0.0)");
    else add(source, "v_%suv[%u].%s", slot >= GPI_SLOT_FEATURES ? "id_" : "", varying / 2, pair);
    add(source, use & GPI_SLOT_TRANSFORMED ? ")\n" : "\n");
}

static void join_source(const gpi_program_key *key, bool desktop, uint32_t row, bool fragment,
                        shader_text *source)
{
    source->header[0] = '\0';
    add(source, "#version %s\n#define ROW %uu\n#define VARYING %s\n#define UV_COUNT %u\n",
        desktop ? "330 core" : "300 es", row, fragment ? "in" : "out", key->uv_count);
    if (fragment) add(source, "#define FRAGMENT\n");
    /* Ids take the first varyings, and need a second pair only from their third slot on. */
    if (key->slots[GPI_SLOT_FEATURES] && key->uv_count)
        add(source, "#define ID_UV %d\n",
            key->slots[GPI_SLOT_FEATURES + 2] && key->uv_count > 2 ? 2 : 1);
    if (key->pass == GPI_PASS_IDS) add(source, "#define IDS\n");
    for (uint32_t bit = 0; bit < GPI_FEATURE_COUNT; bit++)
        if (key->features >> bit & 1) add(source, "#define %s\n", feature_names[bit]);
    add(source, "#define UV_SETS ");
    for (uint32_t i = 0; i < key->uv_count; i++)
        add(source, "%s%uu", i ? "," : "", key->uv_sets[i]);
    add(source, "\n");
    for (uint32_t slot = 0; fragment && slot < GPI_SLOT_COUNT; slot++)
        define_slot(source, slot, key->slots[slot]);

    source->chunks[0] = source->header;
    source->chunk_count = 1;
    for (size_t i = 0; i < GPI_COUNT_OF(chunks); i++)
        if ((chunks[i].stages & (fragment ? FRAGMENT : VERTEX)) &&
            (chunks[i].passes >> key->pass & 1) &&
            (!chunks[i].features || (chunks[i].features & key->features)))
            source->chunks[source->chunk_count++] = chunks[i].text;
}

/* Returns 0 with a line of the driver's complaint in `log`. */
static GLuint link_program(gpi_gl *gl, const gpi_program_key *key, char *log, GLsizei log_size)
{
    GLuint program = GL(CreateProgram)(), shaders[2];
    for (int fragment = 0; fragment < 2; fragment++) {
        shader_text source;
        join_source(key, gl->desktop, gl->row, fragment, &source);
        shaders[fragment] = GL(CreateShader)(fragment ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        GL(ShaderSource)(shaders[fragment], source.chunk_count, source.chunks, NULL);
        GL(CompileShader)(shaders[fragment]);
        GL(AttachShader)(program, shaders[fragment]);
    }
    GL(LinkProgram)(program);
    GLint linked = 0;
    GL(GetProgramiv)(program, GL_LINK_STATUS, &linked);
    if (!linked) GL(GetProgramInfoLog)(program, log_size, NULL, log);
    for (int i = 0; i < 2; i++) {
        GLint compiled = 1;
        if (!linked) GL(GetShaderiv)(shaders[i], GL_COMPILE_STATUS, &compiled);
        if (!compiled) GL(GetShaderInfoLog)(shaders[i], log_size, NULL, log);
        GL(DeleteShader)(shaders[i]);
    }
    if (linked) return program;
    /* Warnings may come first. */
    char *line = strstr(log, "error");
    while (line && line > log && line[-1] != '\n') line--;
    if (line) memmove(log, line, strlen(line) + 1);
    log[strcspn(log, "\n")] = '\0';
    GL(DeleteProgram)(program);
    return 0;
}

static void assign_units(gpi_gl *gl, GLuint program, const gpi_program_key *key)
{
    /* By unit. The last serves passes that draw no material. */
    static const char *const names[] = {"u_pool",  "u_table",   "u_environment", "u_response",
                                        "u_scene", "u_winners", "u_depths"};
    for (size_t unit = 0; unit < GPI_COUNT_OF(names); unit++)
        GL(Uniform1i)(GL(GetUniformLocation)(program, names[unit]), (GLint)unit);
    GLint unit = GPI_UNIT_MATERIAL;
    for (uint32_t slot = 0; slot < GPI_SLOT_COUNT; slot++) {
        char name[40];
        if (!key->slots[slot]) continue;
        (void)snprintf(name, sizeof name, "%s_MAP", gpi_slot_name(slot));
        GL(Uniform1i)(GL(GetUniformLocation)(program, name), unit++);
    }
}

static gp_status fail_to_compile(gpi_gl *gl, const gp_model *model, int32_t material,
                                 const char *log)
{
    if (!model || material == GP_NONE)
        return gpi_fail(gl->error, GP_ERROR_DEVICE, NULL, "the shader of %s did not compile: %s",
                        model ? "the default material" : "a pass", log);
    char where[32];
    const char *name = gp_model_name(model, GP_KIND_MATERIAL, material);
    (void)snprintf(where, sizeof where, "/materials/%d", material);
    return gpi_fail(gl->error, GP_ERROR_DEVICE, where,
                    "the shader of material %d (%.80s) did not compile: %s", material,
                    name ? name : "unnamed", log);
}

gp_status gpi_program_use(gpi_gl *gl, gpi_table *programs, const gpi_program_key *key,
                          const gp_model *model, int32_t material)
{
    uint64_t hash = gpi_hash_words(key, sizeof *key);
    GLuint *program = gpi_table_get(programs, hash);
    if (!program) {
        program = GPI_NEW_ZEROED(gl->memory, GLuint, 1);
        if (!program || !gpi_table_set(gl->memory, programs, hash, program)) {
            gpi_free(program);
            return gpi_fail_memory(gl->error);
        }
    }
    bool is_new = !*program;
    if (is_new) {
        char log[4096] = "";
        *program = link_program(gl, key, log, sizeof log);
        if (!*program) return fail_to_compile(gl, model, material, log);
    }
    if (gl->program != *program) GL(UseProgram)(*program);
    gl->program = *program;
    if (is_new) assign_units(gl, *program, key);
    return GP_OK;
}

void gpi_programs_delete(gpi_gl *gl, gpi_table *programs)
{
    for (size_t i = 0; i < programs->capacity; i++) {
        GLuint *program = programs->slots[i].value;
        if (program && !gl->lost) GL(DeleteProgram)(*program);
        gpi_free(program);
    }
    gpi_table_free(programs);
}
