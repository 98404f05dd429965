#include "sample.h"

#include <stdlib.h>

enum { SIDE = 5, VERTICES = SIDE * SIDE, INDICES = 6 * (SIDE - 1) * (SIDE - 1) };

/* Accessors 0 to 7. */
static void add_grid(test_gltf *gltf)
{
    float positions[VERTICES][3], weights[VERTICES][4];
    int8_t normals[VERTICES][3];
    uint16_t uvs[VERTICES][2], indices[INDICES], *next = indices;
    uint8_t joints[VERTICES][4], colors[VERTICES][4], ids[VERTICES];
    for (int i = 0; i < VERTICES; i++) {
        int x = i % SIDE, y = i / SIDE;
        float up = (float)y / (SIDE - 1);
        memcpy(positions[i], (float[]){(float)x / (SIDE - 1), up, 0}, sizeof positions[i]);
        memcpy(weights[i], (float[]){1 - up, up, 0, 0}, sizeof weights[i]);
        memcpy(normals[i], (int8_t[]){0, 0, 127}, sizeof normals[i]);
        memcpy(uvs[i], (uint16_t[]){16383 * x, 16383 * y}, sizeof uvs[i]);
        memcpy(joints[i], (uint8_t[]){0, 1, 0, 0}, sizeof joints[i]);
        memcpy(colors[i], (uint8_t[]){10 * i, 200, 100, 255 - i}, sizeof colors[i]);
        ids[i] = (uint8_t)(y / 2);
        if (x + 1 == SIDE || y + 1 == SIDE) continue;
        memcpy(next, (uint16_t[]){i, i + 1, i + SIDE, i + 1, i + SIDE + 1, i + SIDE}, 12);
        next += 6;
    }
    test_gltf_floats(gltf, "VEC3", VERTICES, *positions);
    test_gltf_accessor(gltf, GP_COMPONENT_UINT16, false, "SCALAR", INDICES, indices);
    test_gltf_accessor(gltf, GP_COMPONENT_INT8, true, "VEC3", VERTICES, normals);
    test_gltf_accessor(gltf, GP_COMPONENT_UINT16, true, "VEC2", VERTICES, uvs);
    test_gltf_accessor(gltf, GP_COMPONENT_UINT8, true, "VEC4", VERTICES, colors);
    test_gltf_accessor(gltf, GP_COMPONENT_UINT8, false, "VEC4", VERTICES, joints);
    test_gltf_floats(gltf, "VEC4", VERTICES, *weights);
    test_gltf_accessor(gltf, GP_COMPONENT_UINT8, false, "SCALAR", VERTICES, ids);
}

/* Accessors 8 to 15, each but the last with the view of its number. */
static void add_motion(test_gltf *gltf)
{
    gp_mat4 identity = gp_mat4_identity();
    float matrices[32];
    for (int i = 0; i < 32; i++) matrices[i] = (float)identity.m[i % 16];
    test_gltf_floats(gltf, "MAT4", 2, matrices);
    test_gltf_floats(gltf, "SCALAR", 2, (float[]){0, 1});
    test_gltf_floats(gltf, "VEC4", 2, (float[]){0, 0, 0, 1, 0, 0, 0.6F, 0.8F});
    test_gltf_floats(gltf, "VEC3", 2, (float[]){0, 0, 0.5F, 1.5F, 0, 0});
    test_gltf_floats(gltf, "SCALAR", 6, (float[]){0, 0.25F, 1, 1, 0.75F, 0});
    test_gltf_accessor(gltf, GP_COMPONENT_UINT8, false, "SCALAR", 2, (uint8_t[]){1, 0});
    test_gltf_accessor(gltf, GP_COMPONENT_UINT8, false, "SCALAR", 5, (uint8_t[]){0, 4, 20, 24, 22});
    test_print(&gltf->accessors,
               ",{'componentType':5126,'type':'VEC3','count':%d,'sparse':{'count':2,"
               "'indices':{'bufferView':14,'componentType':5121},'values':{'bufferView':11}}}",
               VERTICES);
    gltf->accessor_count++;
}

#define POINTER(sampler, pointer)                                                                  \
    "{'sampler':" #sampler ",'target':{'path':'pointer','extensions':{'KHR_animation_pointer':"    \
    "{'pointer':'" pointer "'}}}}"

