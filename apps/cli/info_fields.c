#include "info_fields.h"

#include "hit.h"

#include <math.h>
#include <stdlib.h>

/* People are shown only the fields that say something. Returns whether this one is. */
static bool say_key(describer *to, const char *name, bool notable)
{
    if (!notable) return false;
    app_say(to->out, to->said++ ? ", " : "  ");
    for (; *name; name++) app_text_add(to->out, *name == '_' ? " " : name, 1);
    return true;
}

static void number(describer *to, const char *name, double value, bool notable)
{
    if (to->json) json_number(to->json, name, value);
    else if (say_key(to, name, notable)) app_say(to->out, " %g", value);
}

static void count(describer *to, const char *name, uint64_t value)
{
    number(to, name, (double)value, value > 0);
}

static void reference(describer *to, const char *name, int32_t index)
{
    number(to, name, index == GP_NONE ? NAN : (double)index, index != GP_NONE);
}

static void word(describer *to, const char *name, const char *value)
{
    if (to->json) json_string(to->json, name, value);
    else if (say_key(to, name, value)) app_say(to->out, " %s", value);
}

static void flag(describer *to, const char *name, bool value, bool usual)
{
    if (to->json) json_bool(to->json, name, value);
    else if (say_key(to, name, value != usual) && !value) app_say(to->out, " no");
}

static void numbers(describer *to, const char *name, const double *values, size_t size,
                    bool notable)
{
    if (to->json) json_numbers(to->json, name, values, size);
    else if (say_key(to, name, notable))
        for (size_t i = 0; i < size; i++) app_say(to->out, i ? ",%g" : " %g", values[i]);
}

/* People get only the count. */
static void references(describer *to, const char *name, const int32_t *indices, uint32_t size)
{
    if (to->json) json_indices(to->json, name, indices, size);
    else count(to, name, size);
}

static void describe_scene(describer *to, int32_t index)
{
    const gp_file_scene *scene = gp_model_scene(to->model, index);
    references(to, "nodes", scene->nodes, scene->node_count);
    flag(to, "default", index == gp_model_default_scene(to->model), false);
}

static void describe_node(describer *to, int32_t index)
{
    const gp_node *node = gp_model_node(to->model, index);
    if (to->json) {
        reference(to, "parent", node->parent);
        references(to, "children", node->children, node->child_count);
    }
    if (node->file_node != index) reference(to, "file_node", node->file_node);
    reference(to, "mesh", node->mesh);
    const char *mesh_name = gp_model_name(to->model, GP_KIND_MESH, node->mesh);
    if (!to->json && !node->name && mesh_name) app_say(to->out, " (%s)", mesh_name);
    reference(to, "skin", node->skin);
    reference(to, "camera", node->camera);
    reference(to, "light", node->light);
    count(to, "instances", node->instance_count);
    flag(to, "visible", node->visible, true);
    flag(to, "selectable", node->selectable, true);
    flag(to, "hoverable", node->hoverable, true);
    if (!to->details) return;
    gp_vec3 t = node->trs.translation, s = node->trs.scale;
    gp_quat r = node->trs.rotation;
    numbers(to, "translation", (double[]){t.x, t.y, t.z}, 3, t.x != 0 || t.y != 0 || t.z != 0);
    numbers(to, "rotation", (double[]){r.x, r.y, r.z, r.w}, 4, r.w != 1);
    numbers(to, "scale", (double[]){s.x, s.y, s.z}, 3, s.x != 1 || s.y != 1 || s.z != 1);
    if (node->matrix) numbers(to, "matrix", node->matrix->m, 16, false);
}

static void describe_primitive(describer *to, const gp_primitive *primitive)
{
    static const char *const modes[] = {"points",    "lines",          "line loop",   "line strip",
                                        "triangles", "triangle strip", "triangle fan"};
    const gp_accessor *positions =
        gp_model_accessor(to->model, gp_primitive_attribute(primitive, "POSITION"));
    word(to, "mode", modes[primitive->mode]);
    count(to, "elements", primitive->element_count);
    count(to, "vertices", positions ? positions->count : 0);
    reference(to, "material", primitive->material);
    count(to, "targets", primitive->target_count);
    if (to->json) reference(to, "indices", primitive->indices);
    if (to->json) json_begin_object(to->json, "attributes");
    else say_key(to, "attributes", true);
    for (uint32_t i = 0; i < primitive->attribute_count; i++) {
        const gp_attribute *attribute = &primitive->attributes[i];
        if (to->json) json_index(to->json, attribute->name, attribute->accessor);
        else app_say(to->out, " %s", attribute->name);
    }
    if (to->json) json_end_object(to->json);
}

static void describe_mesh(describer *to, int32_t index)
{
    const gp_mesh *mesh = gp_model_mesh(to->model, index);
    if (to->json) json_begin_array(to->json, "primitives");
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        if (to->json) {
            json_begin_object(to->json, NULL);
            json_integer(to->json, "index", i);
        } else if (mesh->primitive_count > 1) {
            app_say(to->out, "\n    primitive %u", i);
        }
        to->said = 0;
        describe_primitive(to, &mesh->primitives[i]);
        if (to->json) json_end_object(to->json);
    }
    if (to->json) json_end_array(to->json);
}

