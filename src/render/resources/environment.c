#include "render/resources/environment.h"

#include "base/maths.h"

/* As in atlas.glsl and brdf.glsl. */
enum { LEVELS = 8, LEAST_SIDE = 32, RESPONSE_SIDE = 32, RESPONSE_SAMPLES = 256 };

#define GOLDEN_ANGLE 2.39996322972865332

/* The shares of f0 and f90 that GGX reflects, by sampling the visible normals (Dupuy and Benyoub
 * 2023), and the albedo of the sheen, by sampling the cosine. `turns` are cosines and sines. */
static void integrate(double NoV, double roughness, const gp_vec2 *turns, float texel[4])
{
    double alpha = gpi_max(roughness * roughness, 1e-4), alpha2 = alpha * alpha, sums[3] = {0};
    double power = 1 / gpi_max(alpha, 0.07 * 0.07);
    gp_vec3 view = {sqrt(1 - NoV * NoV), 0, NoV};
    gp_vec3 round_view = gpi_normalize((gp_vec3){view.x * alpha, 0, NoV});
    double view_term = sqrt(alpha2 + (1 - alpha2) * NoV * NoV);
    for (int i = 0; i < RESPONSE_SAMPLES; i++) {
        double share = (i + 0.5) / RESPONSE_SAMPLES, z = 1 - share * (1 + round_view.z);
        double radius = sqrt(1 - z * z);
        gp_vec3 half = gpi_normalize((gp_vec3){(radius * turns[i].x + round_view.x) * alpha,
                                               radius * turns[i].y * alpha, z + round_view.z});
        double VoH = gpi_dot(view, half), NoL = gpi_max(2 * VoH * half.z - NoV, 0);
        double light_term = sqrt(alpha2 + (1 - alpha2) * NoL * NoL), away = 1 - VoH;
        double unshadowed = NoL * (NoV + view_term) / (NoL * view_term + NoV * light_term);
        double grazing = away * away * away * away * away;
        sums[0] += unshadowed * (1 - grazing);
        sums[1] += unshadowed * grazing;

        gp_vec3 light = {sqrt(share) * turns[i].x, sqrt(share) * turns[i].y, sqrt(1 - share)};
        half = gpi_normalize(gpi_add(light, view));
        sums[2] += (1 + power / 2) * pow(1 - half.z * half.z, power / 2) *
                   gpi_min(0.25 / (light.z + NoV - light.z * NoV), 1);
    }
    for (int i = 0; i < 3; i++) texel[i] = (float)gpi_min(sums[i] / RESPONSE_SAMPLES, 1);
    texel[3] = 1;
}

static gp_status make_response(gpi_gl *gl, gpi_gl_object *response)
{
    float(*texels)[4] = gpi_alloc(gl->memory, RESPONSE_SIDE * RESPONSE_SIDE, sizeof *texels);
    if (!texels) return gpi_fail_memory(gl->error);
    gp_vec2 turns[RESPONSE_SAMPLES];
    for (int i = 0; i < RESPONSE_SAMPLES; i++)
        turns[i] = (gp_vec2){cos(i * GOLDEN_ANGLE), sin(i * GOLDEN_ANGLE)};
    for (int y = 0; y < RESPONSE_SIDE; y++)
        for (int x = 0; x < RESPONSE_SIDE; x++)
            integrate(gpi_max(x / (RESPONSE_SIDE - 1.0), 0.005), y / (RESPONSE_SIDE - 1.0), turns,
                      texels[y * RESPONSE_SIDE + x]);
    gp_status status =
        gpi_texture_create(gl, response, GPI_FORMAT_HALF, RESPONSE_SIDE, RESPONSE_SIDE, texels);
    gpi_free(texels);
    return status;
}