static const char scene_json[] =
    "'scene':0,'scenes':[{'name':'all','nodes':[0,1,3,4,5,6]},{'nodes':[4]}],"
    "'nodes':[{'name':'skinned','mesh':0,'skin':0,'weights':[0.5],'extras':{'id':[7,'a/b']}},"
    "{'children':[2],'translation':[0,0,0.1]},{'rotation':[0,0,0,1],'scale':[1,1,1]},"
    "{'mesh':1,'matrix':[-1,0,0,0,0,1,0,0,0,0,1,0,0,0,-1,1],'extensions':{"
    "'KHR_node_visibility':{'visible':true},'KHR_node_selectability':{'selectable':true}}},"
    "{'mesh':2,'translation':[0,-1.2,0],'extensions':{'EXT_mesh_gpu_instancing':{'attributes':"
    "{'TRANSLATION':11,'ROTATION':10}}}},"
    "{'camera':0,'translation':[0,0,4],'extensions':{'KHR_lights_punctual':{'light':0}}},"
    "{'camera':1,'translation':[0,0,4]}],"
    "'skins':[{'joints':[1,2],'inverseBindMatrices':8,'skeleton':1}],"
    "'cameras':[{'type':'perspective','perspective':{'yfov':0.8,'znear':0.1}},"
    "{'type':'orthographic','orthographic':{'xmag':2,'ymag':2,'znear':0,'zfar':9}}],"
    "'extensionsRequired':['KHR_mesh_quantization'],"
    "'extensions':{'KHR_materials_variants':{'variants':[{'name':'glass'}]},"
    "'KHR_lights_punctual':{'lights':[{'type':'spot','range':9,'spot':{'outerConeAngle':0.5}}]}},";

static const char mesh_json[] =
    "'meshes':[{'weights':[0],'primitives':[{'attributes':{'POSITION':0,'NORMAL':2,'JOINTS_0':5,"
    "'WEIGHTS_0':6,'_FEATURE_ID_0':7},'indices':1,'targets':[{'POSITION':15,'NORMAL':15}],"
    "'extensions':{'EXT_mesh_features':{'featureIds':[{'attribute':0,'nullFeatureId':2}]}}}]},"
    "{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':3,'COLOR_0':4},'indices':1,"
    "'material':0,'extensions':{'KHR_materials_variants':{'mappings':[{'material':1,"
    "'variants':[0]}]},'EXT_mesh_features':{'featureIds':[{'texture':{'index':0,"
    "'channels':[0,1]}}]}}}]},"
    "{'primitives':[{'attributes':{'POSITION':0},'indices':14,'mode':5,'material':2},"
    "{'attributes':{'POSITION':2},'mode':6},{'attributes':{'POSITION':0},'indices':14,'mode':2},"
    "{'attributes':{'POSITION':0},'mode':0}]}],"
    "'samplers':[{'magFilter':9728,'wrapS':33648,'wrapT':33071}],"
    "'textures':[{'source':0,'sampler':0}],"
    "'materials':[{'alphaMode':'MASK','alphaCutoff':0.5,'pbrMetallicRoughness':{"
    "'baseColorTexture':{'index':0,'extensions':{'KHR_texture_transform':{'offset':[0.1,0],"
    "'rotation':0.2,'scale':[2,2]}}}}},"
    "{'alphaMode':'BLEND','extensions':{'KHR_materials_transmission':{'transmissionFactor':1}}},"
    "{'doubleSided':true,'extensions':{'KHR_materials_pbrSpecularGlossiness':{"
    "'diffuseFactor':[1,0,0,1],'glossinessFactor':0.25}}}],";

static const char *const channels[] = {
    "{'sampler':0,'target':{'node':2,'path':'rotation'}}",
    "{'sampler':1,'target':{'node':1,'path':'translation'}}",
    "{'sampler':2,'target':{'node':0,'path':'weights'}}",
    POINTER(3, "/nodes/3/extensions/KHR_node_visibility/visible"),
    POINTER(0, "/materials/0/pbrMetallicRoughness/baseColorFactor"),
    POINTER(2, "/materials/2/extensions/KHR_materials_pbrSpecularGlossiness/glossinessFactor"),
    POINTER(2, "/cameras/0/perspective/yfov"),
    POINTER(1, "/extensions/KHR_lights_punctual/lights/0/color")};

test_text test_sample(void)
{
    test_gltf gltf = {0};
    add_grid(&gltf);
    add_motion(&gltf);
    test_gltf_image(&gltf, 2, 2, (uint8_t[]){1, 0, 0, 255, 2, 0, 0, 0, 3, 1, 0, 255, 4, 0, 0, 255});
    test_gltf_json(&gltf,
                   "%s%s'animations':[{'samplers':[{'input':9,'output':10},{'input':9,'output':11},"
                   "{'input':9,'output':12,'interpolation':'CUBICSPLINE'},"
                   "{'input':9,'output':13,'interpolation':'STEP'}],'channels':[",
                   scene_json, mesh_json);
    for (size_t i = 0; i < COUNT_OF(channels); i++)
        test_gltf_json(&gltf, "%s%s", i ? "," : "", channels[i]);
    test_gltf_json(&gltf, "]}]");
    return test_gltf_finish(&gltf);
}
