#include "gltf/cameras.h"

#define OWNER gp_file_camera
#define CLIPPING GPI_FIELD("znear", DOUBLES, znear, 1), GPI_FIELD("zfar", DOUBLES, zfar, 1)
const gpi_field gpi_camera_fields[] = {
    GPI_FIELD("name", TEXT, name, 0),
    GPI_NESTED("orthographic", GPI_FIELD("xmag", DOUBLES, xmag, 1),
               GPI_FIELD("ymag", DOUBLES, ymag, 1), CLIPPING),
    GPI_NESTED("perspective", GPI_FIELD("yfov", DOUBLES, yfov, 1),
               GPI_FIELD("aspectRatio", DOUBLES, aspect_ratio, 1), CLIPPING),
    {0}};
#undef OWNER

static bool repair(double *value, bool sound, double otherwise)
{
    if (!sound) *value = otherwise;
    return !sound;
}

bool gpi_read_camera(gp_loader *loader, const gpi_json *json, uint32_t index)
{
    gp_file_camera *camera = &loader->builder.model->cameras[index];
    if (!gpi_read_fields(loader, json, gpi_camera_fields, camera)) return false;
    static const gpi_field type_fields[] = {
        {.name = "type", .detail = "perspective\0orthographic\0", .type = GPI_FIELD_WORD}, {0}};
    uint32_t type = camera->ymag != 0;
    if (!gpi_read_fields(loader, json, type_fields, &type)) return false;
    camera->orthographic = type;
    /* Where a file has both projections, the clipping planes are those of the one it names. */
    const gpi_field *own = &gpi_camera_fields[camera->orthographic ? 1 : 2];
    const gpi_json *projection = gpi_member(loader, json, own->name);
    if (projection &&
        gpi_member(loader, json, gpi_camera_fields[camera->orthographic ? 2 : 1].name)) {
        camera->znear = camera->zfar = 0;
        gpi_read_fields(loader, projection, own->detail, camera);
    }
    bool repaired =
        camera->orthographic
            ? repair(&camera->ymag, camera->ymag != 0, 1)
            : repair(&camera->yfov, camera->yfov > 0 && camera->yfov < GPI_PI, GPI_PI / 4);
    repaired |= repair(&camera->aspect_ratio, camera->aspect_ratio >= 0, 0);
    repaired |= repair(&camera->znear, camera->znear >= 0, 0);
    repaired |= repair(&camera->zfar, camera->zfar == 0 || camera->zfar > camera->znear, 0);
    if (repaired)
        gpi_warn(gpi_at(&loader->builder, json), "",
                 "the camera has impossible values, which are replaced");
    return true;
}

#define OWNER gp_light
const gpi_field gpi_light_fields[] = {
    GPI_WORD("type", type, "directional\0point\0spot\0", GPI_IS_REQUIRED),
    GPI_FIELD("name", TEXT, name, 0),
    GPI_FIELD("color", DOUBLES, color, 3),
    GPI_FIELD("intensity", DOUBLES, intensity, 1),
    GPI_FIELD("range", DOUBLES, range, 1),
    GPI_NESTED("spot", GPI_FIELD("innerConeAngle", DOUBLES, inner_cone_angle, 1),
               GPI_FIELD("outerConeAngle", DOUBLES, outer_cone_angle, 1)),
    {0}};

bool gpi_read_light(gp_loader *loader, const gpi_json *json, uint32_t index)
{
    gp_light *light = &loader->builder.model->lights[index];
    *light = (gp_light){.color = {1, 1, 1}, .intensity = 1, .outer_cone_angle = GPI_PI / 4};
    if (!gpi_read_fields(loader, json, gpi_light_fields, light)) return false;
    light->range = gpi_max(light->range, 0);
    return true;
}