static void describe_material(describer *to, int32_t index)
{
    static const char *const modes[] = {"OPAQUE", "MASK", "BLEND"};
    const gp_material *material = gp_model_material(to->model, index);
    word(to, "alpha", modes[material->alpha_mode]);
    number(to, "cutoff", material->alpha_cutoff, material->alpha_mode == GP_ALPHA_MASK);
    numbers(to, "base_color", material->base_color, 4, true);
    number(to, "metallic", material->metallic, !material->unlit);
    number(to, "roughness", material->roughness, !material->unlit);
    number(to, "transmission", material->transmission, material->transmission > 0);
    flag(to, "double_sided", material->double_sided, false);
    flag(to, "unlit", material->unlit, false);
    int32_t textures[GP_TEXTURE_SLOT_COUNT];
    uint32_t used = 0;
    for (size_t i = 0; i < APP_COUNT(textures); i++)
        if (material->textures[i].has_texture) textures[used++] = material->textures[i].texture;
    references(to, "textures", textures, used);
}

static void describe_texture(describer *to, int32_t index)
{
    reference(to, "image", gp_model_texture(to->model, index)->image);
    reference(to, "sampler", gp_model_texture(to->model, index)->sampler);
}

static void describe_image(describer *to, int32_t index)
{
    const gp_image *image = gp_model_image(to->model, index);
    word(to, "uri", image->uri);
    word(to, "type", image->media_type);
    count(to, "width", image->width);
    count(to, "height", image->height);
    count(to, "bytes", image->size);
    flag(to, "missing", !image->data, false);
}

static const char *gl_name(uint32_t constant)
{
    static const struct {
        uint32_t constant;
        const char *name;
    } names[] = {{5120, "int8"},
                 {5121, "uint8"},
                 {5122, "int16"},
                 {5123, "uint16"},
                 {5125, "uint32"},
                 {5126, "float"},
                 {9728, "NEAREST"},
                 {9729, "LINEAR"},
                 {9984, "NEAREST_MIPMAP_NEAREST"},
                 {9985, "LINEAR_MIPMAP_NEAREST"},
                 {9986, "NEAREST_MIPMAP_LINEAR"},
                 {9987, "LINEAR_MIPMAP_LINEAR"},
                 {10497, "REPEAT"},
                 {33071, "CLAMP_TO_EDGE"},
                 {33648, "MIRRORED_REPEAT"}};
    for (size_t i = 0; i < APP_COUNT(names); i++)
        if (names[i].constant == constant) return names[i].name;
    return NULL;
}

static void describe_sampler(describer *to, int32_t index)
{
    const gp_sampler *sampler = gp_model_sampler(to->model, index);
    word(to, "mag_filter", gl_name(sampler->mag_filter));
    word(to, "min_filter", gl_name(sampler->min_filter));
    word(to, "wrap_s", gl_name(sampler->wrap_s));
    word(to, "wrap_t", gl_name(sampler->wrap_t));
}

static void describe_skin(describer *to, int32_t index)
{
    const gp_skin *skin = gp_model_skin(to->model, index);
    references(to, "joints", skin->joints, skin->joint_count);
    reference(to, "skeleton", skin->skeleton);
}

static void describe_camera(describer *to, int32_t index)
{
    const gp_file_camera *camera = gp_model_camera(to->model, index);
    word(to, "type", camera->orthographic ? "orthographic" : "perspective");
    if (camera->orthographic) number(to, "height", 2 * camera->ymag, true);
    else number(to, "fov", camera->yfov / M_PI * 180, true);
    number(to, "near", camera->znear, true);
    number(to, "far", camera->zfar > 0 ? camera->zfar : NAN, camera->zfar > 0);
}

static void describe_light(describer *to, int32_t index)
{
    static const char *const types[] = {"directional", "point", "spot"};
    const gp_light *light = gp_model_light(to->model, index);
    word(to, "type", types[light->type]);
    numbers(to, "color", light->color, 3, true);
    number(to, "intensity", light->intensity, true);
    number(to, "range", light->range > 0 ? light->range : NAN, light->range > 0);
}

static void describe_animation(describer *to, int32_t index)
{
    const gp_animation *animation = gp_model_animation(to->model, index);
    number(to, "start", animation->start, true);
    number(to, "end", animation->end, true);
    count(to, "channels", animation->channel_count);
}

static void describe_accessor(describer *to, int32_t index)
{
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"};
    const gp_accessor *accessor = gp_model_accessor_layout(to->model, index);
    word(to, "type", types[accessor->type]);
    word(to, "component", gl_name(accessor->component));
    count(to, "count", accessor->count);
    reference(to, "buffer_view", accessor->buffer_view);
    flag(to, "normalized", accessor->normalized, false);
    flag(to, "sparse", accessor->sparse, false);
}

