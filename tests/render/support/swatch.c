#include "swatch.h"

static void add_meshes(test_gltf *gltf, const swatch *of)
{
    float y = (float)sin(of->lean), z = (float)cos(of->lean);
    test_gltf_floats(gltf, "VEC3", 4, (float[]){-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0});
    test_gltf_floats(gltf, "VEC3", 4, (float[]){0, y, z, 0, y, z, 0, y, z, 0, y, z});
    test_gltf_floats(gltf, "VEC2", 4, (float[]){0, 1, 1, 1, 0, 0, 1, 0});
    test_gltf_floats(gltf, "VEC4", 4, (float[]){1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1});
    test_gltf_json(
        gltf,
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':2%s},"
        "'mode':5,'material':0,'extensions':{'KHR_materials_variants':{'mappings':[{'material':1,"
        "'variants':[0]}]}}}]},{'primitives':[{'attributes':{'POSITION':0},'mode':5,"
        "'material':2}]}],",
        of->tangents ? ",'TANGENT':3" : "");
}

static void add_materials(test_gltf *gltf, const swatch *of)
{
    uint8_t texels[8] = {[4] = 255, 255, 255, 255};
    memcpy(texels, of->texel, sizeof of->texel);
    test_gltf_image(gltf, 2, 1, texels);
    test_gltf_json(gltf,
                   "'samplers':[{'magFilter':9728}],'textures':[{'source':0,'sampler':0}],"
                   "'materials':[{%s},{%s},{'extensions':{'KHR_materials_unlit':{}}}],",
                   of->material, of->variant ? of->variant : "");
}

static void add_animation(test_gltf *gltf, const swatch *of)
{
    size_t width = of->key_type[0] == 'V' ? (size_t)(of->key_type[3] - '0') : 1;
    float keys[8] = {0};
    memcpy(keys + width, of->key, width * sizeof *keys);
    int input = test_gltf_floats(gltf, "SCALAR", 2, (float[]){0, 1});
    int output = test_gltf_floats(gltf, of->key_type, 2, keys);
    test_gltf_json(gltf,
                   "'animations':[{'samplers':[{'input':%d,'output':%d}],'channels':[{'sampler':0,"
                   "'target':{'path':'pointer','extensions':{'KHR_animation_pointer':{"
                   "'pointer':'%s'}}}}]}],",
                   input, output, of->pointer);
}

/* The light's rotation takes +z to a direction: its quaternion is normalised at load. */
static void add_nodes(test_gltf *gltf, const swatch *of)
{
    gp_vec3 to = of->light;
    double length = sqrt(to.x * to.x + to.y * to.y + to.z * to.z);
    test_gltf_json(
        gltf,
        "'extensions':{'KHR_materials_variants':{'variants':[{'name':'other'}]},"
        "'KHR_lights_punctual':{'lights':[{'type':'directional'}]}},'cameras':[{'type':"
        "'orthographic','orthographic':{'xmag':2,'ymag':2,'znear':1,'zfar':20}}],'nodes':[{"
        "'mesh':0,'scale':[2,2,2]},{'mesh':1,'scale':[2,1,1],'translation':[0,-1,-5]},{'camera':0,"
        "'translation':[0,0,10]},{'rotation':[%.9g,%.9g,0,%.9g],'extensions':{"
        "'KHR_lights_punctual':{'light':0}}}],'scenes':[{'nodes':[0,2%s%s]}]",
        -to.y, to.x, length > 0 ? length + to.z : 1, of->wall ? ",1" : "", length > 0 ? ",3" : "");
}

rig *rig_of_swatch(swatch of)
{
    static const char black[] = "#?RADIANCE\n\n-Y 1 +X 1\n\0\0\0";
    test_gltf gltf = {0};
    add_meshes(&gltf, &of);
    add_materials(&gltf, &of);
    if (of.pointer) add_animation(&gltf, &of);
    add_nodes(&gltf, &of);
    rig *with =
        rig_create(scene_with(test_gltf_load(&gltf), (gp_allocator){0}), (gp_device_limits){0});
    if (of.furnace) rig_furnace(with);
    else CHECK_OK(gp_renderer_set_environment(with->renderer, black, sizeof black, NULL));
    with->draw.background[3] = 1;
    return with;
}

void check_light(const uint8_t *got, const double wanted[3], int tolerance)
{
    for (int i = 0; i < 3; i++) {
        double linear = fmin(wanted[i], 1);
        double encoded = linear < 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
        CHECK_NEAR(got[i], 255 * encoded, tolerance);
    }
}