/* Not every device makes mipmaps of floats. Levels beyond its size are skipped. */
static gp_status upload_panorama(gpi_gl *gl, const gpi_panorama *panorama, gpi_gl_object *texture)
{
    gpi_panorama level = *panorama;
    uint64_t size = 0;
    gpi_gl_object_create(gl, texture, GPI_TEXTURE);
    for (int number = 0;;) {
        if (level.width <= gl->texture_size && level.height <= gl->texture_size)
            size += gpi_texture_level(gl, GPI_FORMAT_HALF, number++, level.width, level.height,
                                      level.texels);
        gpi_panorama half = {0};
        bool is_last = level.width == 1 && level.height == 1;
        bool halved = !is_last && gpi_panorama_halve(gl->memory, &level, &half);
        if (level.texels != panorama->texels) gpi_free(level.texels);
        if (!halved)
            return is_last ? gpi_gl_object_charge(gl, texture, size) : gpi_fail_memory(gl->error);
        level = half;
    }
}

static uint32_t side_of(uint32_t first_side, int level)
{
    return first_side >> level > LEAST_SIDE ? first_side >> level : LEAST_SIDE;
}

static gp_status blur(gpi_device *device, gpi_framebuffer *atlas, const gpi_panorama *panorama,
                      gpi_gl_object *texture)
{
    /* The last level is also all the diffuse light. */
    static const float samples[LEVELS] = {1, 16, 32, 64, 128, 128, 256, 1024};
    gpi_gl *gl = &device->gl;
    struct gpi_framebuffer_shape shape = {0, panorama->width > 512 ? 512 : 256, GPI_FORMAT_HALF,
                                          GPI_NO_DEPTH, 0};
    for (int level = 0; level < LEVELS; level++) shape.width += side_of(shape.height, level);
    GPI_TRY(upload_panorama(gl, panorama, texture));
    gp_status status = gpi_framebuffer_use(gl, atlas, shape);
    if (status == GP_ERROR_DEVICE) {
        gpi_device_warn(device, "", GP_NONE,
                        "this device cannot draw into floats: highlights are dimmer");
        shape.color = GPI_FORMAT_SRGB;
        status = gpi_framebuffer_use(gl, atlas, shape);
    }
    GPI_TRY(status);
    gpi_bind_texture(
        gl, GPI_UNIT_SCENE, texture->name,
        gpi_sampler(gl, GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR, GL_REPEAT, GL_CLAMP_TO_EDGE));
    device->uniforms.atlas_size = (float)shape.height;
    for (int level = 0, left = 0; level < LEVELS; level++) {
        int side = (int)side_of(shape.height, level);
        GL(Viewport)(left, 0, side, side);
        device->uniforms.arguments[0][0] = (float)level;
        device->uniforms.arguments[0][1] =
            panorama->width * panorama->height > 1 ? samples[level] : 1;
        GPI_TRY(gpi_cover_viewport(device, GPI_PASS_PREFILTER, 0));
        left += side;
    }
    return GP_OK;
}

gp_status gpi_environment_use(gpi_device *device, gpi_environment *environment)
{
    gpi_gl *gl = &device->gl;
    if (!environment->response.name) GPI_TRY(make_response(gl, &environment->response));
    if (!environment->is_fresh) {
        gpi_panorama studio = {0};
        gpi_gl_object texture = {0};
        if (!environment->panorama.texels && !gpi_panorama_studio(gl->memory, &studio))
            return gpi_fail_memory(gl->error);
        gp_status status = blur(device, &environment->atlas,
                                studio.texels ? &studio : &environment->panorama, &texture);
        gpi_gl_object_delete(gl, &texture);
        gpi_free(studio.texels);
        GPI_TRY(status);
        environment->is_fresh = !gl->starved;
        gl->draw_calls = 0;
    }
    gpi_bind_clamped(gl, GPI_UNIT_ENVIRONMENT, environment->atlas.color.name, GL_LINEAR);
    gpi_bind_clamped(gl, GPI_UNIT_RESPONSE, environment->response.name, GL_LINEAR);
    return GP_OK;
}

void gpi_environment_release(gpi_gl *gl, gpi_environment *environment)
{
    gpi_framebuffer_delete(gl, &environment->atlas);
    gpi_gl_object_delete(gl, &environment->response);
    environment->is_fresh = false;
}