static void describe_buffer_view(describer *to, int32_t index)
{
    const gp_buffer_view *view = gp_model_buffer_view(to->model, index);
    reference(to, "buffer", view->buffer);
    count(to, "offset", view->offset);
    count(to, "bytes", view->size);
    count(to, "stride", view->stride);
}

static void describe_buffer(describer *to, int32_t index)
{
    word(to, "uri", gp_model_buffer(to->model, index)->uri);
    count(to, "bytes", gp_model_buffer(to->model, index)->size);
}

const kind_listing kind_listings[] = {
    [GP_KIND_SCENE] = {"scenes", "Scenes", "scenes", describe_scene},
    [GP_KIND_NODE] = {"nodes", "Nodes", "nodes", describe_node},
    [GP_KIND_MESH] = {"meshes", "Meshes", "meshes", describe_mesh},
    [GP_KIND_MATERIAL] = {"materials", "Materials", "materials", describe_material},
    [GP_KIND_TEXTURE] = {"textures", "Textures", "textures", describe_texture},
    [GP_KIND_IMAGE] = {"images", "Images", "images", describe_image},
    [GP_KIND_SAMPLER] = {"samplers", "Samplers", "samplers", describe_sampler},
    [GP_KIND_SKIN] = {"skins", "Skins", "skins", describe_skin},
    [GP_KIND_CAMERA] = {"cameras", "Cameras", "cameras", describe_camera},
    [GP_KIND_LIGHT] = {"lights", "Lights", "extensions/KHR_lights_punctual/lights", describe_light},
    [GP_KIND_ANIMATION] = {"animations", "Animations", "animations", describe_animation},
    [GP_KIND_VARIANT] = {"variants", "Variants", "extensions/KHR_materials_variants/variants",
                         NULL},
    [GP_KIND_ACCESSOR] = {"accessors", "Accessors", "accessors", describe_accessor},
    [GP_KIND_BUFFER_VIEW] = {"buffer_views", "Buffer views", "bufferViews", describe_buffer_view},
    [GP_KIND_BUFFER] = {"buffers", "Buffers", "buffers", describe_buffer},
};

/* An object that is left open, or the start of a line. */
static void begin_entry(describer *to, int32_t index, const char *name)
{
    if (to->json) {
        json_begin_object(to->json, NULL);
        json_index(to->json, "index", index);
        json_string(to->json, "name", name);
    } else {
        app_say(to->out, "%d%s%s", index, name ? " " : "", name);
    }
    to->said = 0;
}

void describe(describer *to, gp_kind kind, int32_t index)
{
    const kind_listing *listing = &kind_listings[kind];
    begin_entry(to, index, gp_model_name(to->model, kind, index));
    if (listing->describe) listing->describe(to, index);
    static const char *const members[][2] = {{"extras", "  extras "},
                                             {"extensions", "  extensions "}};
    for (size_t i = 0; to->details && i < APP_COUNT(members); i++) {
        char *value = app_member(to->model, listing->list, index, members[i][0]);
        if (value && to->json) json_verbatim(to->json, members[i][0], value);
        else if (value) app_say(to->out, "%s%s", members[i][1], value);
        free(value);
    }
    if (to->json) json_end_object(to->json);
}

/* A label or a row may take as long to find as the whole file did to read. */
enum { MOST_LOOKED_UP = 256 };

static void describe_feature_set(describer *to, int32_t index)
{
    begin_entry(to, index,
                index < MOST_LOOKED_UP ? gp_model_feature_set_label(to->model, index) : NULL);
}

static void describe_table(describer *to, int32_t index)
{
    const gp_property_table *table = gp_model_property_table(to->model, index);
    char *row = table->row_count && index < MOST_LOOKED_UP ? app_row(to->model, index, 0) : NULL;
    begin_entry(to, index, table->name);
    word(to, "class", table->class_name);
    number(to, "rows", table->row_count, true);
    if (to->json) json_verbatim(to->json, "first_row", row);
    else word(to, "first_row", row);
    free(row);
}

static void describe_list(describer *to, const kind_listing *listing, int32_t size)
{
    if (to->json) json_begin_array(to->json, listing->key);
    else if (size) app_say(to->out, "\n%s (%d)\n", listing->title, size);
    for (int32_t i = 0; i < size; i++) {
        if (!to->json) app_say(to->out, "  ");
        listing->describe(to, i);
        if (to->json) json_end_object(to->json);
        else app_say(to->out, "\n");
    }
    if (to->json) json_end_array(to->json);
}

void describe_features(describer *to)
{
    int32_t tables = 0;
    while (gp_model_property_table(to->model, tables)) tables++;
    describe_list(to, &(kind_listing){"feature_sets", "Feature sets", NULL, describe_feature_set},
                  (int32_t)gp_model_feature_set_count(to->model));
    describe_list(to, &(kind_listing){"property_tables", "Property tables", NULL, describe_table},
                  tables);
}
