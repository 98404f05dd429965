#include "feature_strip.h"

gp_model *test_feature_strip(void)
{
    static const float corners[6][2] = {{0, -1}, {1, -1}, {1, 1}, {0, -1}, {1, 1}, {0, 1}};
    static const float ids[4] = {0, 1, 0, 9};
    float positions[24][3] = {{0}}, uvs[24][2] = {{0}}, attribute[24];
    for (int i = 0; i < 24; i++) {
        int column = i / 6;
        positions[i][0] = (float)column - 2 + corners[i % 6][0];
        positions[i][1] = corners[i % 6][1];
        uvs[i][0] = positions[i][0] / 4;
        attribute[i] = ids[column];
    }
    test_gltf gltf = {0};
    test_gltf_floats(&gltf, "VEC3", 24, *positions);
    test_gltf_floats(&gltf, "VEC2", 24, *uvs);
    test_gltf_floats(&gltf, "SCALAR", 24, attribute);
    test_gltf_floats(&gltf, "SCALAR", 2, (float[]){1.5F, 20});
    test_gltf_image(&gltf, 4, 1, (uint8_t[]){9, 5, 1, 0, 9, 7, 0, 0, 9, 6, 0, 0, 9, 5, 0, 255});
    test_gltf_json(
        &gltf,
        "'textures':[{'source':0}],'materials':[{'extensions':{'KHR_materials_unlit':{}}}],"
        "'nodes':[{'mesh':0,'name':'near','children':[1]},{'mesh':0,'translation':[0,10,0]}],"
        "'meshes':[{'primitives':[{'material':0,"
        "'attributes':{'POSITION':0,'TEXCOORD_0':1,'_FEATURE_ID_3':2},"
        "'extensions':{'EXT_mesh_features':{'featureIds':["
        "{'attribute':3,'nullFeatureId':9,'propertyTable':0,'label':'rooms'},"
        "{'texture':{'index':0,'channels':[1,2],'extensions':{'KHR_texture_transform':"
        "{'offset':[0.5,0],'scale':[-1,1]}}}},{}]}}}]}],"
        "'extensions':{'EXT_structural_metadata':{'schema':{'classes':{'room':{'properties':"
        "{'area':{'type':'SCALAR','componentType':'FLOAT32'}}}}},"
        "'propertyTables':[{'class':'room','count':2,'properties':{'area':{'values':3}}}]}}");
    return test_gltf_load(&gltf);
}
