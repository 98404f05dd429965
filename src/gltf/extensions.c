#include "gltf/extensions.h"

#include "gltf/fields.h"

static bool is_supported(const char *name)
{
    static const char known[] =
        "KHR_animation_pointer\0KHR_draco_mesh_compression\0KHR_lights_punctual\0"
        "KHR_materials_emissive_strength\0KHR_materials_unlit\0KHR_materials_variants\0"
        "KHR_materials_pbrSpecularGlossiness\0KHR_materials_ior\0KHR_materials_specular\0"
        "KHR_materials_clearcoat\0KHR_materials_sheen\0KHR_materials_transmission\0"
        "KHR_materials_volume\0KHR_materials_iridescence\0KHR_materials_anisotropy\0"
        "KHR_materials_dispersion\0"
        "KHR_mesh_quantization\0KHR_meshopt_compression\0KHR_node_hoverability\0"
        "KHR_node_selectability\0KHR_node_visibility\0KHR_texture_basisu\0KHR_texture_transform\0"
        "KHR_xmp_json_ld\0EXT_mesh_features\0EXT_mesh_gpu_instancing\0EXT_meshopt_compression\0"
        "CESIUM_RTC\0EXT_mesh_primitive_restart\0KHR_mesh_primitive_restart\0"
        "EXT_texture_avif\0EXT_texture_webp\0EXT_instance_features\0EXT_structural_metadata\0";
    for (const char *word = known; *word; word += strlen(word) + 1)
        if (strcmp(word, name) == 0) return true;
    return false;
}

static bool only_changes_the_look(const char *name)
{
    const char *subject = strchr(name, '_');
    return subject && (gpi_skip(&subject, "_material") || gpi_skip(&subject, "_light") ||
                       gpi_skip(&subject, "_texture_") || gpi_skip(&subject, "_technique"));
}

/* Its name is all there is to go by. One that says nothing may well move or add geometry. */
static bool only_describes(const char *name)
{
    static const char subjects[] = "meta\0Meta\0xmp\0info\0licen\0copyright\0extras\0audio\0sound\0"
                                   "physics\0colli\0implicit_shapes\0";
    for (const char *word = subjects; *word; word += strlen(word) + 1)
        if (strstr(name, word)) return true;
    return false;
}

static bool check_extension(gp_loader *loader, const gpi_json *item, bool required)
{
    const char *name = gpi_json_string(loader->document, item);
    gpi_model_builder *builder = gpi_at(&loader->builder, item);
    if (!name)
        return gpi_wrong_value(loader, item, "an extension's name") ||
               gpi_drop(builder, "it is ignored");
    builder->restarts |= strcmp(name, "KHR_mesh_primitive_restart") == 0;
    if (is_supported(name)) return true;
    if (only_changes_the_look(name)) {
        if (required)
            gpi_warn(builder, "", "the extension %s is not supported, so the model may look wrong",
                     name);
    } else if (required) {
        return gpi_builder_fail(builder, GP_ERROR_UNSUPPORTED, "",
                                "the file requires the extension %s, which is not supported", name);
    } else if (!only_describes(name)) {
        gpi_warn(builder, "",
                 "the extension %s is not supported, so pictures and picks lack whatever it adds "
                 "or moves",
                 name);
    }
    return true;
}

bool gpi_check_extensions(gp_loader *loader)
{
    for (int required = 1; required >= 0; required--) {
        const gpi_json *names = gpi_member(loader, loader->document->root,
                                           required ? "extensionsRequired" : "extensionsUsed");
        for (uint32_t i = 0; i < gpi_json_count(names); i++)
            if (!check_extension(loader, gpi_item(loader, names, i), required)) return false;
    }
    return true;
}
